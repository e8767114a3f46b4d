//! The functions of bytes and halves that share a word.

use spirv::Capability;

use super::{Call, asked_for, capable, linear, math, reduce};
use crate::base::options::Target;
use crate::builtins::operation::Packed;
use crate::ir::{Builder, Intrinsic, Value};
use crate::target::Rewrite;
use crate::types::eval::BinaryOp::*;
use crate::types::{Scalar, TypeId};

pub(super) fn lower(b: &mut Builder, op: Packed, call: &Call) -> Value {
    let [x, y, z, ..] = call.values;
    match op {
        Packed::Pack => pack(b, x),
        Packed::PackClamped { signed } => {
            let low = if signed { -128.0 } else { 0.0 };
            let clamped = math::clamp_to(b, x, low, low + 255.0);
            pack(b, clamped)
        }
        Packed::Unpack => {
            let bytes = unpack(b, x, call.ty.element().is_signed());
            b.convert(bytes, call.ty.element())
        }
        Packed::Dot4Add => {
            let product = dot_bytes(b, x, y, call.ty);
            b.add(product, z)
        }
        Packed::Dot2Add => {
            let x = b.convert(x, Scalar::F32);
            let y = b.convert(y, Scalar::F32);
            let product = linear::dot(b, x, y);
            b.add(product, z)
        }
        Packed::Msad4 => {
            let sums = masked_differences(b, x, y);
            b.add(z, sums)
        }
        Packed::AddUint64 => add_with_carry(b, x, y),
        Packed::ColorToBytes => {
            let swapped = b.swizzle(x, &[2, 1, 0, 3]);
            // The excess over 255 makes truncation give back each byte that was divided by 255.
            let scaled = b.with_number(Mul, swapped, 255.001953);
            b.convert(scaled, Scalar::I32)
        }
    }
}

fn shifts(b: &mut Builder, scalar: Scalar, counts: [u64; 4]) -> Value {
    let counts = counts.map(|count| b.scalar(scalar, count));
    b.construct(TypeId::vector(scalar, 4), &counts)
}

fn pack(b: &mut Builder, lanes: Value) -> Value {
    let lanes = b.convert(lanes, Scalar::U32);
    let bytes = b.with_bits(And, lanes, 0xFF);
    let counts = shifts(b, Scalar::U32, [0, 8, 16, 24]);
    let placed = b.binary(Shl, bytes, counts);
    reduce(b, Or, placed)
}

fn unpack(b: &mut Builder, word: Value, signed: bool) -> Value {
    let scalar = Scalar::integer(32, signed);
    let word = b.convert(word, scalar);
    let counts = shifts(b, scalar, [24, 16, 8, 0]);
    let on_top = b.binary(Shl, word, counts);
    b.with_bits(Shr, on_top, 24)
}

/// The instruction is used where every device has it, or its extension is asked for.
fn dot_bytes(b: &mut Builder, x: Value, y: Value, ty: TypeId) -> Value {
    let signed = ty.element().is_signed();
    let is_core = b.cx.options.target >= Some(Target::Vulkan1_3)
        && !b.cx.target.rewrites(Rewrite::CoreInstructionsOnly);
    if !is_core && !asked_for(b, "SPV_KHR_integer_dot_product") {
        let x = unpack(b, x, signed);
        let y = unpack(b, y, signed);
        return linear::dot(b, x, y);
    }
    let product = b.intrinsic(Intrinsic::DotBytes, ty, &[x, y]);
    let product = capable(b, product, Capability::DotProduct);
    capable(b, product, Capability::DotProductInput4x8BitPacked)
}

/// Slides the reference's four bytes along the source's eight. Its zero bytes do not count.
fn masked_differences(b: &mut Builder, reference: Value, source: Value) -> Value {
    let reference = unpack(b, reference, false);
    let is_masked = b.with_bits(Eq, reference, 0);
    let zero = b.zero(b.ty(reference));
    let words = [0, 1].map(|lane| {
        let word = b.extract(source, lane);
        unpack(b, word, false)
    });
    b.map_parts(b.ty(reference), &mut |b, start| {
        let window =
            b.gather(&[0, 1, 2, 3].map(|k| (words[(start + k) as usize / 4], (start + k) % 4)));
        let high = math::max(b, window, reference);
        let low = math::min(b, window, reference);
        let differences = b.sub(high, low);
        let counted = b.select(is_masked, zero, differences);
        reduce(b, Add, counted)
    })
}

/// Each pair of lanes is the low and high word of a number.
fn add_with_carry(b: &mut Builder, x: Value, y: Value) -> Value {
    let ty = b.ty(x);
    if !matches!(ty.columns(), 2 | 4) {
        return b.fail(ty, "`AddUint64` needs a `uint2` or `uint4`");
    }
    let sum = b.add(x, y);
    let wrapped = b.binary(Lt, sum, x);
    let carries = b.convert(wrapped, Scalar::U32);
    let zero = b.uint(0);
    let lanes = [(zero, 0), (carries, 0), (zero, 0), (carries, 2)];
    let carries = b.gather(&lanes[..ty.columns() as usize]);
    b.add(sum, carries)
}
