//! Which variables a loop may write, and which of their fields. Everything else keeps its value,
//! constant or resource, inside the loop.

use std::rc::Rc;

use super::Specializer;
use crate::base::hash::FastMap;
use crate::base::limits;
use crate::ir::{FunctionId, Op, SlotId, Value};

/// Source `Variable`s, `Param`s and `Static`s, each with a bit for every field (modulo 64).
type Summary = Rc<[(Value, u64)]>;

#[derive(Default)]
pub(super) struct Writes {
    functions: FastMap<FunctionId, Summary>,
    loops: FastMap<Value, Summary>,
}

impl Specializer<'_, '_> {
    /// The slots that the loop at `at` may write, in order.
    pub(super) fn slots_written_in(&mut self, body: &[Value], at: usize) -> Vec<(SlotId, u64)> {
        let summary = match self.writes.loops.get(&body[at]) {
            Some(known) => known.clone(),
            None => {
                let end = self.skip(body, at + 1);
                // Instructions are numbered in order, so the loop's own locals follow its marker.
                let summary = self.summarize(&body[at..end], body[at]);
                self.writes.loops.insert(body[at], summary.clone());
                summary
            }
        };
        let mut slots = Vec::with_capacity(summary.len());
        for &(root, fields) in summary.iter() {
            let (root, fields) = self.root_and_fields(self.map[root.0 as usize], fields);
            if let Op::Slot(id) = self.b.module.op(root) {
                slots.push((id, fields));
            }
        }
        unite(&mut slots);
        slots
    }

    /// Where writing `fields` through `pointer` lands.
    fn root_and_fields(&self, mut pointer: Value, mut fields: u64) -> (Value, u64) {
        let module = &*self.b.module;
        while let Op::Access = module.op(pointer) {
            fields =
                module.constant(module.arg(pointer, 1)).map_or(u64::MAX, |index| 1 << (index % 64));
            pointer = module.arg(pointer, 0);
        }
        (pointer, fields)
    }

    /// Leaves out the variables from `first_local` on.
    fn summarize(&mut self, code: &[Value], first_local: Value) -> Summary {
        let mut written: Vec<(u32, u64)> = Vec::new();
        let mut note = |s: &Self, pointer, fields| {
            let (root, fields) = s.root_and_fields(pointer, fields);
            match s.b.module.op(root) {
                Op::Variable { .. } if root.0 >= first_local.0 => {}
                Op::Variable { .. } | Op::Param { .. } | Op::Static(_) => {
                    written.push((root.0, fields))
                }
                _ => {}
            }
        };
        let mut at = 0;
        while at < code.len() {
            let inst = code[at];
            at += 1;
            match self.b.module.op(inst) {
                Op::Store => note(self, self.b.module.arg(inst, 0), u64::MAX),
                // Inline SPIR-V can write through any pointer that it is given.
                Op::Spirv(_) | Op::Extended(..) => {
                    self.b
                        .module
                        .args(inst)
                        .iter()
                        .for_each(|&operand| note(self, operand, u64::MAX));
                }
                Op::Call => {
                    let Op::Callee(callee) = self.b.module.op(self.b.module.arg(inst, 0)) else {
                        continue;
                    };
                    let params = &self.functions[callee.0 as usize].params;
                    let summary = self.function_writes(callee);
                    self.visited += summary.len();
                    for &(root, fields) in
                        summary.iter().take_while(|_| self.visited <= limits::INSTRUCTIONS)
                    {
                        let index = params.iter().position(|&param| param == root);
                        note(
                            self,
                            index.map_or(root, |index| self.b.module.arg(inst, index as u32 + 1)),
                            fields,
                        );
                    }
                }
                _ => {}
            }
        }

        unite(&mut written);
        written.into_iter().map(|(root, fields)| (Value(root), fields)).collect()
    }

    fn function_writes(&mut self, function: FunctionId) -> Summary {
        if let Some(known) = self.writes.functions.get(&function) {
            return known.clone();
        }
        // Recursion and too deep calls find this, and are refused when they are inlined.
        let mut summary = Summary::default();
        self.writes.functions.insert(function, summary.clone());
        self.depth += 1;
        if self.depth <= limits::CALL_DEPTH && self.visited <= limits::INSTRUCTIONS {
            summary =
                self.summarize(self.functions[function.0 as usize].body.as_slice(), Value::NONE);
        }
        self.depth -= 1;
        self.writes.functions.insert(function, summary.clone());
        summary
    }
}

/// Sorts, and joins the entries of one variable.
fn unite<Key: Ord>(written: &mut Vec<(Key, u64)>) {
    written.sort_unstable();
    written.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            kept.1 |= later.1;
        }
        same
    });
}
