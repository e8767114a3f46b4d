//! Scopes, and what names are bound to in them. Nothing here reports or reads syntax.
//!
//! Locals and the file's own names are found by indexing with the name; all others through one hash
//! table. Index 0 of every list of bindings means none.

mod entity;
mod imports;
mod locals;
mod overloads;
mod search;

pub use entity::{Entity, Want};
pub use imports::Rivals;
pub use overloads::{Callee, Overload, OverloadId};
pub use search::{Viewpoint, Visible};

use super::table::Table;
use crate::base::intern::Name;
use crate::base::pool::Pool;
use crate::base::source::Loc;
use crate::syntax::names;
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ScopeId(u32);

impl ScopeId {
    pub const FILE: ScopeId = ScopeId(0);
    pub const VK: ScopeId = ScopeId(1);
    /// Imports what the `cbuffer`s in namespaces declare, which DXC puts at file scope.
    const BUFFERS: ScopeId = ScopeId(2);

    /// For hashing.
    pub fn number(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Copy)]
pub enum ScopeKind {
    Namespace,
    Record(TypeId),
    /// Of an enum, of template parameters, or of a block's `using namespace`.
    Other,
}

/// One declaration of a name.
#[derive(Clone, Copy)]
pub struct Binding {
    pub name: Name,
    pub entity: Entity,
    pub loc: Loc,
    pub scope: ScopeId,
    /// The binding of the same name that this one hides: in the same scope, or of a local.
    previous: u32,
    /// The token that it was declared at.
    position: u32,
}

const UNBOUND: Binding = Binding {
    name: Name::EMPTY,
    entity: Entity::None,
    loc: Loc::NONE,
    scope: ScopeId::FILE,
    previous: 0,
    position: 0,
};

struct Scope {
    kind: ScopeKind,
    parent: ScopeId,
    /// With the names of those around it.
    name: Name,
    /// The scopes of a struct's bases, or those that `using namespace` names.
    imports: Vec<ScopeId>,
    /// Those of the bases that depend on a template's parameters.
    dependent_bases: Vec<ScopeId>,
    /// For a struct in a function, the first of the function's local bindings.
    floor: Option<u32>,
    /// The last search that went through the imports.
    visit: u32,
}

/// The latest bindings of one name.
#[derive(Clone, Copy)]
struct Slot {
    local: u32,
    file: u32,
    /// To what the language gives it, once that has been asked.
    builtin: u32,
    /// Whether any scope but the file's and the locals' binds it.
    scoped: bool,
}

const UNUSED: Slot = Slot { local: 0, file: 0, builtin: 0, scoped: false };

/// How many bindings there were at some moment.
#[derive(Clone, Copy)]
pub struct Mark {
    scoped: usize,
    locals: usize,
}

pub struct Scopes {
    slots: Box<[Slot]>,
    scopes: Vec<Scope>,
    bindings: Pool<Binding>,
    locals: Pool<Binding>,
    overloads: Vec<Overload>,
    /// From a scope and a name to a binding.
    members: Table,
    /// How many `using namespace` stand outside functions.
    directives: usize,
    /// The token of the last of those.
    last_directive: u32,
    /// Whether there is any `using namespace`.
    has_directives: bool,
    visit: u32,
}

impl Scopes {
    pub fn new(name_count: usize) -> Self {
        let mut scopes = Scopes {
            slots: [UNUSED; 64].repeat(name_count / 64 + 4).into_boxed_slice(),
            scopes: Vec::with_capacity(64),
            bindings: Pool::of(UNBOUND, name_count),
            locals: Pool::of(UNBOUND, 64),
            overloads: vec![Overload::NONE],
            members: Table::new(),
            directives: 0,
            last_directive: 0,
            has_directives: false,
            visit: 0,
        };
        scopes.add(ScopeKind::Namespace, ScopeId::FILE, Name::EMPTY);
        scopes.add(ScopeKind::Namespace, ScopeId::FILE, names::VK);
        scopes.add_unnamed(ScopeId::FILE);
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
        self.scopes.push(Scope {
            kind,
            parent,
            name,
            imports: Vec::new(),
            dependent_bases: Vec::new(),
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
    fn get(&self, scope: ScopeId) -> &Scope {
        &self.scopes.as_slice()[scope.0 as usize]
    }

    fn get_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.scopes[scope.0 as usize]
    }

    pub fn kind(&self, scope: ScopeId) -> ScopeKind {
        self.get(scope).kind
    }

    /// With the names of the scopes around it.
    pub fn name(&self, scope: ScopeId) -> Name {
        self.get(scope).name
    }

    pub fn parent(&self, scope: ScopeId) -> ScopeId {
        self.get(scope).parent
    }

    /// A struct's members see the names around its definition, not around its first mention.
    pub fn set_parent(&mut self, scope: ScopeId, parent: ScopeId) {
        self.get_mut(scope).parent = parent;
    }

    /// The innermost namespace that a scope is or lies in.
    pub fn namespace_around(&self, mut scope: ScopeId) -> ScopeId {
        while !matches!(self.get(scope).kind, ScopeKind::Namespace) {
            scope = self.get(scope).parent;
        }
        scope
    }

    /// The innermost struct that a scope is or lies in.
    pub fn record_around(&self, scope: ScopeId) -> Option<ScopeId> {
        self.outwards(scope).find(|&it| matches!(self.kind(it), ScopeKind::Record(_)))
    }

    /// A scope and those around it, the innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let outer = |&scope: &ScopeId| (scope != ScopeId::FILE).then(|| self.get(scope).parent);
        std::iter::successors(Some(scope), outer)
    }

    /// `position` is the token that declares it.
    pub fn bind(&mut self, scope: ScopeId, name: Name, entity: Entity, loc: Loc, position: u32) {
        let index = self.bindings.len as u32;
        let slot = &mut self.slots[name.0 as usize];
        let previous = if matches!(scope, ScopeId::FILE) {
            std::mem::replace(&mut slot.file, index)
        } else {
            slot.scoped = true;
            self.members.insert(scope.0, name.0, index)
        };
        self.bindings.push(Binding { name, entity, loc, scope, previous, position });
    }

    /// Changes what a scope's latest declaration of a name stands for, if it has one.
    pub fn rebind(&mut self, scope: ScopeId, name: Name, entity: Entity) {
        let index = self.own_index(scope, name, Want::Any);
        if index != 0 {
            self.bindings[index as usize].entity = entity;
        }
    }

    /// A binding that no scope holds.
    fn loose(&mut self, entity: Entity) -> u32 {
        self.bindings.push(Binding { entity, ..UNBOUND });
        self.bindings.len as u32 - 1
    }

    /// What the scope itself binds a name to.
    pub fn own(&self, scope: ScopeId, name: Name, want: Want) -> Entity {
        self.entity(self.own_index(scope, name, want))
    }

    /// The scope's latest declaration of a name. Its entity is `None` if there is none.
    pub fn declaration(&self, scope: ScopeId, name: Name) -> Binding {
        self.bindings[self.own_index(scope, name, Want::Any) as usize]
    }

    /// The binding in the scope itself.
    #[inline(always)]
    fn own_index(&self, scope: ScopeId, name: Name, want: Want) -> u32 {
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

    #[inline(always)]
    fn entity(&self, binding: u32) -> Entity {
        self.bindings[binding as usize].entity
    }

    /// Whether any scope binds a name.
    #[inline(always)]
    pub fn may_be_bound(&self, name: Name) -> bool {
        let slot = &self.slots[name.0 as usize];
        slot.scoped || slot.file != 0
    }

    /// What the language gives a name, if `set_builtin` has said.
    #[inline(always)]
    pub fn builtin(&self, name: Name) -> Option<Entity> {
        match self.slots[name.0 as usize].builtin {
            0 => None,
            index => Some(self.entity(index)),
        }
    }

    pub fn set_builtin(&mut self, name: Name, entity: Entity) {
        self.slots[name.0 as usize].builtin = self.loose(entity);
    }

    /// Every declaration outside functions, for suggestions.
    pub fn declarations(&self) -> &[Binding] {
        self.bindings.as_slice()
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark { scoped: self.bindings.len, locals: self.locals.len }
    }

    /// After a syntax error, the variable that it cut short may not be what was meant.
    pub fn spoil_last(&mut self, since: Mark, is_local: bool) {
        use Entity::*;
        let bindings = match is_local {
            true => self.locals.tail_mut(since.locals),
            false => self.bindings.tail_mut(since.scoped),
        };
        if let Some(last) = bindings.iter_mut().rfind(|binding| binding.name != Name::EMPTY)
            && matches!(last.entity, Local(_) | Global(_) | Member(..) | Field(..))
        {
            last.entity = Error;
        }
    }
}
