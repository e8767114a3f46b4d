//! A module's descriptors by name, which is how linking knows them, and moving them to other slots.

use super::{Declaration, Declared};
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::options::Slot;
use crate::base::source::Loc;
use crate::base::stored::stored_structs;
use crate::context::Context;
use crate::ir::{Decoration, Module};
use crate::model::Count;
use crate::types::BufferKind::Structured;
use crate::types::ObjectKind;

/// What makes a descriptor the same one in two programs.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub struct Owner {
    pub name: String,
    /// How many earlier resources have the name, as the `$Globals` of two files do.
    pub namesakes: u32,
    pub is_counter: bool,
}

impl std::fmt::Display for Owner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}{}`", self.name, if self.is_counter { "@count" } else { "" })
    }
}

#[derive(Clone, Debug)]
pub struct Descriptor {
    pub owner: Owner,
    pub slot: Slot,
    /// Whether the module declares it.
    pub is_used: bool,
    /// Indices into `Module::resources`: twins, or the arrays of one heap.
    pub resources: Vec<usize>,
    pub loc: Loc,
    pub wish: Wish,
    pub is_unbounded: bool,
    /// A counter that exists only if it is used, and that has no number of its own choosing.
    pub is_optional: bool,
    /// Whether a shared header decides its slot.
    pub is_pinned: bool,
    pub access: Access,
}

impl Descriptor {
    pub fn pin(&mut self, slot: Slot) {
        self.slot = slot;
        self.is_pinned = true;
    }
}

/// What live code does with a storage image.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub struct Access {
    pub read: bool,
    pub written: bool,
}

/// Where the source asks for a descriptor to be.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Wish {
    binding: Option<u32>,
    register: Option<(u8, u32)>,
    set: Option<u32>,
}

impl Wish {
    fn of(declaration: &Declaration, is_counter: bool) -> Self {
        let Declaration { binding, register, set, counter_binding, .. } = *declaration;
        match is_counter {
            true => Wish { binding: counter_binding, register: None, set },
            false => Wish { binding, register: register.filter(|_| binding.is_none()), set },
        }
    }

    pub fn is_explicit(&self) -> bool {
        self.binding.is_some() || self.register.is_some()
    }

    /// Whether they ask for the same place in a set.
    pub fn is_like(&self, other: &Wish) -> bool {
        self.binding == other.binding && self.register == other.register
    }
}

/// In declaration order, a counter after its buffer.
#[derive(Clone, Debug)]
pub struct Descriptors(pub Vec<Descriptor>);

stored_structs! {
    Access { read written }
    Descriptor { owner slot is_used resources loc wish is_unbounded is_optional is_pinned access }
    Descriptors { 0 }
    Owner { name namesakes is_counter }
    Wish { binding register set }
}

impl Descriptors {
    pub fn of(cx: &Context, module: &Module, declared: &Declared) -> Self {
        let mut declarations = vec![None; module.resources.len()];
        for declaration in &declared.declarations {
            declaration.parts.iter().for_each(|it| declarations[it.0 as usize] = Some(declaration));
        }
        let mut is_inline_and_used = vec![false; module.resources.len()];
        for &(stand_in, global) in &declared.inline_globals {
            is_inline_and_used[stand_in as usize] = module
                .entries
                .iter()
                .any(|entry| entry.globals.contains(&crate::ir::GlobalId(global)));
        }

        let mut all: Vec<Descriptor> = Vec::with_capacity(module.resources.len());
        let mut by_place: FastMap<(Name, bool, Slot), usize> =
            FastMap::with_capacity(all.capacity());
        let mut namesakes: FastMap<(Name, bool), u32> = FastMap::with_capacity(all.capacity());
        for (index, resource) in module.resources.iter().enumerate() {
            if declarations[index].is_none() && !declared.heaps.contains(&(index as u32)) {
                continue;
            }
            let own = (false, resource.slot, resource.is_emitted() || is_inline_and_used[index]);
            let is_counted = resource.usage.counter || resource.keep;
            let counter = resource.counter_slot.map(|slot| (true, slot, is_counted));
            for (is_counter, slot, is_used) in [own].into_iter().chain(counter) {
                let at = *by_place.get_or_insert_with((resource.name, is_counter, slot), || {
                    let earlier = namesakes.get_or_default((resource.name, is_counter));
                    let name = cx.names.text(resource.name).to_owned();
                    let owner = Owner { name, namesakes: *earlier, is_counter };
                    *earlier += 1;
                    let wish = declarations[index].map(|it| Wish::of(it, is_counter));
                    let wish = wish.unwrap_or_default();
                    let kind = cx.types.as_object(resource.ty).map(|object| object.kind);
                    let may_count = matches!(kind, Some(ObjectKind::Buffer(Structured, _)));
                    all.push(Descriptor {
                        owner,
                        slot,
                        is_used: false,
                        resources: Vec::new(),
                        loc: resource.loc,
                        wish,
                        is_unbounded: resource.count == Count::Unbounded,
                        is_optional: is_counter && may_count && !wish.is_explicit(),
                        is_pinned: false,
                        access: Access::default(),
                    });
                    all.len() - 1
                });
                all[at].is_used |= is_used;
                all[at].access.read |= resource.usage.read;
                all[at].access.written |= resource.usage.written;
                all[at].resources.push(index);
            }
        }
        Descriptors(all)
    }

    pub fn used(&self) -> impl Iterator<Item = &Descriptor> + Clone {
        self.0.iter().filter(|descriptor| descriptor.is_used)
    }

    /// Puts each used descriptor where `slot_of` says, for good.
    pub fn place(
        &self,
        module: &mut Module,
        declared: &Declared,
        slot_of: &mut dyn FnMut(&Descriptor) -> Slot,
    ) {
        for descriptor in self.used() {
            let slot = slot_of(descriptor);
            for &index in &descriptor.resources {
                let resource = &mut module.resources[index];
                match descriptor.owner.is_counter {
                    true => resource.counter_slot = Some(slot),
                    false => resource.slot = slot,
                }
            }
        }
        for &(stand_in, global) in &declared.inline_globals {
            let slot = module.resources[stand_in as usize].slot;
            module.globals[global as usize].decorations.extend([
                Decoration::new(spirv::Decoration::DescriptorSet, &[slot.set]),
                Decoration::new(spirv::Decoration::Binding, &[slot.binding]),
            ]);
        }
    }
}
