//! Operators and conversions, with HLSL's meaning. Every simplification here is exact, so none
//! needs to know whether a value is `precise`.

use super::{Builder, Op, Value, flag};
use crate::target::{Rewrite, Workaround};
use crate::types::eval::{self, BinaryOp, UnaryOp};
use crate::types::{Scalar, TypeId};

impl Builder<'_, '_> {
    /// On a scalar, vector or matrix.
    pub fn unary(&mut self, op: UnaryOp, x: Value) -> Value {
        let inst = *self.module.inst(x);
        let ty = inst.ty;
        if ty.is_matrix() {
            return self.map_rows(ty, &[x], &mut |b, rows| b.unary(op, rows[0]));
        }
        if inst.flags & flag::CONSTANT != 0
            && let Some(folded) = self
                .fold_lanes(ty, &|b, i| Some(eval::unary(op, ty.element(), b.constant_lane(x, i)?)))
        {
            return folded;
        }
        if inst.op == Op::Unary(op) {
            return self.module.arg(x, 0);
        }
        if self.cx.target.rewrites(Rewrite::SubtractToNegate)
            && op == UnaryOp::Negate
            && !ty.element().is_float()
            && !ty.element().is_signed()
        {
            let zero = self.zero(ty);
            return self.sub(zero, x);
        }
        self.numbered(Op::Unary(op), self.precision(ty), ty, &[x])
    }

    /// On two scalars, vectors or matrices of one type. One may also be a scalar of the other's.
    pub fn binary(&mut self, op: BinaryOp, mut x: Value, mut y: Value) -> Value {
        let left = self.ty(x);
        let right = self.ty(y);
        if left.0 != right.0 {
            if left.is_scalar() && !right.is_scalar() {
                x = self.fill(right, x);
            } else if right.is_scalar() && !left.is_scalar() {
                y = self.fill(left, y);
            }
        }
        let operands = self.ty(x);
        let ty = if op.is_comparison() { operands.with_element(Scalar::Bool) } else { operands };
        if ty.is_matrix() {
            return self.map_rows(ty, &[x, y], &mut |b, rows| b.binary(op, rows[0], rows[1]));
        }
        if (self.module.inst(x).flags | self.module.inst(y).flags) & flag::CONSTANT != 0
            && let Some(simpler) = self.simplify(op, ty, x, y)
        {
            return simpler;
        }
        if self.specializing {
            return self.machine_binary(op, ty, x, y);
        }
        self.numbered(Op::Binary(op), self.precision(operands), ty, &[x, y])
    }

    pub fn add(&mut self, x: Value, y: Value) -> Value {
        self.binary(BinaryOp::Add, x, y)
    }

    pub fn sub(&mut self, x: Value, y: Value) -> Value {
        self.binary(BinaryOp::Sub, x, y)
    }

    pub fn mul(&mut self, x: Value, y: Value) -> Value {
        self.binary(BinaryOp::Mul, x, y)
    }

    /// `x op number`, with the number in the type of `x`.
    pub fn with_number(&mut self, op: BinaryOp, x: Value, number: f64) -> Value {
        let y = self.number(self.ty(x), number);
        self.binary(op, x, y)
    }

    /// `x op bits`, with the bits in the type of `x`.
    pub fn with_bits(&mut self, op: BinaryOp, x: Value, bits: u64) -> Value {
        let y = self.bits(self.ty(x), bits);
        self.binary(op, x, y)
    }

    /// At least one operand is constant.
    fn simplify(&mut self, op: BinaryOp, ty: TypeId, x: Value, y: Value) -> Option<Value> {
        use BinaryOp::*;
        let scalar = self.ty(x).element();
        let constant_left = self.module.has(x, flag::CONSTANT);
        if constant_left && self.module.has(y, flag::CONSTANT) {
            return self.fold_lanes(ty, &|b, i| {
                eval::binary(op, scalar, b.constant_lane(x, i)?, b.constant_lane(y, i)?)
            });
        }
        let (constant, other) = if constant_left { (x, y) } else { (y, x) };
        let bits = self.constant_splat(constant)?;
        if scalar.is_float() {
            let identity = match op {
                Mul => eval::to_f64(scalar, bits) == 1.0,
                Div => !constant_left && eval::to_f64(scalar, bits) == 1.0,
                Sub => !constant_left && bits == 0,
                _ => false,
            };
            return identity.then_some(other);
        }
        let all_ones = bits == eval::wrap(scalar, u64::MAX);
        match (op, bits) {
            (Add | Or | Xor, 0) | (Mul, 1) => Some(other),
            (Sub | Shl | Shr, 0) | (Div, 1) if !constant_left => Some(other),
            (Mul | And, 0) => Some(constant),
            (And, _) if all_ones => Some(other),
            (Or, _) if all_ones => Some(constant),
            (And, _) => self.mask_again(other, bits),
            (Add, _) if ty.is_scalar() => self.add_to_sum(other, bits),
            (Ne, 0) => self.bool_behind(other),
            _ => None,
        }
    }

    /// `(x + a) + b` is `x + (a + b)`: raw buffer loads are full of these.
    fn add_to_sum(&mut self, sum: Value, bits: u64) -> Option<Value> {
        let Op::Binary(BinaryOp::Add) = self.module.op(sum) else { return None };
        let inner = self.module.constant(self.module.arg(sum, 1))?;
        Some(self.with_bits(BinaryOp::Add, self.module.arg(sum, 0), inner.wrapping_add(bits)))
    }

    /// `(x & a) & b` is `x & (a & b)`: many shift counts are masked already.
    fn mask_again(&mut self, masked: Value, bits: u64) -> Option<Value> {
        let Op::Binary(BinaryOp::And) = self.module.op(masked) else { return None };
        let inner = self.constant_splat(self.module.arg(masked, 1))?;
        Some(if inner & bits == inner {
            masked
        } else {
            self.with_bits(BinaryOp::And, self.module.arg(masked, 0), inner & bits)
        })
    }

    /// The `bool` that `number` was converted from.
    fn bool_behind(&self, number: Value) -> Option<Value> {
        let Op::Select = self.module.op(number) else { return None };
        let &[condition, yes, no] = self.module.args(number) else { return None };
        (self.constant_splat(yes)? != 0 && self.constant_splat(no)? == 0).then_some(condition)
    }

    /// Converts each element of a scalar, vector or matrix, as a cast does.
    pub fn convert(&mut self, x: Value, to: Scalar) -> Value {
        let source = self.ty(x);
        let to = to.machine();
        let from = source.element();
        let ty = source.with_element(to);
        if from as u8 == to as u8 {
            return x;
        }
        if ty.is_matrix() {
            return self.map_rows(ty, &[x], &mut |b, rows| b.convert(rows[0], to));
        }
        if self.module.has(x, flag::CONSTANT)
            && let Some(folded) =
                self.fold_lanes(ty, &|b, i| Some(eval::convert(from, to, b.constant_lane(x, i)?)))
        {
            return folded;
        }
        if to.is_bool() {
            return self.with_bits(BinaryOp::Ne, x, 0);
        }
        if from.is_bool() {
            let one = self.number(ty, 1.0);
            let zero = self.zero(ty);
            return self.select(x, one, zero);
        }
        if from.is_float()
            && matches!(to, Scalar::I16 | Scalar::U16)
            && self.cx.target.works_around(Workaround::FloatToShortByWord)
        {
            let wide = self.convert(x, Scalar::integer(32, to.is_signed()));
            return self.convert(wide, to);
        }
        if from.is_integer() && to.is_integer() && from.is_signed() != to.is_signed() {
            // SPIR-V resizes within one signedness.
            let resized = self.convert(x, Scalar::integer(to.bits(), from.is_signed()));
            return self.bitcast(resized, ty);
        }
        self.numbered(Op::Convert, 0, ty, &[x])
    }

    /// The same bits as another scalar or vector of the same size, or another matrix of the same shape.
    pub fn bitcast(&mut self, x: Value, ty: TypeId) -> Value {
        let inst = *self.module.inst(x);
        let ty = self.machine(ty);
        if inst.ty.0 == ty.0 {
            return x;
        }
        if ty.is_matrix() {
            let row = TypeId::vector(ty.element(), ty.columns());
            return self.map_rows(ty, &[x], &mut |b, rows| b.bitcast(rows[0], row));
        }
        if let Op::Bitcast = inst.op {
            return self.bitcast(self.module.arg(x, 0), ty);
        }
        if inst.flags & flag::CONSTANT != 0
            && ty.is_numeric()
            && inst.ty.columns() == ty.columns()
            && let Some(folded) = self.fold_lanes(ty, &|b, i| b.constant_lane(x, i))
        {
            return folded;
        }
        self.numbered(Op::Bitcast, 0, ty, &[x])
    }

    /// `condition ? x : y`. The condition is a scalar or has their shape; they have any one type.
    pub fn select(&mut self, mut condition: Value, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        match self.constant_splat(condition) {
            Some(0) => return y,
            Some(_) => return x,
            None if x.0 == y.0 => return x,
            None => {}
        }
        if !ty.is_scalar() && !ty.is_vector() {
            return self.select_parts(condition, x, y);
        }
        if self.ty(condition).is_scalar() {
            condition = self.splat(condition, ty.columns());
        }
        if ty.element().is_bool() {
            if self.constant_splat(y) == Some(0) {
                return self.binary(BinaryOp::And, condition, x);
            } else if self.constant_splat(x) == Some(1) {
                return self.binary(BinaryOp::Or, condition, y);
            }
        }
        if self.module.has(condition, flag::CONSTANT) {
            let mut lanes = [(x, 0); 4];
            for lane in 0..ty.columns() {
                lanes[lane as usize] =
                    (if self.constant_lane(condition, lane) == Some(0) { y } else { x }, lane);
            }
            return self.gather(&lanes[..ty.columns() as usize]);
        }
        self.numbered(Op::Select, self.precision_of(&[x, y]), ty, &[condition, x, y])
    }

    fn select_parts(&mut self, condition: Value, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        if self.cx.types.part_count(ty) == 0 && self.cx.types.has_handle(ty) {
            if !self.specializing {
                return self.append(Op::Select, 0, ty, &[condition, x, y]);
            }
            return self.merge_handles(&[x, y], &mut |b, indices| {
                b.select(condition, indices[0], indices[1])
            });
        }
        self.map_parts(ty, &mut |b, index| {
            let condition =
                if b.ty(condition).is_scalar() { condition } else { b.extract(condition, index) };
            let x = b.extract(x, index);
            let y = b.extract(y, index);
            b.select(condition, x, y)
        })
    }
}
