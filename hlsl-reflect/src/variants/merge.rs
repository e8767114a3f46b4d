//! Adds one variant's interface to that of the others, once their bindings agree.

use hlsl_core::Stage;
use hlsl_core::reflection::{
    EntryPoint, Interface, PushConstants, Resource, ResourceKind, StageVariable, Type,
};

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
pub(super) fn absorb(
    merged: &mut Interface,
    other: Interface,
    for_wgpu: bool,
) -> Result<(), String> {
    let mut moves = Moves::default();
    moves.enums.extend(other.enums.into_iter().map(|values| intern(&mut merged.enums, values)));
    for mut layout in other.structs {
        for member in &mut layout.members {
            moves.apply(&mut member.ty);
            member.bit_fields.iter_mut().for_each(|bits| moves.apply(&mut bits.ty));
        }
        moves.structs.push(intern(&mut merged.structs, layout));
    }

    for mut resource in other.resources {
        if let ResourceKind::Buffer(buffer) = &mut resource.kind {
            moves.apply(&mut buffer.contents);
        }
        absorb_resource(merged, resource, for_wgpu)?;
    }
    for mut record in other.shader_records {
        record.contents = moves.structs[record.contents];
        intern(&mut merged.shader_records, record);
    }
    for mut block in other.push_constants {
        block.contents = moves.structs[block.contents];
        let overlaps = |known: &&mut PushConstants| {
            known.name == block.name
                || known.stages.iter().any(|stage| block.stages.contains(stage))
        };
        // Stages from different files may have different blocks of one name.
        let rivals = merged.push_constants.iter_mut().filter(overlaps);
        match rivals.max_by_key(|known| known.contents == block.contents) {
            Some(known) if known.contents == block.contents => {
                unite(&mut known.stages, block.stages)
            }
            Some(_) => return Err(format!("the push constants `{}` differ", block.name)),
            None => merged.push_constants.push(block),
        }
    }
    for constant in other.spec_constants {
        let mut known = merged.spec_constants.iter();
        let is_new = !merged.spec_constants.contains(&constant);
        if is_new && known.any(|k| k.id == constant.id || k.name == constant.name) {
            return Err(format!("the specialisation constant `{}` differs", constant.name));
        }
        intern(&mut merged.spec_constants, constant);
    }
    merged.spec_constants.sort_by_key(|constant| constant.id);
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
    mut resource: Resource,
    for_wgpu: bool,
) -> Result<(), String> {
    let name = resource.name.clone();
    // A descriptor heap is several resources of one name and binding, one for each type.
    let place = (&name, resource.set, resource.binding);
    let here = merged.resources.iter_mut().filter(|r| (&r.name, r.set, r.binding) == place);
    let known = here.max_by_key(|known| known.kind == resource.kind);
    let Some(known) = known else {
        merged.resources.push(resource);
        return Ok(());
    };
    if let (ResourceKind::Image(a), ResourceKind::Image(b)) = (&mut known.kind, &mut resource.kind)
    {
        if for_wgpu && (a.compared, a.readable, a.writable) != (b.compared, b.readable, b.writable)
        {
            return Err(format!(
                "`{name}` is read, written or compared against otherwise, and a wgpu layout must \
                 match that exactly; give each use a texture of its own"
            ));
        }
        for (a, b) in [
            (&mut a.sampled, &mut b.sampled),
            (&mut a.compared, &mut b.compared),
            (&mut a.readable, &mut b.readable),
            (&mut a.writable, &mut b.writable),
        ] {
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
    if known.stage != Stage::Vertex {
        return Ok(());
    }
    let end = |input: &StageVariable| input.location.saturating_add(locations(&input.ty));
    for input in entry.inputs {
        let mut rivals = known.inputs.iter().filter(|_| !known.inputs.contains(&input));
        if rivals.any(|other| {
            (other.location < end(&input) && input.location < end(other))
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

/// How many locations a stage variable takes.
fn locations(ty: &Type) -> u32 {
    match *ty {
        Type::Vector(scalar, count) => (scalar.size() * count).div_ceil(16),
        Type::Matrix { scalar, rows, columns, .. } => {
            rows * locations(&Type::Vector(scalar, columns))
        }
        Type::Array { ref element, count, .. } => {
            locations(element).saturating_mul(count.unwrap_or(1))
        }
        _ => 1,
    }
}
