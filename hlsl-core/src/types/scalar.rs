//! Scalar types.

/// Ordered by conversion rank within the integers and within the floats.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
#[repr(u8)]
pub enum Scalar {
    Bool,
    /// An unsuffixed integer literal, held as an `i64`. Never leaves sema.
    LiteralInt,
    /// The minimum-precision types are 32 bits wide. With `-enable-16bit-types` their names stand
    /// for the 16-bit types instead.
    Min12Int,
    Min16Int,
    Min16Uint,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    /// An unsuffixed float literal, held as an `f64`. Never leaves sema.
    LiteralFloat,
    Min10Float,
    Min16Float,
    /// `half` without `-enable-16bit-types`: 32 bits wide, but a type of its own to overloads.
    Half,
    F16,
    F32,
    F64,
}

use Scalar::*;

impl Scalar {
    pub const ALL: [Scalar; 18] = [
        Bool,
        LiteralInt,
        Min12Int,
        Min16Int,
        Min16Uint,
        I16,
        U16,
        I32,
        U32,
        I64,
        U64,
        LiteralFloat,
        Min10Float,
        Min16Float,
        Half,
        F16,
        F32,
        F64,
    ];

    #[inline(always)]
    pub const fn is_bool(self) -> bool {
        matches!(self, Bool)
    }

    #[inline(always)]
    pub const fn is_float(self) -> bool {
        self as u8 >= LiteralFloat as u8
    }

    #[inline(always)]
    pub const fn is_integer(self) -> bool {
        !self.is_bool() && !self.is_float()
    }

    /// Whether this is a signed integer.
    #[inline(always)]
    pub const fn is_signed(self) -> bool {
        matches!(self, LiteralInt | Min12Int | Min16Int | I16 | I32 | I64)
    }

    #[inline(always)]
    pub const fn is_literal(self) -> bool {
        matches!(self, LiteralInt | LiteralFloat)
    }

    #[inline(always)]
    pub const fn is_min_precision(self) -> bool {
        matches!(self, Min12Int | Min16Int | Min16Uint | Min10Float | Min16Float)
    }

    /// The width in memory, where a `bool` is a word.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        match self {
            I16 | U16 | F16 => 16,
            LiteralInt | LiteralFloat | I64 | U64 | F64 => 64,
            _ => 32,
        }
    }

    /// The type that SPIR-V has for this one.
    #[inline(always)]
    pub const fn machine(self) -> Scalar {
        match self {
            Min12Int | Min16Int => I32,
            Min16Uint => U32,
            Min10Float | Min16Float | Half => F32,
            LiteralInt => I64,
            LiteralFloat => F64,
            other => other,
        }
    }

    /// The type that two operands are converted to, by an operator or an intrinsic.
    ///
    /// A float wins over any integer, and a literal yields to its kind. Unlike in C, integers meet
    /// in an unsigned type if either has one, even the narrower.
    #[inline(always)]
    pub fn meet(self, other: Scalar) -> Scalar {
        if self as u8 == other as u8 {
            return self;
        }
        let (low, high) = if (self as u8) < other as u8 { (self, other) } else { (other, self) };
        match (low, high) {
            (LiteralInt, _) => high,
            (_, LiteralFloat) => F32,
            (Bool, LiteralInt) => I32,
            (Bool | LiteralFloat, _) => high,
            // This `half` is a `float` already, and stays apart only among its own kind.
            (_, Half) => F32,
            _ if high.is_float() || low.is_signed() => high,
            _ => Scalar::integer(high.bits(), false),
        }
    }

    pub const fn integer(bits: u32, signed: bool) -> Scalar {
        match (bits, signed) {
            (16, true) => I16,
            (16, false) => U16,
            (64, true) => I64,
            (64, false) => U64,
            (_, true) => I32,
            (_, false) => U32,
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            LiteralInt => "literal int",
            Min12Int => "min12int",
            Min16Int => "min16int",
            Min16Uint => "min16uint",
            I16 => "int16_t",
            U16 => "uint16_t",
            I32 => "int",
            U32 => "uint",
            I64 => "int64_t",
            U64 => "uint64_t",
            LiteralFloat => "literal float",
            Min10Float => "min10float",
            Min16Float => "min16float",
            Half | F16 => "half",
            F32 => "float",
            F64 => "double",
        }
    }
}
