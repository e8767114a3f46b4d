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
        // The branches that lead to a value count too.
        work.push(inst.scope);
        match inst.op {
            Op::Variable => work.extend(stores_to(module, value)),
            Op::Phi => work.push(Value(inst.imm)),
            Op::Block | Op::Switch | Op::Loop => work.extend(&module.region(value).exits),
            _ => {}
        }
        work.extend_from_slice(module.args(value));
    }
}

/// The stores to a local that stays in memory. They are all made after it.
fn stores_to(module: &Module, variable: Value) -> impl Iterator<Item = Value> {
    (variable.0..module.insts.len as u32).map(Value).filter(move |&store| {
        module.op(store) == Op::Store && module.root(module.arg(store, 0)) == variable
    })
}
