//! The built-in object types: resources, streams, patches and queries.

use super::{Scalar, TypeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Object {
    pub kind: ObjectKind,
    /// The template's type argument; `uint` for a byte-address buffer; else `void`.
    pub element: TypeId,
    /// The template's number: samples, control points, ray flags or a pointer's alignment. 1 tells
    /// Direct3D 9's `sampler2D` from `vk::SampledTexture2D`.
    pub count: u32,
    /// How `element` is stored, if it is a matrix or an array of them.
    pub row_major: bool,
    pub norm: Norm,
}

/// `unorm` or `snorm` on a texel type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Norm {
    #[default]
    None,
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ObjectKind {
    Sampler,
    ComparisonSampler,
    Image(ImageShape),
    Buffer(BufferKind, Access),
    AccelerationStructure,
    RayQuery,
    /// In the IR a patch is an array of its control points.
    InputPatch,
    OutputPatch,
    Stream(Topology),
    /// `vk::BufferPointer`. In the IR and in memory it is a `uint64_t`.
    BufferPointer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Topology {
    Point,
    Line,
    Triangle,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum BufferKind {
    /// Also `cbuffer`, loose globals, push constants and shader records.
    Constant,
    /// Also `tbuffer`.
    Texture,
    Structured,
    Append,
    Consume,
    ByteAddress,
    /// What a `Buffer` or `RWBuffer` is declared as where the target has no texel buffers.
    Typed,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
    Subpass,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ImageShape {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub access: Access,
    /// It carries its own sampler: `vk::SampledTexture2D`, or DX9's `sampler2D`.
    pub combined: bool,
}

impl Access {
    pub fn writable(self) -> bool {
        !matches!(self, Access::Read)
    }

    fn prefix(self) -> &'static str {
        match self {
            Access::Read => "",
            Access::ReadWrite => "RW",
            Access::RasterizerOrdered => "RasterizerOrdered",
        }
    }
}

impl ImageShape {
    /// The coordinates within one layer.
    pub fn axes(self) -> u32 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Subpass => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    /// The coordinates, the layer included.
    pub fn coordinates(self) -> u32 {
        self.axes() + self.arrayed as u32
    }

    fn name(self) -> String {
        let base = match self.dimension {
            Dimension::D1 => "Texture1D",
            Dimension::D2 => "Texture2D",
            Dimension::D3 => "Texture3D",
            Dimension::Cube => "TextureCube",
            Dimension::Buffer => "Buffer",
            Dimension::Subpass => "SubpassInput",
        };
        let prefix = if self.combined { "vk::Sampled" } else { self.access.prefix() };
        let samples = if self.multisampled { "MS" } else { "" };
        format!("{prefix}{base}{samples}{}", if self.arrayed { "Array" } else { "" })
    }
}

impl Object {
    pub fn new(kind: ObjectKind, element: TypeId) -> Self {
        Object { kind, element, count: 0, row_major: false, norm: Norm::None }
    }

    /// A `Buffer` or `RWBuffer` as a storage buffer. A texel holds a matrix by rows.
    pub fn as_typed_buffer(self) -> Option<Object> {
        let ObjectKind::Image(ImageShape { dimension: Dimension::Buffer, access, .. }) = self.kind
        else {
            return None;
        };
        let kind = ObjectKind::Buffer(BufferKind::Typed, access);
        Some(Object { kind, row_major: true, ..self })
    }

    /// Direct3D 9's `sampler2D` and its kin.
    pub fn legacy_sampler(kind: ObjectKind) -> Self {
        Object { count: 1, ..Object::new(kind, TypeId::vector(Scalar::F32, 4)) }
    }

    pub fn is_legacy_sampler(self) -> bool {
        self.count == 1
            && matches!(self.kind, ObjectKind::Image(shape) if shape.combined && !shape.multisampled)
    }
}

impl ObjectKind {
    /// Whether a global of this kind is bound through a descriptor.
    pub fn is_resource(self) -> bool {
        use ObjectKind::*;
        matches!(self, Sampler | ComparisonSampler | Image(_) | Buffer(..) | AccelerationStructure)
    }

    /// The type's name, without template arguments.
    pub fn name(self) -> String {
        let fixed = match self {
            ObjectKind::Image(shape) => return shape.name(),
            ObjectKind::Buffer(BufferKind::Structured, access) => {
                return format!("{}StructuredBuffer", access.prefix());
            }
            ObjectKind::Buffer(BufferKind::ByteAddress, access) => {
                return format!("{}ByteAddressBuffer", access.prefix());
            }
            ObjectKind::Buffer(BufferKind::Typed, access) => {
                return format!("{}Buffer", access.prefix());
            }
            ObjectKind::Stream(topology) => return format!("{topology:?}Stream"),
            ObjectKind::Buffer(BufferKind::Constant, _) => "ConstantBuffer",
            ObjectKind::Buffer(BufferKind::Texture, _) => "TextureBuffer",
            ObjectKind::Buffer(BufferKind::Append, _) => "AppendStructuredBuffer",
            ObjectKind::Buffer(BufferKind::Consume, _) => "ConsumeStructuredBuffer",
            ObjectKind::Sampler => "SamplerState",
            ObjectKind::ComparisonSampler => "SamplerComparisonState",
            ObjectKind::AccelerationStructure => "RaytracingAccelerationStructure",
            ObjectKind::RayQuery => "RayQuery",
            ObjectKind::InputPatch => "InputPatch",
            ObjectKind::OutputPatch => "OutputPatch",
            ObjectKind::BufferPointer => "vk::BufferPointer",
        };
        fixed.to_owned()
    }
}
