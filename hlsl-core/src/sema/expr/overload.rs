//! Choosing among the functions of one name.

use super::rank::{is_nearly_exact, keeps_structs};
use crate::base::source::Loc;
use crate::builtins::Direction;
use crate::hir::{ExprId, FunctionId};
use crate::sema::Sema;
use crate::sema::lookup::Found;
use crate::sema::scope::{Callee, Entity, Overload, OverloadId, ScopeId, Want};
use crate::sema::template::{Argument, TemplateId};
use crate::types::TypeId;

/// Among more overloads than this, the likely ones are looked up first.
const FEW: u32 = 16;

#[derive(Clone, Copy)]
struct Candidate {
    function: FunctionId,
    cost: u64,
    template: Option<TemplateId>,
}

/// The best candidate so far, and another that is no worse.
struct Choice {
    best: Option<Candidate>,
    rival: Option<Candidate>,
}

/// What a call gives, beside the operands from `mark` on.
struct Request<'a> {
    explicit: Option<&'a [Argument]>,
    /// Whether methods are candidates, and whether other functions are.
    has_object: bool,
    is_operator: bool,
    mark: usize,
    loc: Loc,
}

impl Sema<'_, '_> {
    pub fn call_overloads(&mut self, found: &Found, object: Option<ExprId>, mark: usize) -> ExprId {
        let explicit = match found.arguments {
            Some(nodes) => match self.loose_arguments(nodes) {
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
        let cost = match choice.best {
            Some(best) => best.cost,
            None => u64::MAX,
        };
        // A shader may overload an intrinsic. Its own function wins unless that fits worse.
        let may_be_intrinsic = !has_object && matches!(found.scope, None | Some(ScopeId::FILE));
        if !is_nearly_exact(cost)
            && may_be_intrinsic
            && let Entity::Intrinsic(family) = self.builtin(found.name)
            && match (choice.best, found.entity) {
                (None, Entity::Intrinsic(_)) => true,
                _ => self
                    .intrinsic_cost(family, mark)
                    .is_some_and(|other| other < cost || choice.rival.is_some()),
            }
        {
            return self.call_intrinsic(family, found, mark);
        }
        match choice {
            Choice { best: Some(best), rival: None } => {
                self.finish_call(best.function, object, mark, found.loc)
            }
            _ => {
                self.explain_failure(found, &request, &choice);
                self.drop_arguments(mark)
            }
        }
    }

    /// Whether any function for an operator takes these operands.
    pub fn has_overload(&mut self, found: &Found, has_object: bool, mark: usize) -> bool {
        let request =
            Request { explicit: None, has_object, is_operator: true, mark, loc: found.loc };
        let is_declared = |sema: &mut Self, index: usize| {
            sema.associated_scope(sema.type_of(sema.operands[index])).is_some()
        };
        (has_object || (mark..self.operands.len()).any(|index| is_declared(self, index)))
            && self.choose(found, &request).best.is_some()
    }

    fn choose(&mut self, found: &Found, request: &Request) -> Choice {
        let mut choice = Choice { best: None, rival: None };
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
                        overloads
                            .iter()
                            .rev()
                            .for_each(|one| self.consider(one.callee, request, &mut choice));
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
        let mut choice = Choice { best: None, rival: None };
        if request.explicit.is_none()
            && let Some(function) = self.exact_overload(found.name, &self.operands[request.mark..])
        {
            return Some(Choice {
                best: Some(Candidate { function, cost: 0, template: None }),
                ..choice
            });
        }
        for callee in self.shortlist(found.name, latest, request.mark)? {
            self.consider(callee, request, &mut choice);
        }
        keeps_structs(choice.best?.cost).then_some(choice)
    }

    /// The functions that a name can mean; then those declared after the template that calls it,
    /// which only count if no other fits.
    fn visible_overloads(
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
        for index in (request.mark..self.operands.len()).filter(|_| found.scope.is_none()) {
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
            Some(best) if best.cost < cost || best.function.0 == function.0 => {}
            Some(best) if best.cost == cost && !self.wins_tie(new, best) => {
                if !self.wins_tie(best, new) {
                    choice.rival = Some(new);
                }
            }
            _ => {
                let rival =
                    choice.rival.filter(|&rival| rival.cost == cost && !self.wins_tie(new, rival));
                *choice = Choice { best: Some(new), rival };
            }
        }
    }

    fn instance_for(&mut self, id: TemplateId, request: &Request) -> Option<FunctionId> {
        let arguments = self.operands[request.mark..].to_vec();
        self.deduce_call(id, request.explicit.unwrap_or(&[]), &arguments, request.loc)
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
    pub fn argument_cost(&mut self, from: TypeId, to: TypeId, direction: Direction) -> Option<u64> {
        if from.0 == to.0 {
            return Some(0);
        }
        if let Direction::In = direction {
            return self.conversion_cost(from, to);
        }
        let is_plain = |ty| !matches!(self.cx.types.get(ty), crate::types::Type::Struct(_));
        let needs_way_back = is_plain(from) || is_plain(to);
        match (direction, needs_way_back) {
            (Direction::Out, true) => self.conversion_cost(to, from),
            (_, true) => Some(self.conversion_cost(from, to)?.max(self.conversion_cost(to, from)?)),
            (_, false) => self.conversion_cost(from, to),
        }
    }

    fn call_cost(&mut self, function: FunctionId, mark: usize) -> Option<u64> {
        let signature = &self.declarations.functions[function.0 as usize];
        let (first, count) = (signature.first as usize, signature.count as usize);
        let given = self.operands.len() - mark;
        if given > count {
            return None;
        }
        let (mut index, mut total) = (count, 0u64);
        while index > 0 {
            index -= 1;
            let parameter = self.declarations.parameters[first + index];
            if index >= given {
                parameter.default?;
                continue;
            }
            let from = self.type_of(self.operands[mark + index]);
            match self.argument_cost(from, parameter.ty, parameter.direction) {
                Some(cost) => total = total.saturating_add(cost),
                None => return None,
            }
        }
        Some(total)
    }

    #[cold]
    fn explain_failure(&mut self, found: &Found, request: &Request, choice: &Choice) {
        let (early, late) = self.visible_overloads(found, request);
        let mut callees = Vec::new();
        for overload in early.iter().chain(&late).take(64) {
            if !callees.contains(&overload.callee) {
                callees.push(overload.callee);
            }
        }
        let has_error = |id| self.parameters(id).iter().any(|one| one.ty == TypeId::ERROR);
        if callees.iter().filter_map(|callee| callee.function()).any(has_error) && !self.is_muted()
        {
            return;
        }
        if callees.is_empty() || self.syntax.skipped_names.contains(&found.name) {
            return self.undeclared(found, "function", Want::Callable);
        }
        let types: Vec<_> =
            self.operands[request.mark..].iter().map(|&one| self.show(self.type_of(one))).collect();
        let (name, types) = (self.text(found.name).to_owned(), types.join(", "));
        let (message, notes) = match (choice.best, choice.rival) {
            (Some(best), Some(rival)) => {
                let notes = [rival, best].map(|it| {
                    (
                        self.program.function(it.function).loc,
                        format!("`{}` fits", self.show_function(it.function)),
                    )
                });
                (format!("the call `{name}({types})` is ambiguous"), notes.to_vec())
            }
            _ => {
                let notes = callees.iter().take(8).map(|&callee| self.objection(callee, request));
                (format!("no function `{name}` takes `({types})`"), notes.collect())
            }
        };
        self.error(found.loc, message).notes.extend(notes);
    }

    fn show_function(&self, id: FunctionId) -> String {
        let show = |parameter: &crate::sema::decl::Parameter| {
            let prefix = ["", "out ", "inout "][parameter.direction as usize];
            format!("{prefix}{}", self.show(parameter.ty))
        };
        let params: Vec<_> = self.parameters(id).iter().map(show).collect();
        format!("{}({})", self.function_name(id), params.join(", "))
    }

    /// Why a function does not take the arguments.
    fn objection(&mut self, callee: Callee, request: &Request) -> (Loc, String) {
        let id = match callee {
            Callee::Function(id) => id,
            Callee::Template(id) => match self.instance_for(id, request) {
                Some(instance) => instance,
                None => {
                    return (
                        self.templates.loc(id),
                        "no arguments of this template fit the call".to_owned(),
                    );
                }
            },
        };
        let (parameters, arguments) =
            (self.parameters(id).to_vec(), self.operands[request.mark..].to_vec());
        let unfit = parameters.iter().zip(&arguments).position(|(parameter, &argument)| {
            self.argument_cost(self.type_of(argument), parameter.ty, parameter.direction).is_none()
        });
        let reason = match unfit {
            _ if request.explicit.is_some() && matches!(callee, Callee::Function(_)) => {
                "is no template".to_owned()
            }
            _ if arguments.len() > parameters.len() => "takes fewer arguments".to_owned(),
            Some(index) => {
                format!(
                    "cannot take `{}` as argument {}",
                    self.show(self.type_of(arguments[index])),
                    index + 1
                )
            }
            None => "takes more arguments".to_owned(),
        };
        (self.program.function(id).loc, format!("`{}` {reason}", self.show_function(id)))
    }
}
