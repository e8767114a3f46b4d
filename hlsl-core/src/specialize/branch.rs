//! `If`, `Switch` and `Block`. Each takes the place of its marker, and returns that of its `End`.

use super::Specializer;
use crate::ir::{Hint, Inst, Op, Value, flag};
use crate::target::Rewrite;
use crate::types::TypeId;

impl Specializer<'_, '_> {
    pub(super) fn branch(&mut self, body: &[Value], at: usize, inst: &Inst, hint: Hint) -> usize {
        let condition = self.operand(inst, 0);
        if let Some(known) = self.b.module.constant(condition) {
            let middle = self.arm(known != 0, body, at);
            let has_else = matches!(self.b.module.op(body[middle]), Op::Else);
            return if has_else { self.arm(known == 0, body, middle) } else { middle };
        }
        self.open(Op::If, hint, &[condition], Value::NONE);
        let mut at = self.region(body, at + 1);
        self.end_arm();
        self.b.begin_else();
        if let Op::Else = self.b.module.op(body[at]) {
            at = self.region(body, at + 1);
        }
        self.end_arm();
        self.close();
        at
    }

    /// Copies or skips the arm that starts at `at`, with no construct around it.
    fn arm(&mut self, taken: bool, body: &[Value], at: usize) -> usize {
        if taken { self.region(body, at + 1) } else { self.skip(body, at + 1) }
    }

    pub(super) fn block(&mut self, body: &[Value], at: usize) -> usize {
        let is_loop_body = self.is_loop_body(body, at);
        let marker = self.open(Op::Block, Hint::None, &[], body[at]);
        self.b.module.region_mut(marker).is_loop_body = is_loop_body;
        let end = self.region(body, at + 1);
        self.end_arm();
        self.close();
        end
    }

    /// Whether the block's end can be SPIR-V's continue target. A `break` then needs no flag, which
    /// would make a driver take the whole loop to be divergent.
    fn is_loop_body(&mut self, body: &[Value], at: usize) -> bool {
        let module = &*self.b.module;
        if !matches!(module.op(module.inst(body[at]).scope), Op::Loop(_))
            || !matches!(self.innermost(), Op::Loop(_))
            || self.b.cx.target.rewrites(Rewrite::InnermostExits)
        {
            return false;
        }
        let end = self.skip(body, at + 1);
        let module = &*self.b.module;
        let is_plain = |&value: &Value| {
            module.has(value, flag::PURE) || matches!(module.op(value), Op::Load | Op::Store)
        };
        body[end + 1..].iter().find(|it| !is_plain(it)).is_some_and(|&it| module.op(it) == Op::End)
    }

    pub(super) fn switch(
        &mut self,
        body: &[Value],
        start: usize,
        inst: &Inst,
        hint: Hint,
    ) -> usize {
        let selector = self.operand(inst, 0);
        let mut at = self.skip(body, start + 1);
        if self.b.module.constant(selector).is_some() {
            self.open(Op::Block, Hint::None, &[], body[start]);
            let mut found = false;
            while let Op::Case = self.b.module.op(body[at]) {
                let constants = self.b.module.args(body[at]);
                let taken = !found && (constants.is_empty() || constants.contains(&selector));
                found |= taken;
                at = self.arm(taken, body, at);
            }
            self.end_arm();
        } else {
            self.open(Op::Switch, hint, &[selector], body[start]);
            while let Op::Case = self.b.module.op(body[at]) {
                let constants = self.b.module.args(body[at]).to_vec();
                self.b.begin_case(&constants);
                at = self.region(body, at + 1);
                self.end_arm();
            }
        }
        self.close();
        at
    }

    /// What `arm` gives for the value of `condition`, with only that arm run.
    pub(super) fn either(
        &mut self,
        condition: Value,
        ty: TypeId,
        arm: &mut dyn FnMut(&mut Self, bool) -> Value,
    ) -> Value {
        if let Some(known) = self.b.module.constant(condition) {
            return arm(self, known != 0);
        }
        let slots = self.variables.slots.len;
        let result = (ty != TypeId::VOID).then(|| self.declare(ty));
        self.open(Op::If, Hint::None, &[condition], Value::NONE);
        for holds in [true, false] {
            if !holds {
                self.b.begin_else();
            }
            let value = arm(self, holds);
            if let Some(result) = result {
                self.write(result, value);
            }
            self.end_arm();
        }
        self.close();
        let value = result.map_or(Value::NONE, |result| self.read(result));
        self.variables.slots.len = slots;
        value
    }
}
