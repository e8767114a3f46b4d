//! The functions of each element's bits. Vulkan counts and finds bits only in 32-bit words.

use spirv::GlslStd450Op as Glsl;

use super::math::glsl;
use super::{Call, Lowerer, map_elements};
use crate::builtins::operation::Bits;
use crate::ir::{Builder, Intrinsic, Value};
use crate::target::Rewrite;
use crate::types::eval::BinaryOp::*;
use crate::types::{Scalar, TypeId};

const WORDS: TypeId = TypeId::vector(Scalar::U32, 2);
const FLOATS: TypeId = TypeId::vector(Scalar::F32, 2);

pub(super) fn lower(l: &mut Lowerer, op: Bits, call: &Call) -> Value {
    let x = call.values[0];
    let ty = call.ty;
    let b = &mut l.b;
    match op {
        Bits::Reinterpret => b.bitcast(x, ty),
        Bits::SplitDouble => {
            let ty = b.ty(x).with_element(Scalar::U32);
            for half in 0..2 {
                let words = map_elements(&mut l.b, ty, &[x], &mut |b, x| split(b, x[0])[half]);
                call.write(l, half, words);
            }
            Value::NONE
        }
        Bits::JoinDouble => {
            map_elements(b, ty, call.operands(), &mut |b, x| join(b, x[0], x[1], Scalar::F64))
        }
        Bits::HalfToFloat => map_elements(b, ty, &[x], &mut |b, x| {
            let pair = unpack_halves(b, x[0]);
            b.extract(pair, 0)
        }),
        Bits::FloatToHalf => map_elements(b, ty, &[x], &mut |b, x| pack_half(b, x[0])),
        Bits::Count => b.map_rows(ty, &[x], &mut |b, row| count(b, row[0])),
        Bits::Reverse => b.map_rows(ty, &[x], &mut |b, row| reverse(b, row[0])),
        Bits::FirstHigh => b.map_rows(ty, &[x], &mut |b, row| first_high(b, row[0])),
        Bits::FirstLow => b.map_rows(ty, &[x], &mut |b, row| first_low(b, row[0])),
    }
}

/// The two halves in a word, as a `float2`.
pub(super) fn unpack_halves(b: &mut Builder, word: Value) -> Value {
    b.math(Glsl::UnpackHalf2x16, FLOATS, &[word])
}

/// A `float` as a half in the low bits of a word.
pub(super) fn pack_half(b: &mut Builder, x: Value) -> Value {
    let zero = b.zero(TypeId::FLOAT);
    let pair = b.construct(FLOATS, &[x, zero]);
    b.math(Glsl::PackHalf2x16, TypeId::UINT, &[pair])
}

/// The low and high words of a `double`, or of 64-bit integers.
pub(super) fn split(b: &mut Builder, x: Value) -> [Value; 2] {
    if b.ty(x).element().is_float() {
        let words = b.bitcast(x, WORDS);

        return [b.extract(words, 0), b.extract(words, 1)];
    }
    let x = b.convert(x, Scalar::U64);
    let high = b.with_bits(Shr, x, 32);
    [b.convert(x, Scalar::U32), b.convert(high, Scalar::U32)]
}

/// The inverse of [`split`].
pub(super) fn join(b: &mut Builder, low: Value, high: Value, scalar: Scalar) -> Value {
    let ty = b.ty(low).with_element(scalar);

    if ty.is_scalar() && (scalar.is_float() || !b.cx.target.rewrites(Rewrite::SameWidthBitcasts)) {
        let words = b.construct(WORDS, &[low, high]);
        return b.bitcast(words, ty);
    }
    let low = b.convert(low, Scalar::U64);
    let high = b.convert(high, Scalar::U64);
    let high = b.with_bits(Shl, high, 32);
    let whole = b.binary(Or, low, high);
    b.bitcast(whole, ty)
}

/// Integers of at most 32 bits as words, with zeros above.
pub(super) fn widen(b: &mut Builder, x: Value) -> Value {
    let unsigned = b.convert(x, Scalar::integer(b.ty(x).element().bits(), false));
    b.convert(unsigned, Scalar::U32)
}

fn is_long(b: &Builder, x: Value) -> bool {
    b.ty(x).element().bits() == 64
}

fn count(b: &mut Builder, x: Value) -> Value {
    if is_long(b, x) {
        let [low, high] = split(b, x).map(|word| count(b, word));
        return b.add(low, high);
    }
    let word = widen(b, x);
    b.intrinsic(Intrinsic::BitCount, b.ty(word), &[word])
}

fn reverse(b: &mut Builder, x: Value) -> Value {
    let scalar = b.ty(x).element();
    if is_long(b, x) {
        let [low, high] = split(b, x).map(|word| reverse(b, word));
        return join(b, high, low, scalar);
    }
    let word = widen(b, x);
    let reversed = b.intrinsic(Intrinsic::BitReverse, b.ty(word), &[word]);
    let lowered = b.with_bits(Shr, reversed, 32 - scalar.bits() as u64);
    b.convert(lowered, scalar)
}

/// "None" is all ones, which stays so when 32 is ORed in, and is the largest `uint`.
fn first_low(b: &mut Builder, x: Value) -> Value {
    if is_long(b, x) {
        let [low, high] = split(b, x).map(|word| first_low(b, word));
        let high = b.with_bits(Or, high, 32);
        return glsl(b, Glsl::UMin, &[low, high]);
    }
    let word = widen(b, x);
    glsl(b, Glsl::FindILsb, &[word])
}

/// Of a signed integer, the highest bit that differs from the sign.
fn first_high(b: &mut Builder, mut x: Value) -> Value {
    let signed = b.ty(x).element().is_signed();
    if !is_long(b, x) {
        let word = b.convert(x, Scalar::integer(32, signed));
        let found = glsl(b, if signed { Glsl::FindSMsb } else { Glsl::FindUMsb }, &[word]);
        return b.convert(found, Scalar::U32);
    }
    if signed {
        let sign = b.with_bits(Shr, x, 63);
        x = b.binary(Xor, x, sign);
    }
    let [low, high] = split(b, x);
    let in_low = first_high(b, low);
    let in_high = first_high(b, high);
    let is_short = b.with_bits(Eq, high, 0);
    let in_high = b.with_bits(Or, in_high, 32);
    b.select(is_short, in_low, in_high)
}
