//! `precise` covers all the arithmetic that a value depends on.

use crate::base::hash::FastMap;
use crate::ir::{FunctionId, Module, Op, Value, flag};

pub(super) fn propagate(module: &mut Module, function: FunctionId, roots: &[Value]) {
    let (mut work, mut stores) = (roots.to_vec(), None);
    while let Some(value) = work.pop() {
        let inst = module.inst_mut(value);
        if inst.flags & (flag::PRECISE | flag::FIXED) != 0 {
            continue;
        }
        inst.flags |= flag::PRECISE;
        // The branches that lead to a value count too.
        work.push(inst.scope);
        match inst.op {
            Op::Variable => {
                let stores = stores.get_or_insert_with(|| stores_by_root(module, function));
                work.extend(stores.remove(&value).unwrap_or_default());
            }
            Op::Phi => work.push(Value(inst.imm)),
            Op::Block | Op::Switch | Op::Loop => work.extend(&module.region(value).exits),
            _ => {}
        }
        work.extend_from_slice(module.args(value));
    }
}

fn stores_by_root(module: &Module, function: FunctionId) -> FastMap<Value, Vec<Value>> {
    let mut stores: FastMap<Value, Vec<Value>> = FastMap::default();
    let body = module.functions[function.0 as usize].body.as_slice();
    for &store in body.iter().filter(|&&value| module.op(value) == Op::Store) {
        stores.entry(module.root(module.arg(store, 0))).or_default().push(store);
    }
    stores
}
