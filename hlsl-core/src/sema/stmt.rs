//! Statements. Each adds what it becomes to `Sema::statements`.

use super::flow::Flow;
use super::scope::Entity;
use super::{Sema, report};
use crate::base::hash::FastMap;
use crate::base::limits;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, ExprKind, Hint, List, Loop, Stmt, StmtId, StmtKind};
use crate::syntax::ast::{NodeId, NodeKind, Nodes, Statement, StatementKind};
use crate::syntax::names;
use crate::types::eval::{self, UnaryOp};
use crate::types::{Scalar, TypeId};

/// What to restore at the end of a block.
#[derive(Clone, Copy)]
pub struct Block {
    outer: u32,
    scope: super::scope::ScopeId,
    mark: usize,
}

impl Sema<'_, '_> {
    #[inline(always)]
    fn add_stmt(&mut self, kind: StmtKind, loc: Loc) -> StmtId {
        let id = StmtId(self.program.stmts.len() as u32);
        self.program.stmts.push(Stmt { kind, loc });
        id
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, kind: StmtKind, loc: Loc) {
        let id = self.add_stmt(kind, loc);
        self.statements.push(id);
    }

    /// Counts one more open block, struct or namespace. The caller counts it down again.
    #[inline(always)]
    pub(super) fn nest(&mut self) {
        self.nesting += 1;
        if self.nesting > limits::NESTING + 2 {
            self.stop(self.syntax.at.token.loc, "the nesting of blocks", limits::NESTING);
        }
    }

    #[inline(always)]
    pub(super) fn open_block(&mut self) -> Block {
        let block =
            Block { outer: self.frame.block, scope: self.frame.scope, mark: self.statements.len() };
        self.frame.block = self.scopes.local_count();
        block
    }

    fn close_list(&mut self, block: Block) -> List {
        self.scopes.drop_locals(self.frame.block);
        (self.frame.block, self.frame.scope) = (block.outer, block.scope);
        let start = self.program.stmt_lists.len() as u32;
        let len = (self.statements.len() - block.mark) as u32;
        self.program.stmt_lists.extend_from_slice(&self.statements[block.mark..]);
        self.statements.truncate(block.mark);
        List { start, len }
    }

    /// The block's statements as one.
    pub(super) fn close_block(&mut self, block: Block, loc: Loc) -> StmtId {
        match self.close_list(block) {
            List { start, len: 1 } => self.program.stmt_lists[start as usize],
            list => self.add_stmt(StmtKind::Block(list), loc),
        }
    }

    /// From `{` to `}`, in the block that is open. Returns the place of the `}`.
    pub(super) fn braced_statements(&mut self) -> Loc {
        let open = self.syntax.at.token.loc;
        self.parser().expect(TokenKind::OpenBrace);
        self.nest();
        while !matches!(self.syntax.at.token.kind, TokenKind::CloseBrace | TokenKind::End)
            && !self.stopped
        {
            let start = self.syntax.at.position;
            self.statement();
            if self.syntax.failed() {
                self.syntax.recover(start);
            }
        }
        self.nesting -= 1;
        let close = self.syntax.at.token.loc;
        self.parser().close_brace(open);
        close
    }

    /// The body of a branch or loop, or a block within a block.
    fn substatement(&mut self) -> StmtId {
        let (block, loc) = (self.open_block(), self.syntax.at.token.loc);
        let selector = self.frame.flow.selector.take();
        if self.syntax.is(TokenKind::OpenBrace) {
            self.braced_statements();
        } else {
            self.nest();
            if !self.stopped {
                self.statement();
            }
            self.nesting -= 1;
        }
        self.frame.flow.selector = selector;
        self.close_block(block, loc)
    }

    fn statement(&mut self) {
        let Statement { kind, attributes, loc } = self.parser().statement();
        if let StatementKind::Declaration = kind {
            return self.declaration_after(attributes);
        }
        let hint = if attributes.len == 0 { Hint::None } else { self.hint(attributes) };
        match kind {
            StatementKind::Empty | StatementKind::Declaration => {}
            StatementKind::Expr(node) => {
                let value = self.expr(node);
                let value = self.discarded(value);
                self.emit(StmtKind::Expr(value), loc);
            }
            StatementKind::Block if self.frame.flow.selector.is_some() => self.block_of_cases(loc),
            StatementKind::Block => {
                let block = self.substatement();
                self.statements.push(block);
            }
            StatementKind::If => self.if_chain(hint, loc),
            StatementKind::Switch => self.switch(hint, loc),
            StatementKind::While | StatementKind::For | StatementKind::Do => {
                self.repetition(kind, hint, loc);
            }
            StatementKind::Case(value) => self.case(value, loc),
            StatementKind::Break if self.frame.flow.may_break => self.emit(StmtKind::Break, loc),
            StatementKind::Continue if self.frame.flow.loops > 0 => {
                self.frame.flow.has_continue = true;
                self.emit(StmtKind::Continue, loc);
            }
            StatementKind::Break => self.refuse(loc, "`break` is outside any loop or `switch`"),
            StatementKind::Continue => self.refuse(loc, "`continue` is outside any loop"),
            StatementKind::Discard => self.emit(StmtKind::Discard, loc),
            StatementKind::Return(value) => self.return_statement(value, loc),
        }
    }

    fn hint(&mut self, attributes: Nodes) -> Hint {
        let mut hint = Hint::None;
        for index in 0..attributes.len {
            let node = self.syntax.node(self.syntax.item(attributes, index));
            let NodeKind::Attribute(attribute) = node.kind else { continue };
            let name = self.text(self.syntax.attributes[attribute as usize].name);
            match name.to_ascii_lowercase().as_str() {
                "unroll" | "flatten" => hint = Hint::Expand,
                "branch" | "forcecase" | "loop" | "fastopt" | "dont_unroll" | "dont_flatten" => {
                    hint = Hint::Keep;
                }
                "allow_uav_condition" | "call" => {}
                _ => {
                    let message = format!("the attribute `{name}` means nothing on a statement");
                    self.warn(report::IGNORED_ATTRIBUTE, node.loc, message);
                }
            }
        }
        hint
    }

    /// An expression, or a variable's declaration, which is added to the open block.
    fn tested_value(&mut self) -> ExprId {
        if self.parser().at_declaration() {
            return self.tested_variable();
        }
        let node = self.parser().expression();
        self.expr(node)
    }

    fn parenthesized_value(&mut self) -> ExprId {
        let open = self.syntax.at.position;
        self.parser().expect(TokenKind::OpenParen);
        let value = self.tested_value();
        self.parser().close_paren(open, false);
        value
    }

    /// The arms of `else if` are gathered in a loop, so that their number is no matter of nesting.
    fn if_chain(&mut self, hint: Hint, loc: Loc) {
        let (mut arms, mut otherwise) = (Vec::new(), None);
        let (mut hint, mut loc) = (hint, loc);
        let mut arm = loop {
            let (block, value) = (self.open_block(), self.parenthesized_value());
            let arm = (block, self.condition(value), self.substatement(), hint, loc);
            if !self.syntax.eat_word(names::ELSE) {
                break arm;
            }
            let start = self.syntax.at;
            let attributes = self.parser().attributes();
            if self.stopped || !matches!(self.syntax.at.token.name, names::IF) {
                self.syntax.at = if self.syntax.failed() { self.syntax.at } else { start };
                otherwise = Some(self.substatement());
                break arm;
            }
            (hint, loc) = (self.hint(attributes), self.syntax.at.token.loc);
            self.syntax.advance();
            arms.push(arm);
            if arms.len() > limits::CHAIN {
                self.stop(loc, "the length of a chain of `else if`", limits::CHAIN);
            }
        };
        loop {
            let (block, condition, then, hint, loc) = arm;
            self.emit(StmtKind::If { condition, then, otherwise, hint }, loc);
            let whole = self.close_block(block, loc);
            let Some(outer) = arms.pop() else { return self.statements.push(whole) };
            (arm, otherwise) = (outer, Some(whole));
        }
    }

    fn switch(&mut self, hint: Hint, loc: Loc) {
        let (outer_block, value) = (self.open_block(), self.parenthesized_value());
        let value = self.operand(value);
        let (ty, value_loc) = (self.type_of(value), self.get(value).loc);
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
        let (outer, block) = (self.frame.flow, self.open_block());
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
    fn block_of_cases(&mut self, loc: Loc) {
        let block = self.open_block();
        self.braced_statements();
        let list = self.close_list(block);
        let inner = self.program.stmt_list(list);
        if inner.iter().any(|&id| matches!(self.program.stmt(id).kind, StmtKind::Case(_))) {
            self.statements.extend_from_slice(inner);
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

    fn case(&mut self, value: Option<NodeId>, loc: Loc) {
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

    fn repetition(&mut self, kind: StatementKind, hint: Hint, loc: Loc) {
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
        let (test_first, has_continue) =
            (!matches!(kind, StatementKind::Do), self.frame.flow.has_continue);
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
        if self.syntax.at.token.name.0.wrapping_sub(names::IF.0) <= names::DISCARD.0 - names::IF.0
            || self.syntax.is(TokenKind::OpenBrace)
        {
            return self.parser().expected("a declaration or an expression");
        }
        self.statement();
        // Before HLSL 2021 the variables belong to the block around the loop, where a later
        // declaration may hide them.
        if self.is_legacy() {
            for binding in &self.scopes.locals[self.frame.block as usize..] {
                if let Entity::Local(local) = binding.entity {
                    self.declarations.locals[local.0 as usize].outlives_loop = true;
                }
            }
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
        let (block, mut condition, mut step) = (self.open_block(), None, None);
        if !is_for || !self.syntax.is(TokenKind::Semicolon) {
            let value = if is_for { self.tested_value() } else { self.parenthesized_value() };
            condition = Some(self.condition(value));
        }
        // A variable that the condition declares is made anew at the start of each turn.
        if let Some(holds) = condition.take_if(|_| self.statements.len() > block.mark) {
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

    fn return_statement(&mut self, value: Option<NodeId>, loc: Loc) {
        let Some(function) = self.frame.function else { return };
        let (name, result) =
            (self.program.function(function).name, self.program.function(function).result);
        let value =
            match (value, result) {
                (None, TypeId::VOID | TypeId::ERROR) => None,
                (None, _) => Some(self.fail(
                    loc,
                    format!("`{}` must return a `{}`", self.text(name), self.show(result)),
                )),
                (Some(node), TypeId::VOID) => {
                    let value = self.expr(node);
                    if !matches!(self.type_of(value), TypeId::VOID | TypeId::ERROR) {
                        self.error(
                            loc,
                            format!("`{}` is `void`, so it returns no value", self.text(name)),
                        );
                    }
                    Some(value)
                }
                (Some(node), _) => Some(self.initializer(node, result)),
            };
        self.emit(StmtKind::Return(value), loc);
    }
}
