//! Markers for what an image view or a sampler is, and for what a binding asks of one.
//!
//! A view is a [`View`] of one [`Dimension`] and one [`Format`]. A binding is [`Sampled`] or
//! [`Storage`]. [`Fits`] says which views serve which bindings, and the same for samplers.

mod formats;

use core::marker::PhantomData;

pub use formats::*;

/// A view of the dimension `D` whose texels have the format `F`.
#[derive(Debug)]
pub struct View<D, F>(PhantomData<fn() -> (D, F)>);

/// A binding such as `Texture2D<float4>`: it has the dimension `D`, and reads texels as `T`, which
/// is [`Filterable`], [`Float`], [`Depth`], [`Sint`] or [`Uint`].
#[derive(Debug)]
pub struct Sampled<D, T>(PhantomData<fn() -> (D, T)>);

/// A binding such as `RWTexture2D<float4>`, of the dimension `D` and the format `F`.
#[derive(Debug)]
pub struct Storage<D, F>(PhantomData<fn() -> (D, F)>);

/// The shape of a view.
pub trait Dimension: 'static {
    /// Its `VkImageViewType`.
    const VULKAN: i32;
    /// Whether a texel has several samples.
    const MULTISAMPLED: bool;
}

macro_rules! markers {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}
    )*};
}
use markers;

macro_rules! dimensions {
    ($($(#[$doc:meta])* $name:ident = $vulkan:literal, $multisampled:literal;)*) => {$(
        markers!($(#[$doc])* $name);

        impl Dimension for $name {
            const VULKAN: i32 = $vulkan;
            const MULTISAMPLED: bool = $multisampled;
        }
    )*};
}

dimensions! {
    /// `Texture1D`.
    D1 = 0, false;
    /// `Texture2D`.
    D2 = 1, false;
    /// `Texture3D`.
    D3 = 2, false;
    /// `TextureCube`.
    Cube = 3, false;
    /// `Texture1DArray`, which wgpu lacks.
    D1Array = 4, false;
    /// `Texture2DArray`.
    D2Array = 5, false;
    /// `TextureCubeArray`.
    CubeArray = 6, false;
    /// `Texture2DMS`.
    D2Multisampled = 1, true;
    /// `Texture2DMSArray`.
    D2MultisampledArray = 5, true;
}

markers! {
    /// Floats that every device can filter.
    Filterable
    /// Floats. As a binding it also takes [`Filterable`] and [`Depth`] formats.
    Float
    /// Depths. As a binding, a texture that the shader compares against.
    Depth
    /// Signed integers.
    Sint
    /// Unsigned integers.
    Uint
    /// A sampler that may interpolate. As a binding it also takes a [`NonFiltering`] one.
    Filtering
    /// A sampler that takes the nearest texel.
    NonFiltering
    /// `SamplerComparisonState`.
    Comparison
}

/// Says that a view or a sampler serves the binding `B`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not fit the binding `{B}`")]
pub trait Fits<B> {}

impl<D, F: Format<Texel: Fits<T>>, T> Fits<Sampled<D, T>> for View<D, F> {}
impl<D, F> Fits<Storage<D, F>> for View<D, F> {}

macro_rules! fits {
    ($($binding:ident: $($given:ident)*;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl Fits<$binding> for $given {}
    )*)*};
}

fits! {
    Filterable: Filterable;
    Float: Filterable Float Depth;
    Depth: Depth;
    Sint: Sint;
    Uint: Uint;
    Filtering: Filtering NonFiltering;
    NonFiltering: NonFiltering;
    Comparison: Comparison;
}
