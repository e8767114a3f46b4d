//! Gives each descriptor its set and binding.
//!
//! The numbers are DXC's. They depend on every declaration, used or not, so that shaders which
//! include one header agree.

use super::taken::Taken;
use super::twins::Twins;
use super::{Declaration, Declared, restrictions};
use crate::base::lists::{CollectVec, sort};
use crate::base::options::{Options, Slot};
use crate::context::Context;
use crate::ir::{Module, Resource};
use crate::target::Rewrite;
use crate::types::{Access, BufferKind, ObjectKind, Types};

pub fn assign(cx: &mut Context, module: &mut Module, declared: &Declared) {
    let twins = Twins::find(cx, module, declared);
    let options = cx.options;
    let originals = &twins.originals;
    twins.gather_usage(&mut module.resources);
    let mut numbering = Numbering {
        cx,
        module,
        taken: Taken::default(),
        // DXC spreads out every array's numbers as soon as one struct needs it.
        arrays_are_wide: options.flatten_resource_arrays || declared.has_structs,
        counters: &declared.counters.iter().map(|&it| twins.original_of[it as usize]).collect_vec(),
    };
    numbering.number(originals, false);
    let dense_sets = numbering.sets_to_renumber(originals);
    if !dense_sets.is_empty() {
        numbering.renumber(originals, &dense_sets);
    }
    numbering.heaps(&declared.heaps);
    twins.share(&mut module.resources);

    // From SPIR-V 1.4 on, resources are part of an entry point's interface.
    if options.preserve_bindings || options.preserve_interface && module.version >= 4 {
        let parts = originals.iter().flat_map(|it| &it.parts).map(|part| &part.0);
        parts.chain(&declared.heaps).for_each(|&it| module.resources[it as usize].keep = true);
    }
    for &(stand_in, _) in &declared.inline_globals {
        module.resources[stand_in as usize].keep = false;
    }
    restrictions::check(cx, module, declared, &twins);
}

#[derive(PartialEq)]
enum Counter {
    None,
    Always,
    IfUsed,
}

fn counter_of(types: &Types, resource: &Resource) -> Counter {
    match types.as_object(resource.ty).map(|object| object.kind) {
        Some(ObjectKind::Buffer(BufferKind::Append | BufferKind::Consume, _)) => Counter::Always,
        Some(ObjectKind::Buffer(BufferKind::Structured, access)) if access.writable() => {
            Counter::IfUsed
        }
        _ => Counter::None,
    }
}

/// The letter of the registers that Direct3D has for a resource.
fn register_class(types: &Types, resource: &Resource) -> u8 {
    match types.as_object(resource.ty).map(|object| object.kind) {
        Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler) => b's',
        Some(ObjectKind::Buffer(BufferKind::Constant, _)) => b'b',
        Some(ObjectKind::Buffer(BufferKind::Append | BufferKind::Consume, _)) => b'u',
        Some(ObjectKind::Buffer(_, access)) if access != Access::Read => b'u',
        Some(ObjectKind::Image(shape)) if shape.access.writable() => b'u',
        _ => b't',
    }
}

/// The last flag for the space counts, and one for the space itself before one for `all`.
fn shift(options: &Options, class: u8, set: u32) -> i32 {
    let last = |space| {
        options.register_shifts.iter().rfind(|shift| shift.class == class && shift.space == space)
    };
    last(Some(set)).or_else(|| last(None)).map_or(0, |shift| shift.amount)
}

struct Numbering<'a, 'o> {
    cx: &'a mut Context<'o>,
    module: &'a mut Module,
    taken: Taken,
    arrays_are_wide: bool,
    /// `Declared::counters`, with originals for twins.
    counters: &'a [usize],
}

impl Numbering<'_, '_> {
    fn first_part(&self, declaration: &Declaration) -> &Resource {
        &self.module.resources[declaration.parts[0].0 as usize]
    }

    fn width(&self, declaration: &Declaration) -> u32 {
        if self.arrays_are_wide { declaration.descriptors } else { 1 }
    }

    fn place(&mut self, declaration: &Declaration, Slot { set, binding }: Slot) {
        for &(resource, offset) in &declaration.parts {
            let binding = binding.saturating_add(offset);
            self.module.resources[resource as usize].slot = Slot { set, binding };
        }
    }

    /// `densely` ignores the numbers that the source and the flags ask for, but keeps the sets.
    fn number(&mut self, declarations: &[&Declaration], densely: bool) {
        let mut placed = vec![false; declarations.len()];
        for (at, declaration) in declarations.iter().enumerate().filter(|_| !densely) {
            let requested = self.requested_slot(declaration);
            let set = requested.map_or(self.set_of(declaration), |slot| slot.set);
            if let Some(slot) = requested {
                self.taken.take(slot, self.width(declaration));
                self.place(declaration, slot);
                placed[at] = true;
            }
            let index = declaration.parts[0].0 as usize;
            let first = &mut self.module.resources[index];
            if let Some(binding) = declaration.counter_binding
                && (first.usage.counter
                    || self.counters.contains(&index)
                    || counter_of(&self.cx.types, first) == Counter::Always)
            {
                first.counter_slot = Some(self.taken.take(Slot { set, binding }, 1));
            }
        }
        for (declaration, placed) in declarations.iter().zip(placed) {
            if densely {
                self.place_densely(declaration, declarations);
            } else if !placed {
                let set = self.set_of(declaration);
                let options = self.cx.options;
                let class = register_class(&self.cx.types, self.first_part(declaration));
                let from = if options.auto_shift_bindings { shift(options, class, set) } else { 0 };
                let slot = self.taken.take_next(set, from.max(0) as u32, self.width(declaration));
                self.place(declaration, slot);
            }
            for &(resource, _) in &declaration.parts {
                let resource = resource as usize;
                if counter_of(&self.cx.types, &self.module.resources[resource]) == Counter::Always {
                    self.add_counter(resource);
                }
            }
        }
        self.late_counters(declarations, densely);
    }

    fn set_of(&self, declaration: &Declaration) -> u32 {
        declaration.set.unwrap_or(self.cx.options.default_space)
    }

    fn requested_slot(&mut self, declaration: &Declaration) -> Option<Slot> {
        let options = self.cx.options;
        let set = self.set_of(declaration);
        if options.globals_slot.is_some() && self.cx.names.text(declaration.name) == "$Globals" {
            return options.globals_slot;
        }
        if !options.register_bindings.is_empty() {
            return self.mapped_slot(declaration);
        }
        if let Some(binding) = declaration.binding {
            return Some(Slot { set, binding });
        }
        let (class, number) = declaration.register?;
        // The sampler of a combined pair goes where its texture does.
        let class = if declaration.combined { b't' } else { class };
        let binding = number.checked_add_signed(shift(options, class, set));
        if binding.is_none() {
            self.cx.reporter.error(declaration.loc, "the shifted binding is out of range");
        }
        Some(Slot { set, binding: binding? })
    }

    /// Under `-fvk-bind-register`, which must cover every resource.
    fn mapped_slot(&mut self, declaration: &Declaration) -> Option<Slot> {
        let space = declaration.space.unwrap_or(self.cx.options.default_space);
        let wanted = declaration.register.map(|(class, number)| (class, number, space));
        let mut mappings = self.cx.options.register_bindings.iter();
        let found = mappings.rfind(|it| Some((it.class, it.number, it.space)) == wanted);
        if found.is_none() {
            let message = match (self.cx.names.text(declaration.name), wanted) {
                ("$Globals", _) => "`-fvk-bind-register` needs `-fvk-bind-globals` too".to_owned(),
                (name, None) => format!("`-fvk-bind-register` needs a `register` on `{name}`"),
                (name, Some(_)) => {
                    format!("no `-fvk-bind-register` names the register of `{name}`")
                }
            };
            self.cx.reporter.error(declaration.loc, message);
        }
        found.map(|mapping| mapping.slot)
    }

    fn add_counter(&mut self, resource: usize) {
        let resource = &mut self.module.resources[resource];
        if resource.counter_slot.is_none() {
            resource.counter_slot = Some(self.taken.take_next(resource.slot.set, 0, 1));
        }
    }

    /// The counters of `RWStructuredBuffer`s come last. Dense numbering leaves out the unused ones.
    fn late_counters(&mut self, declarations: &[&Declaration], densely: bool) {
        let mut is_declared = vec![false; self.module.resources.len()];
        let all = declarations.iter().flat_map(|it| &it.parts).map(|part| part.0 as usize);
        all.clone().for_each(|resource| is_declared[resource] = true);
        for resource in if densely { &[] } else { self.counters } {
            if is_declared[*resource] {
                self.add_counter(*resource);
            }
        }
        for resource in all {
            if self.module.resources[resource].usage.counter {
                self.add_counter(resource);
            }
        }
    }

    fn sets_to_renumber(&self, declarations: &[&Declaration]) -> Vec<u32> {
        let options = self.cx.options;
        if !options.auto_bindings && !self.cx.target.rewrites(Rewrite::UniqueBindings) {
            return Vec::new();
        }
        let resources = declarations.iter().flat_map(|it| &it.parts);
        let resources = resources.map(|part| &self.module.resources[part.0 as usize]);
        let slots = resources.flat_map(|it| [Some(it.slot), it.counter_slot]).flatten();
        let mut slots = slots.map(|slot| (slot.set, slot.binding)).collect_vec();
        sort(&mut slots);
        let mut sets = Vec::new();
        for (at, slot) in slots.iter().enumerate() {
            if options.auto_bindings
                || u64::from(slot.1) >= self.cx.target.limits.binding_numbers
                || slots.get(at + 1) == Some(slot)
            {
                sets.push(slot.0);
            }
        }
        sets.dedup();
        sets
    }

    fn renumber(&mut self, declarations: &[&Declaration], sets: &[u32]) {
        let mut declarations = declarations.to_vec();
        declarations.retain(|it| sets.binary_search(&self.first_part(it).slot.set).is_ok());
        for part in declarations.iter().flat_map(|it| &it.parts) {
            self.module.resources[part.0 as usize].counter_slot = None;
        }
        sets.iter().for_each(|&set| self.taken.clear(set));
        self.number(&declarations, true);
    }

    fn place_densely(&mut self, declaration: &Declaration, all: &[&Declaration]) {
        // The two halves of a combined image sampler stay together.
        let pairing = |it: &Declaration| self.first_part(it).pairing.filter(|_| it.combined);
        if let Some(wanted @ (_, Some(_))) = pairing(declaration)
            && !self.cx.target.rewrites(Rewrite::SeparateSamplers)
            && let Some(first) = all.iter().find(|other| pairing(other) == Some(wanted))
            && !std::ptr::eq(*first, declaration)
        {
            return self.place(declaration, self.first_part(first).slot);
        }
        for &(resource, _) in &declaration.parts {
            let resource = &mut self.module.resources[resource as usize];
            resource.slot = self.taken.take_next(resource.slot.set, 0, 1);
        }
    }

    /// The heaps in use take the first free bindings: resources, samplers, and then counters.
    fn heaps(&mut self, heaps: &[u32]) {
        let options = self.cx.options;
        let given =
            [options.resource_heap_slot, options.sampler_heap_slot, options.counter_heap_slot];
        for slot in given.into_iter().flatten() {
            self.taken.take(slot, 1);
        }
        for (kind, mut slot) in given.into_iter().enumerate() {
            for &heap in heaps {
                let resource = &mut self.module.resources[heap as usize];
                let is_sampler = register_class(&self.cx.types, resource) == b's';
                let is_counted = resource.usage.counter
                    || options.preserve_bindings
                        && counter_of(&self.cx.types, resource) != Counter::None;
                if ![!is_sampler, is_sampler, is_counted][kind] {
                    continue;
                }
                let slot =
                    *slot.get_or_insert_with(|| self.taken.take_next(options.default_space, 0, 1));
                if kind == 2 { resource.counter_slot = Some(slot) } else { resource.slot = slot }
            }
        }
    }
}
