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
            let bytes = bytes.iter().skip(offset as usize).take(size as usize);
            let bits = bytes.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let entry = [u64::from(field.offset + offset), size.into(), bits].map(number);
            scalars.extend((bits != 0).then(|| quote!((#(#entry),*))));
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
