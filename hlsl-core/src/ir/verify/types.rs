//! What each operation takes and gives.

use super::{Check, Form, ensure};
use crate::ir::{AtomicOp, ImageKind, ImageOp, Module, Op, Value, flag};
use crate::types::eval::BinaryOp;
use crate::types::{ObjectKind, Scalar, TypeId, Types};

const COUNT: &str = "has the wrong number of operands";
const OPERAND: &str = "has an operand of the wrong type";
const RESULT: &str = "has a result of the wrong type";
const POINTER: &str = "needs a pointer";

pub(super) fn check(types: &Types, module: &Module, form: Form, value: Value) -> Check {
    let inst = module.inst(value);
    let args = module.args(value);
    ensure(operand_count(inst.op).is_none_or(|count| count == args.len()), COUNT)?;
    let ty = inst.ty;
    let arg = |at: usize| module.ty(args[at]);
    let points = |at: usize| is_pointer(module, form, args[at]);
    match inst.op {
        Op::Unary(_) | Op::Derivative(_) => ensure(is_lanes(ty) && arg(0) == ty, OPERAND),
        Op::Binary(op) => binary(op, ty, arg(0), arg(1), form),
        Op::Convert => {
            let is_number = |ty: TypeId| is_lanes(ty) && !ty.element().is_bool();
            ensure(is_number(ty) && is_number(arg(0)) && arg(0).columns() == ty.columns(), OPERAND)
        }
        Op::Bitcast if is_lanes(ty) && is_lanes(arg(0)) => {
            let bits = |ty: TypeId| ty.columns() * ty.element().bits();
            ensure(bits(ty) == bits(arg(0)), "changes the number of bits")
        }
        Op::Select => {
            let lanes = if is_lanes(ty) { ty.columns() } else { 1 };
            ensure(arg(0) == TypeId::lanes(Scalar::Bool, lanes), OPERAND)?;
            ensure(arg(1) == ty && arg(2) == ty, OPERAND)
        }
        Op::Lanes(picks) => {
            ensure(ty.is_vector() && ty.columns() == inst.len, COUNT)?;
            ensure(
                (0..inst.len).all(|at| {
                    let source = arg(at as usize);
                    is_lanes(source)
                        && source.element() == ty.element()
                        && picks.lane(at) < source.columns()
                }),
                OPERAND,
            )
        }
        Op::Construct | Op::Composite => {
            ensure(types.part_count(ty) == inst.len, COUNT)?;
            let fits = |at| types.has_handle(ty) || arg(at as usize) == types.part(ty, at);
            ensure((0..inst.len).all(fits), OPERAND)
        }
        Op::Extract(index) => {
            ensure(index < types.part_count(arg(0)), "is out of range")?;
            ensure(types.part(arg(0), index) == ty, RESULT)
        }
        Op::Index => ensure(is_index(arg(1)) && types.part(arg(0), 0) == ty, OPERAND),
        Op::Access => {
            ensure(points(0), POINTER)?;
            let field = module.constant(args[1]);
            ensure(
                is_index(arg(1)) && (field.is_some() || types.fields(arg(0)).is_empty()),
                OPERAND,
            )
        }
        Op::Load | Op::LoadVolatile => {
            ensure(points(0), POINTER)?;
            ensure(arg(0) == ty, RESULT)
        }
        Op::Store => {
            ensure(points(0), POINTER)?;
            // `specialize` converts what goes to a stage output, and refuses read-only memory.
            let is_final = form == Form::Specialized;
            ensure(arg(0) == arg(1) || !is_final, OPERAND)?;
            ensure(!is_final || !module.has(args[0], flag::READ_ONLY), "writes read-only memory")
        }
        Op::Atomic(atomic) => {
            ensure(args.len() == 2 + (atomic.op == AtomicOp::CompareExchange) as usize, COUNT)?;
            ensure(points(0), POINTER)?;
            ensure(ty.is_scalar() && (1..args.len()).all(|at| arg(at) == ty), OPERAND)
        }
        Op::Image(op) => image(types, module, form, value, op),
        Op::If(_) | Op::ExitUnless(_) => ensure(arg(0) == TypeId::BOOL, OPERAND),
        Op::Switch(_) => ensure(is_index(arg(0)), OPERAND),
        Op::Call => match module.op(args[0]) {
            Op::Callee(callee) => ensure(module[callee].params.len() == args.len() - 1, COUNT),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn operand_count(op: Op) -> Option<usize> {
    use Op::*;
    Some(match op {
        Variable { .. } | Block(_) | Loop(_) | Exit(_) | Barrier(_) | NewQuery => 0,
        Unary(_) | Convert | Bitcast | Extract(_) | Derivative(_) | IsConstant | ReadClock => 1,
        Copy | NonUniform | Precise | RequireConstant(_) | Load | LoadVolatile | ArrayLength => 1,
        Contents | LongWords | Counter | Address { .. } | Spill => 1,
        If(_) | Switch(_) | ExitUnless(_) => 1,
        Binary(_) | Index | Element | Access | Indexed | Store => 2,
        Select | Texel => 3,
        _ => return None,
    })
}

fn is_lanes(ty: TypeId) -> bool {
    ty.is_scalar() || ty.is_vector()
}

fn is_index(ty: TypeId) -> bool {
    ty.is_scalar() && ty.element().is_integer()
}

/// A parameter may be one, and an undefined value stands for a place that takes no bytes.
fn is_pointer(module: &Module, form: Form, value: Value) -> bool {
    let op = module.op(value);
    op.is_pointer() || (form == Form::Lowered && matches!(op, Op::Param { .. } | Op::Undefined))
}

fn binary(op: BinaryOp, ty: TypeId, x: TypeId, y: TypeId, form: Form) -> Check {
    let is_final = form == Form::Specialized;
    let scalar = x.element();
    ensure(is_lanes(x) && is_lanes(y), OPERAND)?;
    ensure(ty == if op.is_comparison() { x.with_element(Scalar::Bool) } else { x }, RESULT)?;
    match op {
        BinaryOp::Shl | BinaryOp::Shr => {
            ensure(scalar.is_integer() && y.element().is_integer(), OPERAND)?;
            ensure(x.columns() == y.columns(), OPERAND)
        }
        BinaryOp::Mul if is_final && scalar.is_float() && y == TypeId::scalar(scalar) => Ok(()),
        BinaryOp::Rem if is_final && scalar.is_signed() => Err("is signed"),
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
            ensure(x == y && !scalar.is_float(), OPERAND)
        }
        BinaryOp::Eq | BinaryOp::Ne => ensure(x == y, OPERAND),
        _ => ensure(x == y && !scalar.is_bool(), OPERAND),
    }
}

fn image(types: &Types, module: &Module, form: Form, value: Value, op: ImageOp) -> Check {
    use ImageKind::*;
    let access = module.image(value, op);
    let kind = types.as_object(module.ty(access.image)).map(|object| object.kind);
    ensure(matches!(kind, Some(ObjectKind::Image(_))), "needs an image")?;
    let has_sampler = module.op(access.image) == Op::SampledImage;
    ensure(has_sampler == matches!(op.kind, Sample | Gather { .. } | LevelOfDetail), OPERAND)?;
    ensure(access.position.is_some() != matches!(op.kind, Size | Levels | Samples), COUNT)?;
    ensure(access.texel.is_some() == (op.kind == Write), COUNT)?;
    ensure(access.gradient_x.is_some() == access.gradient_y.is_some(), COUNT)?;
    ensure(access.bias.is_none() || access.is_implicit(), "has both a bias and a level")?;
    if form == Form::Lowered {
        return Ok(());
    }
    ensure(module.resource_of(access.image).is_some(), "needs a known declaration")?;
    let is_variable = matches!(op.kind, Gather { offsets: crate::ir::GatherOffsets::Variable, .. });
    let is_constant = |offset| module.has(offset, flag::CONSTANT);
    ensure(is_variable || access.offset.is_none_or(is_constant), "needs a constant offset")
}
