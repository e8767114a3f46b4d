//! `precise` for a target that cannot mark an operation, by `Rewrite::FencePreciseResults`.
//!
//! Each result passes through an integer operation that changes one NaN into another, and nothing
//! else. No driver may remove that, and none can fuse or reorder across it.

use spirv::GlslStd450Op;

use crate::context::Context;
use crate::ir::{Builder, FunctionId, Intrinsic, Mark, Module, Op, Value};
use crate::types::Scalar;
use crate::types::eval::BinaryOp;

const ALL_BUT_ONE_NAN: u64 = 0xFFFF_FFFE;

pub(super) fn insert(cx: &mut Context, module: &mut Module, function: FunctionId) {
    let body = std::mem::take(&mut module[function].body);
    let is_strict = cx.options.ieee_strict;
    let mut b = Builder::new(cx, module);
    for &value in body.as_slice() {
        if (is_strict || b.module.is(value, Mark::Precise)) && rounds(b.module, value) {
            fence_in_place(&mut b, value);
        }
        b.body.insts.push(value);
    }
    let fenced = b.body.insts;
    module[function].body = fenced;
}

/// Whether it is float arithmetic, which a driver might combine with its neighbours.
fn rounds(module: &Module, value: Value) -> bool {
    use Intrinsic::*;
    let is_arithmetic = match module.op(value) {
        Op::Binary(_) | Op::Math(_) | Op::Convert => true,
        Op::Intrinsic(op) => matches!(
            op,
            Dot | MatrixTimesScalar | MatrixTimesMatrix | MatrixTimesVector | VectorTimesMatrix
        ),
        _ => false,
    };
    is_arithmetic && module.ty(value).is_numeric() && module.ty(value).element().is_float()
}

/// Appends a copy of `value` and its fence, whose last instruction `value` becomes. So no use changes.
fn fence_in_place(b: &mut Builder, value: Value) {
    let inst = *b.module.inst(value);
    let args = b.module.args(value).to_vec();
    let start = b.body.insts.len;
    b.loc = inst.loc;
    b.body.scope = inst.scope;
    let result = b.append(inst.op, inst.flags, inst.ty, &args);
    b.module.mark(result, Mark::Precise);
    let fenced = b.map_rows(inst.ty, &[result], &mut |b, row| fence(b, row[0]));
    b.body.insts.len -= 1;
    *b.module.inst_mut(value) = *b.module.inst(fenced);
    for &added in &b.body.insts.as_slice()[start..] {
        b.module.mark(added, Mark::Live);
    }
}

fn fence(b: &mut Builder, x: Value) -> Value {
    let scalar = b.ty(x).element();
    let single = b.convert(x, Scalar::F32);
    let words = b.ty(x).with_element(Scalar::U32);
    let bits = b.bitcast(single, words);
    let greatest = b.bits(words, ALL_BUT_ONE_NAN);
    let passed = b.math(GlslStd450Op::UMin, words, &[bits, greatest]);
    let result = b.bitcast(passed, b.ty(single));
    let result = b.convert(result, scalar);
    if scalar != Scalar::F64 {
        return result;
    }
    // A `double` does not survive the way through a `float`, so only that NaN takes it.
    let is_unchanged = b.binary(BinaryOp::Eq, passed, bits);
    b.select(is_unchanged, x, result)
}
