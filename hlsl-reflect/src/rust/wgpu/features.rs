//! The device features that a module needs.

use hlsl_core::Stage;
use hlsl_core::reflection::{Count, Image, Resource, ResourceKind};

use super::super::Module;
use super::super::code::{Code, emit};
use super::super::vertex::Format;
use super::handles::Handles;
use crate::instructions::{DECORATE, ENTRY_POINT, EXECUTION_MODE, FUNCTION, MEMBER_DECORATE, walk};

/// SPIR-V capabilities with their features. Where wgpu renamed one, both names are listed.
const BY_CAPABILITY: &[(&str, &[&str])] = &[
    ("Float16", &["SHADER_F16"]),
    ("Float64", &["SHADER_F64"]),
    ("Int16", &["SHADER_I16"]),
    ("Int64", &["SHADER_INT64"]),
    ("Int64Atomics", &["SHADER_INT64_ATOMIC_ALL_OPS"]),
    ("AtomicFloat32AddEXT", &["SHADER_FLOAT32_ATOMIC"]),
    ("ClipDistance", &["CLIP_DISTANCES"]),
    ("GroupNonUniform", &["SUBGROUP"]),
    ("MultiView", &["MULTIVIEW"]),
    ("FragmentBarycentricKHR", &["SHADER_BARYCENTRICS"]),
    // Of what needs this capability, wgpu has only `SV_PrimitiveID`.
    ("Geometry", &["PRIMITIVE_INDEX", "SHADER_PRIMITIVE_INDEX"]),
];

/// The storage formats that every adapter can write.
#[rustfmt::skip]
const CORE_STORAGE_FORMATS: &[&str] = &[
    "Rgba8", "Rgba8Snorm", "Rgba8ui", "Rgba8i", "Rgba16ui", "Rgba16i", "Rgba16f", "R32ui", "R32i",
    "R32f", "Rg32ui", "Rg32i", "Rg32f", "Rgba32ui", "Rgba32i", "Rgba32f",
];

pub(super) fn write(code: &mut Code, module: &Module, handles: &Handles) {
    let mut names = Vec::new();
    // wgpu takes most indices that are not constant to be non-uniform.
    if handles.indexed_dynamically {
        names.push("SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING");
    }
    for_module(&mut names, module);
    for words in &module.words {
        for_code(&mut names, words);
    }
    for resource in &module.interface.resources {
        for_resource(&mut names, resource);
    }
    names.sort_unstable();
    names.dedup();
    emit!(
        code,
        "
        /// The features to ask of the device.
        pub fn required_features() -> wgpu::Features {{
            // By name, because releases of wgpu differ in which they have.
            let names: &[&str] = &{names:?};
            let known = names.iter().filter_map(|name| wgpu::Features::from_name(name));
            known.fold(wgpu::Features::empty(), |all, feature| all | feature)
        }}"
    );
}

fn for_module(names: &mut Vec<&str>, module: &Module) {
    let interface = module.interface;
    for (capability, features) in BY_CAPABILITY {
        if interface.capabilities.iter().any(|it| format!("{it:?}") == *capability) {
            names.extend(*features);
        }
    }
    if !interface.push_constants.is_empty() {
        names.extend(["IMMEDIATES", "PUSH_CONSTANTS"]);
    }
    let mut attributes = module.vertex_buffers.iter().flat_map(|buffer| &buffer.attributes);
    if attributes.any(|attribute| matches!(attribute.format, Format::Channels { bits: 64, .. })) {
        names.push("VERTEX_ATTRIBUTE_64BIT");
    }
}

/// What only the instructions show.
fn for_code(names: &mut Vec<&str>, words: &[u32]) {
    const VERTEX: u32 = 0;
    const EARLY_FRAGMENT_TESTS: u32 = 9;
    const DEPTH_GREATER: u32 = 14;
    const DEPTH_UNCHANGED: u32 = 16;
    const VOLATILE: u32 = 21;
    const COHERENT: u32 = 23;
    const BLEND_SOURCE: u32 = 32;
    let (mut entry_points, mut function) = (Vec::new(), 0);
    walk(words, &mut |opcode, operands, _| match (opcode, operands) {
        (ENTRY_POINT, &[model, id, ..]) => entry_points.push((model, id)),
        (EXECUTION_MODE, [_, EARLY_FRAGMENT_TESTS | DEPTH_GREATER..=DEPTH_UNCHANGED]) => {
            names.push("SHADER_EARLY_DEPTH_TEST")
        }
        (DECORATE, [_, BLEND_SOURCE, _]) => names.push("DUAL_SOURCE_BLENDING"),
        (DECORATE, [_, VOLATILE]) | (MEMBER_DECORATE, [_, _, VOLATILE]) => {
            names.push("MEMORY_DECORATION_VOLATILE");
        }
        (DECORATE, [_, COHERENT]) | (MEMBER_DECORATE, [_, _, COHERENT]) => {
            names.push("MEMORY_DECORATION_COHERENT");
        }
        (FUNCTION, &[_, id, ..]) => function = id,
        // The `OpGroupNonUniform` instructions. Any stage may call a function that is no entry point.
        (333..=366, _) => {
            let own = entry_points.iter().find(|entry| entry.1 == function);
            let has_vertex = entry_points.iter().any(|entry| entry.0 == VERTEX);
            names.push("SUBGROUP");
            let in_vertex = own.map_or(has_vertex, |entry| entry.0 == VERTEX);
            names.extend(in_vertex.then_some("SUBGROUP_VERTEX"));
        }
        _ => {}
    });
}

fn for_resource(names: &mut Vec<&str>, resource: &Resource) {
    let (is_storage, writable) = match &resource.kind {
        ResourceKind::Buffer(buffer) => (false, buffer.writable),
        ResourceKind::Image(image) => (image.storage, image.storage && image.writable),
        _ => (false, false),
    };
    if writable && resource.stages.contains(&Stage::Vertex) {
        names.push("VERTEX_WRITABLE_STORAGE");
    }
    if resource.count != Count::One {
        names.push("TEXTURE_BINDING_ARRAY");
        names.extend(is_storage.then_some("STORAGE_RESOURCE_BINDING_ARRAY"));
    }
    if let ResourceKind::Image(image @ Image { storage: true, format: Some(format), .. }) =
        &resource.kind
    {
        let format = format!("{format:?}");
        let both_ways = image.readable && image.writable && !format.starts_with("R32");
        if both_ways || !CORE_STORAGE_FORMATS.contains(&format.as_str()) {
            names.push("TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES");
        }
        if format.trim_end_matches("Snorm").ends_with("16") {
            names.push("TEXTURE_FORMAT_16BIT_NORM");
        }
    }
}
