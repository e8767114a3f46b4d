//! Statements. Each adds what it becomes to `Sema::statements`.

mod repeat;
mod switch;

use super::{Sema, report};
use crate::base::limits;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, Hint, List, Stmt, StmtId, StmtKind};
use crate::syntax::ast::{NodeId, NodeKind, Nodes, Statement, StatementKind};
use crate::syntax::names;
use crate::types::TypeId;

/// What to restore at the end of a block.
#[derive(Clone, Copy)]
pub struct Block {
    outer: u32,
    scope: super::scope::ScopeId,
    mark: usize,
}

impl Sema<'_, '_> {
    #[inline(always)]
    pub fn add_stmt(&mut self, kind: StmtKind, loc: Loc) -> StmtId {
        let id = StmtId(self.program.stmts.len() as u32);
        self.program.stmts.push(Stmt { kind, loc });
        id
    }

    #[inline(always)]
    pub fn emit(&mut self, kind: StmtKind, loc: Loc) {
        let id = self.add_stmt(kind, loc);
        self.statements.push(id);
    }

    /// Counts one more open block, struct or namespace. The caller counts it down again.
    #[inline(always)]
    pub fn nest(&mut self) {
        self.nesting += 1;
        if self.nesting > limits::NESTING + 2 {
            self.stop(self.syntax.at.token.loc, "the nesting of blocks", limits::NESTING);
        }
    }

    #[inline(always)]
    pub fn open_block(&mut self) -> Block {
        let block =
            Block { outer: self.frame.block, scope: self.frame.scope, mark: self.statements.len };
        self.frame.block = self.scopes.local_count();
        block
    }

    pub fn close_list(&mut self, block: Block) -> List {
        self.scopes.drop_locals(self.frame.block);
        self.frame.block = block.outer;
        self.frame.scope = block.scope;
        let start = self.program.stmt_lists.len as u32;
        let len = (self.statements.len - block.mark) as u32;
        self.program.stmt_lists.take_from(&mut self.statements, block.mark);
        List { start, len }
    }

    /// The block's statements as one.
    pub fn close_block(&mut self, block: Block, loc: Loc) -> StmtId {
        match self.close_list(block) {
            List { start, len: 1 } => self.program.stmt_lists[start as usize],
            list => self.add_stmt(StmtKind::Block(list), loc),
        }
    }

    /// From `{` to `}`, in the block that is open. Returns the place of the `}`.
    pub fn braced_statements(&mut self) -> Loc {
        let open = self.syntax.at.token.loc;
        self.parser().expect(TokenKind::OpenBrace);
        self.nest();
        while !matches!(self.syntax.at.token.kind, TokenKind::CloseBrace | TokenKind::End)
            && !self.stopped
        {
            let start = self.syntax.at.position;
            let first = self.scopes.mark();
            self.statement();
            if self.syntax.failed() {
                self.scopes.spoil_last(first, true);
                self.syntax.recover(start);
            }
        }
        self.nesting -= 1;
        let close = self.syntax.at.token.loc;
        self.parser().close_brace(open);
        close
    }

    /// The body of a branch or loop, or a block within a block.
    pub fn substatement(&mut self) -> StmtId {
        let block = self.open_block();
        let loc = self.syntax.at.token.loc;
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

    #[inline(always)]
    pub fn statement(&mut self) {
        match self.parser().at_plain_variable() {
            true => self.typed_declaration(Nodes::EMPTY, false),
            false => self.other_statement(),
        }
    }

    fn other_statement(&mut self) {
        let Statement { kind, attributes, loc } = self.parser().statement();
        if let StatementKind::Declaration = kind {
            return self.declaration_after(attributes);
        }
        let hint = if attributes.len == 0 { Hint::None } else { self.hint(attributes) };
        match kind {
            StatementKind::Empty | StatementKind::Declaration => {}
            StatementKind::Expr(node) => {
                if let NodeKind::Binary(TokenKind::EqualEqual, ..) = self.syntax.node(node).kind {
                    self.warn(
                        report::UNUSED_COMPARISON,
                        loc,
                        "the result of this comparison is not used",
                    )
                    .help("`=` assigns");
                }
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

    pub fn hint(&mut self, attributes: Nodes) -> Hint {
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
                "allow_uav_condition" | "call" | "fallthrough" | "likely" | "unlikely" => {}
                _ => {
                    let message = format!("the attribute `{name}` means nothing on a statement");
                    self.warn(report::IGNORED_ATTRIBUTE, node.loc, message);
                }
            }
        }
        hint
    }

    /// An expression, or a variable's declaration, which is added to the open block.
    pub fn tested_value(&mut self) -> ExprId {
        if self.parser().at_declaration() {
            return self.tested_variable();
        }
        let node = self.parser().expression();
        self.expr(node)
    }

    pub fn parenthesized_value(&mut self) -> ExprId {
        let open = self.syntax.at.position;
        self.parser().expect(TokenKind::OpenParen);
        let value = self.tested_value();
        self.parser().close_paren(open, false);
        value
    }

    /// The arms of `else if` are gathered in a loop, so that their number is no matter of nesting.
    fn if_chain(&mut self, hint: Hint, loc: Loc) {
        let mut arms = Vec::new();
        let mut otherwise = None;
        let mut hint = hint;
        let mut loc = loc;
        let mut arm = loop {
            let block = self.open_block();
            let value = self.parenthesized_value();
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
            hint = self.hint(attributes);
            loc = self.syntax.at.token.loc;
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
            arm = outer;
            otherwise = Some(whole);
        }
    }

    fn return_statement(&mut self, value: Option<NodeId>, loc: Loc) {
        let Some(function) = self.frame.function else { return };
        let name = self.program.function(function).name;
        let result = self.program.function(function).result;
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
