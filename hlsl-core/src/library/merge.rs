//! Adds one variant's interface to that of the others, once their bindings agree.
//!
//! All variants share their structs and layouts. So they may differ in which resources they use,
//! but whatever two of them both have must agree. Vertex inputs need not: the merged interface has
//! those of each variant that fits the ones before it.

use super::table::Table;
use crate::base::lists::{sort, sort_by_key};
use crate::base::options::Stage;
use crate::link::Policy;
use crate::model::{
    EntryPoint, Interface, PushConstants, Resource, ResourceKind, StageVariable, Type,
};

pub fn unite<T: PartialEq + Clone>(list: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}

pub fn unite_sorted<T: Ord + Clone>(list: &mut Vec<T>, more: &[T]) {
    unite(list, more);
    sort(list);
}

/// Adds what `other` asks of a device.
pub fn absorb_needs(merged: &mut Interface, other: &Interface) {
    unite_sorted(&mut merged.needs, &other.needs);
    unite(&mut merged.capabilities, &other.capabilities);
    unite(&mut merged.unknown_capabilities, &other.unknown_capabilities);
    unite(&mut merged.extensions, &other.extensions);
    merged.spirv_minor_version = merged.spirv_minor_version.max(other.spirv_minor_version);
}

/// The interface of all of `variants`, of which there is at least one. An error is the first that
/// contradicts those before it, and what differs.
pub fn merge(variants: &[&Interface], policy: Policy) -> Result<Interface, (usize, String)> {
    let mut merged = variants[0].clone();
    if variants.len() == 1 {
        return Ok(merged);
    }
    let mut table = Table::default();
    table.take_types(&mut merged, &|_| None);
    for (index, &variant) in (1..).zip(&variants[1..]) {
        let mut other = variant.clone();
        table.take_types(&mut other, &|_| None);
        absorb(&mut merged, other, policy).map_err(|problem| (index, problem))?;
    }
    table.give_types(&mut merged);
    Ok(merged)
}

fn absorb(merged: &mut Interface, other: Interface, policy: Policy) -> Result<(), String> {
    absorb_needs(merged, &other);
    unite_sorted(&mut merged.sampler_pairs, &other.sampler_pairs);
    unite(&mut merged.shader_records, &other.shader_records);
    unite(&mut merged.raw_structs, &other.raw_structs);
    unite_sorted(&mut merged.declared_names, &other.declared_names);
    // A constant that depends on the variant has no one value to give.
    merged.constants.retain(|constant| other.constants.contains(constant));
    for resource in other.resources {
        absorb_resource(merged, resource, policy)?;
    }
    for block in other.push_constants {
        let overlaps = |known: &PushConstants| {
            known.name == block.name
                || known.stages.iter().any(|stage| block.stages.contains(stage))
        };
        // Stages from different files may have different blocks of one name.
        let blocks = &mut merged.push_constants;
        match blocks.iter().rposition(|known| overlaps(known) && known.contents == block.contents) {
            Some(known) => unite_sorted(&mut blocks[known].stages, &block.stages),
            None if blocks.iter().any(overlaps) => {
                return Err(format!("the push constants `{}` differ", block.name));
            }
            None => blocks.push(block),
        }
    }
    for constant in other.spec_constants {
        let mut known = merged.spec_constants.iter();
        let is_new = !merged.spec_constants.contains(&constant);
        if is_new && known.any(|k| k.id == constant.id || k.name == constant.name) {
            return Err(format!("the specialisation constant `{}` differs", constant.name));
        }
        unite(&mut merged.spec_constants, &[constant]);
    }
    sort_by_key(&mut merged.spec_constants, |constant| constant.id);
    for entry in other.entry_points {
        let is_same =
            |known: &&mut EntryPoint| known.stage == entry.stage && known.name == entry.name;
        match merged.entry_points.iter_mut().find(is_same) {
            Some(known) => absorb_entry_point(known, entry)?,
            None => merged.entry_points.push(entry),
        }
    }
    Ok(())
}

pub fn absorb_resource(
    merged: &mut Interface,
    mut resource: Resource,
    policy: Policy,
) -> Result<(), String> {
    let name = resource.name.clone();
    // A descriptor heap is several resources of one name and binding, one for each type.
    let mut known = None;
    let mut is_same_kind = false;
    for other in &mut merged.resources {
        if other.name == name
            && other.slot() == resource.slot()
            && (other.kind == resource.kind || !is_same_kind)
        {
            is_same_kind = other.kind == resource.kind;
            known = Some(other);
        }
    }
    let Some(known) = known else {
        merged.resources.push(resource);
        return Ok(());
    };
    if let (ResourceKind::Image(a), ResourceKind::Image(b)) = (&mut known.kind, &mut resource.kind)
    {
        if policy.matches_access_exactly && a.compared != b.compared {
            return Err(format!(
                "`{name}` is compared against in one shader and not in another, and a wgpu layout \
                 must match that exactly; give each use a texture of its own"
            ));
        }
        if policy.matches_access_exactly && a.atomic != b.atomic {
            return Err(format!(
                "`{name}` is changed atomically in one shader and not in another, and a wgpu layout \
                 must match that exactly; give each use a texture of its own"
            ));
        }
        // A stated format that is the guess changes nothing.
        a.format_is_guessed |= b.format_is_guessed;
        b.format_is_guessed = a.format_is_guessed;
        for (a, b) in [
            (&mut a.sampled, &mut b.sampled),
            (&mut a.atomic, &mut b.atomic),
            (&mut a.compared, &mut b.compared),
            (&mut a.readable, &mut b.readable),
            (&mut a.writable, &mut b.writable),
        ] {
            *a |= *b;
            *b = *a;
        }
    }
    if known.kind != resource.kind || known.count != resource.count {
        return Err(format!("`{name}` has another type or layout; declare it the same in all"));
    }
    known.counter_binding = known.counter_binding.or(resource.counter_binding);
    unite_sorted(&mut known.stages, &resource.stages);
    Ok(())
}

fn absorb_entry_point(known: &mut EntryPoint, entry: EntryPoint) -> Result<(), String> {
    if known.workgroup_size != entry.workgroup_size {
        known.workgroup_size = None;
    }
    if known.subgroup_size != entry.subgroup_size {
        return Err(format!("`{}` has another `WaveSize`", entry.name));
    }
    if known.stage != Stage::Vertex {
        return Ok(());
    }
    let end = |input: &StageVariable| input.location.saturating_add(locations(&input.ty));
    let clashes = |input: &StageVariable| {
        !known.inputs.contains(input)
            && known.inputs.iter().any(|other| {
                (other.location < end(input) && input.location < end(other))
                    || (&other.parameter, &other.name) == (&input.parameter, &input.name)
            })
    };
    if !entry.inputs.iter().any(clashes) {
        unite(&mut known.inputs, &entry.inputs);
    }
    Ok(())
}

/// How many locations a stage variable takes.
fn locations(ty: &Type) -> u32 {
    match *ty {
        Type::Vector(scalar, count) => (scalar.size() * count).div_ceil(16),
        Type::Matrix { scalar, rows, columns, row_major, .. } => {
            let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
            count * locations(&Type::Vector(scalar, length))
        }
        Type::Array { ref element, count, .. } => {
            locations(element).saturating_mul(count.unwrap_or(1))
        }
        _ => 1,
    }
}
