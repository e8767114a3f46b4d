//! What a module's code asks of a host and a device, beyond its declarations.

use std::collections::{BTreeSet, HashSet};

use hlsl_core::reflection::{Need, SamplerPair, Slot};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, ExecutionMode, ExecutionModel};

use super::index::{Index, id};
use super::usage::Usage;

pub(super) fn sampler_pairs(index: &Index, usage: &Usage) -> Vec<SamplerPair> {
    let slot = |&variable: &u32| {
        let binding = index.decoration(variable, None, Decoration::Binding)?;
        let set = index.decoration(variable, None, Decoration::DescriptorSet).unwrap_or(0);
        Some(Slot { set, binding })
    };
    let mut pairs = BTreeSet::new();
    for (samplers, images) in &usage.meetings {
        for sampler in samplers.iter().filter_map(slot) {
            pairs
                .extend(images.iter().filter_map(slot).map(|image| SamplerPair { sampler, image }));
        }
    }
    pairs.into_iter().collect()
}

pub(super) fn find(index: &Index, usage: &Usage) -> Vec<Need> {
    let module = index.module;
    let notes = module.execution_modes.iter().chain(&module.annotations);
    let mut needs: BTreeSet<Need> = notes.flat_map(|it| &it.operands).filter_map(named).collect();
    needs.extend(usage.indexes_handles.then_some(Need::DynamicHandleIndexing));

    let mut in_vertex_stage = HashSet::new();
    for entry in &module.entry_points {
        if let (Some(Operand::ExecutionModel(ExecutionModel::Vertex)), Ok(function)) =
            (entry.operands.first(), id(entry, 1))
        {
            in_vertex_stage.extend(usage.reached_from(function));
        }
    }
    for function in &module.functions {
        if function.all_inst_iter().any(|it| it.class.opname.starts_with("GroupNonUniform")) {
            needs.insert(Need::Subgroups);
            if function.def_id().is_some_and(|id| in_vertex_stage.contains(&id)) {
                needs.insert(Need::SubgroupsInVertexStage);
            }
        }
    }
    needs.into_iter().collect()
}

fn named(operand: &Operand) -> Option<Need> {
    use ExecutionMode::{DepthGreater, DepthLess, DepthUnchanged, EarlyFragmentTests};
    Some(match operand {
        Operand::ExecutionMode(EarlyFragmentTests | DepthGreater | DepthLess | DepthUnchanged) => {
            Need::EarlyDepthTest
        }
        Operand::Decoration(Decoration::Index) => Need::DualSourceBlending,
        Operand::Decoration(Decoration::Coherent) => Need::CoherentMemory,
        Operand::Decoration(Decoration::Volatile) => Need::VolatileMemory,
        _ => return None,
    })
}
