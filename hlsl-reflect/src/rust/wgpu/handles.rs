//! How the code uses its textures and samplers, which wgpu holds against layouts and features.

use std::collections::{BTreeMap, BTreeSet};

use crate::instructions::{BINDING, DECORATE, DESCRIPTOR_SET, walk};

const CONSTANT: u32 = 43;
const LOAD: u32 = 61;
const ACCESS_CHAIN: u32 = 65;
const SAMPLED_IMAGE: u32 = 86;
const VARIABLE: u32 = 59;
const UNIFORM_CONSTANT: u32 = 0;

/// A set and a binding.
pub(super) type Slot = (u32, u32);

#[derive(Default)]
pub(super) struct Handles {
    /// Each sampler with each texture that it samples.
    pub pairs: BTreeSet<(Slot, Slot)>,
    /// Whether an array of them has an index that is no constant.
    pub indexed_dynamically: bool,
}

impl Handles {
    /// The uses in all the variants.
    pub fn of(variants: &[&[u32]]) -> Self {
        let mut handles = Handles::default();
        variants.iter().for_each(|words| handles.add(words));
        handles
    }

    fn add(&mut self, words: &[u32]) {
        let (mut decorated, mut constants) = (BTreeMap::<u32, Slot>::new(), BTreeSet::new());
        // The variables of handles, and the pointers and values that come from them.
        let mut slots = BTreeMap::<u32, Slot>::new();
        walk(words, &mut |opcode, operands, _| match (opcode, operands) {
            (DECORATE, &[id, DESCRIPTOR_SET, set]) => decorated.entry(id).or_default().0 = set,
            (DECORATE, &[id, BINDING, binding]) => decorated.entry(id).or_default().1 = binding,
            (CONSTANT, &[_, id, ..]) => drop(constants.insert(id)),
            (VARIABLE, &[_, id, UNIFORM_CONSTANT]) => slots.extend(decorated.remove_entry(&id)),
            (LOAD | ACCESS_CHAIN, &[_, id, base, ref indices @ ..]) => {
                if let Some(&slot) = slots.get(&base) {
                    slots.insert(id, slot);
                    self.indexed_dynamically |= opcode == ACCESS_CHAIN
                        && indices.iter().any(|index| !constants.contains(index));
                }
            }
            (SAMPLED_IMAGE, [_, _, image, sampler]) => {
                self.pairs.extend(slots.get(sampler).copied().zip(slots.get(image).copied()));
            }
            _ => {}
        });
    }
}
