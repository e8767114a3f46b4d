//! `printf`. WGSL's takes only scalars, each of exactly the type that its conversion names.

use super::Writer;
use super::syntax::Expr;
use crate::ir::{Op, Value};
use crate::model::Need;
use crate::types::Scalar;

/// `%`, a width and a precision, perhaps `v` and a number of lanes, and a letter.
struct Conversion<'a> {
    width: &'a str,
    lanes: u32,
    letters: &'static str,
    scalar: Scalar,
}

const LETTERS: [(&str, &str, Scalar); 18] = [
    ("lu", "lu", Scalar::U64),
    ("ul", "lu", Scalar::U64),
    ("lx", "lx", Scalar::U64),
    ("ld", "ld", Scalar::I64),
    ("d", "d", Scalar::I32),
    ("i", "i", Scalar::I32),
    ("o", "o", Scalar::U32),
    ("u", "u", Scalar::U32),
    ("x", "x", Scalar::U32),
    ("X", "X", Scalar::U32),
    ("a", "e", Scalar::F32),
    ("A", "E", Scalar::F32),
    ("e", "e", Scalar::F32),
    ("E", "E", Scalar::F32),
    ("f", "f", Scalar::F32),
    ("F", "F", Scalar::F32),
    ("g", "g", Scalar::F32),
    ("G", "G", Scalar::F32),
];

/// Reads what follows a `%`, and gives the rest of the text too.
fn conversion(text: &str) -> Option<(Conversion<'_>, &str)> {
    let digits = |it: char| it.is_ascii_digit();
    let rest = text.trim_start_matches(digits);
    let rest = rest.strip_prefix('.').map_or(rest, |it| it.trim_start_matches(digits));
    let width = &text[..text.len() - rest.len()];
    let (lanes, rest) = match rest.as_bytes() {
        [b'v', lanes @ b'2'..=b'4', ..] => ((lanes - b'0') as u32, &rest[2..]),
        _ => (1, rest),
    };
    let &(own, letters, scalar) = LETTERS.iter().find(|row| rest.starts_with(row.0))?;
    Some((Conversion { width, lanes, letters, scalar }, &rest[own.len()..]))
}

impl Writer<'_> {
    pub(super) fn print(&mut self, args: &[Value]) {
        self.enable("wgpu_debug_printf");
        self.needs.push(Need::Printf);
        match self.print_operands(args) {
            Some(operands) => self.line(Expr::call("debugPrintf", &operands).text),
            None => self.error("the format of `printf` does not fit its arguments".to_owned()),
        }
    }

    fn print_operands(&mut self, args: &[Value]) -> Option<Vec<Expr>> {
        let Op::String(text) = self.module.op(args[0]) else { return None };
        let mut rest = self.cx.names.text(text);
        let mut values = args[1..].iter();
        let mut format = String::new();
        let mut operands = Vec::new();
        while let Some((plain, tail)) = rest.split_once('%') {
            format += plain;
            if let Some(tail) = tail.strip_prefix('%') {
                format += "%%";
                rest = tail;
                continue;
            }
            let (Conversion { width, lanes, letters, scalar }, tail) = conversion(tail)?;
            let value = *values.next()?;
            let ty = self.module.ty(value);
            if !(ty.is_scalar() || ty.is_vector()) || ty.columns() < lanes {
                return None;
            }
            self.pin(value);
            let whole = self.operand_as(value, ty.with_element(scalar));
            match ty.is_scalar() {
                true => operands.push(whole),
                false => operands.extend((0..lanes).map(|lane| self.part(whole.clone(), ty, lane))),
            }
            format += &vec![format!("%{width}{letters}"); lanes as usize].join(", ");
            rest = tail;
        }
        operands.insert(0, Expr::primary(quoted(&(format + rest))));
        Some(operands)
    }
}

/// The string is copied into other languages as it is, escapes included. So what could end it in one
/// of them gives way to the nearest harmless character.
fn quoted(text: &str) -> String {
    let harmless = |character| match character {
        '"' => '\'',
        '\\' => '/',
        ' '..='~' => character,
        _ if char::is_whitespace(character) => ' ',
        _ => '_',
    };
    format!("\"{}\"", text.trim_end().chars().map(harmless).collect::<String>())
}
