//! What live code asks of a host and a device, beyond its declarations.

use spirv::{Capability, Decoration as Kind, ExecutionMode};

use crate::base::lists::{CollectVec, sort};
use crate::base::options::{Layout, Stage};
use crate::context::Context;
use crate::ir::{self, Decoration, Module};
use crate::model::{Interface, Member, Need, Resource, ResourceKind, SamplerPair, Type};
use crate::types::ObjectKind;

pub fn sampler_pairs(module: &Module) -> Vec<SamplerPair> {
    let slot = |resource: u32| module.resources[resource as usize].slot;
    let pair = |&(sampler, image)| SamplerPair { sampler: slot(sampler), image: slot(image) };
    let mut pairs = module.sampler_pairs.iter().map(pair).collect_vec();
    sort(&mut pairs);
    pairs.dedup();
    pairs
}

pub fn find(cx: &Context, module: &Module, interface: &Interface) -> Vec<Need> {
    let mut needs = Vec::from_iter(of_layouts(cx.options.layout, interface));
    for entry in &module.entries {
        for need in entry.needs.iter().filter_map(of_entry_point) {
            needs.push(need);
            if need == Need::Subgroups && entry.stage == Stage::Vertex {
                needs.push(Need::SubgroupsInVertexStage);
            }
        }
        let globals = entry.globals.iter().map(|&id| &module[id]);
        needs.extend(globals.flat_map(|global| &global.decorations).filter_map(of_decoration));
    }
    for resource in module.resources.iter().filter(|resource| resource.is_emitted()) {
        needs.extend(resource.decorations.iter().filter_map(of_decoration));
        let kind = cx.types.as_object(resource.ty).map(|object| object.kind);
        if resource.usage.indexed_dynamically && !matches!(kind, Some(ObjectKind::Buffer(..))) {
            needs.push(Need::DynamicHandleIndexing);
        }
    }
    needs.extend(module.member_decorations.iter().filter_map(|member| of_decoration(&member.2)));
    sort(&mut needs);
    needs.dedup();
    needs
}

fn of_layouts(layout: Layout, interface: &Interface) -> Option<Need> {
    let mut members = interface.structs.iter().flat_map(|record| &record.members);
    let is_relaxed = |member: &Member| {
        matches!(member.ty, Type::Vector(scalar, count)
            if !member.offset.is_multiple_of(scalar.size() * count.next_power_of_two()))
    };
    let is_buffer = |resource: &Resource| matches!(resource.kind, ResourceKind::Buffer(_));
    let has_buffers = !interface.structs.is_empty() || interface.resources.iter().any(is_buffer);
    match layout {
        Layout::Std => None,
        Layout::Relaxed => members.any(is_relaxed).then_some(Need::RelaxedBlockLayout),
        Layout::Dx | Layout::Scalar => has_buffers.then_some(Need::ScalarBlockLayout),
    }
}

fn of_entry_point(need: &ir::Need) -> Option<Need> {
    use ExecutionMode::{DepthGreater, DepthLess, DepthUnchanged, EarlyFragmentTests};
    let subgroups = Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32;
    match *need {
        ir::Need::Mode(mode, _) => match ExecutionMode::from_u32(mode)? {
            EarlyFragmentTests | DepthGreater | DepthLess | DepthUnchanged => {
                Some(Need::EarlyDepthTest)
            }
            _ => None,
        },
        ir::Need::ModeId(mode, _) if mode == ExecutionMode::LocalSizeId as u32 => {
            Some(Need::SpecializedWorkgroupSize)
        }
        ir::Need::Capability(it) if subgroups.contains(&(it as u32)) => Some(Need::Subgroups),
        ir::Need::RawCapability(number) if subgroups.contains(&number) => Some(Need::Subgroups),
        _ => None,
    }
}

fn of_decoration(decoration: &Decoration) -> Option<Need> {
    let Decoration::Literals(kind, _) = decoration else { return None };
    match Kind::from_u32(*kind)? {
        Kind::Index => Some(Need::DualSourceBlending),
        Kind::Coherent => Some(Need::CoherentMemory),
        Kind::Volatile => Some(Need::VolatileMemory),
        _ => None,
    }
}
