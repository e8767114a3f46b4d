//! Hull and domain shaders.

use spirv::{BuiltIn, Capability, ExecutionMode as Mode, ExecutionModel};

use super::builtin::builtin_input;
use super::signature::{Declarator, Role, Signature};
use super::wrapper::{Argument, CONTROL_POINTS, Plan, Signatures, split_array};
use super::{error, warn};
use crate::base::options::Stage;
use crate::hir::{Attribute, Function, FunctionId};
use crate::ir::{Barrier, Op, Scope};
use crate::lower::Lowerer;
use crate::types::eval::BinaryOp;
use crate::types::{ObjectKind, TypeId};

pub fn modes(l: &mut Lowerer, function: &Function) -> ExecutionModel {
    l.entry.capability(Capability::Tessellation);
    for (attribute, loc) in &function.annotations.attributes {
        let (Attribute::Domain(name)
        | Attribute::Partitioning(name)
        | Attribute::OutputTopology(name)) = *attribute
        else {
            continue;
        };
        let mode = match (attribute, l.b.cx.names.text(name)) {
            (Attribute::Domain(_), "tri") => Mode::Triangles,
            (Attribute::Domain(_), "quad") => Mode::Quads,
            (Attribute::Domain(_), "isoline") => Mode::Isolines,
            (Attribute::Partitioning(_), "integer") => Mode::SpacingEqual,
            (Attribute::Partitioning(_), "fractional_even") => Mode::SpacingFractionalEven,
            (Attribute::Partitioning(_), "fractional_odd") => Mode::SpacingFractionalOdd,
            (Attribute::OutputTopology(_), "point") => Mode::PointMode,
            (Attribute::OutputTopology(_), "triangle_cw") => Mode::VertexOrderCw,
            (Attribute::OutputTopology(_), "triangle_ccw") => Mode::VertexOrderCcw,
            (Attribute::OutputTopology(_), "line") => continue,
            (_, text) => {
                let message = format!("Vulkan's tessellator has no `{text}` here");
                error(l, *loc, message);
                continue;
            }
        };
        l.entry.mode(mode, &[]);
    }
    match l.stage {
        Stage::Hull => ExecutionModel::TessellationControl,
        _ => ExecutionModel::TessellationEvaluation,
    }
}

/// Also declares the number as a mode.
pub fn output_control_points(l: &mut Lowerer, id: FunctionId) -> u32 {
    let function = l.hir.function(id);
    let given = function.annotations.find(|attribute| match attribute {
        Attribute::OutputControlPoints(count) => Some(*count),
        _ => None,
    });
    let count = match given {
        // Direct3D allows a patch without control points; Vulkan does not.
        Some(count @ 0..=CONTROL_POINTS) => count.max(1),
        Some(_) => {
            error(
                l,
                function.loc,
                format!("a patch has a limit of {CONTROL_POINTS} control points"),
            );
            1
        }
        None => {
            error(l, function.loc, "a hull shader needs `[outputcontrolpoints(n)]`");
            1
        }
    };
    l.entry.mode(Mode::OutputVertices, &[count]);
    count
}

pub fn patch_constant_function(l: &mut Lowerer, id: FunctionId) -> Option<FunctionId> {
    if l.stage != Stage::Hull {
        return None;
    }
    let function = l.hir.function(id);
    let found = function.annotations.find(|attribute| match attribute {
        Attribute::PatchConstantFunction(id) => Some(*id),
        _ => None,
    });
    match found.map(|id| l.hir.function(id)) {
        None => warn(l, function.loc, "without `[patchconstantfunc]`, no factors are written"),
        Some(constants) if constants.body.is_none() => {
            error(l, constants.loc, "the patch constant function is declared but never defined")
        }
        Some(_) => {}
    }
    found
}

/// An `InputPatch` or `OutputPatch`. A patch constant function shares them with `main`.
pub fn patch<'a>(
    l: &mut Lowerer<'a, '_>,
    inputs: &mut Signature<'a>,
    parameter: Declarator<'a>,
    kind: ObjectKind,
    main: Option<&Plan>,
) -> Option<Argument> {
    if !matches!(kind, ObjectKind::InputPatch | ObjectKind::OutputPatch) {
        return None;
    }
    let (point, count) = split_array(l, parameter);
    if let Some(main) = main {
        let function = l.hir.function(main.function);
        let mut all =
            l.hir.params(function).iter().map(|it| l.hir.local(it.local).ty).zip(&main.arguments);
        if kind == ObjectKind::OutputPatch {
            let from_parameter = all.find_map(|(ty, argument)| match argument {
                Argument::Copied { output, .. } if ty == point.ty => output.clone(),
                _ => None,
            });
            let node =
                main.result.clone().filter(|_| function.result == point.ty).or(from_parameter);
            if node.is_none() || count > output_control_points(l, main.function) {
                error(l, parameter.loc, "this patch is not what the hull shader writes");
            }
            return Some(
                node.map_or(Argument::Value(l.b.undefined(parameter.ty)), Argument::OutputPatch),
            );
        }
        if let Some((ty, argument)) = all.find(|it| matches!(it.1, Argument::InputVertices(_))) {
            if ty != parameter.ty {
                error(l, parameter.loc, "this patch is not what the hull shader reads");
            }
            return Some(argument.clone());
        }
    }
    Some(Argument::InputVertices(inputs.add(l, point, Role::Vertex(count))))
}

/// Each invocation writes its control point. Then the first computes the patch's constants.
pub fn call(l: &mut Lowerer, io: &Signatures, main: &Plan, constants: Option<&Plan>) {
    let invocation = builtin_input(l, BuiltIn::InvocationId, TypeId::UINT);
    let invocation = l.b.load(invocation);
    io.call(l, main, invocation);
    let Some(constants) = constants else { return };
    let barrier =
        Barrier { syncs: true, scope: Scope::Invocation, resources: false, group_shared: false };
    l.b.effect(Op::Barrier(barrier), TypeId::VOID, &[]);
    let is_first = l.b.with_bits(BinaryOp::Eq, invocation, 0);
    l.b.begin_if(is_first);
    // In Direct3D the two functions are phases that share nothing.
    l.restart_statics();
    io.call(l, constants, invocation);
    l.b.end();
}
