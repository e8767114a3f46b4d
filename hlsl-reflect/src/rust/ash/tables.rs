//! A set's bindings as data, and the functions that give Vulkan's structs from that.

use hlsl_core::reflection::Count;
use proc_macro2::TokenStream;
use quote::quote;

use super::layouts::Layout;
use super::slots::{DescriptorType, Slot};
use crate::lists::{CollectVec, Mapped, insert_sorted};
use crate::rust::names::Name;
use crate::rust::tokens::{doc, ident, number};

fn descriptor_type(ty: DescriptorType) -> TokenStream {
    let name = ident(&format!("{ty:?}"));
    quote!(Type::#name)
}

pub(super) fn binding_info(slot: &Slot) -> TokenStream {
    let name = slot.ident.as_str();
    let binding = number(slot.binding);
    let ty = descriptor_type(slot.descriptor_type());
    let types = slot.types.mapped(|&ty| descriptor_type(ty));
    let mutable = (slot.types.len() > 1).then(|| quote!(.__mutable(&[#(#types),*])));
    let count = match slot.count {
        Count::Unbounded => Some(quote!(.__unbounded())),
        Count::Array(count) => {
            let count = number(count);
            Some(quote!(.__array(#count)))
        }
        _ => None,
    };
    let stages = number(slot.stages);
    let key = (*slot.key != slot.ident).then(|| slot.key.as_str()).into_iter();
    let bindless = slot.is_bindless.then(|| quote!(.__bindless()));
    let immutable = slot.is_immutable.then(|| quote!(.__immutable()));
    quote! {
        #ty.__at(#binding, #name, #stages)
            #count #mutable #(.__key(#key))* #bindless #immutable
    }
}

/// The parameter that sizes each unbounded array.
fn lengths<'s>(slots: &[&'s Slot]) -> Vec<&'s Name> {
    slots.iter().filter_map(|slot| slot.count_parameter.as_ref()).collect_vec()
}

/// The type of a set's dynamic offsets.
pub(super) fn offsets(slots: &[&Slot]) -> TokenStream {
    let mut count = 0;
    for slot in slots.filtered(&|slot| slot.descriptor_type().is_dynamic()) {
        let Some(length) = slot.fixed_length() else { return quote!(__Offsets) };
        count += u64::from(length);
    }
    if count == 0 {
        return quote!(__NoOffsets);
    }
    let count = number(count);
    quote!([u32; #count])
}

/// The parameters that size the unbounded arrays. A counter shares its buffer's.
fn count_parameters<'s>(slots: &[&'s Slot]) -> Vec<&'s Name> {
    let mut names = Vec::new();
    for name in lengths(slots) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Left out where the bindings alone would give a wrong layout.
pub(super) fn layout_bindings(slots: &[&Slot]) -> Option<TokenStream> {
    if slots.iter().any(|slot| slot.is_bindless || slot.is_immutable) {
        return None;
    }
    let parameters = count_parameters(slots);
    let lengths = lengths(slots);
    let len = number(slots.len());
    Some(quote! {
        /// The bindings of the set's layout.
        pub fn layout_bindings(#(#parameters: u32),*) -> [vk::DescriptorSetLayoutBinding<'static>; #len] {
            __layout_bindings(Self::INFO, [#(#lengths),*])
        }
    })
}

pub(super) fn pool_sizes(what: &str, layouts: &[&Layout]) -> TokenStream {
    let mut slots = Vec::new();
    let mut types = Vec::new();
    for layout in layouts {
        for slot in &*layout.slots {
            slots.push(slot);
            insert_sorted(&mut types, slot.descriptor_type());
        }
    }
    let doc = doc(&format!("What a descriptor pool needs for {what}."));
    let parameters = count_parameters(&slots);
    let len = number(types.len());
    let sets = layouts.mapped(|layout| layout.name());
    let lengths = lengths(&slots);
    quote! {
        #doc
        pub const fn pool_sizes(#(#parameters: u32),*) -> [vk::DescriptorPoolSize; #len] {
            __pool_sizes([#(#sets::INFO),*], [#(#lengths),*])
        }
    }
}
