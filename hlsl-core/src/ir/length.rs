//! The length of an array that is known only when the pipeline is made.

use super::SpecConstantId;
use crate::base::lists::CollectVec;
use crate::types::Scalar;
use crate::types::eval::{BinaryOp, UnaryOp};

/// An expression of specialisation constants. It belongs to a declaration, and is in no body.
#[derive(Clone, PartialEq, Debug)]
pub struct Length {
    /// `bool`, `int` or `uint`.
    pub scalar: Scalar,
    pub op: LengthOp,
    pub operands: Vec<Length>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum LengthOp {
    Constant(u64),
    SpecConstant(SpecConstantId),
    Unary(UnaryOp),
    /// An `int` and a `uint` may be added, which converts one to the other.
    Binary(BinaryOp),
    Select,
}

impl Length {
    pub fn spec_constants(&self) -> Vec<SpecConstantId> {
        match self.op {
            LengthOp::SpecConstant(id) => vec![id],
            _ => self.operands.iter().flat_map(Length::spec_constants).collect_vec(),
        }
    }
}
