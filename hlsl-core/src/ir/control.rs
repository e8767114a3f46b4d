//! Branches and loops. While lowering, a value leaves a region through a variable.

use super::{Builder, Op, Region, Value, flag};
use crate::types::TypeId;

impl Builder<'_, '_> {
    /// Opens an `If`, `Block`, `Switch` or `Loop`, and returns its marker. `hint` is 0,
    /// `flag::EXPAND` or `flag::KEEP`.
    pub fn open(&mut self, op: Op, hint: u16, args: &[Value]) -> Value {
        let mut region = 0;
        if self.specializing {
            region = self.module.regions.len() as u32;
            self.module.regions.push(Region::default());
        }
        self.body.scope = self.append(op, hint | flag::OPEN, TypeId::VOID, region, args);
        self.body.scope
    }

    pub fn begin_if(&mut self, condition: Value) {
        self.open(Op::If, 0, &[condition]);
    }

    pub fn begin_else(&mut self) {
        self.begin_arm(Op::Else, &[]);
    }

    /// Starts a case of the innermost `Switch`. The last must be the default, without `constants`.
    pub fn begin_case(&mut self, constants: &[Value]) {
        self.begin_arm(Op::Case, constants);
    }

    fn begin_arm(&mut self, op: Op, args: &[Value]) {
        self.body.scope = self.leave_arm();
        self.body.scope = self.append(op, flag::OPEN, TypeId::VOID, 0, args);
    }

    /// Closes the current region, and returns the marker of its construct.
    fn leave_arm(&mut self) -> Value {
        let marker = self.module.inst_mut(self.body.scope);
        marker.flags &= !flag::OPEN;
        if let Op::Else | Op::Case = marker.op { marker.scope } else { self.body.scope }
    }

    /// Closes the innermost construct. The `End` has the construct as its scope.
    pub fn end(&mut self) {
        let construct = self.leave_arm();
        self.body.scope = construct;
        self.append(Op::End, 0, TypeId::VOID, 0, &[]);
        self.body.scope = self.module.inst(construct).scope;
    }

    /// Goes to the end of an enclosing `Block`, `Switch` or `Loop`.
    pub fn exit(&mut self, target: Value) -> Value {
        self.append(Op::Exit, 0, TypeId::VOID, target.0, &[])
    }

    /// The test of the loop `target`, which must be the innermost construct.
    pub fn exit_unless(&mut self, condition: Value, target: Value) -> Value {
        self.append(Op::ExitUnless, 0, TypeId::VOID, target.0, &[condition])
    }

    /// Ends the invocation, with `OpKill`, `OpIgnoreIntersectionKHR` or their like.
    pub fn terminate(&mut self, op: spirv::Op, args: &[Value]) {
        self.append(Op::Terminate, flag::EFFECT, TypeId::VOID, op as u32, args);
    }
}
