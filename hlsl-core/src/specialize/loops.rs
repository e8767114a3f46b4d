//! Loops: the phis that carry variables around them, and unrolling.

use super::{Specializer, Unroll};
use crate::base::limits;
use crate::ir::{Inst, Op, Value, flag};
use crate::types::eval::UnaryOp;
use crate::types::{Type, TypeId};

const CHANGING_RESOURCE: &str = "a variable holds a different resource from one iteration of this loop to the next; \
    use an array of resources and change the index instead";

impl Specializer<'_, '_> {
    /// Takes the place of the `Loop`, and returns that of its `End`.
    pub(super) fn repeat(&mut self, body: &[Value], at: usize, inst: &Inst) -> usize {
        let wanted = match self.strategy.unroll {
            Unroll::Nothing => false,
            Unroll::Marked => inst.flags & flag::EXPAND != 0,
            Unroll::Everything => true,
        };
        match if wanted { self.test_of(body, at) } else { None } {
            Some(test) => self.unroll(body, at, inst, test),
            None => self.keep_loop(body, at, inst),
        }
    }

    /// The source condition of a loop, if folding might ever end it.
    fn test_of(&mut self, body: &[Value], at: usize) -> Option<Value> {
        let end = self.skip(body, at + 1);
        let module = &*self.b.module;
        let is_test = |&&value: &&Value| {
            module.op(value) == Op::ExitUnless && module.inst(value).imm == body[at].0
        };
        let condition = module.arg(*body[at..end].iter().find(is_test)?, 0);
        (module.constant(condition) != Some(1)).then_some(condition)
    }

    /// Copies iterations while the test folds. What remains, if anything, stays a loop.
    fn unroll(&mut self, body: &[Value], at: usize, inst: &Inst, test: Value) -> usize {
        self.open(Op::Block, 0, &[], body[at]);
        let (slots, mut end) = (self.variables.slots.len, at);
        for _ in 0..limits::UNROLLED_ITERATIONS {
            end = self.region(body, at + 1);
            self.variables.slots.len = slots;
            if !self.reachable || self.b.module.constant(self.map[test.0 as usize]).is_none() {
                break;
            }
        }
        if self.reachable {
            self.b.loc = inst.loc;
            self.keep_loop(body, at, inst);
        }
        self.end_arm();
        self.close();
        end
    }

    pub(super) fn loop_test(&mut self, condition: Value, source: Value) -> Value {
        if self.b.module.constant(condition).is_none() && self.innermost() == Op::Loop {
            self.exit_loop_unless(condition);
        } else {
            let done = self.b.unary(UnaryOp::Not, condition);
            self.when(done, &mut |s| {
                s.exit(source);
            });
        }
        Value::NONE
    }

    fn keep_loop(&mut self, body: &[Value], at: usize, inst: &Inst) -> usize {
        let written = self.slots_written_in(body, at);
        let mut carried: Vec<Value> = Vec::with_capacity(written.len());
        for &(slot, fields) in &written {
            carried.push(self.map_leaves(
                self.variables.slots.items[slot as usize].value,
                fields,
                &mut |_, leaf| leaf,
            ));
        }
        let marker = self.open(Op::Loop, inst.flags, &[], body[at]);
        for (&(slot, fields), value) in written.iter().zip(&mut carried) {
            *value = self.map_leaves(*value, fields, &mut |s, leaf| s.carry(leaf, marker));
            self.set_slot(slot, *value);
        }
        let half_set = self.constructs.half_set.len();
        let coherent_reads = self.coherent_reads;
        let end = self.region(body, at + 1);
        if self.coherent_reads != coherent_reads {
            // Even if it computes nothing, it may be waiting for another group's write.
            self.b.module.inst_mut(marker).flags |= flag::EFFECT;
        }
        if self.reachable {
            self.b.loc = inst.loc;
            for (&(slot, _), &top) in written.iter().zip(&carried) {
                self.feed_back(
                    top,
                    self.variables.slots.items[slot as usize].value,
                    marker,
                    half_set,
                );
            }
        }
        self.drop_trivial_phis(marker);
        // The end of the body leads to the top, not out.
        self.reachable = false;
        self.end_arm();
        self.close();
        end
    }

    /// Rebuilds a value with `f` applied to each leaf. Of a struct, only the `fields` are entered.
    fn map_leaves(
        &mut self,
        value: Value,
        fields: u64,
        f: &mut dyn FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        let inst = *self.b.module.inst(value);
        let is_struct = match self.b.cx.types.get(inst.ty) {
            _ if inst.op.is_pointer() => return value,
            _ if matches!(inst.op, Op::Resource | Op::Element | Op::Conflict) => {
                return f(self, value);
            }
            Type::Struct(_) => true,
            Type::Array(_, 1..) => false,
            _ => return f(self, value),
        };
        let mut parts = self.b.parts(value);
        self.visited += parts.len();
        for (index, part) in parts.iter_mut().enumerate() {
            if (!is_struct || fields >> (index % 64) & 1 != 0)
                && self.visited <= limits::INSTRUCTIONS
            {
                *part = self.map_leaves(*part, u64::MAX, f);
            }
        }
        self.b.construct(inst.ty, &parts)
    }

    /// What stands for `first` at the top of the loop. Only its index can change in a resource.
    fn carry(&mut self, first: Value, marker: Value) -> Value {
        let ty = self.b.ty(first);
        if let Op::Element = self.b.module.op(first) {
            let index = self.carry(self.b.module.arg(first, 1), marker);
            return self.b.merge(Op::Element, 0, ty, 0, &[self.b.module.arg(first, 0), index]);
        }
        if self.b.cx.types.has_handle(ty) {
            return first;
        }
        let phi = self.b.detached(Op::Phi, 0, ty, marker.0, &[first, first]);
        self.b.module.region_mut(marker).loop_phis.push(phi);
        phi
    }

    /// Gives the phis within `top` their values for the next iteration.
    fn feed_back(&mut self, top: Value, next: Value, marker: Value, half_set: usize) {
        let inst = *self.b.module.inst(top);
        let same_array = |s: &Self| {
            s.b.module.op(next) == Op::Element && s.b.module.arg(next, 0) == s.b.module.arg(top, 0)
        };
        match inst.op {
            _ if top == next => {}
            Op::Phi if inst.imm == marker.0 => {
                self.b.module.operands.items[inst.start as usize + 1] = next
            }
            Op::Construct | Op::Composite if !inst.ty.is_numeric() => {
                for index in 0..inst.len {
                    let part = self.b.extract(next, index);
                    self.feed_back(self.b.module.arg(top, index), part, marker, half_set);
                }
            }
            Op::Element if same_array(self) => {
                self.feed_back(
                    self.b.module.arg(top, 1),
                    self.b.module.arg(next, 1),
                    marker,
                    half_set,
                );
            }
            Op::Undefined if self.is_settled(next, inst.ty, half_set) => {}
            _ if self.b.cx.types.has_handle(inst.ty) && self.b.module.op(next) != Op::Undefined => {
                self.refuse(CHANGING_RESOURCE)
            }
            _ => {}
        }
    }

    /// A resource variable was unset before the loop, and is `next` after an iteration. Wherever
    /// the body merged it with another resource, it took the other; that must have been `next`.
    fn is_settled(&self, next: Value, ty: TypeId, half_set: usize) -> bool {
        let module = &*self.b.module;
        let mut merged =
            self.constructs.half_set[half_set..].iter().filter(|&&handle| module.ty(handle) == ty);
        merged.all(|&handle| handle == next && module.has(next, flag::FIXED))
    }

    /// A phi of a variable that turned out not to change becomes a copy of its first value.
    fn drop_trivial_phis(&mut self, marker: Value) {
        let module = &mut *self.b.module;
        let mut phis = std::mem::take(&mut module.region_mut(marker).loop_phis);
        phis.retain(|&phi| {
            let (first, mut next) = (module.arg(phi, 0), module.arg(phi, 1));
            while next != first && module.op(next) == Op::Copy {
                next = module.arg(next, 0);
            }
            let changes = next != first && next != phi;
            if !changes {
                let inst = module.inst_mut(phi);
                (inst.op, inst.len, inst.imm, inst.scope) = (Op::Copy, 1, 0, Value::NONE);
            }
            changes
        });
        module.region_mut(marker).loop_phis = phis;
    }
}
