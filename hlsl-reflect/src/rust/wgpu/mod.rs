//! Glue for wgpu.
//!
//! It names only what is the same in every release of wgpu that the tests use. Pipeline and
//! pipeline layout descriptors change with most releases, so users write those, from these parts.

mod features;
mod groups;
mod handles;

use super::code::{Code, emit};
use super::names::{Scope, quoted};
use super::structs::field_idents;
use super::{Module, PRELUDE, bindings};
use crate::Error;
use handles::Handles;
use hlsl_core::reflection::Scalar;

pub(super) fn write(code: &mut Code, module: &Module) -> Result<(), Error> {
    code.gap();
    emit!(code, "/// Glue for wgpu.\npub mod host {{\n{PRELUDE}");
    emit!(code, "use {} as wgpu;", module.names.krate("wgpu", 1));
    write_buffer_types(code, module);
    write_shader_module(code, module);
    let handles = Handles::of(&module.words);
    features::write(code, module, &handles);
    let immediate_size = module.push_blocks.iter().map(|block| block.contents.size()).max();
    emit!(
        code,
        "
        /// The bytes of immediates (push constants) that the layout and the device's limits must allow.
        pub const IMMEDIATE_SIZE: u32 = {};",
        immediate_size.unwrap_or(0),
    );
    write_overrides(code, module);
    write_vertex_buffers(code, module)?;
    groups::write(code, module, &handles, &bindings::by_set(module)?)?;
    code.lines("}");
    Ok(())
}

/// Only the types that this shader can bind, since rustc checks each for every module.
fn write_buffer_types(code: &mut Code, module: &Module) {
    let buffers = || module.descriptors.iter().filter(|descriptor| descriptor.element.is_some());
    let wanted = [
        ("uniform", buffers().any(|buffer| buffer.is_uniform())),
        ("storage", buffers().any(|buffer| !buffer.is_uniform())),
        ("counted", buffers().any(|buffer| buffer.resource.counter_binding.is_some())),
    ];
    for (kind, _) in wanted.iter().filter(|(_, wanted)| *wanted) {
        emit!(code, "\n{}::__wgpu_buffer!({kind}, wgpu);", module.names.runtime(1));
    }
}

fn write_shader_module(code: &mut Code, module: &Module) {
    let (parameter, argument, words) = match &module.names.variant {
        Some(key) => (format!("variant: super::{key}"), "variant", "variant.spirv()"),
        None => (String::new(), "", "super::SPIRV"),
    };
    let entries: Vec<&str> = module.interface.entry_points.iter().map(|e| &*e.name).collect();
    emit!(
        code,
        "
        /// Describes the shader module. wgpu needs its `spirv` feature for this.
        pub fn shader_module_descriptor({parameter}) -> wgpu::ShaderModuleDescriptor<'static> {{
            wgpu::ShaderModuleDescriptor {{
                label: Some({:?}),
                source: wgpu::ShaderSource::SpirV({words}.into()),
            }}
        }}

        /// Makes the shader module.
        pub fn create_shader_module(device: &wgpu::Device, {parameter}) -> wgpu::ShaderModule {{
            device.create_shader_module(shader_module_descriptor({argument}))
        }}",
        entries.join(", "),
    );
}

fn write_overrides(code: &mut Code, module: &Module) {
    let Some(record) = module.spec_constants else { return };
    let constants = &module.interface.spec_constants;
    emit!(
        code,
        "
        /// The `constants` of `PipelineCompilationOptions`.
        pub fn overrides(values: &super::{}) -> [(&'static str, f64); {}] {{
            [",
        module.names.records[record],
        constants.len(),
    );
    for (constant, field) in constants.iter().zip(field_idents(&module.records[record])) {
        let conversion = match constant.scalar {
            Scalar::Bool => ".get() as u8",
            Scalar::F16 => ".to_f32()",
            _ => "",
        };
        // wgpu knows a constant that has an id by that number alone.
        emit!(code, "(\"{}\", values.{field}{conversion} as f64),", constant.id);
    }
    code.lines("]\n}");
}

fn write_vertex_buffers(code: &mut Code, module: &Module) -> Result<(), Error> {
    let buffers = &module.vertex_buffers;
    let keys: Vec<&str> = buffers.iter().map(|b| module.names.record_key(b.record)).collect();
    let idents = Scope::default().claim_all(&keys);
    code.lines(
        "\n/// The layout of each vertex struct.\npub mod vertex_layouts {\nuse super::wgpu;",
    );
    for (slot, (buffer, ident)) in buffers.iter().zip(&idents).enumerate() {
        emit!(
            code,
            "
            /// Slot {slot} of `VERTEX_BUFFERS`.
            pub const {ident}: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {{
                array_stride: {},
                step_mode: wgpu::VertexStepMode::{},
                attributes: &[",
            buffer.stride,
            if buffer.is_per_instance(module) { "Instance" } else { "Vertex" },
        );
        for attribute in &buffer.attributes {
            let format = attribute.format.wgpu_name();
            if !attribute.format.exists_in_wgpu() {
                let input = quoted(&attribute.input);
                return Err(Error::new(format!(
                    "wgpu has no vertex format `{format}` for {input}; choose one with `vertex_formats`"
                )));
            }
            emit!(
                code,
                "wgpu::VertexAttribute {{ format: wgpu::VertexFormat::{format}, offset: {}, \
                    shader_location: {} }},",
                attribute.offset,
                attribute.location,
            );
        }
        code.lines("],\n};");
    }
    let layouts: Vec<_> = idents.iter().map(|ident| format!("vertex_layouts::{ident}")).collect();
    emit!(
        code,
        "}}

        /// The vertex buffers, in the order of the entry point's parameters.
        pub const VERTEX_BUFFERS: [wgpu::VertexBufferLayout<'static>; {}] = [{}];",
        layouts.len(),
        layouts.join(", "),
    );
    Ok(())
}
