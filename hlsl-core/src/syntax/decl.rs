//! The pieces of declarations.

use super::ast::*;
use super::{Host, Meaning, Parser, names};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::base::token::Token;
use crate::base::token::TokenKind::*;

impl<H: Host> Parser<'_, H> {
    pub fn specifiers(&mut self, mut attributes: Nodes) -> Specifiers {
        let syntax = self.s();
        let Token { kind, name, loc, .. } = syntax.at.token;
        // Most are one plain name, before another.
        if matches!((kind, syntax.peek(1).kind), (Identifier, Identifier))
            && name.0 > names::DECLTYPE.0
            && !names::is_modifier(syntax.peek(1).name)
        {
            syntax.advance();
            let ty = syntax.push(NodeKind::Name(name), loc);
            return Specifiers { attributes, modifiers: 0, ty, loc };
        }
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
        let next = *syntax.peek(1);
        let after = syntax.peek(2).kind;
        match syntax.at.token.name {
            names::CBUFFER | names::TBUFFER => matches!(next.kind, Identifier | OpenBrace | Colon),
            names::INTERFACE => matches!((next.kind, after), (Identifier, OpenBrace | Colon)),
            names::STRUCT | names::CLASS | names::ENUM => {
                let is_rooted = matches!(next.kind, ColonColon);
                let mut position = syntax.at.position + if is_rooted { 1 } else { 2 };
                while is_rooted || matches!(next.kind, Identifier) && !names::is_reserved(next.name)
                {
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
        if matches!(self.s().at.token.kind, Identifier | ColonColon) {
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
        let dimensions = Nodes::EMPTY;
        let suffixes = Nodes::EMPTY;
        let name = Name::EMPTY;
        Declarator { name, loc, scope: None, template_arguments: None, dimensions, suffixes }
    }

    fn declared_name(&mut self, in_template: bool) -> Declarator {
        let token = self.s().at.token;
        let next = self.s().peek(1).kind;
        let mut declarator = self.unnamed(token.loc);
        let is_path = match (token.name, next) {
            (names::OPERATOR, _) | (_, ColonColon) => true,
            _ if matches!(token.kind, ColonColon) => true,
            (_, Less) => in_template || self.is_scope_with_arguments(),
            _ => false,
        };
        if !is_path {
            declarator.name = self.identifier();
            return declarator;
        }
        let mut path = self.path(true);
        if let NodeKind::Scoped(scope, last) = self.s().node(path).kind {
            declarator.scope = Some(scope);
            path = last;
        }
        let node = self.s().node(path);
        declarator.loc = node.loc;
        match node.kind {
            NodeKind::Name(name) => declarator.name = name,
            NodeKind::Template(name, arguments) => {
                declarator.name = name;
                declarator.template_arguments = Some(arguments);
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
        let syntax = self.s();
        let token = syntax.at.token;
        // Most are one plain name.
        if matches!(token.kind, Identifier)
            && token.name.0 > names::DECLTYPE.0
            && matches!(syntax.peek(1).kind, Equal | Comma | Semicolon | OpenParen | CloseParen)
        {
            syntax.advance();
            return Declarator { name: token.name, ..self.unnamed(token.loc) };
        }
        let mut declarator = match token.kind {
            Identifier => self.declared_name(in_template),
            Amp | AmpAmp | Star => {
                let message = "HLSL has no references or pointers; a parameter can be `inout`";
                self.0.report(token.loc, message.to_owned());
                self.s().advance();
                self.declared_name(in_template)
            }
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
        let mark = self.s().pending.len;
        while self.s().is(OpenBracket) && !matches!(self.s().peek(1).kind, OpenBracket) {
            let length = self.subscript();
            self.s().pending.push(length);
        }
        self.s().close_list(mark)
    }

    /// Whether parameters follow a declarator, rather than nothing or the values of `T name(a, b)`.
    pub fn at_parameters(&mut self) -> bool {
        let next = *self.s().peek(1);
        self.s().is(OpenParen)
            && match next.kind {
                Identifier
                    if !names::is_reserved(next.name)
                        && !matches!(self.s().peek(2).kind, Identifier | Less | ColonColon) =>
                {
                    let name = self.s().push(NodeKind::Name(next.name), next.loc);
                    !matches!(self.0.meaning(name), Meaning::Value | Meaning::Callable)
                }
                kind => !matches!(kind, Number | OpenParen),
            }
    }

    /// The `(a, b)` of `T name(a, b)`, as a call of the type.
    pub fn construction(&mut self, ty: NodeId) -> NodeId {
        let loc = self.s().at.token.loc;
        let arguments = self.list(CloseParen);
        self.s().push(NodeKind::Call(ty, arguments), loc)
    }

    /// From the parameters of a function to its body.
    pub fn prototype(&mut self, specifiers: Specifiers, mut declarator: Declarator) -> Prototype {
        let open = self.s().at.position;
        self.expect(OpenParen);
        let mark = self.s().pending.len;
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
        let token = self.s().at.token;
        let after = self.s().peek(2).kind;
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
            let loc = self.s().at.token.loc;
            let name = self.identifier();
            let attributes = self.attributes();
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

    /// Skips the bases and body of a struct template, noting the method templates in it.
    pub fn skip_template_body(&mut self) {
        while !matches!(self.s().at.token.kind, OpenBrace | Semicolon | End) {
            self.s().advance();
        }
        let start = self.s().at.position;
        let mut in_header = false;
        self.skip_braces();
        for position in start..self.s().at.position {
            let token = self.s().tokens[position];
            let next = self.s().tokens[position + 1].kind;
            in_header = (in_header || token.name == names::TEMPLATE) && token.kind != OpenBrace;
            if in_header && token.kind == Identifier && next == OpenParen {
                self.s().method_templates.insert(token.name);
            }
        }
    }
}
