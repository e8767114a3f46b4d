//! The key that picks a variant at run time.

use hlsl_core::Axis;
use proc_macro2::TokenStream;
use quote::quote;

use super::input::Shader;
use super::module::Module;
use super::names::{Name, Scope, quoted};
use super::tokens::{doc, number};
use super::words;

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
    let names: Vec<&str> = shader.axes.iter().map(|axis| &*axis.name).collect();
    let idents = Scope::default().claim_all(&names);
    let fields: Vec<KeyField> = shader.axes.iter().zip(&idents).map(KeyField::new).collect();
    let declarations = fields.iter().map(|field| &field.declaration);
    let docs = names.iter().map(|name| doc(&format!("The macro {}.", quoted(name))));
    let types = fields.iter().map(|field| &field.ty);

    let count = number(shader.variants.len());
    let all = shader.variants.iter().map(|variant| {
        let values = fields.iter().zip(variant.positions).map(|(field, &at)| &field.values[at]);
        quote!(Self { #(#idents: #values),* })
    });
    let index = index(shader, &fields);
    let code = code(module, shader);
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

            #code
            #workgroup_size
        }
    })
}

fn code(module: &Module, shader: &Shader) -> TokenStream {
    let count = number(shader.variants.len());
    let later = shader.variants[1..].iter().map(|variant| words::value(module, variant.code));
    if shader.is_wgsl() {
        return quote! {
            /// This variant's WGSL.
            pub const fn wgsl(self) -> &'static str {
                static __MODULES: [&str; #count] = [WGSL, #(#later),*];
                __MODULES[self.index()]
            }
        };
    }
    quote! {
        /// This variant's SPIR-V.
        pub const fn spirv(self) -> &'static [u32] {
            static __MODULES: [&[u32]; #count] = [SPIRV, #(#later),*];
            __MODULES[self.index()]
        }
    }
}

/// The methods that find a key among the variants.
fn index(shader: &Shader, fields: &[KeyField]) -> TokenStream {
    let combination = combination(fields);
    let combinations: usize = fields.iter().map(|field| field.values.len()).product();
    if shader.variants.len() == combinations {
        return quote! {
            /// This variant's position in [`Self::ALL`].
            pub const fn index(self) -> usize {
                #combination
            }
        };
    }
    let compiled = shader.variants.iter().map(|variant| {
        let digits = fields.iter().zip(variant.positions);
        number(digits.fold(0, |sum, (field, at)| sum * field.values.len() + at))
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
    let sizes = shader.variants.iter().map(|variant| {
        let mut sizes = variant.interface.entry_points.iter().filter_map(|it| it.workgroup_size);
        let first = sizes.next()?;
        sizes.all(|size| size == first).then(|| words::workgroup_size(first))
    });
    let sizes: Vec<TokenStream> = sizes.collect::<Option<_>>()?;
    Some(quote! {
        /// This variant's `numthreads`.
        pub const fn workgroup_size(self) -> [u32; 3] {
            [#(#sizes),*][self.index()]
        }
    })
}

impl KeyField {
    fn new((axis, ident): (&Axis, &Name)) -> Self {
        let values: Vec<&str> = axis.values.iter().map(String::as_str).collect();
        if let ["0", "1"] | ["1", "0"] | ["false", "true"] | ["true", "false"] = values[..] {
            let first = matches!(values[0], "1" | "true");
            return KeyField {
                ty: quote!(bool),
                declaration: None,
                values: [first, !first].map(|value| quote!(#value)).into(),
                position: quote!((self.#ident != #first) as usize),
            };
        }
        let spelled: Vec<String> =
            values.iter().map(|value| value.replace('-', "minus_")).collect();
        let cases = Scope::default().claim_all(&spelled);
        let summary = doc(&format!("The values of {}.", quoted(&axis.name)));
        let settings = values.iter().map(|value| quoted(&format!("{}={value}", axis.name)));
        let docs = settings.map(|setting| doc(&format!("{setting}.")));
        KeyField {
            ty: quote!(variants::#ident),
            declaration: Some(quote! {
                #summary
                #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
                pub enum #ident {
                    #(#docs #cases,)*
                }
            }),
            values: cases.iter().map(|case| quote!(variants::#ident::#case)).collect(),
            position: quote!(self.#ident as usize),
        }
    }
}
