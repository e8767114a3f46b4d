//! The functions that treat each element alike.

use spirv::{Capability, GlslStd450Op as Glsl};

use super::{Call, Lowerer, capable, stage};
use crate::builtins::operation::Math;
use crate::ir::{Builder, Derivative, Intrinsic, Op, Value, flag};
use crate::target::Rewrite;
use crate::types::Scalar;
use crate::types::eval::{self, BinaryOp::*};

const EXPONENT: u64 = 0x7F80_0000;

pub(super) fn lower(l: &mut Lowerer, op: Math, call: &Call) -> Value {
    let [x, y, z, ..] = call.values;
    match op {
        Math::Select => l.b.select(x, y, z),
        Math::SinCos => {
            let sine = glsl(&mut l.b, Glsl::Sin, &[x]);
            let cosine = glsl(&mut l.b, Glsl::Cos, &[x]);
            call.write(l, 0, sine);
            call.write(l, 1, cosine);
            Value::NONE
        }
        Math::Modf => {
            let whole = glsl(&mut l.b, Glsl::Trunc, &[x]);
            call.write(l, 0, whole);
            l.b.sub(x, whole)
        }
        Math::Frexp => {
            let (mantissa, exponent) = frexp(&mut l.b, x);
            call.write(l, 0, exponent);
            mantissa
        }
        Math::Derivative(op) => {
            let slope = l.b.map_rows(call.ty, &[x], &mut |b, row| derivative(b, op, row[0]));
            stage::with_derivatives(l, slope, call.builtin.name())
        }
        _ => l.b.map_rows(call.ty, call.operands(), &mut |b, row| on_vectors(b, op, row)),
    }
}

fn on_vectors(b: &mut Builder, op: Math, args: &[Value]) -> Value {
    let x = args[0];
    let scalar = b.ty(x).element();
    match op {
        Math::Ext(Glsl::Pow) if constant(b, args[1]) == Some(2.0) => b.mul(x, x),
        Math::Ext(Glsl::Atan2) => atan2(b, x, args[1]),
        Math::Ext(op) => glsl(b, op, args),
        Math::Abs => abs(b, x),
        Math::Sign => sign(b, x),
        Math::Min => min(b, x, args[1]),
        Math::Max => max(b, x, args[1]),
        Math::Clamp => clamp(b, x, args[1], args[2]),
        Math::Saturate => clamp_to(b, x, 0.0, 1.0),
        Math::Mad if scalar.is_float() => glsl(b, Glsl::Fma, args),
        Math::Mad => {
            let product = b.mul(x, args[1]);
            b.add(product, args[2])
        }
        Math::Rcp => {
            let one = b.number(b.ty(x), 1.0);
            b.binary(Div, one, x)
        }
        Math::Fmod => b.binary(Rem, x, args[1]),
        Math::Log10 => {
            let bits = glsl(b, Glsl::Log2, args);
            b.with_number(Mul, bits, std::f64::consts::LOG10_2)
        }
        Math::Ldexp => {
            let scale = glsl(b, Glsl::Exp2, &args[1..]);
            b.mul(x, scale)
        }
        Math::SmoothStep => smoothstep(b, x, args[1], args[2]),
        Math::IsNan | Math::IsInf | Math::IsFinite => classify(b, op, x),
        Math::IsNormal => is_normal(b, x),
        Math::And => b.binary(And, x, args[1]),
        Math::Or => b.binary(Or, x, args[1]),
        Math::Select | Math::SinCos | Math::Modf | Math::Frexp | Math::Derivative(_) => {
            unreachable!("these take whole matrices")
        }
    }
}

/// An instruction whose result has the type of its first operand.
pub(super) fn glsl(b: &mut Builder, op: Glsl, args: &[Value]) -> Value {
    let ty = b.ty(args[0]);
    if !ty.is_matrix() {
        return b.math(op, ty, args);
    }
    b.map_rows(ty, args, &mut |b, row| glsl(b, op, row))
}

/// The number in every lane of `x`.
fn constant(b: &Builder, x: Value) -> Option<f64> {
    Some(eval::to_f64(b.ty(x).element(), b.constant_splat(x)?))
}

/// SPIR-V's is undefined at the origin, where shaders rely on 0.
fn atan2(b: &mut Builder, y: Value, x: Value) -> Value {
    let is_level = b.with_number(Eq, y, 0.0);
    let is_upright = b.with_number(Eq, x, 0.0);
    let is_origin = b.binary(And, is_level, is_upright);
    let one = b.number(b.ty(x), 1.0);
    let x = b.select(is_origin, one, x);
    glsl(b, Glsl::Atan2, &[y, x])
}

pub(super) fn abs(b: &mut Builder, x: Value) -> Value {
    match b.ty(x).element() {
        scalar if scalar.is_float() => glsl(b, Glsl::FAbs, &[x]),
        scalar if scalar.is_signed() => glsl(b, Glsl::SAbs, &[x]),
        _ => x,
    }
}

fn sign(b: &mut Builder, x: Value) -> Value {
    let sign = match b.ty(x).element() {
        scalar if scalar.is_float() => glsl(b, Glsl::FSign, &[x]),
        scalar if scalar.is_signed() => glsl(b, Glsl::SSign, &[x]),
        _ => b.convert(x, Scalar::Bool),
    };
    b.convert(sign, Scalar::I32)
}

/// One of the instructions for floats that may be NaN, finite floats, signed and unsigned integers.
/// In HLSL a NaN loses to any number.
fn ordering(b: &mut Builder, [any, finite, signed, unsigned]: [Glsl; 4], args: &[Value]) -> Value {
    let op = match b.ty(args[0]).element() {
        scalar if scalar.is_float() && b.cx.options.finite_math_only => finite,
        scalar if scalar.is_float() => any,
        scalar if scalar.is_signed() => signed,
        _ => unsigned,
    };
    glsl(b, op, args)
}

fn orders_by_comparing(b: &Builder, x: Value) -> bool {
    b.cx.target.rewrites(Rewrite::OrderNanByComparing)
        && b.ty(x).element().is_float()
        && !b.cx.options.finite_math_only
}

/// `x` or `y`, whichever `beats` the other. Beside a constant, the test for NaN folds away.
fn better(b: &mut Builder, beats: eval::BinaryOp, mut x: Value, mut y: Value) -> Value {
    if b.module.has(y, flag::CONSTANT) {
        std::mem::swap(&mut x, &mut y);
    }
    let y_wins = b.binary(beats, y, x);
    let winner = b.select(y_wins, y, x);
    let x_is_nan = classify(b, Math::IsNan, x);
    b.select(x_is_nan, y, winner)
}

pub(super) fn min(b: &mut Builder, x: Value, y: Value) -> Value {
    if orders_by_comparing(b, x) {
        return b.map_rows(b.ty(x), &[x, y], &mut |b, row| better(b, Lt, row[0], row[1]));
    }
    ordering(b, [Glsl::NMin, Glsl::FMin, Glsl::SMin, Glsl::UMin], &[x, y])
}

pub(super) fn max(b: &mut Builder, x: Value, y: Value) -> Value {
    if orders_by_comparing(b, x) {
        return b.map_rows(b.ty(x), &[x, y], &mut |b, row| better(b, Gt, row[0], row[1]));
    }
    ordering(b, [Glsl::NMax, Glsl::FMax, Glsl::SMax, Glsl::UMax], &[x, y])
}

/// Whether constants show that `low op high` in every lane.
fn known(b: &mut Builder, op: eval::BinaryOp, low: Value, high: Value) -> bool {
    let scalar = b.ty(low).element();
    (0..b.ty(low).columns()).all(|lane| {
        match (b.constant_lane(low, lane), b.constant_lane(high, lane)) {
            (Some(low), Some(high)) => eval::binary(op, scalar, low, high) == Some(1),
            _ => false,
        }
    })
}

/// SPIR-V's clamps are undefined if the bounds cross, where HLSL gives `high`.
fn clamp(b: &mut Builder, x: Value, low: Value, high: Value) -> Value {
    if known(b, Le, low, high) {
        if orders_by_comparing(b, x) {
            let is_above = b.binary(Gt, x, low);
            let capped = glsl(b, Glsl::FMin, &[x, high]);
            return b.select(is_above, capped, low);
        }
        let ops = [Glsl::NClamp, Glsl::FClamp, Glsl::SClamp, Glsl::UClamp];
        return ordering(b, ops, &[x, low, high]);
    }
    let raised = max(b, x, low);
    min(b, raised, high)
}

pub(super) fn clamp_to(b: &mut Builder, x: Value, low: f64, high: f64) -> Value {
    let low = b.number(b.ty(x), low);
    let high = b.number(b.ty(x), high);
    clamp(b, x, low, high)
}

/// SPIR-V's is undefined for falling edges, which HLSL allows.
fn smoothstep(b: &mut Builder, from: Value, to: Value, x: Value) -> Value {
    if known(b, Lt, from, to) {
        return glsl(b, Glsl::SmoothStep, &[from, to, x]);
    }
    let offset = b.sub(x, from);
    let span = b.sub(to, from);
    let ratio = b.binary(Div, offset, span);
    let t = clamp_to(b, ratio, 0.0, 1.0);
    // Drivers fuse this with the subtraction, which rounds alike; `t + t` they do not.
    let twice = b.with_number(Mul, t, 2.0);
    let three = b.number(b.ty(t), 3.0);
    let rest = b.sub(three, twice);
    let partial = b.mul(t, rest);
    b.mul(t, partial)
}

fn float_bits(b: &mut Builder, x: Value) -> Value {
    let single = b.convert(x, Scalar::F32);
    b.bitcast(single, b.ty(single).with_element(Scalar::U32))
}

/// Tests of the bits survive drivers and translators that assume finite numbers.
fn classify(b: &mut Builder, class: Math, mut x: Value) -> Value {
    let ty = b.ty(x);
    let (comparison, instruction) = match class {
        Math::IsNan => (Gt, Some(Intrinsic::IsNan)),
        Math::IsInf => (Eq, Some(Intrinsic::IsInf)),
        _ => (Lt, None),
    };
    if let Some(op) = instruction.filter(|_| !b.cx.target.rewrites(Rewrite::ClassifyByBits)) {
        return b.intrinsic(op, ty.with_element(Scalar::Bool), &[x]);
    }
    if ty.element() == Scalar::F64 {
        // Every finite `double` becomes a finite `float`.
        x = b.with_number(Mul, x, 1e-280);
    }
    let bits = float_bits(b, x);
    let magnitude = b.with_bits(And, bits, 0x7FFF_FFFF);
    b.with_bits(comparison, magnitude, EXPONENT)
}

fn is_normal(b: &mut Builder, x: Value) -> Value {
    let least = match b.ty(x).element() {
        Scalar::F16 => 1.0 / 16384.0,
        Scalar::F64 => f64::MIN_POSITIVE,
        _ => f32::MIN_POSITIVE as f64,
    };
    let finite = classify(b, Math::IsFinite, x);
    let magnitude = abs(b, x);
    let large = b.with_number(Ge, magnitude, least);
    b.binary(And, finite, large)
}

/// The mantissa, in [0.5, 1), and the exponent. Zero and denormals are their own mantissa.
fn frexp(b: &mut Builder, x: Value) -> (Value, Value) {
    const HALF: u64 = 0x3F00_0000;
    let ty = b.ty(x);
    let bits = float_bits(b, x);
    let field = b.with_bits(And, bits, EXPONENT);
    let is_tiny = b.with_bits(Eq, field, 0);
    let half = b.bits(b.ty(bits), HALF);
    let field = b.select(is_tiny, half, field);
    let excess = b.sub(field, half);
    let mantissa = b.sub(bits, excess);
    let excess = b.convert(excess, Scalar::I32);
    let exponent = b.with_bits(Shr, excess, 23);
    (b.bitcast(mantissa, ty), b.convert(exponent, Scalar::F32))
}

/// Vulkan differentiates only 32-bit floats.
fn derivative(b: &mut Builder, op: Derivative, x: Value) -> Value {
    let ty = b.ty(x);
    let single = b.convert(x, Scalar::F32);
    let mut slope = b.observe(Op::Derivative(op), b.ty(single), &[single]);
    if !matches!(op, Derivative::X | Derivative::Y | Derivative::Width) {
        slope = capable(b, slope, Capability::DerivativeControl);
    }
    b.convert(slope, ty.element())
}
