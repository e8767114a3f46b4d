//! Records what an entry point's live code uses and needs.

use spirv::Op as Spv;

use super::live::Live;
use crate::base::source::Loc;
use crate::context::Context;
use crate::ir::{Decoration, Module, Need, Op, Usage, Value, capability};

pub(super) fn record(cx: &mut Context, module: &mut Module, entry: usize, live: &Live) {
    let mut needs: Vec<(Need, Loc)> = Vec::new();
    let point = &mut module.entries[entry];
    needs.extend(point.needs.drain(..).map(|need| (need, point.loc)));
    for &(value, _) in &live.fixed {
        let inst = *module.inst(value);
        match inst.op {
            Op::Global => module.entries[entry].globals.push(inst.imm),
            Op::SpecConstant => module.spec_constants[inst.imm as usize].live = true,
            Op::Resource => {
                module.resources[inst.imm as usize].usage.live = true;
                module.entries[entry].resources.push(inst.imm);
            }
            _ => {}
        }
    }
    for &value in &live.uses {
        match module.op(value) {
            Op::Need => needs.push((
                module.needs[module.inst(value).imm as usize].clone(),
                module.inst(value).loc,
            )),
            Op::Interpolate if module.inst(value).imm == 0 => {
                let global = module.inst(module.root(module.arg(value, 0))).imm;
                let global = &mut module.globals[global as usize];
                global.per_vertex = true;
                if !global.decorations.contains(&Decoration::new(spirv::Decoration::Flat, &[])) {
                    let message = "`GetAttributeAtVertex` needs a `nointerpolation` input";
                    needs.push((Need::Error(message.to_owned()), module.inst(value).loc));
                }
                needs.push((
                    Need::Capability(spirv::Capability::FragmentBarycentricKHR),
                    module.inst(value).loc,
                ));
            }
            Op::Spirv if forces_micromaps(module, value) => {
                needs.push((
                    Need::Capability(spirv::Capability::RayTracingOpacityMicromapEXT),
                    module.inst(value).loc,
                ));
            }
            Op::Spirv if cx.options.for_wgpu() && module.inst(value).is_atomic() => {
                record_atomic(module, value)
            }
            _ => record_use(module, value),
        }
    }
    let point = &mut module.entries[entry];
    for list in [&mut point.globals, &mut point.resources] {
        list.sort_unstable();
        list.dedup();
    }
    for &index in &point.globals {
        let global = &module.globals[index as usize];
        needs.extend(global.needs.iter().map(|need| (need.clone(), global.loc)));
    }
    for (need, loc) in needs {
        declare(cx, module, entry, need, loc);
    }
}

/// Whether a ray has the one flag that needs a capability of its own.
fn forces_micromaps(module: &Module, value: Value) -> bool {
    const FORCE_OPACITY_MICROMAP_2_STATE: u64 = 0x400;
    let flags = match Spv::from_u32(module.inst(value).imm) {
        Some(Spv::TraceRayKHR) => module.args(value).get(1),
        Some(Spv::RayQueryInitializeKHR) => module.args(value).get(2),
        _ => None,
    };
    let flags = flags.and_then(|&flags| module.constant(module.unwrapped(flags)));
    flags.is_some_and(|flags| flags & FORCE_OPACITY_MICROMAP_2_STATE != 0)
}

fn record_atomic(module: &mut Module, atomic: Value) {
    let pointer = module.arg(atomic, 0);
    let root = *module.inst(module.root(pointer));
    if root.op == Op::Global
        && module.op(pointer) == Op::Access
        && module.ty(module.arg(pointer, 0)).is_vector()
    {
        module.globals[root.imm as usize].has_atomic_lanes = true;
    }
}

fn record_use(module: &mut Module, value: Value) {
    let inst = *module.inst(value);
    let Some(index) = module.args(value).first().and_then(|&handle| module.resource_of(handle))
    else {
        return;
    };
    let is_sampled = module.op(module.arg(value, 0)) == Op::SampledImage;
    record_handles(module, module.arg(value, 0));
    let Usage { counter, long_words, atomic, read, written, sampled, compared, .. } =
        &mut module.resources[index as usize].usage;
    *sampled |= is_sampled;
    match (inst.op, Spv::from_u32(inst.imm)) {
        (Op::Counter, _) => *counter = true,
        (Op::LongWords, _) => *long_words = true,
        (Op::Texel, _) => (*atomic, *read, *written) = (true, true, true),
        (_, Some(Spv::ImageRead | Spv::ImageSparseRead)) => *read = true,
        (_, Some(Spv::ImageWrite)) => *written = true,
        (
            _,
            Some(
                Spv::ImageSampleDrefImplicitLod
                | Spv::ImageSampleDrefExplicitLod
                | Spv::ImageDrefGather
                | Spv::ImageSparseSampleDrefImplicitLod
                | Spv::ImageSparseSampleDrefExplicitLod
                | Spv::ImageSparseDrefGather,
            ),
        ) => *compared = true,
        _ => {}
    }
}

/// Notes how a handle, or each half of a sampled image, is chosen.
fn record_handles(module: &mut Module, handle: Value) {
    let handle = module.unwrapped(handle);
    let Some(resource) = module.resource_of(handle) else { return };
    match (module.op(handle), module.args(handle)) {
        (Op::Element, &[_, index]) if module.constant(module.unwrapped(index)).is_none() => {
            module.resources[resource as usize].usage.indexed_dynamically = true;
        }
        (Op::SampledImage, &[image, sampler]) if !module.is_combined(handle) => {
            let pair = module.resource_of(sampler).map(|sampler| (sampler, resource));
            module.sampler_pairs.extend(pair);
            record_handles(module, image);
            record_handles(module, sampler);
        }
        (Op::SampledImage, &[image, ..]) => record_handles(module, image),
        _ => {}
    }
}

fn declare(cx: &mut Context, module: &mut Module, entry: usize, need: Need, loc: Loc) {
    if module.entries[entry].needs.contains(&need) {
        return;
    }
    let version = match &need {
        Need::Error(message) => {
            cx.reporter.error(loc, message.clone());
            return;
        }
        Need::Capability(wanted) => capability::least_version(*wanted),
        Need::RawCapability(number) => {
            spirv::Capability::from_u32(*number).map_or(0, capability::least_version)
        }
        Need::Version(version) => *version,
        Need::ModeId(..) => 2,
        _ => 0,
    };
    if version > module.version && cx.options.target.is_some() {
        let environment = ["vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "vulkan1.3"]
            [version.clamp(3, 6) as usize - 3];
        cx.reporter
            .error(
                loc,
                format!(
                    "this needs SPIR-V 1.{version}, which is newer than the target environment"
                ),
            )
            .help(format!("ask for `{environment}` or later, or leave the choice to the compiler"));
    }
    module.version = module.version.max(version);
    module.entries[entry].needs.push(need);
}
