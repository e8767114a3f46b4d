//! Glue for wgpu.
//!
//! It names only what is the same in every release of wgpu that the tests use. Pipeline and
//! pipeline layout descriptors change with most releases, so users write those, from these parts.

mod features;
pub(super) mod groups;
mod shader;
mod source;
mod vertex;

use proc_macro2::TokenStream;
use quote::quote;

use super::module::Module;
use super::{Library, bindings};
use crate::Error;

/// The module `host` of a shader, or of a library's top.
pub(super) fn host(library: &Library, module: &Module) -> Result<TokenStream, Error> {
    let wgpu = module.paths(1).krate("wgpu");
    let common = common(library, module);
    let features = features::required_features(library.shaders_of(module));
    let shader = module.shader.map(|_| shader::items(module)).transpose()?;
    let groups = groups::items(module, &bindings::sets(module)?)?;
    Ok(quote! {
        /// Glue for wgpu.
        pub mod host {
            // `no_implicit_prelude` reaches into generated modules.
            use ::core::prelude::v1::*;
            use #wgpu as wgpu;

            #common
            #features
            #shader
            #groups
        }
    })
}

/// What exists once in a library, and which every `host` re-exports.
fn common(library: &Library, module: &Module) -> TokenStream {
    if module.inherits_host {
        let root = module.paths(1).root();
        return quote!(pub use #root host::common::*;);
    }
    // Only the types that can be bound, since rustc checks each.
    let modules = [module].into_iter().chain(library.shaders_of(module));
    let descriptors = modules.flat_map(|module| &module.descriptors);
    let buffers: Vec<_> = descriptors.filter(|it| it.element.is_some()).collect();
    let types = [
        buffers.iter().any(|it| it.is_uniform()).then(|| quote!(uniform)),
        buffers.iter().any(|it| !it.is_uniform()).then(|| quote!(storage)),
        buffers.iter().any(|it| it.resource.counter_binding.is_some()).then(|| quote!(counted)),
    ];
    let types = types.iter().flatten();
    let runtime = module.paths(2).runtime();
    quote! {
        pub use self::common::*;

        pub(super) mod common {
            use ::core::prelude::v1::*;
            use super::wgpu;

            #(#runtime::__wgpu_buffer!(#types, wgpu);)*
        }
    }
}
