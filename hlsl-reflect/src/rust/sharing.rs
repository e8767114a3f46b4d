//! Gives each type of a library one definition, which the other modules that use it re-export.

use quote::{format_ident, quote};

use super::module::Module;
use super::names::Name;
use super::repeats::Constant;
use crate::lists::{Mapped, SortedMap, order};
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
    member: Option<&'a str>,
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

    let is_conditional = |module: &Module| module.wrapper.is_some_and(|it| it.is_conditional);
    let order =
        order(members.len(), &|a, b| is_conditional(&members[a]).cmp(&is_conditional(&members[b])));
    let mut defined: SortedMap<Identity, Home> = SortedMap::default();
    for index in order {
        let module = &mut members[index];
        let member = module.wrapper.map(|wrapper| &*wrapper.ident);
        let mut homes: SortedMap<Item, Home> = SortedMap::default();
        for item in module.items() {
            let own = Home { member, name: module.name_of(item).clone() };
            let home = if let Some(name) = root.try_name_of(item) {
                Home { member: None, name: name.clone() }
            } else if is_conditional(module) {
                defined.get(&module.identity(item, &homes)).cloned().unwrap_or(own)
            } else {
                defined.or_insert(module.identity(item, &homes), own).clone()
            };
            if home.member != member {
                module.homes.or_insert(item, home.clone());
            }
            homes.or_insert(item, home);
        }
    }
}

/// Re-exports the types that other modules define.
pub(super) fn add_imports<'s>(module: &'s Module, constants: &mut Vec<Constant<'s>>) {
    for &(item, Home { member, ref name }) in module.homes.entries() {
        let local = module.name_of(item);
        let key = format!("{}::{name} as {local}", member.unwrap_or_default());
        constants.push(Constant::new(Some(key), move |paths| {
            let root = paths.root();
            let member = member.map(|it| format_ident!("{it}")).into_iter();
            let renaming = (local != name).then(|| quote!(as #local));
            quote!(pub use #root #(#member::)* #name #renaming;)
        }));
    }
}

impl<'a> Module<'a> {
    /// Whether the type's definition is in this module.
    pub fn defines(&self, item: Item) -> bool {
        !self.homes.contains_key(&item)
    }

    /// Its types, each after those that it contains.
    pub fn items(&self) -> Vec<Item> {
        let mut items = self.names.enums.entries().mapped(|(index, _)| Item::Enum(*index));
        items.append(&mut self.used_records.mapped(|&index| Item::Record(index)));
        items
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

    fn identity(&self, item: Item, homes: &SortedMap<Item, Home<'a>>) -> Identity<'a> {
        let Item::Record(index) = item else {
            return Identity { item, replacement: None, inner: Vec::new() };
        };
        let inner = self.records[index].inner_records();
        Identity {
            item,
            replacement: lookup(&self.options.types, self.name_of(item).as_str()),
            inner: inner.mapped(|&inner| homes[&Item::Record(inner)].clone()),
        }
    }
}
