//! The lengths of arrays that specialisation constants size.

use super::Lowerer;
use crate::base::lists::CollectVec;
use crate::hir::{ExprId, ExprKind, GlobalId};
use crate::ir::{Length, LengthOp, Op};
use crate::types::Scalar;
use crate::types::eval::BinaryOp;

fn constant(scalar: Scalar, bits: u64) -> Length {
    Length { scalar, op: LengthOp::Constant(bits), operands: Vec::new() }
}

impl Lowerer<'_, '_> {
    /// Empty for any other variable.
    pub fn lengths(&mut self, global: GlobalId) -> Vec<Length> {
        let all = self.hir.specialized_lengths.get(&global);
        all.into_iter().flatten().map(|&expr| self.length(expr)).collect_vec()
    }

    fn length(&mut self, id: ExprId) -> Length {
        let expr = self.hir.expr(id);
        let scalar = expr.ty.element();
        let (op, operands) = match expr.kind {
            ExprKind::Constant(bits) => return constant(scalar, bits),
            ExprKind::Unary(op, x) => (LengthOp::Unary(op), vec![self.length(x)]),
            ExprKind::Binary(op, x, y) => {
                (LengthOp::Binary(op), vec![self.length(x), self.length(y)])
            }
            ExprKind::Select(test, x, y) => {
                (LengthOp::Select, [test, x, y].map(|it| self.length(it)).to_vec())
            }
            ExprKind::Convert(x) => {
                let x = self.length(x);
                let zero = constant(x.scalar, 0);
                match (x.scalar, scalar) {
                    (from, to) if from == to => return x,
                    (Scalar::Bool, _) => {
                        (LengthOp::Select, vec![x, constant(scalar, 1), constant(scalar, 0)])
                    }
                    (_, Scalar::Bool) => (LengthOp::Binary(BinaryOp::Ne), vec![x, zero]),
                    _ => (LengthOp::Binary(BinaryOp::Add), vec![x, zero]),
                }
            }
            _ => {
                let value = self.value(id);
                let Op::SpecConstant(id) = self.b.module.op(value) else {
                    unreachable!("sema lets nothing else into a length")
                };
                (LengthOp::SpecConstant(id), Vec::new())
            }
        };
        Length { scalar, op, operands }
    }
}
