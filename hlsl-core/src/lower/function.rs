//! Function bodies.

use super::Lowerer;
use crate::builtins::Direction;
use crate::hir::{self, Attribute, StmtId, StmtKind};
use crate::ir::{self, Hint, Op, Value};
use crate::types::TypeId;

/// Where the function being lowered keeps its object and result, and where its jumps go.
pub(super) struct Frame {
    pub this: Value,
    /// The variable that `return` writes, and the block that it exits.
    pub result: Value,
    pub body: Value,
    pub break_target: Value,
    pub continue_target: Value,
}

impl Default for Frame {
    fn default() -> Self {
        let none = Value::NONE;
        Frame { this: none, result: none, body: none, break_target: none, continue_target: none }
    }
}

impl Lowerer<'_, '_> {
    /// The IR function for `source`, which [`Self::finish`] will define. It takes a pointer to the
    /// object if it is a method, a value for each `in` parameter and a pointer for each other one.
    pub fn function(&mut self, source: hir::FunctionId) -> ir::FunctionId {
        *self.functions.get_or_insert_with(source, || {
            let target = self.b.module.declare_function(self.hir.function(source).name);
            self.pending.push((source, target));
            target
        })
    }

    pub(super) fn define(&mut self, source: hir::FunctionId, target: ir::FunctionId) {
        let function = self.hir.function(source);
        let outer = self.b.begin_function();
        self.b.loc = function.loc;
        self.frame = Frame::default();
        self.enter_function(Some(source));
        if let Some(ty) = function.this {
            self.frame.this = self.b.this_param(ty);
            let name = self.b.cx.names.intern("this");
            self.describe(name, ty, function.loc, self.frame.this, None);
        }
        for (position, param) in (1..).zip(self.hir.params(function)) {
            let local = self.hir.local(param.local);
            let value = self.b.param(local.ty);
            self.b.module.name(value, local.name);
            match param.direction {
                Direction::In => self.bind(param.local, value),
                Direction::Out | Direction::InOut => self.set_local(param.local, value, true),
            }
            self.describe_local(
                param.local,
                self.shared.locals[param.local.0 as usize].0,
                Some(position),
            );
        }
        let mut result = match function.body {
            Some(body) => self.function_body(body, function.result),
            None => Value::NONE,
        };
        if function.annotations.has(&Attribute::Precise) && !result.is_none() {
            result = self.b.precise(result);
        }
        self.b.end_function(target, result, outer);
        self.b.module[target].is_noinline = function.annotations.has(&Attribute::NoInline);
        self.enter_function(None);
    }

    /// Most functions return only at their end, and need neither a block nor a variable for it.
    fn function_body(&mut self, body: StmtId, result: TypeId) -> Value {
        let statements = match self.hir.stmt(body).kind {
            StmtKind::Block(list) => self.hir.stmt_list(list),
            _ => std::slice::from_ref(&body),
        };
        if let Some((&last, before)) = statements.split_last()
            && let StmtKind::Return(value) = self.hir.stmt(last).kind
            && !before.iter().any(|&statement| self.returns(statement))
        {
            before.iter().for_each(|&statement| self.statement(statement));
            return value.map_or(Value::NONE, |value| self.value(value));
        }
        if result != TypeId::VOID {
            self.frame.result = self.b.variable(result);
        }
        let needs_block = self.returns(body);
        if needs_block {
            self.frame.body = self.b.open(Op::Block, Hint::None, &[]);
        }
        self.statement(body);
        if needs_block {
            self.b.end();
        }
        if result == TypeId::VOID { Value::NONE } else { self.b.load(self.frame.result) }
    }

    /// Whether there is a `return` anywhere in a statement.
    fn returns(&self, statement: StmtId) -> bool {
        match self.hir.stmt(statement).kind {
            StmtKind::Return(_) => true,
            StmtKind::Block(list) | StmtKind::Switch { body: list, .. } => {
                self.hir.stmt_list(list).iter().any(|&inner| self.returns(inner))
            }
            StmtKind::If { then, otherwise, .. } => {
                self.returns(then) || otherwise.is_some_and(|inner| self.returns(inner))
            }
            StmtKind::Loop(repeated) => self.returns(repeated.body),
            _ => false,
        }
    }

    /// Gives a local its first value.
    pub(super) fn bind(&mut self, id: hir::LocalId, mut value: Value) {
        let local = self.hir.local(id);
        if local.precise {
            value = self.b.precise(value);
        }
        self.b.module.name(value, local.name);
        self.set_local(id, value, false);
        if local.mutated {
            let pointer = self.declare(id);
            self.b.store(pointer, value);
        }
    }

    /// Makes a variable for a local.
    pub(super) fn declare(&mut self, id: hir::LocalId) -> Value {
        let local = self.hir.local(id);
        let pointer = self.b.variable(local.ty);
        self.b.module.name(pointer, local.name);
        self.set_local(id, pointer, true);
        pointer
    }

    fn set_local(&mut self, id: hir::LocalId, value: Value, is_pointer: bool) {
        self.shared.locals[id.0 as usize] = (value, is_pointer);
        self.shared.set_locals.push(id.0);
    }
}
