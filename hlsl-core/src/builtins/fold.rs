//! The element-wise functions on constants.
//!
//! Rust's own `sin` and its kin call the platform's library, whose last bit varies. `libm` gives the
//! same bits on every machine.

use super::Builtin;
use super::form::Param;
use super::index;
use super::operation::{Bits, Math, Operation};
use crate::types::Scalar;
use crate::types::eval::{self, BinaryOp, UnaryOp, from_f64, from_i64, to_f64, to_i64};
use spirv::GlslStd450Op as Ext;

/// One element of an element-wise function of constants, for constant expressions. `operands`
/// have the element types of the signature.
pub fn fold(builtin: Builtin, operands: &[(Scalar, u64)]) -> Option<u64> {
    let form = index::form(builtin.form);
    let &(scalar, _) = operands.last()?;
    let operand = |at: usize| operands.get(at).map_or(0, |operand| operand.1);
    let values = [operand(0), operand(1), operand(2)];
    match form.operation {
        Operation::Math(math) => fold_math(math, scalar, values),
        Operation::Bits(bits) if matches!(form.result, Param::T | Param::Shaped(_)) => {
            fold_bits(bits, scalar, values)
        }
        _ => None,
    }
}

/// One element of an instruction of GLSL.std.450 whose operands have the element type `scalar`.
pub fn fold_extended(op: Ext, scalar: Scalar, values: [u64; 3]) -> Option<u64> {
    let math = match op {
        Ext::FMin | Ext::NMin | Ext::SMin | Ext::UMin => Math::Min,
        Ext::FMax | Ext::NMax | Ext::SMax | Ext::UMax => Math::Max,
        Ext::FClamp | Ext::NClamp | Ext::SClamp | Ext::UClamp => Math::Clamp,
        Ext::FAbs | Ext::SAbs => Math::Abs,
        Ext::Fma => Math::Mad,
        Ext::FSign | Ext::SSign => {
            return Some(eval::convert(
                Scalar::I32,
                scalar,
                fold_math(Math::Sign, scalar, values)?,
            ));
        }
        Ext::FindILsb => return fold_bits(Bits::FirstLow, scalar, values),
        Ext::FindSMsb | Ext::FindUMsb => return fold_bits(Bits::FirstHigh, scalar, values),
        _ => Math::Ext(op),
    };
    fold_math(math, scalar, values)
}

fn fold_math(math: Math, scalar: Scalar, [a, b, c]: [u64; 3]) -> Option<u64> {
    let less = |x, y| eval::binary(BinaryOp::Lt, scalar, x, y) == Some(1);
    let is_nan = |x| scalar.is_float() && to_f64(scalar, x).is_nan();
    let min = |x, y| if less(y, x) || is_nan(x) { y } else { x };
    let max = |x, y| if less(x, y) || is_nan(x) { y } else { x };
    let x = to_f64(scalar, a);
    let y = to_f64(scalar, b);
    let z = to_f64(scalar, c);
    // The sign of a computed NaN depends on the machine, so such a value is left to the device.
    let float = |value: f64| (!value.is_nan()).then(|| from_f64(scalar, value));
    Some(match math {
        Math::Ext(op) => float(float_function(op, x, y, z)?)?,
        Math::Abs if scalar.is_float() => float(x.abs())?,
        Math::Abs if less(a, 0) => eval::unary(UnaryOp::Negate, scalar, a),
        Math::Abs => a,
        Math::Sign => from_i64(Scalar::I32, less(0, a) as i64 - less(a, 0) as i64),
        Math::Min => min(a, b),
        Math::Max => max(a, b),
        Math::Clamp => min(max(a, b), c),
        Math::Saturate => min(max(a, 0), float(1.0)?),
        Math::Mad => {
            eval::binary(BinaryOp::Add, scalar, eval::binary(BinaryOp::Mul, scalar, a, b)?, c)?
        }
        Math::Rcp => float(1.0 / x)?,
        Math::Fmod => float(x % y)?,
        Math::Log10 => float(libm::log10(x))?,
        Math::Ldexp => float(x * libm::exp2(y))?,
        Math::IsNan => x.is_nan() as u64,
        Math::IsInf => x.is_infinite() as u64,
        Math::IsFinite => x.is_finite() as u64,
        Math::And => a & b,
        Math::Or => a | b,
        Math::Select if a != 0 => b,
        Math::Select => c,
        _ => return None,
    })
}

fn float_function(op: Ext, x: f64, y: f64, z: f64) -> Option<f64> {
    Some(match op {
        Ext::RoundEven => x.round_ties_even(),
        Ext::Trunc => x.trunc(),
        Ext::Floor => x.floor(),
        Ext::Ceil => x.ceil(),
        Ext::Fract => x - x.floor(),
        Ext::Radians => x.to_radians(),
        Ext::Degrees => x.to_degrees(),
        Ext::Sin => libm::sin(x),
        Ext::Cos => libm::cos(x),
        Ext::Tan => libm::tan(x),
        Ext::Asin => libm::asin(x),
        Ext::Acos => libm::acos(x),
        Ext::Atan => libm::atan(x),
        Ext::Atan2 => libm::atan2(x, y),
        Ext::Pow => libm::pow(x, y),
        Ext::Exp => libm::exp(x),
        Ext::Exp2 => libm::exp2(x),
        Ext::Log => libm::log(x),
        Ext::Log2 => libm::log2(x),
        Ext::Sqrt => x.sqrt(),
        Ext::InverseSqrt => 1.0 / x.sqrt(),
        Ext::FMix => x + (y - x) * z,
        Ext::Step => (y >= x) as u8 as f64,
        _ => return None,
    })
}

fn fold_bits(bits: Bits, scalar: Scalar, [a, b, _]: [u64; 3]) -> Option<u64> {
    const NO_BIT: u64 = u32::MAX as u64;
    Some(match bits {
        Bits::Reinterpret => a,
        Bits::JoinDouble => a | b << 32,
        Bits::Count => a.count_ones() as u64,
        Bits::Reverse => a.reverse_bits() >> (64 - scalar.bits()),
        Bits::FirstLow if a == 0 => NO_BIT,
        Bits::FirstLow => a.trailing_zeros() as u64,
        Bits::FirstHigh => {
            let negative = scalar.is_signed() && to_i64(scalar, a) < 0;
            let magnitude = if negative { eval::wrap(scalar, !a) } else { a };
            magnitude.checked_ilog2().map_or(NO_BIT, u64::from)
        }
        Bits::HalfToFloat => eval::convert(Scalar::F16, Scalar::F32, a & 0xFFFF),
        Bits::FloatToHalf => eval::convert(Scalar::F32, Scalar::F16, a),
        Bits::SplitDouble => return None,
    })
}
