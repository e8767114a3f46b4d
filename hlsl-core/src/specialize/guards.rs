//! Instructions that reach outside the invocation, and the branches that some of them need.
//!
//! Most are copied as they are. One is put under a guard if its resource is a `Choice`, if the
//! pixel may have been discarded, and if its index may lie past a buffer's end, in that order.

use super::Specializer;
use crate::base::lists::CollectVec;
use crate::ir::{Inst, Op, Value, flag};
use crate::types::TypeId;

impl Specializer<'_, '_> {
    /// The copy of a source instruction, if it may need a guard.
    pub(super) fn guarded_copy(&mut self, inst: &Inst) -> Option<Value> {
        use Op::*;
        let applies = match inst.op {
            Load | Store => !self.b.module.has(self.operand(inst, 0), flag::IN_SLOT),
            ArrayLength | Image(_) | Atomic(_) | Query(_) | Ray(_) | Spirv(_) | Extended(..) => {
                true
            }
            Wave(_) | Print | LoadVolatile | Stage(_) | Terminate(_) => true,
            _ => false,
        };
        if !applies {
            return None;
        }
        match inst.len {
            1 => return Some(self.perform(inst, &mut [self.operand(inst, 0)])),
            2 => {
                return Some(
                    self.perform(inst, &mut [self.operand(inst, 0), self.operand(inst, 1)]),
                );
            }
            _ => {}
        }
        let mut args = (0..inst.len).map(|index| self.operand(inst, index)).collect_vec();
        Some(self.perform(inst, &mut args))
    }

    /// A load or a store that stands for no source instruction.
    pub(super) fn access_memory(&mut self, op: Op, ty: TypeId, args: &mut [Value]) -> Value {
        let stand_in = self.b.detached(op, 0, ty, args);
        let inst = *self.b.module.inst(stand_in);
        self.perform(&inst, args)
    }

    /// Copies `inst` with these operands, under each guard that it needs.
    pub(super) fn perform(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        if self.b.module.has_choices
            && let Some(choice) = args.iter().find_map(|&arg| self.choice_in(arg))
        {
            return self.use_choice(choice, inst, args);
        }
        self.unless_discarded(inst, args)
    }

    pub(super) fn unguarded(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        match inst.op {
            Op::Load => self.load_as(args[0], inst.ty),
            Op::Store => {
                self.store(args[0], args[1]);
                Value::NONE
            }
            _ => {
                let flags = args.iter().fold(0, |all, &arg| all | self.b.module.inst(arg).flags);
                self.rebuild(inst, args, flags)
            }
        }
    }
}
