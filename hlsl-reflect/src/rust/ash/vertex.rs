//! A shader's vertex input state, for ash.

use proc_macro2::TokenStream;
use quote::quote;

use crate::lists::Mapped;
use crate::rust::module::Module;
use crate::rust::tokens::{ident, number};
use crate::rust::vertex::{Attribute, VertexBuffer};
use crate::rust::vertex_inputs::VertexInputs;

pub(super) fn items(module: &Module) -> TokenStream {
    let mut items = TokenStream::new();
    for inputs in &module.vertex_inputs {
        items.extend(common(module, inputs));
        items.extend(by_variant(module, inputs));
    }
    items
}

fn common(module: &Module, inputs: &VertexInputs) -> Option<TokenStream> {
    let (bindings, attributes) = descriptions(module, inputs.common.as_ref()?);
    let binding_count = number(bindings.len());
    let attribute_count = number(attributes.len());
    let prefix = &inputs.prefix;
    let bindings_name = ident(&format!("{prefix}VERTEX_BINDINGS"));
    let attributes_name = ident(&format!("{prefix}VERTEX_ATTRIBUTES"));
    let state_name = ident(&format!("{prefix}vertex_input_state"));
    Some(quote! {
        /// The vertex buffers, in the order of the entry point's parameters.
        pub const #bindings_name: [vk::VertexInputBindingDescription; #binding_count] =
            [#(#bindings),*];

        /// The attributes of all the vertex buffers.
        pub const #attributes_name: [vk::VertexInputAttributeDescription; #attribute_count] =
            [#(#attributes),*];

        /// The pipeline's vertex input state.
        pub fn #state_name() -> vk::PipelineVertexInputStateCreateInfo<'static> {
            vk::PipelineVertexInputStateCreateInfo::default()
                .vertex_binding_descriptions(&#bindings_name)
                .vertex_attribute_descriptions(&#attributes_name)
        }
    })
}

fn by_variant(module: &Module, inputs: &VertexInputs) -> Option<TokenStream> {
    let key = module.names.variant.as_ref()?;
    let name = ident(&format!("{}vertex_input_state_for", inputs.prefix));
    let (lists, positions) = inputs.distinct();
    let states = lists.mapped(|list| {
        let (bindings, attributes) = descriptions(module, list);
        quote!((&[#(#bindings),*], &[#(#attributes),*]))
    });
    let positions = positions.into_iter().map(number);
    Some(quote! {
        /// The vertex input state with exactly the inputs that one variant declares.
        pub fn #name(variant: super::#key) -> vk::PipelineVertexInputStateCreateInfo<'static> {
            const STATES: &[(&[vk::VertexInputBindingDescription], &[vk::VertexInputAttributeDescription])] =
                &[#(#states),*];
            let (bindings, attributes) = STATES[[#(#positions),*][variant.index()]];
            vk::PipelineVertexInputStateCreateInfo::default()
                .vertex_binding_descriptions(bindings)
                .vertex_attribute_descriptions(attributes)
        }
    })
}

/// The bindings and the attributes of a list of the module's buffers.
fn descriptions(module: &Module, list: &[usize]) -> (Vec<TokenStream>, Vec<TokenStream>) {
    let mut bindings = Vec::new();
    let mut attributes = Vec::new();
    for (slot, &buffer) in list.iter().enumerate() {
        let buffer = &module.vertex_buffers[buffer];
        bindings.push(binding(module, slot, buffer));
        attributes.append(&mut buffer.attributes.mapped(|it| attribute(slot, it)));
    }
    (bindings, attributes)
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
