//! Arithmetic on constants, shared by sema and the IR so that both fold alike.
//!
//! A scalar constant is its bits, zero-extended to a `u64`; a `bool` is 0 or 1. Integers wrap,
//! shift counts are masked, and floats round to their own precision after every operation.

use super::Scalar;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(u8)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    /// Takes the sign of the dividend.
    Rem,
    Shl,
    Shr,
    /// Bitwise on integers, logical on `bool`. Never short-circuits.
    And,
    Or,
    Xor,
    Eq,
    /// True if either side is NaN, unlike the other comparisons.
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(u8)]
pub enum UnaryOp {
    Negate,
    /// `!` on `bool`, `~` on integers.
    Not,
}

impl BinaryOp {
    #[inline(always)]
    pub fn is_comparison(self) -> bool {
        self as u8 >= BinaryOp::Eq as u8
    }

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">="]
            [self as usize]
    }
}

/// The constant of type `scalar` nearest to, or wrapped from, an integer.
pub fn from_i64(scalar: Scalar, value: i64) -> u64 {
    convert(Scalar::I64, scalar, value as u64)
}

/// The constant of type `scalar` for a number, which an integer type truncates.
pub fn from_f64(scalar: Scalar, value: f64) -> u64 {
    match scalar.machine() {
        Scalar::Bool => (value != 0.0) as u64,
        Scalar::F64 => value.to_bits(),
        Scalar::F32 => (value as f32).to_bits() as u64,
        Scalar::F16 => half_from_f64(value) as u64,
        // Out of range, Direct3D saturates and gives 0 for NaN, as Rust does.
        Scalar::I16 => value as i16 as u16 as u64,
        Scalar::U16 => value as u16 as u64,
        Scalar::I32 => value as i32 as u32 as u64,
        Scalar::U32 => value as u32 as u64,
        Scalar::I64 => value as i64 as u64,
        _ => value as u64,
    }
}

/// An integer or `bool` constant, sign-extended if its type is signed.
pub fn to_i64(scalar: Scalar, bits: u64) -> i64 {
    let unused = if scalar.is_signed() { 64 - scalar.bits() } else { 0 };
    ((bits << unused) as i64) >> unused
}

pub fn to_f64(scalar: Scalar, bits: u64) -> f64 {
    match scalar.machine() {
        Scalar::F64 => f64::from_bits(bits),
        Scalar::F32 => f32::from_bits(bits as u32) as f64,
        Scalar::F16 => half_to_f64(bits as u16),
        Scalar::U64 => bits as f64,
        integer => to_i64(integer, bits) as f64,
    }
}

/// Keeps the bits that the type has.
#[inline(always)]
pub fn wrap(scalar: Scalar, bits: u64) -> u64 {
    if scalar.is_bool() { bits & 1 } else { bits & (u64::MAX >> (64 - scalar.bits())) }
}

pub fn convert(from: Scalar, to: Scalar, bits: u64) -> u64 {
    let from = from.machine();
    let to = to.machine();
    match (from, to) {
        _ if from as u8 == to as u8 => bits,
        _ if from.is_float() => from_f64(to, to_f64(from, bits)),
        (_, Scalar::Bool) => (bits != 0) as u64,
        // Through `f64` these would round twice.
        (Scalar::U64, Scalar::F32) => (bits as f32).to_bits() as u64,
        (Scalar::I64, Scalar::F32) => (bits as i64 as f32).to_bits() as u64,
        _ if to.is_float() => from_f64(to, to_f64(from, bits)),
        _ => wrap(to, to_i64(from, bits) as u64),
    }
}

pub fn unary(op: UnaryOp, scalar: Scalar, bits: u64) -> u64 {
    match op {
        UnaryOp::Negate if scalar.is_float() => bits ^ (1 << (scalar.bits() - 1)),
        UnaryOp::Negate => wrap(scalar, bits.wrapping_neg()),
        UnaryOp::Not => wrap(scalar, !bits),
    }
}

/// Both operands have type `scalar`. `None` for an integer division by zero, and for a bitwise
/// operator on floats.
pub fn binary(op: BinaryOp, scalar: Scalar, left: u64, right: u64) -> Option<u64> {
    use BinaryOp::*;
    if scalar.is_float() {
        return float_binary(op, scalar, to_f64(scalar, left), to_f64(scalar, right));
    }
    let widen = |bits| if scalar.is_signed() { to_i64(scalar, bits) as i128 } else { bits as i128 };
    let x = widen(left);
    let y = widen(right);
    let count = right as u32 & (scalar.bits() - 1);
    let result = match op {
        Add => x + y,
        Sub => x - y,
        Mul => x.wrapping_mul(y),
        Div => x.checked_div(y)?,
        Rem => x.checked_rem(y)?,
        Shl => x << count,
        Shr => x >> count,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        Eq => (x == y) as i128,
        Ne => (x != y) as i128,
        Lt => (x < y) as i128,
        Le => (x <= y) as i128,
        Gt => (x > y) as i128,
        Ge => (x >= y) as i128,
    };
    Some(wrap(scalar, result as u64))
}

/// An `f64` has over twice the digits of the narrower types, so rounding twice is harmless.
fn float_binary(op: BinaryOp, scalar: Scalar, x: f64, y: f64) -> Option<u64> {
    use BinaryOp::*;
    // The sign and payload of a computed NaN depend on the machine; the output must not.
    let number = |value: f64| from_f64(scalar, if value.is_nan() { f64::NAN } else { value });
    Some(match op {
        Add => number(x + y),
        Sub => number(x - y),
        Mul => number(x * y),
        Div => number(x / y),
        Rem => number(x % y),
        Eq => (x == y) as u64,
        Ne => (x != y) as u64,
        Lt => (x < y) as u64,
        Le => (x <= y) as u64,
        Gt => (x > y) as u64,
        Ge => (x >= y) as u64,
        Shl | Shr | And | Or | Xor => return None,
    })
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn half_from_f64(value: f64) -> u16 {
    let sign = if value.is_sign_negative() { 0x8000 } else { 0 };
    let magnitude = value.abs();
    if value.is_nan() {
        return sign | 0x7E00;
    }
    if magnitude >= 65520.0 {
        return sign | 0x7C00;
    }
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(-14);
    // The leading bit, and a carry out of the rounding, both add to the exponent field.
    let significand = (magnitude * power_of_two(10 - exponent)).round_ties_even() as u16;
    sign | ((((exponent + 14) as u16) << 10) + significand)
}

fn half_to_f64(bits: u16) -> f64 {
    let fraction = (bits & 0x3FF) as f64;
    let magnitude = match (bits >> 10) & 0x1F {
        0 => fraction * power_of_two(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * power_of_two(exponent as i32 - 25),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_a_round_trip() {
        for bits in (0..=u16::MAX).filter(|bits| bits & 0x7FFF <= 0x7C00) {
            assert_eq!(half_from_f64(half_to_f64(bits)), bits);
        }
    }

    #[test]
    fn halves_round_to_even() {
        assert_eq!(half_to_f64(half_from_f64(2049.0)), 2048.0);
        assert_eq!(half_to_f64(half_from_f64(2051.0)), 2052.0);
        assert_eq!(half_from_f64(65519.0), 0x7BFF);
    }

    #[test]
    fn integers_wrap_and_mask() {
        let int = |value| from_i64(Scalar::I32, value);
        let fold = |op, x, y| binary(op, Scalar::I32, int(x), int(y));
        assert_eq!(fold(BinaryOp::Rem, -7, 3), Some(int(-1)));
        assert_eq!(fold(BinaryOp::Shr, -8, 33), Some(int(-4)));
        assert_eq!(fold(BinaryOp::Div, i32::MIN as i64, -1), Some(int(i32::MIN as i64)));
        assert_eq!(fold(BinaryOp::Div, 1, 0), None);
    }
}
