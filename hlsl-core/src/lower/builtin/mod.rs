//! Intrinsics and the methods of built-in objects.
//!
//! Each function here declares what its instructions need, on the value if it has one, so that
//! dead code costs no capability and no error. What the target has in another form takes that
//! form here; what it lacks is found later, in live code.

mod atomic;
mod barrier;
mod bits;
mod buffer;
mod image;
mod implied;
mod inline;
mod inline_check;
mod linear;
mod math;
mod packed;
mod raw;
mod ray;
mod sample;
mod stage;
mod tessellation;
mod typed_buffer;
mod vulkan;
mod wave;

pub(super) use image::{read_texel, write_texel};
pub(super) use implied::mode_capability;
pub(super) use inline::inline_instruction;
pub(super) use inline_check::attributes as check_inline_attributes;
pub(super) use linear::transpose;

use spirv::Capability;

use super::{Lowerer, Place};
use crate::base::lists::CollectVec;
use crate::builtins::operation::{Math, Operation, Stage, Vulkan};
use crate::builtins::{Builtin, Direction, MAX_PARAMS};
use crate::hir::{Expr, ExprId};
use crate::ir::{Builder, Need, Value};
use crate::target::{Feature, Rewrite};
use crate::types::TypeId;

/// A call whose arguments have been evaluated.
struct Call<'a> {
    builtin: Builtin,
    args: &'a [ExprId],
    /// The result's machine type.
    ty: TypeId,
    /// By argument; `Value::NONE` for a place, and past the last.
    values: [Value; MAX_PARAMS],
    /// The `out` and `inout` arguments.
    places: Vec<(Place, ExprId)>,
}

impl Call<'_> {
    fn operands(&self) -> &[Value] {
        &self.values[..self.args.len()]
    }

    /// Writes the `out` or `inout` argument with this index among them, if the call has it.
    fn write(&self, l: &mut Lowerer, index: usize, value: Value) {
        if let Some((place, arg)) = self.places.get(index) {
            l.store_argument(place, *arg, value, l.b.ty(value));
        }
    }
}

/// Evaluates `args` in order and performs the operation. Returns `Value::NONE` for `void`.
pub(super) fn call(l: &mut Lowerer, builtin: Builtin, args: &[ExprId], expr: &Expr) -> Value {
    let operation = builtin.operation();
    match operation {
        Operation::Refused(reason) => {
            return l.b.fail(expr.ty, format!("`{}` is not supported: {reason}", builtin.name()));
        }
        Operation::Vulkan(Vulkan::Printf) => return vulkan::printf(l, args, expr),
        Operation::Vulkan(Vulkan::ExecutionMode { ids }) => {
            return inline::execution_mode(l, args, ids);
        }
        Operation::Stage(Stage::DispatchMesh) => return stage::dispatch_mesh(l, args, expr),
        _ => {}
    }
    let call = &evaluate(l, builtin, args, expr);
    l.b.loc = expr.loc;
    l.b.relax_for(expr.ty);
    let result = match operation {
        Operation::Math(op) => math::lower(l, op, call),
        Operation::Linear(op) => linear::lower(l, op, call),
        Operation::Bits(op) => bits::lower(l, op, call),
        Operation::Packed(op) => packed::lower(&mut l.b, op, call),
        Operation::Wave(op) => wave::lower(l, op, call),
        Operation::Atomic(op) => atomic::lower(l, op, call),
        Operation::Barrier(op) => barrier::lower(l, op, call),
        Operation::Image(op) => image::lower(l, op, call),
        Operation::Buffer(op) => buffer::lower(l, op, call),
        Operation::Ray(op) => ray::lower(l, op, call),
        Operation::Stage(op) => stage::lower(l, op, call),
        Operation::Tessellation(patch, reduction) => tessellation::lower(l, patch, reduction, call),
        Operation::Vulkan(op) => vulkan::lower(&mut l.b, op, call),
        Operation::Refused(_) => Value::NONE,
    };
    l.b.relaxed = false;
    if expr.ty.0 == TypeId::VOID.0 { Value::NONE } else { result }
}

fn evaluate<'a>(l: &mut Lowerer, builtin: Builtin, args: &'a [ExprId], expr: &Expr) -> Call<'a> {
    let ty = l.b.machine(expr.ty);
    let values = [Value::NONE; MAX_PARAMS];
    let mut call = Call { builtin, args, ty, values, places: Vec::new() };
    let first = if args.is_empty() { TypeId::VOID } else { l.hir.expr(args[0]).ty };
    let params = builtin.params(&l.b.cx.types, first);
    let mut at = 0;
    while at < args.len() {
        if let Direction::In = params[at].direction() {
            call.values[at] = l.value(args[at]);
        } else {
            call.places.push((l.place(args[at]), args[at]));
        }
        at += 1;
    }
    call
}

/// Whether a call can be skipped if its result is unused.
pub(super) fn is_pure(builtin: Builtin) -> bool {
    let computes = match builtin.operation() {
        Operation::Math(Math::Derivative(_)) => false,
        Operation::Math(_) | Operation::Linear(_) | Operation::Bits(_) => true,
        Operation::Packed(_) => true,
        _ => false,
    };
    computes && !builtin.writes_arguments()
}

/// Whether `-fspv-extension` names the extension, which says that the device has it.
fn asked_for(b: &Builder, extension: &str) -> bool {
    !b.cx.target.rewrites(Rewrite::CoreInstructionsOnly)
        && b.cx.options.extensions.iter().any(|name| name == extension)
}

fn capable(b: &mut Builder, value: Value, capability: Capability) -> Value {
    b.needing(value, Need::Capability(capability))
}

/// Yields `value`, and refuses the shader if that is used and the target lacks `feature`.
fn using(b: &mut Builder, value: Value, feature: Feature) -> Value {
    if b.cx.target.lacks(feature) { b.needing(value, Need::Feature(feature)) } else { value }
}

/// What `arm` gives for the value of `condition`, with only that arm run.
fn branch(
    b: &mut Builder,
    condition: Value,
    ty: TypeId,
    arm: &mut dyn FnMut(&mut Builder, bool) -> Value,
) -> Value {
    if let Some(known) = b.module.constant(condition) {
        return arm(b, known != 0);
    }
    let result = b.variable(ty);
    b.begin_if(condition);
    let yes = arm(b, true);
    b.store(result, yes);
    b.begin_else();
    let no = arm(b, false);
    b.store(result, no);
    b.end();
    b.load(result)
}

/// A scalar, vector or matrix of type `ty`, each element from the operands' at its place.
fn map_elements(
    b: &mut Builder,
    ty: TypeId,
    operands: &[Value],
    f: &mut dyn FnMut(&mut Builder, &[Value]) -> Value,
) -> Value {
    if ty.is_scalar() {
        return f(b, operands);
    }
    b.map_parts(ty, &mut |b, index| {
        let parts = operands.iter().map(|&whole| b.extract(whole, index)).collect_vec();
        map_elements(b, b.cx.types.part(ty, 0), &parts, f)
    })
}

/// Joins the lanes of a vector, or the rows of a matrix, with an operator.
fn reduce(b: &mut Builder, op: crate::types::eval::BinaryOp, whole: Value) -> Value {
    let mut total = b.extract(whole, 0);
    for index in 1..b.cx.types.part_count(b.ty(whole)) {
        let part = b.extract(whole, index);
        total = b.binary(op, total, part);
    }
    total
}
