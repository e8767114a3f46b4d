//! The formats of views, under wgpu's names.

use super::{Depth, Filterable, Float, Sint, Uint, markers};

/// The format of a view's texels.
pub trait Format: 'static {
    /// How a shader reads them: [`Filterable`], [`Float`], [`Depth`], [`Sint`] or [`Uint`].
    type Texel;
    /// Its `VkFormat`.
    const VULKAN: i32;
}

/// Gives a macro each format with its `VkFormat` and its kind of texel, after the given tokens.
#[doc(hidden)]
#[macro_export]
macro_rules! __formats {
    ($receiver:path { $($first:tt)* }) => {
        $receiver! {
            $($first)*
            R8Unorm 9 Filterable, R8Snorm 10 Filterable, R8Uint 13 Uint, R8Sint 14 Sint,
            Rg8Unorm 16 Filterable, Rg8Snorm 17 Filterable, Rg8Uint 20 Uint, Rg8Sint 21 Sint,
            Rgba8Unorm 37 Filterable, Rgba8Snorm 38 Filterable, Rgba8Uint 41 Uint, Rgba8Sint 42 Sint,
            Rgba8UnormSrgb 43 Filterable, Bgra8Unorm 44 Filterable, Bgra8UnormSrgb 50 Filterable,
            Rgb10a2Unorm 64 Filterable, Rgb10a2Uint 68 Uint,
            R16Unorm 70 Filterable, R16Snorm 71 Filterable, R16Uint 74 Uint, R16Sint 75 Sint,
            R16Float 76 Filterable, Rg16Unorm 77 Filterable, Rg16Snorm 78 Filterable,
            Rg16Uint 81 Uint, Rg16Sint 82 Sint, Rg16Float 83 Filterable,
            Rgba16Unorm 91 Filterable, Rgba16Snorm 92 Filterable, Rgba16Uint 95 Uint,
            Rgba16Sint 96 Sint, Rgba16Float 97 Filterable,
            R32Uint 98 Uint, R32Sint 99 Sint, R32Float 100 Float,
            Rg32Uint 101 Uint, Rg32Sint 102 Sint, Rg32Float 103 Float,
            Rgba32Uint 107 Uint, Rgba32Sint 108 Sint, Rgba32Float 109 Float,
            R64Uint 110 Uint, Rg11b10Ufloat 122 Filterable, Rgb9e5Ufloat 123 Filterable,
            Depth16Unorm 124 Depth, Depth24Plus 125 Depth, Depth32Float 126 Depth,
            Stencil8 127 Uint, Depth24PlusStencil8 129 Depth, Depth32FloatStencil8 130 Depth,
            Bc1RgbaUnorm 133 Filterable, Bc1RgbaUnormSrgb 134 Filterable,
            Bc2RgbaUnorm 135 Filterable, Bc2RgbaUnormSrgb 136 Filterable,
            Bc3RgbaUnorm 137 Filterable, Bc3RgbaUnormSrgb 138 Filterable,
            Bc4RUnorm 139 Filterable, Bc4RSnorm 140 Filterable,
            Bc5RgUnorm 141 Filterable, Bc5RgSnorm 142 Filterable,
            Bc6hRgbUfloat 143 Filterable, Bc6hRgbFloat 144 Filterable,
            Bc7RgbaUnorm 145 Filterable, Bc7RgbaUnormSrgb 146 Filterable,
        }
    };
}

macro_rules! formats {
    ($($name:ident $vulkan:literal $texel:ident,)*) => {$(
        markers!(#[doc = concat!("Read as [`", stringify!($texel), "`].")] $name);

        impl Format for $name {
            type Texel = $texel;
            const VULKAN: i32 = $vulkan;
        }
    )*};
}

__formats!(formats {});
