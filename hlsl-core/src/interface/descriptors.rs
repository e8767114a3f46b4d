//! A module's descriptors by name, which is how linking knows them, and moving them to other slots.

use super::Declared;
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::options::Slot;
use crate::context::Context;
use crate::ir::{Decoration, Module, ResourceClass};

/// What makes a descriptor the same one in two programs.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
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
}

/// In declaration order, a counter after its buffer.
#[derive(Clone, Debug)]
pub struct Descriptors(pub Vec<Descriptor>);

impl Descriptors {
    pub fn of(cx: &Context, module: &Module, declared: &Declared) -> Self {
        let mut is_bound = vec![false; module.resources.len()];
        let parts = declared.declarations.iter().flat_map(|it| &it.parts).map(|part| &part.0);
        parts.chain(&declared.heaps).for_each(|&index| is_bound[index as usize] = true);
        let mut is_inline_and_used = vec![false; module.resources.len()];
        for &(stand_in, global) in &declared.inline_globals {
            is_inline_and_used[stand_in as usize] = module
                .entries
                .iter()
                .any(|entry| entry.globals.contains(&crate::ir::GlobalId(global)));
        }

        let mut all: Vec<Descriptor> = Vec::new();
        let mut by_place: FastMap<(Name, bool, Slot), usize> = FastMap::default();
        let mut namesakes: FastMap<(Name, bool), u32> = FastMap::default();
        for (index, resource) in module.resources.iter().enumerate() {
            if resource.class != ResourceClass::Descriptor || !is_bound[index] {
                continue;
            }
            let own = (false, resource.slot, resource.is_emitted() || is_inline_and_used[index]);
            let is_counted = resource.usage.counter || resource.keep;
            let counter = resource.counter_slot.map(|slot| (true, slot, is_counted));
            for (is_counter, slot, is_used) in [own].into_iter().chain(counter) {
                let at = *by_place.entry((resource.name, is_counter, slot)).or_insert_with(|| {
                    let earlier = namesakes.entry((resource.name, is_counter)).or_default();
                    let name = cx.names.text(resource.name).to_owned();
                    let owner = Owner { name, namesakes: *earlier, is_counter };
                    *earlier += 1;
                    all.push(Descriptor { owner, slot, is_used: false, resources: Vec::new() });
                    all.len() - 1
                });
                all[at].is_used |= is_used;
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
