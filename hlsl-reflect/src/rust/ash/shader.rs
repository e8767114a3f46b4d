//! The glue that only a shader has: its module, stages, push constants and specialisation.

use std::ffi::CString;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{stage_flags, vertex};
use crate::Error;
use crate::rust::module::Module;
use crate::rust::names::quoted;
use crate::rust::tokens::number;

pub(super) fn items(module: &Module) -> Result<TokenStream, Error> {
    let shader_module = shader_module(module);
    let stages = stages(module)?;
    let push_constants = push_constants(module);
    let specialization = specialization(module);
    let vertex_input = vertex::items(module);
    Ok(quote!(#shader_module #stages #push_constants #specialization #vertex_input))
}

fn shader_module(module: &Module) -> TokenStream {
    let key = module.names.variant.as_ref();
    let parameter = key.map(|key| quote!(variant: super::#key));
    let words = if key.is_some() { quote!(variant.spirv()) } else { quote!(super::SPIRV) };
    let words = crate::rust::reload::latest(module, words);
    quote! {
        /// Describes the shader module.
        pub fn shader_module_create_info(#parameter) -> vk::ShaderModuleCreateInfo<'static> {
            vk::ShaderModuleCreateInfo::default().code(#words)
        }
    }
}

fn stages(module: &Module) -> Result<TokenStream, Error> {
    let entries = &module.interface.entry_points;
    let count = number(entries.len());
    let flags = entries.iter().map(|entry| stage_flags(&[entry.stage]));
    let names = entries.iter().map(|entry| match CString::new(&*entry.name) {
        Ok(name) => Ok(Literal::c_string(&name)),
        Err(_) => Err(Error::new(format!("the name {} holds a NUL", quoted(&entry.name)))),
    });
    let names: Vec<Literal> = names.collect::<Result<_, _>>()?;
    Ok(quote! {
        /// Describes each entry point of the module, in pipeline order.
        pub fn stages(module: vk::ShaderModule) -> [vk::PipelineShaderStageCreateInfo<'static>; #count] {
            let stage = vk::PipelineShaderStageCreateInfo::default().module(module);
            [#(stage.stage(#flags).name(#names)),*]
        }
    })
}

fn push_constants(module: &Module) -> TokenStream {
    let mut blocks: Vec<_> = module.push_blocks.iter().collect();
    blocks.retain(|it| !it.range.is_empty() && !it.block.stages.is_empty());
    let count = number(blocks.len());
    let flags = blocks.iter().map(|it| stage_flags(&it.block.stages));
    let offsets = blocks.iter().map(|it| number(it.range.start));
    let sizes = blocks.iter().map(|it| number(it.range.len()));
    quote! {
        /// The push constant ranges of the pipeline layout, one for each block.
        pub const PUSH_CONSTANT_RANGES: [vk::PushConstantRange; #count] =
            [#(vk::PushConstantRange { stage_flags: #flags, offset: #offsets, size: #sizes }),*];
    }
}

fn specialization(module: &Module) -> Option<TokenStream> {
    let record = module.spec_constants?;
    let constants = &module.interface.spec_constants;
    // Stages from different files may give one id two meanings, which one map cannot hold.
    if constants.windows(2).any(|pair| pair[0].id == pair[1].id) {
        return None;
    }
    let runtime = module.paths(1).runtime();
    let ty = module.paths(1).record(record);
    let ids = constants.iter().map(|constant| number(constant.id));
    let offsets = module.records[record].fields.iter().map(|field| number(field.offset));
    let sizes = constants.iter().map(|constant| number(constant.scalar.size()));
    Some(quote! {
        /// Gives the specialisation constants these values.
        pub fn specialization_info(values: &#ty) -> vk::SpecializationInfo<'_> {
            const ENTRIES: &[vk::SpecializationMapEntry] =
                &[#(vk::SpecializationMapEntry { constant_id: #ids, offset: #offsets, size: #sizes }),*];
            vk::SpecializationInfo::default()
                .map_entries(ENTRIES)
                .data(#runtime::bytemuck::bytes_of(values))
        }
    })
}
