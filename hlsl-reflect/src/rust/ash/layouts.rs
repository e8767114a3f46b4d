//! Decides which descriptor sets a module has, and which of them the top defines.

use std::rc::Rc;

use hlsl_core::reflection::Count;
use proc_macro2::TokenStream;
use quote::quote;

use super::heaps;
use super::slots::{self, DescriptorType, Slot};
use crate::Error;
use crate::rust::module::Module;
use crate::rust::names::Name;
use crate::rust::tokens::ident;
use crate::rust::{Library, bindings};

/// One set of a module's `host`.
#[derive(Clone)]
pub(super) struct Layout<'a> {
    pub index: u32,
    pub slots: Rc<Vec<Slot<'a>>>,
    /// Whether the top defines its type.
    pub is_imported: bool,
    /// Whether the module has a resource in it.
    pub is_declared: bool,
}

impl<'a> Layout<'a> {
    fn new(index: u32, slots: Vec<Slot<'a>>) -> Self {
        Layout { index, is_declared: !slots.is_empty(), slots: slots.into(), is_imported: false }
    }

    pub fn name(&self) -> Name {
        ident(&format!("Set{}", self.index))
    }

    /// Whether its struct has a lifetime.
    pub fn borrows(&self) -> bool {
        let borrows = |slot: &Slot| {
            slot.count == Count::Unbounded || slot.types == [DescriptorType::AccelerationStructure]
        };
        self.slots.iter().any(|slot| slot.has_field() && borrows(slot))
    }

    /// The type that names the layout.
    pub fn ty(&self) -> TokenStream {
        let name = self.name();
        let lifetime = self.borrows().then(|| quote!(<'static>));
        quote!(#name #lifetime)
    }
}

/// At a library's top, the shared sets. For a shader, all from set 0. A member has each shared set
/// whose number it does not use itself, so that such a set binds to every pipeline. `shared` are the
/// top's.
pub(super) fn layouts<'s>(
    library: &'s Library,
    module: &'s Module,
    shared: &[Layout<'s>],
) -> Result<Vec<Layout<'s>>, Error> {
    let mut all = Vec::new();
    for set in bindings::sets(module)? {
        all.push(Layout::new(set.index, slots::of_set(&set.descriptors, module.options)?));
    }
    if module.shader.is_none() {
        for (index, slots) in heaps::shared_sets(library)? {
            all.push(Layout::new(index, slots));
        }
    }
    if !module.inherits_host {
        return Ok(all);
    }
    let root = library.root();
    for shared in shared {
        let index = shared.index;
        for gap in all.len() as u32..=index {
            all.push(Layout::new(gap, Vec::new()));
        }
        let own = &mut all[index as usize];
        let is_heap = !root.shared_sets.contains(&index);
        if is_heap || !own.is_declared || module.shared_sets.contains(&index) {
            *own = Layout { is_imported: true, is_declared: own.is_declared, ..shared.clone() };
        }
    }
    Ok(all)
}
