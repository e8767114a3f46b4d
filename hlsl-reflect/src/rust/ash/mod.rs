//! Glue for ash. It only fills in Vulkan's structs, so it needs no `unsafe`.

mod sets;
mod shader;
mod vertex;

use hlsl_core::Stage;
use proc_macro2::TokenStream;
use quote::quote;

use super::module::Module;
use super::tokens::ident;
use super::{Library, bindings};
use crate::Error;

/// The module `host` of a shader, or of a library's top.
pub(super) fn host(_library: &Library, module: &Module) -> Result<TokenStream, Error> {
    let ash = module.paths(1).krate("ash");
    let common = common(module);
    let shader = module.shader.map(|_| shader::items(module)).transpose()?;
    let sets = sets::items(module, &bindings::sets(module)?)?;
    Ok(quote! {
        /// Glue for ash.
        pub mod host {
            // `no_implicit_prelude` reaches into generated modules.
            use ::core::prelude::v1::*;
            use #ash::vk;

            #common
            #shader
            #sets
        }
    })
}

/// What exists once in a library, and which every `host` re-exports.
fn common(module: &Module) -> TokenStream {
    if module.inherits_host {
        let root = module.paths(1).root();
        return quote!(pub use #root host::common::*;);
    }
    let runtime = module.paths(2).runtime();
    quote! {
        pub use self::common::*;

        pub(super) mod common {
            use super::vk;

            #runtime::__ash_descriptors!(vk);
        }
    }
}

/// A constant expression for the union of `stages`.
fn stage_flags(stages: &[Stage]) -> TokenStream {
    let flags = stages.iter().map(|stage| match stage {
        Stage::Vertex => "VERTEX",
        Stage::Hull => "TESSELLATION_CONTROL",
        Stage::Domain => "TESSELLATION_EVALUATION",
        Stage::Geometry => "GEOMETRY",
        Stage::Amplification => "TASK_EXT",
        Stage::Mesh => "MESH_EXT",
        Stage::Pixel => "FRAGMENT",
        Stage::Compute => "COMPUTE",
        Stage::RayGeneration => "RAYGEN_KHR",
        Stage::Intersection => "INTERSECTION_KHR",
        Stage::AnyHit => "ANY_HIT_KHR",
        Stage::ClosestHit => "CLOSEST_HIT_KHR",
        Stage::Miss => "MISS_KHR",
        Stage::Callable => "CALLABLE_KHR",
        _ => "ALL",
    });
    let flags: Vec<_> = flags.map(ident).collect();
    match &flags[..] {
        [] => quote!(vk::ShaderStageFlags::empty()),
        [flag] => quote!(vk::ShaderStageFlags::#flag),
        _ => quote!(vk::ShaderStageFlags::from_raw(#(vk::ShaderStageFlags::#flags.as_raw())|*)),
    }
}
