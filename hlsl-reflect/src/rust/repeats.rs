//! Writes once the constants and re-exports that several members of a library would have alike, as
//! those of a header that they all include. rustc checks every item again at each build.
//!
//! The constants that the same members have form one private module at the top, which each of them
//! re-exports whole. So they are documented where they would have been.

use proc_macro2::TokenStream;
use quote::quote;

use super::Library;
use super::module::Module;
use super::names::Name;
use super::paths::Paths;
use super::tokens::{Push, ident};
use crate::lists::{Mapped, SortedMap, Strings, order};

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
        let lists: Vec<Vec<Constant>> = library.modules.mapped(list);
        // Each key once: its first constant, and the modules that have it.
        let mut distinct: Vec<(&Constant, Vec<usize>)> = Vec::new();
        let mut keys = Strings::default();
        let mut by_key = Vec::new();
        for (module, list) in lists.iter().enumerate() {
            let may_share =
                module > 0 && library.modules[module].options.crates == root.options.crates;
            for constant in list {
                let mut index = distinct.len();
                if may_share && let Some(key) = &constant.key {
                    let number = keys.number(key);
                    if number == by_key.len() {
                        by_key.push(index);
                    }
                    index = by_key[number];
                }
                if index == distinct.len() {
                    distinct.push((constant, Vec::new()));
                }
                distinct[index].1.push(module);
            }
        }

        let mut groups: SortedMap<&[usize], Vec<&Constant>> = SortedMap::default();
        for (constant, modules) in &distinct {
            groups.or_insert(modules, Vec::new()).push(constant);
        }
        let mut items = vec![TokenStream::new(); lists.len()];
        let mut imported = vec![Vec::new(); lists.len()];
        for (modules, constants) in groups.entries() {
            if let [only] = **modules {
                let paths = library.modules[only].paths(place.depth);
                for constant in constants {
                    items[only].push((constant.write)(paths));
                }
                continue;
            }
            let imports = (place.imports)(root.paths(2));
            let constants = constants.mapped(|constant| (constant.write)(root.paths(2)));
            let group = self.add(&quote!(#imports #(#constants)*));
            for &module in *modules {
                imported[module].push(group);
            }
        }
        self.unite(&mut imported);
        for module in &library.modules {
            let up = module.paths(place.depth).root();
            let outer = ident(MODULE);
            let (own, names) =
                (&items[module.index()], imported[module.index()].mapped(group_name));
            items[module.index()] = quote!(#(pub use #up #outer::#names::*;)* #own);
        }
        items
    }

    /// Gives the new group's number.
    fn add(&mut self, items: &TokenStream) -> usize {
        let name = group_name(&self.groups.len());
        self.groups.push(quote!(pub mod #name { #items }));
        self.groups.len() - 1
    }

    /// A `use` is an item too. So modules that import the same groups get one that has them all.
    fn unite(&mut self, imported: &mut [Vec<usize>]) {
        let order = order(imported.len(), &|a, b| imported[a].cmp(&imported[b]));
        let mut rest = &order[..];
        while let [first, ..] = *rest {
            let count =
                rest.iter().position(|&it| imported[it] != imported[first]).unwrap_or(rest.len());
            let alike;
            (alike, rest) = rest.split_at(count);
            let names = imported[first].mapped(group_name);
            if count * names.len() > count + names.len() + 1 {
                let union = self.add(&quote!(#(pub use super::#names::*;)*));
                for &module in alike {
                    imported[module] = vec![union];
                }
            }
        }
    }

    pub fn into_module(self) -> Option<TokenStream> {
        let name = ident(MODULE);
        let groups = self.groups;
        (!groups.is_empty()).then(|| quote!(mod #name { #(#groups)* }))
    }
}

fn group_name(number: &usize) -> Name {
    ident(&format!("group{number}"))
}
