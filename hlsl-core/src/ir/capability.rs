//! What each capability asks of a module.

use spirv::Capability;

use crate::base::options::Target;

/// A minor version that SPIR-V has not reached.
const NEVER: u8 = u8::MAX;

/// The newest minor version of SPIR-V that a target takes.
pub fn version_of(target: Target) -> u8 {
    match target {
        Target::Vulkan1_0 => 0,
        Target::Vulkan1_1 => 3,
        Target::Vulkan1_1Spirv1_4 => 4,
        Target::Vulkan1_2 | Target::Universal1_5 => 5,
        Target::Vulkan1_3 | Target::Vulkan1_4 => 6,
    }
}

/// The oldest minor version of SPIR-V in which a capability can be had.
pub fn least_version(capability: Capability) -> u8 {
    use Capability::*;
    match capability {
        GroupNonUniform
        | GroupNonUniformVote
        | GroupNonUniformArithmetic
        | GroupNonUniformBallot
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleRelative
        | GroupNonUniformClustered
        | GroupNonUniformQuad
        | GroupNonUniformPartitionedEXT => 3,
        VulkanMemoryModel => 3,
        RayTracingKHR | RayTracingOpacityMicromapEXT | MeshShadingEXT => 4,
        ShaderLayer | ShaderViewportIndex => 5,
        _ => 0,
    }
}

/// The extension that a capability needs under a minor version of SPIR-V.
pub fn extension(capability: Capability, version: u8) -> Option<&'static str> {
    use Capability::*;
    let (name, core_from) = match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", 3),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", 3),
        DeviceGroup => ("SPV_KHR_device_group", 3),
        MultiView => ("SPV_KHR_multiview", 3),
        DenormPreserve
        | DenormFlushToZero
        | SignedZeroInfNanPreserve
        | RoundingModeRTE
        | RoundingModeRTZ => ("SPV_KHR_float_controls", 4),
        ShaderNonUniform
        | RuntimeDescriptorArray
        | InputAttachmentArrayDynamicIndexing
        | UniformTexelBufferArrayDynamicIndexing
        | StorageTexelBufferArrayDynamicIndexing
        | UniformBufferArrayNonUniformIndexing
        | SampledImageArrayNonUniformIndexing
        | StorageBufferArrayNonUniformIndexing
        | StorageImageArrayNonUniformIndexing
        | InputAttachmentArrayNonUniformIndexing
        | UniformTexelBufferArrayNonUniformIndexing
        | StorageTexelBufferArrayNonUniformIndexing => ("SPV_EXT_descriptor_indexing", 5),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        VulkanMemoryModel | VulkanMemoryModelDeviceScope => ("SPV_KHR_vulkan_memory_model", 5),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", 6),
        DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked => {
            ("SPV_KHR_integer_dot_product", 6)
        }
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", NEVER),
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            ("SPV_KHR_compute_shader_derivatives", NEVER)
        }
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", NEVER),
        FragmentDensityEXT => ("SPV_EXT_fragment_invocation_density", NEVER),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", NEVER),
        FragmentShaderSampleInterlockEXT
        | FragmentShaderPixelInterlockEXT
        | FragmentShaderShadingRateInterlockEXT => ("SPV_EXT_fragment_shader_interlock", NEVER),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", NEVER),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", NEVER),
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", NEVER),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", NEVER),
        MeshShadingNV => ("SPV_NV_mesh_shader", NEVER),
        QuadControlKHR => ("SPV_KHR_quad_control", NEVER),
        RayQueryKHR => ("SPV_KHR_ray_query", NEVER),
        RayQueryPositionFetchKHR | RayTracingPositionFetchKHR => {
            ("SPV_KHR_ray_tracing_position_fetch", NEVER)
        }
        RayTracingKHR => ("SPV_KHR_ray_tracing", NEVER),
        RayTracingOpacityMicromapEXT => ("SPV_EXT_opacity_micromap", NEVER),
        RayTracingNV => ("SPV_NV_ray_tracing", NEVER),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", NEVER),
        ShaderClockKHR => ("SPV_KHR_shader_clock", NEVER),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", NEVER),
        ShaderViewportMaskNV => ("SPV_NV_viewport_array2", NEVER),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", NEVER),
        _ => return None,
    };
    (version < core_from).then_some(name)
}
