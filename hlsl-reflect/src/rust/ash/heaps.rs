//! Gives a library's descriptor heaps one set type.
//!
//! No header declares a heap, so linking cannot share one. Yet an engine has one heap for all its
//! shaders, and Vulkan wants the same list of types and stages in every layout that it is bound to.

use std::collections::BTreeMap;

use super::members;
use super::slots::{self, Slot, is_heap};
use crate::Error;
use crate::rust::Library;
use crate::rust::bindings::Descriptor;

/// The sets in which the members have nothing but heaps, each at one binding throughout.
pub(super) fn shared_sets<'s>(library: &'s Library) -> Result<Vec<(u32, Vec<Slot<'s>>)>, Error> {
    let descriptors = members(library).flat_map(|member| &member.descriptors);
    let mut by_set: BTreeMap<u32, Vec<&Descriptor>> = BTreeMap::new();
    for heap in descriptors.clone().filter(|it| is_heap(it.resource)) {
        by_set.entry(heap.resource.set).or_default().push(heap);
    }
    for other in descriptors.chain(&library.root().descriptors) {
        if !is_heap(other.resource) {
            by_set.remove(&other.resource.set);
        }
    }
    by_set.retain(|_, heaps| are_numbered_alike(heaps));

    let mut sets = Vec::new();
    for (index, mut heaps) in by_set {
        heaps.sort_by_key(|heap| heap.resource.binding);
        let mut slots = slots::of_set(&heaps, library.root().options)?;
        // A field would need one member's element type.
        slots.iter_mut().for_each(|slot| slot.is_bindless = true);
        sets.push((index, slots));
    }
    Ok(sets)
}

fn are_numbered_alike(heaps: &[&Descriptor]) -> bool {
    let mut places: Vec<(&str, u32)> = Vec::new();
    for heap in heaps {
        places.push((&heap.resource.name, heap.resource.binding));
        places.extend(heap.resource.counter_binding.map(|binding| ("@count", binding)));
    }
    places.sort_unstable();
    places.dedup();
    let clashes = |a: &(&str, u32)| places.iter().any(|b| (a.0 == b.0) != (a.1 == b.1));
    !places.iter().any(clashes)
}
