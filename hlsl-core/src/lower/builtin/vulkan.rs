//! Descriptor indexing, residency, `printf`, and the functions of the namespace `vk`.

use spirv::{Capability, Op, Scope};

use super::{Call, Lowerer, capable, for_wgpu, observe, unless_wgpu, wgpu_lacks};
use crate::builtins::operation::Vulkan;
use crate::hir::{Expr, ExprId};
use crate::ir::{Builder, Need, Value};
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
    let is_mapped = b.pure(Op::ImageSparseTexelsResident, TypeId::BOOL, &[status]);
    let is_mapped = capable(b, is_mapped, Capability::SparseResidency);
    unless_wgpu(b, is_mapped, "`CheckAccessFullyMapped`")
}

fn read_clock(b: &mut Builder, scope: Value) -> Value {
    let known = b.module.constant(scope).map(|scope| Scope::from_u32(scope as u32));
    let message = "the scope of a clock is `vk::DeviceScope` or `vk::SubgroupScope`";
    if known.is_some_and(|scope| !matches!(scope, Some(Scope::Device | Scope::Subgroup))) {
        return b.fail(TypeId::UINT64, message);
    }
    let scope = b.require_constant(scope, message);
    let time = observe(b, Op::ReadClockKHR, TypeId::UINT64, &[scope]);
    unless_wgpu(b, time, "`vk::ReadClock`")
}

/// Vulkan needs at least the alignment of the largest scalar, which is also the default.
fn pointer(b: &mut Builder, call: &Call, ty: TypeId, alignment: Value) -> Result<Value, String> {
    if for_wgpu(b) {
        return Err(wgpu_lacks("device addresses"));
    }
    let given = if alignment.is_none() { Some(1) } else { b.module.constant(alignment) };
    let Some(given) = given.filter(|&given| given.is_power_of_two() && given < 1 << 31) else {
        return Err("the alignment must be a constant power of two".to_owned());
    };
    let least = b.cx.types.layout(ty, Rule::Scalar, false).align.next_power_of_two();
    Ok(b.address(ty, call.values[0], least.max(given as u32), call.builtin.row_major))
}

pub(super) fn printf(l: &mut Lowerer, args: &[ExprId], expr: &Expr) -> Value {
    const DEBUG_PRINTF: u32 = 1;
    let mut values: Vec<Value> = args.iter().map(|&arg| l.value(arg)).collect();
    let b = &mut l.b;
    b.loc = expr.loc;
    if for_wgpu(b) {
        return b.fail(TypeId::VOID, wgpu_lacks("`printf`"));
    }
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
    let set = b.cx.names.intern("NonSemantic.DebugPrintf");
    b.extended(set, DEBUG_PRINTF, TypeId::VOID, &values);
    Value::NONE
}
