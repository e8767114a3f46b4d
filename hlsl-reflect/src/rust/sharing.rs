//! Gives each type of a library one definition, which the other modules that use it re-export.

use std::collections::BTreeMap;

use proc_macro2::Ident;
use quote::quote;

use super::module::Module;
use super::names::Name;
use super::repeats::Constant;
use crate::options::lookup;

/// A type that a module names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item {
    Enum(usize),
    Record(usize),
}

/// Where a type is defined.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Home<'a> {
    /// `None` is the root.
    member: Option<&'a Ident>,
    name: Name,
}

/// What makes a type the same in two members, whose options may differ.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Identity<'a> {
    item: Item,
    replacement: Option<&'a str>,
    inner: Vec<Home<'a>>,
}

/// Fills in each member's `homes`. The root comes first in `modules`.
pub(super) fn find_homes(modules: &mut [Module]) {
    let [root, members @ ..] = modules else { return };
    let mut members: Vec<&mut Module> = members.iter_mut().collect();
    let is_conditional = |module: &Module| module.wrapper.is_some_and(|it| it.is_conditional);
    members.sort_by_key(|module| is_conditional(module));
    let mut defined = BTreeMap::new();
    for module in members {
        let member = module.wrapper.map(|wrapper| &wrapper.ident);
        let mut homes: BTreeMap<Item, Home> = BTreeMap::new();
        for item in module.items() {
            let own = Home { member, name: module.name_of(item).clone() };
            let home = if let Some(name) = root.try_name_of(item) {
                Home { member: None, name: name.clone() }
            } else if is_conditional(module) {
                defined.get(&module.identity(item, &homes)).cloned().unwrap_or(own)
            } else {
                defined.entry(module.identity(item, &homes)).or_insert(own).clone()
            };
            homes.insert(item, home);
        }
        homes.retain(|_, home| home.member != member);
        module.homes = homes;
    }
}

/// Re-exports the types that other modules define.
pub(super) fn imports<'s>(module: &'s Module) -> impl Iterator<Item = Constant<'s>> {
    module.homes.iter().map(|(&item, Home { member, name })| {
        let local = module.name_of(item);
        let key = format!("{}::{name} as {local}", member.map_or(String::new(), Ident::to_string));
        Constant::new(Some(key), move |paths| {
            let root = paths.root();
            let member = member.iter();
            let renaming = (local != name).then(|| quote!(as #local));
            quote!(pub use #root #(#member::)* #name #renaming;)
        })
    })
}

impl<'a> Module<'a> {
    /// Whether the type's definition is in this module.
    pub fn defines(&self, item: Item) -> bool {
        !self.homes.contains_key(&item)
    }

    /// Its types, each after those that it contains.
    pub fn items(&self) -> Vec<Item> {
        let enums = self.names.enums.keys().map(|&index| Item::Enum(index));
        enums.chain(self.used_records.iter().map(|&index| Item::Record(index))).collect()
    }

    fn try_name_of(&self, item: Item) -> Option<&Name> {
        match item {
            Item::Enum(index) => self.names.enums.get(&index),
            Item::Record(index) => self.names.records.get(&index),
        }
    }

    fn name_of(&self, item: Item) -> &Name {
        self.try_name_of(item).expect("a module names each type that it uses")
    }

    fn identity(&self, item: Item, homes: &BTreeMap<Item, Home<'a>>) -> Identity<'a> {
        let Item::Record(index) = item else {
            return Identity { item, replacement: None, inner: Vec::new() };
        };
        let inner = self.records[index].inner_records().into_iter();
        Identity {
            item,
            replacement: lookup(&self.options.types, self.name_of(item).as_str()),
            inner: inner.map(|inner| homes[&Item::Record(inner)].clone()).collect(),
        }
    }
}
