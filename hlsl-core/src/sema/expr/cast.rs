//! Explicit conversions.

use super::rank::{Reshape, reshape};
use crate::base::source::Loc;
use crate::hir::{ExprId, ExprKind};
use crate::sema::Sema;
use crate::syntax::ast::{NodeId, NodeKind};
use crate::types::{ObjectKind, Type, TypeId};

impl Sema<'_, '_> {
    pub fn cast(&mut self, ty: NodeId, operand: NodeId, loc: Loc) -> ExprId {
        let to = self.resolve_type(ty).id;
        if let NodeKind::Braces(_) = self.syntax.node(operand).kind {
            return self.initializer(operand, to);
        }
        let value = self.expr(operand);
        self.cast_value(value, to, loc)
    }

    pub fn cast_value(&mut self, value: ExprId, to: TypeId, loc: Loc) -> ExprId {
        let from = self.type_of(value);
        if matches!(to, TypeId::VOID) && !matches!(from, TypeId::ERROR | TypeId::VOID) {
            let value = self.discarded(value);
            return self.push(ExprKind::Convert(value), to, loc);
        }
        if from.0 == to.0 {
            return value;
        }
        if !from.is_numeric() || !to.is_numeric() {
            if from == TypeId::ERROR || !self.require_value_type(to, loc) {
                return ExprId::ERROR;
            }
            if !matches!(self.cx.types.get(from), Type::Enum(_))
                && self.conversion_cost(from, to).is_some()
            {
                return self.convert_aggregate(value, to);
            }
        }
        let value = self.contents(value);
        let from = self.type_of(value);
        if !self.can_cast(from, to) {
            return self
                .fail(loc, format!("cannot cast `{}` to `{}`", self.show(from), self.show(to)));
        }
        // As a swizzle, the start of a vector stays a place.
        if from.is_vector()
            && to.is_numeric()
            && to == TypeId::lanes(from.element(), to.columns().min(from.columns()))
        {
            return self.swizzle(value, [0, 1, 2, 3], to.columns() as u8, loc);
        }
        let is_pointer = |ty| self.cx.types.as_object(ty).is_some();
        let value = if is_pointer(from) || is_pointer(to) {
            self.change_type(value, TypeId::UINT64)
        } else {
            value
        };
        self.change_type(value, to)
    }

    pub fn can_cast(&self, from: TypeId, to: TypeId) -> bool {
        if from.is_numeric() && to.is_numeric() {
            return !matches!(reshape(from, to), Reshape::Impossible);
        }
        let types = &self.cx.types;
        let is_data = |ty| match types.get(ty) {
            Type::Void | Type::String | Type::Spirv(_) | Type::Array(_, 0) => false,
            _ => {
                !types.has_handle(ty)
                    && types.scalar_count(ty) <= crate::base::limits::ELEMENTS as u64
            }
        };
        let is_pointer =
            |ty| types.as_object(ty).is_some_and(|o| o.kind == ObjectKind::BufferPointer);
        if is_pointer(from) || is_pointer(to) {
            return [from, to].iter().any(|ty| ty.is_scalar() && !ty.element().is_float());
        }
        let is_single =
            from.is_numeric() && from.components() == 1 || self.scalar_of(from).is_some();
        // `(S)0` clears the data of a struct that also holds resources.
        let may_fill =
            is_data(to) || matches!(types.get(to), Type::Struct(_)) && types.has_handle(to);
        !self.heap_types.contains(&from)
            && (is_single && may_fill
                || is_data(from)
                    && is_data(to)
                    && types.scalar_count(from) >= types.scalar_count(to))
    }
}
