//! The six ray-tracing stages.

use spirv::{Capability, ExecutionModel, StorageClass};

use super::wrapper::Argument;
use super::{error, keep, stage_name};
use crate::base::options::{Options, Stage};
use crate::builtins::Direction;
use crate::hir::Param;
use crate::ir;
use crate::lower::Lowerer;

/// Whether the options ask for SPV_NV_ray_tracing rather than SPV_KHR_ray_tracing.
pub fn uses_nv_ray_tracing(options: &Options) -> bool {
    options.extensions.iter().any(|extension| extension == "SPV_NV_ray_tracing")
}

pub fn model(l: &mut Lowerer) -> ExecutionModel {
    let is_nv = uses_nv_ray_tracing(l.b.cx.options);
    l.entry.capability(if is_nv { Capability::RayTracingNV } else { Capability::RayTracingKHR });
    match l.stage {
        Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
        Stage::Intersection => ExecutionModel::IntersectionKHR,
        Stage::AnyHit => ExecutionModel::AnyHitKHR,
        Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
        Stage::Miss => ExecutionModel::MissKHR,
        _ => ExecutionModel::CallableKHR,
    }
}

/// The shader works on the caller's payload itself, so it is complete however the shader ends.
pub fn argument(l: &mut Lowerer, param: &Param, index: usize) -> Argument {
    let local = l.hir.local(param.local);
    let class = match (l.stage, index) {
        (Stage::AnyHit | Stage::ClosestHit | Stage::Miss, 0) => StorageClass::IncomingRayPayloadKHR,
        (Stage::AnyHit | Stage::ClosestHit, 1) => StorageClass::HitAttributeKHR,
        (Stage::Callable, 0) => StorageClass::IncomingCallableDataKHR,
        _ => {
            error(l, local.loc, format!("{} cannot have this parameter", stage_name(l.stage)));
            return Argument::Value(l.b.undefined(local.ty));
        }
    };
    let pointer = l.b.add_global(ir::Global::new(local.name, local.ty, class, local.loc));
    keep(l, pointer);
    if class == StorageClass::HitAttributeKHR && param.direction != Direction::In {
        return Argument::Value(l.b.load(pointer));
    }
    Argument::Pointer(pointer)
}
