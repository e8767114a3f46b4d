//! A shader's vertex input state, for ash.

use hlsl_core::Stage;
use proc_macro2::TokenStream;
use quote::quote;

use crate::rust::module::Module;
use crate::rust::tokens::{ident, number};
use crate::rust::vertex::{Attribute, VertexBuffer};

pub(super) fn items(module: &Module) -> Option<TokenStream> {
    module.interface.entry_points.iter().find(|entry| entry.stage == Stage::Vertex)?;
    let mut bindings = Vec::new();
    let mut attributes = Vec::new();
    for (slot, buffer) in module.vertex_buffers.iter().enumerate() {
        bindings.push(binding(module, slot, buffer));
        attributes.extend(buffer.attributes.iter().map(|it| attribute(slot, it)));
    }
    let binding_count = number(bindings.len());
    let attribute_count = number(attributes.len());
    Some(quote! {
        /// The vertex buffers, in the order of the entry point's parameters.
        pub const VERTEX_BINDINGS: [vk::VertexInputBindingDescription; #binding_count] =
            [#(#bindings),*];

        /// The attributes of all the vertex buffers.
        pub const VERTEX_ATTRIBUTES: [vk::VertexInputAttributeDescription; #attribute_count] =
            [#(#attributes),*];

        /// The pipeline's vertex input state.
        pub fn vertex_input_state() -> vk::PipelineVertexInputStateCreateInfo<'static> {
            vk::PipelineVertexInputStateCreateInfo::default()
                .vertex_binding_descriptions(&VERTEX_BINDINGS)
                .vertex_attribute_descriptions(&VERTEX_ATTRIBUTES)
        }
    })
}

fn binding(module: &Module, slot: usize, buffer: &VertexBuffer) -> TokenStream {
    let slot = number(slot);
    let stride = number(buffer.stride);
    let rate = if buffer.is_per_instance(module) { quote!(INSTANCE) } else { quote!(VERTEX) };
    quote! {
        vk::VertexInputBindingDescription {
            binding: #slot,
            stride: #stride,
            input_rate: vk::VertexInputRate::#rate,
        }
    }
}

fn attribute(slot: usize, attribute: &Attribute) -> TokenStream {
    let slot = number(slot);
    let location = number(attribute.location);
    let format = ident(&attribute.format.vulkan_name());
    let offset = number(attribute.offset);
    quote! {
        vk::VertexInputAttributeDescription {
            location: #location,
            binding: #slot,
            format: vk::Format::#format,
            offset: #offset,
        }
    }
}
