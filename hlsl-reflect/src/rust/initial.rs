//! A struct's default value: zeros, but for the initialisers of uniforms.

use proc_macro2::TokenStream;
use quote::quote;

use super::module::Module;
use super::plan::Record;
use super::shape::Shape;
use super::tokens::number;

pub(super) fn value(module: &Module, record: &Record) -> TokenStream {
    let mut scalars = Vec::new();
    for field in &record.fields {
        let Some(bytes) = &field.initial else { continue };
        each_scalar(module, &field.shape, 0, &mut |offset, size| {
            let mut bits = 0;
            for byte in 0..size {
                bits |= u64::from(*bytes.get((offset + byte) as usize).unwrap_or(&0)) << (byte * 8);
            }
            if bits != 0 {
                let (offset, size, bits) =
                    (number(field.offset + offset), number(size), number(bits));
                scalars.push(quote!((#offset, #size, #bits)));
            }
        });
    }
    let runtime = module.paths(0).runtime();
    match scalars.is_empty() {
        true => quote!(#runtime::__private::zeroed()),
        false => quote!(#runtime::__private::initialized(&[#(#scalars),*])),
    }
}

/// Calls `visit` with the offset and the size of each scalar of a value at `offset`.
fn each_scalar(module: &Module, shape: &Shape, offset: u32, visit: &mut dyn FnMut(u32, u32)) {
    match shape {
        Shape::Glam(glam) => each_scalar(module, &glam.plain, offset, visit),
        Shape::Padded { value, .. } => each_scalar(module, value, offset, visit),
        Shape::Array(element, count) => {
            for index in 0..*count {
                each_scalar(module, element, offset + index * element.size(), visit);
            }
        }
        Shape::Record(record) | Shape::Split { record, .. } => {
            for field in &module.records[record.index].fields {
                each_scalar(module, &field.shape, offset + field.offset, visit);
            }
        }
        scalar => visit(offset, scalar.size()),
    }
}
