//! Gives a library's descriptor heaps one set type.
//!
//! No header declares a heap, so linking cannot share one. Yet an engine has one heap for all its
//! shaders, and Vulkan wants the same list of types and stages in every layout that it is bound to.

use super::members;
use super::slots::{self, Slot, is_heap};
use crate::Error;
use crate::lists::{SortedMap, insert_sorted};
use crate::rust::Library;
use crate::rust::bindings::{Descriptor, by_slot};

/// The sets in which the members have nothing but heaps, each at one binding throughout.
pub(super) fn shared_sets<'s>(library: &'s Library) -> Result<Vec<(u32, Vec<Slot<'s>>)>, Error> {
    let mut by_set: SortedMap<u32, Vec<&Descriptor>> = SortedMap::default();
    for member in members(library) {
        for descriptor in &member.descriptors {
            by_set.or_insert(descriptor.resource.set, Vec::new()).push(descriptor);
        }
    }
    let mut sets = Vec::new();
    for &(index, ref heaps) in by_set.entries() {
        let is_other = |it: &Descriptor| it.resource.set == index && !is_heap(it.resource);
        if heaps.iter().any(|it| is_other(it))
            || library.root().descriptors.iter().any(is_other)
            || !are_numbered_alike(heaps)
        {
            continue;
        }
        let mut slots = slots::of_set(&by_slot(heaps), library.root().options)?;
        // A field would need one member's element type.
        for slot in &mut slots {
            slot.is_bindless = true;
        }
        sets.push((index, slots));
    }
    Ok(sets)
}

fn are_numbered_alike(heaps: &[&Descriptor]) -> bool {
    let mut places: Vec<(&str, u32)> = Vec::new();
    for heap in heaps {
        insert_sorted(&mut places, (&heap.resource.name, heap.resource.binding));
        if let Some(binding) = heap.resource.counter_binding {
            insert_sorted(&mut places, ("@count", binding));
        }
    }
    let clashes = |a: &(&str, u32)| places.iter().any(|b| (a.0 == b.0) != (a.1 == b.1));
    !places.iter().any(clashes)
}
