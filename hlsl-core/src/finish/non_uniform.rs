//! An instruction is non-uniform if an operand was when it was made. This adds what comes later:
//! around a loop, or through a local that stays in memory. Whatever crosses a call may be.

use crate::base::pool::Pool;
use crate::ir::{Mark, Module, Op, Value, flag};

/// The function's instructions are those from `first` on.
pub(super) fn propagate(module: &mut Module, first: Value) {
    // A list of users for each value: its last link, and in each link the one before, or 0.
    let mut last_links = vec![0; module.next_value().0 as usize].into_boxed_slice();
    let mut links = Pool::of((first, 0), 0);
    let mut add_use = |operand: Value, user: Value| {
        let earlier = last_links[operand.0 as usize];
        last_links[operand.0 as usize] = links.len as u32;
        links.push((user, earlier));
    };
    let mut work = Vec::new();
    for value in module.values_from(first) {
        let inst = module.inst(value);
        if !module.is(value, Mark::Live) {
            continue;
        }
        if inst.op == Op::Store {
            let variable = module.root(module.arg(value, 0));
            if matches!(module.op(variable), Op::Variable { .. }) {
                add_use(module.arg(value, 1), variable);
            }
        } else if matches!(inst.op, Op::NonUniform | Op::Call | Op::Param { .. }) {
            work.push(value);
        } else {
            for &operand in module.args(value) {
                add_use(operand, value);
            }
        }
    }
    while let Some(value) = work.pop() {
        module.inst_mut(value).flags |= flag::NON_UNIFORM;
        let mut link = std::mem::take(&mut last_links[value.0 as usize]);
        while link != 0 {
            let user;
            (user, link) = links[link as usize];
            work.push(user);
        }
    }
}
