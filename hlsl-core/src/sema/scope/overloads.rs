//! The functions of one name in one scope: a list from the latest to the earliest.

use super::{Entity, ScopeId, ScopeKind, Scopes, Viewpoint, Want};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::hir::FunctionId;
use crate::sema::template::TemplateId;

/// A later overload has a greater id.
#[derive(Clone, Copy, PartialEq, PartialOrd, Debug, Default)]
pub struct OverloadId(u32);

impl OverloadId {
    /// Ends a list.
    pub const NONE: OverloadId = OverloadId(0);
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
    pub previous: OverloadId,
    /// The token that it was declared at.
    pub position: u32,
}

impl Overload {
    pub(super) const NONE: Overload = Overload {
        callee: Callee::Function(FunctionId(0)),
        rank: 0,
        previous: OverloadId::NONE,
        position: 0,
    };
}

impl Scopes {
    /// Adds to the functions of one name in a scope.
    pub fn add_overload(&mut self, scope: ScopeId, name: Name, callee: Callee, loc: Loc, at: u32) {
        let binding = self.own_index(scope, name, Want::Any);
        let added = OverloadId(self.overloads.len() as u32);
        let mut overload = Overload { callee, position: at, ..Overload::NONE };
        match &mut self.bindings[binding as usize].entity {
            Entity::Overloads(latest) => overload.previous = std::mem::replace(latest, added),
            _ => self.bind(scope, name, Entity::Overloads(added), loc, at),
        }
        if let Some(previous) = self.overload(overload.previous) {
            overload.rank = previous.rank + 1;
        }
        self.overloads.push(overload);
    }

    #[inline(always)]
    pub fn overload(&self, id: OverloadId) -> Option<Overload> {
        if id.0 == 0 { None } else { Some(self.overloads.as_slice()[id.0 as usize]) }
    }

    /// The functions that an entity stands for, the earliest first.
    pub fn overloads_of(&self, entity: Entity) -> Vec<Overload> {
        let Entity::Overloads(mut next) = entity else { return Vec::new() };
        let mut all = Vec::new();
        while let Some(overload) = self.overload(next) {
            all.push(overload);
            next = overload.previous;
        }
        all.reverse();
        all
    }

    /// Whether all the functions that a name can mean are in the file's own list.
    #[inline(always)]
    pub fn is_only_at_file_scope(&self, name: Name) -> bool {
        !self.has_directives && !self.slots[name.0 as usize].scoped
    }

    /// Every function of a name that `using namespace` brings beside those found first.
    /// `qualifier` is the scope that the call names, if it names one.
    pub fn overloads_through_directives(
        &mut self,
        name: Name,
        qualifier: Option<ScopeId>,
        from: Viewpoint,
    ) -> Vec<Overload> {
        let mut all = Vec::new();
        if !self.has_directives {
            return all;
        }
        let around =
            qualifier.map_or_else(|| self.outwards(from.scope).collect_vec(), |it| vec![it]);
        for scope in around {
            let searched = match (qualifier, self.kind(scope)) {
                (_, ScopeKind::Record(_)) if self.find(scope, name, Want::Callable) != 0 => break,
                (Some(_), _) => self.visible_from(scope),
                (None, _) => self.searched_with(from.scope, scope),
            };
            for one in searched {
                all.extend(self.overloads_of(self.own(one, name, Want::Callable)));
            }
            if all.iter().any(|one| one.position <= from.horizon) {
                break;
            }
        }
        all
    }
}
