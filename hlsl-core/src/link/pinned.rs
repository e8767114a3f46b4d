//! Holds a member's shared resources at the numbers that the headers alone give them.

use super::{Bindings, Request};
use crate::base::lists::{CollectVec, sort};
use crate::base::options::Slot;
use crate::interface::Descriptor;

/// How a member's declaration contradicts the headers. Each has the member's descriptor, then the
/// headers'.
pub enum Clash<'a> {
    /// The headers' declaration asks for another place here.
    Moved(&'a Descriptor, &'a Descriptor),
    /// A header declares it only here, in the set of the other.
    Added(&'a Descriptor, &'a Descriptor),
    /// One of the member's own asks for the other's place.
    Taken(&'a Descriptor, &'a Descriptor),
}

impl Request {
    /// `is_in_header` says whether a shared header declares one of this program's descriptors.
    pub fn pinned_to<'a>(
        &'a self,
        headers: &'a Request,
        is_in_header: &dyn Fn(&Descriptor) -> bool,
    ) -> Result<Request, Clash<'a>> {
        let mut pinned = self.clone();
        let shared = &headers.descriptors.0;
        let mut own = Vec::new();
        for (at, descriptor) in self.descriptors.0.iter().enumerate() {
            if !is_in_header(descriptor) {
                own.push(at);
                continue;
            }
            let namesake = shared.iter().find(|it| it.owner == descriptor.owner);
            let neighbour = || shared.iter().find(|it| it.slot.set == descriptor.slot.set);
            match namesake {
                Some(first) if first.wish != descriptor.wish => {
                    return Err(Clash::Moved(descriptor, first));
                }
                Some(first) => pinned.descriptors.0[at].pin(first.slot),
                None => match neighbour() {
                    Some(other) => return Err(Clash::Added(descriptor, other)),
                    None => own.push(at),
                },
            }
        }
        let sets = pinned.sets(true);
        pinned.reserved.extend(shared.iter().map(|it| it.slot).filter(|it| sets.contains(&it.set)));
        for at in own {
            let descriptor = &self.descriptors.0[at];
            if sets.contains(&descriptor.slot.set) {
                if let Some(rival) = shared.iter().find(|it| self.contends(descriptor, it)) {
                    return Err(Clash::Taken(descriptor, rival));
                }
                pinned.step_aside(at, shared);
            }
        }
        Ok(pinned)
    }

    /// The sets of the shared resources that it declares, or of its own.
    pub fn sets(&self, pinned: bool) -> Vec<u32> {
        let descriptors = self.descriptors.0.iter().filter(|it| it.is_pinned == pinned);
        let mut sets = descriptors.map(|it| it.slot.set).collect_vec();
        sort(&mut sets);
        sets.dedup();
        sets
    }

    pub fn accesses_shared_images(&self) -> bool {
        self.descriptors.used().any(|it| it.is_pinned && (it.access.read || it.access.written))
    }

    fn contends(&self, own: &Descriptor, shared: &Descriptor) -> bool {
        let is_same_wish = own.wish.is_explicit() && own.wish.is_like(&shared.wish);
        let is_stuck = own.wish.is_explicit() && !self.policy.may_renumber;
        own.slot.set == shared.slot.set
            && !(own.is_unbounded && shared.is_unbounded)
            && !shared.is_optional
            && (is_same_wish || is_stuck && own.slot == shared.slot)
    }

    /// Moves one of the program's own descriptors off a shared one's binding, with all that share it.
    fn step_aside(&mut self, at: usize, shared: &[Descriptor]) {
        let descriptor = &self.descriptors.0[at];
        let from = descriptor.slot;
        let is_alias = |other: &Descriptor| {
            descriptor.wish.is_explicit() && descriptor.is_unbounded && other.is_unbounded
        };
        let Some(rival) = shared.iter().find(|it| it.slot == from && !is_alias(it)) else { return };
        let stays = rival.is_optional && descriptor.wish.is_explicit() && !self.policy.may_renumber;
        let is_free = |slot: &Slot| {
            !self.reserved.contains(slot) && self.descriptors.0.iter().all(|it| it.slot != *slot)
        };
        let Some(to) = (0..).map(|binding| Slot { binding, ..from }).find(is_free) else { return };
        // A counter that the headers only set a number aside for yields to a register.
        for moved in self.descriptors.0.iter_mut().filter(|it| it.slot == from) {
            if moved.is_pinned == stays {
                moved.slot = to;
            }
        }
    }
}

impl Bindings {
    /// Adds the shared resources that a member's sets hold and it does not use, as a later program may.
    pub(crate) fn add_shared(&mut self, member: &Request, headers: &Request) {
        let sets = member.sets(true);
        for shared in headers.descriptors.0.iter().filter(|it| sets.contains(&it.slot.set)) {
            let is_displaced = shared.is_optional && member.sets(false).contains(&shared.slot.set);
            if !is_displaced && self.in_own_set(shared).is_none() {
                self.add(&shared.owner, shared.slot);
            }
        }
    }
}
