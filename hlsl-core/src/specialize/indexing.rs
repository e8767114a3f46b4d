//! How each variable that holds an array or a vector is written, which decides whether that needs memory.

use crate::base::hash::FastMap;
use crate::base::lists::CollectVec;
use crate::ir::{Module, Op, Value, flag};
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Written {
    /// At most once, as a whole, and in the region that declares it.
    Once,
    AtFixedPlaces,
    AtDynamicIndex,
}

#[derive(Default)]
pub(super) struct Indexing {
    /// The arrays that any variable has written at a dynamic index.
    pub types: Vec<TypeId>,
    /// By source `Variable`, `Param` or `Static`, with what callees do through a pointer to it.
    variables: FastMap<Value, Written>,
}

impl Indexing {
    pub fn new(module: &Module) -> Self {
        let mut indexing = Indexing::default();
        // For each parameter, the pointers that are passed to it.
        let mut passed: FastMap<Value, Vec<Value>> = FastMap::default();
        let mut at = 0;
        while at < module.next_value().0 {
            let inst = Value(at);
            at += 1;
            match module.op(inst) {
                Op::Store => indexing.store(module, inst),
                Op::Call => indexing.call(module, inst, &mut passed),
                Op::Spirv(_) | Op::Extended(..) => {
                    for &pointer in module.args(inst) {
                        indexing.write(module, pointer, Written::AtFixedPlaces);
                    }
                }
                _ => {}
            }
        }
        let mut pending = passed.keys().copied().collect_vec();
        while let Some(param) = pending.pop() {
            let written = indexing.written(param);
            if written == Written::Once {
                continue;
            }
            for &pointer in passed.get(&param).into_iter().flatten() {
                pending.extend(indexing.write(module, pointer, written));
            }
        }
        indexing
    }

    pub fn written(&self, variable: Value) -> Written {
        self.variables.get(&variable).copied().unwrap_or(Written::Once)
    }

    fn store(&mut self, module: &Module, store: Value) {
        let pointer = module.arg(store, 0);
        let target = module.inst(pointer);
        match target.op {
            Op::Variable { .. } if target.ty.is_numeric() => {}
            Op::Variable { .. }
                if target.scope == module.inst(store).scope
                    && !self.variables.contains_key(&pointer) =>
            {
                self.variables.insert(pointer, Written::Once);
            }
            Op::Access if is_dynamic_lane_in_loop(module, store) => {
                self.variables.insert(module.arg(pointer, 0), Written::AtDynamicIndex);
            }
            _ => _ = self.write(module, pointer, Written::AtFixedPlaces),
        }
    }

    fn call(&mut self, module: &Module, call: Value, passed: &mut FastMap<Value, Vec<Value>>) {
        let args = module.args(call);
        for (at, &pointer) in args[1..].iter().enumerate() {
            if aggregate_of(module, pointer).is_none() {
                continue;
            }
            match module.op(args[0]) {
                Op::Callee(callee) if !module.ty(pointer).is_numeric() => {
                    passed.get_or_default(module[callee].params[at]).push(pointer)
                }
                _ => _ = self.write(module, pointer, Written::AtFixedPlaces),
            }
        }
    }

    /// Notes how what `pointer` leads to is written. Returns the variable, if that is news of it.
    fn write(&mut self, module: &Module, mut pointer: Value, mut how: Written) -> Option<Value> {
        let variable = aggregate_of(module, pointer)?;
        while let Op::Access = module.op(pointer) {
            let base = module.arg(pointer, 0);
            if !module.has(module.arg(pointer, 1), flag::CONSTANT) && !module.ty(base).is_numeric()
            {
                self.types.push(module.ty(base));
                how = Written::AtDynamicIndex;
            }
            pointer = base;
        }
        let known = self.variables.get_or_insert_with(variable, || Written::Once);
        let is_news = how > *known;
        *known = how.max(*known);
        is_news.then_some(variable)
    }
}

/// Whether a store through an `Access` picks a lane of a vector that outlives the loop around it.
fn is_dynamic_lane_in_loop(module: &Module, store: Value) -> bool {
    let pointer = module.arg(store, 0);
    let vector = module.inst(module.arg(pointer, 0));
    if module.has(module.arg(pointer, 1), flag::CONSTANT)
        || !matches!(vector.op, Op::Variable { .. })
        || !vector.ty.is_vector()
    {
        return false;
    }
    let mut within = module.enclosing(store).take_while(|&scope| scope != vector.scope);
    within.any(|scope| matches!(module.op(scope), Op::Loop(_)))
}

/// The struct or array variable that a pointer leads into.
fn aggregate_of(module: &Module, pointer: Value) -> Option<Value> {
    let root = module.root(pointer);
    let inst = module.inst(root);
    let is_variable = matches!(inst.op, Op::Variable { .. } | Op::Param { .. } | Op::Static(_));
    (is_variable && !inst.ty.is_numeric()).then_some(root)
}
