//! Expressions and statements as text, with the parentheses and the indentation that they need.

use std::fmt::Write;

/// Room for the parentheses and the punctuation around an operand.
const SLACK: usize = 4;

/// How tightly an expression holds together. WGSL ranks only these, and wants parentheses wherever
/// other operators meet.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Precedence {
    Comparison,
    Bitwise,
    Sum,
    Product,
    Unary,
    Primary,
}

#[derive(Clone)]
pub(super) struct Expr {
    pub text: String,
    precedence: Precedence,
}

impl std::fmt::Display for Expr {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Expr {
    /// A name, a call or a number.
    pub fn primary(text: impl Into<String>) -> Expr {
        let text = text.into();
        let precedence =
            if text.starts_with('-') { Precedence::Unary } else { Precedence::Primary };
        Expr { text, precedence }
    }

    pub fn call(callee: &str, args: &[Expr]) -> Expr {
        let length: usize = args.iter().map(|arg| arg.text.len() + SLACK).sum();
        let mut text = String::with_capacity(callee.len() + length + SLACK);
        text += callee;
        text.push('(');
        if let [others @ .., last] = args {
            for arg in others {
                // WGSL would take `a < b, c > d` for a template.
                arg.write_within(Precedence::Bitwise, &mut text);
                text += ", ";
            }
            text += &last.text;
        }
        text.push(')');
        Expr::primary(text)
    }

    pub fn unary(symbol: char, operand: &Expr) -> Expr {
        let mut text = String::with_capacity(operand.text.len() + SLACK);
        text.push(symbol);
        operand.write_within(Precedence::Primary, &mut text);
        Expr { text, precedence: Precedence::Unary }
    }

    pub fn binary(left: &Expr, symbol: &str, right: &Expr) -> Expr {
        use Precedence::*;
        let (precedence, of_left, of_right) = match symbol {
            "*" | "/" | "%" => (Product, Product, Unary),
            "+" | "-" => (Sum, Sum, Product),
            "&" | "|" | "^" | "<<" | ">>" => (Bitwise, Unary, Unary),
            _ => (Comparison, Sum, Sum),
        };
        let mut text = String::with_capacity(left.text.len() + right.text.len() + 2 * SLACK);
        left.write_within(of_left, &mut text);
        text.push(' ');
        text += symbol;
        text.push(' ');
        right.write_within(of_right, &mut text);
        Expr { text, precedence }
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
    pub fn dot(&self, member: &str) -> Expr {
        let mut text = String::with_capacity(self.text.len() + member.len() + SLACK);
        self.write_within(Precedence::Primary, &mut text);
        text.push('.');
        text += member;
        Expr::primary(text)
    }

    pub fn at(&self, index: impl std::fmt::Display) -> Expr {
        let mut text = String::with_capacity(self.text.len() + 4 * SLACK);
        self.write_within(Precedence::Primary, &mut text);
        let _ = write!(text, "[{index}]");
        Expr::primary(text)
    }

    pub fn address(&self) -> Expr {
        Expr::unary('&', self)
    }

    fn write_within(&self, least: Precedence, out: &mut String) {
        if self.precedence >= least {
            return *out += &self.text;
        }
        out.push('(');
        *out += &self.text;
        out.push(')');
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

pub(super) fn print(statements: &[Statement], depth: usize, out: &mut String) {
    for statement in statements {
        indent(depth, out);
        match statement {
            Statement::Line(text) => {
                *out += text;
                out.push(';');
            }
            Statement::Let(name, value) => {
                for part in ["let ", name, " = ", &value.text, ";"] {
                    *out += part;
                }
            }
            Statement::Braces(head, body) => {
                *out += head;
                print_braces(body, depth, out);
            }
            Statement::If(condition, then, otherwise) => {
                print_if(condition, then, otherwise, depth, out)
            }
        }
        out.push('\n');
    }
}

fn print_if(test: &Expr, then: &[Statement], rest: &[Statement], depth: usize, out: &mut String) {
    *out += "if ";
    *out += &test.text;
    print_braces(then, depth, out);
    match rest {
        [] => {}
        [Statement::If(test, then, rest)] => {
            *out += " else ";
            print_if(test, then, rest, depth, out);
        }
        _ => {
            *out += " else";
            print_braces(rest, depth, out);
        }
    }
}

fn print_braces(body: &[Statement], depth: usize, out: &mut String) {
    *out += " {";
    if !body.is_empty() {
        out.push('\n');
        print(body, depth + 1, out);
        indent(depth, out);
    }
    out.push('}');
}

fn indent(depth: usize, out: &mut String) {
    for _ in 0..depth {
        *out += "    ";
    }
}
