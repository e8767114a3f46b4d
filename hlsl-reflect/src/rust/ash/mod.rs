//! Glue for ash: types and tables, which the code of `include-hlsl` reads. It holds no `unsafe`.

mod heaps;
mod push;
mod requirements;
mod sets;
mod shader;
mod slots;
mod vertex;

use std::ffi::CString;

use hlsl_core::Stage;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Library;
use super::module::Module;
use crate::Error;

/// The module `host` of a shader, or of a library's top.
pub(super) fn host(library: &Library, module: &Module) -> Result<TokenStream, Error> {
    let paths = module.paths(1);
    let ash = paths.krate("ash");
    let runtime = paths.runtime();
    let common = common(module);
    let layouts = sets::layouts(library, module)?;
    let requirements = requirements::items(library, module, &layouts)?;
    let shader = module.shader.map(|_| shader::items(library, module, &layouts)).transpose()?;
    let sets = sets::items(module, &layouts);
    Ok(quote! {
        /// Glue for ash.
        pub mod host {
            // `no_implicit_prelude` reaches into generated modules.
            use ::core::prelude::v1::*;
            use #ash::vk;
            use #runtime::{Typed, image, kind, vulkan};

            #common
            #requirements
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
    let ash = module.paths(2).krate("ash");
    let runtime = module.paths(2).runtime();
    quote! {
        pub use self::common::*;

        pub(super) mod common {
            use #ash as ash;

            #runtime::__ash_common!();
        }
    }
}

/// The members that share the top's `host`.
fn members<'s, 'a>(library: &'s Library<'a>) -> impl Iterator<Item = &'s Module<'a>> + Clone {
    library.modules.iter().filter(|module| module.inherits_host)
}

/// The `VkShaderStageFlags` of `stages`.
fn stage_flags(stages: &[Stage]) -> u32 {
    let flag = |stage: &Stage| match stage {
        Stage::Vertex => 0x1,
        Stage::Hull => 0x2,
        Stage::Domain => 0x4,
        Stage::Geometry => 0x8,
        Stage::Pixel => 0x10,
        Stage::Compute => 0x20,
        Stage::Amplification => 0x40,
        Stage::Mesh => 0x80,
        Stage::RayGeneration => 0x100,
        Stage::AnyHit => 0x200,
        Stage::ClosestHit => 0x400,
        Stage::Miss => 0x800,
        Stage::Intersection => 0x1000,
        Stage::Callable => 0x2000,
        _ => 0x7fff_ffff,
    };
    stages.iter().map(flag).fold(0, |all, flag| all | flag)
}

/// A C string that ends at the first NUL of `text`, as SPIR-V's own names do.
fn c_string(text: &str) -> Literal {
    let start = text.split('\0').next().unwrap_or_default();
    Literal::c_string(&CString::new(start).unwrap_or_default())
}
