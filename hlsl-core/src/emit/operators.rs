//! The opcodes of operators, conversions and pure functions.

use spirv::Op::{self as Spv, *};

use crate::ir::{Derivative, Intrinsic};
use crate::types::eval::{BinaryOp, UnaryOp};
use crate::types::{Scalar, TypeId};

/// By `BinaryOp`: for floats, signed integers, unsigned integers and `bool`s. `Nop` cannot occur.
static BINARY: [[Spv; 4]; 16] = [
    [FAdd, IAdd, IAdd, Nop],
    [FSub, ISub, ISub, Nop],
    [FMul, IMul, IMul, Nop],
    [FDiv, SDiv, UDiv, Nop],
    [FRem, Nop, UMod, Nop],
    [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
    [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
    [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
    [Nop, BitwiseOr, BitwiseOr, LogicalOr],
    [Nop, BitwiseXor, BitwiseXor, LogicalNotEqual],
    [FOrdEqual, IEqual, IEqual, LogicalEqual],
    [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
    [FOrdLessThan, SLessThan, ULessThan, Nop],
    [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
    [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
    [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
];

pub(super) fn binary(op: BinaryOp, left: TypeId, right: TypeId) -> Spv {
    let scalar = left.element();
    let class = match scalar {
        Scalar::Bool => 3,
        _ if scalar.is_float() => 0,
        _ if scalar.is_signed() => 1,
        _ => 2,
    };
    match BINARY[op as usize][class] {
        FMul if left.0 != right.0 => VectorTimesScalar,
        Nop => unreachable!("no {op:?} on {scalar:?}"),
        opcode => opcode,
    }
}

pub(super) fn unary(op: UnaryOp, ty: TypeId) -> Spv {
    match (op == UnaryOp::Negate, ty.element()) {
        (_, Scalar::Bool) => LogicalNot,
        (true, scalar) if scalar.is_float() => FNegate,
        (true, _) => SNegate,
        (false, _) => Not,
    }
}

/// Between floats and integers, or integers of one signedness.
pub(super) fn conversion(from: Scalar, to: Scalar) -> Spv {
    match (from.is_float(), to.is_float()) {
        (true, true) => FConvert,
        (true, false) if to.is_signed() => ConvertFToS,
        (true, false) => ConvertFToU,
        (false, true) if from.is_signed() => ConvertSToF,
        (false, true) => ConvertUToF,
        (false, false) if from.is_signed() => SConvert,
        (false, false) => UConvert,
    }
}

/// `ty` is the result's.
pub(super) fn intrinsic(op: Intrinsic, ty: TypeId) -> Spv {
    match op {
        Intrinsic::Any => Any,
        Intrinsic::All => All,
        Intrinsic::Dot => Dot,
        Intrinsic::MatrixTimesScalar => MatrixTimesScalar,
        Intrinsic::VectorTimesMatrix => VectorTimesMatrix,
        Intrinsic::MatrixTimesVector => MatrixTimesVector,
        Intrinsic::MatrixTimesMatrix => MatrixTimesMatrix,
        Intrinsic::Transpose => Transpose,
        Intrinsic::BitCount => BitCount,
        Intrinsic::BitReverse => BitReverse,
        Intrinsic::IsNan => IsNan,
        Intrinsic::IsInf => IsInf,
        Intrinsic::DotBytes if ty.element().is_signed() => SDot,
        Intrinsic::DotBytes => UDot,
        Intrinsic::InsertLane => unreachable!("it is written as selections"),
        Intrinsic::IsResident => ImageSparseTexelsResident,
    }
}

pub(super) fn derivative(op: Derivative) -> Spv {
    match op {
        Derivative::X => DPdx,
        Derivative::Y => DPdy,
        Derivative::CoarseX => DPdxCoarse,
        Derivative::CoarseY => DPdyCoarse,
        Derivative::FineX => DPdxFine,
        Derivative::FineY => DPdyFine,
        Derivative::Width => Fwidth,
    }
}
