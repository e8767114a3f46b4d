//! Generates Rust from compiled shaders: first a plan of every type, then names, then tokens.
//!
//! The unit is a library: a root module, and a module inside it for each member. A module of one
//! shader is a library whose root is that shader. Whatever several modules need is defined in the
//! first and re-exported by the rest, so a template spells only names of its own module.
//!
//! rustc reads the output again at every build of the user's crate. So logic belongs in
//! `include-hlsl`, and what is generated is types and small tables.

mod ash;
mod bindings;
mod bit_fields;
mod checks;
mod constants;
mod derives;
mod initial;
mod input;
mod markers;
mod module;
mod names;
mod own_types;
mod paths;
mod plan;
mod reload;
mod repeats;
mod shader_trait;
mod shape;
mod sharing;
mod structs;
mod tokens;
mod usage;
mod variant_key;
mod vertex;
mod vertex_inputs;
mod wgpu;
mod words;

use hlsl_core::Host;
use proc_macro2::TokenStream;
use quote::quote;

use crate::Error;
use crate::lists::Mapped;
pub use input::{Code, Input, MemberModule};
use module::Module;
use plan::Plan;
use repeats::Repeats;
pub use tokens::word_bytes;

/// The items of a library's modules, for the caller to wrap.
pub struct Items {
    /// Those of the root, without its members.
    pub root: TokenStream,
    /// Those of each member.
    pub members: Vec<TokenStream>,
}

/// Everything decided about the code before any is written.
struct Library<'a> {
    /// The root, then the members.
    modules: Vec<Module<'a>>,
}

/// For each of [`Library::modules`], what [`Repeats`] has left in each of its places.
struct Constants {
    top: Vec<TokenStream>,
    constants: Vec<TokenStream>,
    bindings: Vec<TokenStream>,
    ash: Vec<TokenStream>,
}

/// Generates a library.
pub fn items(input: &Input) -> Result<Items, Error> {
    let mut plan = Plan::new(input.table);
    let contents = module::plan_all(&mut plan, input)?;
    let mut modules: Vec<Module> = Vec::new();
    for contents in contents {
        let part = &input.parts[modules.len()];
        let module = Module::new(input, part, contents, &plan, modules.first());
        modules.push(module.map_err(|error| error.in_member(part.member))?);
    }
    sharing::find_homes(&mut modules);
    derives::gather(&mut modules);
    let library = Library { modules };
    checks::check_options(&library)?;

    let ash = ash::Hosts::plan(&library)?;
    let mut repeats = Repeats::default();
    let constants = Constants {
        top: repeats.place(&library, words::PLACE, &|module| {
            let mut constants = words::constants(module);
            sharing::add_imports(module, &mut constants);
            constants
        }),
        constants: repeats.place(&library, constants::PLACE, &constants::list),
        bindings: repeats.place(&library, bindings::PLACE, &bindings::list),
        ash: repeats.place(&library, ash::PLACE, &|module| ash::constants(&library, module, &ash)),
    };
    let generate = |module| {
        library.items(module, &constants, &ash).map_err(|error| error.in_member(module.member))
    };
    let root = generate(library.root())?;
    let embedded = reload::embedded(input, &library)?;
    let repeats = repeats.into_module();
    Ok(Items {
        root: quote!(#root #embedded #repeats),
        members: library.modules[1..].try_mapped(generate)?,
    })
}

/// A shader's names and sizes are not ours to choose, so no style holds for generated code.
pub fn allowed_clippy_lints() -> TokenStream {
    quote!(clippy::all, clippy::pedantic, clippy::nursery)
}

impl<'a> Library<'a> {
    fn root(&self) -> &Module<'a> {
        &self.modules[0]
    }

    /// The shaders that a module speaks for: its own, or at a library's top, every member's.
    fn shaders_of<'s>(&'s self, module: &'s Module<'a>) -> &'s [Module<'a>] {
        match module.shader {
            Some(_) => std::slice::from_ref(module),
            None => &self.modules[1..],
        }
    }

    fn items(
        &self,
        module: &Module<'a>,
        placed: &Constants,
        ash: &ash::Hosts,
    ) -> Result<TokenStream, Error> {
        let index = module.index();
        let words = module.shader.map(|shader| words::items(module, shader));
        let variant_key = module.shader.and_then(|shader| variant_key::items(module, shader));
        let top = &placed.top[index];
        let shader_trait = module.shader.map(|shader| shader_trait::items(module, shader));
        let constants = constants::items(module, &placed.constants[index]);
        let structs = structs::items(module)?;
        let bindings = bindings::items(&placed.bindings[index]);
        let host = match module.options.host {
            Some(Host::Wgpu | Host::WebGpu) => Some(wgpu::host(self, module)?),
            Some(Host::Ash) => Some(ash::host(self, module, ash, &placed.ash[index])?),
            _ => None,
        };
        let reload = reload::items(module);
        Ok(quote! {
            #words #variant_key #top #shader_trait #constants #structs #bindings #host #reload
        })
    }
}
