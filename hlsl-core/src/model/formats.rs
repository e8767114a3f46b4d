//! The one table of storage image formats.

use spirv::ImageFormat::{self, *};

use FormatKind::*;

/// How a format's channels are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum FormatKind {
    /// As they are stored.
    Float,
    /// As floats from 0 to 1.
    Unorm,
    /// As floats from -1 to 1.
    Snorm,
    /// As signed integers.
    Sint,
    /// As unsigned integers.
    Uint,
}

/// What there is to know of an image format.
#[derive(PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct FormatInfo {
    /// The format in SPIR-V.
    pub format: ImageFormat,
    /// As `[[vk::image_format]]` spells it.
    pub hlsl: &'static str,
    /// The variant of wgpu's `TextureFormat`, if it has one.
    pub texture_format: Option<&'static str>,
    /// From 1 to 4; 0 for `Unknown`.
    pub channels: u32,
    /// The width of each channel; 0 if they differ.
    pub bits: u32,
    /// How they are read.
    pub kind: FormatKind,
}

impl FormatInfo {
    /// The row of a format.
    pub fn of(format: ImageFormat) -> &'static FormatInfo {
        &FORMATS[format as usize]
    }

    /// The format that `[[vk::image_format]]` spells so, in any letter case.
    pub fn named(spelling: &str) -> Option<&'static FormatInfo> {
        FORMATS.iter().find(|row| row.hlsl.eq_ignore_ascii_case(spelling))
    }

    /// Every format, in the order of SPIR-V's numbers.
    pub fn all() -> &'static [FormatInfo] {
        &FORMATS
    }
}

const fn row(
    format: ImageFormat,
    hlsl: &'static str,
    texture_format: Option<&'static str>,
    channels: u32,
    bits: u32,
    kind: FormatKind,
) -> FormatInfo {
    FormatInfo { format, hlsl, texture_format, channels, bits, kind }
}

/// In the order of SPIR-V's numbers.
static FORMATS: [FormatInfo; 42] = [
    row(Unknown, "unknown", None, 0, 0, Float),
    row(Rgba32f, "rgba32f", Some("Rgba32Float"), 4, 32, Float),
    row(Rgba16f, "rgba16f", Some("Rgba16Float"), 4, 16, Float),
    row(R32f, "r32f", Some("R32Float"), 1, 32, Float),
    row(Rgba8, "rgba8", Some("Rgba8Unorm"), 4, 8, Unorm),
    row(Rgba8Snorm, "rgba8snorm", Some("Rgba8Snorm"), 4, 8, Snorm),
    row(Rg32f, "rg32f", Some("Rg32Float"), 2, 32, Float),
    row(Rg16f, "rg16f", Some("Rg16Float"), 2, 16, Float),
    row(R11fG11fB10f, "r11g11b10f", Some("Rg11b10Ufloat"), 3, 0, Float),
    row(R16f, "r16f", Some("R16Float"), 1, 16, Float),
    row(Rgba16, "rgba16", Some("Rgba16Unorm"), 4, 16, Unorm),
    row(Rgb10A2, "rgb10a2", Some("Rgb10a2Unorm"), 4, 0, Unorm),
    row(Rg16, "rg16", Some("Rg16Unorm"), 2, 16, Unorm),
    row(Rg8, "rg8", Some("Rg8Unorm"), 2, 8, Unorm),
    row(R16, "r16", Some("R16Unorm"), 1, 16, Unorm),
    row(R8, "r8", Some("R8Unorm"), 1, 8, Unorm),
    row(Rgba16Snorm, "rgba16snorm", Some("Rgba16Snorm"), 4, 16, Snorm),
    row(Rg16Snorm, "rg16snorm", Some("Rg16Snorm"), 2, 16, Snorm),
    row(Rg8Snorm, "rg8snorm", Some("Rg8Snorm"), 2, 8, Snorm),
    row(R16Snorm, "r16snorm", Some("R16Snorm"), 1, 16, Snorm),
    row(R8Snorm, "r8snorm", Some("R8Snorm"), 1, 8, Snorm),
    row(Rgba32i, "rgba32i", Some("Rgba32Sint"), 4, 32, Sint),
    row(Rgba16i, "rgba16i", Some("Rgba16Sint"), 4, 16, Sint),
    row(Rgba8i, "rgba8i", Some("Rgba8Sint"), 4, 8, Sint),
    row(R32i, "r32i", Some("R32Sint"), 1, 32, Sint),
    row(Rg32i, "rg32i", Some("Rg32Sint"), 2, 32, Sint),
    row(Rg16i, "rg16i", Some("Rg16Sint"), 2, 16, Sint),
    row(Rg8i, "rg8i", Some("Rg8Sint"), 2, 8, Sint),
    row(R16i, "r16i", Some("R16Sint"), 1, 16, Sint),
    row(R8i, "r8i", Some("R8Sint"), 1, 8, Sint),
    row(Rgba32ui, "rgba32ui", Some("Rgba32Uint"), 4, 32, Uint),
    row(Rgba16ui, "rgba16ui", Some("Rgba16Uint"), 4, 16, Uint),
    row(Rgba8ui, "rgba8ui", Some("Rgba8Uint"), 4, 8, Uint),
    row(R32ui, "r32ui", Some("R32Uint"), 1, 32, Uint),
    row(Rgb10a2ui, "rgb10a2ui", Some("Rgb10a2Uint"), 4, 0, Uint),
    row(Rg32ui, "rg32ui", Some("Rg32Uint"), 2, 32, Uint),
    row(Rg16ui, "rg16ui", Some("Rg16Uint"), 2, 16, Uint),
    row(Rg8ui, "rg8ui", Some("Rg8Uint"), 2, 8, Uint),
    row(R16ui, "r16ui", Some("R16Uint"), 1, 16, Uint),
    row(R8ui, "r8ui", Some("R8Uint"), 1, 8, Uint),
    row(R64ui, "r64ui", Some("R64Uint"), 1, 64, Uint),
    row(R64i, "r64i", None, 1, 64, Sint),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_of_spirv_has_its_row() {
        for format in (0..).map_while(ImageFormat::from_u32) {
            let row = FormatInfo::of(format);
            assert_eq!(row.format, format);
            assert_eq!(FormatInfo::named(row.hlsl), Some(row));
        }
    }
}
