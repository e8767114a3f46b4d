//! `inout` arguments that lie in a buffer or in groupshared memory. They are passed by reference, so
//! that atomics reach the memory and unwritten parts are left alone, unless the callee could tell
//! that from a copy.

use std::rc::Rc;

use spirv::StorageClass;

use super::Specializer;
use crate::base::hash::FastSet;
use crate::ir::{Barrier, FunctionId, GlobalId, Module, Op, ResourceId, Value, flag};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    /// `None` is a buffer that is not known before inlining.
    Buffer(Option<ResourceId>),
    GroupShared(GlobalId),
}

/// What a function and its callees do with memory that others share.
#[derive(Default)]
pub(super) struct Reach {
    /// What they get at other than through a parameter.
    named: FastSet<Memory>,
    /// Whether a parameter may be meant as the memory itself: it is the place of an atomic, or
    /// invocations wait for each other's writes.
    needs_references: bool,
}

impl Specializer<'_, '_> {
    /// Maps to a copy each parameter of `callee` that needs one. Returns the copies with the places
    /// that they go back to.
    pub(super) fn copy_aliased_arguments(&mut self, callee: FunctionId) -> Vec<(Value, Value)> {
        let params = &self.functions[callee.0 as usize].params;
        let behind = |param: &Value| memory_behind(self.b.module, self.map[param.0 as usize]);
        let passed: Vec<Option<Memory>> = params.iter().map(behind).collect();
        let mut copies = Vec::new();
        if passed.iter().all(Option::is_none) {
            return copies;
        }
        let reach = self.reach(callee);
        for (&param, &memory) in params.iter().zip(&passed) {
            let Some(memory) = memory else { continue };
            let aliased = passed.iter().filter(|&&other| other == Some(memory)).count() > 1
                || reach.named.contains(&memory)
                || (matches!(memory, Memory::Buffer(_))
                    && reach.named.contains(&Memory::Buffer(None)));
            if aliased
                && !reach.needs_references
                && self.b.module.op(param) != (Op::Param { is_this: true })
            {
                let place = self.map[param.0 as usize];
                let ty = self.b.ty(param);
                let copy = self.declare(ty, false);
                let value = self.load_as(place, ty);
                self.store(copy, value);
                self.map[param.0 as usize] = copy;
                copies.push((copy, place));
            }
        }
        copies
    }

    fn reach(&mut self, function: FunctionId) -> Rc<Reach> {
        if let Some(known) = self.reaches.get(&function) {
            return known.clone();
        }
        let module = &*self.b.module;
        let mut reach = Reach::default();
        let mut work = vec![function];
        let mut seen = FastSet::default();
        while let Some(function) = work.pop() {
            let body = self.functions[function.0 as usize].body.as_slice();
            self.visited += body.len() / 8;
            for &value in body {
                reach.note(module, value);
                if module.op(value) == Op::Call
                    && let Op::Callee(callee) = module.op(module.arg(value, 0))
                {
                    work.extend(seen.insert(callee).then_some(callee));
                }
            }
        }
        self.reaches.entry(function).or_insert(Rc::new(reach)).clone()
    }
}

impl Reach {
    fn note(&mut self, module: &Module, value: Value) {
        let inst = module.inst(value);
        if inst.op == Op::Contents && inst.flags & flag::READ_ONLY == 0 {
            self.named.extend(memory_behind(module, value));
        }
        let globals =
            module.args(value).iter().filter(|&&arg| matches!(module.op(arg), Op::Global(_)));
        self.named.extend(globals.filter_map(|&global| memory_behind(module, global)));
        let is_param =
            |&pointer: &Value| matches!(module.op(module.root(pointer)), Op::Param { .. });
        self.needs_references |= (inst.op.is_atomic()
            && module.args(value).first().is_some_and(is_param))
            || matches!(inst.op, Op::Barrier(Barrier { syncs: true, .. }))
            || inst.op == Op::Spirv(spirv::Op::ControlBarrier as u32);
    }
}

fn memory_behind(module: &Module, pointer: Value) -> Option<Memory> {
    let inst = module.inst(pointer);
    match inst.op {
        Op::Contents => Some(Memory::Buffer(module.resource_of(module.arg(pointer, 0)))),
        Op::Global(id) if module[id].class == StorageClass::Workgroup => {
            Some(Memory::GroupShared(id))
        }
        Op::Access | Op::Indexed => memory_behind(module, module.arg(pointer, 0)),
        Op::Parts | Op::Columns => {
            module.args(pointer).iter().find_map(|&part| memory_behind(module, part))
        }
        _ => None,
    }
}
