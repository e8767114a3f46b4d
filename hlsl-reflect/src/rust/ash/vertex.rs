//! A shader's vertex input state, for ash.

use crate::lists::Mapped;
use crate::rust::module::Module;
use crate::rust::tokens::ident;
use crate::rust::vertex::{Attribute, VertexBuffer};
use crate::rust::vertex_inputs::VertexInputs;
use crate::template::Tokens;

pub(super) fn items(module: &Module) -> Tokens {
    let mut items = Tokens::new();
    for inputs in &module.vertex_inputs {
        items.push(&common(module, inputs));
        items.push(&by_variant(module, inputs));
    }
    items
}

fn common(module: &Module, inputs: &VertexInputs) -> Option<Tokens> {
    let (bindings, attributes) = descriptions(module, inputs.common.as_ref()?);
    let binding_count = bindings.len();
    let attribute_count = attributes.len();
    let prefix = &inputs.prefix;
    let bindings_name = ident(&format!("{prefix}VERTEX_BINDINGS"));
    let attributes_name = ident(&format!("{prefix}VERTEX_ATTRIBUTES"));
    let state_name = ident(&format!("{prefix}vertex_input_state"));
    Some(rust! {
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

fn by_variant(module: &Module, inputs: &VertexInputs) -> Option<Tokens> {
    let key = module.names.variant.as_ref()?;
    let name = ident(&format!("{}vertex_input_state_for", inputs.prefix));
    let (lists, positions) = inputs.distinct();
    let states = lists.mapped(|list| {
        let (bindings, attributes) = descriptions(module, list);
        rust!((&[#(#bindings),*], &[#(#attributes),*]))
    });

    Some(rust! {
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
fn descriptions(module: &Module, list: &[usize]) -> (Vec<Tokens>, Vec<Tokens>) {
    let mut bindings = Vec::new();
    let mut attributes = Vec::new();
    for (slot, &buffer) in list.iter().enumerate() {
        let buffer = &module.vertex_buffers[buffer];
        bindings.push(binding(module, slot, buffer));
        attributes.append(&mut buffer.attributes.mapped(|it| attribute(slot, it)));
    }
    (bindings, attributes)
}

fn binding(module: &Module, slot: usize, buffer: &VertexBuffer) -> Tokens {
    let stride = buffer.stride;
    let rate = if buffer.is_per_instance(module) { rust!(INSTANCE) } else { rust!(VERTEX) };
    rust! {
        vk::VertexInputBindingDescription {
            binding: #slot,
            stride: #stride,
            input_rate: vk::VertexInputRate::#rate,
        }
    }
}

fn attribute(slot: usize, attribute: &Attribute) -> Tokens {
    let location = attribute.location;
    let format = ident(&attribute.format.vulkan_name());
    let offset = attribute.offset;
    rust! {
        vk::VertexInputAttributeDescription {
            location: #location,
            binding: #slot,
            format: vk::Format::#format,
            offset: #offset,
        }
    }
}
