//! The layouts of a shader's vertex buffers, for wgpu.

use proc_macro2::TokenStream;
use quote::quote;

use crate::Error;
use crate::lists::Mapped;
use crate::rust::module::Module;
use crate::rust::names::{Name, Scope, quoted};
use crate::rust::tokens::{doc, ident, number};
use crate::rust::vertex::{Attribute, VertexBuffer};
use crate::rust::vertex_inputs::VertexInputs;

pub(super) fn items(module: &Module) -> Result<TokenStream, Error> {
    let buffers = &module.vertex_buffers;
    let structs: Vec<&Name> = buffers.mapped(|it| &module.names.records[&it.record]);
    let docs = structs.mapped(|name| doc(&format!("A buffer of `{name}`.")));
    let names = Scope::default().claim_all(&structs.mapped(|it| it.as_str()));
    let layouts = buffers.try_mapped(|buffer| layout(module, buffer))?;
    let none =
        [VertexInputs { prefix: String::new(), common: Some(Vec::new()), by_variant: Vec::new() }];
    let inputs = if module.vertex_inputs.is_empty() { &none[..] } else { &module.vertex_inputs };
    let lists = inputs.mapped(|inputs| lists(module, inputs, &names));
    Ok(quote! {
        /// The layout of each vertex struct.
        pub mod vertex_layouts {
            use super::wgpu;

            #(#docs pub const #names: wgpu::VertexBufferLayout<'static> = #layouts;)*
        }

        #(#lists)*
    })
}

/// The buffers of an entry point. `names` are those in `vertex_layouts`.
fn lists(module: &Module, inputs: &VertexInputs, names: &[Name]) -> TokenStream {
    let array = |list: &[usize]| {
        let names = list.mapped(|&buffer| &names[buffer]);
        quote!([#(vertex_layouts::#names),*])
    };
    let prefix = &inputs.prefix;
    let common = inputs.common.as_ref().map(|list| {
        let name = ident(&format!("{prefix}VERTEX_BUFFERS"));
        let count = number(list.len());
        let array = array(list);
        quote! {
            /// The vertex buffers, in the order of the entry point's parameters.
            pub const #name: [wgpu::VertexBufferLayout<'static>; #count] = #array;
        }
    });
    let key = module.names.variant.as_ref().filter(|_| !inputs.by_variant.is_empty());
    let by_variant = key.map(|key| {
        let name = ident(&format!("{prefix}vertex_buffers"));
        let arrays = inputs.by_variant.mapped(|list| array(list));
        quote! {
            /// The vertex buffers with exactly the inputs that one variant declares.
            pub const fn #name(variant: super::#key) -> &'static [wgpu::VertexBufferLayout<'static>] {
                const ALL: &[&[wgpu::VertexBufferLayout<'static>]] = &[#(&#arrays),*];
                ALL[variant.index()]
            }
        }
    });
    quote!(#common #by_variant)
}

fn layout(module: &Module, buffer: &VertexBuffer) -> Result<TokenStream, Error> {
    let stride = number(buffer.stride);
    let step = if buffer.is_per_instance(module) { quote!(Instance) } else { quote!(Vertex) };
    let attributes: Vec<_> = buffer.attributes.try_mapped(attribute)?;
    Ok(quote! {
        wgpu::VertexBufferLayout {
            array_stride: #stride,
            step_mode: wgpu::VertexStepMode::#step,
            attributes: &[#(#attributes),*],
        }
    })
}

fn attribute(attribute: &Attribute) -> Result<TokenStream, Error> {
    let format = ident(&attribute.format.wgpu_name());
    if !attribute.format.exists_in_wgpu() {
        let input = quoted(&attribute.input);
        return Err(Error::new(format!(
            "wgpu has no vertex format `{format}` for {input}; choose one with `vertex_formats`"
        )));
    }
    let offset = number(attribute.offset);
    let location = number(attribute.location);
    Ok(quote! {
        wgpu::VertexAttribute {
            format: wgpu::VertexFormat::#format,
            offset: #offset,
            shader_location: #location,
        }
    })
}
