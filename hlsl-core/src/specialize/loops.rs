//! Loops: the phis that carry variables around them, and unrolling.

use super::{Specializer, Unroll};
use crate::base::hash::{FastMap, mix};
use crate::base::limits;
use crate::ir::{Choice, Hint, Op, SlotId, Value, flag};
use crate::types::eval::UnaryOp;
use crate::types::{Type, TypeId};

const HOPEFUL_ITERATIONS: usize = 64;
/// The instructions visited past which no loop is unrolled just for its table.
const TABLE_BUDGET: usize = 100_000;

/// What the loops that were copied twice turned out to leave in their slots, by source marker and
/// path. Without this, each further copy of an outer loop would copy them twice again.
pub(super) type Lessons = FastMap<(Value, u64), Vec<(SlotId, Value)>>;

/// The first copy of a nest of loops. An inner loop that guesses wrong is left so, and the whole nest
/// is copied again, since copying each at once would take the square of their depth.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Draft {
    None,
    Sound,
    Wrong,
}

impl Specializer<'_, '_> {
    /// Takes the place of the `Loop`, and returns that of its `End`.
    pub(super) fn repeat(&mut self, body: &[Value], at: usize, hint: Hint) -> usize {
        let is_marked = hint == Hint::Expand;
        let (wanted, is_hopeful) = match self.strategy.unroll {
            Unroll::Nothing => (is_marked && self.walks_a_table(body, at), false),
            Unroll::Marked => (is_marked, false),
            Unroll::Everything => (true, false),
            Unroll::Hopeful => (true, is_marked),
        };
        let test = if wanted { self.test_of(body, at) } else { None };
        if test.is_none() && !is_hopeful {
            return self.keep_loop(body, at, hint);
        }
        self.unroll(body, at, hint, test, if is_hopeful { HOPEFUL_ITERATIONS } else { 0 })
    }

    /// The source condition of a loop, if folding might ever end it.
    fn test_of(&mut self, body: &[Value], at: usize) -> Option<Value> {
        let end = self.skip(body, at + 1);
        let module = &*self.b.module;
        let is_test = |&&value: &&Value| module.op(value) == Op::ExitUnless(body[at]);
        let condition = module.arg(*body[at..end].iter().find(is_test)?, 0);
        (module.constant(condition) != Some(1)).then_some(condition)
    }

    /// Whether a counted loop indexes a constant array, whose elements unrolling makes immediates.
    fn walks_a_table(&mut self, body: &[Value], at: usize) -> bool {
        if !self.strategy.promote || self.visited > TABLE_BUDGET {
            return false;
        }
        let end = self.skip(body, at + 1);
        let module = &*self.b.module;
        let reads_a_table = |&value: &Value| {
            module.op(value) == Op::Index && module.has(module.arg(value, 0), flag::CONSTANT)
        };
        body[at..end].iter().any(reads_a_table) && self.first_test_folds(body, at)
    }

    /// Whether the loop begins with a test that has no effect, and is constant now.
    fn first_test_folds(&mut self, body: &[Value], at: usize) -> bool {
        let module = &*self.b.module;
        let is_plain =
            |&&value: &&Value| module.has(value, flag::PURE) || module.op(value) == Op::Load;
        let test = at + 1 + body[at + 1..].iter().take_while(is_plain).count();
        if module.op(body[test]) != Op::ExitUnless(body[at]) {
            return false;
        }
        self.region(&body[..test], at + 1);
        let condition = self.map[self.b.module.arg(body[test], 0).0 as usize];
        self.b.module.constant(condition).is_some()
    }

    /// Copies `least` iterations, and more while the test folds. What remains stays a loop.
    fn unroll(
        &mut self,
        body: &[Value],
        at: usize,
        hint: Hint,
        test: Option<Value>,
        least: usize,
    ) -> usize {
        self.open(Op::Block, Hint::None, &[], body[at]);
        let slots = self.variables.slots.len;
        let mut end = at;
        let mut is_cut_short = true;
        // The last turn only takes the test that ends the loop.
        for count in 1..=limits::UNROLLED_ITERATIONS + 1 {
            let path = self.path;
            self.path = mix(path, count as u64);
            end = self.region(body, at + 1);
            self.path = path;
            self.variables.slots.len = slots;
            self.frame.is_stale = true;
            let folds = test
                .is_some_and(|test| self.b.module.constant(self.map[test.0 as usize]).is_some());
            let is_spent = self.strategy.unroll == Unroll::Nothing && self.visited > TABLE_BUDGET;
            if !self.reachable || is_spent || (!folds && count >= least) {
                is_cut_short = false;
                break;
            }
        }
        if self.reachable {
            self.b.loc = self.b.module.inst(body[at]).loc;
            let start = self.b.body.insts.len;
            self.keep_loop(body, at, hint);
            if is_cut_short {
                let module = &mut *self.b.module;
                let mut rest = self.b.body.insts.as_slice()[start..].iter();
                if let Some(&marker) = rest.find(|&&it| matches!(module.op(it), Op::Loop(_))) {
                    module.region_mut(marker).is_remainder = true;
                }
            }
        }
        self.end_arm();
        self.close();
        end
    }

    pub(super) fn loop_test(&mut self, condition: Value, source: Value) -> Value {
        if self.b.module.constant(condition).is_none() && matches!(self.innermost(), Op::Loop(_)) {
            self.exit_loop_unless(condition);
        } else {
            let done = self.b.unary(UnaryOp::Not, condition);
            self.when(done, &mut |s| {
                s.exit(source);
            });
        }
        Value::NONE
    }

    /// A resource has no phi, so the body is copied on the guess that it keeps each one's
    /// declaration. If it does not, it is copied again with what that taught.
    fn keep_loop(&mut self, body: &[Value], at: usize, hint: Hint) -> usize {
        let written = self.slots_written_in(body, at);
        let key = (body[at], self.path);
        if !self.lessons.is_empty() {
            let mut learnt = self.lessons.get(&key).cloned().unwrap_or_default();
            learnt.retain(|&(slot, next)| {
                written.iter().any(|it| it.0 == slot)
                    && self.b.ty(self.slot(slot)) == self.b.ty(next)
            });
            self.allow_for(&learnt);
        }
        let is_in_draft = self.draft != Draft::None;
        if !is_in_draft {
            self.draft = Draft::Sound;
        }
        loop {
            let mut carried: Vec<Value> = Vec::with_capacity(written.len());
            for &(slot, fields) in &written {
                carried.push(self.map_leaves(self.slot(slot), fields, &mut |_, leaf| leaf));
            }
            let start = self.b.body.insts.len;
            let marker = self.open(Op::Loop, hint, &[], body[at]);
            for (&(slot, fields), value) in written.iter().zip(&mut carried) {
                *value = self.map_leaves(*value, fields, &mut |s, leaf| s.carry(leaf, marker));
                self.set_slot(slot, *value);
            }
            let coherent_reads = self.coherent_reads;
            let end = self.region(body, at + 1);
            if self.coherent_reads != coherent_reads {
                // Even if it computes nothing, it may be waiting for another group's write.
                self.b.module.inst_mut(marker).flags |= flag::EFFECT;
            }
            self.b.loc = self.b.module.inst(body[at]).loc;
            let mut wrong = Vec::new();
            for (&(slot, _), &top) in written.iter().zip(&carried) {
                if self.reachable && !self.feed_back(top, self.slot(slot), marker) {
                    wrong.push((slot, self.slot(slot)));
                }
            }
            self.drop_trivial_phis(marker);
            // The end of the body leads to the top, not out.
            self.reachable = false;
            self.end_arm();
            if is_in_draft {
                self.close();
                self.leave_wrong(key, wrong, &written, &carried);
                return end;
            }
            if std::mem::replace(&mut self.draft, Draft::None) != Draft::Wrong && wrong.is_empty() {
                self.close();
                return end;
            }
            self.discard_loop(start);
            self.allow_for(&wrong);
            self.lessons.get_or_default(key).extend(wrong);
        }
    }

    /// Notes what a loop of a draft got wrong. A slot that it leaves as it was at its top is
    /// mended, so that the loops around it learn of it in this same draft.
    fn leave_wrong(
        &mut self,
        key: (Value, u64),
        wrong: Vec<(SlotId, Value)>,
        written: &[(SlotId, u64)],
        carried: &[Value],
    ) {
        if wrong.is_empty() {
            return;
        }
        self.draft = Draft::Wrong;
        for &(slot, next) in &wrong {
            let at = written.partition_point(|it| it.0 < slot);
            if self.reachable && self.slot(slot) == carried[at] {
                self.allow_for(&[(slot, next)]);
            }
        }
        self.lessons.get_or_default(key).extend(wrong);
    }

    /// Makes each slot's resources stand for those of a value that it will hold later.
    fn allow_for(&mut self, later: &[(SlotId, Value)]) {
        for &(slot, next) in later {
            let first = self.widen(self.slot(slot), next);
            self.set_slot(slot, first);
        }
    }

    #[inline(always)]
    fn slot(&self, id: SlotId) -> Value {
        self.variables.slots.items[id.0 as usize].value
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
            _ if matches!(inst.op, Op::Resource(_) | Op::Element | Op::Choice | Op::Conflict) => {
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

    /// What stands for `first` at the top of the loop. A resource keeps its candidates.
    fn carry(&mut self, first: Value, marker: Value) -> Value {
        let ty = self.b.ty(first);
        if let Op::Element | Op::Choice = self.b.module.op(first) {
            let mut choice = self.b.as_choice(first);
            if choice.candidates.len() > 1 {
                choice.which = self.carry(choice.which, marker);
            }
            choice.index = self.carry(choice.index, marker);
            return self.b.choice(ty, &choice);
        }
        if self.b.cx.types.has_handle(ty) {
            return first;
        }
        let phi = self.b.detached(Op::Phi(marker), 0, ty, &[first, first]);
        self.b.module.region_mut(marker).loop_phis.push(phi);
        phi
    }

    /// Gives the phis within `top` their values for the next iteration. Returns whether the
    /// resources in `top` stand for those in `next` too.
    fn feed_back(&mut self, top: Value, next: Value, marker: Value) -> bool {
        let inst = *self.b.module.inst(top);
        match inst.op {
            _ if top == next => true,
            Op::Phi(owner) if owner == marker => {
                self.b.module.set_arg(top, 1, next);
                true
            }
            Op::Construct | Op::Composite if !inst.ty.is_numeric() => {
                (0..inst.len).fold(true, |holds, index| {
                    let part = self.b.extract(next, index);
                    self.feed_back(self.b.module.arg(top, index), part, marker) && holds
                })
            }
            Op::Element | Op::Choice if self.has_candidates_of(top, next) => {
                let [top, next] = [top, next].map(|handle| self.b.as_choice(handle));
                self.feed_back(top.which, next.which, marker)
                    && self.feed_back(top.index, next.index, marker)
            }
            _ => self.stands_for(top, next),
        }
    }

    /// Whether `next` is set, and each declaration that it may be is one that `first` may be.
    fn has_candidates_of(&self, first: Value, next: Value) -> bool {
        let module = &*self.b.module;
        matches!(module.op(first), Op::Element | Op::Choice)
            && matches!(module.op(next), Op::Resource(_) | Op::Element | Op::Choice)
            && module.candidates(&[first, next]) == module.candidates(&[first])
    }

    /// Whether a loop that is copied with `first` in a variable is right for `next` as well.
    fn stands_for(&self, first: Value, next: Value) -> bool {
        first == next
            || !self.b.cx.types.has_handle(self.b.ty(first))
            || self.b.module.op(first) == Op::Conflict
            || matches!(self.b.module.op(next), Op::Undefined | Op::Zero)
            || self.has_candidates_of(first, next)
    }

    /// `first`, with each resource made to stand for that in `next` too. Nothing else of `next` is
    /// visible here.
    fn widen(&mut self, first: Value, next: Value) -> Value {
        let ty = self.b.ty(first);
        let op = self.b.module.op(first);
        if self.stands_for(first, next) {
            return first;
        }
        if self.splits(ty, &[first, next]) {
            let mut parts = self.b.parts(first);
            for (index, part) in (0..).zip(&mut parts) {
                if self.b.cx.types.has_handle(self.b.ty(*part)) {
                    let later = self.b.extract(next, index);
                    *part = self.widen(*part, later);
                }
            }
            return self.b.construct(ty, &parts);
        }
        if self.b.merges_declarations
            && let Some(candidates) = self.b.module.candidates(&[first, next])
        {
            let choice = Choice { candidates, ..self.b.as_choice(first) };
            return self.b.choice(ty, &choice);
        }
        match (op, self.b.module.op(next)) {
            (Op::Undefined | Op::Zero, Op::Element) => {
                let array = self.b.module.arg(next, 0);
                let unset = self.b.undefined(TypeId::UINT);
                self.b.numbered(Op::Element, 0, ty, &[array, unset])
            }
            (Op::Undefined | Op::Zero, _) if self.b.module.has(next, flag::FIXED) => next,
            (Op::Undefined | Op::Zero, _) => self.b.detached(Op::Conflict, 0, ty, &[next, next]),
            _ => self.b.detached(Op::Conflict, 0, ty, &[first, next]),
        }
    }

    /// A phi of a variable that turned out not to change becomes a copy of its first value.
    fn drop_trivial_phis(&mut self, marker: Value) {
        let module = &mut *self.b.module;
        let mut phis = std::mem::take(&mut module.region_mut(marker).loop_phis);
        phis.retain(|&phi| {
            let first = module.arg(phi, 0);
            let mut next = module.arg(phi, 1);
            while next != first && module.op(next) == Op::Copy {
                next = module.arg(next, 0);
            }
            let changes = next != first && next != phi;
            if !changes {
                let inst = module.inst_mut(phi);
                inst.op = Op::Copy;
                inst.len = 1;
                inst.scope = Value::NONE;
            }
            changes
        });
        module.region_mut(marker).loop_phis = phis;
    }
}
