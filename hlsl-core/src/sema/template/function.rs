//! Instances of function templates.

use super::arguments::all_given;
use super::pattern::{self, Pattern};
use super::{Argument, Kind, Subject, TemplateId, all_plain};
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::builtins;
use crate::hir::{ExprId, FunctionId};
use crate::sema::Sema;
use crate::sema::decl::Body;
use crate::sema::scope::{Callee, Entity, Want};
use crate::sema::ty::Ty;
use crate::syntax::ast::Nodes;
use crate::types::TypeId;

fn fixed(ty: TypeId) -> Pattern {
    Pattern::Fixed(Argument::Type(Ty::new(ty)))
}

impl Sema<'_, '_> {
    fn explicitly_bound(
        &self,
        id: TemplateId,
        explicit: &[Argument],
    ) -> Option<Vec<Option<Pattern>>> {
        let mut bound = explicit.iter().map(|&one| Some(Pattern::Fixed(one))).collect_vec();
        let count = self.templates.get(id).params.len();
        (bound.len() <= count).then(|| {
            bound.resize(count, None);
            bound
        })
    }

    /// The instance that a call with these arguments would be of, if there is one.
    pub fn deduce_call(
        &mut self,
        id: TemplateId,
        explicit: &[Argument],
        arguments: &[ExprId],
        loc: Loc,
    ) -> Option<FunctionId> {
        let patterns = self.templates.get(id).patterns.clone();
        let mut bound =
            self.explicitly_bound(id, explicit).filter(|_| arguments.len() <= patterns.len())?;
        // A literal adapts to what the other arguments decide.
        for literals in [false, true] {
            let decided = bound.clone();
            for (pattern, &argument) in patterns.iter().zip(arguments) {
                let ty = self.type_of(argument);
                if literals != (ty.is_numeric() && ty.element().is_literal())
                    || !pattern.is_open(&decided)
                {
                    continue;
                }
                let ty = if literals { builtins::concrete(ty) } else { ty };
                if self.heap_types.contains(&ty) || !self.unify(pattern, &fixed(ty), &mut bound) {
                    return None;
                }
            }
        }
        self.function_instance(id, pattern::deduced(&bound), loc)
    }

    /// `None` if the signature makes no sense with these arguments, which is no error.
    fn function_instance(
        &mut self,
        id: TemplateId,
        given: Vec<Option<Argument>>,
        loc: Loc,
    ) -> Option<FunctionId> {
        if let Some(function) = self.templates.function(id, &given) {
            return Some(function);
        }
        let Kind::Function(prototype, position, owner) = self.templates.get(id).kind else {
            return None;
        };
        let frame = self.template_frame(id, Subject::Unnamed, loc);
        let (arguments, is_bound) = self.quietly(|sema| sema.bind(id, frame, &given, loc));
        let arguments = arguments.filter(|_| is_bound && !self.stopped)?;
        let key = all_given(&arguments);
        let plain = all_given(&all_plain(&arguments));
        let is_explicit = |id: &FunctionId| {
            self.declarations.functions[id.0 as usize].body.is_some_and(|body| !body.in_template)
        };
        let known = |key| self.templates.function(id, key);
        if let Some(function) = known(&key).or(known(&plain).filter(is_explicit)) {
            self.templates.add_function(id, given, function);
            return Some(function);
        }
        let (function, is_valid) = self.quietly(|sema| {
            sema.substituting(frame, |sema| {
                let specifiers = &prototype.specifiers;
                let result = sema.resolve_type(specifiers.ty);
                let result = sema.modify(result, specifiers.modifiers, specifiers.loc);
                for index in 0..prototype.params.len {
                    sema.parameter_type(&sema.syntax.param(prototype.params, index));
                }
                (sema.frame.quiet == Some(false)).then_some(result)
            })
        });
        let result = function.filter(|_| is_valid)?;
        let function = self.within(frame, |sema| sema.new_function(&prototype, result, owner));
        self.count_instance(loc);
        let signature = &mut self.declarations.functions[function.0 as usize];
        signature.instance_of = Some((id, arguments));
        signature.body = position.map(|position| Body {
            position,
            scope: frame.scope,
            horizon: frame.horizon,
            in_template: true,
        });
        self.templates.add_function(id, key, function);
        self.templates.add_function(id, given, function);
        Some(function)
    }

    fn templates_in(&self, entity: Entity) -> Vec<TemplateId> {
        let template = |callee| if let Callee::Template(id) = callee { Some(id) } else { None };
        self.scopes.overloads_of(entity).iter().filter_map(|one| template(one.callee)).collect_vec()
    }

    fn has_signature_of(&self, instance: FunctionId, function: FunctionId) -> bool {
        self.same_parameters(instance, function)
            && self.program.function(instance).result == self.program.function(function).result
    }

    /// The instance that `template<>` declares anew as `function`.
    pub fn specialized_function(
        &mut self,
        function: FunctionId,
        overloads: Entity,
        explicit: Option<Nodes>,
    ) -> Option<FunctionId> {
        let explicit = all_plain(&self.open_arguments(explicit.unwrap_or(Nodes::EMPTY))?);
        let mut best: Option<(TemplateId, FunctionId)> = None;
        for id in self.templates_in(overloads) {
            self.count_comparison(true, self.program.function(function).loc);
            let instance = self.deduce_declaration(id, &explicit, function);
            if let Some(instance) = instance.filter(|&one| self.has_signature_of(one, function))
                && best.is_none_or(|(other, _)| self.is_more_specialized(id, other))
            {
                best = Some((id, instance));
            }
        }
        best.map(|(_, instance)| instance)
    }

    fn deduce_declaration(
        &mut self,
        id: TemplateId,
        explicit: &[Argument],
        function: FunctionId,
    ) -> Option<FunctionId> {
        let mut bound = self.explicitly_bound(id, explicit)?;
        let patterns = self.templates.get(id).patterns.clone();
        for (pattern, parameter) in patterns.iter().zip(self.parameters(function).to_vec()) {
            if pattern.is_open(&bound) {
                self.unify(pattern, &fixed(parameter.ty), &mut bound);
            }
        }
        let result = self.program.function(function).result;
        let loc = self.program.function(function).loc;
        if bound.contains(&None) {
            let pattern = self.result_pattern(id, loc);
            self.unify(&pattern, &fixed(result), &mut bound);
        }
        self.function_instance(id, pattern::deduced(&bound), loc)
    }

    fn result_pattern(&mut self, id: TemplateId, loc: Loc) -> Pattern {
        let Kind::Function(prototype, ..) = self.templates.get(id).kind else {
            return Pattern::Opaque;
        };
        let frame = self.template_frame(id, Subject::Unnamed, loc);
        let count = self.templates.pattern_count();
        let pattern = self.within(frame, |sema| {
            for (index, param) in sema.templates.get(id).params.clone().iter().enumerate() {
                sema.bind_pattern(param, Pattern::Param(index as u32), loc);
            }
            sema.quietly(|sema| sema.pattern(prototype.specifiers.ty)).0
        });
        self.templates.drop_patterns(count);
        pattern
    }

    /// Gives the instance of a template that was only declared the body of a later declaration.
    /// Two declarations are of one template if their instances have one signature.
    pub fn find_template_definition(&mut self, function: FunctionId) {
        let Some((id, arguments)) =
            self.declarations.functions[function.0 as usize].instance_of.clone()
        else {
            return;
        };
        let name = self.templates.get(id).name;
        let loc = self.templates.loc(id);
        let Kind::Function(.., owner) = self.templates.get(id).kind else { return };
        for other in self.templates_in(self.scopes.own(owner, name, Want::Callable)) {
            self.count_comparison(true, loc);
            if matches!(self.templates.get(other).kind, Kind::Function(_, Some(_), _))
                && self.templates.get(other).patterns == self.templates.get(id).patterns
                && let Some(definition) = self.function_instance(other, all_given(&arguments), loc)
                && self.has_signature_of(definition, function)
            {
                let body = self.declarations.functions[definition.0 as usize].body;
                self.declarations.functions[function.0 as usize].body = body;
                return self.adopt_parameters(function, definition);
            }
        }
    }

    /// Whether two templates may be declarations of the same one.
    pub fn may_redeclare(&self, first: TemplateId, second: TemplateId) -> bool {
        let first = self.templates.get(first);
        let second = self.templates.get(second);
        let has_body = |kind| matches!(kind, Kind::Function(_, Some(_), _));
        first.patterns == second.patterns && !(has_body(first.kind) && has_body(second.kind))
    }
}
