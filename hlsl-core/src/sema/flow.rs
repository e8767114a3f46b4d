//! Warnings about the paths through a function. They err on the side of silence.

use super::{Sema, report};
use crate::base::source::Loc;
use crate::builtins::Direction;
use crate::hir::{ExprId, ExprKind, FunctionId, LocalId, StmtId, StmtKind};
use crate::types::{Scalar, TypeId};

/// The statements that are open.
#[derive(Clone, Copy)]
pub struct Flow {
    pub loops: u16,
    pub may_break: bool,
    /// Whether the innermost loop has had a `continue`.
    pub has_continue: bool,
    /// The selector's type, directly within a `switch`.
    pub selector: Option<Scalar>,
}

impl Flow {
    pub const NONE: Flow = Flow { loops: 0, may_break: false, has_continue: false, selector: None };
}

/// How a local that starts without a value is first used.
#[derive(Clone, Copy)]
pub enum FirstUse {
    /// It has a value, or its first use gives it one.
    Harmless,
    /// With how many loops were open at its declaration.
    Unused(u16),
    /// With whether that is in a loop, where an earlier turn may have written it.
    Read(ExprId, bool),
}

impl Sema<'_, '_> {
    /// Runs at the end of a function. Its own locals are `first_local` and those after it.
    pub fn check_flow(&mut self, id: FunctionId, body: StmtId, first_local: u32, end: Loc) {
        let function = self.program.function(id);
        let name = function.name;
        let result = function.result;
        let count = function.params.len as usize;
        if !matches!(result, TypeId::VOID | TypeId::ERROR) && self.completes(body) {
            let message =
                format!("`{}` can reach its end without returning a value", self.text(name));
            self.warn(report::MISSING_RETURN, end, message);
        }
        let mut index = 0;
        while index < count {
            let param = self.program.param(id, index);
            index += 1;
            let local = *self.program.local(param.local);
            let first_use = self.declarations.locals[param.local.0 as usize].first_use;
            let param_id = param.local;
            if matches!(param.direction, Direction::Out)
                && !local.mutated
                && self.has_data(local.ty)
            {
                let message =
                    format!("the `out` parameter `{}` is never set", self.text(local.name));
                self.warn(report::UNSET_OUTPUT, local.loc, message);
            } else if let FirstUse::Read(read, in_loop) = first_use {
                self.warn_of_read(param_id, read, in_loop);
            }
        }
        let mut local = first_local as usize;
        while local < self.declarations.locals.len() {
            if let FirstUse::Read(read, in_loop) =
                self.declarations.locals.as_slice()[local].first_use
            {
                self.warn_of_read(LocalId(local as u32), read, in_loop);
            }
            local += 1;
        }
    }

    fn warn_of_read(&mut self, id: LocalId, read: ExprId, in_loop: bool) {
        self.declarations.locals[id.0 as usize].first_use = FirstUse::Harmless;
        let local = *self.program.local(id);
        if self.has_data(local.ty)
            && !(in_loop && self.declarations.locals[id.0 as usize].is_assigned)
        {
            let message = format!("`{}` is read before it is written", self.text(local.name));
            self.warn(report::UNINITIALIZED, self.get(read).loc, message)
                .note(local.loc, "declared here without a value");
        }
    }

    fn has_data(&self, ty: TypeId) -> bool {
        self.cx.types.scalar_count(ty) > 0 && !self.is_query(self.cx.types.innermost(ty))
    }

    /// Whether control can reach the end of a statement.
    fn completes(&self, mut id: StmtId) -> bool {
        loop {
            return match self.program.stmt(id).kind {
                StmtKind::Return(_) | StmtKind::Discard | StmtKind::Break | StmtKind::Continue => {
                    false
                }
                StmtKind::Block(list) => {
                    self.program.stmt_list(list).iter().rev().all(|&inner| self.completes(inner))
                }
                StmtKind::If { condition, then, otherwise, .. } => {
                    let holds = self.known(condition);
                    if holds != Some(false) && self.completes(then) {
                        return true;
                    }
                    match otherwise {
                        _ if holds == Some(true) => return false,
                        Some(otherwise) => id = otherwise,
                        None => return true,
                    }
                    continue;
                }
                StmtKind::Loop(inner) => {
                    let is_endless = inner.condition.is_none_or(|c| self.known(c) == Some(true));
                    let is_tested =
                        inner.test_first || inner.has_continue || self.completes(inner.body);
                    self.breaks(inner.body) || (is_tested && !is_endless)
                }
                StmtKind::Switch { body, .. } => {
                    self.switch_completes(self.program.stmt_list(body))
                }
                _ => true,
            };
        }
    }

    fn switch_completes(&self, body: &[StmtId]) -> bool {
        let kind = |id: &StmtId| self.program.stmt(*id).kind;
        let mut last_case =
            body.iter().rev().take_while(|id| !matches!(kind(id), StmtKind::Case(_)));
        !body.iter().any(|id| matches!(kind(id), StmtKind::Case(None)))
            || body.iter().any(|&id| self.breaks(id))
            || last_case.all(|&id| self.completes(id))
    }

    fn known(&self, condition: ExprId) -> Option<bool> {
        match self.get(condition).kind {
            ExprKind::Constant(bits) => Some(bits != 0),
            _ => None,
        }
    }

    /// Whether a statement holds a `break` of the loop or switch around it.
    fn breaks(&self, id: StmtId) -> bool {
        match self.program.stmt(id).kind {
            StmtKind::Break => true,
            StmtKind::Block(list) => self.program.stmt_list(list).iter().any(|&id| self.breaks(id)),
            StmtKind::If { then, otherwise, .. } => {
                self.breaks(then) || otherwise.is_some_and(|id| self.breaks(id))
            }
            _ => false,
        }
    }
}
