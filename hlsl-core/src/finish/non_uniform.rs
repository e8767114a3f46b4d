//! An instruction is non-uniform if an operand was when it was made. This adds what comes later:
//! around a loop, or through a local that stays in memory. Whatever crosses a call may be.

use crate::base::hash::FastMap;
use crate::ir::{Mark, Module, Op, Value, flag};

/// The function's instructions are those from `first` on.
pub(super) fn propagate(module: &mut Module, first: Value) {
    let mut users: FastMap<Value, Vec<Value>> = FastMap::default();
    let mut work = Vec::new();
    for value in module.values_from(first) {
        let inst = module.inst(value);
        if !module.is(value, Mark::Live) {
            continue;
        }
        if inst.op == Op::Store {
            let variable = module.root(module.arg(value, 0));
            if matches!(module.op(variable), Op::Variable { .. }) {
                users.entry(module.arg(value, 1)).or_default().push(variable);
            }
        } else if matches!(inst.op, Op::NonUniform | Op::Call | Op::Param { .. }) {
            work.push(value);
        } else {
            for &operand in module.args(value) {
                users.entry(operand).or_default().push(value);
            }
        }
    }
    while let Some(value) = work.pop() {
        module.inst_mut(value).flags |= flag::NON_UNIFORM;
        work.extend(users.remove(&value).unwrap_or_default());
    }
}
