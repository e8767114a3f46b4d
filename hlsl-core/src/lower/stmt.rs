//! Statements.

use super::Lowerer;
use crate::base::options::{Stage, Target};
use crate::hir::{self, ExprId, Hint, StmtId, StmtKind};
use crate::ir::{Need, Op, StageOp, Terminator, Value};
use crate::target::Rewrite;
use crate::types::TypeId;

/// A longer `else if` chain is flattened, since SPIR-V and WGSL both limit nesting.
const NESTED_ARMS: usize = 24;

impl Lowerer<'_, '_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let statement = self.hir.stmt(id);
        self.b.loc = statement.loc;
        match statement.kind {
            StmtKind::Expr(expr) => {
                self.value(expr);
            }
            StmtKind::Let(local, Some(init)) => {
                // An initialiser can name its own variable.
                if self.hir.local(local).mutated {
                    self.declare(local);
                    self.initialize(local, init);
                } else {
                    let value = self.value(init);
                    self.bind(local, value);
                }
                self.describe_local(local, self.shared.locals[local.0 as usize].0, None);
            }
            StmtKind::Let(local, None) => {
                let pointer = self.declare(local);
                self.describe_local(local, pointer, None);
            }
            StmtKind::Static(global) => self.static_local(global),
            StmtKind::Block(list) if self.b.module.debug.is_some() && !self.only_declares(id) => {
                self.scoped(self.hir.stmt_list(list), statement.loc)
            }
            StmtKind::Block(list) => {
                for &inner in self.hir.stmt_list(list) {
                    self.statement(inner);
                }
            }
            StmtKind::If { .. } => self.if_chain(id),
            StmtKind::Loop(ref repeated) => self.repeat(repeated),
            StmtKind::Switch { selector, body, hint } => {
                self.switch(selector, self.hir.stmt_list(body), hint)
            }
            StmtKind::Case(_) => {
                self.b.fail(TypeId::VOID, "a case label must be directly inside its switch");
            }
            StmtKind::Break => {
                self.b.exit(self.frame.break_target);
            }
            StmtKind::Continue => {
                self.b.exit(self.frame.continue_target);
            }
            StmtKind::Return(value) => self.leave(value),
            StmtKind::Discard => self.discard(),
        }
    }

    /// Stores the first value of a local that has a variable.
    pub(super) fn initialize(&mut self, local: hir::LocalId, init: ExprId) {
        let mut value = self.value(init);
        if self.hir.local(local).precise {
            value = self.b.precise(value);
        }
        self.b.store(self.shared.locals[local.0 as usize].0, value);
    }

    fn leave(&mut self, value: Option<ExprId>) {
        let value = value.map_or(Value::NONE, |value| self.value(value));
        if !value.is_none() && !self.frame.result.is_none() {
            self.b.store(self.frame.result, value);
        }
        self.b.exit(self.frame.body);
    }

    /// Direct3D's `discard` leaves the invocation running as a helper, so derivatives keep working.
    /// As in DXC, that form is used where it needs no extension, or its extension is asked for.
    pub fn demotes(&self) -> bool {
        let options = self.b.cx.options;
        let asked =
            options.extensions.iter().any(|name| name == "SPV_EXT_demote_to_helper_invocation");
        let can = !self.b.cx.target.rewrites(Rewrite::CoreInstructionsOnly);
        self.b.cx.target.rewrites(Rewrite::AlwaysDemote)
            || (can && (asked || options.target >= Some(Target::Vulkan1_3)))
    }

    pub fn discard(&mut self) {
        if self.stage != Stage::Pixel {
            self.b.fail(TypeId::VOID, "`discard` and `clip` are only for pixel shaders");
        } else if self.demotes() {
            self.b.need(Need::Capability(spirv::Capability::DemoteToHelperInvocation));
            self.b.effect(Op::Stage(StageOp::Demote), TypeId::VOID, &[]);
        } else {
            self.b.terminate(Terminator::Kill, &[]);
        }
    }

    fn if_chain(&mut self, first: StmtId) {
        let mut arms = 0;
        let mut next = Some(first);
        while let Some(StmtKind::If { otherwise, .. }) = next.map(|id| self.hir.stmt(id).kind) {
            arms += 1;
            next = otherwise;
        }
        let block = (arms > NESTED_ARMS).then(|| self.b.open(Op::Block, Hint::None, &[]));
        next = Some(first);
        while let Some(StmtKind::If { condition, then, otherwise, hint }) =
            next.map(|id| self.hir.stmt(id).kind)
        {
            let condition = self.value(condition);
            self.b.open(Op::If, hint, &[condition]);
            self.statement(then);
            if let Some(block) = block {
                self.b.exit(block);
                self.b.end();
            } else if otherwise.is_some() {
                self.b.begin_else();
            }
            next = otherwise;
        }
        if let Some(last) = next {
            self.statement(last);
        }
        for _ in 0..if block.is_some() { 1 } else { arms } {
            self.b.end();
        }
    }

    /// `continue` exits a block around the body, so the IR needs no other kind of jump.
    fn repeat(&mut self, repeated: &hir::Loop) {
        let outer = (self.frame.break_target, self.frame.continue_target);
        let marker = self.b.open(Op::Loop, repeated.hint, &[]);
        self.frame.break_target = marker;
        if repeated.test_first {
            self.loop_test(repeated.condition, marker);
        }
        if repeated.has_continue {
            self.frame.continue_target = self.b.open(Op::Block, Hint::None, &[]);
        }
        self.statement(repeated.body);
        if repeated.has_continue {
            self.b.end();
        }
        if let Some(step) = repeated.step {
            self.value(step);
        }
        if !repeated.test_first {
            self.loop_test(repeated.condition, marker);
        }
        self.b.end();
        (self.frame.break_target, self.frame.continue_target) = outer;
    }

    fn loop_test(&mut self, condition: Option<ExprId>, marker: Value) {
        if let Some(condition) = condition {
            let condition = self.value(condition);
            self.b.exit_unless(condition, marker);
        }
    }
}
