//! Keeps the work of a call small where one name has very many functions.

use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::sema::Sema;
use crate::sema::scope::{Callee, OverloadId};
use crate::sema::template::{Argument, Index};
use crate::sema::ty::Ty;
use crate::types::{Type, TypeId};

/// How many functions and partial specialisations one compilation may try, over all their uses.
const COMPARISONS: usize = 1 << 23;

#[derive(Default)]
pub struct Shortlists {
    /// For a name at file scope, the latest of its overloads that `takers` knows.
    known: FastMap<Name, OverloadId>,
    /// The functions of a name that have a parameter of some type.
    takers: FastMap<(Name, TypeId), Vec<Callee>>,
    /// The templates of a name, by the position of a parameter.
    templates: FastMap<(Name, usize), Index>,
    comparisons: usize,
}

impl Sema<'_, '_> {
    /// The overloads at file scope that can take the first struct among the arguments as itself or
    /// as a base. `None` if no argument is a struct.
    pub fn shortlist(
        &mut self,
        name: Name,
        latest: OverloadId,
        mark: usize,
    ) -> Option<Vec<Callee>> {
        let types = self.operands.tail(mark).iter().map(|&argument| self.type_of(argument));
        let (position, first) = types.enumerate().find(|&(_, ty)| {
            matches!(self.cx.types.get(ty), Type::Struct(_)) && !self.heap_types.contains(&ty)
        })?;
        self.index_overloads(name, latest);
        let mut open = vec![first];
        let mut callees = Vec::new();
        while let Some(ty) = open.pop() {
            callees.extend(self.shortlists.takers.get(&(name, ty)).into_iter().flatten());
            let bases = self
                .cx
                .types
                .fields(ty)
                .iter()
                .filter(|field| field.is_base || field.name == Name::EMPTY);
            open.extend(bases.map(|field| field.ty));
        }
        if let Some(index) = self.shortlists.templates.get(&(name, position)) {
            let clues = self.clues_in(Argument::Type(Ty::new(first)));
            let templates = index.find(clues.into_iter().map(|clue| (position, clue)));
            callees.extend(templates.into_iter().rev().map(Callee::Template));
        }
        Some(callees)
    }

    fn index_overloads(&mut self, name: Name, latest: OverloadId) {
        let known = self.shortlists.known.insert(name, latest).unwrap_or_default();
        let mut next = latest;
        while next > known
            && let Some(overload) = self.scopes.overload(next)
        {
            match overload.callee {
                Callee::Function(id) => {
                    for ty in Vec::from_iter(self.parameters(id).iter().map(|one| one.ty)) {
                        self.shortlists.takers.get_or_default((name, ty)).push(overload.callee);
                    }
                }
                Callee::Template(id) => {
                    for (at, clues) in self.parameter_clues(id).into_iter().enumerate() {
                        let index = self.shortlists.templates.get_or_default((name, at));
                        index.add(id, clues.into_iter().map(|clue| (at, clue)));
                    }
                }
            }
            next = overload.previous;
        }
    }

    /// A template takes longer to try, so it counts for more.
    #[inline(always)]
    pub fn count_comparison(&mut self, is_template: bool, loc: Loc) {
        self.shortlists.comparisons += if is_template { 4 } else { 1 };
        if self.shortlists.comparisons > COMPARISONS {
            self.stop(
                loc,
                "the number of overloads and specialisations that are tried",
                COMPARISONS,
            );
        }
    }
}
