//! A shader's entry points.

use hlsl_core::reflection::{EntryPoint, Interface};
use proc_macro2::TokenStream;
use quote::quote;

use super::module::Module;
use super::names::{Scope, quoted};
use super::repeats::{Constant, Place};
use super::tokens::{doc, documented, number};
use crate::lists::{Mapped, Strings};

pub(super) const PLACE: Place = Place { depth: 0, imports: |_| TokenStream::new() };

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
    let agreed = agreed_size(module.interface);
    if let Some(size) = agreed {
        constants.push(Constant::new(Some(format!("size {size:?}")), move |_| {
            let size = workgroup_size(size);
            quote! {
                /// `numthreads`.
                pub const WORKGROUP_SIZE: [u32; 3] = #size;
            }
        }));
    }
    let with_sizes = agreed.is_none() && entries.iter().any(|it| it.workgroup_size.is_some());
    let names =
        entries.mapped(|it| format!("{:?} {:?} {:?}", it.name, source_name(it), it.about.doc));
    let key = (!with_sizes).then(|| format!("all {}", names.join(" ")));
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
    // Different stages may all be called `main`.
    let mut seen = Strings::default();
    let mut named = Vec::new();
    for entry in entries.sorted(&|a, b| a.name.cmp(&b.name)) {
        if seen.insert(&entry.name) {
            named.push(entry);
        }
    }
    let names: Vec<&str> = named.mapped(|entry| &*entry.name);
    let mut scope = Scope::default();
    let idents = scope.claim_all(&named.mapped(|entry| source_name(entry)));
    let docs = named.mapped(|entry| {
        documented(&entry.about, &format!("The entry point {}.", quoted(&entry.name)))
    });
    let sizes = entries.mapped(|entry| {
        let size = workgroup_size(entry.workgroup_size.filter(|_| with_sizes)?);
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

/// The `numthreads` of the entry points that have one, if they agree.
pub(super) fn agreed_size(interface: &Interface) -> Option<[u32; 3]> {
    let mut agreed = None;
    for entry in &interface.entry_points {
        if let Some(size) = entry.workgroup_size
            && *agreed.get_or_insert(size) != size
        {
            return None;
        }
    }
    agreed
}

pub(super) fn workgroup_size([x, y, z]: [u32; 3]) -> TokenStream {
    let (x, y, z) = (number(x), number(y), number(z));
    quote!([#x, #y, #z])
}
