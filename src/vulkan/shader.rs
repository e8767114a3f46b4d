//! A shader's pipeline layout and stages, described by tables.

use core::ffi::CStr;
use core::marker::PhantomData;

use bytemuck::Pod;

use super::{Requirements, SetInfo};
use crate::{Code, Shader};

/// What the `Shader` of a module with `host = ash` also implements.
pub trait VulkanShader: Shader {
    /// What all its variants share.
    const INFO: &'static ShaderInfo;

    /// The words to make this variant's shader module of.
    fn module_code(self) -> &'static [u32] {
        match self.code() {
            Code::Spirv(words) => words,
            Code::Wgsl(_) => unreachable!("Vulkan's shaders are SPIR-V"),
        }
    }
}

/// Says that a shader's pipeline layout has the set `S`.
#[diagnostic::on_unimplemented(message = "`{S}` is no set of the shader `{Self}`")]
pub trait Uses<S> {}

/// Says that a shader has a block of push constants that holds a `T`.
#[diagnostic::on_unimplemented(message = "`{T}` is no push constant block of the shader `{Self}`")]
pub trait Pushes<T: Pod> {
    /// The bytes of `T` to push, with the stages that Vulkan wants named for them.
    const RANGE: PushRange;
}

/// A shader's pipeline layout and needs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShaderInfo {
    /// Names the file.
    pub label: &'static CStr,
    /// In pipeline order.
    pub stages: &'static [StageInfo],
    /// From set 0, without gaps.
    pub sets: &'static [&'static SetInfo],
    /// No two share a stage or a byte.
    pub push_ranges: &'static [PushRange],
    /// What it asks of a device.
    pub requirements: &'static Requirements,
}

impl ShaderInfo {
    #[doc(hidden)]
    pub const fn __new(
        label: &'static CStr,
        stages: &'static [StageInfo],
        sets: &'static [&'static SetInfo],
        push_ranges: &'static [PushRange],
        requirements: &'static Requirements,
    ) -> Self {
        ShaderInfo { label, stages, sets, push_ranges, requirements }
    }
}

/// `VkPushConstantRange`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct PushRange {
    /// `VkShaderStageFlags`.
    pub stages: u32,
    /// In bytes.
    pub offset: u32,
    /// In bytes.
    pub size: u32,
}

/// One entry point, as a pipeline's stage.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct StageInfo {
    /// Its name in the module.
    pub name: &'static CStr,
    /// `VkShaderStageFlagBits`.
    pub stage: u32,
    /// What `[WaveSize]` asks for.
    pub subgroup_size: Option<u32>,
}

impl StageInfo {
    /// A `subgroup_size` of 0 is any.
    #[doc(hidden)]
    pub const fn __new(name: &'static CStr, stage: u32, subgroup_size: u32) -> Self {
        let subgroup_size = if subgroup_size == 0 { None } else { Some(subgroup_size) };
        StageInfo { name, stage, subgroup_size }
    }
}

/// Where an [`Entry`] may stand in a pipeline.
pub mod role {
    macro_rules! roles {
        ($($(#[$doc:meta])* $name:ident)*) => {$(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug)]
            pub enum $name {}
        )*};
    }

    roles! {
        /// A stage of a graphics pipeline.
        Graphics
        /// A compute kernel.
        Compute
        /// A ray generation, miss or callable shader, which is a shader group by itself.
        General
        /// Part of a hit group.
        ClosestHit
        /// Part of a hit group.
        AnyHit
        /// Part of a hit group, which it makes procedural.
        Intersection
    }
}

/// An entry point of the shader `S`, with its [`role`]. The constants of `host::stage` are these.
#[derive(Clone, Copy, Debug)]
pub struct Entry<S, Role> {
    shader: S,
    index: u32,
    role: PhantomData<Role>,
}

impl<S: VulkanShader, Role> Entry<S, Role> {
    #[doc(hidden)]
    pub const fn __new(index: u32) -> Self {
        Entry { shader: S::ALL[0], index, role: PhantomData }
    }

    /// The same entry point of another variant than the default.
    pub const fn variant(self, shader: S) -> Self {
        Entry { shader, ..self }
    }

    /// Its shader, or variant.
    pub const fn shader(self) -> S {
        self.shader
    }

    /// Its position in `host::stages`.
    pub const fn index(self) -> u32 {
        self.index
    }

    /// Its name, stage and subgroup size.
    pub fn info(self) -> &'static StageInfo {
        &S::INFO.stages[self.index as usize]
    }
}

impl<S: VulkanShader> Entry<S, role::Compute> {
    /// Every compute kernel of a shader.
    pub fn kernels(shader: S) -> impl Iterator<Item = Self> {
        const COMPUTE: u32 = 0x20;
        let kernels = (0..).zip(S::INFO.stages).filter(|(_, info)| info.stage == COMPUTE);
        kernels.map(move |(index, _)| Entry { shader, index, role: PhantomData })
    }
}
