//! Stages that are compiled together each declare their own resources. Those that agree in name,
//! type and register are twins: the host binds one thing for them all.

use super::layout::is_same_type;
use super::{Declaration, Declared};
use crate::base::hash::FastMap;
use crate::base::lists::CollectVec;
use crate::context::Context;
use crate::ir::{Module, Resource, Usage};

pub struct Twins<'a> {
    /// The declarations that are no twin of an earlier one.
    pub originals: Vec<&'a Declaration>,
    /// By resource: the first of its twins, or itself.
    pub original_of: Vec<usize>,
}

impl<'a> Twins<'a> {
    pub fn find(cx: &Context, module: &Module, declared: &'a Declared) -> Self {
        let mut original_of = (0..module.resources.len()).collect_vec();
        if module.entries.len() == 1 {
            return Twins { originals: declared.declarations.iter().collect_vec(), original_of };
        }
        let mut originals = Vec::new();
        let mut by_name: FastMap<_, Vec<&Declaration>> = FastMap::default();
        for declaration in &declared.declarations {
            let pairs = |other: &'a Declaration| {
                declaration
                    .parts
                    .iter()
                    .zip(&other.parts)
                    .map(|(a, b)| (a.0 as usize, b.0 as usize))
            };
            let asks = |it: &Declaration| (it.binding, it.register, it.set, it.parts.len());
            let is_same = |(a, b): (usize, usize)| {
                let (a, b) = (&module.resources[a], &module.resources[b]);
                (a.count, a.format) == (b.count, b.format) && is_same_type(&cx.types, a.ty, b.ty)
            };
            let namesakes = by_name.get_or_default(declaration.name);
            match namesakes
                .iter()
                .find(|it| asks(it) == asks(declaration) && pairs(it).all(is_same))
            {
                Some(first) => {
                    pairs(first).for_each(|(twin, original)| original_of[twin] = original)
                }
                None => {
                    namesakes.push(declaration);
                    originals.push(declaration);
                }
            }
        }
        Twins { originals, original_of }
    }

    /// Lets each original stand for all that its twins do.
    pub fn gather_usage(&self, resources: &mut [Resource]) {
        for (twin, &original) in self.original_of.iter().enumerate() {
            let (from, into) = (resources[twin].usage, &mut resources[original].usage);
            into.counter |= from.counter;
            into.atomic |= from.atomic;
            into.read |= from.read;
            into.written |= from.written;
            into.sampled |= from.sampled;
            into.compared |= from.compared;
        }
    }

    /// Gives each twin its original's bindings, and has both declared alike.
    pub fn share(&self, resources: &mut [Resource]) {
        for (twin, &original) in self.original_of.iter().enumerate() {
            let Resource { slot, counter_slot, usage, .. } = resources[original];
            let twin = &mut resources[twin];
            (twin.slot, twin.counter_slot) = (slot, counter_slot);
            twin.usage = Usage { live: twin.usage.live, counter: twin.usage.counter, ..usage };
        }
    }
}
