//! Descriptor indexing, residency, `printf`, and the functions of the namespace `vk`.

use spirv::{Capability, Scope};

use super::{Call, Lowerer, capable};
use crate::base::lists::CollectVec;
use crate::builtins::operation::Vulkan;
use crate::hir::{Expr, ExprId};
use crate::ir::{Builder, Intrinsic, Need, Op, Value};
use crate::types::layout::Rule;
use crate::types::{Scalar, TypeId};

pub(super) fn lower(b: &mut Builder, op: Vulkan, call: &Call) -> Value {
    let [x, y, z, ..] = call.values;
    match op {
        Vulkan::NonUniform => b.non_uniform(x),
        Vulkan::FullyMapped => is_mapped(b, x),
        Vulkan::ReadClock => read_clock(b, x),
        Vulkan::AddressLoad => match pointer(b, call, call.ty, y) {
            Ok(pointer) => b.load(pointer),
            Err(message) => b.fail(call.ty, message),
        },
        Vulkan::AddressStore => match pointer(b, call, b.ty(y), z) {
            Ok(pointer) => {
                b.store(pointer, y);
                Value::NONE
            }
            Err(message) => b.fail(TypeId::VOID, message),
        },
        Vulkan::PointerCast { .. } => x,
        Vulkan::Printf | Vulkan::ExecutionMode { .. } => unreachable!("these are variadic"),
    }
}

pub(super) fn is_mapped(b: &mut Builder, status: Value) -> Value {
    let is_mapped = b.intrinsic(Intrinsic::IsResident, TypeId::BOOL, &[status]);
    capable(b, is_mapped, Capability::SparseResidency)
}

fn read_clock(b: &mut Builder, scope: Value) -> Value {
    let known = b.module.constant(scope).map(|scope| Scope::from_u32(scope as u32));
    let message = "the scope of a clock is `vk::DeviceScope` or `vk::SubgroupScope`";
    if known.is_some_and(|scope| !matches!(scope, Some(Scope::Device | Scope::Subgroup))) {
        return b.fail(TypeId::UINT64, message);
    }
    let scope = b.require_constant(scope, message);
    let time = b.observe(Op::ReadClock, TypeId::UINT64, &[scope]);
    capable(b, time, Capability::ShaderClockKHR)
}

/// Vulkan needs at least the alignment of the largest scalar, which is also the default.
fn pointer(b: &mut Builder, call: &Call, ty: TypeId, alignment: Value) -> Result<Value, String> {
    let given = if alignment.is_none() { Some(1) } else { b.module.constant(alignment) };
    let Some(given) = given.filter(|&given| given.is_power_of_two() && given < 1 << 31) else {
        return Err("the alignment must be a constant power of two".to_owned());
    };
    let least = b.cx.types.layout(ty, Rule::Scalar, false).align.next_power_of_two();
    Ok(b.address(ty, call.values[0], least.max(given as u32), call.builtin.row_major))
}

pub(super) fn printf(l: &mut Lowerer, args: &[ExprId], expr: &Expr) -> Value {
    let mut values = args.iter().map(|&arg| l.value(arg)).collect_vec();
    let b = &mut l.b;
    b.loc = expr.loc;

    for value in &mut values[1..] {
        let ty = b.ty(*value);
        if !ty.is_scalar() && !ty.is_vector() {
            return b.fail(TypeId::VOID, "`printf` prints only scalars and vectors");
        }
        if ty.element().is_bool() {
            *value = b.convert(*value, Scalar::U32);
        }
    }
    b.need(Need::Extension("SPV_KHR_non_semantic_info".into()));
    b.effect(Op::Print, TypeId::VOID, &values);
    Value::NONE
}
