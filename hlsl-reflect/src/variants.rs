//! Merges the modules that one source gives under different macros into one interface.
//!
//! All variants share the generated structs and layouts. So they may differ in which resources and
//! inputs they use, but whatever two of them both have must agree.

use hlsl_core::reflection::{EntryPoint, Interface, Resource, ResourceKind, Type};
use hlsl_core::{Compiled, Host, Options};

use crate::Error;

/// A macro with the values that it takes.
pub struct Axis {
    /// The macro's name.
    pub name: String,
    /// Its replacement texts.
    pub values: Vec<String>,
}

impl Axis {
    /// The position on each axis of the variant `index`. The last axis changes fastest.
    pub fn positions(axes: &[Axis], mut index: usize) -> Vec<usize> {
        let mut positions = vec![0; axes.len()];
        for (position, axis) in positions.iter_mut().zip(axes).rev() {
            *position = index % axis.values.len();
            index /= axis.values.len();
        }
        positions
    }

    /// The variant `index` as messages name it: `A=0, B=1`.
    pub fn describe(axes: &[Axis], index: usize) -> String {
        let settings = axes.iter().zip(Self::positions(axes, index));
        let settings = settings.map(|(axis, at)| format!("{}={}", axis.name, axis.values[at]));
        settings.collect::<Vec<_>>().join(", ")
    }
}

/// Every variant of a shader. Without axes there is exactly one.
pub struct Variants {
    pub(crate) axes: Vec<Axis>,
    pub(crate) modules: Vec<Variant>,
    pub(crate) interface: Interface,
}

pub(crate) struct Variant {
    pub words: Vec<u32>,
    pub workgroup_size: Option<[u32; 3]>,
}

impl Variants {
    /// Merges `compiled`, which is in the order of [`Axis::positions`].
    pub fn merge(
        axes: Vec<Axis>,
        mut compiled: Vec<Compiled>,
        options: &Options,
    ) -> Result<Self, Error> {
        let for_wgpu = options.host == Some(Host::Wgpu);
        if (options.auto_bindings || for_wgpu) && !bindings_agree(&compiled) {
            renumber(&mut compiled);
        }
        let mut merged: Option<Interface> = None;
        let mut modules = Vec::new();
        for (index, Compiled { words, interface, .. }) in compiled.into_iter().enumerate() {
            let workgroup_size = interface.entry_points.iter().find_map(|e| e.workgroup_size);
            modules.push(Variant { words, workgroup_size });
            let Some(merged) = &mut merged else {
                merged = Some(interface);
                continue;
            };
            absorb(merged, interface, for_wgpu).map_err(|problem| {
                let variant = Axis::describe(&axes, index);
                let message = format!("variants share one interface, but with {variant} {problem}");
                Error::about("variants", "", message)
            })?;
        }
        let interface = merged.ok_or_else(|| Error::new("there is no variant"))?;
        Ok(Variants { axes, modules, interface })
    }
}

/// A resource or its counter.
#[derive(Clone, PartialEq)]
struct Owner {
    name: String,
    is_counter: bool,
}

/// Each descriptor's owner, set and binding.
fn slots(interface: &Interface) -> Vec<(Owner, u32, u32)> {
    let mut slots = Vec::new();
    for Resource { name, set, binding, counter_binding, .. } in &interface.resources {
        let owner = |is_counter| Owner { name: name.clone(), is_counter };
        slots.push((owner(false), *set, *binding));
        slots.extend(counter_binding.map(|binding| (owner(true), *set, binding)));
    }
    slots
}

fn bindings_agree(compiled: &[Compiled]) -> bool {
    let mut known: Vec<(Owner, u32, u32)> = Vec::new();
    for variant in compiled {
        let mut new = slots(&variant.interface);
        new.retain(|slot| !known.contains(slot));
        if new.iter().any(|a| known.iter().any(|b| a.0 == b.0 || (a.1, a.2) == (b.1, b.2))) {
            return false;
        }
        known.extend(new);
    }
    true
}

/// Numbers each set densely over all the variants, in their words and in their interfaces.
fn renumber(compiled: &mut [Compiled]) {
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
    const HEADER_WORDS: usize = 5;
    const DECORATE_WITH_LITERAL: u32 = 4 << 16 | 71;
    const BINDING: u32 = 33;
    const DESCRIPTOR_SET: u32 = 34;
    let (mut sets, mut bindings) = (Vec::new(), Vec::new());
    let mut at = HEADER_WORDS;
    while at < words.len() {
        match words[at..] {
            [DECORATE_WITH_LITERAL, id, DESCRIPTOR_SET, set, ..] => sets.push((id, set)),
            [DECORATE_WITH_LITERAL, id, BINDING, _, ..] => bindings.push((id, at + 3)),
            _ => {}
        }
        at += (words[at] as usize >> 16).max(1);
    }
    for (id, at) in bindings {
        let set = sets.iter().find(|(other, _)| *other == id).map_or(0, |(_, set)| *set);
        words[at] = moved(set, words[at]);
    }
}

/// Where the types of one interface went in the merged one.
#[derive(Default)]
struct Moves {
    structs: Vec<usize>,
    enums: Vec<usize>,
}

impl Moves {
    fn apply(&self, ty: &mut Type) {
        match ty {
            Type::Struct(index) => *index = self.structs[*index],
            Type::Enum(index) => *index = self.enums[*index],
            Type::Array { element, .. } => self.apply(element),
            _ => {}
        }
    }
}

/// The position of `item` in `list`, which gains it if need be.
fn intern<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn unite<T: PartialEq>(list: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        intern(list, item);
    }
}

/// Adds `other` to `merged`. An error says what differs.
fn absorb(merged: &mut Interface, other: Interface, for_wgpu: bool) -> Result<(), String> {
    let mut moves = Moves::default();
    moves.enums.extend(other.enums.into_iter().map(|values| intern(&mut merged.enums, values)));
    for mut layout in other.structs {
        for member in &mut layout.members {
            moves.apply(&mut member.ty);
            member.bit_fields.iter_mut().for_each(|bits| moves.apply(&mut bits.ty));
        }
        moves.structs.push(intern(&mut merged.structs, layout));
    }

    let earlier = slots(merged);
    for mut resource in other.resources {
        if let ResourceKind::Buffer(buffer) = &mut resource.kind {
            moves.apply(&mut buffer.contents);
        }
        absorb_resource(merged, &earlier, resource, for_wgpu)?;
    }
    for mut block in other.push_constants {
        block.contents = moves.structs[block.contents];
        let overlaps = |known: &&mut hlsl_core::reflection::PushConstants| {
            known.name == block.name
                || known.stages.iter().any(|stage| block.stages.contains(stage))
        };
        match merged.push_constants.iter_mut().find(overlaps) {
            Some(known) if known.contents == block.contents => {
                unite(&mut known.stages, block.stages)
            }
            Some(_) => return Err(format!("the push constants `{}` differ", block.name)),
            None => merged.push_constants.push(block),
        }
    }
    for constant in other.spec_constants {
        let mut known = merged.spec_constants.iter();
        if known.any(|k| (k.id == constant.id || k.name == constant.name) && *k != constant) {
            return Err(format!("the specialisation constant `{}` differs", constant.name));
        }
        intern(&mut merged.spec_constants, constant);
    }
    for (known, mut entry) in merged.entry_points.iter_mut().zip(other.entry_points) {
        entry.inputs.iter_mut().for_each(|input| moves.apply(&mut input.ty));
        absorb_entry_point(known, entry)?;
    }

    // A constant that depends on the variant has no one value to give.
    let mut constants = other.constants;
    constants.iter_mut().for_each(|constant| moves.apply(&mut constant.ty));
    merged.constants.retain(|constant| constants.contains(constant));
    unite(&mut merged.capabilities, other.capabilities);
    unite(&mut merged.extensions, other.extensions);
    Ok(())
}

fn absorb_resource(
    merged: &mut Interface,
    earlier: &[(Owner, u32, u32)],
    mut resource: Resource,
    for_wgpu: bool,
) -> Result<(), String> {
    const FIX: &str = "give each resource its own register, or add `bindings = auto`";
    let name = resource.name.clone();
    let known = merged.resources.iter_mut().find(|known| known.name == name);
    let counter = resource.counter_binding.map(|binding| (true, binding));
    for (is_counter, binding) in counter.into_iter().chain([(false, resource.binding)]) {
        let slot = (Owner { name: name.clone(), is_counter }, resource.set, binding);
        let mut rivals = earlier.iter().filter(|_| !earlier.contains(&slot));
        match rivals.find(|other| other.0 == slot.0 || (other.1, other.2) == (slot.1, slot.2)) {
            Some((owner, ..)) if *owner == slot.0 => {
                return Err(format!("`{name}` moves to another binding; {FIX}"));
            }
            Some((owner, ..)) => {
                return Err(format!("`{name}` takes the binding of `{}`; {FIX}", owner.name));
            }
            None => {}
        }
    }
    let Some(known) = known else {
        merged.resources.push(resource);
        return Ok(());
    };
    if let (ResourceKind::Image(a), ResourceKind::Image(b)) = (&mut known.kind, &mut resource.kind)
    {
        let mut uses = vec![(&mut a.sampled, &mut b.sampled)];
        // wgpu wants a layout to match these exactly.
        if !for_wgpu {
            uses.push((&mut a.compared, &mut b.compared));
            uses.push((&mut a.readable, &mut b.readable));
            uses.push((&mut a.writable, &mut b.writable));
        }
        for (a, b) in uses {
            (*a, *b) = (*a || *b, *a || *b);
        }
    }
    if known.kind != resource.kind || known.count != resource.count {
        return Err(format!("`{name}` has another type or layout; declare it the same in all"));
    }
    known.counter_binding = known.counter_binding.or(resource.counter_binding);
    unite(&mut known.stages, resource.stages);
    Ok(())
}

fn absorb_entry_point(known: &mut EntryPoint, entry: EntryPoint) -> Result<(), String> {
    if known.workgroup_size != entry.workgroup_size {
        known.workgroup_size = None;
    }
    if known.stage != hlsl_core::Stage::Vertex {
        return Ok(());
    }
    for input in entry.inputs {
        let mut rivals = known.inputs.iter().filter(|_| !known.inputs.contains(&input));
        if rivals.any(|other| {
            other.location == input.location
                || (&other.parameter, &other.name) == (&input.parameter, &input.name)
        }) {
            return Err(format!(
                "the vertex input `{}` has another type or location; put optional inputs last, \
                 or give each a `[[vk::location]]`",
                input.name
            ));
        }
        intern(&mut known.inputs, input);
    }
    Ok(())
}
