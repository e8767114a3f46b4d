//! Explicit conversions.

use super::rank::{Reshape, reshape};
use crate::base::limits;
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
            let has_enum =
                [from, to].iter().any(|&ty| matches!(self.cx.types.get(ty), Type::Enum(_)));
            if (!has_enum || self.scalar_of(from).is_none())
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
            let start = self.swizzle(value, [0, 1, 2, 3], to.columns() as u8, loc);
            // A swizzle of `half`s is of `float`s, but a cast has the type that it names.
            self.program.exprs[start.0 as usize].ty = to;
            return start;
        }
        let value = if self.is_pointer(from) || self.is_pointer(to) {
            self.change_type(value, TypeId::UINT64)
        } else {
            value
        };
        self.change_type(value, to)
    }

    pub fn can_cast(&mut self, from: TypeId, to: TypeId) -> bool {
        if from.is_numeric() && to.is_numeric() {
            return !matches!(reshape(from, to), Reshape::Impossible);
        }
        if self.cx.types.has_handle(from) {
            return self.resources_line_up(from, to);
        }
        let types = &self.cx.types;
        let is_data = |ty| match types.get(ty) {
            Type::Void | Type::String | Type::Spirv(_) | Type::Array(_, 0) => false,
            _ => !types.has_handle(ty) && types.scalar_count(ty) <= limits::ELEMENTS as u64,
        };
        if self.is_pointer(from) || self.is_pointer(to) {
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

    fn is_pointer(&self, ty: TypeId) -> bool {
        self.cx.types.as_object(ty).is_some_and(|object| object.kind == ObjectKind::BufferPointer)
    }

    /// Whether a struct can be copied element by element: numbers to numbers, and each resource to
    /// one of its type.
    fn resources_line_up(&mut self, from: TypeId, to: TypeId) -> bool {
        let types = &self.cx.types;
        let count = types.scalar_count(to);
        let is_struct = |ty| matches!(types.get(types.innermost(ty)), Type::Struct(_));
        let may_fit = (is_struct(from) || is_struct(to))
            && (count..=limits::ELEMENTS as u64).contains(&types.scalar_count(from))
            && !self.is_pointer(to)
            && self.has_only_sized_arrays(from)
            && self.has_only_sized_arrays(to);
        may_fit
            && self.spend(count, self.syntax.at.token.loc)
            && (0..count).all(|index| {
                let given = self.leaf(from, index);
                let wanted = self.leaf(to, index);
                given == wanted || self.scalar_of(given).and(self.scalar_of(wanted)).is_some()
            })
    }

    fn has_only_sized_arrays(&self, ty: TypeId) -> bool {
        match self.cx.types.get(ty) {
            Type::Array(element, length) => length > 0 && self.has_only_sized_arrays(element),
            _ => self.cx.types.fields(ty).iter().all(|field| self.has_only_sized_arrays(field.ty)),
        }
    }
}
