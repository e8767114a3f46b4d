//! Expressions and statements as text, with the parentheses and the indentation that they need.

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
        let mut text = format!("{callee}(");
        for (at, arg) in args.iter().enumerate() {
            if at + 1 == args.len() {
                text += &arg.text;
            } else {
                // WGSL would take `a < b, c > d` for a template.
                text += &arg.within(Precedence::Bitwise);
                text += ", ";
            }
        }
        Expr::primary(text + ")")
    }

    pub fn unary(symbol: char, operand: &Expr) -> Expr {
        let text = format!("{symbol}{}", operand.within(Precedence::Primary));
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
        let text = format!("{} {symbol} {}", left.within(of_left), right.within(of_right));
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
        Expr::primary(format!("{}.{member}", self.within(Precedence::Primary)))
    }

    pub fn at(&self, index: impl std::fmt::Display) -> Expr {
        Expr::primary(format!("{}[{index}]", self.within(Precedence::Primary)))
    }

    pub fn address(&self) -> Expr {
        Expr::unary('&', self)
    }

    fn within(&self, least: Precedence) -> String {
        if self.precedence < least { format!("({})", self.text) } else { self.text.clone() }
    }
}

pub(super) enum Statement {
    /// Without its semicolon.
    Line(String),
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
