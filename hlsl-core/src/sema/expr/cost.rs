//! How good an implicit conversion is when overloads compete.
//!
//! The rule is DXC's. A conversion is two steps: from the argument to the type that it and the
//! parameter meet in, and from there to the parameter. Each step is free, a promotion, a change of
//! sign or a cast. An overload's rank counts the worst kind of step over all its arguments, then
//! the next worst, and so on. Where ranks tie DXC refuses the call, and glslang takes the nearer
//! type.

use crate::types::{Scalar, TypeId};

/// Costs add up over a call's arguments, and the least wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(u128);

/// What counts in a rank, the mildest first. Each outweighs 127 of the one before.
#[derive(Clone, Copy)]
pub enum Tier {
    /// The same thing by another name: what a constant buffer holds.
    View,
    Splat,
    ParameterPromotion,
    ArgumentPromotion,
    ParameterSign,
    ArgumentSign,
    ParameterCast,
    ArgumentCast,
    Truncation,
    /// Between aggregates, or by a struct's own operator.
    Aggregate,
    /// An `out` parameter for an argument that cannot be written. The call will be an error.
    Unwritable,
}

/// The low bits hold how far the types are apart, which only breaks ties.
const DISTANCE_BITS: u32 = 48;

impl Cost {
    pub const FREE: Cost = Cost(0);

    pub fn of(tier: Tier) -> Cost {
        Cost(1 << (DISTANCE_BITS + 7 * tier as u32))
    }

    #[inline(always)]
    pub fn and(self, other: Cost) -> Cost {
        Cost(self.0.saturating_add(other.0))
    }

    /// Each kind of step that is in either, once.
    pub fn or(self, other: Cost) -> Cost {
        Cost((self.rank() | other.rank()) << DISTANCE_BITS)
    }

    /// What only breaks ties.
    pub fn of_distance(steps: usize) -> Cost {
        Cost(steps as u128)
    }

    /// The part that DXC compares.
    #[inline(always)]
    pub fn rank(self) -> u128 {
        self.0 >> DISTANCE_BITS
    }

    /// Between numeric types that convert.
    pub fn numeric(from: TypeId, to: TypeId) -> Cost {
        let mut cost = Cost::FREE;
        if from.with_element(Scalar::Bool).0 != to.with_element(Scalar::Bool).0 {
            let apart = from.components().abs_diff(to.components());
            cost = Cost(1 + apart as u128);
            if apart != 0 {
                let is_splat = from.components() < to.components();
                cost = cost.and(Cost::of(if is_splat { Tier::Splat } else { Tier::Truncation }));
            }
        }
        let given = from.element();
        let wanted = to.element();
        if given as u8 == wanted as u8 {
            return cost;
        }
        let middle = given.meet(wanted);
        cost.and(step(given, middle, ARGUMENT))
            .and(step(wanted, middle, PARAMETER))
            .and(distance(given, wanted))
    }

    /// From an enum that is held in `held`. It is a cast whatever the parameter is.
    pub fn from_enum(held: Scalar, to: TypeId) -> Cost {
        let wanted = to.element();
        let middle = if wanted.is_bool() { Scalar::I32 } else { wanted };
        Cost::numeric(TypeId::scalar(wanted), to)
            .and(Cost::of(Tier::ArgumentCast))
            .and(step(wanted, middle, PARAMETER))
            .and(distance(held, wanted))
    }
}

/// The tiers of a promotion, a change of sign and a cast on one side of a conversion.
struct Side {
    promotion: Tier,
    sign: Tier,
    cast: Tier,
    is_argument: bool,
}

const ARGUMENT: Side = Side {
    promotion: Tier::ArgumentPromotion,
    sign: Tier::ArgumentSign,
    cast: Tier::ArgumentCast,
    is_argument: true,
};

const PARAMETER: Side = Side {
    promotion: Tier::ParameterPromotion,
    sign: Tier::ParameterSign,
    cast: Tier::ParameterCast,
    is_argument: false,
};

/// Between one end of a conversion and the type in its middle. A value flows from the argument to
/// the parameter, so a parameter that is narrower than the middle is a cast.
fn step(end: Scalar, middle: Scalar, side: Side) -> Cost {
    let (from, to) = if side.is_argument { (end, middle) } else { (middle, end) };
    let is_same_kind = from.is_float() == to.is_float() && !from.is_bool() && !to.is_bool();
    let is_full = !from.is_min_precision() && !to.is_min_precision();
    match () {
        _ if from == to => Cost::FREE,
        _ if !is_same_kind => Cost::of(side.cast),
        _ if from.is_literal() && is_full => Cost::FREE,
        _ if is_promotion(from, to) => Cost::of(side.promotion),
        _ if is_full && from.is_integer() && from.bits() == to.bits() => Cost::of(side.sign),
        _ => Cost::of(side.cast),
    }
}

/// Between two different integers, or two different floats.
fn is_promotion(from: Scalar, to: Scalar) -> bool {
    match () {
        _ if from.is_literal() => false,
        _ if from.is_float() => from < to,
        _ if from.is_min_precision() => {
            from.is_signed() == to.is_signed() && precision(from) < precision(to) && to.bits() > 16
        }
        _ => !to.is_min_precision() && from.bits() < to.bits(),
    }
}

/// The bits of precision that a type promises. `half` lies just below `float`.
fn precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Min10Float => 10,
        Scalar::Min12Int => 12,
        Scalar::Min16Int | Scalar::Min16Uint | Scalar::Min16Float => 15,
        Scalar::Half => 31,
        Scalar::LiteralInt | Scalar::LiteralFloat => 32,
        other => other.bits(),
    }
}

/// Prefers a type of the same kind, then one that loses nothing, then the nearest in size. A
/// literal is an `int` or a `float` here.
fn distance(from: Scalar, to: Scalar) -> Cost {
    let have = precision(from);
    let need = precision(to);
    let loses_sign = to.is_integer() && !to.is_signed() && from != to;
    let size = match to {
        Scalar::Bool => 100,
        _ if from.is_bool() => need.abs_diff(32) + 2 * to.is_float() as u32,
        _ => have.abs_diff(need) + if need < have { 33 } else { 0 },
    };
    let kind = if from.is_float() == to.is_float() || from.is_bool() { 0 } else { 128 };
    Cost(((kind + size + loses_sign as u32) as u128) << 12)
}
