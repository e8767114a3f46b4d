//! The signatures of functions, and how later declarations join earlier ones.

use super::Target;
use crate::base::hash::mix;
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::token::TokenKind;
use crate::builtins::Direction;
use crate::hir::{Annotations, Attribute, ExprId, Function, FunctionId, Param};
use crate::sema::scope::{Callee, Entity, ScopeId, ScopeKind, Want};
use crate::sema::template::{Argument, TemplateId};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema};
use crate::syntax::Host;
use crate::syntax::ast::{self, Declarator, NodeId, Nodes, Prototype, Specifiers};
use crate::syntax::names::{self, bit};
use crate::types::TypeId;

pub struct Signature {
    /// The struct or namespace that it belongs to.
    pub owner: ScopeId,
    /// A run of `Declarations::parameters`.
    pub first: u32,
    pub count: u32,
    /// A method that promises not to change its object.
    pub is_const: bool,
    pub body: Option<Body>,
    /// Whether it belongs to a template and has not been called, so that its body is unchecked.
    pub is_dormant: bool,
    pub instance_of: Option<(TemplateId, Vec<Argument>)>,
    /// The instantiation that its first call makes, in `Templates::trail`.
    pub trail: u32,
    /// The arguments of `[[vk::ext_type_def]]`.
    pub defines_type: Option<(u32, u32)>,
    /// Whether inline SPIR-V has something to say about its calls.
    pub is_spirv: bool,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub ty: TypeId,
    pub direction: Direction,
    /// With the scope to check it in.
    pub default: Option<(NodeId, ScopeId)>,
    /// The default, once it has been checked.
    pub value: Option<ExprId>,
}

/// Where a function's body is, and how to look names up in it.
#[derive(Clone, Copy)]
pub struct Body {
    pub position: usize,
    pub scope: ScopeId,
    pub horizon: u32,
    pub in_template: bool,
}

impl Sema<'_, '_> {
    #[inline(always)]
    pub(in crate::sema) fn parameters(&self, function: FunctionId) -> &[Parameter] {
        let signature = &self.declarations.functions[function.0 as usize];
        &self.declarations.parameters
            [signature.first as usize..(signature.first + signature.count) as usize]
    }

    /// Declares a function, and returns whether it had a body.
    pub(super) fn function(
        &mut self,
        prototype: &Prototype,
        result: Ty,
        in_template: bool,
    ) -> bool {
        let Declarator { name, loc, scope: path, .. } = prototype.declarator;
        let has_body = self.syntax.is(TokenKind::OpenBrace);
        if has_body && self.frame.function.is_some() {
            self.error(loc, "a function cannot be defined inside another");
            self.parser().skip_braces();
            return true;
        }
        let owner = match path {
            Some(path) => self.scope_named(path),
            None => Some(self.declaring_scope()),
        };
        let scope = match owner {
            Some(owner) if path.is_some() => self.member_scope(owner),
            _ => self.frame.scope,
        };
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        let new = self.new_function(prototype, result, owner.unwrap_or(scope));
        let id = match owner {
            Some(owner) if name != Name::EMPTY => {
                self.join_function(new, owner, prototype, in_template)
            }
            _ => new,
        };
        if self.frame.record.is_none() && !self.frame.lazy {
            self.check_defaults(id);
        }
        if has_body {
            self.function_body(id, new);
        }
        self.frame.scope = outer;
        has_body
    }

    /// The struct or namespace that a function declared here belongs to.
    pub(in crate::sema) fn declaring_scope(&self) -> ScopeId {
        let mut scope = self.frame.scope;
        loop {
            match self.scopes.get(scope).kind {
                ScopeKind::Namespace => return scope,
                ScopeKind::Record(_) if self.frame.function.is_none() => return scope,
                _ => scope = self.scopes.get(scope).parent,
            }
        }
    }

    /// `operator float() { … }`. All of a struct's share one name, and differ in their results.
    pub(super) fn conversion_operator(&mut self) {
        let loc = self.syntax.at.token.loc;
        self.syntax.advance();
        let (ty, none) = (self.parser().type_name(), Nodes::EMPTY);
        let name = names::OPERATOR;
        let declarator = Declarator {
            name,
            loc,
            scope: None,
            template_arguments: None,
            dimensions: none,
            suffixes: none,
        };
        let prototype = self
            .parser()
            .prototype(Specifiers { attributes: none, modifiers: 0, ty, loc }, declarator);
        let result = self.resolve_type(ty);
        if prototype.params.len != 0 {
            self.error(loc, "a conversion takes no parameters");
        }
        if !self.function(&prototype, result, false) {
            self.parser().semicolon();
        }
    }

    /// A function that no scope holds yet.
    pub(in crate::sema) fn new_function(
        &mut self,
        prototype: &Prototype,
        result: Ty,
        owner: ScopeId,
    ) -> FunctionId {
        let Prototype { specifiers, declarator, .. } = prototype;
        let result = self.with_dimensions(result, declarator.dimensions);
        let (mut params, mut parameters) =
            (Vec::with_capacity(prototype.params.len as usize), Vec::new());
        let mut takes_pointer = false;
        for index in 0..prototype.params.len {
            let (param, parameter) = self.parameter(&self.syntax.param(prototype.params, index));
            takes_pointer |= !param.annotations.attributes.is_empty()
                && param.annotations.has(&Attribute::ExtReference);
            params.push(param);
            parameters.push(parameter);
        }
        self.note_coherence(result);
        let modifiers = specifiers.modifiers | result.qualifiers as u64;
        let attributes = [specifiers.attributes, prototype.suffixes];
        let decorations = self.annotate(attributes, modifiers, declarator.loc, Target::Function);
        let record = match self.scopes.get(owner).kind {
            ScopeKind::Record(ty) => Some(ty),
            _ => None,
        };
        let id = FunctionId(self.program.functions.len() as u32);
        if id.0 as usize >= limits::FUNCTIONS {
            self.stop(declarator.loc, "the number of functions", limits::FUNCTIONS);
        }
        if let Some((name, loc)) = decorations.patch_function {
            self.declarations.patch_functions.push((id, self.frame.scope, name, loc));
        }
        self.declarations.functions.push(Signature {
            owner,
            first: self.declarations.parameters.len() as u32,
            count: parameters.len() as u32,
            is_const: prototype.is_const,
            body: None,
            is_dormant: self.frame.lazy,
            instance_of: None,
            trail: self.frame.trail,
            defines_type: decorations.defines_type,
            is_spirv: decorations.defines_type.is_some() || takes_pointer,
        });
        self.declarations.parameters.extend_from_slice(&parameters);
        self.program.functions.push(Function {
            name: declarator.name,
            is_free: record.is_none() && !self.frame.lazy,
            is_export: modifiers & bit(names::EXPORT) != 0,
            loc: declarator.loc,
            this: record.filter(|_| modifiers & bit(names::STATIC) == 0),
            params,
            result: result.id,
            annotations: decorations.annotations,
            body: None,
        });
        id
    }

    pub(in crate::sema) fn parameter_type(&mut self, param: &ast::Param) -> Ty {
        let ast::Param { specifiers, declarator, .. } = param;
        let base = self.resolve_type(specifiers.ty);
        let base = self.modify(base, specifiers.modifiers, specifiers.loc);
        if matches!(base.id, TypeId::VOID) {
            self.error(specifiers.loc, "a parameter cannot be `void`");
            return Ty::ERROR;
        }
        self.with_dimensions(base, declarator.dimensions)
    }

    fn parameter(&mut self, param: &ast::Param) -> (Param, Parameter) {
        let (ty, loc) = (self.parameter_type(param), param.declarator.loc);
        let modifiers = param.specifiers.modifiers | ty.qualifiers as u64;
        let direction = match (modifiers & bit(names::IN) != 0, modifiers & bit(names::OUT) != 0) {
            _ if modifiers & (bit(names::INOUT) | bit(names::GROUPSHARED)) != 0 => Direction::InOut,
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            (_, false) => Direction::In,
        };
        let attributes = [param.specifiers.attributes, param.declarator.suffixes];
        let annotations = self.annotate(attributes, modifiers, loc, Target::Param).annotations;
        let local = self.new_local(param.declarator.name, ty, loc);
        let default = match param.default {
            Some(node) => Some((node, self.frame.scope)),
            None => None,
        };
        (
            Param { local, direction, annotations },
            Parameter { ty: ty.id, direction, default, value: None },
        )
    }

    /// Whether two functions cannot be overloads of each other.
    pub(in crate::sema) fn same_parameters(&self, first: FunctionId, second: FunctionId) -> bool {
        let is_const = |id: FunctionId| self.declarations.functions[id.0 as usize].is_const;
        let is_input = |parameter: &Parameter| matches!(parameter.direction, Direction::In);
        let same = |(a, b): (&Parameter, &Parameter)| {
            a.ty.0 == b.ty.0 && !matches!(a.ty, TypeId::ERROR) && is_input(a) == is_input(b)
        };
        let (left, right) = (self.parameters(first), self.parameters(second));
        left.len() == right.len()
            && left.iter().zip(right).all(same)
            && is_const(first) == is_const(second)
    }

    /// Adds a function to its scope, or returns the earlier one that it declares again.
    fn join_function(
        &mut self,
        new: FunctionId,
        owner: ScopeId,
        prototype: &Prototype,
        in_template: bool,
    ) -> FunctionId {
        let Declarator { name, loc, scope: path, template_arguments, .. } = prototype.declarator;
        let binding = self.scopes.bindings[self.scopes.own(owner, name, Want::Any) as usize];
        let is_specialization = in_template && (!self.frame.lazy || self.frame.record.is_some());
        let types = self.parameters(new).iter().map(|parameter| parameter.ty);
        let (hash, mut earlier) = (signature_hash(owner, types), None);
        if is_specialization {
            earlier = self.specialized_function(new, binding.entity, template_arguments);
        }
        if earlier.is_none() && template_arguments.is_none() && (!in_template || path.is_some()) {
            earlier = match self.scopes.signatures.get(name.0, hash) {
                0 => None,
                known => self.same_function(new, FunctionId(known - 1), owner, binding.entity),
            };
        }
        if let Some(earlier) = earlier {
            self.merge_functions(earlier, new);
            return earlier;
        }
        let has_error = self.parameters(new).iter().any(|p| p.ty == TypeId::ERROR);
        if path.is_some() || in_template {
            let what = if path.is_some() { "earlier declaration" } else { "template" };
            if !has_error {
                self.error(loc, format!("this `{}` matches no {what}", self.text(name)));
            }
            return new;
        }
        if !matches!(binding.entity, Entity::None | Entity::Overloads(_)) {
            self.check_redeclaration(binding.entity, binding.loc, name, Entity::Overloads(0), loc);
        }
        self.scopes.signatures.insert(name.0, hash, new.0 + 1);
        self.scopes.add_overload(
            owner,
            name,
            Callee::Function(new),
            loc,
            self.syntax.at.position as u32,
        );
        new
    }

    /// The function among `entity` that `new` declares again. It is most likely `hint`.
    fn same_function(
        &self,
        new: FunctionId,
        hint: FunctionId,
        owner: ScopeId,
        entity: Entity,
    ) -> Option<FunctionId> {
        let (function, record) = (self.program.function(new), self.scopes.get(owner).kind);
        let is_same = |&old: &FunctionId| {
            let earlier = self.program.function(old);
            let is_inherited =
                matches!((record, earlier.this), (ScopeKind::Record(ty), Some(this)) if ty != this);
            let is_other_conversion =
                function.name == names::OPERATOR && function.result != earlier.result;
            !is_inherited && !is_other_conversion && self.same_parameters(old, new)
        };
        let declared = self.declarations.functions[hint.0 as usize].owner == owner;
        Some(hint).filter(|hint| declared && is_same(hint)).or_else(|| {
            let overloads = self.scopes.overloads_of(entity);
            overloads.iter().filter_map(|one| one.callee.function()).find(is_same)
        })
    }

    /// The function at file scope whose parameters have just these types, if one is known.
    pub(in crate::sema) fn exact_overload(
        &self,
        name: Name,
        arguments: &[ExprId],
    ) -> Option<FunctionId> {
        let types = arguments.iter().map(|&argument| self.type_of(argument));
        let known =
            self.scopes.signatures.get(name.0, signature_hash(ScopeId::FILE, types.clone()));
        let id = FunctionId(known.checked_sub(1)?);
        let fits = self.parameters(id).iter().map(|parameter| parameter.ty).eq(types);
        (fits && self.declarations.functions[id.0 as usize].owner == ScopeId::FILE).then_some(id)
    }

    /// Gives `old` what only `new` says. `new` stays behind as a declaration that nothing names.
    fn merge_functions(&mut self, old: FunctionId, new: FunctionId) {
        let (first, again) = (self.program.function(old), self.program.function(new));
        if first.result != again.result && ![first.result, again.result].contains(&TypeId::ERROR) {
            let message = format!(
                "`{}` was declared to return `{}`",
                self.text(first.name),
                self.show(first.result)
            );
            let first_loc = first.loc;
            self.error(again.loc, message).note(first_loc, "first declared here");
        }
        let start = |id: FunctionId| self.declarations.functions[id.0 as usize].first as usize;
        let (old_start, new_start) = (start(old), start(new));
        for index in 0..self.parameters(old).len() {
            let added = self.declarations.parameters[new_start + index];
            let parameter = &mut self.declarations.parameters[old_start + index];
            parameter.default = parameter.default.or(added.default);
        }
        if let Some(pending) =
            self.declarations.patch_functions.last_mut().filter(|last| last.0 == new)
        {
            pending.0 = old;
        }
        let again = &mut self.program.functions[new.0 as usize];
        let (annotations, is_export) = (std::mem::take(&mut again.annotations), again.is_export);
        (again.is_free, again.is_export) = (false, false);
        let first = &mut self.program.functions[old.0 as usize];
        merge_annotations(&mut first.annotations, annotations);
        first.is_export |= is_export;
    }

    /// Gives `id` the parameters of its definition, which may have other names.
    pub(in crate::sema) fn adopt_parameters(&mut self, id: FunctionId, definition: FunctionId) {
        if id == definition {
            return;
        }
        let source = &mut self.program.functions[definition.0 as usize];
        let (params, loc) = (std::mem::take(&mut source.params), source.loc);
        let function = &mut self.program.functions[id.0 as usize];
        function.loc = loc;
        for (old, new) in function.params.iter_mut().zip(params) {
            (old.local, old.direction) = (new.local, new.direction);
            merge_annotations(&mut old.annotations, new.annotations);
        }
    }

    fn check_defaults(&mut self, id: FunctionId) {
        let (mut index, mut has_default) = (0, false);
        while let Some(parameter) = self.parameters(id).get(index) {
            if parameter.default.is_some() {
                has_default = true;
                self.default_argument(id, index);
            } else if has_default && !self.is_entry_parameter(id, index) {
                let loc = self.program.local(self.program.function(id).params[index].local).loc;
                return self.refuse(loc, "a parameter after one with a default needs one too");
            }
            index += 1;
        }
    }

    fn is_entry_parameter(&self, id: FunctionId, index: usize) -> bool {
        self.program.function(id).params[index].annotations.semantic.is_some()
    }

    pub(in crate::sema) fn default_argument(&mut self, id: FunctionId, index: usize) -> ExprId {
        let index = self.declarations.functions[id.0 as usize].first as usize + index;
        let parameter = self.declarations.parameters[index];
        let (None, Some((node, scope))) = (parameter.value, parameter.default) else {
            return parameter.value.unwrap_or(ExprId::ERROR);
        };
        // With no default meanwhile, a call of the function within its own default is refused.
        self.declarations.parameters[index].default = None;
        let trail = self.instantiation(Entity::None, self.syntax.node(node).loc);
        let frame = Frame { trail, ..self.frame_in(scope) };
        let value = match parameter.direction {
            _ if self.stopped => ExprId::ERROR,
            Direction::In => self.within(frame, |sema| sema.initializer(node, parameter.ty)),
            _ => self.fail(self.syntax.node(node).loc, "an `out` parameter cannot have a default"),
        };
        self.declarations.parameters[index] = Parameter { value: Some(value), ..parameter };
        value
    }
}

fn signature_hash(owner: ScopeId, types: impl Iterator<Item = TypeId>) -> u32 {
    let mut hash = mix(0, owner.0 as u64);
    for ty in types {
        hash = mix(hash, ty.0 as u64);
    }
    (hash >> 32) as u32
}

fn merge_annotations(first: &mut Annotations, again: Annotations) {
    first.semantic = again.semantic.or(first.semantic);
    let earlier = std::mem::replace(&mut first.attributes, again.attributes);
    let kept: Vec<_> = earlier.into_iter().filter(|(attribute, _)| !first.has(attribute)).collect();
    first.attributes.extend(kept);
}
