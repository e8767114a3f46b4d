//! The key that picks a variant at run time.

use hlsl_core::Axis;
use proc_macro2::TokenStream;
use quote::quote;

use super::entry_points;
use super::input::Shader;
use super::module::Module;
use super::names::{Name, Scope, quoted};
use super::tokens::{doc, number};
use crate::lists::Mapped;

/// One macro's field in the key.
struct KeyField {
    ty: TokenStream,
    /// The field's enum, if it needs one.
    declaration: Option<TokenStream>,
    /// An expression for each of the macro's values.
    values: Vec<TokenStream>,
    /// The position of the field's value in the list that the user gave.
    position: TokenStream,
}

pub(super) fn items(module: &Module, shader: &Shader) -> Option<TokenStream> {
    let key = module.names.variant.as_ref()?;
    let names: Vec<&str> = shader.axes.mapped(|axis| &*axis.name);
    let idents = Scope::default().claim_all(&names);
    let mut fields = Vec::new();
    for axis in shader.axes {
        fields.push(KeyField::new(axis, &idents[fields.len()]));
    }
    let declarations = fields.mapped(|field| &field.declaration);
    let docs = names.mapped(|name| doc(&format!("The macro {}.", quoted(name))));
    let types = fields.mapped(|field| &field.ty);

    let count = number(shader.variants.len());
    let all = shader.variants.mapped(|variant| {
        let mut values = Vec::new();
        for field in &fields {
            values.push(&field.values[variant.positions[values.len()]]);
        }
        quote!(Self { #(#idents: #values),* })
    });
    let index = index(shader, &fields);
    let workgroup_size = workgroup_size(shader);
    Some(quote! {
        /// The values of the macros that are not simply on or off.
        pub mod variants {
            #(#declarations)*
        }

        /// Picks a variant. The default is the first of [`Self::ALL`].
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct #key {
            #(#docs pub #idents: #types,)*
        }

        impl ::core::default::Default for #key {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl #key {
            /// Every variant. The last macro changes fastest.
            pub const ALL: [Self; #count] = [#(#all),*];

            #index
            #workgroup_size
        }
    })
}

/// The methods that find a key among the variants.
fn index(shader: &Shader, fields: &[KeyField]) -> TokenStream {
    let combination = combination(fields);
    let mut combinations = 1;
    for field in fields {
        combinations *= field.values.len();
    }
    if shader.variants.len() == combinations {
        return quote! {
            /// This variant's position in [`Self::ALL`].
            pub const fn index(self) -> usize {
                #combination
            }
        };
    }
    let compiled = shader.variants.mapped(|variant| {
        let mut combination = 0;
        for (field, at) in fields.iter().zip(variant.positions) {
            combination = combination * field.values.len() + at;
        }
        number(combination)
    });
    let indices = (0..shader.variants.len()).map(number);
    quote! {
        /// This variant's position in [`Self::ALL`], unless it is excluded.
        pub const fn try_index(self) -> ::core::option::Option<usize> {
            ::core::option::Option::Some(match #combination {
                #(#compiled => #indices,)*
                _ => return ::core::option::Option::None,
            })
        }

        /// This variant's position in [`Self::ALL`].
        ///
        /// # Panics
        ///
        /// If it is excluded, as does everything else that takes the key.
        #[track_caller]
        pub const fn index(self) -> usize {
            self.try_index().expect("this variant is excluded")
        }
    }
}

/// The position of `self` among all combinations of the macros' values.
fn combination(fields: &[KeyField]) -> TokenStream {
    let mut weight = 1;
    let mut terms = Vec::new();
    for KeyField { position, values, .. } in fields.iter().rev() {
        let factor = number(weight);
        terms.push(quote!(#position * #factor));
        weight *= values.len();
    }
    quote!(#(#terms)+*)
}

fn workgroup_size(shader: &Shader) -> Option<TokenStream> {
    let mut sizes = Vec::new();
    for variant in &shader.variants {
        sizes.push(entry_points::workgroup_size(entry_points::agreed_size(variant.interface)?));
    }
    Some(quote! {
        /// This variant's `numthreads`.
        pub const fn workgroup_size(self) -> [u32; 3] {
            [#(#sizes),*][self.index()]
        }
    })
}

impl KeyField {
    fn new(axis: &Axis, ident: &Name) -> Self {
        let values: Vec<&str> = axis.values.mapped(String::as_str);
        if let ["0", "1"] | ["1", "0"] | ["false", "true"] | ["true", "false"] = values[..] {
            let first = matches!(values[0], "1" | "true");
            return KeyField {
                ty: quote!(bool),
                declaration: None,
                values: [first, !first].mapped(|value| quote!(#value)),
                position: quote!((self.#ident != #first) as usize),
            };
        }
        let spelled: Vec<String> = values.mapped(|value| value.replace('-', "minus_"));
        let cases = Scope::default().claim_all(&spelled.mapped(String::as_str));
        let summary = doc(&format!("The values of {}.", quoted(&axis.name)));
        let settings = values.mapped(|value| quoted(&format!("{}={value}", axis.name)));
        let docs = settings.mapped(|setting| doc(&format!("{setting}.")));
        KeyField {
            ty: quote!(variants::#ident),
            declaration: Some(quote! {
                #summary
                #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
                pub enum #ident {
                    #(#docs #cases,)*
                }
            }),
            values: cases.mapped(|case| quote!(variants::#ident::#case)),
            position: quote!(self.#ident as usize),
        }
    }
}
