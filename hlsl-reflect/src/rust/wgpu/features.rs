//! The device features that shaders need.

use hlsl_core::Stage;
use hlsl_core::reflection::{
    Capability, Count, FormatInfo, FormatKind, Image, ImageFormat, Need, Resource, ResourceKind,
};
use proc_macro2::TokenStream;
use quote::quote;

use crate::lists::insert_sorted;
use crate::rust::module::Module;
use crate::rust::vertex::{Attribute, Format};

/// SPIR-V capabilities with their features. Where wgpu renamed one, both names are listed.
const BY_CAPABILITY: &[(Capability, &[&str])] = &[
    (Capability::Float16, &["SHADER_F16"]),
    (Capability::Float64, &["SHADER_F64"]),
    (Capability::Int16, &["SHADER_I16"]),
    (Capability::Int64, &["SHADER_INT64"]),
    (Capability::Int64Atomics, &["SHADER_INT64_ATOMIC_ALL_OPS"]),
    (Capability::AtomicFloat32AddEXT, &["SHADER_FLOAT32_ATOMIC"]),
    (Capability::ClipDistance, &["CLIP_DISTANCES"]),
    (Capability::GroupNonUniform, &["SUBGROUP"]),
    (Capability::MultiView, &["MULTIVIEW"]),
    (Capability::FragmentBarycentricKHR, &["SHADER_BARYCENTRICS"]),
    // Of what needs this capability, wgpu has only `DrawIndex`.
    (Capability::DrawParameters, &["SHADER_DRAW_INDEX"]),
    (Capability::RayQueryKHR, &["EXPERIMENTAL_RAY_QUERY"]),
    (Capability::MeshShadingEXT, &["EXPERIMENTAL_MESH_SHADER"]),
    // Of what needs this capability, wgpu has only `SV_PrimitiveID`.
    (Capability::Geometry, &["PRIMITIVE_INDEX", "SHADER_PRIMITIVE_INDEX"]),
];

const BY_NEED: &[(Need, &str)] = &[
    (Need::EarlyDepthTest, "SHADER_EARLY_DEPTH_TEST"),
    (Need::DualSourceBlending, "DUAL_SOURCE_BLENDING"),
    (Need::CoherentMemory, "MEMORY_DECORATION_COHERENT"),
    (Need::VolatileMemory, "MEMORY_DECORATION_VOLATILE"),
    (Need::Subgroups, "SUBGROUP"),
    (Need::SubgroupsInVertexStage, "SUBGROUP_VERTEX"),
    (Need::TextureAtomics, "TEXTURE_ATOMIC"),
    (Need::PerVertexInputs, "SHADER_PER_VERTEX"),
    (Need::Printf, "DEBUG_PRINTF"),
    // wgpu takes most indices that are not constant to be non-uniform.
    (Need::DynamicHandleIndexing, "SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING"),
];

/// The storage formats that every adapter can write.
#[rustfmt::skip]
const CORE_STORAGE_FORMATS: &[ImageFormat] = {
    use ImageFormat::*;
    &[
        Rgba8, Rgba8Snorm, Rgba8ui, Rgba8i, Rgba16ui, Rgba16i, Rgba16f, R32ui, R32i, R32f, Rg32ui,
        Rg32i, Rg32f, Rgba32ui, Rgba32i, Rgba32f,
    ]
};

/// The function that gives what all of `shaders` need.
pub(super) fn required_features(shaders: &[&Module]) -> TokenStream {
    let mut all = Vec::new();
    for module in shaders {
        for_module(&mut all, module);
        for resource in &module.interface.resources {
            for_resource(&mut all, module, resource);
        }
    }
    let mut names = Vec::new();
    for &name in &all {
        insert_sorted(&mut names, name);
    }
    quote! {
        /// The features to ask of the device.
        pub fn required_features() -> wgpu::Features {
            // By name, because releases of wgpu differ in which they have.
            let names: &[&str] = &[#(#names),*];
            let known = names.iter().filter_map(|name| wgpu::Features::from_name(name));
            known.fold(wgpu::Features::empty(), |all, feature| all | feature)
        }
    }
}

fn for_module(names: &mut Vec<&str>, module: &Module) {
    let interface = module.interface;
    for (capability, features) in BY_CAPABILITY {
        if interface.capabilities.contains(capability) {
            names.extend_from_slice(features);
        }
    }
    for (need, feature) in BY_NEED {
        if interface.needs.contains(need) {
            names.push(feature);
        }
    }
    if interface.push_constants.iter().any(|block| block.slot.is_none()) {
        names.extend_from_slice(&["IMMEDIATES", "PUSH_CONSTANTS"]);
    }
    let is_wide = |it: &Attribute| matches!(it.format, Format::Channels { bits: 64, .. });
    if module.vertex_buffers.iter().any(|buffer| buffer.attributes.iter().any(is_wide)) {
        names.push("VERTEX_ATTRIBUTE_64BIT");
    }
}

fn for_resource(names: &mut Vec<&str>, module: &Module, resource: &Resource) {
    let writable = match &resource.kind {
        ResourceKind::Buffer(buffer) => buffer.writable,
        ResourceKind::Image(image) => image.storage && image.writable,
        _ => false,
    };
    if writable && resource.stages.contains(&Stage::Vertex) {
        names.push("VERTEX_WRITABLE_STORAGE");
    }
    if resource.count != Count::One {
        for_array(names, module, &resource.kind);
    }
    if let ResourceKind::Image(image @ Image { storage: true, format: Some(format), .. }) =
        &resource.kind
    {
        let info = FormatInfo::of(*format);
        let is_one_word = info.channels == 1 && info.bits == 32;
        let both_ways = image.readable && image.writable && !is_one_word;
        if both_ways || !CORE_STORAGE_FORMATS.contains(format) {
            names.push("TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES");
        }
        if info.bits == 64 {
            names.push("TEXTURE_INT64_ATOMIC");
        }
        if info.bits == 16 && matches!(info.kind, FormatKind::Unorm | FormatKind::Snorm) {
            names.push("TEXTURE_FORMAT_16BIT_NORM");
        }
    }
}

fn for_array(names: &mut Vec<&str>, module: &Module, kind: &ResourceKind) {
    match kind {
        ResourceKind::Buffer(_) => {
            names.extend_from_slice(&["BUFFER_BINDING_ARRAY", "STORAGE_RESOURCE_BINDING_ARRAY"]);
        }
        ResourceKind::Image(image) if image.storage => {
            names.extend_from_slice(&["TEXTURE_BINDING_ARRAY", "STORAGE_RESOURCE_BINDING_ARRAY"]);
            if module.interface.needs.contains(&Need::DynamicHandleIndexing) {
                names.push("STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING");
            }
        }
        ResourceKind::AccelerationStructure => names.push("ACCELERATION_STRUCTURE_BINDING_ARRAY"),
        _ => names.push("TEXTURE_BINDING_ARRAY"),
    }
}
