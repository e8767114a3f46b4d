//! Memory and execution barriers.

use spirv::{MemorySemantics, Op, Scope};

use super::{Call, Lowerer};
use crate::base::options::Stage;
use crate::builtins::operation::Barrier;
use crate::ir::Value;
use crate::types::TypeId;

/// The flags of `Barrier`'s first argument, and of its second.
const UAV_MEMORY: u64 = 1;
const GROUP_SHARED_MEMORY: u64 = 2;
const GROUP_SYNC: u64 = 1;
const GROUP_SCOPE: u64 = 2;
const DEVICE_SCOPE: u64 = 4;

pub(super) fn lower(l: &mut Lowerer, op: Barrier, call: &Call) -> Value {
    let Some((mut memory, mut scopes)) = flags(l, op, call) else {
        return l.b.fail(TypeId::VOID, "the flags of `Barrier` must be constants");
    };
    let syncs = scopes & GROUP_SYNC != 0;
    if !matches!(l.stage, Stage::Compute | Stage::Mesh | Stage::Amplification) {
        if syncs || memory & UAV_MEMORY == 0 {
            let name = call.builtin.name();
            let message = format!("this `{name}` needs a compute, mesh or amplification shader");
            return l.b.fail(TypeId::VOID, message);
        }
        (memory, scopes) = (UAV_MEMORY, DEVICE_SCOPE);
    }
    let mut semantics = MemorySemantics::empty();
    if scopes & (GROUP_SCOPE | DEVICE_SCOPE) != 0 {
        let resources = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        semantics.set(resources, memory & UAV_MEMORY != 0);
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, memory & GROUP_SHARED_MEMORY != 0);
    }
    let orders = !semantics.is_empty();
    semantics.set(MemorySemantics::ACQUIRE_RELEASE, orders);

    let b = &mut l.b;
    let group = b.uint(Scope::Workgroup as u32);
    let scope = if scopes & DEVICE_SCOPE != 0 { b.uint(Scope::Device as u32) } else { group };
    let semantics = b.uint(semantics.bits());
    if syncs {
        b.effect(Op::ControlBarrier, TypeId::VOID, &[group, scope, semantics]);
    } else if orders {
        b.effect(Op::MemoryBarrier, TypeId::VOID, &[scope, semantics]);
    }
    Value::NONE
}

fn flags(l: &Lowerer, op: Barrier, call: &Call) -> Option<(u64, u64)> {
    let flag = |on: bool, flag: u64| if on { flag } else { 0 };
    Some(match op {
        Barrier::Fixed { device, group, sync } => (
            flag(device, UAV_MEMORY) | flag(group, GROUP_SHARED_MEMORY),
            flag(sync, GROUP_SYNC) | if device { DEVICE_SCOPE } else { GROUP_SCOPE },
        ),
        Barrier::Flags => {
            let [memory, scopes, ..] = call.values;
            let is_resource = l.b.cx.types.has_handle(l.b.ty(memory));
            let memory = if is_resource { UAV_MEMORY } else { l.b.module.constant(memory)? };
            (memory, l.b.module.constant(scopes)?)
        }
    })
}
