//! A shader's code and entry points.

use hlsl_core::reflection::EntryPoint;
use proc_macro2::TokenStream;
use quote::quote;

use super::input::{Code, Shader};
use super::module::Module;
use super::names::{Scope, quoted};
use super::tokens::{doc, documented, number, word_bytes};

pub(super) fn items(module: &Module, shader: &Shader) -> TokenStream {
    let which = if shader.axes.is_empty() { "" } else { " of the default variant" };
    let code = value(module, shader.variants[0].code);
    let code = if shader.is_wgsl() {
        let doc = doc(&format!("The WGSL{which}."));
        quote!(#doc pub const WGSL: &str = #code;)
    } else {
        let doc = doc(&format!("The SPIR-V{which}."));
        quote!(#doc pub const SPIRV: &[u32] = #code;)
    };

    let entries = &module.interface.entry_points;
    let only_name = (entries.len() == 1).then(|| &entries[0].name).into_iter();
    let sizes: Vec<[u32; 3]> = entries.iter().filter_map(|entry| entry.workgroup_size).collect();
    let agreed = sizes.first().filter(|first| sizes.iter().all(|size| size == *first));
    let agreed_size = agreed.copied().map(workgroup_size).into_iter();
    let entry_points = entry_points(module, agreed.is_none());
    quote! {
        #code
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
    let mut named: Vec<&EntryPoint> = entries.iter().collect();
    // Different stages may all be called `main`.
    named.sort_by_key(|entry| &entry.name);
    named.dedup_by_key(|entry| &entry.name);
    let names: Vec<&str> = named.iter().map(|entry| &*entry.name).collect();
    let mut scope = Scope::default();
    let idents = scope.claim_all(&Vec::from_iter(named.iter().map(|entry| source_name(entry))));
    let docs = named.iter().map(|entry| {
        documented(&entry.about, &format!("The entry point {}.", quoted(&entry.name)))
    });
    let sizes = entries.iter().filter(|_| with_sizes).filter_map(|entry| {
        let size = workgroup_size(entry.workgroup_size?);
        let doc = doc(&format!("The `numthreads` of {}.", quoted(&entry.name)));
        let ident = scope.claim(&format!("{}_WORKGROUP_SIZE", source_name(entry)));
        Some(quote!(#doc pub const #ident: [u32; 3] = #size;))
    });
    quote! {
        #(#docs pub const #idents: &str = #names;)*
        #(#sizes)*
    }
}

/// What Rust calls an entry point, whatever the language of its module.
pub(super) fn source_name(entry: &EntryPoint) -> &str {
    entry.reserved_name.as_ref().unwrap_or(&entry.name)
}

pub(super) fn workgroup_size(size: [u32; 3]) -> TokenStream {
    let size = size.map(number);
    quote!([#(#size),*])
}

/// A constant `&[u32]` or `&str`.
pub(super) fn value(module: &Module, code: Code) -> TokenStream {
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
