//! Expressions.

use super::ast::{NodeId, NodeKind, Nodes};
use super::{Host, Meaning, Parser, literal, names};
use crate::base::limits;
use crate::base::token::Token;
use crate::base::token::TokenKind::{self, *};

/// How tightly a binary operator binds; 0 for any other token.
#[inline(always)]
fn precedence(kind: TokenKind, in_arguments: bool) -> u8 {
    match kind {
        Greater | Shr if in_arguments => 0,
        PipePipe => 1,
        AmpAmp => 2,
        Pipe => 3,
        Caret => 4,
        Amp => 5,
        EqualEqual | BangEqual => 6,
        Less | Greater | LessEqual | GreaterEqual => 7,
        Shl | Shr => 8,
        Plus | Minus => 9,
        Star | Slash | Percent => 10,
        _ => 0,
    }
}

impl<H: Host> Parser<'_, H> {
    /// With commas.
    pub fn expression(&mut self) -> NodeId {
        let mut left = self.assignment();
        while self.s().is(Comma) {
            let loc = self.s().at.token.loc;
            let height = self.s().at.height;
            self.s().advance();
            let right = self.assignment();
            left = self.join(NodeKind::Binary(Comma, left, right), loc, height);
        }
        left
    }

    /// An expression without commas, or a list in braces.
    #[inline(always)]
    pub fn initializer(&mut self) -> NodeId {
        if self.s().is(OpenBrace) { self.braces() } else { self.assignment() }
    }

    fn braces(&mut self) -> NodeId {
        let loc = self.s().at.token.loc;
        let items = self.list(CloseBrace);
        self.s().push(NodeKind::Braces(items), loc)
    }

    /// From an opening bracket to `close`. Leaves the height of the tallest item.
    pub(super) fn list(&mut self, close: TokenKind) -> Nodes {
        self.s().advance();
        let outer = self.enter(false);
        let mark = self.s().pending.len;
        let mut height = 0;
        if !self.s().is(close) {
            loop {
                let item = self.initializer();
                let syntax = self.s();
                syntax.pending.push(item);
                if syntax.at.height > height {
                    height = syntax.at.height;
                }
                if !syntax.eat(Comma) || (matches!(close, CloseBrace) && syntax.is(close)) {
                    break;
                }
            }
        }
        self.leave(outer);
        self.expect(close);
        self.s().at.height = height;
        self.s().close_list(mark)
    }

    /// Without commas.
    pub fn assignment(&mut self) -> NodeId {
        let left = self.unary();
        match self.s().at.token.kind {
            Comma | Semicolon | CloseParen | CloseBracket => left,
            _ => self.after_operand(left, true),
        }
    }

    /// Without commas or assignments.
    pub fn conditional(&mut self) -> NodeId {
        let left = self.unary();
        self.after_operand(left, false)
    }

    fn after_operand(&mut self, first: NodeId, may_assign: bool) -> NodeId {
        let left = self.binary(first, 1);
        let token = self.s().at.token;
        let mut height = self.s().at.height;
        let assigns = may_assign && token.kind as u8 >= Equal as u8;
        if !assigns && !matches!(token.kind, Question) {
            return left;
        }
        self.s().advance();
        self.s().chain += 1;
        if self.s().chain > limits::CHAIN {
            self.past_limit("the length of a chain of operators", limits::CHAIN);
        }
        let kind = if assigns {
            NodeKind::Assign(token.kind, left, self.initializer())
        } else {
            let outer = self.enter(false);
            let then = self.expression();
            self.leave(outer);
            height = height.max(self.s().at.height);
            self.expect(Colon);
            NodeKind::Conditional(left, then, self.assignment())
        };
        self.s().chain -= 1;
        self.join(kind, token.loc, height)
    }

    fn binary(&mut self, mut left: NodeId, least: u8) -> NodeId {
        loop {
            let syntax = self.s();
            let token = syntax.at.token;
            let height = syntax.at.height;
            let level = precedence(token.kind, syntax.at.in_arguments);
            if level < least {
                return left;
            }
            syntax.step();
            let mut right = self.unary();
            let at = &self.s().at;
            if precedence(at.token.kind, at.in_arguments) > level {
                right = self.binary(right, level + 1);
            }
            left = self.join(NodeKind::Binary(token.kind, left, right), token.loc, height);
        }
    }

    fn unary(&mut self) -> NodeId {
        let syntax = self.s();
        let Token { kind, name, loc, .. } = syntax.at.token;
        syntax.at.height = 0;
        let operand = match kind {
            Identifier if name.0 > names::DECLTYPE.0 => {
                syntax.step();
                let name = syntax.push(NodeKind::Name(name), loc);
                if let Less | ColonColon = syntax.at.token.kind {
                    let path = self.rest_of_path(name, false);
                    return self.postfix(path);
                }
                name
            }
            Number => {
                syntax.step();
                syntax.push(NodeKind::Number(name), loc)
            }
            _ => return self.compound_unary(),
        };
        match syntax.at.token.kind {
            OpenParen | OpenBracket | Dot | PlusPlus | MinusMinus => self.postfix(operand),
            _ => operand,
        }
    }

    /// One that starts with no plain name or number.
    #[inline(never)]
    fn compound_unary(&mut self) -> NodeId {
        let token = self.s().at.token;
        let operand = match token.kind {
            Plus | Minus | Bang | Tilde | PlusPlus | MinusMinus => {
                self.s().step();
                let operand = self.nested_unary();
                return self.join(NodeKind::Prefix(token.kind, operand), token.loc, 0);
            }
            OpenParen => {
                let inner = self.parenthesized();
                if self.is_cast(inner) {
                    let braces = self.s().is(OpenBrace);
                    let operand = if braces { self.braces() } else { self.nested_unary() };
                    return self.join(NodeKind::Cast(inner, operand), token.loc, 0);
                }
                inner
            }
            _ => self.rare_primary(),
        };
        self.postfix(operand)
    }

    fn nested_unary(&mut self) -> NodeId {
        let in_arguments = self.s().at.in_arguments;
        let outer = self.enter(in_arguments);
        let operand = self.unary();
        self.leave(outer);
        operand
    }

    pub(super) fn parenthesized(&mut self) -> NodeId {
        self.expect(OpenParen);
        let outer = self.enter(false);
        let inner = self.expression();
        self.leave(outer);
        self.expect(CloseParen);
        inner
    }

    /// Whether what stood in the parentheses just read is a type.
    fn is_cast(&mut self, mut inner: NodeId) -> bool {
        loop {
            match self.s().node(inner).kind {
                NodeKind::Index(element, _) => inner = element,
                NodeKind::Modified(..) | NodeKind::Decltype(_) => return true,
                NodeKind::Name(_) | NodeKind::Template(..) | NodeKind::Scoped(..) => break,
                _ => return false,
            }
        }
        match self.0.meaning(inner) {
            Meaning::Type => true,
            Meaning::Unknown => matches!(self.s().at.token.kind, Identifier | Number),
            Meaning::Callable | Meaning::Value => false,
        }
    }

    fn rare_primary(&mut self) -> NodeId {
        let token = self.s().at.token;
        let next = self.s().peek(1).kind;
        let kind = match (token.kind, token.name) {
            (String, _) => return self.string(),
            (Character, name) => NodeKind::Character(name),
            (_, names::TRUE) => NodeKind::Bool(true),
            (_, names::FALSE) => NodeKind::Bool(false),
            (_, names::THIS) => NodeKind::This,
            (_, names::SIZEOF) => {
                self.s().advance();
                let enclosed = matches!(next, OpenParen);
                let operand = if enclosed { self.parenthesized() } else { self.nested_unary() };
                return self.join(NodeKind::SizeOf(operand), token.loc, 0);
            }
            (_, names::STATIC_CAST) if matches!(next, Less) => return self.static_cast(),
            (_, name) if names::starts_type(name) => return self.type_name(),
            (_, names::DECLTYPE | names::C_DECLTYPE) if matches!(next, OpenParen) => {
                return self.type_name();
            }
            (ColonColon, _) | (_, names::OPERATOR) => return self.path(false),
            (Identifier, name) if !names::is_reserved(name) => {
                let modifies = names::is_modifier(name) && matches!(next, Identifier);
                return if modifies { self.type_name() } else { self.path(false) };
            }
            _ => {
                self.expected("an expression");
                return NodeId::ERROR;
            }
        };
        self.s().advance();
        self.s().push(kind, token.loc)
    }

    fn string(&mut self) -> NodeId {
        let loc = self.s().at.token.loc;
        let mut text = std::string::String::new();
        while self.s().is(String) {
            let spelling = self.s().at.token.name;
            text += &literal::unquote(self.0.context().names.text(spelling));
            self.s().advance();
        }
        let name = self.0.intern(&text);
        self.s().push(NodeKind::String(name), loc)
    }

    fn static_cast(&mut self) -> NodeId {
        let loc = self.s().at.token.loc;
        self.s().advance();
        let arguments = self.template_arguments();
        if arguments.len != 1 {
            self.fail(loc, "`static_cast` takes one type".to_owned());
            return NodeId::ERROR;
        }
        let ty = self.s().item(arguments, 0);
        let operand = self.parenthesized();
        self.join(NodeKind::Cast(ty, operand), loc, 0)
    }

    #[inline(never)]
    fn postfix(&mut self, mut base: NodeId) -> NodeId {
        loop {
            let syntax = self.s();
            let token = syntax.at.token;
            let height = syntax.at.height;
            let mut loc = token.loc;
            let kind = match token.kind {
                Dot => {
                    syntax.step();
                    loc = syntax.at.token.loc;
                    self.member(base)
                }
                OpenParen => {
                    loc = syntax.node(base).loc;
                    NodeKind::Call(base, self.list(CloseParen))
                }
                OpenBracket => NodeKind::Index(base, self.subscript()),
                PlusPlus | MinusMinus => {
                    syntax.step();
                    NodeKind::Postfix(token.kind, base)
                }
                _ => return base,
            };
            base = self.join(kind, loc, height);
        }
    }

    /// `[index]` or `[]`.
    pub(super) fn subscript(&mut self) -> NodeId {
        let loc = self.s().at.token.loc;
        self.s().advance();
        if self.s().eat(CloseBracket) {
            return self.s().push(NodeKind::Missing, loc);
        }
        let outer = self.enter(false);
        let index = self.expression();
        self.leave(outer);
        self.expect(CloseBracket);
        index
    }

    fn member(&mut self, base: NodeId) -> NodeKind {
        let token = self.s().at.token;
        let next = self.s().peek(1).kind;
        match (token.name, next) {
            (names::TEMPLATE, _) => {
                self.s().advance();
                NodeKind::MemberPath(base, self.path(true))
            }
            (names::OPERATOR, _) | (_, ColonColon) => NodeKind::MemberPath(base, self.path(true)),
            (_, Less) if self.is_method_template() => NodeKind::MemberPath(base, self.path(true)),
            _ => NodeKind::Member(base, self.identifier()),
        }
    }

    /// Whether `.name <` opens template arguments. The object's type is not known yet, so the name
    /// must be that of some method template, `>(` must follow, and no variable may stand between.
    fn is_method_template(&mut self) -> bool {
        let syntax = self.s();
        let name = syntax.at.token.name;
        let open = syntax.at.position + 1;
        let is_known =
            matches!(name, names::LOAD | names::STORE) || syntax.method_templates.contains(&name);
        let Some(after) = is_known.then(|| syntax.after_angles(open)).flatten() else {
            return false;
        };
        // Within parentheses it may be the operand of `sizeof`.
        let end = (open..after).find(|&at| syntax.tokens[at].kind == OpenParen).unwrap_or(after);
        syntax.tokens[after].kind == OpenParen
            && !(open + 1..end).any(|at| {
                let [before, token, next] = [at - 1, at, at + 1].map(|at| self.s().tokens[at]);
                let is_alone = !matches!(before.kind, Dot | ColonColon)
                    && before.name != names::SIZEOF
                    && next.kind != ColonColon;
                token.kind == Identifier && is_alone && self.0.is_variable(token.name)
            })
    }
}
