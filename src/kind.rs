//! Markers for what a [`Binding`](crate::Binding) binds and what a [`Typed`](crate::Typed) holds.

use core::marker::PhantomData;

/// The kinds that are buffers.
pub trait Buffer: sealed::Sealed {
    /// The buffer's one struct, or each element of its array.
    type Element;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! buffers {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<T>(PhantomData<fn() -> T>);

        impl<T> sealed::Sealed for $name<T> {}

        impl<T> Buffer for $name<T> {
            type Element = T;
        }
    )*};
}

buffers! {
    /// A uniform buffer: `cbuffer`, `ConstantBuffer<T>` or the loose globals.
    Uniform
    /// A storage buffer. As a binding, one that is only read: `StructuredBuffer<T>`,
    /// `ByteAddressBuffer` (of `u32`), `tbuffer` or `TextureBuffer<T>`.
    Storage
    /// `RWStructuredBuffer<T>`, or `RWByteAddressBuffer` (of `u32`).
    RwStorage
    /// `AppendStructuredBuffer<T>`.
    Append
    /// `ConsumeStructuredBuffer<T>`.
    Consume
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        #[non_exhaustive]
        pub struct $name;
    )*};
}

handles! {
    /// The four-byte storage buffer that counts the elements of another.
    Counter
    /// `Texture2D` and its kin.
    Texture
    /// `RWTexture2D` and its kin.
    StorageImage
    /// `Buffer<T>`.
    TexelBuffer
    /// `RWBuffer<T>`.
    StorageTexelBuffer
    /// `SubpassInput`.
    InputAttachment
    /// `SamplerState`.
    Sampler
    /// `SamplerComparisonState`.
    ComparisonSampler
    /// A texture and a sampler in one descriptor.
    CombinedImageSampler
    /// `RaytracingAccelerationStructure`.
    AccelerationStructure
}
