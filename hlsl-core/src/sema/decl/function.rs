//! The signatures of functions.

use super::Target;
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::token::TokenKind;
use crate::builtins::Direction;
use crate::hir::{Annotations, Attribute, ExprId, Function, FunctionId, List, LocalId, Param};
use crate::sema::flow::FirstUse;
use crate::sema::scope::{ScopeId, ScopeKind};
use crate::sema::template::{Argument, InstantiationId, Subject, TemplateId};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema};
use crate::syntax::ast::{self, Declarator, NodeId, Nodes, Prototype, Specifiers};
use crate::syntax::names::{self, bit};
use crate::types::TypeId;

pub struct Signature {
    /// The struct or namespace that it belongs to.
    pub owner: ScopeId,
    /// A run of `Declarations::parameters`, and the same of `Program::params`.
    pub first: u32,
    pub count: u32,
    /// A method that promises not to change its object.
    pub is_const: bool,
    pub body: Option<Body>,
    /// Whether it belongs to a template and has not been called, so that its body is unchecked.
    pub is_dormant: bool,
    pub instance_of: Option<(TemplateId, Vec<Argument>)>,
    /// The instantiation that its first call makes.
    pub instantiation: InstantiationId,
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
    pub fn parameters(&self, function: FunctionId) -> &[Parameter] {
        let signature = &self.declarations.functions.as_slice()[function.0 as usize];
        &self.declarations.parameters.items
            [signature.first as usize..(signature.first + signature.count) as usize]
    }

    /// Declares a function, and returns whether it had a body.
    pub fn function(&mut self, prototype: &Prototype, result: Ty, in_template: bool) -> bool {
        let Declarator { name, loc, scope: path, .. } = prototype.declarator;
        let has_body = self.syntax.is(TokenKind::OpenBrace);
        if has_body && self.frame.function.is_some() {
            self.check_unclosed_brace();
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
    pub fn declaring_scope(&self) -> ScopeId {
        let mut scope = self.frame.scope;
        loop {
            match self.scopes.kind(scope) {
                ScopeKind::Namespace => return scope,
                ScopeKind::Record(_) if self.frame.function.is_none() => return scope,
                _ => scope = self.scopes.parent(scope),
            }
        }
    }

    /// `operator float() { … }`. All of a struct's share one name, and differ in their results.
    pub fn conversion_operator(&mut self) {
        let loc = self.syntax.at.token.loc;
        self.syntax.advance();
        let ty = self.parser().type_name();
        let none = Nodes::EMPTY;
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
    pub fn new_function(
        &mut self,
        prototype: &Prototype,
        result: Ty,
        owner: ScopeId,
    ) -> FunctionId {
        let Prototype { specifiers, declarator, .. } = prototype;
        let result = self.with_dimensions(result, declarator.dimensions);
        let params = self.room_for_parameters(prototype.params.len);
        let mut takes_pointer = false;
        let mut index = 0;
        while index < params.len {
            let param = self.syntax.param(prototype.params, index);
            takes_pointer |= self.set_parameter((params.start + index) as usize, &param);
            index += 1;
        }
        self.note_coherence(result);
        let modifiers = specifiers.modifiers | result.qualifiers as u64;
        let attributes = [specifiers.attributes, prototype.suffixes];
        let decorations = self.annotate(attributes, modifiers, declarator.loc, Target::Function);
        let record = match self.scopes.kind(owner) {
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
            first: params.start,
            count: params.len,
            is_const: prototype.is_const,
            body: None,
            is_dormant: self.frame.lazy,
            instance_of: None,
            instantiation: self.frame.instantiation,
            defines_type: decorations.defines_type,
            is_spirv: decorations.defines_type.is_some() || takes_pointer,
        });
        let is_free = record.is_none() && !self.frame.lazy;
        let qualified =
            if is_free { self.qualify(owner, declarator.name) } else { declarator.name };
        self.program.functions.push(Function {
            name: declarator.name,
            qualified,
            is_free,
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

    pub fn parameter_type(&mut self, param: &ast::Param) -> Ty {
        let ast::Param { specifiers, declarator, .. } = param;
        let base = self.resolve_type(specifiers.ty);
        let base = self.modify(base, specifiers.modifiers, specifiers.loc);
        if matches!(base.id, TypeId::VOID) {
            self.error(specifiers.loc, "a parameter cannot be `void`");
            return Ty::ERROR;
        }
        self.with_dimensions(base, declarator.dimensions)
    }

    /// It is made first, since a parameter's type may make an instance, with functions of its own.
    fn room_for_parameters(&mut self, len: u32) -> List {
        let direction = Direction::In;
        let blank = Parameter { ty: TypeId::ERROR, direction, default: None, value: None };
        let start = self.declarations.parameters.lengthen(len as usize, blank) as u32;
        while self.program.params.len() < self.declarations.parameters.len {
            let annotations = Annotations { semantic: None, attributes: Vec::new() };
            self.program.params.push(Param {
                local: LocalId(0),
                direction,
                row_major: false,
                annotations,
            });
        }
        List { start, len }
    }

    /// Returns whether inline SPIR-V takes it by pointer.
    fn set_parameter(&mut self, place: usize, param: &ast::Param) -> bool {
        let ty = self.parameter_type(param);
        let loc = param.declarator.loc;
        let modifiers = param.specifiers.modifiers | ty.qualifiers as u64;
        let direction = match (modifiers & bit(names::IN) != 0, modifiers & bit(names::OUT) != 0) {
            _ if modifiers & (bit(names::INOUT) | bit(names::GROUPSHARED)) != 0 => Direction::InOut,
            (true, true) => Direction::InOut,
            (false, true) => Direction::Out,
            (_, false) => Direction::In,
        };
        let attributes = [param.specifiers.attributes, param.declarator.suffixes];
        let annotations = self.annotate(attributes, modifiers, loc, Target::Param).annotations;
        let mut is_pointer = false;
        let mut rest = annotations.attributes.as_slice();
        while let [(attribute, at), later @ ..] = rest {
            rest = later;
            is_pointer |= matches!(attribute, Attribute::ExtReference);
            if matches!(attribute, Attribute::Binding { .. } | Attribute::CounterBinding(_))
                && ty.id.is_numeric()
            {
                self.error(*at, "only a resource can have a binding")
                    .note(loc, "on this parameter");
            }
        }
        let local = self.new_local(param.declarator.name, ty, loc);
        if let Direction::Out = direction {
            self.declarations.locals[local.0 as usize].first_use = FirstUse::Unused(0);
        }
        let default = match param.default {
            Some(node) => Some((node, self.frame.scope)),
            None => None,
        };
        let row_major = self.is_row_major(ty);
        self.program.params.as_mut_slice()[place] =
            Param { local, direction, row_major, annotations };
        self.declarations.parameters[place] =
            Parameter { ty: ty.id, direction, default, value: None };
        is_pointer
    }

    fn check_defaults(&mut self, id: FunctionId) {
        let mut index = 0;
        let mut has_default = false;
        let List { start, len } = self.program.function(id).params;
        while index < len as usize {
            if self.declarations.parameters[start as usize + index].default.is_some() {
                has_default = true;
                let value = self.default_argument(id, index);
                let param = self.program.param(id, index);
                if param.annotations.has(&Attribute::Uniform) && value != ExprId::ERROR {
                    let local = *self.program.local(param.local);
                    self.record_initializer(local.name, local.loc, value);
                }
            } else if has_default && !self.is_entry_parameter(id, index) {
                let loc = self.program.local(self.program.param(id, index).local).loc;
                return self.refuse(loc, "a parameter after one with a default needs one too");
            }
            index += 1;
        }
    }

    fn is_entry_parameter(&self, id: FunctionId, index: usize) -> bool {
        self.program.param(id, index).annotations.semantic.is_some()
    }

    pub fn default_argument(&mut self, id: FunctionId, index: usize) -> ExprId {
        let index = self.declarations.functions[id.0 as usize].first as usize + index;
        let parameter = self.declarations.parameters[index];
        let (None, Some((node, scope))) = (parameter.value, parameter.default) else {
            return parameter.value.unwrap_or(ExprId::ERROR);
        };
        // With no default meanwhile, a call of the function within its own default is refused.
        self.declarations.parameters[index].default = None;
        let instantiation = self.instantiation(Subject::Unnamed, self.syntax.node(node).loc);
        let frame = Frame { instantiation, ..self.frame_in(scope) };
        let value = match parameter.direction {
            _ if self.stopped => ExprId::ERROR,
            Direction::In => self.within(frame, |sema| sema.initializer(node, parameter.ty)),
            _ => self.fail(self.syntax.node(node).loc, "an `out` parameter cannot have a default"),
        };
        self.declarations.parameters[index] = Parameter { value: Some(value), ..parameter };
        value
    }
}
