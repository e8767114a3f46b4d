//! Finding a name in what a scope imports: its bases, or the namespaces that it uses. Two of them
//! may declare it.

use super::{Binding, Entity, ScopeId, ScopeKind, Scopes, Want};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;

/// Two declarations that a look-up found together.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Rivals(u32, u32);

impl Scopes {
    /// Makes the names of `imported` visible in `scope`, as those of a base are.
    pub fn import(&mut self, scope: ScopeId, imported: ScopeId) {
        self.get_mut(scope).imports.push(imported);
    }

    /// Notes that an imported base depends on a template's parameters.
    pub fn mark_dependent(&mut self, scope: ScopeId, base: ScopeId) {
        self.get_mut(scope).dependent_bases.push(base);
    }

    /// Lets a name that a `cbuffer` declares in `namespace` be found without the namespace.
    pub fn expose(&mut self, namespace: ScopeId, name: Name, entity: Entity, loc: Loc) {
        let outer = self.name(namespace);
        let latest = self.get(ScopeId::BUFFERS).imports.last().copied();
        let scope = latest.filter(|&it| self.name(it) == outer).unwrap_or_else(|| {
            let scope = self.add_unnamed(namespace);
            self.import(ScopeId::BUFFERS, scope);
            scope
        });
        self.bind(scope, name, entity, loc, 0);
    }

    /// What `expose` was given, for a name that nothing else declares.
    pub fn exposed(&mut self, name: Name, want: Want) -> Entity {
        self.member(ScopeId::BUFFERS, name, want)
    }

    /// `using namespace`, at the token `position` unless it is in a function. Returns how many
    /// there are outside functions.
    pub fn use_namespace(&mut self, scope: ScopeId, used: ScopeId, position: Option<u32>) -> usize {
        self.has_directives = true;
        if !self.get(scope).imports.contains(&used) {
            self.import(scope, used);
            if let Some(position) = position {
                self.directives += 1;
                self.last_directive = position;
            }
        }
        self.directives
    }

    /// What `scope::name` stands for.
    #[inline(always)]
    pub fn member(&mut self, scope: ScopeId, name: Name, want: Want) -> Entity {
        let binding = self.find(scope, name, want);
        self.entity(binding)
    }

    pub fn rivals(&self, Rivals(one, other): Rivals) -> [Binding; 2] {
        [self.bindings[one as usize], self.bindings[other as usize]]
    }

    /// The binding in the scope or in what it imports.
    #[inline(always)]
    pub(super) fn find(&mut self, scope: ScopeId, name: Name, want: Want) -> u32 {
        let own = self.own_index(scope, name, want);
        if own != 0 || self.get(scope).imports.is_empty() {
            return own;
        }
        if let [only] = self.get(scope).imports[..]
            && self.get(only).imports.is_empty()
        {
            return self.own_index(only, name, want);
        }
        let visible = self.visible_from(scope);
        self.find_nearest(&visible, name, want)
    }

    /// As `find`, without the bases that depend on a template's parameters.
    pub(super) fn find_undependent(&mut self, scope: ScopeId, name: Name, want: Want) -> u32 {
        let entry = self.get(scope);
        if entry.imports == entry.dependent_bases {
            return self.own_index(scope, name, want);
        }
        let mut visible = vec![scope];
        let mut bases = entry.imports.clone();
        bases.retain(|base| !entry.dependent_bases.contains(base));
        bases.into_iter().for_each(|base| visible.extend(self.visible_from(base)));
        self.find_nearest(&visible, name, want)
    }

    /// Whether the names in `namespace` need no prefix within `scope`.
    pub fn sees_namespace(&mut self, scope: ScopeId, namespace: ScopeId) -> bool {
        if !self.has_directives {
            return self.outwards(scope).any(|it| it == namespace);
        }
        let scopes = self.outwards(scope).collect_vec();
        scopes.iter().any(|&it| self.visible_from(it).contains(&namespace))
    }

    /// The scope and all that it imports, the nearest first.
    pub fn visible_from(&mut self, scope: ScopeId) -> Vec<ScopeId> {
        self.visit += 1;
        let mut visible = Vec::new();
        let mut first = Some(scope);
        let mut open = Vec::new();
        while let Some(next) = first.take().or_else(|| open.pop()) {
            let entry = &mut self.scopes[next.0 as usize];
            if std::mem::replace(&mut entry.visit, self.visit) != self.visit {
                visible.push(next);
                open.extend(entry.imports.iter().rev());
            }
        }
        visible
    }

    /// The binding in the first of `scopes` to have one.
    pub(super) fn find_nearest(&mut self, scopes: &[ScopeId], name: Name, want: Want) -> u32 {
        let all = self.unhidden_in(scopes, name, want);
        self.settle(&all)
    }

    /// The bindings in `scopes`. The first hides those in what its scope imports.
    fn unhidden_in(&mut self, scopes: &[ScopeId], name: Name, want: Want) -> Vec<u32> {
        let mut all = self.bindings_in(scopes, name, want);
        if let [first, _, ..] = all[..] {
            let hidden = self.visible_from(self.bindings[first as usize].scope);
            all.retain(|&it| it == first || !hidden.contains(&self.bindings[it as usize].scope));
        }
        all
    }

    /// The functions of one name in two bases of a struct, where nothing hides either.
    pub fn rival_methods(&mut self, scope: ScopeId, name: Name) -> Option<[Binding; 2]> {
        let ScopeKind::Record(_) = self.kind(scope) else { return None };
        let visible = self.visible_from(scope);
        match self.unhidden_in(&visible, name, Want::Callable)[..] {
            [first, other, ..] => Some(self.rivals(Rivals(first, other))),
            _ => None,
        }
    }

    /// The binding in namespaces that count as one. Those declared by `horizon` are preferred.
    pub(super) fn find_merged(
        &mut self,
        scopes: &[ScopeId],
        name: Name,
        want: Want,
        horizon: u32,
    ) -> u32 {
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
        scopes
            .iter()
            .map(|&scope| self.own_index(scope, name, want))
            .filter(|&it| it != 0)
            .collect_vec()
    }

    /// The first of the bindings, or one to `Entity::Ambiguous`.
    fn settle(&mut self, bindings: &[u32]) -> u32 {
        let Some((&first, others)) = bindings.split_first() else { return 0 };
        match others.iter().find(|&&other| self.are_rivals(first, other)) {
            Some(&other) => {
                self.loose(Entity::Ambiguous(Rivals(first, other), self.entity(first).is_type()))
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
