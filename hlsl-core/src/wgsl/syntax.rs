//! Expressions and statements as text, with the parentheses and the indentation that they need.

use std::fmt::{self, Display, Formatter, Write};

pub(super) const LANES: &str = "xyzw";
/// What a text may grow by before it has to move.
const ROOM: usize = 48;

/// How tightly an expression holds together. WGSL ranks only these, and wants parentheses wherever
/// other operators meet.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precedence {
    Comparison,
    Bitwise,
    Sum,
    Product,
    Unary,
    Primary,
}

pub(super) struct Expr {
    pub text: String,
    precedence: Precedence,
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Clone for Expr {
    /// A copy is nearly always the start of a longer expression.
    fn clone(&self) -> Self {
        let mut text = String::with_capacity(self.text.len() + ROOM);
        text.push_str(&self.text);
        Expr { text, precedence: self.precedence }
    }
}

impl Expr {
    /// A name, a call or a number.
    pub fn primary(text: impl Into<String>) -> Expr {
        let text = text.into();
        let precedence =
            if let [b'-', ..] = text.as_bytes() { Precedence::Unary } else { Precedence::Primary };
        Expr { text, precedence }
    }

    pub fn call(callee: &str, mut args: &[Expr]) -> Expr {
        let mut call = Call::of(callee);
        while let [arg, later @ ..] = args {
            call.add(arg, later.is_empty());
            args = later;
        }
        call.close()
    }

    pub fn unary(symbol: char, operand: &Expr) -> Expr {
        let mut text = String::with_capacity(operand.text.len() + ROOM);
        text.push(symbol);
        operand.write_within(Precedence::Primary, &mut text);
        Expr { text, precedence: Precedence::Unary }
    }

    pub fn binary(left: Expr, symbol: &str, right: &Expr) -> Expr {
        use Precedence::*;
        let (precedence, of_left, of_right) = match symbol.as_bytes() {
            b"*" | b"/" | b"%" => (Product, Product, Unary),
            b"+" | b"-" => (Sum, Sum, Product),
            b"&" | b"|" | b"^" | b"<<" | b">>" => (Bitwise, Unary, Unary),
            _ => (Comparison, Sum, Sum),
        };
        let mut text = left.into_within(of_left);
        text.push(' ');
        match *symbol.as_bytes() {
            [only] => text.push(only as char),
            _ => text.push_str(symbol),
        }
        text.push(' ');
        right.write_within(of_right, &mut text);
        Expr { text, precedence }
    }

    /// Leaves nothing that may be used again.
    pub fn take(&mut self) -> Expr {
        Expr { text: std::mem::take(&mut self.text), precedence: self.precedence }
    }

    pub fn not(&self) -> Expr {
        let is_unary = self.precedence == Precedence::Unary;
        let Some(operand) = self.text.strip_prefix('!').filter(|_| is_unary) else {
            return Expr::unary('!', self);
        };
        // `(a).b` is an operand too, and only ever ends in a name or a bracket.
        match operand.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
            Some(inner) => Expr { text: inner.to_owned(), precedence: Precedence::Comparison },
            None => Expr::primary(operand),
        }
    }

    /// A member or a swizzle.
    pub fn dot(self, member: &str) -> Expr {
        let mut whole = self.before_suffix('.');
        whole.text.push_str(member);
        whole
    }

    pub fn lane(self, lane: u32) -> Expr {
        let mut whole = self.before_suffix('.');
        whole.add_lane(lane);
        whole
    }

    /// Lengthens the swizzle that it ends with.
    pub fn add_lane(&mut self, lane: u32) {
        self.text.push(LANES.as_bytes()[lane as usize] as char);
    }

    pub fn at(self, index: impl Display) -> Expr {
        let mut whole = self.before_suffix('[');
        let _ = write!(whole.text, "{index}]");
        whole
    }

    pub fn address(&self) -> Expr {
        Expr::unary('&', self)
    }

    fn before_suffix(self, mark: char) -> Expr {
        let mut text = self.into_within(Precedence::Primary);
        text.push(mark);
        Expr { text, precedence: Precedence::Primary }
    }

    fn into_within(self, least: Precedence) -> String {
        if self.precedence as u8 >= least as u8 {
            return self.text;
        }
        let mut text = String::with_capacity(self.text.len() + ROOM);
        self.write_within(least, &mut text);
        text
    }

    fn write_within(&self, least: Precedence, out: &mut String) {
        if self.precedence as u8 >= least as u8 {
            return out.push_str(&self.text);
        }
        out.push('(');
        out.push_str(&self.text);
        out.push(')');
    }
}

/// A call whose arguments are still being written.
pub(super) struct Call(String);

impl Call {
    pub fn of(callee: &str) -> Call {
        let mut text = String::with_capacity(2 * ROOM);
        text.push_str(callee);
        text.push('(');
        Call(text)
    }

    pub fn add(&mut self, arg: &Expr, is_last: bool) {
        if is_last {
            return self.0.push_str(&arg.text);
        }
        // WGSL would take `a < b, c > d` for a template.
        arg.write_within(Precedence::Bitwise, &mut self.0);
        self.0.push(',');
        self.0.push(' ');
    }

    pub fn close(mut self) -> Expr {
        self.0.push(')');
        Expr { text: self.0, precedence: Precedence::Primary }
    }
}

pub(super) enum Statement {
    /// Without its semicolon.
    Line(String),
    /// A `let`, with its name.
    Let(String, Expr),
    /// What precedes the braces, and what is in them.
    Braces(String, Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
}

/// A statement at module scope.
impl Display for Statement {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        print(self, 0, out)
    }
}

fn print(statement: &Statement, depth: usize, out: &mut Formatter) -> fmt::Result {
    match statement {
        Statement::Line(text) => {
            out.write_str(text)?;
            out.write_str(";\n")
        }
        Statement::Let(name, value) => writeln!(out, "let {name} = {value};"),
        Statement::Braces(head, body) => {
            out.write_str(head)?;
            print_braces(body, depth, out)?;
            out.write_str("\n")
        }
        Statement::If(condition, then, otherwise) => {
            write!(out, "if {condition}")?;
            print_braces(then, depth, out)?;
            match &otherwise[..] {
                [] => {}
                [next @ Statement::If(..)] => {
                    out.write_str(" else ")?;
                    return print(next, depth, out);
                }
                _ => {
                    out.write_str(" else")?;
                    print_braces(otherwise, depth, out)?;
                }
            }
            out.write_str("\n")
        }
    }
}

fn print_braces(mut body: &[Statement], depth: usize, out: &mut Formatter) -> fmt::Result {
    if body.is_empty() {
        return out.write_str(" {}");
    }
    out.write_str(" {\n")?;
    while let [statement, later @ ..] = body {
        indent(depth + 1, out)?;
        print(statement, depth + 1, out)?;
        body = later;
    }
    indent(depth, out)?;
    out.write_str("}")
}

fn indent(depth: usize, out: &mut Formatter) -> fmt::Result {
    const LEVELS: [&str; 5] = ["", "    ", "        ", "            ", "                "];
    if depth < LEVELS.len() {
        return out.write_str(LEVELS[depth]);
    }
    out.write_str(LEVELS[4])?;
    indent(depth - 4, out)
}
