//! Choosing among the functions of one name.

use super::cost::{Cost, Tier};
use crate::base::source::Loc;
use crate::builtins::{Direction, Family};
use crate::hir::{ExprId, FunctionId};
use crate::sema::Sema;
use crate::sema::lookup::Found;
use crate::sema::scope::{Callee, Entity, Overload, OverloadId, ScopeId, ScopeKind, Want};
use crate::sema::template::{Argument, TemplateId};
use crate::types::TypeId;

/// Among more overloads than this, the likely ones are looked up first.
const FEW: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub function: FunctionId,
    cost: Cost,
    template: Option<TemplateId>,
}

/// The best candidate so far, and another that is no worse.
pub(super) struct Choice {
    pub best: Option<Candidate>,
    pub rival: Option<Candidate>,
    /// One that loses to the best only by a rule that DXC lacks.
    tied: Option<Candidate>,
}

impl Choice {
    const NONE: Choice = Choice { best: None, rival: None, tied: None };
}

/// What a call gives, beside the operands from `mark` on.
pub(super) struct Request<'a> {
    pub explicit: Option<&'a [Argument]>,
    /// Whether methods are candidates, and whether other functions are.
    has_object: bool,
    is_operator: bool,
    pub mark: usize,
    loc: Loc,
}

impl Sema<'_, '_> {
    pub fn call_overloads(&mut self, found: &Found, object: Option<ExprId>, mark: usize) -> ExprId {
        let explicit = match found.arguments {
            Some(nodes) => match self.open_arguments(nodes) {
                None => return self.drop_arguments(mark),
                arguments => arguments,
            },
            None => None,
        };
        let has_object = object.is_some();
        let request = Request {
            explicit: explicit.as_deref(),
            has_object,
            is_operator: false,
            mark,
            loc: found.loc,
        };
        let choice = self.choose(found, &request);
        if !has_object
            && matches!(found.scope, None | Some(ScopeId::FILE))
            && let Entity::Intrinsic(family) = self.builtin(found.name)
            && self.intrinsic_wins(family, found, &choice, mark)
        {
            return self.call_intrinsic(family, found, mark);
        }
        match choice {
            Choice { best: Some(best), rival: None, tied } => {
                if let Some(tied) = tied {
                    self.warn_of_tie(found, mark, best.function, tied.function);
                }
                if self.declarations.has_multiple_bases {
                    self.check_rival_methods(found);
                }
                self.finish_call(best.function, object, mark, found.loc)
            }
            _ => {
                self.explain_failure(found, &request, &choice);
                self.drop_arguments(mark)
            }
        }
    }

    /// A shader may overload an intrinsic. Its own function wins unless that fits worse, or is the
    /// caller itself, which then only wraps the intrinsic.
    fn intrinsic_wins(
        &mut self,
        family: Family,
        found: &Found,
        choice: &Choice,
        mark: usize,
    ) -> bool {
        let Some(best) = choice.best else {
            return matches!(found.entity, Entity::Intrinsic(_))
                || self.intrinsic_cost(family, mark).is_some();
        };
        let Some(cost) = self.intrinsic_cost(family, mark).filter(|_| family.is_supported()) else {
            return false;
        };
        let owner = self.declarations.functions[best.function.0 as usize].owner;
        let is_method = matches!(self.scopes.kind(owner), ScopeKind::Record(_));
        let wins = cost.rank() < best.cost.rank()
            || cost < best.cost && best.cost.rank() != 0
            || choice.rival.is_some()
            || self.frame.function == Some(best.function) && !is_method;
        if !wins && !is_method && found.arguments.is_none() {
            self.warn_of_hidden_intrinsic(found, best.function);
        }
        wins
    }

    /// Whether any function for an operator takes these operands.
    pub fn has_overload(&mut self, found: &Found, has_object: bool, mark: usize) -> bool {
        let request =
            Request { explicit: None, has_object, is_operator: true, mark, loc: found.loc };
        let is_declared = |sema: &mut Self, index: usize| {
            sema.associated_scope(sema.type_of(sema.operands[index])).is_some()
        };
        (has_object || (mark..self.operands.len).any(|index| is_declared(self, index)))
            && self.choose(found, &request).best.is_some()
    }

    fn choose(&mut self, found: &Found, request: &Request) -> Choice {
        let mut choice = Choice::NONE;
        let is_plain =
            self.frame.horizon == u32::MAX && self.scopes.is_only_at_file_scope(found.name);
        match found.entity {
            Entity::Overloads(mut next) if is_plain || request.has_object => {
                if is_plain
                    && matches!(self.scopes.overload(next), Some(latest) if latest.rank > FEW)
                    && let Some(choice) = self.choose_among_many(found, next, request)
                {
                    return choice;
                }
                while let Some(overload) = self.scopes.overload(next) {
                    self.consider(overload.callee, request, &mut choice);
                    next = overload.previous;
                }
            }
            _ => {
                let (early, late) = self.visible_overloads(found, request);
                for overloads in [early, late] {
                    if choice.best.is_none() {
                        for one in overloads.iter().rev() {
                            self.consider(one.callee, request, &mut choice);
                        }
                    }
                }
            }
        }
        choice
    }

    /// `None` if every overload must be tried.
    fn choose_among_many(
        &mut self,
        found: &Found,
        latest: OverloadId,
        request: &Request,
    ) -> Option<Choice> {
        let mut choice = Choice::NONE;
        if request.explicit.is_none()
            && let Some(function) =
                self.exact_overload(found.name, self.operands.tail(request.mark))
        {
            return Some(Choice {
                best: Some(Candidate { function, cost: Cost::FREE, template: None }),
                ..choice
            });
        }
        for callee in self.shortlist(found.name, latest, request.mark)? {
            self.consider(callee, request, &mut choice);
        }
        // The list holds only those that take the struct as itself or as a base.
        (choice.best?.cost < Cost::of(Tier::Aggregate)).then_some(choice)
    }

    /// The functions that a name can mean; then those declared after the template that calls it,
    /// which only count if no other fits.
    pub(super) fn visible_overloads(
        &mut self,
        found: &Found,
        request: &Request,
    ) -> (Vec<Overload>, Vec<Overload>) {
        let mut all = self.scopes.overloads_of(found.entity);
        let is_method = |one: &Overload| {
            one.callee.function().is_some_and(|id| self.program.function(id).this.is_some())
        };
        if request.has_object || !request.is_operator && all.iter().any(is_method) {
            return (all, Vec::new());
        }
        all.retain(|one| !is_method(one));
        let from = self.viewpoint();
        all.extend(self.scopes.overloads_through_directives(found.name, found.scope, from));
        let is_member = found.scope.is_some();
        let (mut early, late): (Vec<_>, _) =
            all.iter().partition(|one| is_member || one.position <= self.frame.horizon);
        for index in (request.mark..self.operands.len).filter(|_| found.scope.is_none()) {
            if let Some(scope) = self.associated_scope(self.type_of(self.operands[index])) {
                let functions = self.scopes.own(scope, found.name, Want::Callable);
                early.extend(self.scopes.overloads_of(functions));
            }
        }
        (early, if matches!(found.entity, Entity::Intrinsic(_)) { Vec::new() } else { late })
    }

    fn consider(&mut self, callee: Callee, request: &Request, choice: &mut Choice) {
        self.count_comparison(matches!(callee, Callee::Template(_)), request.loc);
        let (function, template) = match callee {
            Callee::Function(function) if request.explicit.is_none() => (function, None),
            Callee::Function(_) => return,
            Callee::Template(id) => match self.instance_for(id, request) {
                Some(function) => (function, Some(id)),
                None => return,
            },
        };
        let Some(cost) = self.call_cost(function, request.mark) else { return };
        let new = Candidate { function, cost, template };
        match choice.best {
            Some(best) if best.function.0 == function.0 => {}
            Some(best) if best.cost < cost => {
                if best.cost.rank() == cost.rank() {
                    choice.tied = Some(new);
                }
            }
            Some(best) if best.cost == cost && !self.wins_tie(new, best) => {
                if !self.wins_tie(best, new) {
                    choice.rival = Some(new);
                } else if self.only_cpp_ranks(best, new) {
                    choice.tied = Some(new);
                }
            }
            _ => {
                let rival =
                    choice.rival.filter(|&rival| rival.cost == cost && !self.wins_tie(new, rival));
                let tied = match choice.best {
                    Some(best) if best.cost == cost && !self.only_cpp_ranks(best, new) => {
                        choice.tied
                    }
                    best => best.filter(|best| best.cost.rank() == cost.rank()),
                };
                *choice = Choice { best: Some(new), rival, tied };
            }
        }
    }

    pub(super) fn instance_for(&mut self, id: TemplateId, request: &Request) -> Option<FunctionId> {
        let arguments = self.operands.tail(request.mark).to_vec();
        self.deduce_call(id, request.explicit.unwrap_or(&[]), &arguments, request.loc)
    }

    /// Whether a tie is settled by C++'s rules for templates, which DXC lacks.
    fn only_cpp_ranks(&mut self, one: Candidate, other: Candidate) -> bool {
        match (one.template, other.template) {
            (Some(a), Some(b)) => !self.may_redeclare(a, b),
            (a, b) => a.is_some() || b.is_some(),
        }
    }

    fn wins_tie(&mut self, one: Candidate, other: Candidate) -> bool {
        let is_const = |it: Candidate| self.declarations.functions[it.function.0 as usize].is_const;
        let is_broken =
            |it: Candidate| self.parameters(it.function).iter().any(|p| p.ty == TypeId::ERROR);
        if is_const(one) != is_const(other) || is_broken(one) || is_broken(other) {
            return (is_const(one), one.function.0) < (is_const(other), other.function.0);
        }
        match (one.template, other.template) {
            // Calls go to a template's first declaration, whichever has the body.
            (Some(a), Some(b)) if self.may_redeclare(a, b) => a.precedes(b),
            (Some(a), Some(b)) => self.is_more_specialized(a, b),
            (None, Some(_)) => true,
            (Some(_), None) => false,
            // A method hides one that `using` brought in from a base.
            (None, None) => {
                let this = |it: Candidate| self.program.function(it.function).this.map(|ty| ty.0);
                this(one) > this(other) && this(other).is_some()
            }
        }
    }

    #[inline(always)]
    pub fn argument_cost(
        &mut self,
        from: TypeId,
        to: TypeId,
        direction: Direction,
    ) -> Option<Cost> {
        if from.0 == to.0 {
            return Some(Cost::FREE);
        }
        if let Direction::In = direction {
            return self.conversion_cost(from, to);
        }
        let is_plain = |ty| !matches!(self.cx.types.get(ty), crate::types::Type::Struct(_));
        let needs_way_back = is_plain(from) || is_plain(to);
        match (direction, needs_way_back) {
            (Direction::Out, true) => self.conversion_cost(to, from),
            (_, true) => Some(self.conversion_cost(from, to)?.and(self.conversion_cost(to, from)?)),
            (_, false) => self.conversion_cost(from, to),
        }
    }

    fn call_cost(&mut self, function: FunctionId, mark: usize) -> Option<Cost> {
        let signature = &self.declarations.functions[function.0 as usize];
        let first = signature.first as usize;
        let count = signature.count as usize;
        let given = self.operands.len - mark;
        if given > count {
            return None;
        }
        let mut index = count;
        let mut total = Cost::FREE;
        while index > 0 {
            index -= 1;
            let parameter = self.declarations.parameters[first + index];
            if index >= given {
                parameter.default?;
                continue;
            }
            let argument = self.get(self.operands[mark + index]);
            total =
                total.and(self.argument_cost(argument.ty, parameter.ty, parameter.direction)?);
            if !matches!(parameter.direction, Direction::In)
                && !self.is_writable(self.operands[mark + index])
            {
                total = total.and(Cost::of(Tier::Unwritable));
            }
        }
        Some(total)
    }
}
