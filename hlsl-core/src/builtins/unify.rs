//! Finds the one type `T` that the arguments of a call are converted to.

use super::form::Elements;
use crate::types::{Scalar, Type, TypeId, Types};

/// An argument as a scalar, vector or matrix, if it is one. An enum counts as its integer.
pub fn as_number(types: &Types, ty: TypeId) -> Option<TypeId> {
    if ty.is_numeric() {
        return Some(ty);
    }
    match types.get(ty) {
        Type::Enum(id) => Some(TypeId::scalar(types.enumeration(id).scalar)),
        _ => None,
    }
}

/// The type that an unsuffixed literal has where nothing else decides.
pub fn concrete(ty: TypeId) -> TypeId {
    if ty.is_numeric() { ty.with_element(concrete_scalar(ty.element())) } else { ty }
}

fn concrete_scalar(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::LiteralInt => Scalar::I32,
        Scalar::LiteralFloat => Scalar::F32,
        other => other,
    }
}

/// A scalar is splatted, and the larger of two shapes is cut to the smaller, even if that is a
/// `float1`. The element of the result means nothing.
pub fn common_shape(a: TypeId, b: TypeId) -> Option<TypeId> {
    if b.is_scalar() {
        return Some(a);
    }
    let are_unlike = a.is_matrix() != b.is_matrix();
    if a.is_scalar() || are_unlike && a.components() == 1 {
        return Some(b);
    }
    if are_unlike && b.components() == 1 {
        return Some(a);
    }
    if a.is_matrix() && b.is_matrix() {
        let rows = a.rows().min(b.rows());
        let columns = a.columns().min(b.columns());
        return Some(TypeId::matrix(Scalar::Bool, rows, columns));
    }
    if is_flat(a) && is_flat(b) {
        return Some(TypeId::vector(Scalar::Bool, a.components().min(b.components())));
    }
    (a.components() == b.components()).then_some(a)
}

/// Whether the elements lie in one line.
pub fn is_flat(ty: TypeId) -> bool {
    ty.rows() == 1 || ty.columns() == 1
}

impl Elements {
    /// The element that arguments of element `given` are converted to.
    pub fn choose(self, given: Scalar) -> Option<Scalar> {
        use Scalar::*;
        let given = concrete_scalar(given);
        let is_float = given.is_float();
        Some(match self {
            Elements::Only(scalar) => scalar,
            Elements::Any => given,
            Elements::Number if given.is_bool() => F32,
            Elements::Number => given,
            Elements::Integer if !given.is_integer() || given.is_min_precision() => I32,
            Elements::Integer => given,
            Elements::Word => Scalar::integer(32, given.is_signed()),
            Elements::Long => Scalar::integer(64, given.is_signed()),
            Elements::Float if is_float && !matches!(given, F64) => given,
            Elements::AnyFloat if is_float => given,
            Elements::Float | Elements::AnyFloat => F32,
            Elements::Bits16 if is_float => F16,
            Elements::Bits16 => Scalar::integer(16, given.is_signed()),
            Elements::Bits32 if matches!(given, F64) => return None,
            Elements::Bits32 if is_float => F32,
            Elements::Bits32 => Scalar::integer(32, given.is_signed()),
            Elements::IntegerPlace if given.is_integer() && given.bits() >= 32 => given,
            Elements::NumberPlace if !given.is_bool() && given.bits() >= 32 => given,
            Elements::FloatPlace if matches!(given.machine(), F32) => given,
            Elements::IntegerPlace | Elements::NumberPlace | Elements::FloatPlace => return None,
        })
    }

    #[inline(always)]
    pub fn is_place(self) -> bool {
        matches!(self, Elements::IntegerPlace | Elements::NumberPlace | Elements::FloatPlace)
    }

    /// What it accepts, for the cases where `choose` can fail.
    pub fn describe(self) -> &'static str {
        match self {
            Elements::IntegerPlace => "a 32- or 64-bit integer",
            Elements::NumberPlace => "a 32- or 64-bit number",
            Elements::FloatPlace => "a `float`",
            _ => "32-bit numbers",
        }
    }
}
