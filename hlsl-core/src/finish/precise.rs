//! `precise` covers all the arithmetic that a value depends on.

use crate::base::hash::FastMap;
use crate::ir::{FunctionId, Mark, Module, Op, Value, flag};

pub(super) fn propagate(
    module: &mut Module,
    function: FunctionId,
    roots: &[Value],
    has_calls: bool,
) {
    let mut work = roots.to_vec();
    let mut stores = None;
    if has_calls && !roots.is_empty() {
        // Values are not followed across calls: all arguments count, and all that a callee computes.
        work.extend(
            module[function].body.as_slice().iter().filter(|&&it| module.op(it) == Op::Call),
        );
        for &callee in &module.with_callees(function)[1..] {
            work.extend(module[callee].body.as_slice());
        }
    }
    while let Some(value) = work.pop() {
        let inst = *module.inst(value);
        if module.is(value, Mark::Precise) || inst.flags & flag::FIXED != 0 {
            continue;
        }
        module.mark(value, Mark::Precise);
        // The branches that lead to a value count too.
        work.push(inst.scope);
        match inst.op {
            Op::Variable { .. } => {
                let stores = stores.get_or_insert_with(|| stores_by_root(module, function));
                work.extend(stores.remove(&value).unwrap_or_default());
            }
            Op::Phi(marker) => work.push(marker),
            Op::Block(_) | Op::Switch(_) | Op::Loop(_) => work.extend(&module.region(value).exits),
            _ => {}
        }
        work.extend_from_slice(module.args(value));
    }
}

fn stores_by_root(module: &Module, function: FunctionId) -> FastMap<Value, Vec<Value>> {
    let mut stores: FastMap<Value, Vec<Value>> = FastMap::default();
    let body = module[function].body.as_slice();
    for &store in body.iter().filter(|&&value| module.op(value) == Op::Store) {
        stores.get_or_default(module.root(module.arg(store, 0))).push(store);
    }
    stores
}
