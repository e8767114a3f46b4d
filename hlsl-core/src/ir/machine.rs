//! Rewrites HLSL's operators so that each `Binary` is one SPIR-V instruction that means the same
//! on every driver and through wgpu.

use super::{Builder, Need, Op, Value};
use crate::types::eval::{BinaryOp, UnaryOp};
use crate::types::{Scalar, TypeId};

impl Builder<'_, '_> {
    pub(super) fn machine_binary(
        &mut self,
        op: BinaryOp,
        ty: TypeId,
        mut x: Value,
        mut y: Value,
    ) -> Value {
        let scalar = self.ty(x).element();
        match op {
            // `OpVectorTimesScalar` saves building the vector.
            BinaryOp::Mul if ty.is_vector() && scalar.is_float() => {
                if let Some(factor) = self.splat_source(y) {
                    y = factor;
                } else if let Some(factor) = self.splat_source(x) {
                    (x, y) = (y, factor);
                }
            }
            // Vulkan leaves a count of the width or more undefined; HLSL masks it.
            BinaryOp::Shl | BinaryOp::Shr => {
                if scalar.bits() != 32 {
                    y = self.convert(y, Scalar::U32);
                }
                y = self.with_bits(BinaryOp::And, y, scalar.bits() as u64 - 1);
            }
            // `OpSRem` is undefined for negative operands, and NVIDIA's driver takes that liberty.
            BinaryOp::Rem if scalar.is_signed() => {
                let quotient = self.binary(BinaryOp::Div, x, y);
                let multiple = self.mul(y, quotient);
                return self.sub(x, multiple);
            }
            BinaryOp::Div
            | BinaryOp::Rem
            | BinaryOp::Ne
            | BinaryOp::And
            | BinaryOp::Or
            | BinaryOp::Xor
                if self.cx.options.for_wgpu() =>
            {
                if let Some(value) = self.wgpu_binary(op, ty, x, y) {
                    return value;
                }
            }
            _ => {}
        }
        self.merge(Op::Binary, self.precision(ty), ty, op as u32, &[x, y])
    }

    fn wgpu_binary(&mut self, op: BinaryOp, ty: TypeId, x: Value, y: Value) -> Option<Value> {
        let scalar = self.ty(x).element();
        match op {
            // wgpu turns every float comparison into an ordered one.
            BinaryOp::Ne if scalar.is_float() => {
                let equal = self.binary(BinaryOp::Eq, x, y);
                Some(self.unary(UnaryOp::Not, equal))
            }
            // Its `&&` and `||` are for scalars only.
            BinaryOp::And | BinaryOp::Or if scalar.is_bool() && ty.is_vector() => {
                let operands = if op == BinaryOp::And { [x, y, x] } else { [x, x, y] };
                Some(self.merge(Op::Select, 0, ty, 0, &operands))
            }
            BinaryOp::Div | BinaryOp::Rem
                if scalar.is_integer()
                    && (0..ty.columns()).any(|lane| self.constant_lane(y, lane) == Some(0)) =>
            {
                let stand_in = self.undefined(ty);
                Some(self.needing(
                    stand_in,
                    Need::Error("wgpu refuses an integer division by zero".to_owned()),
                ))
            }
            _ => None,
        }
    }
}
