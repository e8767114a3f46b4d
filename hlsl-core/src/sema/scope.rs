//! Scopes, and what names are bound to in them.
//!
//! Locals and the file's own names are found by indexing with the name; all others through one hash
//! table. Index 0 of every list of bindings means none.

use super::table::Table;
use super::template::TemplateId;
use super::ty::Ty;
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::builtins::{Family, TypeName};
use crate::hir::{FunctionId, GlobalId, LocalId};
use crate::syntax::names;
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct ScopeId(pub u32);

impl ScopeId {
    pub const FILE: ScopeId = ScopeId(0);
    pub const VK: ScopeId = ScopeId(1);
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Entity {
    None,
    /// Something whose declaration had an error.
    Error,
    Local(LocalId),
    Global(GlobalId),
    /// A push constant or shader record, which is used as the struct that it holds.
    Contents(GlobalId),
    /// A member of a `cbuffer`, a `tbuffer` or the loose globals.
    Member(GlobalId, u32, TypeId),
    /// The struct, the field's index and its type.
    Field(TypeId, u32, TypeId),
    /// The struct, the field's index and the index among its bit-fields.
    Bits(TypeId, u32, u32),
    Constant(TypeId, u64),
    Text(Name),
    /// A `string` that was declared here without a value.
    NoText(Loc),
    /// `SamplerDescriptorHeap` if true, else `ResourceDescriptorHeap`.
    Heap(bool),
    /// The latest of them, in `Scopes::overloads`.
    Overloads(u32),
    Intrinsic(Family),
    VariableTemplate(TemplateId),
    /// A value parameter of a template that is being declared, in `Templates::patterns`.
    ValuePattern(u32),
    Type(Ty),
    /// A struct or alias template.
    TypeTemplate(TemplateId),
    /// `vector`, `Texture2D` and the like.
    Generic(TypeName),
    Spirv(super::spirv::Generic),
    /// As `ValuePattern`, for a type or template parameter.
    TypePattern(u32),
    Namespace(ScopeId),
    /// Two bindings that a look-up found together, and whether they are of types.
    Ambiguous(u32, u32, bool),
}

/// Which declarations a look-up sees.
#[derive(Clone, Copy)]
pub enum Want {
    Any,
    /// Types, their templates and namespaces.
    Type,
    /// Whatever is no variable.
    Callable,
}

impl Entity {
    #[inline(always)]
    pub fn is_type(self) -> bool {
        use Entity::*;
        matches!(
            self,
            Type(_)
                | TypeTemplate(_)
                | Generic(_)
                | Spirv(_)
                | TypePattern(_)
                | Ambiguous(.., true)
        )
    }

    #[inline(always)]
    pub fn fits(self, want: Want) -> bool {
        use Entity::*;
        match want {
            Want::Any => true,
            Want::Type => self.is_type() || matches!(self, Namespace(_) | Error),
            Want::Callable => {
                self.is_type()
                    || matches!(self, Overloads(_) | Intrinsic(_) | VariableTemplate(_) | Error)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub name: Name,
    pub entity: Entity,
    pub loc: Loc,
    pub scope: ScopeId,
    /// The binding of the same name that this one hides: in the same scope, or of a local.
    pub previous: u32,
    /// The token that it was declared at.
    pub position: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Function(FunctionId),
    Template(TemplateId),
}

impl Callee {
    pub fn function(self) -> Option<FunctionId> {
        if let Callee::Function(id) = self { Some(id) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Overload {
    pub callee: Callee,
    /// How many come before it.
    pub rank: u32,
    pub previous: u32,
    pub position: u32,
}

#[derive(Clone, Copy)]
pub enum ScopeKind {
    Namespace,
    Record(TypeId),
    /// Of an enum, of template parameters, or of a block's `using namespace`.
    Other,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: ScopeId,
    /// With the names of those around it.
    pub name: Name,
    /// The scopes of a struct's bases, or those that `using namespace` names.
    pub imports: Vec<ScopeId>,
    /// Those of the bases that depend on a template's parameters.
    pub dependent_bases: Vec<ScopeId>,
    /// For a struct in a function, the first of the function's local bindings.
    pub floor: Option<u32>,
    /// The last search that went through the imports.
    pub visit: u32,
}

/// What is known of one name.
#[derive(Clone, Copy)]
pub struct Slot {
    pub local: u32,
    pub file: u32,
    /// For an identifier, a binding to what the language gives it, once that has been asked.
    /// For a number, one more than its index in `Sema::literals`.
    pub builtin: u32,
    /// Whether any scope but the file's and the locals' binds it.
    pub scoped: bool,
    /// Whether it has been reported as undeclared.
    pub reported: bool,
    /// The name read as a swizzle, once that has been asked.
    pub swizzle: u16,
}

const UNUSED: Slot =
    Slot { local: 0, file: 0, builtin: 0, scoped: false, reported: false, swizzle: 0 };

pub struct Scopes {
    pub slots: Box<[Slot]>,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub locals: Vec<Binding>,
    pub overloads: Vec<Overload>,
    /// From a scope and a name to a binding.
    members: Table,
    /// From a built-in object's type and a name to a binding.
    pub methods: Table,
    /// From a function's name and a hash of its scope and parameters to one more than its id.
    pub signatures: Table,
    /// What the node of a path was found to name, seen from a scope.
    pub paths: FastMap<(u32, u32), Option<ScopeId>>,
    /// How many `using namespace` stand outside functions.
    pub directives: usize,
    /// The token of the last of those.
    pub last_directive: u32,
    /// Whether there is any `using namespace`.
    pub has_directives: bool,
    pub visit: u32,
}

impl Scopes {
    pub fn new(name_count: usize) -> Self {
        let none = Binding {
            name: Name::EMPTY,
            entity: Entity::None,
            loc: Loc::NONE,
            scope: ScopeId::FILE,
            previous: 0,
            position: 0,
        };
        let no_overload =
            Overload { callee: Callee::Function(FunctionId(0)), rank: 0, previous: 0, position: 0 };
        let mut scopes = Scopes {
            slots: vec![UNUSED; name_count + 256].into_boxed_slice(),
            scopes: Vec::new(),
            bindings: vec![none],
            locals: vec![none],
            overloads: vec![no_overload],
            members: Table::new(),
            methods: Table::new(),
            signatures: Table::new(),
            paths: FastMap::default(),
            directives: 0,
            last_directive: 0,
            has_directives: false,
            visit: 0,
        };
        scopes.add(ScopeKind::Namespace, ScopeId::FILE, Name::EMPTY);
        scopes.add(ScopeKind::Namespace, ScopeId::FILE, names::VK);
        scopes.bind(ScopeId::FILE, names::VK, Entity::Namespace(ScopeId::VK), Loc::NONE, 0);
        scopes
    }

    /// Makes sure that a name interned since the start has a slot.
    pub fn make_room(&mut self, name: Name) {
        if name.0 as usize >= self.slots.len() {
            let mut slots = std::mem::take(&mut self.slots).into_vec();
            slots.resize(name.0 as usize * 3 / 2, UNUSED);
            self.slots = slots.into_boxed_slice();
        }
    }

    pub fn add(&mut self, kind: ScopeKind, parent: ScopeId, name: Name) -> ScopeId {
        let (imports, dependent_bases) = (Vec::new(), Vec::new());
        self.scopes.push(Scope {
            kind,
            parent,
            name,
            imports,
            dependent_bases,
            floor: None,
            visit: 0,
        });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// A scope that adds nothing to the names of what it holds.
    pub fn add_unnamed(&mut self, parent: ScopeId) -> ScopeId {
        self.add(ScopeKind::Other, parent, self.get(parent).name)
    }

    #[inline(always)]
    pub fn get(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope.0 as usize]
    }

    /// The innermost namespace that a scope is or lies in.
    pub fn namespace_around(&self, mut scope: ScopeId) -> ScopeId {
        while !matches!(self.get(scope).kind, ScopeKind::Namespace) {
            scope = self.get(scope).parent;
        }
        scope
    }

    pub fn get_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.scopes[scope.0 as usize]
    }

    /// Whether any scope binds a name.
    #[inline(always)]
    pub fn may_be_bound(&self, name: Name) -> bool {
        let slot = &self.slots[name.0 as usize];
        slot.scoped || slot.file != 0
    }

    /// A binding that no scope holds.
    pub fn loose(&mut self, entity: Entity) -> u32 {
        self.bindings.push(Binding { entity, ..self.bindings[0] });
        self.bindings.len() as u32 - 1
    }

    pub fn bind(&mut self, scope: ScopeId, name: Name, entity: Entity, loc: Loc, position: u32) {
        let (index, slot) = (self.bindings.len() as u32, &mut self.slots[name.0 as usize]);
        let previous = if matches!(scope, ScopeId::FILE) {
            std::mem::replace(&mut slot.file, index)
        } else {
            slot.scoped = true;
            self.members.insert(scope.0, name.0, index)
        };
        self.bindings.push(Binding { name, entity, loc, scope, previous, position });
    }

    #[inline(always)]
    pub fn bind_local(&mut self, name: Name, entity: Entity, loc: Loc) {
        let slot = &mut self.slots[name.0 as usize];
        let previous = slot.local;
        slot.local = self.locals.len() as u32;
        self.locals.push(Binding {
            name,
            entity,
            loc,
            scope: ScopeId::FILE,
            previous,
            position: 0,
        });
    }

    #[inline(always)]
    pub fn local_count(&self) -> u32 {
        self.locals.len() as u32
    }

    /// After a syntax error, the variable that it cut short may not be what was meant.
    pub fn spoil_last(&mut self, first: usize, is_local: bool) {
        use Entity::*;
        let bindings = if is_local { &mut self.locals } else { &mut self.bindings };
        if let Some(last) =
            bindings[first..].iter_mut().rfind(|binding| binding.name != Name::EMPTY)
            && matches!(last.entity, Local(_) | Global(_) | Member(..) | Field(..))
        {
            last.entity = Error;
        }
    }

    /// Forgets all but the first `count` local bindings.
    pub fn drop_locals(&mut self, count: u32) {
        let locals = &self.locals[..];
        let mut index = locals.len();
        while index > count as usize {
            index -= 1;
            self.slots[locals[index].name.0 as usize].local = locals[index].previous;
        }
        self.locals.truncate(count as usize);
    }

    /// Among the local bindings from `floor` on.
    #[inline(always)]
    pub fn find_local(&self, name: Name, floor: u32, want: Want) -> Entity {
        let mut index = self.slots[name.0 as usize].local;
        while index >= floor {
            let binding = &self.locals[index as usize];
            if binding.entity.fits(want) {
                return binding.entity;
            }
            index = binding.previous;
        }
        Entity::None
    }

    /// The binding in the scope itself.
    #[inline(always)]
    pub fn own(&self, scope: ScopeId, name: Name, want: Want) -> u32 {
        let slot = &self.slots[name.0 as usize];
        let mut index = match scope {
            ScopeId::FILE => slot.file,
            _ if slot.scoped => self.members.get(scope.0, name.0),
            _ => 0,
        };
        while index != 0 && !self.bindings[index as usize].entity.fits(want) {
            index = self.bindings[index as usize].previous;
        }
        index
    }

    /// A scope and those around it, the innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let outer = |&scope: &ScopeId| (scope != ScopeId::FILE).then(|| self.get(scope).parent);
        std::iter::successors(Some(scope), outer)
    }

    #[inline(always)]
    pub fn entity(&self, binding: u32) -> Entity {
        self.bindings[binding as usize].entity
    }

    /// Adds to the functions of one name in a scope.
    pub fn add_overload(&mut self, scope: ScopeId, name: Name, callee: Callee, loc: Loc, at: u32) {
        let (binding, added) = (self.own(scope, name, Want::Any), self.overloads.len() as u32);
        let mut overload = Overload { callee, rank: 0, previous: 0, position: at };
        match &mut self.bindings[binding as usize].entity {
            Entity::Overloads(latest) => overload.previous = std::mem::replace(latest, added),
            _ => self.bind(scope, name, Entity::Overloads(added), loc, at),
        }
        if overload.previous != 0 {
            overload.rank = self.overloads[overload.previous as usize].rank + 1;
        }
        self.overloads.push(overload);
    }

    /// The functions that an entity stands for, the earliest first.
    pub fn overloads_of(&self, entity: Entity) -> Vec<Overload> {
        let mut index = if let Entity::Overloads(latest) = entity { latest } else { 0 };
        let mut all = Vec::new();
        while index != 0 {
            all.push(self.overloads[index as usize]);
            index = self.overloads[index as usize].previous;
        }
        all.reverse();
        all
    }
}
