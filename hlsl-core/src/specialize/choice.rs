//! A resource that is chosen at run time among several declarations. Vulkan cannot do that, so each
//! use becomes a branch with one declaration in each arm.

use spirv::GlslStd450Op;

use super::Specializer;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::ir::{Choice, Derivative, ImageKind, Inst, Op, Value, flag};
use crate::types::eval::BinaryOp;
use crate::types::{Dimension, ObjectKind};

/// How many instructions are searched for the proof that a choice is uniform.
const PROOF_STEPS: u32 = 256;

impl Specializer<'_, '_> {
    /// The first `Choice` that a resource or pointer is built on.
    pub(super) fn choice_in(&self, value: Value) -> Option<Value> {
        let module = &*self.b.module;
        match module.op(value) {
            Op::Choice => Some(value),
            Op::Access | Op::Contents | Op::LongWords | Op::Counter | Op::Texel | Op::Need(_) => {
                self.choice_in(*module.args(value).first()?)
            }
            Op::SampledImage => module.args(value).iter().find_map(|&part| self.choice_in(part)),
            _ => None,
        }
    }

    /// Performs `inst`, whose operands are `args`, once for each candidate of `handle`.
    pub(super) fn use_choice(&mut self, handle: Value, inst: &Inst, args: &[Value]) -> Value {
        let choice = self.b.as_choice(handle);
        match self.with_gradients(inst, args) {
            Some(sample) => {
                let args = self.b.module.args(sample).to_vec();
                let inst = *self.b.module.inst(sample);
                self.branch_on(handle, &choice, &inst, &args)
            }
            None => self.branch_on(handle, &choice, inst, args),
        }
    }

    /// `choice` is what is left of `handle` within the branches so far.
    fn branch_on(&mut self, handle: Value, choice: &Choice, inst: &Inst, args: &[Value]) -> Value {
        self.visited += 8;
        if self.visited > limits::INSTRUCTIONS {
            return self.b.undefined(inst.ty);
        }
        if choice.candidates.len() == 1 {
            let chosen = self.b.choice(self.b.ty(handle), choice);
            let mut args =
                args.iter().map(|&arg| self.substitute(arg, handle, chosen)).collect_vec();
            return self.perform(inst, &mut args);
        }
        let (condition, sides) = self.split(choice);
        self.either(condition, inst.ty, &mut |s, is_first| {
            s.branch_on(handle, &sides[!is_first as usize], inst, args)
        })
    }

    /// A condition, and the fewer candidates that remain if it holds and if it does not.
    fn split(&mut self, choice: &Choice) -> (Value, [Choice; 2]) {
        let count = choice.candidates.len();
        if self.b.module.op(choice.which) == Op::Select {
            let sides = [1, 2].map(|side| {
                let which = self.b.module.arg(choice.which, side);
                let mut ids = Vec::new();
                self.selected_ids(which, &mut ids, count - 1)?;
                let mut candidates = choice.candidates.clone();
                candidates.retain(|&it| ids.contains(&self.id_of(it)));
                Some(Choice { which, candidates, ..*choice })
            });
            if let [Some(first), Some(second)] = sides
                && first.candidates.len() + second.candidates.len() == count
                && !first.candidates.is_empty()
                && !second.candidates.is_empty()
            {
                return (self.b.module.arg(choice.which, 0), [first, second]);
            }
        }
        let (low, high) = choice.candidates.split_at(count / 2);
        let is_low = self.b.with_bits(BinaryOp::Lt, choice.which, self.id_of(high[0]));
        (is_low, [low, high].map(|half| Choice { candidates: half.to_vec(), ..*choice }))
    }

    fn id_of(&self, candidate: Value) -> u64 {
        self.b.module.resource_of(candidate).map_or(0, |id| id.0.into())
    }

    /// Collects the leaves of a tree of selections, if they are at most `most` constants.
    fn selected_ids(&self, which: Value, ids: &mut Vec<u64>, most: usize) -> Option<()> {
        let module = &*self.b.module;
        if module.op(which) == Op::Select && most > 1 {
            self.selected_ids(module.arg(which, 1), ids, most - 1)?;
            return self.selected_ids(module.arg(which, 2), ids, most);
        }
        ids.push(module.constant(which)?);
        (ids.len() <= most).then_some(())
    }

    fn substitute(&mut self, value: Value, handle: Value, chosen: Value) -> Value {
        if value == handle {
            return chosen;
        } else if self.b.module.op(value) == Op::Choice || self.choice_in(value).is_none() {
            return value;
        }
        let inst = *self.b.module.inst(value);
        let mut args = self.b.module.args(value).to_vec();
        for arg in &mut args {
            *arg = self.substitute(*arg, handle, chosen);
        }
        match inst.op {
            Op::Access => self.b.access(args[0], args[1]),
            Op::Contents => self.contents(args[0]),
            _ => self.b.numbered(inst.op, 0, inst.ty, &args),
        }
    }

    /// Neighbouring pixels may take different arms, where a sample cannot take derivatives. This is
    /// such a sample, in no body, with its gradients taken here.
    fn with_gradients(&mut self, inst: &Inst, args: &[Value]) -> Option<Value> {
        let Op::Image(op) = inst.op else { return None };
        let mut access = op.access(args);
        let ObjectKind::Image(shape) = self.b.cx.types.as_object(self.b.ty(access.image))?.kind
        else {
            return None;
        };
        // Not every target has gradients for the other samples, whose textures seldom have levels.
        let is_plain = access.reference.is_none() && shape.dimension != Dimension::D1;
        if op.kind != ImageKind::Sample || !access.is_implicit() || !is_plain {
            return None;
        }
        let mut choices =
            self.b.module.args(access.image).iter().filter_map(|&it| self.choice_in(it));
        if choices.all(|it| self.is_uniform(self.b.module.arg(it, 0), &mut { PROOF_STEPS })) {
            return None;
        }
        let position = self.b.truncate(access.position?, shape.axes());
        let bias = access.bias.take();
        let scale = bias.map(|bias| self.b.math(GlslStd450Op::Exp2, self.b.ty(bias), &[bias]));
        [access.gradient_x, access.gradient_y] = [Derivative::X, Derivative::Y].map(|axis| {
            let slope = self.b.observe(Op::Derivative(axis), self.b.ty(position), &[position]);
            Some(scale.map_or(slope, |scale| self.b.mul(slope, scale)))
        });
        let (op, args) = access.pack(op.kind, op.sparse);
        Some(self.b.detached(Op::Image(op), 0, inst.ty, &args))
    }

    /// Whether every invocation of a draw has the same `value`. Errs towards no.
    fn is_uniform(&self, value: Value, steps: &mut u32) -> bool {
        let module = &*self.b.module;
        let inst = module.inst(value);
        if *steps == 0 {
            return false;
        }
        *steps -= 1;
        let follows_operands = match inst.op {
            Op::Global(_) => false,
            Op::Phi(marker) => {
                matches!(module.op(marker), Op::If(_))
                    && self.is_uniform(module.arg(marker, 0), steps)
            }
            _ => inst.flags & (flag::FIXED | flag::PURE) != 0,
        };
        follows_operands && module.args(value).iter().all(|&arg| self.is_uniform(arg, steps))
    }
}
