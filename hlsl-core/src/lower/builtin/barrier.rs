//! Memory and execution barriers.

use super::{Call, Lowerer};
use crate::base::options::Stage;
use crate::builtins::operation::Barrier;
use crate::ir::{self, Op, Scope, Value};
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
        memory = UAV_MEMORY;
        scopes = DEVICE_SCOPE;
    }
    let orders = scopes & (GROUP_SCOPE | DEVICE_SCOPE) != 0;
    let barrier = ir::Barrier {
        syncs,
        scope: if scopes & DEVICE_SCOPE != 0 { Scope::Device } else { Scope::Group },
        resources: orders && memory & UAV_MEMORY != 0,
        group_shared: orders && memory & GROUP_SHARED_MEMORY != 0,
    };
    if syncs || barrier.resources || barrier.group_shared {
        l.b.effect(Op::Barrier(barrier), TypeId::VOID, &[]);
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
