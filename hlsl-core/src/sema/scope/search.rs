//! Looking up a name that has no `::`: among the locals, then outwards through the scopes.

use super::{Entity, ScopeId, ScopeKind, Scopes, Want};
use crate::base::intern::Name;

/// Where a name is used.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub scope: ScopeId,
    /// The token after the template that is being instantiated, or `u32::MAX`.
    pub horizon: u32,
}

pub enum Visible {
    Yes(Entity),
    /// What a template cannot see in DXC, since it is declared later or in a dependent base.
    Late(Entity),
    No,
}

impl Scopes {
    /// The short way for most names: what the file's scope or else the language gives one that
    /// nothing else binds. `None` if only a search can tell.
    #[inline(always)]
    pub fn only_meaning(&self, name: Name, horizon: u32) -> Entity {
        let slot = &self.slots[name.0 as usize];
        let index = if slot.file != 0 { slot.file } else { slot.builtin };
        let binding = &self.bindings.items[index as usize];
        if slot.scoped || slot.local != 0 || binding.position > horizon {
            Entity::None
        } else {
            binding.entity
        }
    }

    /// For a name that is no local of the current function.
    pub fn search(&mut self, name: Name, want: Want, from: Viewpoint) -> Visible {
        let slot = self.slots[name.0 as usize];
        if slot.scoped || slot.local != 0 && !matches!(from.scope, ScopeId::FILE) {
            return self.search_outwards(name, want, from);
        }
        match self.own_index(ScopeId::FILE, name, want) {
            0 => Visible::No,
            found if self.is_declared_in_time(found, from) => Visible::Yes(self.entity(found)),
            found => Visible::Late(self.entity(found)),
        }
    }

    fn search_outwards(&mut self, name: Name, want: Want, from: Viewpoint) -> Visible {
        let mut late = 0;
        let mut scope = from.scope;
        loop {
            let found = self.find_on_the_way(scope, name, want, from);
            if found != 0 && self.is_declared_in_time(found, from) {
                return Visible::Yes(self.entity(found));
            } else if late == 0 {
                let inherits = !self.get(scope).dependent_bases.is_empty();
                late = if inherits { self.find(scope, name, want) } else { found };
            }
            let entry = self.get(scope);
            match entry.floor.map(|floor| self.find_local(name, floor, want)) {
                Some(Entity::None) | None if matches!(scope, ScopeId::FILE) => break,
                Some(Entity::None) | None => scope = entry.parent,
                Some(entity) => return Visible::Yes(entity),
            }
        }
        match self.exposed(name, want) {
            Entity::None if late == 0 => Visible::No,
            Entity::None => Visible::Late(self.entity(late)),
            entity => Visible::Yes(entity),
        }
    }

    /// The binding in one of the scopes around the use.
    fn find_on_the_way(&mut self, scope: ScopeId, name: Name, want: Want, from: Viewpoint) -> u32 {
        let entry = self.get(scope);
        if !entry.dependent_bases.is_empty() {
            self.find_undependent(scope, name, want)
        } else if self.has_directives {
            let searched = self.searched_with(from.scope, scope);
            match self.kind(scope) {
                ScopeKind::Namespace => self.find_merged(&searched, name, want, from.horizon),
                _ => self.find_nearest(&searched, name, want),
            }
        } else {
            self.find(scope, name, want)
        }
    }

    /// A template prefers what was declared before it to what a namespace gained later.
    #[inline(always)]
    fn is_declared_in_time(&self, binding: u32, from: Viewpoint) -> bool {
        let binding = &self.bindings[binding as usize];
        binding.position <= from.horizon
            || !matches!(self.kind(binding.scope), ScopeKind::Namespace)
    }

    /// The scopes that a look-up searches together, once it has come from `start` out to `scope`.
    /// What a `using namespace` names counts as declared in the innermost namespace around both.
    pub(super) fn searched_with(&mut self, start: ScopeId, scope: ScopeId) -> Vec<ScopeId> {
        let is_namespace =
            |scopes: &Self, scope| matches!(scopes.kind(scope), ScopeKind::Namespace);
        let mut all = self.visible_from(scope);
        if !is_namespace(self, scope) {
            all.retain(|&used| !is_namespace(self, used));
            return all;
        }
        let mut inner = start;
        while inner != scope {
            if !self.get(inner).imports.is_empty() {
                all.extend_from_slice(&self.visible_from(inner)[1..]);
            }
            inner = self.parent(inner);
        }
        all.retain(|&used| {
            is_namespace(self, used) && self.outwards(used).any(|outer| outer == scope)
        });
        all
    }
}
