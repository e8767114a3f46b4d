//! Keeps track of the bindings that are in use.

use crate::base::hash::FastMap;
use crate::base::options::Slot;

/// For each set, disjoint runs in ascending order.
#[derive(Default)]
pub struct Taken(FastMap<u32, Vec<(u32, u32)>>);

impl Taken {
    pub fn take(&mut self, slot: Slot, count: u32) -> Slot {
        let runs = self.0.get_or_default(slot.set);
        let (mut start, mut end) = (slot.binding, slot.binding.saturating_add(count));
        let first = runs.partition_point(|run| run.1 < start);
        while first < runs.len() && runs[first].0 <= end {
            let run = runs.remove(first);
            (start, end) = (start.min(run.0), end.max(run.1));
        }
        runs.insert(first, (start, end));
        slot
    }

    /// Takes the first gap of `count` bindings from `binding` on.
    pub fn take_next(&mut self, set: u32, mut binding: u32, count: u32) -> Slot {
        for run in self.0.get_or_default(set).iter() {
            if run.0 >= binding.saturating_add(count) {
                break;
            }
            binding = binding.max(run.1);
        }
        self.take(Slot { set, binding }, count)
    }

    pub fn clear(&mut self, set: u32) {
        self.0.remove(&set);
    }
}
