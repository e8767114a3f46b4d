//! The glue that only a shader has: its module, immediates, overrides and vertex buffers.

use hlsl_core::reflection::Scalar;
use proc_macro2::TokenStream;
use quote::quote;

use super::{push_constants, vertex};
use crate::Error;
use crate::lists::{CollectVec, Mapped};
use crate::rust::module::Module;
use crate::rust::structs::field_idents;
use crate::rust::tokens::number;

pub(super) fn items(module: &Module) -> Result<TokenStream, Error> {
    let shader_module = shader_module(module);
    let immediate_size = number(push_constants::immediate_size(module));
    let overrides = overrides(module);
    let vertex_buffers = vertex::items(module)?;
    Ok(quote! {
        #shader_module

        /// The bytes of immediates (push constants) that the layout and the device must allow.
        pub const IMMEDIATE_SIZE: u32 = #immediate_size;

        #overrides
        #vertex_buffers
    })
}

fn shader_module(module: &Module) -> TokenStream {
    let key = module.names.variant.as_ref();
    let parameter = key.map(|key| quote!(variant: super::#key));
    let argument = key.map(|_| quote!(variant));
    let source = super::source::source(module);
    let label = module.label();
    quote! {
        /// Describes the shader module. wgpu needs its `spirv` or its `wgsl` feature for this.
        pub fn shader_module_descriptor(#parameter) -> wgpu::ShaderModuleDescriptor<'static> {
            wgpu::ShaderModuleDescriptor {
                label: Some(#label),
                source: #source,
            }
        }

        /// Makes the shader module.
        pub fn create_shader_module(device: &wgpu::Device, #parameter) -> wgpu::ShaderModule {
            device.create_shader_module(shader_module_descriptor(#argument))
        }
    }
}

fn overrides(module: &Module) -> Option<TokenStream> {
    let record = module.spec_constants?;
    let ty = module.paths(1).record(record);
    let constants = &module.interface.spec_constants;
    let count = number(constants.len());
    // wgpu knows a constant that has an id by that number alone.
    let keys = constants.mapped(|constant| constant.id.to_string());
    let fields = field_idents(&module.records[record]);
    let values = constants.iter().zip(&fields).map(|(constant, field)| match constant.scalar {
        Scalar::Bool => quote!(values.#field.get() as u8),
        Scalar::F16 => quote!(values.#field.to_f32()),
        _ => quote!(values.#field),
    });
    let values = values.collect_vec();
    Some(quote! {
        /// The `constants` of `PipelineCompilationOptions`.
        pub fn overrides(values: &#ty) -> [(&'static str, f64); #count] {
            [#((#keys, #values as f64)),*]
        }
    })
}
