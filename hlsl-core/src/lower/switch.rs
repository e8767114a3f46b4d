//! `switch`. The IR's cases never fall through, as WGSL's cannot, so labels
//! joined by fall-through share one case, in which each stretch runs under a test of the selector.

use super::Lowerer;
use crate::base::lists::CollectVec;

use crate::hir::{ExprId, Hint, StmtId, StmtKind};
use crate::ir::{Op, Value};
use crate::target::Rewrite;
use crate::types::eval::{BinaryOp, UnaryOp};

/// Adjacent labels and the statements up to the next label.
#[derive(Default)]
struct Stretch<'a> {
    constants: Vec<Value>,
    is_default: bool,
    body: &'a [StmtId],
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn switch(&mut self, selector: ExprId, body: &'a [StmtId], hint: Hint) {
        let mut selector = self.value(selector);
        // A local declared under one label is still in scope under the next.
        let site = self.enter_block(self.b.loc);
        self.hoist_locals(body);
        let mut stretches = self.stretches(selector, body);
        if self.b.cx.target.rewrites(Rewrite::WordSwitches)
            && self.b.ty(selector).element().bits() == 64
        {
            selector = self.number_labels(selector, &mut stretches);
        }
        let mut chains = stretches
            .split_inclusive(|stretch| stretch.body.last().is_some_and(|&last| self.jumps(last)))
            .collect_vec();
        let default =
            chains.iter().position(|chain| chain.iter().any(|stretch| stretch.is_default));
        let default = default.map_or(&[][..], |index| chains.remove(index));

        let outer = self.frame.break_target;
        self.frame.break_target = self.b.open(Op::Switch, hint, &[selector]);
        for chain in chains {
            let constants =
                chain.iter().flat_map(|stretch| stretch.constants.iter().copied()).collect_vec();
            self.b.begin_case(&constants);
            self.chain(selector, chain);
        }
        self.b.begin_case(&[]);
        self.chain(selector, default);
        self.b.end();
        self.frame.break_target = outer;
        self.b.module.set_site(site);
    }

    /// Gives each label a number, and returns that of the selector.
    fn number_labels(&mut self, selector: Value, stretches: &mut [Stretch]) -> Value {
        let mut found = self.b.uint(0);
        let labels = stretches.iter_mut().flat_map(|stretch| &mut stretch.constants);
        for (number, label) in (1..).zip(labels) {
            let matches = self.b.binary(BinaryOp::Eq, selector, *label);
            *label = self.b.uint(number);
            found = self.b.select(matches, *label, found);
        }
        found
    }

    fn hoist_locals(&mut self, body: &[StmtId]) {
        for &statement in body {
            match self.hir.stmt(statement).kind {
                StmtKind::Let(local, _) => {
                    let pointer = self.declare(local);
                    self.describe_local(local, pointer, None);
                }
                StmtKind::Block(list) if self.only_declares(statement) => {
                    self.hoist_locals(self.hir.stmt_list(list))
                }
                _ => {}
            }
        }
    }

    /// Whether this may be `int a, b;`, whose locals outlive the block that groups them.
    pub(super) fn only_declares(&self, statement: StmtId) -> bool {
        match self.hir.stmt(statement).kind {
            StmtKind::Block(list) => {
                self.hir.stmt_list(list).iter().all(|&inner| self.only_declares(inner))
            }
            kind => matches!(kind, StmtKind::Let(..) | StmtKind::Static(_)),
        }
    }

    /// What stands before the first label never runs.
    fn stretches(&mut self, selector: Value, body: &'a [StmtId]) -> Vec<Stretch<'a>> {
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut first = 0;
        for (at, &statement) in body.iter().enumerate() {
            let StmtKind::Case(label) = self.hir.stmt(statement).kind else {
                if let Some(stretch) = stretches.last_mut() {
                    stretch.body = &body[first..=at];
                }
                continue;
            };
            let mut stretch = stretches.pop_if(|last| last.body.is_empty()).unwrap_or_default();
            match label {
                Some(bits) => stretch.constants.push(self.b.bits(self.b.ty(selector), bits)),
                None => stretch.is_default = true,
            }
            stretches.push(stretch);
            first = at + 1;
        }
        stretches
    }

    /// Whether control surely does not run off the end of a statement.
    fn jumps(&self, statement: StmtId) -> bool {
        match self.hir.stmt(statement).kind {
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => true,
            StmtKind::Block(list) => {
                self.hir.stmt_list(list).last().is_some_and(|&last| self.jumps(last))
            }
            StmtKind::If { then, otherwise: Some(otherwise), .. } => {
                self.jumps(then) && self.jumps(otherwise)
            }
            _ => false,
        }
    }

    fn chain(&mut self, selector: Value, chain: &[Stretch]) {
        let Some((last, before)) = chain.split_last() else { return };
        let guards = self.guards(selector, chain);
        for (stretch, guard) in before.iter().zip(guards) {
            self.b.begin_if(guard);
            stretch.body.iter().for_each(|&statement| self.case_statement(statement));
            self.b.end();
        }
        last.body.iter().for_each(|&statement| self.case_statement(statement));
    }

    /// For each stretch but the last, whether the chain is entered at or before it. From the default
    /// on, that is so unless the selector names a later one.
    fn guards(&mut self, selector: Value, chain: &[Stretch]) -> Vec<Value> {
        let count = chain.len() - 1;
        let default = chain.iter().position(|stretch| stretch.is_default).unwrap_or(count);
        let mut guards = vec![Value::NONE; count];
        let mut named = self.b.bool(false);
        for index in 0..default {
            named = self.or_matches(named, selector, &chain[index]);
            guards[index] = named;
        }
        named = self.b.bool(false);
        for index in (default..count).rev() {
            named = self.or_matches(named, selector, &chain[index + 1]);
            guards[index] = self.b.unary(UnaryOp::Not, named);
        }
        guards
    }

    fn or_matches(&mut self, so_far: Value, selector: Value, stretch: &Stretch) -> Value {
        stretch.constants.iter().fold(so_far, |so_far, &constant| {
            let equal = self.b.binary(BinaryOp::Eq, selector, constant);
            self.b.binary(BinaryOp::Or, so_far, equal)
        })
    }

    fn case_statement(&mut self, statement: StmtId) {
        match self.hir.stmt(statement).kind {
            StmtKind::Let(local, Some(init)) => self.initialize(local, init),
            StmtKind::Let(_, None) => {}
            StmtKind::Block(list) if self.only_declares(statement) => {
                self.hir.stmt_list(list).iter().for_each(|&inner| self.case_statement(inner));
            }
            _ => self.statement(statement),
        }
    }
}
