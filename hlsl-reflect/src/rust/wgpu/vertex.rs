//! The layouts of a shader's vertex buffers, for wgpu.

use proc_macro2::TokenStream;
use quote::quote;

use crate::Error;
use crate::rust::module::Module;
use crate::rust::names::quoted;
use crate::rust::tokens::{doc, ident, number};
use crate::rust::vertex::{Attribute, VertexBuffer};

pub(super) fn items(module: &Module) -> Result<TokenStream, Error> {
    let buffers = &module.vertex_buffers;
    let count = number(buffers.len());
    let docs = (0..buffers.len()).map(|slot| doc(&format!("Slot {slot} of `VERTEX_BUFFERS`.")));
    let mut scope = crate::rust::names::Scope::default();
    let names = buffers.iter().map(|it| scope.claim(module.names.records[&it.record].as_str()));
    let names: Vec<_> = names.collect();
    let layouts = buffers.iter().map(|buffer| layout(module, buffer));
    let layouts: Vec<TokenStream> = layouts.collect::<Result<_, _>>()?;
    Ok(quote! {
        /// The layout of each vertex struct.
        pub mod vertex_layouts {
            use super::wgpu;

            #(#docs pub const #names: wgpu::VertexBufferLayout<'static> = #layouts;)*
        }

        /// The vertex buffers, in the order of the entry point's parameters.
        pub const VERTEX_BUFFERS: [wgpu::VertexBufferLayout<'static>; #count] =
            [#(vertex_layouts::#names),*];
    })
}

fn layout(module: &Module, buffer: &VertexBuffer) -> Result<TokenStream, Error> {
    let stride = number(buffer.stride);
    let step = if buffer.is_per_instance(module) { quote!(Instance) } else { quote!(Vertex) };
    let attributes: Vec<_> = buffer.attributes.iter().map(attribute).collect::<Result<_, _>>()?;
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
