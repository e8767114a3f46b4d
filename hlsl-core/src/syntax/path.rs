//! Paths, template arguments and the names of types.

use super::ast::{NodeId, NodeKind, Nodes};
use super::{Host, Meaning, Parser, Syntax, names};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::token::TokenKind::*;

impl Syntax {
    /// The position after the `>` that matches the `<` at `open`, if these can be arguments.
    pub(super) fn after_angles(&self, open: usize) -> Option<usize> {
        let mut angles = 0;
        let mut brackets = 0;
        for position in open..self.end.min(open + 16 * limits::NESTING) {
            match self.tokens[position].kind {
                OpenParen | OpenBracket => brackets += 1,
                CloseParen | CloseBracket if brackets > 0 => brackets -= 1,
                CloseParen | CloseBracket | Semicolon | OpenBrace | CloseBrace => return None,
                _ if brackets > 0 => {}
                Less => angles += 1,
                Greater => angles -= 1,
                Shr => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(position + 1);
            }
        }
        None
    }

    /// Whether the next token is a modifier here.
    #[inline(always)]
    pub(super) fn at_modifier(&self) -> bool {
        let name = self.at.token.name;
        names::is_modifier(name) && (names::is_reserved(name) || self.precedes_type())
    }

    /// Tells `point float4 p` from `point p`.
    fn precedes_type(&self) -> bool {
        // No type has this name, so it may also stand after one, or before an attribute.
        if self.at.token.name.0 == names::GLOBALLYCOHERENT.0 {
            return matches!(
                (self.peek(1).kind, self.peek(2).kind),
                (Identifier | ColonColon, _) | (OpenBracket, OpenBracket)
            );
        }
        matches!(self.peek(1).kind, Identifier)
            && (names::is_reserved(self.peek(1).name)
                || matches!(self.peek(2).kind, Identifier | Less | ColonColon))
    }
}

impl<H: Host> Parser<'_, H> {
    /// Where only a type can stand, every `<` opens template arguments.
    pub fn path(&mut self, is_type: bool) -> NodeId {
        let loc = self.s().at.token.loc;
        let kind =
            if self.s().is(ColonColon) { NodeKind::Root } else { NodeKind::Name(self.segment()) };
        let first = self.s().push(kind, loc);
        match self.s().at.token.kind {
            Less | ColonColon => self.rest_of_path(first, is_type),
            _ => first,
        }
    }

    pub(super) fn rest_of_path(&mut self, first: NodeId, is_type: bool) -> NodeId {
        let mut path = first;
        let mut last = first;
        let mut is_template = is_type;
        for _ in 0..limits::NESTING {
            if self.s().is(Less) && (is_template || self.takes_arguments(path)) {
                let arguments = self.template_arguments();
                let node = &mut self.s().nodes[last.0 as usize];
                if let NodeKind::Name(name) = node.kind {
                    node.kind = NodeKind::Template(name, arguments);
                }
            }
            if !self.s().eat(ColonColon) {
                return path;
            }
            is_template = self.s().eat_word(names::TEMPLATE) || is_type;
            let loc = self.s().at.token.loc;
            let name = self.segment();
            last = self.s().push(NodeKind::Name(name), loc);
            path = self.s().push(NodeKind::Scoped(path, last), loc);
        }
        self.past_limit("the length of a path", limits::NESTING);
        NodeId::ERROR
    }

    fn takes_arguments(&mut self, path: NodeId) -> bool {
        match self.0.meaning(path) {
            Meaning::Type | Meaning::Callable => true,
            Meaning::Value => false,
            // An error either way; this picks the reading that gives no second one.
            Meaning::Unknown => {
                let syntax = self.s();
                syntax.after_angles(syntax.at.position).is_some_and(|after| {
                    matches!(syntax.tokens[after].kind, OpenParen | ColonColon | Identifier)
                })
            }
        }
    }

    /// A name, or `operator` with its symbol as one name.
    #[inline(always)]
    fn segment(&mut self) -> Name {
        if self.s().eat_word(names::OPERATOR) { self.operator() } else { self.identifier() }
    }

    fn operator(&mut self) -> Name {
        self.s().declares_operators = true;
        let kind = self.s().at.token.kind;
        let closer = match kind {
            OpenParen => Some(CloseParen),
            OpenBracket => Some(CloseBracket),
            _ if matches!(kind, Comma) || kind as u8 >= Plus as u8 => None,
            _ => {
                self.expected("an operator that can be overloaded");
                return Name::EMPTY;
            }
        };
        self.s().advance();
        if let Some(closer) = closer {
            self.expect(closer);
        }
        self.0.intern(&format!(
            "operator{}{}",
            kind.spelling(),
            closer.map_or("", |kind| kind.spelling())
        ))
    }

    /// From `<` to `>`.
    pub(super) fn template_arguments(&mut self) -> Nodes {
        self.s().advance();
        let outer = self.enter(true);
        let mark = self.s().pending.len;
        while !matches!(self.s().at.token.kind, Greater | Shr) {
            let argument = self.template_argument();
            self.s().pending.push(argument);
            if !self.s().eat(Comma) {
                break;
            }
        }
        self.leave(outer);
        self.close_angle();
        self.s().close_list(mark)
    }

    pub(super) fn template_argument(&mut self) -> NodeId {
        let argument = self.conditional();
        let loc = self.s().node(argument).loc;
        match self.modifiers() {
            0 => argument,
            modifiers => self.s().push(NodeKind::Modified(argument, modifiers as u32), loc),
        }
    }

    /// Takes `>`, or the first half of `>>`.
    pub fn close_angle(&mut self) {
        match self.s().at.token.kind {
            Shr => self.s().at.token.kind = Greater,
            _ => self.expect(Greater),
        }
    }

    #[inline(always)]
    pub(super) fn modifiers(&mut self) -> u64 {
        let syntax = self.s();
        let mut modifiers = 0;
        while syntax.at_modifier() {
            modifiers |= names::bit(syntax.at.token.name);
            syntax.advance();
        }
        modifiers
    }

    /// A type with its modifiers, but without dimensions.
    pub fn type_name(&mut self) -> NodeId {
        let loc = self.s().at.token.loc;
        let mut modifiers = self.modifiers();
        while names::is_modifier(self.s().at.token.name)
            && matches!(self.s().peek(1).kind, Identifier)
        {
            modifiers |= names::bit(self.s().at.token.name);
            self.s().advance();
            modifiers |= self.modifiers();
        }
        let base = self.base_type(modifiers);
        modifiers |= self.modifiers();
        self.s().push(NodeKind::Modified(base, modifiers as u32), loc)
    }

    /// A type with its modifiers and dimensions.
    pub fn full_type(&mut self) -> NodeId {
        let mut ty = self.type_name();
        while self.s().is(OpenBracket) {
            let loc = self.s().at.token.loc;
            let height = self.s().at.height;
            let length = self.subscript();
            ty = self.join(NodeKind::Index(ty, length), loc, height);
        }
        ty
    }

    /// What follows the modifiers of a type.
    pub(super) fn base_type(&mut self, modifiers: u64) -> NodeId {
        let token = self.s().at.token;
        if modifiers & names::bit(names::UNSIGNED) != 0 && !self.at_type() {
            return self.s().push(NodeKind::Name(names::INT), token.loc);
        }
        match token.name {
            names::STRUCT | names::CLASS
                if !matches!(self.s().peek(2).kind, Less | ColonColon)
                    && matches!(self.s().peek(1).kind, Identifier) =>
            {
                self.s().advance();
                let loc = self.s().at.token.loc;
                let name = self.identifier();
                return self.s().push(NodeKind::Elaborated(name), loc);
            }
            names::STRUCT | names::CLASS | names::ENUM | names::TYPENAME => self.s().advance(),
            names::DECLTYPE | names::C_DECLTYPE if matches!(self.s().peek(1).kind, OpenParen) => {
                self.s().advance();
                let operand = self.parenthesized();
                let ty = self.s().push(NodeKind::Decltype(operand), token.loc);
                return self.rest_of_path(ty, true);
            }
            name if names::is_reserved(name) || !matches!(token.kind, Identifier | ColonColon) => {
                self.expected("a type");
                return NodeId::ERROR;
            }
            _ => {}
        }
        self.path(true)
    }

    fn at_type(&mut self) -> bool {
        let token = self.s().at.token;
        let node = self.s().push(NodeKind::Name(token.name), token.loc);
        matches!(token.kind, Identifier) && matches!(self.0.meaning(node), Meaning::Type)
    }
}
