//! `inout` arguments that lie in a buffer. They are passed by reference, so that atomics reach the
//! buffer and unwritten parts are left alone, unless the callee could tell that from a copy.

use super::Specializer;

use crate::base::hash::FastSet;
use crate::ir::{Op, Value, flag};

/// What a function and its callees do with buffers, other than through their parameters.
#[derive(Default)]
struct Reach {
    /// `None` is a buffer that is not known before inlining.
    buffers: Vec<Option<u32>>,
    has_atomic: bool,
}

impl Specializer<'_, '_> {
    /// Maps to a copy each parameter of `callee` that needs one. Returns the copies with the places
    /// that they go back to.
    pub(super) fn copy_aliased_arguments(&mut self, callee: u32) -> Vec<(Value, Value)> {
        let params = &self.functions[callee as usize].params;
        let buffers: Vec<Option<u32>> =
            params.iter().map(|&param| self.buffer_behind(self.map[param.0 as usize])).collect();
        let mut copies = Vec::new();
        if buffers.iter().all(Option::is_none) {
            return copies;
        }
        let reach = self.reach(callee);
        for (&param, &buffer) in params.iter().zip(&buffers) {
            let passed_twice = buffers.iter().filter(|&&other| other == buffer).count() > 1;
            let aliased =
                passed_twice || reach.buffers.contains(&buffer) || reach.buffers.contains(&None);
            if buffer.is_some()
                && aliased
                && !reach.has_atomic
                && !self.b.module.has(param, flag::PINNED)
            {
                let (place, ty) = (self.map[param.0 as usize], self.b.ty(param));
                let (copy, value) = (self.declare(ty, false), self.load_as(place, ty));
                self.store(copy, value);
                self.map[param.0 as usize] = copy;
                copies.push((copy, place));
            }
        }
        copies
    }

    fn buffer_behind(&self, pointer: Value) -> Option<u32> {
        let module = &*self.b.module;
        match module.op(pointer) {
            Op::Contents => module.resource_of(module.arg(pointer, 0)),
            Op::Access | Op::Parts | Op::Columns | Op::Indexed => {
                self.buffer_behind(*module.args(pointer).first()?)
            }
            _ => None,
        }
    }

    fn reach(&mut self, function: u32) -> Reach {
        let (module, mut reach) = (&*self.b.module, Reach::default());
        let (mut work, mut seen) = (vec![function], FastSet::default());
        while let Some(function) = work.pop() {
            let body = self.functions[function as usize].body.as_slice();
            self.visited += body.len() / 8;
            for &value in body {
                reach.has_atomic |= module.inst(value).is_atomic();
                match module.op(value) {
                    Op::Contents if !module.has(value, flag::READ_ONLY) => {
                        reach.buffers.push(module.resource_of(module.arg(value, 0)))
                    }
                    Op::Call if module.op(module.arg(value, 0)) == Op::Callee => {
                        let callee = module.inst(module.arg(value, 0)).imm;
                        work.extend(seen.insert(callee).then_some(callee));
                    }
                    _ => {}
                }
            }
        }
        reach
    }
}
