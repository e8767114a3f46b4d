//! Settles bindings across programs, before any of them is written.
//!
//! Each program comes with the numbers that it would have alone, as a [`Request`]. [`settle`] makes
//! one [`Bindings`] of any number of those, and [`apply`] moves a program's descriptors there.
//! Variants, libraries and reloading differ only in the requests and in the bindings that are given.

mod pinned;

pub use pinned::Clash;

use crate::base::diagnostic::Diagnostic;
use crate::base::hash::{FastMap, FastSet};
use crate::base::lists::{CollectVec, sort};
use crate::base::options::{Options, Slot};
use crate::base::report::Subject;
use crate::base::source::Loc;
use crate::base::stored::stored_structs;
use crate::context::Context;
use crate::interface::{self, Access, Descriptor, Descriptors, Owner};
use crate::ir::ResourceClass;
use crate::pipeline::Finished;
use crate::target::{Profile, Rewrite};

/// Where each resource of some linked programs is bound.
#[derive(Clone, PartialEq, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub struct Bindings {
    /// An owner has one slot in each set in which some program declares it.
    slots: FastMap<Owner, Vec<Slot>>,
    /// What any of the programs does with each storage image.
    accesses: FastMap<Owner, Access>,
    /// The ids of all the programs' specialisation constants, in ascending order.
    spec_ids: Vec<u32>,
}

/// What the host lets linking do, and what it needs of it.
#[derive(Clone, Copy)]
pub struct Policy {
    may_renumber: bool,
    /// The host refuses a value for a specialisation constant that a module does not declare.
    declares_every_spec_id: bool,
    /// A layout must say exactly how the code accesses each image.
    pub matches_access_exactly: bool,
    /// A layout that lets the vertex stage write needs a feature, even if no code there does.
    pub vertex_writes_need_a_feature: bool,
}

impl Policy {
    pub fn of(options: &Options) -> Self {
        let target = Profile::of(options);
        Policy {
            may_renumber: options.auto_bindings || target.rewrites(Rewrite::UniqueBindings),
            declares_every_spec_id: target.rewrites(Rewrite::DeclareEverySpecId),
            matches_access_exactly: target.rewrites(Rewrite::ExactImageAccess),
            vertex_writes_need_a_feature: target.rewrites(Rewrite::HideWritesFromVertices),
        }
    }
}

/// All that linking needs to know of a program.
#[derive(Clone)]
pub struct Request {
    descriptors: Descriptors,
    /// The slots of the shared sets that it has.
    reserved: Vec<Slot>,
    spec_ids: Vec<u32>,
    /// Each name in `Options::image_formats`, and whether it is a storage image's.
    formatted_images: Vec<(String, bool)>,
    policy: Policy,
}

stored_structs! {
    Bindings { slots accesses spec_ids }
    Policy { may_renumber declares_every_spec_id matches_access_exactly vertex_writes_need_a_feature }
    Request { descriptors reserved spec_ids formatted_images policy }
}

impl Request {
    pub fn new(cx: &Context, Finished { module, declared, .. }: &Finished) -> Self {
        let is_image = |name| !interface::storage_images_named(cx, module, name).is_empty();
        let formatted = cx.options.image_formats.iter().map(|(name, _)| name);
        Request {
            descriptors: Descriptors::of(cx, module, declared),
            reserved: Vec::new(),
            spec_ids: module
                .spec_constants
                .iter()
                .filter(|it| it.live)
                .map(|it| it.id)
                .collect_vec(),
            formatted_images: formatted.map(|name| (name.clone(), is_image(name))).collect_vec(),
            policy: Policy::of(cx.options),
        }
    }
}

#[cfg(feature = "reload")]
impl Request {
    /// Where the first resource is declared that `given` lacks, and a sentence that says so.
    pub fn first_stranger(&self, given: &Bindings) -> Option<(Loc, String)> {
        let stranger = self.descriptors.used().find(|it| given.find(it).is_none())?;
        Some((stranger.loc, format!("{} is not in the layout", stranger.owner)))
    }
}

/// The first program that contradicts those before it, or the given bindings, and how.
pub struct Conflict {
    pub program: usize,
    pub problem: String,
}

pub fn settle(requests: &[&Request], given: Option<&Bindings>) -> Result<Bindings, Conflict> {
    let mut bindings = match given {
        Some(given) => check_against(requests, given).map(|()| given.clone())?,
        None => match as_requested(requests) {
            Err(_) if requests.iter().all(|it| it.policy.may_renumber) => densely(requests),
            other => other?,
        },
    };
    requests.iter().for_each(|request| bindings.widen_access(request, false));
    bindings.spec_ids.extend(requests.iter().flat_map(|request| &request.spec_ids));
    sort(&mut bindings.spec_ids);
    bindings.spec_ids.dedup();
    Ok(bindings)
}

/// An error for each name that is given a format, and is a storage image in none of the programs.
pub fn unused_formats(requests: &[&Request]) -> Vec<Diagnostic> {
    let named = requests.iter().flat_map(|request| &request.formatted_images);
    let mut settled: FastSet<&String> = named.clone().filter(|it| it.1).map(|it| &it.0).collect();
    let error = |(name, _): &(String, bool)| {
        let message = format!("a format is given for `{name}`, which is no storage image");
        Diagnostic::about(Subject::StorageImage(name.clone()), message)
    };
    named.filter(|(name, _)| settled.insert(name)).map(error).collect_vec()
}

pub fn apply(cx: &mut Context, finished: &mut Finished, request: &Request, bindings: &Bindings) {
    let Finished { module, declared, .. } = finished;
    request.descriptors.place(module, declared, &mut |descriptor| {
        bindings.find(descriptor).unwrap_or_else(|| {
            cx.reporter.error(Loc::NONE, unbound(descriptor));
            descriptor.slot
        })
    });
    if request.policy.matches_access_exactly {
        for descriptor in request.descriptors.used() {
            let Some(access) = bindings.accesses.get(&descriptor.owner) else { continue };
            for &index in &descriptor.resources {
                module.resources[index].usage.read |= access.read;
                module.resources[index].usage.written |= access.written;
            }
        }
    }
    if cx.target.rewrites(Rewrite::PushConstantsInBuffer) {
        let sets = bindings.slots.values().flatten().map(|slot| slot.set);
        let set = sets.chain(request.sets(true)).max().map_or(0, |last| last.saturating_add(1));
        for block in
            module.resources.iter_mut().filter(|it| it.class == ResourceClass::PushConstant)
        {
            block.slot = Slot { set, binding: 0 };
        }
    }
    if request.policy.declares_every_spec_id {
        let unread = bindings.spec_ids.iter().filter(|id| !request.spec_ids.contains(id));
        module.unread_spec_ids = unread.copied().collect_vec();
    }
}

impl Bindings {
    /// Where the resource of this name is, if one of the programs uses it.
    pub fn slot(&self, name: &str) -> Option<Slot> {
        let owner = Owner { name: name.to_owned(), namesakes: 0, is_counter: false };
        self.slots.get(&owner)?.first().copied()
    }

    /// Lets each storage image be accessed as `request` does too; only the shared ones, if so told.
    pub(crate) fn widen_access(&mut self, request: &Request, only_shared: bool) {
        let used = request.descriptors.used().filter(|it| it.access != Access::default());
        for descriptor in used.filter(|it| it.is_pinned || !only_shared) {
            if !only_shared || self.in_own_set(descriptor) == Some(descriptor.slot) {
                let access = self.accesses.get_or_default(descriptor.owner.clone());
                access.read |= descriptor.access.read;
                access.written |= descriptor.access.written;
            }
        }
    }

    fn in_own_set(&self, descriptor: &Descriptor) -> Option<Slot> {
        let slots = self.slots.get(&descriptor.owner)?;
        slots.iter().copied().find(|slot| slot.set == descriptor.slot.set)
    }

    fn find(&self, descriptor: &Descriptor) -> Option<Slot> {
        self.in_own_set(descriptor).or_else(|| self.slots.get(&descriptor.owner)?.first().copied())
    }

    fn add(&mut self, owner: &Owner, slot: Slot) {
        self.slots.get_or_default(owner.clone()).push(slot);
    }
}

fn unbound(descriptor: &Descriptor) -> String {
    format!("{} has no place in the given bindings", descriptor.owner)
}

fn check_against(requests: &[&Request], given: &Bindings) -> Result<(), Conflict> {
    for (program, request) in requests.iter().enumerate() {
        if let Some(new) = request.descriptors.used().find(|it| given.find(it).is_none()) {
            return Err(Conflict { program, problem: unbound(new) });
        }
    }
    Ok(())
}

/// The programs' own numbers, if they agree.
fn as_requested(requests: &[&Request]) -> Result<Bindings, Conflict> {
    const FIX: &str = "give each resource its own register, or add `bindings = auto`";
    let mut bindings = Bindings::default();
    let mut occupants: FastMap<Slot, Vec<&Owner>> = FastMap::default();
    for (program, request) in requests.iter().enumerate() {
        let used = request.descriptors.used();
        let conflict = |problem| Err(Conflict { program, problem: format!("{problem}; {FIX}") });
        for Descriptor { owner, slot, .. } in used.clone() {
            match bindings.slots.get(owner) {
                Some(known) if known.contains(slot) => continue,
                Some(_) => return conflict(format!("{owner} moves to another binding")),
                None => {}
            }
            // A binding may be shared within one program, as by a texture and its sampler.
            let is_absent = |other: &Owner| !used.clone().any(|it| it.owner == *other);
            let others = occupants.get_or_default(*slot);
            if let Some(rival) = others.iter().find(|other| program > 0 && is_absent(other)) {
                return conflict(format!("{owner} takes the binding of {rival}"));
            }
            others.push(owner);
            bindings.add(owner, *slot);
        }
    }
    Ok(bindings)
}

/// Numbers each set from 0, in order of first use, around the shared resources. What shares a
/// binding goes on sharing one.
fn densely(requests: &[&Request]) -> Bindings {
    let pinned = requests.iter().flat_map(|it| it.descriptors.used()).filter(|it| it.is_pinned);
    let mut taken: FastSet<Slot> = pinned.map(|descriptor| descriptor.slot).collect();
    taken.extend(requests.iter().flat_map(|request| &request.reserved).copied());
    let mut next_in_set: FastMap<u32, u32> = FastMap::default();
    let mut fresh = |set| loop {
        let next = next_in_set.get_or_default(set);
        let slot = Slot { set, binding: *next };
        *next += 1;
        if !taken.contains(&slot) {
            break slot;
        }
    };
    let mut bindings = Bindings::default();
    for request in requests {
        let mut moves: FastMap<Slot, Slot> = FastMap::default();
        for descriptor in request.descriptors.used() {
            if let Some(known) = bindings.in_own_set(descriptor) {
                moves.get_or_insert_with(descriptor.slot, || known);
                continue;
            }
            let from = descriptor.slot;
            let to = || if descriptor.is_pinned { from } else { fresh(from.set) };
            bindings.add(&descriptor.owner, *moves.get_or_insert_with(from, to));
        }
    }
    bindings
}
