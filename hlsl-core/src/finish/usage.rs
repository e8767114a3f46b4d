//! Records what an entry point's live code uses and needs.

use spirv::{Capability, Op as Spv};

use super::live::Live;
use crate::base::lists::{CollectVec, sort};
use crate::base::source::Loc;
use crate::context::Context;
use crate::ir::{
    ImageKind, Inst, Interpolation, Length, Module, Need, Op, Query, Ray, Value, capability,
};
use crate::target::Feature;
use crate::target::Rewrite;

pub(super) fn record(cx: &mut Context, module: &mut Module, entry: usize, live: &Live) {
    let mut needs: Vec<(Need, Loc)> = Vec::new();
    let point = &mut module.entries[entry];
    needs.extend(point.needs.drain(..).map(|need| (need, point.loc)));
    for &(value, _) in &live.fixed {
        match module.op(value) {
            Op::Global(id) => module.entries[entry].globals.push(id),
            Op::SpecConstant(id) => module[id].live = true,
            Op::Resource(id) => {
                module[id].usage.live = true;
                module.entries[entry].resources.push(id.0);
            }
            _ => {}
        }
    }
    for &(value, _) in &live.fixed {
        record_lengths(cx, module, value);
    }
    for &value in &live.uses {
        let Inst { op, loc, .. } = *module.inst(value);
        match op {
            Op::Need(need) => needs.push((module[need].clone(), loc)),
            Op::Interpolate(Interpolation::Vertex) => {
                let Some(id) = module.global_of(module.arg(value, 0)) else { continue };
                module[id].per_vertex = true;
                if !module[id].decorations.iter().any(|it| it.is(spirv::Decoration::Flat)) {
                    let message = "`GetAttributeAtVertex` needs a `nointerpolation` input";
                    needs.push((Need::Error(message.to_owned()), loc));
                }
                needs.push((Need::Capability(Capability::FragmentBarycentricKHR), loc));
            }
            Op::Atomic(_)
                if module
                    .global_of(module.arg(value, 0))
                    .is_some_and(|id| module[id].class == spirv::StorageClass::Private) =>
            {
                let message = "an atomic operation needs groupshared memory, a buffer or a texture";
                needs.push((Need::Error(message.to_owned()), loc));
            }

            _ if forces_micromaps(module, value) => {
                needs.push((Need::Capability(Capability::RayTracingOpacityMicromapEXT), loc));
            }
            _ if op.is_atomic() && cx.target.rewrites(Rewrite::ScalarAtomics) => {
                record_atomic(module, value)
            }
            _ => record_use(module, value),
        }
    }
    let point = &mut module.entries[entry];
    sort(&mut point.globals);
    point.globals.dedup();
    sort(&mut point.resources);
    point.resources.dedup();
    for &id in &module.entries[entry].globals {
        let global = &module[id];
        needs.extend(global.needs.iter().map(|need| (need.clone(), global.loc)));
    }
    for (need, loc) in needs {
        declare(cx, module, entry, need, loc);
    }
}

/// A live array keeps the specialisation constants that size it.
fn record_lengths(cx: &mut Context, module: &mut Module, value: Value) {
    let (lengths, loc) = match module.op(value) {
        Op::Global(id) => (&module[id].lengths[..], module[id].loc),
        Op::Resource(id) => (module[id].length.as_slice(), module[id].loc),
        _ => return,
    };
    if !lengths.is_empty() {
        cx.target.require(Feature::SpecializedLengths, loc, &mut cx.reporter);
        for id in lengths.iter().flat_map(Length::spec_constants).collect_vec() {
            module[id].live = true;
        }
    }
}

/// Whether a ray has the one flag that needs a capability of its own.
fn forces_micromaps(module: &Module, value: Value) -> bool {
    const FORCE_OPACITY_MICROMAP_2_STATE: u64 = 0x400;
    const TRACE: u32 = Spv::TraceRayKHR as u32;
    const START: u32 = Spv::RayQueryInitializeKHR as u32;
    let flags = match module.op(value) {
        Op::Ray(Ray::Trace) | Op::Spirv(TRACE) => module.args(value).get(1),
        Op::Query(Query::Start) | Op::Spirv(START) => module.args(value).get(2),
        _ => None,
    };
    let flags = flags.and_then(|&flags| module.constant(module.unwrapped(flags)));
    flags.is_some_and(|flags| flags & FORCE_OPACITY_MICROMAP_2_STATE != 0)
}

fn record_atomic(module: &mut Module, atomic: Value) {
    let pointer = module.arg(atomic, 0);
    if let Some(id) = module.global_of(pointer)
        && module.op(pointer) == Op::Access
        && module.ty(module.arg(pointer, 0)).is_vector()
    {
        module[id].has_atomic_lanes = true;
    }
}

fn record_use(module: &mut Module, value: Value) {
    let Some(&handle) = module.args(value).first() else { return };
    let Some(id) = module.resource_of(handle) else { return };
    record_handles(module, handle);
    let mut usage = module[id].usage;
    usage.sampled |= module.op(handle) == Op::SampledImage;
    usage.compared |= compares(module, value);
    match module.op(value) {
        Op::Counter => usage.counter = true,
        Op::LongWords => usage.long_words = true,
        Op::Texel => {
            usage.atomic = true;
            usage.read = true;
            usage.written = true;
        }
        Op::Image(op) => {
            usage.read |= op.kind == ImageKind::Read;
            usage.written |= op.kind == ImageKind::Write;
        }
        Op::Spirv(opcode) => {
            let op = Spv::from_u32(opcode);
            usage.read |= matches!(op, Some(Spv::ImageRead | Spv::ImageSparseRead));
            usage.written |= op == Some(Spv::ImageWrite);
        }
        _ => {}
    }
    module[id].usage = usage;
}

/// Whether an instruction compares against its first operand, a texture.
pub(super) fn compares(module: &Module, value: Value) -> bool {
    match module.op(value) {
        Op::Image(op) => module.image(value, op).reference.is_some(),
        Op::Spirv(opcode) => matches!(
            Spv::from_u32(opcode),
            Some(
                Spv::ImageSampleDrefImplicitLod
                    | Spv::ImageSampleDrefExplicitLod
                    | Spv::ImageDrefGather
                    | Spv::ImageSparseSampleDrefImplicitLod
                    | Spv::ImageSparseSampleDrefExplicitLod
                    | Spv::ImageSparseDrefGather
            )
        ),
        _ => false,
    }
}

/// Notes how a handle, or each half of a sampled image, is chosen.
fn record_handles(module: &mut Module, handle: Value) {
    let handle = module.unwrapped(handle);
    let Some(resource) = module.resource_of(handle) else { return };
    match (module.op(handle), module.args(handle)) {
        (Op::Element, &[_, index]) if module.constant(module.unwrapped(index)).is_none() => {
            module[resource].usage.indexed_dynamically = true;
        }
        (Op::SampledImage, &[image, sampler]) if !module.is_combined(handle) => {
            let pair = module.resource_of(sampler).map(|sampler| (sampler.0, resource.0));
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
        Need::Feature(_) => return,
        Need::Capability(wanted) => capability::least_version(*wanted),
        Need::RawCapability(number) => {
            Capability::from_u32(*number).map_or(0, capability::least_version)
        }
        Need::Version(version) => *version,
        Need::ModeId(_, operands) => {
            for &operand in operands {
                if let Op::SpecConstant(id) = module.op(operand) {
                    module[id].live = true;
                }
            }
            2
        }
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
