//! A dynamic index into an array of separately declared resources. Vulkan cannot choose between
//! declarations, so each use of the result becomes a branch with one declaration on each side.

use super::Specializer;
use crate::ir::{Hint, Inst, Op, Value};
use crate::types::TypeId;

impl Specializer<'_, '_> {
    /// The copy of a source instruction, if it uses a `Choice`.
    pub(super) fn chosen_use(&mut self, inst: &Inst) -> Option<Value> {
        use Op::{ArrayLength, Atomic, Image, Load, Query, Ray, Spirv, Store};
        if !matches!(
            inst.op,
            Load | Store | ArrayLength | Image(_) | Atomic(_) | Query(_) | Ray(_) | Spirv(_)
        ) {
            return None;
        }
        let args: Vec<Value> = (0..inst.len).map(|index| self.operand(inst, index)).collect();
        // A variable may hold a choice; only what is done through it needs the branch.
        let users = if inst.op == Op::Store { &args[..1] } else { &args[..] };
        let choice = users.iter().find_map(|&arg| self.choice_in(arg))?;
        Some(self.branch_on(choice, inst, &args))
    }

    /// The first `Choice` that a resource or pointer is built on.
    fn choice_in(&self, value: Value) -> Option<Value> {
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

    /// Copies `inst`, whose operands are `args`, once for each side of `choice`.
    fn branch_on(&mut self, choice: Value, inst: &Inst, args: &[Value]) -> Value {
        let slots = self.variables.slots.len;
        let result =
            if inst.ty == TypeId::VOID { Value::NONE } else { self.declare(inst.ty, false) };
        self.open(Op::If, Hint::None, &[self.b.module.arg(choice, 0)], Value::NONE);
        for side in [1, 2] {
            if side == 2 {
                self.b.begin_else();
            }
            let chosen = self.b.module.arg(choice, side);
            let mut args: Vec<Value> =
                args.iter().map(|&arg| self.substitute(arg, choice, chosen)).collect();
            let value = self.use_resource(inst, &mut args);
            if !result.is_none() {
                self.store(result, value);
            }
            self.end_arm();
        }
        self.close();
        let value = if result.is_none() { result } else { self.read(result) };
        self.variables.slots.len = slots;
        value
    }

    fn use_resource(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        self.visited += 8;
        if self.visited > crate::base::limits::INSTRUCTIONS {
            return self.b.undefined(inst.ty);
        }
        match (args.iter().find_map(|&arg| self.choice_in(arg)), inst.op) {
            (Some(choice), _) => self.branch_on(choice, inst, args),
            (None, Op::Load) => self.load_as(args[0], inst.ty),
            (None, Op::Store) => {
                self.store(args[0], args[1]);
                Value::NONE
            }
            (None, _) => {
                let flags =
                    args.iter().fold(0, |flags, &arg| flags | self.b.module.inst(arg).flags);
                self.rebuild(inst, args, flags)
            }
        }
    }

    fn substitute(&mut self, value: Value, choice: Value, chosen: Value) -> Value {
        if value == choice {
            return chosen;
        } else if self.b.module.op(value) == Op::Choice || self.choice_in(value).is_none() {
            return value;
        }
        let inst = *self.b.module.inst(value);
        let mut args = self.b.module.args(value).to_vec();
        for arg in &mut args {
            *arg = self.substitute(*arg, choice, chosen);
        }
        match inst.op {
            Op::Access => self.b.access(args[0], args[1]),
            Op::Contents => self.contents(args[0]),
            _ => self.b.numbered(inst.op, 0, inst.ty, &args),
        }
    }
}
