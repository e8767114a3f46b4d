//! Attributes, and what follows a declared name: semantics, registers and annotations.

use super::ast::*;
use super::{Host, Parser, names};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::base::token::TokenKind::*;

impl<H: Host> Parser<'_, H> {
    /// Any `[…]`, `[[…]]` and `layout(…)`.
    #[inline(always)]
    pub fn attributes(&mut self) -> Nodes {
        if self.at_attribute() { self.more_attributes(Nodes::EMPTY) } else { Nodes::EMPTY }
    }

    #[inline(always)]
    pub(super) fn at_attribute(&mut self) -> bool {
        let token = self.s().at.token;
        matches!(token.kind, OpenBracket) || matches!(token.name, names::LAYOUT) && self.at_layout()
    }

    /// Tells `layout(…) float x` from a call of a function with that name.
    fn at_layout(&mut self) -> bool {
        let syntax = self.s();
        matches!(syntax.peek(1).kind, OpenParen)
            && syntax
                .closing_paren(syntax.at.position + 1, false)
                .is_some_and(|close| matches!(syntax.tokens[close + 1].kind, Identifier))
    }

    pub(super) fn more_attributes(&mut self, earlier: Nodes) -> Nodes {
        let mark = self.s().pending.len;
        for index in 0..earlier.len {
            let item = self.s().item(earlier, index);
            self.s().pending.push(item);
        }
        while self.at_attribute() {
            if self.s().is(OpenBracket) { self.bracketed_attributes() } else { self.layout() }
        }
        self.s().close_list(mark)
    }

    fn bracketed_attributes(&mut self) {
        self.s().advance();
        let double = self.s().eat(OpenBracket);
        while !self.s().is(CloseBracket) {
            let loc = self.s().at.token.loc;
            let mut namespace = Name::EMPTY;
            let mut name = self.word();
            if self.s().eat(ColonColon) {
                namespace = name;
                name = self.word();
            }
            // A root signature is long, and means nothing to Vulkan.
            let syntax = self.s();
            if name == names::ROOT_SIGNATURE
                && syntax.is(OpenParen)
                && let Some(close) = syntax.closing_paren(syntax.at.position, false)
            {
                syntax.seek(close + 1);
            } else {
                self.attribute(namespace, name, loc);
            }
            if !self.s().eat(Comma) {
                break;
            }
        }
        self.expect(CloseBracket);
        if double {
            self.expect(CloseBracket);
        }
    }

    /// A name, even a reserved one.
    pub(super) fn word(&mut self) -> Name {
        let name = self.s().at.token.name;
        if !self.s().eat(Identifier) {
            self.expected("a name");
        }
        name
    }

    fn attribute(&mut self, namespace: Name, name: Name, loc: Loc) {
        let arguments = if self.s().is(OpenParen) { self.list(CloseParen) } else { Nodes::EMPTY };
        self.add_attribute(Attribute { namespace, name, arguments }, loc);
    }

    fn add_attribute(&mut self, attribute: Attribute, loc: Loc) {
        let syntax = self.s();
        let node = syntax.push(NodeKind::Attribute(syntax.attributes.len() as u32), loc);
        syntax.attributes.push(attribute);
        syntax.pending.push(node);
    }

    fn layout(&mut self) {
        self.s().advance();
        self.expect(OpenParen);
        while self.s().is(Identifier) {
            let loc = self.s().at.token.loc;
            let name = self.word();
            let mark = self.s().pending.len;
            if self.s().eat(Equal) {
                let value = self.conditional();
                self.s().pending.push(value);
            }
            let arguments = self.s().close_list(mark);
            self.add_attribute(Attribute { namespace: names::LAYOUT, name, arguments }, loc);
            if !self.s().eat(Comma) {
                break;
            }
        }
        self.expect(CloseParen);
    }

    pub(super) fn suffixes(&mut self) -> Nodes {
        let mark = self.s().pending.len;
        loop {
            match (self.s().at.token.kind, self.s().peek(1).kind) {
                (Colon, _) => self.colon_suffix(),
                (OpenBracket, OpenBracket) => self.bracketed_attributes(),
                (Less, _) => self.skip_annotations(),
                _ => return self.s().close_list(mark),
            }
        }
    }

    fn colon_suffix(&mut self) {
        self.s().advance();
        let token = self.s().at.token;
        let next = self.s().peek(1).kind;
        let is_name = matches!(token.kind, Identifier) && token.name != names::SIZEOF;
        let kind = match next {
            OpenParen if token.name == names::LAYOUT => return self.layout(),
            OpenParen if is_name => {
                self.s().advance();
                return self.attribute(Name::EMPTY, token.name, token.loc);
            }
            ColonColon | Plus | Minus | Star | Slash | Shl | Shr => {
                NodeKind::BitWidth(self.conditional())
            }
            _ if is_name => NodeKind::Semantic(self.word()),
            _ => NodeKind::BitWidth(self.conditional()),
        };
        let node = self.s().push(kind, token.loc);
        self.s().pending.push(node);
    }

    /// An effect's `< string name = "…"; >`, which means nothing to a shader.
    pub(super) fn skip_annotations(&mut self) {
        let mut depth = 0;
        loop {
            match self.s().at.token.kind {
                Less => depth += 1,
                Greater => depth -= 1,
                Shr => depth -= 2,
                End => return self.missing(Greater),
                _ => {}
            }
            self.s().advance();
            if depth <= 0 {
                return;
            }
        }
    }
}
