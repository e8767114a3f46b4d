//! Expressions, for their values.

use super::{Lowerer, builtin, entry};
use crate::hir::{Attribute, Expr, ExprId, ExprKind, Storage};
use crate::ir::Value;
use crate::types::eval::BinaryOp;
use crate::types::{ObjectKind, Type, TypeId};

impl Lowerer<'_, '_> {
    /// Evaluates an expression. The result has its machine type, or is `Value::NONE` for `void`.
    pub fn value(&mut self, id: ExprId) -> Value {
        let expr = self.hir.expr(id);
        match expr.kind {
            ExprKind::Constant(bits) => self.b.scalar(self.b.machine(expr.ty).element(), bits),
            ExprKind::Local(local) => match self.shared.locals[local.0 as usize] {
                (pointer, true) => {
                    self.b.loc = expr.loc;
                    self.b.load(pointer)
                }
                (Value::NONE, _) => self.b.undefined(expr.ty),
                (value, _) => value,
            },
            ExprKind::Swizzle { base, elements, count }
                if !self.hir.expr(base).ty.is_matrix()
                    && (count > 1 || !self.is_in_memory(base)) =>
            {
                let base = self.value(base);
                self.b.swizzle(base, &elements[..count as usize])
            }
            ExprKind::Binary(op, left, right) => {
                let ty = self.hir.expr(left).ty;
                let left = self.value(left);
                let right = self.value(right);
                self.b.loc = expr.loc;
                self.arithmetic(ty, op, left, right)
            }
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.b.loc = expr.loc;
                self.convert(value, self.hir.expr(operand).ty, expr.ty)
            }
            _ => self.other_value(id, expr),
        }
    }

    /// Kept apart so that the frames of a long `a + b + …` stay small.
    #[inline(never)]
    fn other_value(&mut self, id: ExprId, expr: &Expr) -> Value {
        self.b.loc = expr.loc;
        match expr.kind {
            ExprKind::Error => self.b.undefined(expr.ty),
            ExprKind::String(text) => self.b.string(text),
            ExprKind::Heap(index) => {
                let index = self.value(index);
                self.b.loc = expr.loc;
                entry::heap_resource(self, expr.ty, index)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.b.unary(op, operand)
            }
            ExprKind::Conditional(condition, yes, no) => {
                self.conditional(expr.ty, condition, yes, no)
            }
            ExprKind::Select(condition, yes, no) => {
                let condition = self.value(condition);
                let yes = self.value(yes);
                let no = self.value(no);
                if yes.is_none() { yes } else { self.b.select(condition, yes, no) }
            }
            ExprKind::Comma(first, second) => {
                self.value(first);
                self.value(second)
            }
            ExprKind::Assign { place, value } => {
                let value = self.value(value);
                let value = self.precise_for(place, value);
                let target = self.place(place);
                self.b.loc = expr.loc;
                self.store(&target, value)
            }
            ExprKind::Update { op, place, value, postfix } => {
                self.update(expr, op, place, value, postfix)
            }
            ExprKind::Construct(operands) => self.construct(expr, self.hir.expr_list(operands)),
            ExprKind::Call(function, args) => self.call(expr, function, self.hir.expr_list(args)),
            ExprKind::Builtin(operation, args) => {
                builtin::call(self, operation, self.hir.expr_list(args), expr)
            }
            _ => {
                let place = self.place(id);
                self.b.loc = expr.loc;
                self.load(&place)
            }
        }
    }

    /// Whether a vector lies in a buffer or in groupshared memory. One lane of it is loaded alone.
    fn is_in_memory(&self, mut id: ExprId) -> bool {
        loop {
            let expr = self.hir.expr(id);
            if let Some(object) = self.b.cx.types.as_object(expr.ty) {
                return matches!(object.kind, ObjectKind::Buffer(..));
            }
            match expr.kind {
                ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Contents(base) => {
                    id = base
                }
                ExprKind::Global(global) => {
                    return self.hir.global(global).storage == Storage::GroupShared;
                }
                _ => return false,
            }
        }
    }

    /// `ty` is the HLSL type of the operands.
    fn arithmetic(&mut self, ty: TypeId, op: BinaryOp, left: Value, right: Value) -> Value {
        self.b.relax_for(ty);
        let result = self.b.binary(op, left, right);
        self.b.relaxed = false;
        result
    }

    /// As in C++, the right side is evaluated first.
    fn update(
        &mut self,
        expr: &Expr,
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
        postfix: bool,
    ) -> Value {
        let place_ty = self.hir.expr(place).ty;
        let operation = self.hir.expr(value);
        let right = self.value(value);
        let target = self.place(place);
        self.b.loc = expr.loc;
        let old = self.load(&target);
        let left = self.convert(old, place_ty, operation.ty);
        let result = self.arithmetic(operation.ty, op, left, right);
        let result = self.convert(result, operation.ty, place_ty);
        let result = self.precise_for(place, result);
        let new = self.store(&target, result);
        if postfix { old } else { new }
    }

    fn conditional(&mut self, ty: TypeId, condition: ExprId, yes: ExprId, no: ExprId) -> Value {
        let condition = self.value(condition);
        if let Some(known) = self.b.module.constant(condition) {
            return self.value(if known != 0 { yes } else { no });
        }
        if ty.is_numeric() && self.is_harmless(yes, 3) && self.is_harmless(no, 3) {
            let yes = self.value(yes);
            let no = self.value(no);
            return self.b.select(condition, yes, no);
        }
        let result = if ty == TypeId::VOID { Value::NONE } else { self.b.variable(ty) };
        self.b.begin_if(condition);
        self.value_into(result, yes);
        self.b.begin_else();
        self.value_into(result, no);
        self.b.end();
        if result.is_none() { result } else { self.b.load(result) }
    }

    fn value_into(&mut self, variable: Value, expr: ExprId) {
        let value = self.value(expr);
        if !variable.is_none() {
            self.b.store(variable, value);
        }
    }

    /// Whether evaluating a small expression needlessly is cheaper than a branch, and safe: it
    /// indexes nothing, divides no integer and touches no memory that others write.
    fn is_harmless(&self, id: ExprId, depth: u32) -> bool {
        let expr = self.hir.expr(id);
        match expr.kind {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::This => true,
            ExprKind::Global(global) => self.hir.global(global).storage != Storage::GroupShared,
            ExprKind::Contents(x) => {
                matches!(self.hir.expr(x).kind, ExprKind::Global(_))
                    && self.b.cx.types.has_handle(self.hir.expr(x).ty)
            }
            ExprKind::Field(x, _)
            | ExprKind::Swizzle { base: x, .. }
            | ExprKind::Convert(x)
            | ExprKind::Unary(_, x) => self.is_harmless(x, depth),
            _ if depth == 0 => false,
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, ..)
                if !self.b.machine(expr.ty).element().is_float() =>
            {
                false
            }
            ExprKind::Binary(_, x, y) => {
                self.is_harmless(x, depth - 1) && self.is_harmless(y, depth - 1)
            }
            ExprKind::Conditional(x, y, z) => {
                [x, y, z].iter().all(|&part| self.is_harmless(part, depth - 1))
            }
            ExprKind::Construct(list) => {
                list.len <= 4
                    && self
                        .hir
                        .expr_list(list)
                        .iter()
                        .all(|&part| self.is_harmless(part, depth - 1))
            }
            _ => false,
        }
    }

    /// Marks `value` if the place that it goes to is `precise`.
    pub(super) fn precise_for(&mut self, place: ExprId, value: Value) -> Value {
        if self.is_precise(place) { self.b.precise(value) } else { value }
    }

    /// Whether a place is declared `precise`, or lies in one that is.
    pub(super) fn is_precise(&self, mut place: ExprId) -> bool {
        loop {
            return match self.hir.expr(place).kind {
                ExprKind::Local(local) => self.hir.local(local).precise,
                ExprKind::Global(global) => {
                    self.hir.global(global).annotations.has(&Attribute::Precise)
                }
                ExprKind::Field(base, index) if self.is_precise_field(base, index) => true,
                ExprKind::Field(base, _)
                | ExprKind::Index(base, _)
                | ExprKind::Swizzle { base, .. } => {
                    place = base;
                    continue;
                }
                _ => false,
            };
        }
    }

    fn is_precise_field(&self, base: ExprId, index: u32) -> bool {
        let Type::Struct(id) = self.b.cx.types.get(self.hir.expr(base).ty) else { return false };
        self.hir
            .field_annotations
            .get(&(id, index))
            .is_some_and(|field| field.has(&Attribute::Precise))
    }
}
