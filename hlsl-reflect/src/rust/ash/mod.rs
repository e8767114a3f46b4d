//! Glue for ash: types and tables, which the code of `include-hlsl` reads. It holds no `unsafe`.

mod heaps;
mod kinds;
mod layouts;
mod push;
mod requirements;
mod sets;
mod shader;
mod slots;
mod tables;
mod vertex;

use std::ffi::CString;

use hlsl_core::{Host, Stage};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use self::layouts::Layout;
use self::requirements::Needs;
use super::Library;
use super::module::Module;
use super::repeats::{Constant, Place};
use crate::Error;
use crate::lists::Mapped;

/// What the `host`s of a library know of each other.
pub(super) struct Hosts<'a> {
    /// Of each module, the root first. One with another host has none.
    layouts: Vec<Vec<Layout<'a>>>,
    /// Of the root, if its host is ash.
    top_needs: Option<Needs>,
}

impl<'a> Hosts<'a> {
    pub fn plan(library: &'a Library) -> Result<Self, Error> {
        let has_ash = |module: &Module| module.options.host == Some(Host::Ash);
        let mut hosts = Hosts { layouts: Vec::new(), top_needs: None };
        for module in &library.modules {
            let shared = hosts.layouts.first().map_or(&[][..], Vec::as_slice);
            let layouts = match has_ash(module) {
                true => layouts::layouts(library, module, shared),
                false => Ok(Vec::new()),
            };
            hosts.layouts.push(layouts.map_err(|error| error.in_member(module.member))?);
        }
        if has_ash(library.root()) {
            let mut modules = members(library);
            modules.push(library.root());
            hosts.top_needs = Some(Needs::of(&modules, &hosts));
        }
        Ok(hosts)
    }

    fn layouts_of(&self, module: &Module) -> &[Layout<'a>] {
        &self.layouts[module.index()]
    }
}

pub(super) const PLACE: Place = Place {
    depth: 1,
    imports: |paths| {
        let root = paths.root();
        quote!(use #root host::common::*;)
    },
};

pub(super) fn constants<'s>(
    library: &Library,
    module: &'s Module,
    hosts: &'s Hosts,
) -> Vec<Constant<'s>> {
    if module.options.host != Some(Host::Ash) {
        return Vec::new();
    }
    let mut constants = vec![requirements::constant(module, hosts)];
    if module.shader.is_some() {
        constants.push(push::constant(library, module));
    }
    sets::add_constants(module, hosts.layouts_of(module), &mut constants);
    constants
}

/// The module `host` of a shader, or of a library's top.
pub(super) fn host(
    library: &Library,
    module: &Module,
    hosts: &Hosts,
    constants: &TokenStream,
) -> Result<TokenStream, Error> {
    let common = common(module);
    let layouts = hosts.layouts_of(module);
    let shader = module.shader.map(|_| shader::items(library, module, layouts)).transpose()?;
    let sets = sets::items(module, layouts);
    Ok(quote! {
        /// Glue for ash.
        pub mod host {
            #common
            #constants
            #shader
            #sets
        }
    })
}

/// What exists once in a library, and which every `host` re-exports. It also brings in the names of
/// `include_hlsl::__private::ash`, and `vk`.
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
fn members<'s, 'a>(library: &'s Library<'a>) -> Vec<&'s Module<'a>> {
    library.modules.filtered(&|module| module.inherits_host)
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
    let mut flags = 0;
    for stage in stages {
        flags |= flag(stage);
    }
    flags
}

/// A C string that ends at the first NUL of `text`, as SPIR-V's own names do.
fn c_string(text: &str) -> Literal {
    let start = text.split('\0').next().unwrap_or_default();
    Literal::c_string(&CString::new(start).unwrap_or_default())
}
