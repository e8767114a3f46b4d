//! A shader's words and entry points.

use proc_macro2::TokenStream;
use quote::quote;

use super::input::Shader;
use super::module::Module;
use super::names::{Scope, quoted};
use super::tokens::{doc, number, word_bytes};

pub(super) fn items(module: &Module, shader: &Shader) -> TokenStream {
    let which = if shader.axes.is_empty() { "" } else { " of the default variant" };
    let words_doc = doc(&format!("The SPIR-V{which}."));
    let words = slice(module, shader.variants[0].words);

    let entries = &module.interface.entry_points;
    let only_name = (entries.len() == 1).then(|| &entries[0].name).into_iter();
    let sizes: Vec<[u32; 3]> = entries.iter().filter_map(|entry| entry.workgroup_size).collect();
    let agreed = sizes.first().filter(|first| sizes.iter().all(|size| size == *first));
    let agreed_size = agreed.copied().map(workgroup_size).into_iter();
    let entry_points = entry_points(module, agreed.is_none());
    quote! {
        #words_doc
        pub const SPIRV: &[u32] = #words;
        #(
            /// The entry point's name.
            pub const ENTRY_POINT: &str = #only_name;
        )*
        #(
            /// `numthreads`.
            pub const WORKGROUP_SIZE: [u32; 3] = #agreed_size;
        )*
        /// The names of the entry points.
        pub mod entry_points {
            #entry_points
        }
    }
}

fn entry_points(module: &Module, with_sizes: bool) -> TokenStream {
    let entries = &module.interface.entry_points;
    // Stages from different files may all be called `main`.
    let mut names: Vec<&str> = entries.iter().map(|entry| &*entry.name).collect();
    names.sort_unstable();
    names.dedup();
    let mut scope = Scope::default();
    let idents = scope.claim_all(&names);
    let docs = names.iter().map(|name| doc(&format!("The entry point {}.", quoted(name))));
    let sizes = entries.iter().filter(|_| with_sizes).filter_map(|entry| {
        let size = workgroup_size(entry.workgroup_size?);
        let doc = doc(&format!("The `numthreads` of {}.", quoted(&entry.name)));
        let ident = scope.claim(&format!("{}_WORKGROUP_SIZE", entry.name));
        Some(quote!(#doc pub const #ident: [u32; 3] = #size;))
    });
    quote! {
        #(#docs pub const #idents: &str = #names;)*
        #(#sizes)*
    }
}

pub(super) fn workgroup_size(size: [u32; 3]) -> TokenStream {
    let size = size.map(number);
    quote!([#(#size),*])
}

/// A constant `&[u32]`.
pub(super) fn slice(module: &Module, words: &[u32]) -> TokenStream {
    let runtime = module.paths(0).runtime();
    let count = number(words.len());
    let bytes = word_bytes(words);
    quote!(&#runtime::__private::words::<#count>(#bytes))
}
