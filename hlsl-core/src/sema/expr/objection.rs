//! What is said of a call that fits no function, or that DXC would settle otherwise.

use super::overload::{Choice, Request};
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::hir::FunctionId;
use crate::sema::lookup::Found;
use crate::sema::scope::{Callee, Want};
use crate::sema::{Sema, report};
use crate::types::TypeId;

impl Sema<'_, '_> {
    #[cold]
    pub(super) fn warn_of_tie(
        &mut self,
        found: &Found,
        mark: usize,
        chosen: FunctionId,
        other: FunctionId,
    ) {
        let message = format!(
            "the call `{}({})` is ambiguous; it goes to `{}`",
            self.text(found.name),
            self.show_arguments(mark),
            self.show_function(chosen)
        );
        let note = format!("`{}` fits as well", self.show_function(other));
        let other = self.program.function(other).loc;
        self.warn(report::AMBIGUOUS_CALL, found.loc, message)
            .note(other, note)
            .help("DXC refuses this; cast the arguments, or give one function another name");
    }

    /// Once for each function.
    #[cold]
    pub(super) fn warn_of_hidden_intrinsic(&mut self, found: &Found, function: FunctionId) {
        let declared = self.program.function(function).loc;
        if self.is_muted() || !self.declarations.hiding_intrinsics.insert(declared) {
            return;
        }
        let name = self.text(found.name);
        let message =
            format!("this calls the shader's own `{name}`, where DXC calls the intrinsic");
        self.warn(report::HIDDEN_INTRINSIC, found.loc, message)
            .note(declared, "declared here")
            .help("give the function another name");
    }

    /// For a method that two bases declare.
    pub(super) fn check_rival_methods(&mut self, found: &Found) {
        let scope = found.scope.or_else(|| self.scopes.record_around(self.frame.scope));
        if let Some([first, other]) = scope.and_then(|it| self.scopes.rival_methods(it, found.name))
        {
            let chosen = self.qualify(first.scope, found.name);
            let message = format!(
                "`{}` is ambiguous; it goes to `{}`",
                self.text(found.name),
                self.text(chosen)
            );
            self.warn(report::AMBIGUOUS_BASE, found.loc, message)
                .note(other.loc, "another base declares it too")
                .help("DXC refuses this; name the base before it");
        }
    }

    fn show_arguments(&self, mark: usize) -> String {
        let types = self.operands.tail(mark).iter().map(|&one| self.show(self.type_of(one)));
        types.collect_vec().join(", ")
    }

    #[cold]
    pub(super) fn explain_failure(&mut self, found: &Found, request: &Request, choice: &Choice) {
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
        let name = self.text(found.name).to_owned();
        let types = self.show_arguments(request.mark);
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
                (format!("no function `{name}` takes `({types})`"), notes.collect_vec())
            }
        };
        self.error(found.loc, message).notes.extend(notes);
    }

    fn show_function(&self, id: FunctionId) -> String {
        let show = |parameter: &crate::sema::decl::Parameter| {
            let prefix = ["", "out ", "inout "][parameter.direction as usize];
            format!("{prefix}{}", self.show(parameter.ty))
        };
        let params = self.parameters(id).iter().map(show).collect_vec();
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
        let parameters = self.parameters(id).to_vec();
        let arguments = self.operands.tail(request.mark).to_vec();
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
