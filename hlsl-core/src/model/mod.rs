//! What a host must know of a module, in HLSL's own names and types.
//!
//! Plain data. `hlsl-reflect` also builds it from modules that other compilers made.

pub(crate) mod compare;
mod entry_points;
mod formats;
#[cfg(feature = "reload")]
mod numbers;
mod resources;
mod stored;
mod types;

use std::hash::{Hash, Hasher};

pub use entry_points::{EntryPoint, StageVariable};
pub use formats::{FormatInfo, FormatKind};
pub use resources::{
    Buffer, BufferKind, Count, Dimension, Image, PushConstants, Resource, ResourceKind,
    ShaderRecord,
};
pub use spirv::{Capability, ImageFormat};
pub use types::{BitField, Enum, Member, Scalar, Struct, Type};

pub use crate::base::options::Slot;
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
