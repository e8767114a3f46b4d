//! Calls of functions, methods and overloaded operators.
//!
//! The arguments of a call are the operands from some `mark` on. Every path takes them off again.

use super::place::Use;
use crate::base::intern::Name;
use crate::base::report::Warning;
use crate::base::source::Loc;
use crate::builtins::Direction;
use crate::hir::{Attribute, ExprId, ExprKind, FunctionId};
use crate::sema::lookup::Found;
use crate::sema::scope::{Entity, ScopeId, Want};
use crate::sema::{Sema, report};
use crate::syntax::ast::{NodeId, NodeKind, Nodes};
use crate::syntax::{Host, names};
use crate::types::{ObjectKind, Type, TypeId};

impl Sema<'_, '_> {
    pub(super) fn call(&mut self, callee: NodeId, arguments: Nodes, loc: Loc) -> ExprId {
        let found = match self.syntax.node(callee).kind {
            NodeKind::Name(name) => {
                let entity = self.callable(name);
                if let Entity::Type(ty) = entity
                    && ty.id.is_numeric()
                {
                    return self.construct(ty.id, arguments, loc);
                }
                Found { entity, name, arguments: None, scope: None, loc }
            }
            NodeKind::Template(..) | NodeKind::Scoped(..) => self.find_path(callee, Want::Any),
            NodeKind::Member(object, name) => {
                let object = self.expr(object);
                let found = Found { entity: Entity::None, name, arguments: None, scope: None, loc };
                return self.method_call(object, found, arguments);
            }
            NodeKind::MemberPath(object, path) => {
                let object = self.expr(object);
                let found = self.find_member_path(object, path);
                return self.method_call(object, found, arguments);
            }
            _ if self.is_type(callee) => {
                let ty = self.resolve_type(callee);
                return self.construct(ty.id, arguments, loc);
            }
            _ => {
                let object = self.expr(callee);
                return self.call_object(object, arguments, loc);
            }
        };
        match found.entity {
            Entity::Overloads(_) | Entity::Intrinsic(_) | Entity::None | Entity::Error => {
                let mark = self.operands.len();
                if self.push_arguments(arguments) {
                    self.call_named(&found, mark)
                } else {
                    self.drop_arguments(mark)
                }
            }
            entity if entity.is_type() => {
                let ty = self.type_named(&found);
                self.construct(ty.id, arguments, loc)
            }
            _ => {
                let object = self.expr(callee);
                self.call_object(object, arguments, loc)
            }
        }
    }

    /// What a name before parentheses stands for. A variable that cannot be called hides nothing.
    #[inline(always)]
    fn callable(&mut self, name: Name) -> Entity {
        let entity = self.lookup(name, Want::Any);
        let ty = match entity {
            Entity::Local(id) => self.program.local(id).ty,
            Entity::Global(id) => self.program.global(id).ty,
            Entity::Member(.., ty) | Entity::Field(.., ty) | Entity::Constant(ty, _) => ty,
            _ => return entity,
        };
        match self.lookup(name, Want::Callable) {
            Entity::None => entity,
            _ if self.operator_in(ty, "()").is_some() => entity,
            hidden => hidden,
        }
    }

    /// Whether none had an error.
    fn push_arguments(&mut self, arguments: Nodes) -> bool {
        let (mut index, mut are_valid) = (0, true);
        while index < arguments.len {
            let value = self.expr(self.syntax.item(arguments, index));
            are_valid &= !matches!(self.type_of(value), TypeId::ERROR);
            self.operands.push(value);
            index += 1;
        }
        are_valid
    }

    pub(super) fn drop_arguments(&mut self, mark: usize) -> ExprId {
        self.operands.truncate(mark);
        ExprId::ERROR
    }

    fn call_named(&mut self, found: &Found, mark: usize) -> ExprId {
        match found.entity {
            // The namespace of an argument may overload it.
            Entity::Intrinsic(_)
                if self.scopes.slots[found.name.0 as usize].scoped && found.scope.is_none() =>
            {
                self.call_overloads(found, None, mark)
            }
            Entity::Intrinsic(family) => self.call_intrinsic(family, found, mark),
            Entity::Error => self.drop_arguments(mark),
            _ => self.call_overloads(found, None, mark),
        }
    }

    fn method_call(&mut self, object: ExprId, mut found: Found, arguments: Nodes) -> ExprId {
        let object = self.contents(object);
        let (ty, mark) = (self.type_of(object), self.operands.len());
        match self.cx.types.get(ty) {
            Type::Object(kind) => {
                if matches!(
                    (kind.kind, found.name, arguments.len),
                    (ObjectKind::BufferPointer, names::GET, 0)
                ) {
                    let is_complete = self.require_value_type(kind.element, found.loc);
                    let contents = self.push(ExprKind::Contents(object), kind.element, found.loc);
                    return if is_complete { contents } else { ExprId::ERROR };
                }
                found.entity = self.method_named(ty, kind.kind, found.name);
                self.operands.push(object);
            }
            Type::Struct(_) if found.scope.is_none() => {
                let scope = self.record(ty).scope;
                let binding = self.scopes.find(scope, found.name, Want::Any);
                (found.entity, found.scope) = (self.scopes.entity(binding), Some(scope));
            }
            Type::Error => found.entity = Entity::Error,
            _ => {}
        }
        if !matches!(found.entity, Entity::Overloads(_) | Entity::Intrinsic(_) | Entity::Error) {
            self.operands.truncate(mark);
            let member = self.member_value(object, &found);
            return self.call_object(member, arguments, found.loc);
        }
        match (self.push_arguments(arguments), found.entity) {
            (true, Entity::Intrinsic(family)) => self.call_intrinsic(family, &found, mark),
            (true, Entity::Overloads(_)) => self.call_overloads(&found, Some(object), mark),
            _ => self.drop_arguments(mark),
        }
    }

    /// `object(arguments)`.
    fn call_object(&mut self, object: ExprId, arguments: Nodes, loc: Loc) -> ExprId {
        let object = self.contents(object);
        let (ty, mark) = (self.type_of(object), self.operands.len());
        if !self.push_arguments(arguments) || ty == TypeId::ERROR {
            return self.drop_arguments(mark);
        }
        match self.operator_in(ty, "()") {
            Some(found) => self.call_overloads(&Found { loc, ..found }, Some(object), mark),
            None => {
                self.error(loc, format!("a `{}` cannot be called", self.show(ty)));
                self.drop_arguments(mark)
            }
        }
    }

    /// A struct's methods for an operator.
    fn operator_in(&mut self, ty: TypeId, symbol: &str) -> Option<Found> {
        let Type::Struct(_) = self.cx.types.get(ty) else { return None };
        let scope = self.record(ty).scope;
        let name = self.operator_name(symbol)?;
        let binding = self.scopes.find(scope, name, Want::Callable);
        let entity = self.scopes.entity(binding);
        (binding != 0).then_some(Found {
            entity,
            name,
            arguments: None,
            scope: Some(scope),
            loc: Loc::NONE,
        })
    }

    fn operator_name(&mut self, symbol: &str) -> Option<Name> {
        self.syntax.declares_operators.then(|| self.intern(&format!("operator{symbol}")))
    }

    /// `None` if the shader declares no such operator for these operands.
    pub(super) fn overloaded_operator(
        &mut self,
        symbol: &str,
        operands: &[ExprId],
        loc: Loc,
    ) -> Option<ExprId> {
        let (name, mark) = (self.operator_name(symbol)?, self.operands.len());
        let object = self.contents(operands[0]);
        let free = Found {
            entity: self.lookup(name, Want::Callable),
            name,
            arguments: None,
            scope: None,
            loc,
        };
        let method =
            self.operator_in(self.type_of(object), symbol).map(|found| Found { loc, ..found });
        if let Some(method) = &method {
            self.operands.extend_from_slice(&operands[1..]);
            if self.has_overload(method, true, mark) {
                return Some(self.call_overloads(method, Some(object), mark));
            }
            self.operands.truncate(mark);
        }
        self.operands.extend_from_slice(operands);
        if self.has_overload(&free, false, mark) {
            return Some(self.call_overloads(&free, None, mark));
        }
        self.operands.truncate(mark);
        // A struct can always be assigned.
        let method = method.filter(|_| !matches!(symbol, "=" | ","))?;
        self.operands.extend_from_slice(&operands[1..]);
        Some(self.call_overloads(&method, Some(object), mark))
    }

    /// Converts the arguments and adds the defaults, for a function that has been chosen.
    pub(super) fn finish_call(
        &mut self,
        id: FunctionId,
        object: Option<ExprId>,
        mark: usize,
        loc: Loc,
    ) -> ExprId {
        let signature = &self.declarations.functions[id.0 as usize];
        let (first, count) = (signature.first as usize, signature.count as usize);
        let (is_dormant, is_spirv) = (signature.is_dormant, signature.is_spirv);
        let (mut index, mut failed, mut effects) = (0, false, None);
        while index < count {
            let parameter = self.declarations.parameters[first + index];
            if mark + index < self.operands.len() {
                let mut value = self.operands[mark + index];
                if !matches!(parameter.direction, Direction::In)
                    && let (Some(first), place) = self.split_place(value)
                {
                    (effects, value) = (Some(self.after(effects, first)), place);
                }
                self.operands[mark + index] =
                    self.pass(value, parameter.ty, parameter.direction, report::TRUNCATION);
            } else {
                let value = self.default_argument(id, index);
                self.operands.push(value);
            }
            failed |= matches!(self.operands[mark + index], ExprId::ERROR);
            index += 1;
        }
        if is_spirv && !failed {
            self.check_spirv_call(id, mark);
        }
        let (this, result) = (self.program.function(id).this, self.program.function(id).result);
        if let Some(this) = this {
            let object = self.method_object(id, object, this, loc);
            failed |= matches!(object, ExprId::ERROR);
            self.operands.insert(mark, object);
        }
        if is_dormant {
            self.wake(id, loc);
        }
        if failed || !matches!(result, TypeId::VOID) && !self.require_value_type(result, loc) {
            return self.drop_arguments(mark);
        }
        let arguments = self.close_operands(mark);
        let call = self.push(ExprKind::Call(id, arguments), result, loc);
        let call = self.after(effects, call);
        match object {
            Some(object) if this.is_none() => self.after_effects_of(object, call),
            _ => call,
        }
    }

    fn method_object(
        &mut self,
        id: FunctionId,
        object: Option<ExprId>,
        this: TypeId,
        loc: Loc,
    ) -> ExprId {
        let object = object.or_else(|| self.this(loc));
        let Some(object) = object.and_then(|object| self.upcast(object, this)) else {
            // glslang needs no object for the method of a struct that has no data.
            if self.cx.types.fields(this).is_empty() {
                return self.push(ExprKind::Construct(Default::default()), this, loc);
            }
            return self.needs_object(self.program.function(id).name, loc);
        };
        // As in DXC, any method can be called on what cannot be written.
        _ = self.mark_written(object, Use::Pass);
        object
    }

    /// An argument as its parameter takes it.
    #[inline(always)]
    pub(super) fn pass(
        &mut self,
        value: ExprId,
        ty: TypeId,
        direction: Direction,
        truncation: Warning,
    ) -> ExprId {
        match direction {
            Direction::In => self.convert_or_warn(value, ty, truncation),
            _ => self.pass_place(value, ty, direction),
        }
    }

    fn pass_place(&mut self, value: ExprId, ty: TypeId, direction: Direction) -> ExprId {
        let value = self.upcast(value, ty).unwrap_or(value);
        let from = self.type_of(value);
        if self.argument_cost(from, ty, direction).is_none() {
            let message = format!(
                "cannot pass `{}` for an `out` parameter of type `{}`",
                self.show(from),
                self.show(ty)
            );
            return self.fail(self.get(value).loc, message);
        }
        if self.require_writable(value, Use::Pass) { value } else { ExprId::ERROR }
    }

    fn check_spirv_call(&mut self, id: FunctionId, mark: usize) {
        let arguments = self.operands[mark..].to_vec();
        for (index, &argument) in arguments.iter().enumerate() {
            if self.program.function(id).params[index].annotations.has(&Attribute::ExtReference) {
                // Whether the instruction writes through the pointer is not known.
                _ = self.mark_written(argument, Use::Pass);
                if !self.is_place(argument) {
                    self.error(
                        self.get(argument).loc,
                        "a `vk::ext_reference` parameter needs a variable of its type",
                    );
                }
            }
        }
        self.define_ext_type(id, &arguments);
    }

    fn is_place(&self, id: ExprId) -> bool {
        match self.get(id).kind {
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Contents(_) => {
                true
            }
            ExprKind::Index(base, _) if self.cx.types.has_handle(self.type_of(base)) => true,
            ExprKind::Field(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::Swizzle { base, .. } => self.is_place(base),
            _ => false,
        }
    }

    /// The namespace that a struct or enum was declared in, where calls also look for functions.
    pub(super) fn associated_scope(&mut self, ty: TypeId) -> Option<ScopeId> {
        let mut scope = match self.cx.types.get(ty) {
            Type::Struct(_) => self.record(ty).scope,
            Type::Enum(id) => self.declarations.enum_scopes[id.0 as usize],
            _ => return None,
        };
        while !matches!(self.scopes.get(scope).kind, crate::sema::scope::ScopeKind::Namespace) {
            scope = self.scopes.get(scope).parent;
        }
        Some(scope)
    }
}
