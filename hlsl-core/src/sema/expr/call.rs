//! Calls of functions, methods and overloaded operators.
//!
//! The arguments of a call are the operands from some `mark` on. Every path takes them off again.

use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, ExprKind};
use crate::sema::Sema;
use crate::sema::lookup::Found;
use crate::sema::scope::{Entity, ScopeId, Want};
use crate::syntax::ast::{NodeId, NodeKind, Nodes};
use crate::syntax::{Host, names};
use crate::types::{ObjectKind, Type, TypeId};

impl Sema<'_, '_> {
    pub fn call(&mut self, callee: NodeId, arguments: Nodes, loc: Loc) -> ExprId {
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
                let mark = self.operands.len;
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
        let mut index = 0;
        let mut are_valid = true;
        while index < arguments.len {
            let node = self.syntax.item(arguments, index);
            if let NodeKind::Binary(TokenKind::Comma, ..) = self.syntax.node(node).kind {
                self.warn_of_comma(node, "floatN");
            }
            let value = self.expr(node);
            are_valid &= !matches!(self.type_of(value), TypeId::ERROR);
            self.operands.push(value);
            index += 1;
        }
        are_valid
    }

    pub fn drop_arguments(&mut self, mark: usize) -> ExprId {
        self.operands.truncate(mark);
        ExprId::ERROR
    }

    fn call_named(&mut self, found: &Found, mark: usize) -> ExprId {
        match found.entity {
            // The namespace of an argument may overload it.
            Entity::Intrinsic(_)
                if self.scopes.may_be_bound(found.name) && found.scope.is_none() =>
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
        let ty = self.type_of(object);
        let mark = self.operands.len;
        match self.cx.types.get(ty) {
            Type::Object(kind) => {
                if matches!(
                    (kind.kind, found.name, arguments.len),
                    (ObjectKind::BufferPointer, names::GET, 0)
                ) {
                    let is_complete = self.require_value_type(kind.element, found.loc);
                    self.program.has_raw_accesses = true;
                    let contents = self.push(ExprKind::Contents(object), kind.element, found.loc);
                    return if is_complete { contents } else { ExprId::ERROR };
                }
                found.entity = self.method_named(ty, kind.kind, found.name);
                self.operands.push(object);
            }
            Type::Struct(_) if found.scope.is_none() => {
                let scope = self.record(ty).scope;
                found.entity = self.scopes.member(scope, found.name, Want::Any);
                found.scope = Some(scope);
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
        let ty = self.type_of(object);
        let mark = self.operands.len;
        if !self.push_arguments(arguments) || ty == TypeId::ERROR {
            return self.drop_arguments(mark);
        }
        match self.operator_in(ty, "()") {
            Some(found) => self.call_overloads(&Found { loc, ..found }, Some(object), mark),
            None => {
                self.error(loc, format!("a value of type `{}` cannot be called", self.show(ty)));
                self.drop_arguments(mark)
            }
        }
    }

    /// A struct's methods for an operator.
    fn operator_in(&mut self, ty: TypeId, symbol: &str) -> Option<Found> {
        let Type::Struct(_) = self.cx.types.get(ty) else { return None };
        let scope = self.record(ty).scope;
        let name = self.operator_name(symbol)?;
        let entity = self.scopes.member(scope, name, Want::Callable);
        (entity != Entity::None).then_some(Found {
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
    pub fn overloaded_operator(
        &mut self,
        symbol: &str,
        operands: &[ExprId],
        loc: Loc,
    ) -> Option<ExprId> {
        let name = self.operator_name(symbol)?;
        let mark = self.operands.len;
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
            self.operands.extend(&operands[1..]);
            if self.has_overload(method, true, mark) {
                return Some(self.call_overloads(method, Some(object), mark));
            }
            self.operands.truncate(mark);
        }
        self.operands.extend(operands);
        if self.has_overload(&free, false, mark) {
            return Some(self.call_overloads(&free, None, mark));
        }
        self.operands.truncate(mark);
        // A struct can always be assigned.
        let method = method.filter(|_| !matches!(symbol, "=" | ","))?;
        self.operands.extend(&operands[1..]);
        Some(self.call_overloads(&method, Some(object), mark))
    }

    /// The namespace that a struct or enum was declared in, where calls also look for functions.
    pub fn associated_scope(&mut self, ty: TypeId) -> Option<ScopeId> {
        let scope = match self.cx.types.get(ty) {
            Type::Struct(_) => self.record(ty).scope,
            Type::Enum(id) => self.declarations.enum_scopes[id.0 as usize],
            _ => return None,
        };
        Some(self.scopes.namespace_around(scope))
    }
}
