//! `inout` arguments that lie in a buffer or in groupshared memory. They are passed by reference, so
//! that atomics reach the memory and unwritten parts are left alone, unless the callee could tell
//! that from a copy.

use std::rc::Rc;

use spirv::{Op as Spv, StorageClass};

use super::Specializer;
use crate::base::hash::FastSet;
use crate::ir::{Module, Op, Value, flag};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    /// `None` is a buffer that is not known before inlining.
    Buffer(Option<u32>),
    GroupShared(u32),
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
    pub(super) fn copy_aliased_arguments(&mut self, callee: u32) -> Vec<(Value, Value)> {
        let params = &self.functions[callee as usize].params;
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
            if aliased && !reach.needs_references && !self.b.module.has(param, flag::PINNED) {
                let (place, ty) = (self.map[param.0 as usize], self.b.ty(param));
                let (copy, value) = (self.declare(ty, false), self.load_as(place, ty));
                self.store(copy, value);
                self.map[param.0 as usize] = copy;
                copies.push((copy, place));
            }
        }
        copies
    }

    fn reach(&mut self, function: u32) -> Rc<Reach> {
        if let Some(known) = self.reaches.get(&function) {
            return known.clone();
        }
        let (module, mut reach) = (&*self.b.module, Reach::default());
        let (mut work, mut seen) = (vec![function], FastSet::default());
        while let Some(function) = work.pop() {
            let body = self.functions[function as usize].body.as_slice();
            self.visited += body.len() / 8;
            for &value in body {
                reach.note(module, value);
                if module.op(value) == Op::Call && module.op(module.arg(value, 0)) == Op::Callee {
                    let callee = module.inst(module.arg(value, 0)).imm;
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
        let globals = module.args(value).iter().filter(|&&arg| module.op(arg) == Op::Global);
        self.named.extend(globals.filter_map(|&global| memory_behind(module, global)));
        let is_param = |&pointer: &Value| module.op(module.root(pointer)) == Op::Param;
        self.needs_references |= (inst.is_atomic()
            && module.args(value).first().is_some_and(is_param))
            || (inst.op == Op::Spirv && inst.imm == Spv::ControlBarrier as u32);
    }
}

fn memory_behind(module: &Module, pointer: Value) -> Option<Memory> {
    let inst = module.inst(pointer);
    match inst.op {
        Op::Contents => Some(Memory::Buffer(module.resource_of(module.arg(pointer, 0)))),
        Op::Global if module.globals[inst.imm as usize].class == StorageClass::Workgroup => {
            Some(Memory::GroupShared(inst.imm))
        }
        Op::Access | Op::Indexed => memory_behind(module, module.arg(pointer, 0)),
        Op::Parts | Op::Columns => {
            module.args(pointer).iter().find_map(|&part| memory_behind(module, part))
        }
        _ => None,
    }
}
