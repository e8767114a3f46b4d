//! The intrinsics that belong to one stage, and where derivatives exist.

use spirv::{Capability, ExecutionMode, GlslStd450Op as Glsl};

use super::{Call, Lowerer, capable, linear};
use crate::base::options::Stage;
use crate::builtins::operation::Stage as Intrinsic;
use crate::hir::{Expr, ExprId};
use crate::ir::{Builder, Interpolation, Need, Op, StageOp, Value};
use crate::lower::entry;
use crate::types::eval::BinaryOp::*;
use crate::types::{Scalar, TypeId};

pub(super) fn lower(l: &mut Lowerer, op: Intrinsic, call: &Call) -> Value {
    let [x, y, ..] = call.values;
    match op {
        Intrinsic::Clip => {
            let negative = l.b.with_number(Lt, x, 0.0);
            let clipped = linear::any(&mut l.b, negative);
            l.b.begin_if(clipped);
            l.discard();
            l.b.end();
        }
        Intrinsic::IsHelperLane => return is_helper_lane(l),
        Intrinsic::Interpolate(Glsl::InterpolateAtCentroid) => {
            return interpolate(l, Interpolation::Centroid, call);
        }
        Intrinsic::Interpolate(Glsl::InterpolateAtSample) => {
            return interpolate(l, Interpolation::Sample, call);
        }
        Intrinsic::Interpolate(_) => return interpolate(l, Interpolation::Offset, call),
        Intrinsic::AttributeAtVertex => return interpolate(l, Interpolation::Vertex, call),
        Intrinsic::EmitVertex => entry::emit_vertex(l, x, y),
        Intrinsic::RestartStrip => entry::end_primitive(l, x),
        Intrinsic::SetMeshOutputCounts => entry::set_mesh_output_counts(l, x, y),
        Intrinsic::DispatchMesh => unreachable!("it evaluates its own arguments"),
    }
    Value::NONE
}

pub(super) fn dispatch_mesh(l: &mut Lowerer, args: &[ExprId], expr: &Expr) -> Value {
    l.b.loc = expr.loc;
    entry::dispatch_mesh(l, [args[0], args[1], args[2]], args[3]);
    Value::NONE
}

fn is_helper_lane(l: &mut Lowerer) -> Value {
    if l.stage != Stage::Pixel {
        return l.b.bool(false);
    }
    if l.demotes() {
        let is_helper = l.b.observe(Op::Stage(StageOp::IsHelper), TypeId::BOOL, &[]);
        return capable(&mut l.b, is_helper, Capability::DemoteToHelperInvocation);
    }
    let pointer = entry::builtin_input(l, spirv::BuiltIn::HelperInvocation, TypeId::BOOL);
    l.b.load_volatile(pointer)
}

fn interpolate(l: &mut Lowerer, how: Interpolation, call: &Call) -> Value {
    let b = &mut l.b;
    let name = call.builtin.name();
    if l.stage != Stage::Pixel {
        return b.fail(call.ty, format!("`{name}` is only for pixel shaders"));
    }
    let [input, given, ..] = call.values;
    let operand = match how {
        Interpolation::Centroid => None,
        Interpolation::Offset => Some(snapped_offset(b, given)),
        _ => Some(given),
    };
    let value = b.map_rows(call.ty, &[input], &mut |b, row| b.interpolate(how, row[0], operand));
    let capability = match how {
        Interpolation::Vertex => Capability::FragmentBarycentricKHR,
        _ => Capability::InterpolationFunction,
    };
    capable(b, value, capability)
}

/// The low four bits of each lane are a signed number of sixteenths of a pixel.
fn snapped_offset(b: &mut Builder, offset: Value) -> Value {
    let on_top = b.with_bits(Shl, offset, 28);
    let sixteenths = b.with_bits(Shr, on_top, 28);
    let sixteenths = b.convert(sixteenths, Scalar::F32);
    b.with_number(Mul, sixteenths, 1.0 / 16.0)
}

/// How the threads of a group form quads, as Shader Model 6.6 says.
fn derivative_groups(l: &Lowerer) -> Option<(Capability, ExecutionMode)> {
    if !matches!(l.stage, Stage::Compute | Stage::Mesh | Stage::Amplification) {
        return None;
    }
    match l.entry.workgroup_size.map(u64::from) {
        [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some((
            Capability::ComputeDerivativeGroupQuadsKHR,
            ExecutionMode::DerivativeGroupQuadsKHR,
        )),
        [x, y, z] if (x * y).wrapping_mul(z) % 4 == 0 => Some((
            Capability::ComputeDerivativeGroupLinearKHR,
            ExecutionMode::DerivativeGroupLinearKHR,
        )),
        _ => None,
    }
}

pub(super) fn has_derivatives(l: &Lowerer) -> bool {
    l.stage == Stage::Pixel || derivative_groups(l).is_some()
}

pub(super) fn no_derivatives(name: &str) -> Need {
    Need::Error(format!(
        "`{name}` needs derivatives, which exist only in pixel shaders and in thread groups whose \
         size is a multiple of 4"
    ))
}

/// Yields `value`, which the function `name` computed from the neighbouring invocations.
pub(super) fn with_derivatives(l: &mut Lowerer, value: Value, name: &str) -> Value {
    if l.stage == Stage::Pixel {
        return value;
    }
    let Some((capability, mode)) = derivative_groups(l) else {
        return l.b.needing(value, no_derivatives(name));
    };
    let value = capable(&mut l.b, value, capability);
    l.b.needing(value, Need::Mode(mode as u32, Vec::new()))
}
