//! Keeps each resource at one binding in every variant.

use hlsl_core::Compiled;
use hlsl_core::reflection::{Interface, Resource};

use crate::instructions::{BINDING, DECORATE, DESCRIPTOR_SET, walk};

/// A resource or its counter.
#[derive(Clone, PartialEq)]
struct Owner {
    name: String,
    /// How many earlier resources have the name, as the `$Globals` of two files do.
    namesakes: usize,
    is_counter: bool,
}

/// A descriptor's owner, set and binding.
type Slot = (Owner, u32, u32);

fn slots(interface: &Interface) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (index, resource) in interface.resources.iter().enumerate() {
        let Resource { name, set, binding, counter_binding, .. } = resource;
        let namesakes = interface.resources[..index].iter().filter(|r| r.name == *name).count();
        let owner = |is_counter| Owner { name: name.clone(), namesakes, is_counter };
        slots.push((owner(false), *set, *binding));
        slots.extend(counter_binding.map(|binding| (owner(true), *set, binding)));
    }
    slots
}

/// The first variant that contradicts the ones before it, and how.
pub(super) fn conflict(compiled: &[Compiled]) -> Option<(usize, String)> {
    let [first, later @ ..] = compiled else { return None };
    let mut known = if later.is_empty() { Vec::new() } else { slots(&first.interface) };
    for (index, variant) in (1..).zip(later) {
        let own = slots(&variant.interface);
        let new: Vec<&Slot> = own.iter().filter(|slot| !known.contains(slot)).collect();
        for (owner, set, binding) in &new {
            let name = &owner.name;
            // A binding may be shared within one variant, as by a texture and its sampler.
            for other in known.iter().filter(|other| !own.contains(other)) {
                if other.0 == *owner {
                    return Some((index, format!("`{name}` moves to another binding")));
                } else if (other.1, other.2) == (*set, *binding) {
                    let rival = &other.0.name;
                    return Some((index, format!("`{name}` takes the binding of `{rival}`")));
                }
            }
        }
        known.extend(new.into_iter().cloned());
    }
    None
}

/// Numbers each set densely over all the variants, in their words and in their interfaces.
pub(super) fn renumber(compiled: &mut [Compiled]) {
    let mut known: Vec<(Owner, u32)> = Vec::new();
    for variant in compiled {
        let mut moves = Vec::new();
        for (owner, set, binding) in slots(&variant.interface) {
            let key = (owner, set);
            if !known.contains(&key) {
                known.push(key.clone());
            }
            let before = known.iter().take_while(|other| **other != key);
            moves.push(((set, binding), before.filter(|other| other.1 == set).count() as u32));
        }
        let moved = |set, binding| {
            moves.iter().find(|(from, _)| *from == (set, binding)).map_or(binding, |(_, to)| *to)
        };
        for resource in &mut variant.interface.resources {
            resource.binding = moved(resource.set, resource.binding);
            resource.counter_binding = resource.counter_binding.map(|old| moved(resource.set, old));
        }
        move_bindings(&mut variant.words, &moved);
    }
}

fn move_bindings(words: &mut [u32], moved: &dyn Fn(u32, u32) -> u32) {
    let (mut sets, mut bindings) = (Vec::new(), Vec::new());
    walk(words, &mut |opcode, operands, at| match (opcode, operands) {
        (DECORATE, &[id, DESCRIPTOR_SET, set]) => sets.push((id, set)),
        (DECORATE, &[id, BINDING, _]) => bindings.push((id, at + 2)),
        _ => {}
    });
    for (id, at) in bindings {
        let set = sets.iter().find(|(other, _)| *other == id).map_or(0, |(_, set)| *set);
        words[at] = moved(set, words[at]);
    }
}
