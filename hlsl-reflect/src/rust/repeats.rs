//! Writes once the constants and re-exports that several members of a library would have alike, as
//! those of a header that they all include. rustc checks every item again at each build.
//!
//! The constants that the same members have form one private module at the top, which each of them
//! re-exports whole. So they are documented where they would have been.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Library;
use super::module::Module;
use super::paths::Paths;

/// The module at the top that holds them.
pub(super) const MODULE: &str = "__repeated";

/// An item that is yet to be placed.
pub(super) struct Constant<'a> {
    /// All that its tokens depend on. `None` if it names anything of its own module's.
    key: Option<String>,
    write: Box<dyn Fn(Paths) -> TokenStream + 'a>,
}

impl<'a> Constant<'a> {
    pub fn new(key: Option<String>, write: impl Fn(Paths) -> TokenStream + 'a) -> Self {
        Constant { key, write: Box::new(write) }
    }
}

/// One of a module's places for constants.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// How far inside the module it is.
    pub depth: usize,
    /// The `use` that its constants need, if they stand elsewhere.
    pub imports: fn(Paths) -> TokenStream,
}

/// The items of [`MODULE`].
#[derive(Default)]
pub(super) struct Repeats {
    groups: Vec<TokenStream>,
}

impl Repeats {
    /// Gives what each module of the library holds in `place`, where `list` gives its constants.
    pub fn place<'s, 'a>(
        &mut self,
        library: &'s Library<'a>,
        place: Place,
        list: &dyn Fn(&'s Module<'a>) -> Vec<Constant<'s>>,
    ) -> Vec<TokenStream> {
        let root = library.root();
        let lists: Vec<Vec<Constant>> = library.modules.iter().map(list).collect();
        // Each key once: its first constant, and the modules that have it.
        let mut distinct: Vec<(&Constant, Vec<usize>)> = Vec::new();
        let mut by_key: HashMap<&str, usize> = HashMap::new();
        for (module, list) in lists.iter().enumerate() {
            let may_share =
                module > 0 && library.modules[module].options.crates == root.options.crates;
            for constant in list {
                let key = constant.key.as_deref().filter(|_| may_share);
                let new = distinct.len();
                let index = key.map_or(new, |key| *by_key.entry(key).or_insert(new));
                if index == new {
                    distinct.push((constant, Vec::new()));
                }
                distinct[index].1.push(module);
            }
        }

        let mut groups: BTreeMap<&[usize], Vec<&Constant>> = BTreeMap::new();
        for (constant, modules) in &distinct {
            groups.entry(modules).or_default().push(constant);
        }
        let mut items = vec![TokenStream::new(); lists.len()];
        for (modules, constants) in groups {
            if let [only] = *modules {
                let paths = library.modules[only].paths(place.depth);
                items[only].extend(constants.iter().map(|constant| (constant.write)(paths)));
                continue;
            }
            let outer = format_ident!("{MODULE}");
            let name = format_ident!("group{}", self.groups.len());
            let imports = (place.imports)(root.paths(2));
            let constants = constants.iter().map(|constant| (constant.write)(root.paths(2)));
            self.groups.push(quote!(pub mod #name { #imports #(#constants)* }));
            let up = library.modules[modules[0]].paths(place.depth).root();
            let import = quote!(pub use #up #outer::#name::*;);
            modules.iter().for_each(|&module| items[module].extend([import.clone()]));
        }
        items
    }

    pub fn into_module(self) -> Option<TokenStream> {
        let name = format_ident!("{MODULE}");
        let groups = self.groups;
        (!groups.is_empty()).then(|| quote!(mod #name { #(#groups)* }))
    }
}
