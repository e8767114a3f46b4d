//! Which markers of `include_hlsl::image` describe an image binding.

use hlsl_core::reflection::{Dimension, FormatInfo, Image, Scalar};

/// `None` for a texel buffer or a subpass input.
pub(super) fn dimension(image: &Image) -> Option<&'static str> {
    Some(match (image.dimension, image.arrayed) {
        (Dimension::D1, false) => "D1",
        (Dimension::D1, true) => "D1Array",
        (Dimension::D2, false) if image.multisampled => "D2Multisampled",
        (Dimension::D2, true) if image.multisampled => "D2MultisampledArray",
        (Dimension::D2, false) => "D2",
        (Dimension::D2, true) => "D2Array",
        (Dimension::D3, _) => "D3",
        (Dimension::Cube, false) => "Cube",
        (Dimension::Cube, true) => "CubeArray",
        _ => return None,
    })
}

/// How a texture's texels are read, filtering apart.
pub(super) fn texel(image: &Image) -> &'static str {
    match image.scalar {
        _ if image.compared => "Depth",
        Scalar::I16 | Scalar::I32 | Scalar::I64 => "Sint",
        Scalar::U16 | Scalar::U32 | Scalar::U64 => "Uint",
        _ => "Float",
    }
}

/// A storage image's format, if it has one with a marker.
pub(super) fn format(image: &Image) -> Option<&'static str> {
    FormatInfo::of(image.format?).texture_format
}
