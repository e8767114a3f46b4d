//! `switch` and its labels.

use crate::base::hash::FastMap;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{Hint, List, StmtKind};
use crate::sema::Sema;
use crate::sema::flow::Flow;
use crate::syntax::ast::NodeId;
use crate::syntax::names;
use crate::types::eval::{self};
use crate::types::{Scalar, TypeId};

impl Sema<'_, '_> {
    pub fn switch(&mut self, hint: Hint, loc: Loc) {
        let outer_block = self.open_block();
        let value = self.parenthesized_value();
        let value = self.as_number(value);
        let ty = self.type_of(value);
        let value_loc = self.get(value).loc;
        let scalar = match ty.is_numeric().then(|| ty.element()) {
            Some(Scalar::LiteralInt) => self.default_scalar(value),
            Some(scalar @ (Scalar::I64 | Scalar::U64 | Scalar::U32)) => scalar,
            _ => Scalar::I32,
        };
        let is_scalar = ty.is_numeric() && ty.components() == 1;
        let selector = if is_scalar || ty == TypeId::ERROR {
            self.convert(value, TypeId::scalar(scalar))
        } else {
            self.fail(value_loc, format!("`switch` needs an integer, not `{}`", self.show(ty)))
        };
        let outer = self.frame.flow;
        let block = self.open_block();
        self.frame.flow = Flow { may_break: true, selector: Some(scalar), ..outer };
        if self.syntax.is(TokenKind::OpenBrace) {
            self.braced_statements();
        } else {
            self.unbraced_cases();
        }
        self.frame.flow = Flow { has_continue: self.frame.flow.has_continue, ..outer };
        let body = self.close_list(block);
        self.check_labels(body);
        self.emit(StmtKind::Switch { selector, body, hint }, loc);
        let whole = self.close_block(outer_block, loc);
        self.statements.push(whole);
    }

    /// A block directly in a `switch`. If it holds labels, its statements join those around it.
    pub fn block_of_cases(&mut self, loc: Loc) {
        let block = self.open_block();
        self.braced_statements();
        let list = self.close_list(block);
        let inner = self.program.stmt_list(list);
        if inner.iter().any(|&id| matches!(self.program.stmt(id).kind, StmtKind::Case(_))) {
            self.statements.extend(inner);
        } else {
            self.emit(StmtKind::Block(list), loc);
        }
    }

    /// `switch (x) case 1: statement`.
    fn unbraced_cases(&mut self) {
        self.nest();
        let mut is_label = true;
        while is_label && !self.stopped {
            is_label = matches!(self.syntax.at.token.name, names::CASE | names::DEFAULT);
            self.statement();
        }
        self.nesting -= 1;
    }

    fn check_labels(&mut self, body: List) {
        let mut seen = FastMap::default();
        for index in body.start..body.start + body.len {
            let stmt = *self.program.stmt(self.program.stmt_lists[index as usize]);
            if let StmtKind::Case(label) = stmt.kind
                && let Some(first) = seen.insert(label, stmt.loc)
            {
                self.error(stmt.loc, "this `switch` has the same label twice")
                    .note(first, "first used here");
            }
        }
    }

    pub fn case(&mut self, value: Option<NodeId>, loc: Loc) {
        let Some(scalar) = self.frame.flow.selector else {
            self.error(loc, "a label must stand in a `switch`, and in no branch or loop within it");
            return;
        };
        match value.map(|value| self.integer_constant(value, "a `case` label")) {
            Some(None) => {}
            label => {
                let label = label.flatten().map(|value| eval::from_i64(scalar, value));
                self.emit(StmtKind::Case(label), loc);
            }
        }
    }
}
