//! Rust code as text, made from templates that are written as `quote!`'s are.
//!
//! `quote!` compiles to a call for each token, which every user would pay for in a clean build, and
//! each of those crosses into rustc at every expansion. A template here is one string, and rustc
//! lexes a module's code in one call.
//!
//! As with tokens, data cannot become code: a string goes into a template as a literal.

use std::fmt::{self, Write};

/// Fills a template. `#name` stands for a variable, which is a [`Piece`]. `#(…)*` repeats its
/// contents for each item of the lists in it, and `#(…),*` puts a comma between them.
///
/// Repetitions do not nest, and no string or comment of the template's own may hold a `"`.
#[doc(hidden)]
#[macro_export]
macro_rules! rust {
    ($($token:tt)*) => {{
        let values = $crate::__private::Values::None;
        $crate::__each_value!(values [$($token)* .] [. $($token)*]);
        $crate::__private::Tokens::fill(stringify!($($token)*), &values)
    }};
}

/// Looks at each token together with the one before it.
#[doc(hidden)]
#[macro_export]
macro_rules! __each_value {
    ($values:ident [$($token:tt)*] [$($before:tt)*]) => {
        $($crate::__value!($values $before $token);)*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __value {
    ($values:ident # $name:ident) => {
        let $values = $crate::__private::Values::Last(&$values, &$name);
    };
    ($values:ident $before:tt ($($token:tt)*)) => {
        $crate::__each_value!($values [$($token)* .] [. $($token)*]);
    };
    ($values:ident $before:tt [$($token:tt)*]) => {
        $crate::__each_value!($values [$($token)* .] [. $($token)*]);
    };
    ($values:ident $before:tt {$($token:tt)*}) => {
        $crate::__each_value!($values [$($token)* .] [. $($token)*]);
    };
    ($values:ident $before:tt $token:tt) => {};
}

/// The variables that a template names, as often as it does.
pub enum Values<'a> {
    /// It has none.
    None,
    /// Those before the last, and the last.
    Last(&'a Values<'a>, &'a dyn Piece),
}

/// Whole tokens, with their brackets balanced.
#[derive(Clone, Default, PartialEq)]
pub struct Tokens(String);

/// What a template takes.
pub trait Piece {
    /// A list writes its item `index`.
    fn write(&self, index: usize, out: &mut Tokens);

    /// Its length, if it is a list.
    fn repetitions(&self) -> Option<usize> {
        None
    }
}

impl Tokens {
    pub(crate) fn new() -> Self {
        Tokens::default()
    }

    /// The caller vouches that this is code.
    pub(crate) fn verbatim(code: String) -> Self {
        Tokens(code)
    }

    /// The code.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.trim_ascii_start().is_empty()
    }

    pub(crate) fn push(&mut self, more: &dyn Piece) {
        self.0.push(' ');
        more.write(0, self);
    }

    /// Adds to the token that is being written.
    pub(crate) fn spell(&mut self, text: &str) {
        self.0.push_str(text);
    }

    fn format(&mut self, text: fmt::Arguments) {
        let _ = self.0.write_fmt(text);
    }

    /// For [`rust!`].
    pub fn fill(template: &str, mut values: &Values) -> Self {
        if let Values::None = values {
            return Tokens(template.to_owned());
        }
        let mut backwards = Vec::with_capacity(16);
        while let Values::Last(earlier, last) = values {
            backwards.push(*last);
            values = earlier;
        }
        let mut tokens = Tokens(String::with_capacity(template.len() * 2));
        tokens.expand(template, &backwards, 0);
        tokens
    }

    /// Takes the values from the end of their list.
    fn expand(&mut self, mut template: &str, mut values: &[&dyn Piece], index: usize) {
        while let (text, Some(rest)) = split(template, b'#') {
            self.spell(text);
            template = rest.trim_ascii_start();
            match (template.as_bytes(), values) {
                ([b'[', ..], _) => self.spell("#"),
                ([b'(', ..], _) => template = self.repetition(&template[1..], &mut values),
                (_, [later @ .., value]) => {
                    self.0.push(' ');
                    value.write(index, self);
                    self.0.push(' ');
                    values = later;
                    template = after_word(template);
                }
                (_, []) => unreachable!("`rust!` passes a value for each `#name`"),
            }
        }
        self.spell(template);
    }

    /// Takes what follows `#(`, and gives what follows the `*`.
    fn repetition<'t>(&mut self, template: &'t str, values: &mut &[&dyn Piece]) -> &'t str {
        let (body, rest) = split(template, b')');
        let (separator, rest) = split(rest.unwrap_or_default(), b'*');
        let own;
        (*values, own) = values.split_at(values.len() - count_values(body));
        let mut count = None;
        for value in own {
            count = count.or(value.repetitions());
        }
        for index in 0..count.expect("a repetition names a list") {
            self.spell(if index == 0 { " " } else { separator });
            self.expand(body, own, index);
            self.0.push(' ');
        }
        rest.unwrap_or_default()
    }
}

/// What is before the first `mark` and after it. Strings hide it, and a `)` is one that closes nothing.
fn split(text: &str, mark: u8) -> (&str, Option<&str>) {
    let mut rest = text.as_bytes();
    let mut depth = 0;
    let mut is_string = false;
    while let [byte, ref later @ ..] = *rest {
        match byte {
            b')' if !is_string && depth > 0 => depth -= 1,
            _ if byte == mark && !is_string => {
                let at = text.len() - rest.len();
                return (&text[..at], Some(&text[at + 1..]));
            }
            b'"' => is_string = !is_string,
            b'(' if !is_string => depth += 1,
            _ => {}
        }
        rest = later;
    }
    (text, None)
}

fn after_word(text: &str) -> &str {
    let mut rest = text.as_bytes();
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', later @ ..] = rest {
        rest = later;
    }
    &text[text.len() - rest.len()..]
}

fn count_values(mut template: &str) -> usize {
    let mut count = 0;
    while let (_, Some(rest)) = split(template, b'#') {
        template = rest.trim_ascii_start();
        count += usize::from(!matches!(template.as_bytes(), [b'[', ..]));
    }
    count
}

impl Piece for Tokens {
    fn write(&self, _: usize, out: &mut Tokens) {
        out.spell(&self.0);
    }
}

impl Piece for str {
    fn write(&self, _: usize, out: &mut Tokens) {
        out.format(format_args!("{self:?}"));
    }
}

impl Piece for String {
    fn write(&self, index: usize, out: &mut Tokens) {
        self.as_str().write(index, out);
    }
}

/// Numbers have no suffix.
macro_rules! displayed {
    ($($ty:ty)*) => {$(
        impl Piece for $ty {
            fn write(&self, _: usize, out: &mut Tokens) {
                out.format(format_args!("{self}"));
            }
        }
    )*};
}

displayed!(bool u32 u64 usize);

impl<T: Piece + ?Sized> Piece for &T {
    fn write(&self, index: usize, out: &mut Tokens) {
        T::write(self, index, out);
    }

    fn repetitions(&self) -> Option<usize> {
        T::repetitions(self)
    }
}

impl<T: Piece> Piece for Option<T> {
    fn write(&self, index: usize, out: &mut Tokens) {
        if let Some(piece) = self {
            piece.write(index, out);
        }
    }
}

impl<T: Piece> Piece for [T] {
    fn write(&self, index: usize, out: &mut Tokens) {
        self[index].write(0, out);
    }

    fn repetitions(&self) -> Option<usize> {
        Some(self.len())
    }
}

impl<T: Piece> Piece for Vec<T> {
    fn write(&self, index: usize, out: &mut Tokens) {
        self[index].write(0, out);
    }

    fn repetitions(&self) -> Option<usize> {
        Some(self.len())
    }
}

#[cfg(test)]
mod tests {
    use super::Tokens;

    fn words(tokens: Tokens) -> String {
        Vec::from_iter(tokens.as_str().split_whitespace()).join(" ")
    }

    #[test]
    fn values_go_in_at_any_depth() {
        let (one, two, none) = (1u32, rust!(b), None::<u32>);
        assert_eq!(words(rust!(f([#one], { #two #none }, #one))), "f([ 1 ], { b }, 1 )");
    }

    #[test]
    fn lists_advance_together() {
        let (names, sizes, unit) = (vec![rust!(a), rust!(b)], vec![1u32, 2], true);
        let empty: &[u32] = &[];
        let filled = rust!(#(#[x] #names(#sizes, #unit)),* #(+ #empty)* ; #(#sizes)+* ; #unit);
        assert_eq!(words(filled).replace(' ', ""), "#[x]a(1,true),#[x]b(2,true);1+2;true");
    }

    #[test]
    fn a_string_is_a_literal() {
        let text = "\" #text ) \n\u{202e}";
        assert_eq!(words(rust!("#text" #text)), r##""#text" "\" #text ) \n\u{202e}""##);
    }

    #[test]
    fn a_doc_comment_is_no_part_of_the_template() {
        let names = vec![rust!(A)];
        let filled = rust! {
            #(
                /// # Panics :)
                #names
            )*
        };
        assert_eq!(words(filled), r##"#[doc = r" # Panics :)"] A"##);
    }
}
