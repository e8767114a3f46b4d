//! Loops.

use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, ExprKind, Hint, Loop, StmtId, StmtKind};
use crate::sema::Sema;
use crate::sema::flow::Flow;
use crate::sema::scope::Entity;
use crate::syntax::ast::StatementKind;
use crate::syntax::names;
use crate::types::TypeId;
use crate::types::eval::UnaryOp;

impl Sema<'_, '_> {
    pub fn repetition(&mut self, kind: StatementKind, hint: Hint, loc: Loc) {
        let open = self.syntax.at.position;
        let block = self.open_block();
        if let StatementKind::For = kind {
            self.for_initializer();
        }
        let outer = self.frame.flow;
        self.frame.flow =
            Flow { loops: outer.loops + 1, may_break: true, has_continue: false, selector: None };
        let (condition, step, body) = match kind {
            StatementKind::Do => self.do_loop(),
            _ => self.tested_loop(matches!(kind, StatementKind::For), open, loc),
        };
        let test_first = !matches!(kind, StatementKind::Do);
        let has_continue = self.frame.flow.has_continue;
        self.frame.flow = outer;
        self.emit(
            StmtKind::Loop(Loop { condition, step, body, test_first, has_continue, hint }),
            loc,
        );
        let whole = self.close_block(block, loc);
        self.statements.push(whole);
    }

    fn for_initializer(&mut self) {
        self.parser().expect(TokenKind::OpenParen);
        if names::starts_statement(self.syntax.at.token.name)
            || self.syntax.is(TokenKind::OpenBrace)
        {
            return self.parser().expected("a declaration or an expression");
        }
        self.statement();
        for binding in self.scopes.locals_from(self.frame.block) {
            if let Entity::Local(local) = binding.entity {
                self.declarations.locals[local.0 as usize].is_of_loop = true;
            }
        }
        // Before HLSL 2021 the variables belong to the block around the loop, where a later
        // declaration may hide them.
        if self.is_legacy() {
            self.frame.block = self.scopes.local_count();
        }
    }

    fn do_loop(&mut self) -> (Option<ExprId>, Option<ExprId>, StmtId) {
        let body = self.substatement();
        if !self.syntax.eat_word(names::WHILE) {
            self.parser().expected("`while`");
        }
        let open = self.syntax.at.position;
        self.parser().expect(TokenKind::OpenParen);
        let node = self.parser().expression();
        let value = self.expr(node);
        self.parser().close_paren(open, false);
        self.parser().semicolon();
        (Some(self.condition(value)), None, body)
    }

    fn tested_loop(
        &mut self,
        is_for: bool,
        open: usize,
        loc: Loc,
    ) -> (Option<ExprId>, Option<ExprId>, StmtId) {
        let block = self.open_block();
        let mut condition = None;
        let mut step = None;
        if !is_for || !self.syntax.is(TokenKind::Semicolon) {
            let value = if is_for { self.tested_value() } else { self.parenthesized_value() };
            condition = Some(self.condition(value));
        }
        // A variable that the condition declares is made anew at the start of each turn.
        if let Some(holds) = condition.take_if(|_| self.statements.len > block.mark) {
            let condition = self.push(ExprKind::Unary(UnaryOp::Not, holds), TypeId::BOOL, loc);
            let then = self.add_stmt(StmtKind::Break, loc);
            self.emit(StmtKind::If { condition, then, otherwise: None, hint: Hint::None }, loc);
        }
        if is_for {
            self.parser().expect(TokenKind::Semicolon);
            if !self.syntax.is(TokenKind::CloseParen) {
                let node = self.parser().expression();
                let value = self.expr(node);
                step = Some(self.discarded(value));
            }
            self.parser().close_paren(open, true);
        }
        let body = self.substatement();
        self.statements.push(body);
        (condition, step, self.close_block(block, loc))
    }
}
