//! `precise` covers all the arithmetic that a value depends on.

use crate::ir::{Module, Op, Value, flag};

pub(super) fn propagate(module: &mut Module, roots: &[Value]) {
    let mut work = roots.to_vec();
    while let Some(value) = work.pop() {
        let inst = module.inst_mut(value);
        if inst.flags & (flag::PRECISE | flag::FIXED) != 0 {
            continue;
        }
        inst.flags |= flag::PRECISE;
        if let Op::Variable = inst.op {
            work.extend(stored_to(module, value));
        }
        work.extend_from_slice(module.args(value));
    }
}

/// The values that go into a local that stays in memory. They are all made after it.
fn stored_to(module: &Module, variable: Value) -> impl Iterator<Item = Value> {
    (variable.0..module.insts.len as u32)
        .map(Value)
        .filter(move |&store| {
            module.op(store) == Op::Store && module.root(module.arg(store, 0)) == variable
        })
        .map(|store| module.arg(store, 1))
}
