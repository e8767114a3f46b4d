//! What a host must know of a module, in HLSL's own names and types.
//!
//! Plain data. `hlsl-reflect` also builds it from modules that other compilers made.

pub(crate) mod compare;
mod formats;
#[cfg(feature = "reload")]
mod numbers;
mod stored;

use std::hash::{Hash, Hasher};

pub use formats::{FormatInfo, FormatKind};
pub use spirv::{Capability, ImageFormat};

pub use crate::base::options::Slot;
use crate::base::options::Stage;
use crate::base::source::{Loc, Place};

/// Everything that a host binds, feeds or reads.
#[derive(Clone, PartialEq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Interface {
    /// In pipeline order.
    pub entry_points: Vec<EntryPoint>,
    /// The descriptors that the module declares, in declaration order.
    pub resources: Vec<Resource>,
    /// The push constant blocks: at most one for each stage.
    pub push_constants: Vec<PushConstants>,
    /// The blocks that ray-tracing stages read from the shader binding table.
    pub shader_records: Vec<ShaderRecord>,
    /// The specialisation constants.
    pub spec_constants: Vec<SpecConstant>,
    /// What [`Type::Struct`] indexes; a struct follows those it contains. One HLSL struct appears
    /// once for each distinct layout that it has, under the same name.
    pub structs: Vec<Struct>,
    /// What [`Type::Enum`] indexes.
    pub enums: Vec<Enum>,
    /// The `static const` scalars and vectors at file scope. A shared header adds its arrays, and
    /// its macros that are numbers.
    pub constants: Vec<Constant>,
    /// The name of every resource and struct that the source declares, used or not.
    #[cfg_attr(feature = "reload", serde(skip))]
    pub declared_names: Vec<String>,
    /// The structs that `Load<T>`, `Store<T>` and their `vk::RawBuffer…` kin move.
    pub raw_structs: Vec<usize>,
    /// What each [`Type::Pointer`] points to.
    pub pointees: Vec<Pointee>,
    /// Each sampler with each image that it samples, in ascending order.
    pub sampler_pairs: Vec<SamplerPair>,
    /// What the code asks of a device that no capability says, in ascending order.
    pub needs: Vec<Need>,
    /// The SPIR-V capabilities that the module declares, or for WGSL those that match what it uses.
    #[cfg_attr(feature = "reload", serde(with = "numbers::capabilities"))]
    pub capabilities: Vec<Capability>,
    /// Those of inline SPIR-V that are newer than [`Capability`].
    pub unknown_capabilities: Vec<u32>,
    /// The SPIR-V extensions that the module declares.
    pub extensions: Vec<String>,
    /// The minor version of SPIR-V.
    pub spirv_minor_version: u8,
}

impl Interface {
    /// The minor version of the first Vulkan that takes its version of SPIR-V.
    pub fn vulkan_minor_version(&self) -> u32 {
        match self.spirv_minor_version {
            0 => 0,
            1..=3 => 1,
            4 | 5 => 2,
            _ => 3,
        }
    }

    /// What a [`Type::Pointer`] of this name points to.
    pub fn pointee(&self, name: &str) -> Option<&Type> {
        self.pointees.iter().find(|pointee| pointee.name == name).map(|pointee| &pointee.ty)
    }
}

/// Something that a device must support, beyond a module's capabilities and extensions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Need {
    /// `[earlydepthstencil]`, or a depth output that promises a direction.
    EarlyDepthTest,
    /// An output with `[[vk::index]]`.
    DualSourceBlending,
    /// `globallycoherent`.
    CoherentMemory,
    /// A variable that is decorated `Volatile`.
    VolatileMemory,
    /// Wave or quad operations.
    Subgroups,
    /// The same in a vertex shader.
    SubgroupsInVertexStage,
    /// An array of images or samplers, or in WGSL of buffers, has an index that is no constant.
    DynamicHandleIndexing,
    /// A vector in a buffer is aligned only as its scalars are.
    RelaxedBlockLayout,
    /// Buffers have the scalar layout, or Direct3D's.
    ScalarBlockLayout,
    /// Specialisation constants give `numthreads`.
    SpecializedWorkgroupSize,
    /// Atomic operations on a texture, in WGSL.
    TextureAtomics,
    /// `GetAttributeAtVertex`, in WGSL.
    PerVertexInputs,
    /// `printf`, in WGSL.
    Printf,
}

/// A sampler and an image that meet in one sample.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub struct SamplerPair {
    /// Where the sampler is bound.
    pub sampler: Slot,
    /// Where the image is bound.
    pub image: Slot,
}

/// The target of a `vk::BufferPointer`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Pointee {
    /// What [`Type::Pointer`] calls it.
    pub name: String,
    /// Its type, which may hold pointers to itself.
    pub ty: Type,
}

/// What the source says of a declaration, for people. Any two are equal, so that a comment never
/// makes two types or resources differ.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct About {
    /// The lines of its `///` comment, without the slashes.
    #[cfg_attr(feature = "reload", serde(skip))]
    pub doc: String,
    /// Its type as HLSL spells it. Empty for a struct or an enum.
    pub hlsl_type: String,
    /// In the program that it was described from.
    #[cfg_attr(feature = "reload", serde(skip))]
    pub(crate) loc: Loc,
    /// The file of a struct or an enum, and the byte at which it is declared.
    #[cfg_attr(feature = "reload", serde(skip))]
    pub(crate) place: Place,
}

impl About {
    /// Whether two structs or enums of one interface are declared in one place, or both in none.
    pub fn is_same_declaration(&self, other: &About) -> bool {
        self.place == other.place
    }
}

impl PartialEq for About {
    fn eq(&self, _: &About) -> bool {
        true
    }
}

impl Eq for About {}

impl Hash for About {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// A scalar as it lies in memory. Minimum-precision types are their 32-bit kin.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Scalar {
    /// Four bytes; any bit set is true.
    Bool,
    /// `int16_t`.
    I16,
    /// `uint16_t`.
    U16,
    /// `int`.
    I32,
    /// `uint`.
    U32,
    /// `int64_t`.
    I64,
    /// `uint64_t`.
    U64,
    /// `float16_t`.
    F16,
    /// `float`.
    #[default]
    F32,
    /// `double`.
    F64,
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Scalar::I16 | Scalar::U16 | Scalar::F16 => 2,
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => 4,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 8,
        }
    }
}

/// A type with its layout.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Type {
    /// A scalar, or a vector or matrix of one element.
    Scalar(Scalar),
    /// Two to four adjacent scalars.
    Vector(Scalar, u32),
    /// HLSL's `scalarRxC`.
    Matrix {
        /// The element.
        scalar: Scalar,
        /// HLSL's rows.
        rows: u32,
        /// HLSL's columns.
        columns: u32,
        /// In HLSL's sense: memory holds one row after another.
        row_major: bool,
        /// Bytes from one stored row or column to the next.
        stride: u32,
    },
    /// An array.
    Array {
        /// The element.
        element: Box<Type>,
        /// `None` where the buffer's size decides.
        count: Option<u32>,
        /// Bytes from one element to the next.
        stride: u32,
    },
    /// An index into [`Interface::structs`].
    Struct(usize),
    /// An index into [`Interface::enums`].
    Enum(usize),
    /// A `vk::BufferPointer`: eight bytes. It names one of [`Interface::pointees`].
    Pointer(String),
}

impl Type {
    /// The type within all of an array's dimensions; any other type itself.
    pub fn innermost(&self) -> &Type {
        let mut ty = self;
        while let Type::Array { element, .. } = ty {
            ty = element;
        }
        ty
    }
}

impl Default for Type {
    fn default() -> Self {
        Type::Scalar(Scalar::F32)
    }
}

/// A struct under one layout.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Struct {
    /// As HLSL spells it, with namespaces and template arguments. A `cbuffer` or `tbuffer` has its
    /// own name, and loose globals have `$Globals`.
    pub name: String,
    /// In declaration order, which `packoffset` can make differ from the order of offsets.
    pub members: Vec<Member>,
    /// In bytes. The DX layout adds no tail padding: a later member may start right here.
    pub size: u32,
    /// The alignment that the layout gives it, in bytes.
    pub align: u32,
    /// What the source says of it.
    pub about: About,
}

impl Struct {
    /// Whether the two lie alike in memory. The alignment alone changes no byte.
    pub(crate) fn has_bytes_of(&self, other: &Struct) -> bool {
        self.size == other.size && self.members == other.members
    }
}

/// A member of a [`Struct`].
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Member {
    /// A base class has the name of its type, and a word of bit-fields that of the first.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// In bytes. Under the DX layout an array or matrix ends with its last scalar.
    pub size: u32,
    /// Whether this is a base class.
    pub is_base: bool,
    /// The bit-fields that share this integer, if it holds any.
    pub bit_fields: Vec<BitField>,
    /// The initialiser of a uniform, as its `size` bytes in memory. The shader ignores it.
    pub initial: Option<Vec<u8>>,
    /// What the source says of it.
    pub about: About,
}

/// A bit-field within a [`Member`].
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BitField {
    /// Its name.
    pub name: String,
    /// An integer or an enum.
    pub ty: Type,
    /// Its lowest bit.
    pub offset: u32,
    /// In bits.
    pub width: u32,
}

/// An HLSL enum.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Enum {
    /// With its namespaces; empty if it has no name.
    pub name: String,
    /// The underlying integer.
    pub scalar: Scalar,
    /// Names and values.
    pub variants: Vec<(String, i64)>,
    /// What the source says of it.
    pub about: About,
}

/// A constant known at compile time.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Constant {
    /// With its namespaces.
    pub name: String,
    /// A scalar, vector or enum; in a shared header also an array of those.
    pub ty: Type,
    /// The bits of each scalar, zero-extended.
    pub bits: Vec<u64>,
    /// What the source says of it.
    pub about: About,
}

/// A constant that the host may set when it makes a pipeline.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its name.
    pub name: String,
    /// Its `constant_id`.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of its default value, zero-extended.
    pub default: u64,
    /// What the source says of it.
    pub about: About,
}

/// A push constant block.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PushConstants {
    /// The variable's name.
    pub name: String,
    /// An index into [`Interface::structs`].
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
    /// An index into [`Interface::structs`].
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
    #[cfg_attr(feature = "reload", serde(with = "numbers::format"))]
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

/// One entry point of the module.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name in the module.
    pub name: String,
    /// The name that it would have had, where WGSL reserves that word.
    pub reserved_name: Option<String>,
    /// Its stage.
    pub stage: Stage,
    /// `numthreads`, in the stages that have it.
    pub workgroup_size: Option<[u32; 3]>,
    /// The inputs that have locations, in declaration order, unused ones included.
    pub inputs: Vec<StageVariable>,
    /// The outputs that have locations, in declaration order.
    pub outputs: Vec<StageVariable>,
    /// What `[WaveSize]` asks for, if it allows only one size.
    pub subgroup_size: Option<u32>,
    /// The bytes of `groupshared` memory, as WebGPU counts them. Only the compiler fills this.
    pub shared_memory: u32,
    /// What the source says of it.
    pub about: About,
}

impl EntryPoint {
    /// An entry point without inputs or outputs.
    pub fn new(name: impl Into<String>, stage: Stage) -> Self {
        EntryPoint {
            name: name.into(),
            reserved_name: None,
            stage,
            workgroup_size: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            subgroup_size: None,
            shared_memory: 0,
            about: About::default(),
        }
    }
}

/// An input or output that has a location.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct StageVariable {
    /// The parameter's or member's own name.
    pub name: String,
    /// The parameter that it is, or is part of; empty for the return value.
    pub parameter: String,
    /// The name of that parameter's type, if it is a struct.
    pub parameter_struct: Option<String>,
    /// As written, with its index; empty if it has none.
    pub semantic: String,
    /// Its first location. A matrix takes one for each stored row or column, an array one for each element.
    pub location: u32,
    /// A scalar, vector, matrix or array, packed tightly.
    pub ty: Type,
    /// Whether it is a vertex input that is declared column-major, and whose locations hold rows.
    pub ignores_order: bool,
    /// What the source says of it.
    pub about: About,
    /// What the source says of `parameter_struct`.
    pub about_struct: About,
}
