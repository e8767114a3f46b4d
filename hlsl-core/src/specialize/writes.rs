//! Which variables a loop may write, and which of their fields. Everything else keeps its value,
//! constant or resource, inside the loop.

use std::rc::Rc;

use super::Specializer;
use crate::base::hash::FastMap;
use crate::base::limits;
use crate::base::lists::sort;
use crate::ir::{FunctionId, Op, SlotId, Value};

/// Source `Variable`s, `Param`s and `Static`s, each with a bit for every field (modulo 64).
type Summary = Rc<[(Value, u64)]>;

#[derive(Default)]
pub(super) struct Writes {
    functions: FastMap<FunctionId, Summary>,
    /// With how far each one's `End` is from its marker.
    loops: FastMap<Value, (Summary, usize)>,
}

impl Specializer<'_, '_> {
    /// The slots that the loop at `at` may write, in order.
    pub(super) fn slots_written_in(&mut self, body: &[Value], at: usize) -> Vec<(SlotId, u64)> {
        let (summary, _) = self.loop_writes(body, at);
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

    fn loop_writes(&mut self, body: &[Value], at: usize) -> (Summary, usize) {
        if let Some(known) = self.writes.loops.get(&body[at]) {
            return known.clone();
        }
        // Instructions are numbered in order, so the loop's own locals follow its marker.
        let found = self.summarize(&body[at + 1..], body[at]);
        self.writes.loops.insert(body[at], found.clone());
        found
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

    /// Reads up to an `End` that `code` does not open, and also gives how much that was. Leaves out
    /// the variables from `first_local` on.
    fn summarize(&mut self, code: &[Value], first_local: Value) -> (Summary, usize) {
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
        let mut depth = 0;
        while at < code.len() {
            let inst = code[at];
            at += 1;
            match self.b.module.op(inst) {
                Op::End if depth == 0 => break,
                Op::End => depth -= 1,
                Op::If(_) | Op::Block(_) | Op::Switch(_) => depth += 1,
                Op::Loop(_) => {
                    let (inner, length) = self.loop_writes(code, at - 1);
                    inner.iter().for_each(|&(root, fields)| note(self, root, fields));
                    at += length;
                }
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
        (written.into_iter().map(|(root, fields)| (Value(root), fields)).collect(), at)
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
                self.summarize(self.functions[function.0 as usize].body.as_slice(), Value::NONE).0;
        }
        self.depth -= 1;
        self.writes.functions.insert(function, summary.clone());
        summary
    }
}

/// Sorts, and joins the entries of one variable.
fn unite<Key: Ord>(written: &mut Vec<(Key, u64)>) {
    sort(written);
    written.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            kept.1 |= later.1;
        }
        same
    });
}
