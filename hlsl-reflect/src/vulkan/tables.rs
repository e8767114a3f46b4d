//! What Vulkan asks of a device for each of SPIR-V's capabilities and extensions, from the
//! specification's appendix on the SPIR-V environment. Where there is a choice, the core version is
//! taken over the extension.

use hlsl_core::reflection::Capability::{self, *};

/// A struct of features, by ash's name, with the minor version and the extensions that it needs.
pub(crate) struct Provider {
    pub structure: &'static str,
    pub minor_version: u32,
    pub extensions: &'static [&'static str],
}

const fn core(structure: &'static str, minor_version: u32) -> Provider {
    Provider { structure, minor_version, extensions: &[] }
}

/// Most extensions build on 1.1 or 1.2, and no device with one of them has less than 1.2.
const fn extension(structure: &'static str, extensions: &'static [&'static str]) -> Provider {
    Provider { structure, minor_version: 2, extensions }
}

pub(super) const V1_0: Provider = core("PhysicalDeviceFeatures", 0);
/// The struct itself came with 1.2.
pub(super) const V1_1: Provider = core("PhysicalDeviceVulkan11Features", 2);
pub(crate) const V1_2: Provider = core("PhysicalDeviceVulkan12Features", 2);
pub(super) const V1_3: Provider = core("PhysicalDeviceVulkan13Features", 3);

pub(crate) const ACCELERATION: Provider = extension(
    "PhysicalDeviceAccelerationStructureFeaturesKHR",
    &["VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations"],
);
pub(super) const ATOMIC_FLOAT: Provider =
    extension("PhysicalDeviceShaderAtomicFloatFeaturesEXT", &["VK_EXT_shader_atomic_float"]);
const BARYCENTRIC: Provider = extension(
    "PhysicalDeviceFragmentShaderBarycentricFeaturesKHR",
    &["VK_KHR_fragment_shader_barycentric"],
);
const CLOCK: Provider = extension("PhysicalDeviceShaderClockFeaturesKHR", &["VK_KHR_shader_clock"]);
const DENSITY: Provider =
    extension("PhysicalDeviceFragmentDensityMapFeaturesEXT", &["VK_EXT_fragment_density_map"]);
/// Khronos's extension has the same struct, and the SPIR-V extension says which of the two is meant.
const DERIVATIVES: Provider = extension("PhysicalDeviceComputeShaderDerivativesFeaturesNV", &[]);
const IMAGE_INT64: Provider = extension(
    "PhysicalDeviceShaderImageAtomicInt64FeaturesEXT",
    &["VK_EXT_shader_image_atomic_int64"],
);
const INTERLOCK: Provider = extension(
    "PhysicalDeviceFragmentShaderInterlockFeaturesEXT",
    &["VK_EXT_fragment_shader_interlock"],
);
pub(super) const MESH: Provider =
    extension("PhysicalDeviceMeshShaderFeaturesEXT", &["VK_EXT_mesh_shader"]);
pub(super) const MESH_NV: Provider =
    extension("PhysicalDeviceMeshShaderFeaturesNV", &["VK_NV_mesh_shader"]);
const MICROMAP: Provider = extension(
    "PhysicalDeviceOpacityMicromapFeaturesEXT",
    &["VK_EXT_opacity_micromap", "VK_KHR_synchronization2"],
);
pub(crate) const MUTABLE: Provider = extension(
    "PhysicalDeviceMutableDescriptorTypeFeaturesEXT",
    &["VK_EXT_mutable_descriptor_type"],
);
const POSITION_FETCH: Provider = extension(
    "PhysicalDeviceRayTracingPositionFetchFeaturesKHR",
    &["VK_KHR_ray_tracing_position_fetch"],
);
const QUAD_CONTROL: Provider = extension(
    "PhysicalDeviceShaderQuadControlFeaturesKHR",
    &["VK_KHR_shader_quad_control", "VK_KHR_shader_maximal_reconvergence"],
);
pub(super) const RAY_PIPELINE: Provider =
    extension("PhysicalDeviceRayTracingPipelineFeaturesKHR", &["VK_KHR_ray_tracing_pipeline"]);
const RAY_QUERY: Provider = extension("PhysicalDeviceRayQueryFeaturesKHR", &["VK_KHR_ray_query"]);
pub(super) const RECONVERGENCE: Provider = extension(
    "PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR",
    &["VK_KHR_shader_maximal_reconvergence"],
);
pub(super) const EARLY_AND_LATE: Provider = extension(
    "PhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD",
    &["VK_AMD_shader_early_and_late_fragment_tests"],
);
const SHADING_RATE: Provider =
    extension("PhysicalDeviceFragmentShadingRateFeaturesKHR", &["VK_KHR_fragment_shading_rate"]);
const STREAMS: Provider =
    extension("PhysicalDeviceTransformFeedbackFeaturesEXT", &["VK_EXT_transform_feedback"]);

/// A capability needs each of its rows. One without a row needs no feature.
#[rustfmt::skip]
pub(super) const FEATURES: &[(Capability, Provider, &str)] = &[
    (Geometry, V1_0, "geometry_shader"),
    (Tessellation, V1_0, "tessellation_shader"),
    (TessellationPointSize, V1_0, "shader_tessellation_and_geometry_point_size"),
    (GeometryPointSize, V1_0, "shader_tessellation_and_geometry_point_size"),
    (Float64, V1_0, "shader_float64"),
    (Int64, V1_0, "shader_int64"),
    (Int16, V1_0, "shader_int16"),
    (ImageGatherExtended, V1_0, "shader_image_gather_extended"),
    (StorageImageMultisample, V1_0, "shader_storage_image_multisample"),
    (ImageMSArray, V1_0, "shader_storage_image_multisample"),
    (UniformBufferArrayDynamicIndexing, V1_0, "shader_uniform_buffer_array_dynamic_indexing"),
    (SampledImageArrayDynamicIndexing, V1_0, "shader_sampled_image_array_dynamic_indexing"),
    (StorageBufferArrayDynamicIndexing, V1_0, "shader_storage_buffer_array_dynamic_indexing"),
    (StorageImageArrayDynamicIndexing, V1_0, "shader_storage_image_array_dynamic_indexing"),
    (ClipDistance, V1_0, "shader_clip_distance"),
    (CullDistance, V1_0, "shader_cull_distance"),
    (ImageCubeArray, V1_0, "image_cube_array"),
    (SampledCubeArray, V1_0, "image_cube_array"),
    (SampleRateShading, V1_0, "sample_rate_shading"),
    (InterpolationFunction, V1_0, "sample_rate_shading"),
    (SparseResidency, V1_0, "shader_resource_residency"),
    (MinLod, V1_0, "shader_resource_min_lod"),
    (StorageImageReadWithoutFormat, V1_0, "shader_storage_image_read_without_format"),
    (StorageImageWriteWithoutFormat, V1_0, "shader_storage_image_write_without_format"),
    (MultiViewport, V1_0, "multi_viewport"),
    (DrawParameters, V1_1, "shader_draw_parameters"),
    (MultiView, V1_1, "multiview"),
    (VariablePointersStorageBuffer, V1_1, "variable_pointers_storage_buffer"),
    (VariablePointers, V1_1, "variable_pointers_storage_buffer"),
    (VariablePointers, V1_1, "variable_pointers"),
    (StorageBuffer16BitAccess, V1_1, "storage_buffer16_bit_access"),
    (UniformAndStorageBuffer16BitAccess, V1_1, "uniform_and_storage_buffer16_bit_access"),
    (StoragePushConstant16, V1_1, "storage_push_constant16"),
    (StorageInputOutput16, V1_1, "storage_input_output16"),
    (Float16, V1_2, "shader_float16"),
    (Int8, V1_2, "shader_int8"),
    (StorageBuffer8BitAccess, V1_2, "storage_buffer8_bit_access"),
    (UniformAndStorageBuffer8BitAccess, V1_2, "uniform_and_storage_buffer8_bit_access"),
    (StoragePushConstant8, V1_2, "storage_push_constant8"),
    (Int64Atomics, V1_2, "shader_buffer_int64_atomics"),
    (ShaderViewportIndex, V1_2, "shader_output_viewport_index"),
    (ShaderLayer, V1_2, "shader_output_layer"),
    (RuntimeDescriptorArray, V1_2, "runtime_descriptor_array"),
    (InputAttachmentArrayDynamicIndexing, V1_2, "shader_input_attachment_array_dynamic_indexing"),
    (UniformTexelBufferArrayDynamicIndexing, V1_2, "shader_uniform_texel_buffer_array_dynamic_indexing"),
    (StorageTexelBufferArrayDynamicIndexing, V1_2, "shader_storage_texel_buffer_array_dynamic_indexing"),
    (UniformBufferArrayNonUniformIndexing, V1_2, "shader_uniform_buffer_array_non_uniform_indexing"),
    (SampledImageArrayNonUniformIndexing, V1_2, "shader_sampled_image_array_non_uniform_indexing"),
    (StorageBufferArrayNonUniformIndexing, V1_2, "shader_storage_buffer_array_non_uniform_indexing"),
    (StorageImageArrayNonUniformIndexing, V1_2, "shader_storage_image_array_non_uniform_indexing"),
    (InputAttachmentArrayNonUniformIndexing, V1_2, "shader_input_attachment_array_non_uniform_indexing"),
    (UniformTexelBufferArrayNonUniformIndexing, V1_2, "shader_uniform_texel_buffer_array_non_uniform_indexing"),
    (StorageTexelBufferArrayNonUniformIndexing, V1_2, "shader_storage_texel_buffer_array_non_uniform_indexing"),
    (VulkanMemoryModel, V1_2, "vulkan_memory_model"),
    (VulkanMemoryModelDeviceScope, V1_2, "vulkan_memory_model_device_scope"),
    (PhysicalStorageBufferAddresses, V1_2, "buffer_device_address"),
    (DemoteToHelperInvocation, V1_3, "shader_demote_to_helper_invocation"),
    (DotProduct, V1_3, "shader_integer_dot_product"),
    (AtomicFloat32AddEXT, ATOMIC_FLOAT, "shader_buffer_float32_atomic_add"),
    (AtomicFloat64AddEXT, ATOMIC_FLOAT, "shader_buffer_float64_atomic_add"),
    (ComputeDerivativeGroupQuadsKHR, DERIVATIVES, "compute_derivative_group_quads"),
    (ComputeDerivativeGroupLinearKHR, DERIVATIVES, "compute_derivative_group_linear"),
    (FragmentBarycentricKHR, BARYCENTRIC, "fragment_shader_barycentric"),
    (FragmentDensityEXT, DENSITY, "fragment_density_map"),
    (FragmentShaderSampleInterlockEXT, INTERLOCK, "fragment_shader_sample_interlock"),
    (FragmentShaderPixelInterlockEXT, INTERLOCK, "fragment_shader_pixel_interlock"),
    (FragmentShaderShadingRateInterlockEXT, INTERLOCK, "fragment_shader_shading_rate_interlock"),
    (FragmentShadingRateKHR, SHADING_RATE, "pipeline_fragment_shading_rate"),
    (GeometryStreams, STREAMS, "geometry_streams"),
    (Int64ImageEXT, IMAGE_INT64, "shader_image_int64_atomics"),
    (MeshShadingEXT, MESH, "mesh_shader"),
    (MeshShadingNV, MESH_NV, "mesh_shader"),
    (QuadControlKHR, QUAD_CONTROL, "shader_quad_control"),
    (RayQueryKHR, RAY_QUERY, "ray_query"),
    (RayTracingKHR, RAY_PIPELINE, "ray_tracing_pipeline"),
    (RayQueryPositionFetchKHR, POSITION_FETCH, "ray_tracing_position_fetch"),
    (RayTracingPositionFetchKHR, POSITION_FETCH, "ray_tracing_position_fetch"),
    (RayTracingOpacityMicromapEXT, MICROMAP, "micromap"),
    (ShaderClockKHR, CLOCK, "shader_subgroup_clock"),
    (ShaderClockKHR, CLOCK, "shader_device_clock"),
];

/// The minor version that has a SPIR-V extension, and the extensions of Vulkan's that it needs
/// beyond those of its capabilities' features.
#[rustfmt::skip]
pub(super) const EXTENSIONS: &[(&str, u32, &[&str])] = &[
    ("SPV_KHR_device_group", 1, &[]),
    ("SPV_KHR_storage_buffer_storage_class", 1, &[]),
    ("SPV_KHR_float_controls", 2, &[]),
    ("SPV_KHR_non_semantic_info", 0, &["VK_KHR_shader_non_semantic_info"]),
    ("SPV_KHR_compute_shader_derivatives", 1, &["VK_KHR_compute_shader_derivatives"]),
    ("SPV_KHR_post_depth_coverage", 0, &["VK_EXT_post_depth_coverage"]),
    ("SPV_EXT_descriptor_indexing", 2, &[]),
    ("SPV_EXT_fragment_fully_covered", 1, &["VK_EXT_conservative_rasterization"]),
    ("SPV_EXT_shader_stencil_export", 0, &["VK_EXT_shader_stencil_export"]),
    ("SPV_EXT_shader_viewport_index_layer", 0, &["VK_EXT_shader_viewport_index_layer"]),
    ("SPV_GOOGLE_decorate_string", 0, &["VK_GOOGLE_decorate_string"]),
    ("SPV_GOOGLE_hlsl_functionality1", 0, &["VK_GOOGLE_hlsl_functionality1"]),
    ("SPV_GOOGLE_user_type", 0, &["VK_GOOGLE_user_type"]),
    ("SPV_NV_compute_shader_derivatives", 1, &["VK_NV_compute_shader_derivatives"]),
    ("SPV_NV_ray_tracing", 1, &["VK_NV_ray_tracing"]),
    ("SPV_NV_shader_subgroup_partitioned", 1, &["VK_NV_shader_subgroup_partitioned"]),
    ("SPV_NV_viewport_array2", 0, &["VK_NV_viewport_array2"]),
];
