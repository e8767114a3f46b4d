//! The pieces of declarations.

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
    fn at_attribute(&mut self) -> bool {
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

    fn more_attributes(&mut self, earlier: Nodes) -> Nodes {
        let mark = self.s().pending.len();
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
            let (loc, mut namespace) = (self.s().at.token.loc, Name::EMPTY);
            let mut name = self.word();
            if self.s().eat(ColonColon) {
                (namespace, name) = (name, self.word());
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
    fn word(&mut self) -> Name {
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
            let (loc, name, mark) = (self.s().at.token.loc, self.word(), self.s().pending.len());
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

    pub fn specifiers(&mut self, mut attributes: Nodes) -> Specifiers {
        let loc = self.s().at.token.loc;
        let mut modifiers = self.modifiers();
        while self.at_attribute() {
            attributes = self.more_attributes(attributes);
            modifiers |= self.modifiers();
        }
        let token = self.s().at.token;
        if token.name.0 <= names::INTERFACE.0 && self.at_definition() {
            let ty = self.s().push(NodeKind::Definition, token.loc);
            return Specifiers { attributes, modifiers, ty, loc };
        }
        let ty = self.base_type(modifiers);
        Specifiers { attributes, modifiers: modifiers | self.modifiers(), ty, loc }
    }

    /// Tells `struct S {` and `struct S;` from `struct S s`.
    fn at_definition(&mut self) -> bool {
        let syntax = self.s();
        let (next, after) = (*syntax.peek(1), syntax.peek(2).kind);
        match syntax.at.token.name {
            names::CBUFFER | names::TBUFFER => matches!(next.kind, Identifier | OpenBrace | Colon),
            names::INTERFACE => matches!((next.kind, after), (Identifier, OpenBrace | Colon)),
            names::STRUCT | names::CLASS | names::ENUM => {
                let mut position = syntax.at.position + 2;
                while matches!(next.kind, Identifier) && !names::is_reserved(next.name) {
                    position = match syntax.tokens[position].kind {
                        ColonColon if position + 2 <= syntax.end => position + 2,
                        Less => syntax.after_angles(position).unwrap_or(syntax.end),
                        kind => return !matches!(kind, Identifier | Comma | CloseParen),
                    };
                }
                true
            }
            _ => false,
        }
    }

    /// The keyword and name of a definition. Its attributes are the declarator's suffixes.
    pub fn head(&mut self) -> Head {
        let token = self.s().at.token;
        self.s().advance();
        let scoped = token.name == names::ENUM
            && (self.s().eat_word(names::CLASS) || self.s().eat_word(names::STRUCT));
        let suffixes = self.attributes();
        let mut declarator = self.unnamed(token.loc);
        if self.s().is(Identifier) {
            declarator = self.declared_name(true);
        }
        Head { keyword: token.name, scoped, declarator: Declarator { suffixes, ..declarator } }
    }

    /// The keyword, name and suffixes of a `cbuffer` or `tbuffer`.
    pub fn buffer_head(&mut self) -> Declarator {
        self.s().advance();
        self.declarator(false, true)
    }

    /// One of a struct's bases.
    pub fn base(&mut self) -> NodeId {
        if matches!(self.s().at.token.name, names::PUBLIC | names::PRIVATE | names::PROTECTED) {
            self.s().advance();
        }
        self.path(true)
    }

    fn unnamed(&mut self, loc: Loc) -> Declarator {
        let (dimensions, suffixes) = (Nodes::EMPTY, Nodes::EMPTY);
        let name = Name::EMPTY;
        Declarator { name, loc, scope: None, template_arguments: None, dimensions, suffixes }
    }

    fn declared_name(&mut self, in_template: bool) -> Declarator {
        let (token, next) = (self.s().at.token, self.s().peek(1).kind);
        let mut declarator = self.unnamed(token.loc);
        let is_path = match (token.name, next) {
            (names::OPERATOR, _) | (_, ColonColon) => true,
            (_, Less) => in_template || self.is_scope_with_arguments(),
            _ => false,
        };
        if !is_path {
            declarator.name = self.identifier();
            return declarator;
        }
        let mut path = self.path(true);
        if let NodeKind::Scoped(scope, last) = self.s().node(path).kind {
            (declarator.scope, path) = (Some(scope), last);
        }
        let node = self.s().node(path);
        declarator.loc = node.loc;
        match node.kind {
            NodeKind::Name(name) => declarator.name = name,
            NodeKind::Template(name, arguments) => {
                (declarator.name, declarator.template_arguments) = (name, Some(arguments));
            }
            _ => {}
        }
        declarator
    }

    /// Tells `A<int>::name` from a name with annotations.
    fn is_scope_with_arguments(&mut self) -> bool {
        let syntax = self.s();
        syntax
            .after_angles(syntax.at.position + 1)
            .is_some_and(|after| matches!(syntax.tokens[after].kind, ColonColon))
    }

    /// Stops before a function's parameters. Only after `template` can `<` open arguments.
    pub fn declarator(&mut self, in_template: bool, may_be_unnamed: bool) -> Declarator {
        let token = self.s().at.token;
        let mut declarator = match token.kind {
            Identifier => self.declared_name(in_template),
            _ if may_be_unnamed => self.unnamed(token.loc),
            _ => self.declared_name(false),
        };
        if !matches!(self.s().at.token.kind, OpenBracket | Colon | Less) {
            return declarator;
        }
        declarator.dimensions = self.dimensions();
        declarator.suffixes = self.suffixes();
        declarator
    }

    fn dimensions(&mut self) -> Nodes {
        let mark = self.s().pending.len();
        while self.s().is(OpenBracket) && !matches!(self.s().peek(1).kind, OpenBracket) {
            let length = self.subscript();
            self.s().pending.push(length);
        }
        self.s().close_list(mark)
    }

    fn suffixes(&mut self) -> Nodes {
        let mark = self.s().pending.len();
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
        let (token, next) = (self.s().at.token, self.s().peek(1).kind);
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
    fn skip_annotations(&mut self) {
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

    /// From the parameters of a function to its body.
    pub fn prototype(&mut self, specifiers: Specifiers, mut declarator: Declarator) -> Prototype {
        let open = self.s().at.position;
        self.expect(OpenParen);
        let mark = self.s().pending.len();
        if self.s().at.token.name.0 == names::VOID.0 && matches!(self.s().peek(1).kind, CloseParen)
        {
            self.s().advance();
        }
        let mut more = !self.s().is(CloseParen);
        while more {
            let specifiers = self.specifiers(Nodes::EMPTY);
            let declarator = self.declarator(false, true);
            let default = if self.s().eat(Equal) { Some(self.initializer()) } else { None };
            let syntax = self.s();
            let node = syntax.push(NodeKind::Param(syntax.params.len() as u32), declarator.loc);
            syntax.params.push(Param { specifiers, declarator, default });
            syntax.pending.push(node);
            more = syntax.eat(Comma);
        }
        let params = self.s().close_list(mark);
        self.close_paren(open, false);
        if self.s().is(OpenBracket) {
            declarator.dimensions = self.dimensions();
        }
        let is_const = self.s().eat_word(names::CONST);
        Prototype { specifiers, declarator, params, is_const, suffixes: self.suffixes() }
    }

    pub fn template_param(&mut self) -> TemplateParam {
        let outer = self.enter(true);
        let (token, after) = (self.s().at.token, self.s().peek(2).kind);
        let names_type = matches!(self.s().peek(1).kind, Identifier | ColonColon)
            && matches!(after, Less | ColonColon | Identifier);
        let kind = match token.name {
            names::TYPENAME | names::CLASS if !names_type => {
                self.s().advance();
                TemplateParamKind::Type
            }
            names::TEMPLATE => {
                self.s().advance();
                self.skip_annotations();
                self.word();
                TemplateParamKind::Template
            }
            _ => TemplateParamKind::Value(self.type_name()),
        };
        if self.s().is(Ellipsis) {
            self.fail(token.loc, "HLSL has no variadic templates".to_owned());
        }
        let name = if self.s().is(Identifier) { self.identifier() } else { Name::EMPTY };
        let default = if self.s().eat(Equal) { Some(self.template_argument()) } else { None };
        self.leave(outer);
        TemplateParam { name, kind, default }
    }

    pub fn using(&mut self) -> Using {
        self.s().advance();
        let using = if self.s().eat_word(names::NAMESPACE) {
            Using::Namespace(self.path(true))
        } else if matches!(self.s().peek(1).kind, Equal | OpenBracket) {
            let (loc, name, attributes) =
                (self.s().at.token.loc, self.identifier(), self.attributes());
            self.expect(Equal);
            Using::Alias { name, loc, attributes, ty: self.full_type() }
        } else {
            self.s().eat_word(names::TYPENAME);
            Using::Member(self.path(true))
        };
        self.semicolon();
        using
    }

    /// The arguments of a `static_assert`.
    pub fn static_assert(&mut self) -> Nodes {
        self.s().advance();
        if !self.s().is(OpenParen) {
            self.missing(OpenParen);
        }
        let arguments = self.list(CloseParen);
        self.semicolon();
        arguments
    }

    /// Skips an effect's `technique Name { … }`.
    pub fn skip_technique(&mut self) {
        self.s().advance();
        self.declarator(false, true);
        self.skip_braces();
    }

    /// Notes that `object.name<` may open template arguments.
    pub fn note_template_function(&mut self, name: Name) {
        let known = &mut self.s().template_functions;
        if let Err(index) = known.binary_search(&name.0) {
            known.insert(index, name.0);
        }
    }

    /// Skips the bases and body of a struct template, noting the method templates in it.
    pub fn skip_template_body(&mut self) {
        while !matches!(self.s().at.token.kind, OpenBrace | Semicolon | End) {
            self.s().advance();
        }
        let (start, mut in_header) = (self.s().at.position, false);
        self.skip_braces();
        for position in start..self.s().at.position {
            let (token, next) = (self.s().tokens[position], self.s().tokens[position + 1].kind);
            in_header = (in_header || token.name == names::TEMPLATE) && token.kind != OpenBrace;
            if in_header && token.kind == Identifier && next == OpenParen {
                self.note_template_function(token.name);
            }
        }
    }
}
