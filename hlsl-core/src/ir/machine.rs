//! Rewrites HLSL's operators so that each `Binary` is one instruction of the target, which means the
//! same on every driver.

use super::{Builder, Op, Value};
use crate::target::{Rewrite, Workaround};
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
                    x = y;
                    y = factor;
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
            BinaryOp::Ne
                if scalar.is_float()
                    && self.cx.target.works_around(Workaround::OrderedComparisons) =>
            {
                let equal = self.binary(BinaryOp::Eq, x, y);
                return self.unary(UnaryOp::Not, equal);
            }
            BinaryOp::And | BinaryOp::Or
                if scalar.is_bool()
                    && ty.is_vector()
                    && self.cx.target.rewrites(Rewrite::SelectForVectorLogic) =>
            {
                let operands = if op == BinaryOp::And { [x, y, x] } else { [x, x, y] };
                return self.numbered(Op::Select, 0, ty, &operands);
            }
            _ => {}
        }
        self.numbered(Op::Binary(op), self.precision(self.ty(x)), ty, &[x, y])
    }
}
