//! Makes one library of compiled members: one table of types, and one description of each shared set.

use super::cache::Cache;
use super::headers::Headers;
use super::merge::{absorb_needs, absorb_resource, unite, unite_sorted};
use super::table::Table;
use super::{CompiledLibrary, CompiledShader};
use crate::api::Prepared;
use crate::base::lists::{CollectVec, sort};
use crate::base::options::{Slot, Stage};
use crate::base::source::Place;
use crate::link::{Policy, Request};
use crate::model::{About, BufferKind, Dimension, Interface, Member, Resource, ResourceKind, Type};

/// Moves every type into the library's one table. The headers' come first, but for the structs that
/// no buffer of any member holds.
pub fn types(
    library: &mut CompiledLibrary,
    shared: Option<&mut (Prepared, Headers)>,
    cache: &Cache,
) {
    let identify = |place: &Place| place.as_ref().map(|(file, at)| (cache.identity(file), *at));
    let place_of = |about: &About| identify(&about.place);
    let mut table = Table::default();
    if let Some((_, headers)) = &shared {
        library.interface = headers.interface.clone();
        library.interface.entry_points.clear();
        table.take_types(&mut library.interface, &place_of);
    }
    for member in &mut library.members {
        let moves = table.take_types(&mut member.interface, &place_of);
        member.structs = moves.structs;
        member.enums = moves.enums;
        absorb_needs(&mut library.interface, &member.interface);
    }
    let Some((prepared, headers)) = shared else {
        return table.give_types(&mut library.interface);
    };
    let mut unheld = prepared.declared_structs(&|name, place| !table.has(name, identify(&place)));
    table.take_types(&mut unheld, &place_of);
    table.give_types(&mut library.interface);

    let is_shared =
        |about: &About| about.place.as_ref().is_some_and(|it| headers.has_file(&it.0, cache));
    let Interface { structs, enums, .. } = &library.interface;
    library.shared_enums = (0..enums.len()).filter(|&at| is_shared(&enums[at].about)).collect_vec();
    // An instance of a shared template may hold a member's own type.
    for (index, record) in structs.iter().enumerate() {
        let is_at_top = |member: &Member| match member.ty.innermost() {
            Type::Struct(inner) => library.shared_structs.contains(inner),
            Type::Enum(inner) => library.shared_enums.contains(inner),
            _ => true,
        };
        if is_shared(&record.about) && record.members.iter().all(is_at_top) {
            library.shared_structs.push(index);
        }
    }
}

/// Tells each shared resource what any member does with it, and gives the members their shared sets
/// whole. `requests` are by member. An error is a member, and how its use differs from the others'.
pub fn sets(
    library: &mut CompiledLibrary,
    requests: &[&[Request]],
    policy: Policy,
) -> Result<(), (usize, String)> {
    let CompiledLibrary { interface: top, members, shared_sets, .. } = library;
    let sets_of = |member: usize, pinned| {
        let mut sets = Vec::new();
        for request in requests[member] {
            unite_sorted(&mut sets, &request.sets(pinned));
        }
        sets
    };
    if !members.is_empty() {
        for resource in &top.resources {
            unite_sorted(shared_sets, &[resource.set]);
        }
    }
    let mut used = Interface::default();
    for (index, member) in members.iter_mut().enumerate() {
        member.shared_sets = sets_of(index, true);
        let own = sets_of(index, false);
        shared_sets.retain(|set| !own.contains(set) || !member.shared_sets.contains(set));
        gather_uses(&mut used, top, member, policy).map_err(|problem| (index, problem))?;
    }

    let mut stages = Vec::new();
    for member in members.iter() {
        for entry in &member.interface.entry_points {
            unite_sorted(&mut stages, &[entry.stage]);
        }
    }
    for resource in &mut top.resources {
        let use_of_it = used.resources.iter().find(|it| is_same(it, resource));
        describe_use(resource, use_of_it, &stages, policy);
        // A member's own resource may have displaced the counter.
        if matches!(&resource.kind, ResourceKind::Buffer(it) if it.kind == BufferKind::Structured) {
            let is_everywhere = shared_sets.contains(&resource.set);
            resource.counter_binding =
                use_of_it.and_then(|it| it.counter_binding.filter(|_| is_everywhere));
        }
    }
    for block in &mut top.push_constants {
        block.stages.clear();
        for member in members.iter() {
            for own in &member.interface.push_constants {
                if own.name == block.name && own.contents == block.contents {
                    unite_sorted(&mut block.stages, &own.stages);
                }
            }
        }
    }
    top.sampler_pairs = used.sampler_pairs;

    for CompiledShader { interface, shared_sets: sets, .. } in members {
        sets.retain(|set| shared_sets.contains(set));
        let whole = top.resources.iter().filter(|resource| sets.contains(&resource.set));
        let own = std::mem::replace(&mut interface.resources, whole.cloned().collect_vec());
        for resource in own {
            if !sets.contains(&resource.set) {
                interface.resources.push(resource);
            }
        }
        let pairs = top.sampler_pairs.iter().copied();
        let pairs =
            pairs.filter(|it| sets.contains(&it.sampler.set) && sets.contains(&it.image.set));
        unite_sorted(&mut interface.sampler_pairs, &pairs.collect_vec());
    }
    Ok(())
}

fn is_same(a: &Resource, b: &Resource) -> bool {
    a.name == b.name && a.slot() == b.slot()
}

/// Adds a member's uses of the shared resources to `used`.
fn gather_uses(
    used: &mut Interface,
    top: &Interface,
    member: &CompiledShader,
    policy: Policy,
) -> Result<(), String> {
    let mut slots: Vec<Slot> = Vec::new();
    for resource in
        member.interface.resources.iter().filter(|it| member.shared_sets.contains(&it.set))
    {
        let Some(shared) = top.resources.iter().find(|it| is_same(it, resource)) else { continue };
        let mut resource = resource.clone();
        // It has been compared, but may lie elsewhere in the table.
        if let ResourceKind::Buffer(_) = resource.kind {
            resource.kind = shared.kind.clone();
        }
        slots.push(resource.slot());
        absorb_resource(used, resource, policy)?;
    }
    for pair in &member.interface.sampler_pairs {
        if slots.contains(&pair.sampler) && slots.contains(&pair.image) {
            unite_sorted(&mut used.sampler_pairs, &[*pair]);
        }
    }
    Ok(())
}

fn describe_use(
    resource: &mut Resource,
    used: Option<&Resource>,
    stages: &[Stage],
    policy: Policy,
) {
    let mut is_writable = false;
    resource.stages = stages.to_vec();
    match &mut resource.kind {
        ResourceKind::Buffer(buffer) => is_writable = buffer.writable,
        ResourceKind::Image(image) => {
            if let Some(ResourceKind::Image(as_used)) = used.map(|it| &it.kind) {
                image.clone_from(as_used);
            }
            is_writable = image.writable;
            if image.dimension == Dimension::Subpass {
                resource.stages.retain(|&stage| stage == Stage::Pixel);
            }
        }
        _ => {}
    }
    if is_writable && policy.vertex_writes_need_a_feature {
        resource.stages.retain(|&stage| stage != Stage::Vertex);
        unite(&mut resource.stages, used.map_or(&[], |it| &it.stages));
        sort(&mut resource.stages);
    }
}
