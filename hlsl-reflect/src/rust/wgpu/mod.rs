//! Glue for wgpu.
//!
//! One output serves every release of wgpu that the tests use. What differs between them, and all
//! logic, is in the macros of `include-hlsl`, which `common` expands once for a library.

pub(super) mod entries;
mod features;
mod groups;
mod limits;
mod pipelines;
mod push_constants;
mod shader;
mod source;
mod vertex;

use hlsl_core::reflection::ResourceKind;
use hlsl_core::{Host, Stage};
use proc_macro2::TokenStream;
use quote::quote;

use super::Library;
use super::bindings::{self, Descriptor};
use super::module::Module;
use crate::Error;
use crate::lists::Mapped;

/// The module `host` of a shader, or of a library's top.
pub(super) fn host(library: &Library, module: &Module) -> Result<TokenStream, Error> {
    let wgpu = module.paths(1).krate("wgpu");
    let is_for_wgpu = |it: &Module| matches!(it.options.host, Some(Host::Wgpu | Host::WebGpu));
    let shaders: Vec<&Module> = library.shaders_of(module).filtered(&is_for_wgpu);
    let sets = bindings::sets(module)?;
    let common = common(module, &shaders);
    let features = features::required_features(&shaders);
    let limits = limits::required_limits(module, &shaders);
    let shader = module.shader.map(|_| shader::items(module)).transpose()?;
    let groups = groups::items(module, &sets)?;
    let pipelines = module.shader.map(|_| pipelines::items(module, &sets));
    let push_constants = module.shader.and_then(|_| push_constants::items(module));
    Ok(quote! {
        /// Glue for wgpu.
        pub mod host {
            // `no_implicit_prelude` reaches into generated modules.
            use ::core::prelude::v1::*;
            use #wgpu as wgpu;

            #common
            #features
            #limits
            #shader
            #groups
            #pipelines
            #push_constants
        }
    })
}

/// What exists once in a library, and which every `host` re-exports. It has only the parts that
/// `module` and its `shaders` can use, since rustc checks each.
fn common(module: &Module, shaders: &[&Module]) -> TokenStream {
    if module.inherits_host {
        let root = module.paths(1).root();
        return quote!(pub use #root host::common::*;);
    }
    let has = |test: &dyn Fn(&Module) -> bool| shaders.iter().any(|it| test(it));
    let binds = |test: fn(&Descriptor) -> bool| {
        let binds = |it: &Module| it.descriptors.iter().any(test);
        binds(module) || has(&binds)
    };
    let pushes = |through_buffer: bool| {
        has(&|it| it.push_blocks.iter().any(|it| it.block.slot.is_some() == through_buffer))
    };
    let has_storage = binds(|it| it.element.is_some() && !it.is_uniform());
    let has_push_buffer = pushes(true);
    let has_groups = binds(|_| true) || has_push_buffer || pushes(false);
    let has_kernel =
        has(&|it| it.interface.entry_points.iter().any(|it| it.stage == Stage::Compute));
    let parts = [
        (binds(|it| it.is_uniform()), quote!(__wgpu_buffer!(uniform, wgpu))),
        (has_storage, quote!(__wgpu_buffer!(storage, wgpu))),
        (binds(|it| it.resource.counter_binding.is_some()), quote!(__wgpu_buffer!(counted, wgpu))),
        (
            binds(|it| matches!(it.resource.kind, ResourceKind::Image(_))),
            quote!(__wgpu_texture!(views, wgpu)),
        ),
        (binds(is_sampler), quote!(__wgpu_texture!(samplers, wgpu))),
        (has_groups, quote!(__wgpu_groups!(wgpu))),
        (!shaders.is_empty(), quote!(__wgpu_pipelines!(layout, wgpu))),
        (has_kernel, quote!(__wgpu_pipelines!(compute, wgpu))),
        (pushes(false), quote!(__wgpu_push_constants!(immediates, wgpu))),
        (has_push_buffer, quote!(__wgpu_push_constants!(uniform, wgpu))),
    ];
    let parts = parts.filtered(&|(is_needed, _)| *is_needed).mapped(|(_, part)| part);
    let std = (has_storage || has_push_buffer).then(|| {
        quote!(
            extern crate std;
        )
    });
    let runtime = module.paths(2).runtime();
    quote! {
        pub use self::common::*;

        pub(super) mod common {
            extern crate alloc;
            #std

            use ::core::prelude::v1::*;
            use super::wgpu;

            #[doc(hidden)]
            pub type __Vec<T> = alloc::vec::Vec<T>;

            #(#runtime::#parts;)*
        }
    }
}

fn is_sampler(descriptor: &Descriptor) -> bool {
    matches!(descriptor.resource.kind, ResourceKind::Sampler | ResourceKind::ComparisonSampler)
}
