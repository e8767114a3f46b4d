//! What a host binds or pushes.

use spirv::ImageFormat;

use super::{About, Scalar, Slot, Type};
use crate::base::options::Stage;

/// A push constant block.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PushConstants {
    /// The variable's name.
    pub name: String,
    /// An index into [`Interface::structs`](super::Interface::structs).
    pub contents: usize,
    /// The stages that use it.
    pub stages: Vec<Stage>,
    /// The uniform buffer that stands in for it, where the host has no push constants. It has a set
    /// of its own, after all others, and every block of a module has the same.
    pub slot: Option<Slot>,
    /// What the source says of it.
    pub about: About,
}

/// A block with `[[vk::shader_record_ext]]`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ShaderRecord {
    /// The variable's name.
    pub name: String,
    /// An index into [`Interface::structs`](super::Interface::structs).
    pub contents: usize,
    /// The stages that use it.
    pub stages: Vec<Stage>,
}

/// One descriptor binding.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Resource {
    /// The variable's name. A part of a global struct or flattened array is `a.b` or `a[1]`.
    pub name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding within the set.
    pub binding: u32,
    /// What is bound.
    pub kind: ResourceKind,
    /// How many are bound.
    pub count: Count,
    /// The binding, in the same set, of the four-byte buffer `NAME@count`.
    pub counter_binding: Option<u32>,
    /// The stages that use it; none if it is kept only by `-fspv-preserve-bindings`.
    pub stages: Vec<Stage>,
    /// What the source says of it.
    pub about: About,
}

impl Resource {
    /// Its set and binding.
    pub fn slot(&self) -> Slot {
        Slot { set: self.set, binding: self.binding }
    }
}

/// How many descriptors a binding holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Count {
    /// Not an array.
    #[default]
    One,
    /// An array, with all its dimensions multiplied.
    Array(u32),
    /// An array whose size the host chooses.
    Unbounded,
}

/// What a [`Resource`] binds.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ResourceKind {
    /// A uniform or storage buffer.
    Buffer(Buffer),
    /// A texture, storage image, texel buffer or subpass input.
    Image(Image),
    /// `SamplerState`.
    #[default]
    Sampler,
    /// `SamplerComparisonState`.
    ComparisonSampler,
    /// `RaytracingAccelerationStructure`.
    AccelerationStructure,
}

/// A buffer binding.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Buffer {
    /// Which HLSL type it is.
    pub kind: BufferKind,
    /// Whether the shader may write it.
    pub writable: bool,
    /// A struct for `Constant` and `Texture`; otherwise an array without a count.
    pub contents: Type,
}

/// The HLSL type of a [`Buffer`]. All but `Constant` are storage buffers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum BufferKind {
    /// `cbuffer`, `ConstantBuffer` or loose globals.
    #[default]
    Constant,
    /// `tbuffer` or `TextureBuffer`.
    Texture,
    /// `StructuredBuffer` or its writable forms.
    Structured,
    /// `AppendStructuredBuffer`.
    Append,
    /// `ConsumeStructuredBuffer`.
    Consume,
    /// `ByteAddressBuffer` or its writable forms.
    ByteAddress,
    /// `Buffer` or `RWBuffer`, for a host that has no texel buffers. Its elements are packed tightly.
    Typed,
}

/// An image binding.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Image {
    /// Its shape.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples a texel.
    pub multisampled: bool,
    /// The type of a texel's channels.
    pub scalar: Scalar,
    /// Whether it is a storage image (`RW…`).
    pub storage: bool,
    /// Whether the module lets a storage image be read.
    pub readable: bool,
    /// Whether the module lets a storage image be written.
    pub writable: bool,
    /// Whether atomic operations change it.
    pub atomic: bool,
    /// The module's image format; `None` is `Unknown`.
    #[cfg_attr(feature = "reload", serde(with = "super::numbers::format"))]
    pub format: Option<ImageFormat>,
    /// Whether the shader compares against it, which makes it a depth texture.
    pub compared: bool,
    /// Whether the shader uses it with a sampler.
    pub sampled: bool,
    /// Whether one variable holds the image and its sampler.
    pub combined: bool,
    /// The index of a subpass input.
    pub input_attachment: Option<u32>,
    /// Whether `format` follows from the element, for want of a stated one.
    pub format_is_guessed: bool,
    /// Whether the element is `unorm` or `snorm`.
    pub normalized: bool,
}

/// The shape of an [`Image`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Dimension {
    /// `Texture1D`.
    D1,
    /// `Texture2D`.
    #[default]
    D2,
    /// `Texture3D`.
    D3,
    /// `TextureCube`.
    Cube,
    /// `Buffer`.
    Buffer,
    /// `SubpassInput`.
    Subpass,
}
