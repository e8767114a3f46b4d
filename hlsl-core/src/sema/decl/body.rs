//! When the bodies of functions are checked: at once, at the end of their struct, or, for a
//! template's, at the end of the file if they were called.

use super::Body;
use crate::base::source::Loc;
use crate::hir::{Attribute, FunctionId};
use crate::sema::scope::{Callee, Entity, Want};
use crate::sema::template::Subject;
use crate::sema::{Frame, Sema};
use crate::types::TypeId;

impl Sema<'_, '_> {
    /// At the `{` of `definition`, which is `id` or declares it again.
    pub fn function_body(&mut self, id: FunctionId, definition: FunctionId) {
        let Frame { scope, horizon, lazy, .. } = self.frame;
        let body = Body { position: self.syntax.at.position, scope, horizon, in_template: lazy };
        let signature = &self.declarations.functions[id.0 as usize];
        let is_specialization = signature.instance_of.is_some();
        match signature.body {
            // A specialisation replaces what its template gives, whichever comes first.
            Some(earlier) if earlier.in_template && (!lazy || is_specialization) => {}
            Some(earlier) if lazy && !earlier.in_template => return self.parser().skip_braces(),
            Some(_) => {
                let first = self.program.function(id);
                let again = self.program.function(definition);
                let first_loc = first.loc;
                self.error(again.loc, format!("`{}` is defined twice", self.text(first.name)))
                    .note(first_loc, "first defined here");
                return self.parser().skip_braces();
            }
            None => {}
        }
        self.adopt_parameters(id, definition);
        self.declarations.functions[id.0 as usize].body = Some(body);
        if !lazy && self.frame.record.is_none() {
            let frame = self.body_frame(id, body);
            return self.within(frame, |sema| sema.check_body(id));
        }
        if !lazy {
            self.declarations.waiting_methods.push(id);
        }
        self.parser().skip_braces();
    }

    fn body_frame(&self, id: FunctionId, body: Body) -> Frame {
        let params = self.program.params(self.program.function(id));
        Frame {
            function: Some(id),
            first_local: if let [first, ..] = params {
                first.local.0
            } else {
                self.program.locals.len() as u32
            },
            horizon: body.horizon,
            instantiation: self.declarations.functions[id.0 as usize].instantiation,
            ..self.frame_in(body.scope)
        }
    }

    fn check_body(&mut self, id: FunctionId) {
        let loc = self.syntax.at.token.loc;
        let errors = self.cx.reporter.error_count();
        let first_local = self.program.locals.len() as u32;
        let outer = self.open_block();
        let mark = self.syntax.mark();
        let holders = self.node_holders();
        let mut index = 0;
        let count = self.program.function(id).params.len as usize;
        while index < count {
            let param = self.program.param(id, index);
            let id = param.local;
            let local = *self.program.local(param.local);
            if !self.require_value_type(local.ty, local.loc) {
                self.program.locals[id.0 as usize].ty = TypeId::ERROR;
            }
            self.declare(local.name, Entity::Local(id), local.loc);
            index += 1;
        }
        let result = self.program.function(id).result;
        if !matches!(result, TypeId::VOID) {
            self.require_value_type(result, loc);
        }
        // glslang lets a variable hide a parameter.
        self.frame.block = self.scopes.local_count();
        let end = self.braced_statements();
        self.frame.block = self.frame.floor;
        let body = self.close_block(outer, loc);
        self.program.functions[id.0 as usize].body = Some(body);
        if self.cx.reporter.error_count() == errors {
            self.check_flow(id, body, first_local, end);
        }
        if self.node_holders() == holders {
            self.syntax.forget_since(mark);
            if !self.paths.is_empty() {
                self.paths = Default::default();
            }
        }
    }

    /// How many things may keep nodes: templates, and parameters with their defaults.
    fn node_holders(&self) -> usize {
        self.templates.count() + self.declarations.parameters.len
    }

    fn check_deferred(&mut self, id: FunctionId) {
        if let Some(body) = self.declarations.functions[id.0 as usize].body
            && self.program.function(id).body.is_none()
            && !self.stopped
        {
            self.replay(self.body_frame(id, body), body.position, |sema| sema.check_body(id));
        }
    }

    pub fn check_waiting_methods(&mut self, first: usize) {
        for id in self.declarations.waiting_methods.split_off(first) {
            self.check_deferred(id);
        }
    }

    /// Notes the first call of a template's function.
    pub fn wake(&mut self, id: FunctionId, loc: Loc) {
        if self.frame.quiet.is_none() && !self.frame.is_unevaluated {
            let instantiation = self.instantiation(Subject::Function(id), loc);
            let signature = &mut self.declarations.functions[id.0 as usize];
            signature.is_dormant = false;
            signature.instantiation = instantiation;
            self.declarations.requested.push(id);
        }
    }

    pub fn check_requested_bodies(&mut self) {
        self.syntax.seek(0);
        let mut index = 0;
        while let Some(&id) = self.declarations.requested.get(index) {
            if self.declarations.functions[id.0 as usize].body.is_none() {
                self.find_template_definition(id);
            }
            self.check_deferred(id);
            index += 1;
        }
    }

    pub fn resolve_patch_functions(&mut self) {
        for (id, scope, name, loc) in std::mem::take(&mut self.declarations.patch_functions) {
            let entity =
                self.within(self.frame_in(scope), |sema| sema.lookup(name, Want::Callable));
            let mut overloads = self.scopes.overloads_of(entity).into_iter().rev();
            let defined = overloads.find_map(|overload| match overload.callee {
                Callee::Function(id) => self.program.function(id).body.map(|_| id),
                Callee::Template(_) => None,
            });
            match defined {
                Some(function) => {
                    let attributes =
                        &mut self.program.functions[id.0 as usize].annotations.attributes;
                    attributes.push((Attribute::PatchConstantFunction(function), loc));
                }
                None => {
                    let message =
                        format!("the patch constant function `{}` is not defined", self.text(name));
                    self.error(loc, message).help = self.suggest(name, None, Want::Callable);
                }
            }
        }
    }
}
