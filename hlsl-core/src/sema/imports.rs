//! Finding a name in what a scope imports: its bases, or the namespaces that it uses. Two of them
//! may declare it.

use super::Sema;
use super::scope::{Entity, ScopeId, Scopes, Want};
use crate::base::intern::Name;
use crate::base::source::Loc;

impl Scopes {
    /// The binding in the scope or in what it imports.
    #[inline(always)]
    pub fn find(&mut self, scope: ScopeId, name: Name, want: Want) -> u32 {
        let own = self.own(scope, name, want);
        if own != 0 || self.get(scope).imports.is_empty() {
            return own;
        }
        let visible = self.visible_from(scope);
        self.find_nearest(&visible, name, want)
    }

    /// As `find`, without the bases that depend on a template's parameters.
    pub fn find_undependent(&mut self, scope: ScopeId, name: Name, want: Want) -> u32 {
        let (mut visible, entry) = (vec![scope], self.get(scope));
        let mut bases = entry.imports.clone();
        bases.retain(|base| !entry.dependent_bases.contains(base));
        bases.into_iter().for_each(|base| visible.extend(self.visible_from(base)));
        self.find_nearest(&visible, name, want)
    }

    /// The scope and all that it imports, the nearest first.
    pub fn visible_from(&mut self, scope: ScopeId) -> Vec<ScopeId> {
        self.visit += 1;
        let (mut visible, mut open) = (Vec::new(), vec![scope]);
        while let Some(next) = open.pop() {
            let entry = &mut self.scopes[next.0 as usize];
            if std::mem::replace(&mut entry.visit, self.visit) != self.visit {
                visible.push(next);
                open.extend(entry.imports.iter().rev());
            }
        }
        visible
    }

    /// The binding in the first of `scopes` to have one. It hides what that scope imports.
    pub fn find_nearest(&mut self, scopes: &[ScopeId], name: Name, want: Want) -> u32 {
        let mut all = self.bindings_in(scopes, name, want);
        if let [first, _, ..] = all[..] {
            let hidden = self.visible_from(self.bindings[first as usize].scope);
            all.retain(|&it| it == first || !hidden.contains(&self.bindings[it as usize].scope));
        }
        self.settle(&all)
    }

    /// The binding in namespaces that count as one. Those declared by `horizon` are preferred.
    pub fn find_merged(&mut self, scopes: &[ScopeId], name: Name, want: Want, horizon: u32) -> u32 {
        let mut all = self.bindings_in(scopes, name, want);
        let is_in_time = |&it: &u32| self.bindings[it as usize].position <= horizon;
        if all.iter().any(is_in_time) {
            all.retain(is_in_time);
        }
        // A rival may have come through a `using namespace` that the template cannot see.
        if horizon < self.last_directive {
            all.truncate(1);
        }
        self.settle(&all)
    }

    fn bindings_in(&self, scopes: &[ScopeId], name: Name, want: Want) -> Vec<u32> {
        scopes.iter().map(|&scope| self.own(scope, name, want)).filter(|&it| it != 0).collect()
    }

    /// The first of the bindings, or one to `Entity::Ambiguous`.
    fn settle(&mut self, bindings: &[u32]) -> u32 {
        let Some((&first, others)) = bindings.split_first() else { return 0 };
        match others.iter().find(|&&other| self.are_rivals(first, other)) {
            Some(&other) => {
                self.loose(Entity::Ambiguous(first, other, self.entity(first).is_type()))
            }
            None => first,
        }
    }

    /// Functions are left to overload resolution.
    fn are_rivals(&self, one: u32, other: u32) -> bool {
        let [one, other] = [one, other].map(|binding| self.bindings[binding as usize]);
        let is_variable = |entity: Entity| !entity.fits(Want::Callable) && !entity.fits(Want::Type);
        match (one.entity, other.entity) {
            // Within an instance its name has no place, and may stand for its template.
            (Entity::Type(_), _) if one.loc == Loc::NONE => false,
            (Entity::Type(one), Entity::Type(other)) => {
                one.id != other.id && !one.is_error() && !other.is_error()
            }
            (Entity::TypeTemplate(one), Entity::TypeTemplate(other)) => one != other,
            (one, other) => is_variable(one) && is_variable(other) && one != other,
        }
    }
}

impl Sema<'_, '_> {
    #[cold]
    pub fn ambiguous(&mut self, rivals: [u32; 2], name: Name, loc: Loc) {
        let notes = rivals.map(|binding| {
            let binding = self.scopes.bindings[binding as usize];
            let full = self.qualify(binding.scope, name);
            let root = if full == name { "::" } else { "" };
            (binding.loc, format!("it could be `{root}{}`", self.text(full)))
        });
        self.error(loc, format!("`{}` is ambiguous", self.text(name))).notes.extend(notes);
    }
}
