//! Branches and loops. While lowering, a value leaves a region through a variable.

use super::{Builder, Header, Hint, Mark, Op, Region, RegionId, StageOp, Terminator, Value};
use crate::target::Rewrite;
use crate::types::TypeId;

impl Builder<'_, '_> {
    /// Opens an `Op::If`, `Op::Block`, `Op::Switch` or `Op::Loop`, and returns its marker.
    pub fn open(&mut self, op: fn(Header) -> Op, hint: Hint, args: &[Value]) -> Value {
        let region = RegionId(self.module.regions.len() as u32);
        if self.specializing {
            self.module.regions.push(Region::default());
        }
        self.body.scope = self.append(op(Header { hint, region }), 0, TypeId::VOID, args);
        self.body.scope
    }

    pub fn begin_if(&mut self, condition: Value) {
        self.open(Op::If, Hint::None, &[condition]);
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
        self.body.scope = self.append(op, 0, TypeId::VOID, args);
    }

    /// Closes the current region, and returns the marker of its construct.
    fn leave_arm(&mut self) -> Value {
        self.module.mark(self.body.scope, Mark::Closed);
        let marker = self.module.inst(self.body.scope);
        if let Op::Else | Op::Case = marker.op { marker.scope } else { self.body.scope }
    }

    /// Closes the innermost construct. The `End` has the construct as its scope.
    pub fn end(&mut self) {
        let construct = self.leave_arm();
        self.body.scope = construct;
        self.append(Op::End, 0, TypeId::VOID, &[]);
        self.body.scope = self.module.inst(construct).scope;
    }

    /// Goes to the end of an enclosing `Block`, `Switch` or `Loop`.
    pub fn exit(&mut self, target: Value) -> Value {
        self.append(Op::Exit(target), 0, TypeId::VOID, &[])
    }

    /// The test of the loop `target`, which must be the innermost construct.
    pub fn exit_unless(&mut self, condition: Value, target: Value) -> Value {
        self.append(Op::ExitUnless(target), 0, TypeId::VOID, &[condition])
    }

    /// Discards the pixel in the target's way that needs no extension. Returns whether control goes on.
    pub fn kill(&mut self) -> bool {
        let demotes = self.cx.target.rewrites(Rewrite::AlwaysDemote);
        let op = if demotes { Op::Stage(StageOp::Demote) } else { Op::Terminate(Terminator::Kill) };
        self.effect(op, TypeId::VOID, &[]);
        demotes
    }

    /// Ends the invocation.
    pub fn terminate(&mut self, how: Terminator, args: &[Value]) {
        self.effect(Op::Terminate(how), TypeId::VOID, args);
    }
}
