//! What `using namespace` adds to a look-up. A program without one never comes here.

use super::Sema;
use super::lookup::Found;
use super::scope::{Overload, ScopeId, ScopeKind, Scopes, Want};

impl Scopes {
    /// The scopes that a look-up searches together, once it has come from `start` out to `scope`.
    /// What a `using namespace` names counts as declared in the innermost namespace around both.
    pub fn searched_with(&mut self, start: ScopeId, scope: ScopeId) -> Vec<ScopeId> {
        let is_namespace =
            |scopes: &Self, scope| matches!(scopes.get(scope).kind, ScopeKind::Namespace);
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
            inner = self.get(inner).parent;
        }
        all.retain(|&used| {
            is_namespace(self, used) && self.outwards(used).any(|outer| outer == scope)
        });
        all
    }
}

impl Sema<'_, '_> {
    /// Every function of a name that `using namespace` brings beside those found first.
    pub fn overloads_through_directives(&mut self, found: &Found) -> Vec<Overload> {
        let mut all = Vec::new();
        for scope in found.scope.map_or_else(|| self.enclosing_scopes(), |scope| vec![scope]) {
            let searched = match (found.scope, self.scopes.get(scope).kind) {
                (_, ScopeKind::Record(_))
                    if self.scopes.find(scope, found.name, Want::Callable) != 0 =>
                {
                    break;
                }
                (Some(_), _) => self.scopes.visible_from(scope),
                (None, _) => self.scopes.searched_with(self.frame.scope, scope),
            };
            for one in searched {
                let binding = self.scopes.own(one, found.name, Want::Callable);
                all.extend(self.scopes.overloads_of(self.scopes.entity(binding)));
            }
            if all.iter().any(|one| one.position <= self.frame.horizon) {
                break;
            }
        }
        all
    }
}
