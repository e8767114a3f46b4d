//! `discard` where the target can only kill, and a derivative follows.
//!
//! In Direct3D a discarded pixel runs on as a helper, so that its neighbours' derivatives stay
//! right. Here it counts the discards in a variable, skips what others could observe, and is killed
//! at the end. `finish/discard.rs` decides when that is needed, and kills earlier where it can.

use spirv::BuiltIn;

use super::Specializer;
use crate::ir::{AtomicOp, ImageKind, Inst, Op, Scan, StageOp, Terminator, Value, Wave};
use crate::types::TypeId;
use crate::types::eval::BinaryOp;

/// A `discard` may be the only way out of a loop, so a helper that meets this many is killed.
const MOST_DISCARDS: u64 = 64;

pub(super) struct Discards {
    /// A pointer to a `uint`: how many there have been.
    pub count: Value,
    /// Whether the walk has passed one.
    is_possible: bool,
}

impl Specializer<'_, '_> {
    pub(super) fn defer_discards(&mut self) {
        self.discards = Some(Discards { count: self.cell(TypeId::UINT, true), is_possible: false });
    }

    pub(super) fn kill_if_discarded(&mut self) {
        if let Some(discarded) = self.is_discarded() {
            self.when(discarded, &mut Self::kill);
        }
    }

    fn kill(&mut self) {
        self.reachable = self.b.kill();
    }

    /// `None` where it cannot be.
    fn is_discarded(&mut self) -> Option<Value> {
        let discards = self.discards.as_ref()?;
        if !self.reachable || !(discards.is_possible || self.is_in_loop()) {
            return None;
        }
        let count = self.b.load(discards.count);
        Some(self.b.with_bits(BinaryOp::Ne, count, 0))
    }

    fn discard(&mut self) {
        let Some(discards) = &mut self.discards else { return };
        discards.is_possible = true;
        let variable = discards.count;
        let mut count = self.b.uint(1);
        if self.is_in_loop() {
            let earlier = self.b.load(variable);
            count = self.b.add(earlier, count);
        }
        self.b.store(variable, count);
        let is_stuck = self.b.with_bits(BinaryOp::Gt, count, MOST_DISCARDS);
        self.when(is_stuck, &mut Self::kill);
    }

    pub(super) fn unless_discarded(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        if self.discards.is_none() {
            return self.within_bounds(inst, args);
        } else if let Op::Terminate(Terminator::Kill) | Op::Stage(StageOp::Demote) = inst.op {
            self.discard();
            return Value::NONE;
        }
        let Some(skipped) = self.result_for_helper(inst, args) else {
            return self.within_bounds(inst, args);
        };
        let Some(discarded) = self.is_discarded() else { return self.within_bounds(inst, args) };
        self.either(discarded, inst.ty, &mut |s, discarded| {
            if discarded { skipped } else { s.within_bounds(inst, args) }
        })
    }

    /// What a helper gets in place of an instruction that it must skip. The results are those of a
    /// lane that is alone, so that a loop which waits for its turn ends.
    fn result_for_helper(&mut self, inst: &Inst, args: &[Value]) -> Option<Value> {
        use Wave::*;
        let module = &*self.b.module;
        match inst.op {
            Op::Wave(Elect | AllEqual) => return Some(self.b.bool(true)),
            Op::Wave(Any | All | ReadFirst | Combine(_, Scan::All)) => return Some(args[0]),
            Op::Wave(Ballot | Partition | Combine(..)) | Op::Print => {}
            Op::LoadVolatile => {
                let is_helper =
                    module[module.global_of(args[0])?].builtin() == Some(BuiltIn::HelperInvocation);
                return is_helper.then(|| self.b.bool(true));
            }
            Op::Atomic(it) if it.op == AtomicOp::CompareExchange => return Some(args[2]),
            Op::Image(op) if op.kind == ImageKind::Write => {}
            Op::Store if self.is_in_resource(args[0]) => {}
            Op::Spirv(opcode) if opcode == spirv::Op::ImageWrite as u32 => {}
            op if op.is_atomic() => {}
            _ => return None,
        }
        Some(if inst.ty == TypeId::VOID { Value::NONE } else { self.b.zero(inst.ty) })
    }

    fn is_in_resource(&self, pointer: Value) -> bool {
        let module = &*self.b.module;
        match module.op(pointer) {
            Op::Contents | Op::Address { .. } => true,
            Op::Access | Op::Indexed => self.is_in_resource(module.arg(pointer, 0)),
            Op::Parts | Op::Columns => {
                module.args(pointer).iter().any(|&it| self.is_in_resource(it))
            }
            _ => false,
        }
    }
}
