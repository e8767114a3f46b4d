//! The format of a storage image that does not state one.

use spirv::ImageFormat::{self, *};

use crate::context::Context;
use crate::target::Rewrite;
use crate::types::{Scalar, TypeId};

/// DXC's guess: as many channels as the element has, each as wide as its scalar is meant to be.
pub fn guess(cx: &Context, element: TypeId) -> ImageFormat {
    let needs_one = cx.target.rewrites(Rewrite::ConcreteFormats);
    if cx.options.unknown_image_format && !needs_one {
        return Unknown;
    }
    let mut first = element;
    while let Some(field) = cx.types.fields(first).first() {
        first = field.ty;
    }
    let scalar = if first.is_numeric() { first.element() } else { cx.types.texel_scalar(first) };
    let [one, two, four] = match scalar {
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        Scalar::F64 => [Unknown; 3],
        Scalar::F16 | Scalar::Half | Scalar::Min16Float | Scalar::Min10Float => {
            [R16f, Rg16f, Rgba16f]
        }
        Scalar::I16 | Scalar::Min16Int | Scalar::Min12Int => [R16i, Rg16i, Rgba16i],
        Scalar::U16 | Scalar::Min16Uint => [R16ui, Rg16ui, Rgba16ui],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::U32 | Scalar::Bool => [R32ui, Rg32ui, Rgba32ui],
        _ => [R32f, Rg32f, Rgba32f],
    };
    match cx.types.scalar_count(element) {
        1 => one,
        2 => two,
        // No format has three channels.
        3 if !needs_one => Unknown,
        _ => four,
    }
}
