//! Glue for ash. It only fills in Vulkan's structs, so it needs no `unsafe`.

mod sets;

use hlsl_core::Stage;

use super::code::{Code, emit};
use super::{Module, PRELUDE, bindings};
use crate::Error;

pub(super) fn write(code: &mut Code, module: &Module) -> Result<(), Error> {
    code.gap();
    emit!(
        code,
        "/// Glue for ash.
        pub mod host {{
            {PRELUDE}
            use {}::vk;

            {}::__ash_descriptors!(vk);",
        module.names.krate("ash", 1),
        module.names.runtime(1),
    );
    write_shader(code, module);
    write_push_constants(code, module);
    write_specialization(code, module);
    write_vertex_input(code, module);
    sets::write(code, module, &bindings::by_set(module)?)?;
    code.lines("}");
    Ok(())
}

/// A constant expression for the union of `stages`.
fn stage_flags(stages: &[Stage]) -> String {
    let flags = stages.iter().map(|stage| match stage {
        Stage::Vertex => "VERTEX",
        Stage::Hull => "TESSELLATION_CONTROL",
        Stage::Domain => "TESSELLATION_EVALUATION",
        Stage::Geometry => "GEOMETRY",
        Stage::Amplification => "TASK_EXT",
        Stage::Mesh => "MESH_EXT",
        Stage::Pixel => "FRAGMENT",
        Stage::Compute => "COMPUTE",
        Stage::RayGeneration => "RAYGEN_KHR",
        Stage::Intersection => "INTERSECTION_KHR",
        Stage::AnyHit => "ANY_HIT_KHR",
        Stage::ClosestHit => "CLOSEST_HIT_KHR",
        Stage::Miss => "MISS_KHR",
        Stage::Callable => "CALLABLE_KHR",
        _ => "ALL",
    });
    let flags: Vec<String> = flags.map(|flag| format!("vk::ShaderStageFlags::{flag}")).collect();
    match &flags[..] {
        [] => "vk::ShaderStageFlags::empty()".to_owned(),
        [flag] => flag.clone(),
        _ => format!("vk::ShaderStageFlags::from_raw({}.as_raw())", flags.join(".as_raw() | ")),
    }
}

fn write_shader(code: &mut Code, module: &Module) {
    let (parameter, words) = match &module.names.variant {
        Some(key) => (format!("variant: super::{key}"), "variant.spirv()"),
        None => (String::new(), "super::SPIRV"),
    };
    let entries = &module.interface.entry_points;
    emit!(
        code,
        "
        /// Describes the shader module.
        pub fn shader_module_create_info({parameter}) -> vk::ShaderModuleCreateInfo<'static> {{
            vk::ShaderModuleCreateInfo::default().code({words})
        }}

        /// Describes each entry point of the module, in pipeline order.
        pub fn stages(module: vk::ShaderModule) -> [vk::PipelineShaderStageCreateInfo<'static>; {}] {{
            let stage = vk::PipelineShaderStageCreateInfo::default().module(module);
            [",
        entries.len(),
    );
    for entry in entries {
        emit!(code, "stage.stage({}).name(c{:?}),", stage_flags(&[entry.stage]), entry.name);
    }
    code.lines("]\n}");
}

fn write_push_constants(code: &mut Code, module: &Module) {
    let used =
        |block: &&bindings::PushBlock| !block.range.is_empty() && !block.block.stages.is_empty();
    let blocks: Vec<_> = module.push_blocks.iter().filter(used).collect();
    code.lines("\n/// The push constant ranges of the pipeline layout, one for each block.");
    emit!(code, "pub const PUSH_CONSTANT_RANGES: [vk::PushConstantRange; {}] = [", blocks.len());
    for block in blocks {
        emit!(
            code,
            "vk::PushConstantRange {{ stage_flags: {}, offset: {}, size: {} }},",
            stage_flags(&block.block.stages),
            block.range.start,
            block.range.len(),
        );
    }
    code.lines("];");
}

fn write_specialization(code: &mut Code, module: &Module) {
    let Some(record) = module.spec_constants else { return };
    let constants = &module.interface.spec_constants;
    // Stages from different files may give one id two meanings, which one map cannot hold.
    if constants.windows(2).any(|pair| pair[0].id == pair[1].id) {
        return;
    }
    emit!(
        code,
        "
        /// Gives the specialisation constants these values.
        pub fn specialization_info(values: &super::{}) -> vk::SpecializationInfo<'_> {{
            const ENTRIES: &[vk::SpecializationMapEntry] = &[",
        module.names.records[record],
    );
    for (constant, field) in constants.iter().zip(&module.records[record].fields) {
        emit!(
            code,
            "vk::SpecializationMapEntry {{ constant_id: {}, offset: {}, size: {} }},",
            constant.id,
            field.offset,
            constant.scalar.size(),
        );
    }
    emit!(
        code,
        "];
            vk::SpecializationInfo::default().map_entries(ENTRIES).data({}::bytemuck::bytes_of(values))
        }}",
        module.names.runtime(1),
    );
}

fn write_vertex_input(code: &mut Code, module: &Module) {
    if !module.interface.entry_points.iter().any(|entry| entry.stage == Stage::Vertex) {
        return;
    }
    let buffers = &module.vertex_buffers;
    code.lines("\n/// The vertex buffers, in the order of the entry point's parameters.");
    emit!(
        code,
        "pub const VERTEX_BINDINGS: [vk::VertexInputBindingDescription; {}] = [",
        buffers.len()
    );
    for (binding, buffer) in buffers.iter().enumerate() {
        emit!(
            code,
            "vk::VertexInputBindingDescription {{ binding: {binding}, stride: {}, \
                input_rate: vk::VertexInputRate::{} }},",
            buffer.stride,
            if buffer.is_per_instance(module) { "INSTANCE" } else { "VERTEX" },
        );
    }
    let count: usize = buffers.iter().map(|buffer| buffer.attributes.len()).sum();
    code.lines("];\n\n/// The attributes of all the vertex buffers.");
    emit!(code, "pub const VERTEX_ATTRIBUTES: [vk::VertexInputAttributeDescription; {count}] = [");
    for (binding, buffer) in buffers.iter().enumerate() {
        for attribute in &buffer.attributes {
            emit!(
                code,
                "vk::VertexInputAttributeDescription {{ location: {}, binding: {binding}, \
                    format: vk::Format::{}, offset: {} }},",
                attribute.location,
                attribute.format.vulkan_name(),
                attribute.offset,
            );
        }
    }
    code.lines(
        "];

        /// The pipeline's vertex input state.
        pub fn vertex_input_state() -> vk::PipelineVertexInputStateCreateInfo<'static> {
            vk::PipelineVertexInputStateCreateInfo::default()
                .vertex_binding_descriptions(&VERTEX_BINDINGS)
                .vertex_attribute_descriptions(&VERTEX_ATTRIBUTES)
        }",
    );
}
