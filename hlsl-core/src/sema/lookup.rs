//! Declaring names, and finding what names and paths stand for.

use super::scope::{Entity, Rivals, ScopeId, ScopeKind, Viewpoint, Visible, Want};
use super::ty::Ty;
use super::{Sema, spirv};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::builtins::{self, TypeName};
use crate::syntax::ast::{NodeId, NodeKind, Nodes};
use crate::syntax::{Host, Meaning, names};
use crate::types::{Type, TypeId};

/// What a path names, before its last template arguments are applied.
#[derive(Clone, Copy)]
pub struct Found {
    pub entity: Entity,
    pub name: Name,
    pub arguments: Option<Nodes>,
    /// The scope that the path gave, if it gave one.
    pub scope: Option<ScopeId>,
    pub loc: Loc,
}

impl Sema<'_, '_> {
    /// Binds a name in the innermost block or scope, where it must be new.
    pub fn declare(&mut self, name: Name, entity: Entity, loc: Loc) {
        if matches!(name, Name::EMPTY) {
            return;
        }
        if self.frame.function.is_none() {
            return self.declare_in(self.frame.scope, name, entity, loc);
        }
        if let Some(earlier) = self.scopes.local_declaration(name, self.frame.block) {
            self.check_redeclaration(earlier.entity, earlier.loc, name, entity, loc);
        }
        self.scopes.bind_local(name, entity, loc);
    }

    pub fn declare_in(&mut self, scope: ScopeId, name: Name, entity: Entity, loc: Loc) {
        let earlier = self.scopes.declaration(scope, name);
        if !matches!(earlier.entity, Entity::None) {
            self.check_redeclaration(earlier.entity, earlier.loc, name, entity, loc);
        }
        self.scopes.bind(scope, name, entity, loc, self.syntax.at.position as u32);
        self.expose_from_buffer(scope, name, loc);
    }

    /// What a `cbuffer` declares in a namespace is at file scope too.
    pub fn expose_from_buffer(&mut self, scope: ScopeId, name: Name, loc: Loc) {
        if self.frame.buffer.is_some()
            && scope != ScopeId::FILE
            && matches!(self.scopes.kind(scope), ScopeKind::Namespace)
        {
            self.scopes.expose(scope, name, self.scopes.own(scope, name, Want::Any), loc);
        }
    }

    pub fn check_redeclaration(
        &mut self,
        earlier: Entity,
        earlier_loc: Loc,
        name: Name,
        entity: Entity,
        loc: Loc,
    ) {
        let allowed = match (earlier, entity) {
            (Entity::Error, _) | (_, Entity::Error) => true,
            (Entity::Type(old), Entity::Type(new)) => {
                old.id == new.id || old.is_error() || new.is_error()
            }
            (Entity::Local(old), _)
                if self.is_legacy() && self.declarations.locals[old.0 as usize].is_of_loop =>
            {
                true
            }
            // As in C, a type's name may be reused for a variable or function.
            _ => earlier_loc == Loc::NONE || earlier.fits(Want::Type) != entity.fits(Want::Type),
        };
        if !allowed {
            let message = format!("`{}` is declared twice", self.text(name));
            self.error(loc, message).note(earlier_loc, "first declared here");
        }
    }

    /// What the innermost block or scope itself binds a name to.
    pub fn declared_here(&self, name: Name, want: Want) -> Entity {
        match self.frame.function {
            Some(_) => self.scopes.find_local(name, self.frame.block, want),
            None => self.scopes.own(self.frame.scope, name, want),
        }
    }

    /// With the names of the namespaces and structs that `scope` lies in.
    pub fn qualify(&mut self, scope: ScopeId, name: Name) -> Name {
        match self.scopes.name(scope) {
            Name::EMPTY => name,
            outer => self.intern(&format!("{}::{}", self.text(outer), self.text(name))),
        }
    }

    #[inline(always)]
    pub fn lookup(&mut self, name: Name, want: Want) -> Entity {
        match self.scopes.find_local(name, self.frame.floor, want) {
            Entity::None => self.lookup_outside(name, want),
            entity => entity,
        }
    }

    fn lookup_outside(&mut self, name: Name, want: Want) -> Entity {
        match self.scopes.only_meaning(name, self.frame.horizon) {
            Entity::None => self.search_outside(name, want),
            entity @ Entity::Type(_) => entity,
            entity if matches!(want, Want::Any) || entity.fits(want) => entity,
            _ => self.search_outside(name, want),
        }
    }

    #[inline(never)]
    fn search_outside(&mut self, name: Name, want: Want) -> Entity {
        match self.scopes.search(name, want, self.viewpoint()) {
            Visible::Yes(entity) => entity,
            Visible::Late(entity) if !matches!(self.builtin(name), Entity::Intrinsic(_)) => entity,
            _ => match self.builtin(name) {
                Entity::None if self.scopes.sees_namespace(self.frame.scope, ScopeId::VK) => {
                    self.lookup_in(ScopeId::VK, name, want)
                }
                entity if entity.fits(want) => entity,
                _ => Entity::None,
            },
        }
    }

    #[inline(always)]
    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { scope: self.frame.scope, horizon: self.frame.horizon }
    }

    #[cold]
    pub fn ambiguous(&mut self, rivals: Rivals, name: Name, loc: Loc) {
        let notes = self.scopes.rivals(rivals).map(|binding| {
            let full = self.qualify(binding.scope, name);
            let root = if full == name { "::" } else { "" };
            (binding.loc, format!("it could be `{root}{}`", self.text(full)))
        });
        self.error(loc, format!("`{}` is ambiguous", self.text(name))).notes.extend(notes);
    }

    /// The current scope and those around it, the innermost first.
    pub fn enclosing_scopes(&self) -> Vec<ScopeId> {
        self.scopes.outwards(self.frame.scope).collect_vec()
    }

    /// What the language gives a name, whatever the shader declares.
    #[inline(always)]
    pub fn builtin(&mut self, name: Name) -> Entity {
        if let Some(entity) = self.scopes.builtin(name) {
            return entity;
        }
        let entity = self.ask_builtins(name);
        self.scopes.set_builtin(name, entity);
        entity
    }

    #[inline(never)]
    fn ask_builtins(&mut self, name: Name) -> Entity {
        let text = self.cx.names.text(name);
        if let Some(family) = builtins::function(text) {
            return Entity::Intrinsic(family);
        }
        match builtins::type_name(&mut self.cx.types, text, self.cx.options.enable_16bit_types) {
            Some(TypeName::Complete(id)) => return Entity::Type(Ty::new(id)),
            Some(generic) => return Entity::Generic(generic),
            None => {}
        }
        if let Some((scalar, bits)) = builtins::constant(text) {
            return Entity::Constant(TypeId::scalar(scalar), bits);
        }
        match text {
            "RayDesc" => Entity::Type(Ty::new(builtins::ray_description(self.cx))),
            builtins::TRIANGLE_HIT => Entity::Type(Ty::new(builtins::triangle_hit(self.cx))),
            "ResourceDescriptorHeap" => Entity::Heap(false),
            "SamplerDescriptorHeap" => Entity::Heap(true),
            _ => spirv::Generic::named(text).map_or(Entity::None, Entity::Spirv),
        }
    }

    /// The look-up of `scope::name`.
    pub fn lookup_in(&mut self, scope: ScopeId, name: Name, want: Want) -> Entity {
        match (self.scopes.member(scope, name, want), scope) {
            (Entity::None, ScopeId::FILE) => match self.scopes.exposed(name, want) {
                Entity::None => self.builtin(name),
                entity => entity,
            },
            (Entity::None, ScopeId::VK) => {
                let full = self.qualify(scope, name);
                self.builtin(full)
            }
            (entity, _) => entity,
        }
    }

    /// Resolves a `Name`, `Template` or `Scoped` node. Reports errors in its scopes, but not that
    /// the last name is unknown.
    pub fn find_path(&mut self, path: NodeId, want: Want) -> Found {
        let mut node = self.syntax.node(path);
        let mut scope = None;
        let failed = Found {
            entity: Entity::Error,
            name: Name::EMPTY,
            arguments: None,
            scope,
            loc: node.loc,
        };
        if let NodeKind::Scoped(outer, last) = node.kind {
            node = self.syntax.node(last);
            scope = self.scope_named(outer);
            if scope.is_none() {
                return failed;
            }
        }
        let (name, arguments) = match node.kind {
            NodeKind::Name(Name::EMPTY) | NodeKind::Error => return failed,
            NodeKind::Name(name) => (name, None),
            NodeKind::Template(name, arguments) => (name, Some(arguments)),
            _ => {
                self.error(node.loc, "expected a name");
                return failed;
            }
        };
        let entity = match scope {
            Some(scope) => self.lookup_in(scope, name, want),
            None => self.lookup(name, want),
        };
        Found { entity, name, arguments, scope, loc: node.loc }
    }

    /// The namespace, struct or enum before a `::`.
    pub fn scope_named(&mut self, path: NodeId) -> Option<ScopeId> {
        if !matches!(self.syntax.node(path).kind, NodeKind::Template(..) | NodeKind::Scoped(..)) {
            return self.resolve_scope(path);
        }
        // A path is resolved to learn its meaning and again to use it, and so is each within it.
        let key = (path.0, self.frame.scope);
        match self.paths.get(&key) {
            Some(&Some(scope)) => return Some(scope),
            Some(None) if self.frame.quiet.is_some() => {
                self.frame.quiet = Some(true);
                return None;
            }
            _ => {}
        }
        let scope = self.resolve_scope(path);
        self.paths.insert(key, scope);
        scope
    }

    fn resolve_scope(&mut self, path: NodeId) -> Option<ScopeId> {
        let node = self.syntax.node(path);
        let ty = match node.kind {
            NodeKind::Root => return Some(ScopeId::FILE),
            NodeKind::Decltype(_) => self.resolve_type(path),
            _ => match self.find_path(path, Want::Type) {
                Found { entity: Entity::Namespace(scope), .. } => return Some(scope),
                found => self.type_named(&found),
            },
        };
        match self.cx.types.get(ty.id) {
            Type::Enum(id) => Some(self.declarations.enum_scopes[id.0 as usize]),
            Type::Struct(_) if self.require_members(ty.id, node.loc) => {
                Some(self.record(ty.id).scope)
            }
            Type::Struct(_) | Type::Error => None,
            _ => {
                let message = format!("`{}` has no members to name with `::`", self.show(ty.id));
                self.error(node.loc, message);
                None
            }
        }
    }

    pub fn meaning_of(&mut self, path: NodeId) -> Meaning {
        let entity = match self.syntax.node(path).kind {
            NodeKind::Name(name) | NodeKind::Template(name, _) => self.lookup(name, Want::Any),
            NodeKind::Scoped(scope, _) if self.is_dependent(scope) => return Meaning::Value,
            _ => self.quietly(|sema| sema.find_path(path, Want::Any)).0.entity,
        };
        match entity {
            Entity::None | Entity::Error => Meaning::Unknown,
            _ if entity.is_type() => Meaning::Type,
            _ if entity.fits(Want::Callable) => Meaning::Callable,
            _ => Meaning::Value,
        }
    }

    /// Whether `auto` is the keyword here.
    pub fn is_auto(&mut self, ty: NodeId) -> bool {
        matches!(self.syntax.node(ty).kind, NodeKind::Name(names::AUTO))
            && matches!(self.lookup(names::AUTO, Want::Type), Entity::None)
    }
}
