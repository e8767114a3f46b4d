//! Holds a type of the user's, from `types`, to the layout of the struct that it stands for.

use hlsl_core::reflection::Scalar;
use proc_macro2::TokenStream;
use quote::quote;

use super::module::Module;
use super::names::Name;
use super::plan::{Field, Origin, Record};
use super::shape::Shape;
use super::structs::field_idents;
use super::tokens::number;

/// The way from the user's type to something inside it.
#[derive(Clone)]
struct Path {
    /// What follows a value of the type, such as `.lamps[0].color`.
    tokens: TokenStream,
    /// The same for messages, with the type's name in front.
    text: String,
    offset: u32,
}

/// The type `ident` must have each field at its offset, large enough, and of the right scalars.
pub(super) fn assertions(module: &Module, record: &Record, ident: &Name) -> TokenStream {
    let size = number(record.size);
    let message = format!("`{ident}` has {} bytes in the shader", record.size);
    let whole = Path { tokens: TokenStream::new(), text: ident.to_string(), offset: 0 };
    let members = members(module, ident, record, &whole);
    quote! {
        const _: () = ::core::assert!(::core::mem::size_of::<#ident>() == #size, #message);
        #members
    }
}

fn members(module: &Module, ident: &Name, record: &Record, outer: &Path) -> TokenStream {
    let mut assertions = TokenStream::new();
    for (field, member) in record.fields.iter().zip(&field_idents(record)) {
        let start = &outer.tokens;
        let mut path = Path {
            tokens: quote!(#start.#member),
            text: format!("{}.{member}", outer.text),
            offset: outer.offset + field.offset,
        };
        assertions.extend(place(module, ident, &field.shape, &path));
        assertions.extend(scalars(module, ident, field, &path));
        let mut shape = &field.shape;
        while let Shape::Array(element, 1..) = shape {
            path.tokens.extend(quote!([0]));
            path.text += "[0]";
            shape = element;
        }
        if let Shape::Record(inner) = shape
            && let inner = &module.records[inner.index]
            && inner.origin != Origin::SplitArray
        {
            assertions.extend(members(module, ident, inner, &path));
        }
    }
    assertions
}

fn place(module: &Module, ident: &Name, shape: &Shape, path: &Path) -> TokenStream {
    let runtime = module.paths(0).runtime();
    let Path { tokens, text, .. } = path;
    let offset = number(path.offset);
    let size = number(shape.size());
    let misplaced = format!("`{text}` is at byte {offset} in the shader");
    let missized = format!("`{text}` has {size} bytes in the shader");
    // Nothing else vouches for an array's stride.
    let is_array =
        matches!(shape, Shape::Array(element, _) if !matches!(**element, Shape::Scalar(_)));
    let comparison = if is_array { quote!(==) } else { quote!(>=) };
    quote! {
        const _: () = ::core::assert!(#runtime::__offset!(#ident, #tokens) == #offset, #misplaced);
        const _: () = ::core::assert!(
            #runtime::__private::field_size(|__value: &#ident| &raw const __value #tokens) #comparison #size,
            #missized
        );
    }
}

fn scalars(module: &Module, ident: &Name, field: &Field, path: &Path) -> Option<TokenStream> {
    let (kind, wanted) = match *field.shape.lane() {
        Shape::Record(_) | Shape::Split { .. } => return None,
        Shape::Scalar(scalar) if scalar != Scalar::Bool && field.bit_fields.is_empty() => {
            let size = number(scalar.size());
            let (kind, letter) = match scalar {
                Scalar::F16 | Scalar::F32 | Scalar::F64 => (quote!(Float), 'f'),
                Scalar::I16 | Scalar::I32 | Scalar::I64 => (quote!(Signed), 'i'),
                _ => (quote!(Unsigned), 'u'),
            };
            (quote!(#kind(#size)), format!("`{letter}{}`", scalar.size() * 8))
        }
        _ => (quote!(Integer), "integers".to_owned()),
    };
    let runtime = module.paths(0).runtime();
    let Path { tokens, text, .. } = path;
    let words = number(field.shape.size() / 4);
    let message = format!("`{text}` is made of {wanted} in the shader");
    Some(quote! {
        const _: () = ::core::assert!(
            #runtime::__scalar_of!(#ident, #words, #tokens).fits(#runtime::__private::probe::Kind::#kind),
            #message
        );
    })
}
