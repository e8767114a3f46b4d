//! The expressions of `#if` and `#elif`, in C's 64-bit arithmetic.

use super::Preprocessor;
use super::define::MacroKind;
use crate::base::limits;
use crate::base::token::{Token, TokenKind};

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Value { bits: truth as u64, unsigned: false }
    }
}

/// Its methods return `None` after reporting an error.
struct Evaluator<'p, 'a, 'c> {
    pp: &'p mut Preprocessor<'a, 'c>,
    /// The next token, expanded.
    token: Token,
    depth: usize,
}

impl Preprocessor<'_, '_> {
    /// Reads and evaluates the rest of the line. An error makes it false.
    pub(super) fn condition(&mut self) -> bool {
        self.push_line();
        let token = self.next_expanded();
        let mut evaluator = Evaluator { pp: self, token, depth: 0 };
        let value = evaluator.conditional(true).and_then(|value| {
            evaluator.expect(TokenKind::End, "expected an operator or the end of the condition")?;
            Some(value)
        });
        self.pop_barrier();
        value.is_some_and(|value| value.bits != 0)
    }
}

impl Evaluator<'_, '_, '_> {
    fn advance(&mut self) -> Token {
        std::mem::replace(&mut self.token, self.pp.next_expanded())
    }

    fn fail<T>(&mut self, token: Token, message: &str) -> Option<T> {
        self.pp.error(token.loc, message);
        None
    }

    fn expect(&mut self, kind: TokenKind, message: &str) -> Option<()> {
        let token = self.advance();
        if token.kind == kind { Some(()) } else { self.fail(token, message) }
    }

    fn nested(&mut self, read: fn(&mut Self, bool) -> Option<Value>, live: bool) -> Option<Value> {
        if self.depth == limits::NESTING {
            let message = format!("the condition nests deeper than the limit of {}", self.depth);
            return self.fail(self.token, &message);
        }
        self.depth += 1;
        let value = read(self, live);
        self.depth -= 1;
        value
    }

    /// `live` is false in an operand that `&&`, `||` or `?:` passes over.
    fn conditional(&mut self, live: bool) -> Option<Value> {
        let test = self.binary(1, live)?;
        if self.token.kind != TokenKind::Question {
            return Some(test);
        }
        self.advance();
        let yes = self.nested(Self::conditional, live && test.bits != 0)?;
        self.expect(TokenKind::Colon, "expected `:`")?;
        let no = self.nested(Self::conditional, live && test.bits == 0)?;
        let bits = if test.bits != 0 { yes.bits } else { no.bits };
        Some(Value { bits, unsigned: yes.unsigned || no.unsigned })
    }

    fn binary(&mut self, least: u8, live: bool) -> Option<Value> {
        let mut left = self.unary(live)?;
        while precedence(self.token.kind) >= least {
            let operator = self.advance();
            let right_is_live = match operator.kind {
                TokenKind::AmpAmp => live && left.bits != 0,
                TokenKind::PipePipe => live && left.bits == 0,
                _ => live,
            };
            let right = self.binary(precedence(operator.kind) + 1, right_is_live)?;
            left = match apply(operator.kind, left, right) {
                Some(value) => value,
                None if live => return self.fail(operator, "the condition divides by zero"),
                None => left,
            };
        }
        Some(left)
    }

    fn unary(&mut self, live: bool) -> Option<Value> {
        if self.token.kind == TokenKind::Identifier {
            let value = self.identifier()?;
            self.advance();
            return Some(value.into());
        }
        let token = self.advance();
        match token.kind {
            TokenKind::Number => integer(token.text(&self.pp.cx.names))
                .or_else(|| self.fail(token, "a condition takes only integers of up to 64 bits")),
            TokenKind::Character => character(token.text(&self.pp.cx.names))
                .or_else(|| self.fail(token, "expected one character")),
            TokenKind::OpenParen => {
                let value = self.nested(Self::conditional, live)?;
                self.expect(TokenKind::CloseParen, "expected `)`")?;
                Some(value)
            }
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let value = self.nested(Self::unary, live)?;
                Some(match token.kind {
                    TokenKind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    TokenKind::Tilde => Value { bits: !value.bits, ..value },
                    TokenKind::Bang => (value.bits == 0).into(),
                    _ => value,
                })
            }
            _ => self.fail(token, "expected a value in the condition"),
        }
    }

    /// Evaluates the current identifier and reads its operand, if it takes one.
    fn identifier(&mut self) -> Option<bool> {
        let token = self.token;
        let kind = self.pp.macros.definitions[self.pp.macros.find(token.name)].kind;
        match (kind, self.pp.cx.names.text(token.name)) {
            (_, "defined") => self.defined(),
            (MacroKind::HasInclude, _) => {
                let operand = self.operand()?;
                self.pp.has_include(&operand, token.loc)
            }
            (MacroKind::HasFeature, _) => self.operand().map(|_| false),
            (_, text) => Some(text == "true"),
        }
    }

    fn defined(&mut self) -> Option<bool> {
        let mut name = self.pp.next_unexpanded();
        let enclosed = name.kind == TokenKind::OpenParen;
        if enclosed {
            name = self.pp.next_unexpanded();
        }
        if name.kind != TokenKind::Identifier {
            return self.fail(name, "expected the name of a macro after `defined`");
        }
        if enclosed && self.pp.next_unexpanded().kind != TokenKind::CloseParen {
            return self.fail(name, "expected `)` after the name of the macro");
        }
        Some(self.pp.macros.find(name.name) != 0)
    }

    /// The tokens between the parentheses that come next.
    fn operand(&mut self) -> Option<Vec<Token>> {
        let open = self.pp.next_expanded();
        if open.kind != TokenKind::OpenParen {
            return self.fail(open, "expected `(`");
        }
        let mut tokens = Vec::new();
        loop {
            let token = self.pp.next_expanded();
            match token.kind {
                TokenKind::CloseParen => return Some(tokens),
                TokenKind::End => return self.fail(token, "expected `)`"),
                _ => tokens.push(token),
            }
        }
    }
}

/// 0 for what is no binary operator.
fn precedence(kind: TokenKind) -> u8 {
    use TokenKind::*;
    match kind {
        Star | Slash | Percent => 10,
        Plus | Minus => 9,
        Shl | Shr => 8,
        Less | Greater | LessEqual | GreaterEqual => 7,
        EqualEqual | BangEqual => 6,
        Amp => 5,
        Caret => 4,
        Pipe => 3,
        AmpAmp => 2,
        PipePipe => 1,
        _ => 0,
    }
}

/// `None` for a division by zero.
fn apply(operator: TokenKind, left: Value, right: Value) -> Option<Value> {
    use TokenKind::*;
    let unsigned = left.unsigned || right.unsigned && !matches!(operator, Shl | Shr);
    let widen = |bits: u64| if unsigned { bits as i128 } else { bits as i64 as i128 };
    let a = widen(left.bits);
    let b = widen(right.bits);
    let number = |wide: i128| Value { bits: wide as u64, unsigned };
    Some(match operator {
        Star => number(a.wrapping_mul(b)),
        Slash => number(a.checked_div(b)?),
        Percent => number(a.checked_rem(b)?),
        Plus => number(a + b),
        Minus => number(a - b),
        Shl => number(a << right.bits.min(64)),
        Shr => number(a >> right.bits.min(64)),
        Amp => number(a & b),
        Caret => number(a ^ b),
        Pipe => number(a | b),
        Less => (a < b).into(),
        Greater => (a > b).into(),
        LessEqual => (a <= b).into(),
        GreaterEqual => (a >= b).into(),
        EqualEqual => (a == b).into(),
        BangEqual => (a != b).into(),
        AmpAmp => (a != 0 && b != 0).into(),
        _ => (a != 0 || b != 0).into(),
    })
}

fn integer(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, prefix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', ..] => (8, 0),
        _ => (10, 0),
    };
    let bits = u64::from_str_radix(&digits[prefix..], radix).ok()?;
    Some(Value { bits, unsigned: text.contains(['u', 'U']) || bits > i64::MAX as u64 })
}

fn character(literal: &str) -> Option<Value> {
    let inner = &literal[1..literal.len() - 1];
    let byte = match *inner.as_bytes() {
        [byte] | [b'\\', byte @ (b'\\' | b'\'' | b'"' | b'?')] => byte,
        [b'\\', b'x', ..] => u8::from_str_radix(&inner[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inner[1..], 8).ok()?,
        [b'\\', letter] => 7 + b"abtnvfr".iter().position(|&known| known == letter)? as u8,
        _ => return None,
    };
    Some(Value { bits: byte as i8 as u64, unsigned: false })
}
