//! The starts of statements.

use super::ast::{NodeKind, Statement, StatementKind};
use super::{Host, Meaning, Parser, names};
use crate::base::token::TokenKind::*;

impl<H: Host> Parser<'_, H> {
    pub fn statement(&mut self) -> Statement {
        let attributes = self.attributes();
        let token = self.s().at.token;
        let kind = match token.kind {
            OpenBrace => StatementKind::Block,
            Semicolon => {
                self.s().advance();
                StatementKind::Empty
            }
            Identifier if names::starts_statement(token.name) => self.keyword_statement(),
            _ if self.at_declaration() => StatementKind::Declaration,
            _ => {
                let expression = self.expression();
                self.semicolon();
                StatementKind::Expr(expression)
            }
        };
        Statement { kind, attributes, loc: token.loc }
    }

    fn keyword_statement(&mut self) -> StatementKind {
        let token = self.s().at.token;
        self.s().advance();
        let kind = match token.name {
            names::IF => return StatementKind::If,
            names::FOR => return StatementKind::For,
            names::WHILE => return StatementKind::While,
            names::DO => return StatementKind::Do,
            names::SWITCH => return StatementKind::Switch,
            names::CASE | names::DEFAULT => {
                let value = (token.name == names::CASE).then(|| self.conditional());
                self.expect(Colon);
                return StatementKind::Case(value);
            }
            names::BREAK => StatementKind::Break,
            names::CONTINUE => StatementKind::Continue,
            names::DISCARD => StatementKind::Discard,
            names::RETURN => StatementKind::Return(match self.s().at.token.kind {
                Semicolon => None,
                OpenBrace => Some(self.initializer()),
                _ => Some(self.expression()),
            }),
            _ => {
                self.0.report(token.loc, "this `else` has no `if`".to_owned());
                return StatementKind::Empty;
            }
        };
        self.semicolon();
        kind
    }

    /// Whether `Type name =` stands here, as in most declarations.
    #[inline(always)]
    pub fn at_plain_variable(&mut self) -> bool {
        let syntax = self.s();
        matches!(syntax.peek(1).kind, Identifier)
            && matches!(syntax.peek(2).kind, Equal)
            && syntax.is(Identifier)
            && syntax.at.token.name.0 > names::DECLTYPE.0
    }

    /// Whether a declaration starts here, rather than an expression.
    pub fn at_declaration(&mut self) -> bool {
        let token = self.s().at.token;
        let next = self.s().peek(1).kind;
        match (token.kind, token.name, next) {
            (Identifier, names::TRUE | names::FALSE | names::THIS | names::SIZEOF, _) => false,
            (Identifier, names::OPERATOR | names::STATIC_CAST, _) => false,
            (Identifier, names::STATIC_ASSERT | names::DECLTYPE | names::C_DECLTYPE, OpenParen) => {
                true
            }
            (Identifier, name, _) if names::is_reserved(name) => true,
            (Identifier, _, Identifier) => {
                // In `a b = c` with a variable `a`, a semicolon or an operator is missing.
                let syntax = self.s();
                matches!(syntax.peek(2).kind, Equal | Semicolon | Comma | Identifier) || {
                    let node = syntax.push(NodeKind::Name(token.name), token.loc);
                    !matches!(self.0.meaning(node), Meaning::Value)
                }
            }
            (Identifier, _, Amp | Star) => {
                let node = self.s().push(NodeKind::Name(token.name), token.loc);
                matches!(self.0.meaning(node), Meaning::Type)
            }
            (Identifier, _, Less | ColonColon) | (ColonColon, ..) => self.at_path_and_name(),
            _ => false,
        }
    }

    fn at_path_and_name(&mut self) -> bool {
        let start = self.s().at;
        self.path(false);
        let found = self.s().is(Identifier);
        if !self.s().failed() {
            self.s().at = start;
        }
        found
    }
}
