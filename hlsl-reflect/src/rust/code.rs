//! A shader's SPIR-V or WGSL. Every other item reaches the code through these.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::input::{Code, Shader};
use super::module::Module;
use super::names::Name;
use super::tokens::{doc, ident, number};
use crate::lists::Mapped;

/// The constant that holds the default variant's code, and the key's method that gives any variant's.
pub(super) fn names(is_wgsl: bool) -> (Name, Name) {
    if is_wgsl { (ident("WGSL"), ident("wgsl")) } else { (ident("SPIRV"), ident("spirv")) }
}

pub(super) fn items(module: &Module, shader: &Shader) -> TokenStream {
    let (constant, method) = names(shader.is_wgsl());
    let (language, ty) =
        if shader.is_wgsl() { ("WGSL", quote!(str)) } else { ("SPIR-V", quote!([u32])) };
    let first = value(module, shader.variants[0].code);
    let Some(key) = &module.names.variant else {
        let doc = doc(&format!("The {language}."));
        return quote!(#doc pub const #constant: &#ty = #first;);
    };
    let first_doc = doc(&format!("The {language} of the default variant."));
    let method_doc = doc(&format!("This variant's {language}."));
    let count = number(shader.variants.len());
    let later = shader.variants[1..].mapped(|variant| value(module, variant.code));
    quote! {
        #first_doc
        pub const #constant: &#ty = #first;

        impl #key {
            #method_doc
            pub const fn #method(self) -> &'static #ty {
                static __MODULES: [&#ty; #count] = [#constant, #(#later),*];
                __MODULES[self.index()]
            }
        }
    }
}

/// A constant `&[u32]` or `&str`.
fn value(module: &Module, code: Code) -> TokenStream {
    match code {
        Code::Wgsl(text) => quote!(#text),
        Code::Spirv(words) => {
            let runtime = module.paths(0).runtime();
            let count = number(words.len());
            let bytes = word_bytes(words);
            quote!(&#runtime::__private::words::<#count>(#bytes))
        }
    }
}

/// The words' little-endian bytes as one literal, which rustc reads many times faster than a list.
pub fn word_bytes(mut words: &[u32]) -> Literal {
    let mut bytes = vec![0; words.len() * 4];
    // This runs for every word of every shader at opt-level 0, where each iterator step is a call.
    let mut free = bytes.as_mut_slice();
    while let [word, ref later @ ..] = *words
        && let [a, b, c, d, rest @ ..] = free
    {
        (*a, *b, *c, *d) = (word as u8, (word >> 8) as u8, (word >> 16) as u8, (word >> 24) as u8);
        (words, free) = (later, rest);
    }
    Literal::byte_string(&bytes)
}
