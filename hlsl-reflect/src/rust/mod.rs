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
mod code;
mod constants;
mod derives;
mod entry_points;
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
mod spelling;
mod structs;
mod tokens;
mod usage;
mod variant_key;
mod vertex;
mod vertex_inputs;
mod wgpu;

use hlsl_core::Host;
use proc_macro2::TokenStream;
use quote::quote;

use crate::Error;
use crate::lists::Mapped;
pub use code::word_bytes;
pub use input::{Code, Input, MemberModule};
use module::Module;
use plan::Plan;
use repeats::Repeats;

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

/// For the root and then each member, the items that do not depend on any shader's code.
pub type Declarations = Result<Vec<TokenStream>, Error>;

/// Generates a library. `recall` gives the declarations: by calling its argument, or from a run in
/// which only the code was different.
pub fn items(
    input: &Input,
    recall: &dyn Fn(&dyn Fn() -> Declarations) -> Declarations,
) -> Result<Items, Error> {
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

    let mut all = recall(&|| library.declarations())?;
    for (module, items) in library.modules.iter().zip(&mut all) {
        let code = module.shader.map(|shader| code::items(module, shader));
        *items = quote!(#code #items);
    }
    let root = all.remove(0);
    let embedded = reload::embedded(input, &library)?;
    Ok(Items { root: quote!(#root #embedded), members: all })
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

    fn declarations(&self) -> Declarations {
        let ash = ash::Hosts::plan(self)?;
        let mut repeats = Repeats::default();
        let constants = Constants {
            top: repeats.place(self, entry_points::PLACE, &|module| {
                let mut constants = entry_points::constants(module);
                sharing::add_imports(module, &mut constants);
                constants
            }),
            constants: repeats.place(self, constants::PLACE, &constants::list),
            bindings: repeats.place(self, bindings::PLACE, &bindings::list),
            ash: repeats.place(self, ash::PLACE, &|module| ash::constants(self, module, &ash)),
        };
        let mut all = self.modules.try_mapped(|module| {
            let items = self.declarations_of(module, &constants, &ash);
            items.map_err(|error| error.in_member(module.member))
        })?;
        all[0].extend(repeats.into_module());
        Ok(all)
    }

    fn declarations_of(
        &self,
        module: &Module<'a>,
        placed: &Constants,
        ash: &ash::Hosts,
    ) -> Result<TokenStream, Error> {
        let index = module.index();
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
            #variant_key #top #shader_trait #constants #structs #bindings #host #reload
        })
    }
}
