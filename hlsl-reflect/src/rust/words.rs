//! A shader's code and entry points.

use hlsl_core::reflection::EntryPoint;
use proc_macro2::TokenStream;
use quote::quote;

use super::input::{Code, Shader};
use super::module::Module;
use super::names::{Scope, quoted};
use super::repeats::{Constant, Place};
use super::tokens::{doc, documented, number, word_bytes};

pub(super) const PLACE: Place = Place { depth: 0, imports: |_| TokenStream::new() };

pub(super) fn items(module: &Module, shader: &Shader, constants: &TokenStream) -> TokenStream {
    let which = if shader.axes.is_empty() { "" } else { " of the default variant" };
    let code = value(module, shader.variants[0].code);
    let code = if shader.is_wgsl() {
        let doc = doc(&format!("The WGSL{which}."));
        quote!(#doc pub const WGSL: &str = #code;)
    } else {
        let doc = doc(&format!("The SPIR-V{which}."));
        quote!(#doc pub const SPIRV: &[u32] = #code;)
    };
    quote!(#code #constants)
}

pub(super) fn constants<'s>(module: &'s Module) -> Vec<Constant<'s>> {
    let mut constants = Vec::new();
    if module.shader.is_none() {
        return constants;
    }
    let entries = &module.interface.entry_points;
    if let [EntryPoint { name, .. }] = &entries[..] {
        constants.push(Constant::new(Some(format!("only {name}")), move |_| {
            quote! {
                /// The entry point's name.
                pub const ENTRY_POINT: &str = #name;
            }
        }));
    }
    let sizes: Vec<[u32; 3]> = entries.iter().filter_map(|entry| entry.workgroup_size).collect();
    let agreed = sizes.first().copied().filter(|first| sizes.iter().all(|size| size == first));
    if let Some(size) = agreed {
        constants.push(Constant::new(Some(format!("size {size:?}")), move |_| {
            let size = workgroup_size(size);
            quote! {
                /// `numthreads`.
                pub const WORKGROUP_SIZE: [u32; 3] = #size;
            }
        }));
    }
    let with_sizes = agreed.is_none() && !sizes.is_empty();
    let names = entries.iter().map(|entry| (&entry.name, source_name(entry), &entry.about.doc));
    let key = (!with_sizes).then(|| format!("all {:?}", Vec::from_iter(names)));
    constants.push(Constant::new(key, move |_| {
        let entry_points = entry_points(module, with_sizes);
        quote! {
            /// The names of the entry points.
            pub mod entry_points {
                #entry_points
            }
        }
    }));
    constants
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
