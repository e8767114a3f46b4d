//! Names from a shader as Rust identifiers and as comment text.
//!
//! A foreign module can name things with any bytes. Everything that reaches the code passes through
//! [`Scope::claim`] or [`quoted`], or is a string literal's token, so a name can never become code.

use std::fmt::{self, Write};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt};

use crate::lists::{Mapped, Strings};

/// A legal identifier. Its text, which options match, lacks the `r#` that a keyword's token has.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub(super) struct Name(String);

impl Name {
    pub fn ours(name: &str) -> Self {
        Name(name.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl ToTokens for Name {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let make = if is_keyword(&self.0) { Ident::new_raw } else { Ident::new };
        tokens.append(make(&self.0, Span::call_site()));
    }
}

/// The identifiers of one Rust namespace.
#[derive(Default)]
pub(super) struct Scope {
    taken: Strings,
}

impl Scope {
    pub fn reserving(names: &[&str]) -> Self {
        let mut scope = Scope::default();
        for name in names {
            scope.taken.insert(name);
        }
        scope
    }

    /// An identifier for `name` that this scope has not given before.
    pub fn claim(&mut self, name: &str) -> Name {
        let base = legal(name);
        let mut ident = base.clone();
        let mut attempt = 1;
        while !self.taken.insert(&ident) {
            ident = if attempt == 1 { format!("{base}_") } else { format!("{base}_{attempt}") };
            attempt += 1;
        }
        Name(ident)
    }

    /// Identifiers for all of `names`. Those that Rust can spell go first, so that one which had to
    /// change never displaces one which did not.
    pub fn claim_all(&mut self, names: &[&str]) -> Vec<Name> {
        let mut idents = names.mapped(|&name| {
            let is_kept = legal(name) == name && self.taken.insert(name);
            Name::ours(if is_kept { name } else { "" })
        });
        for index in 0..names.len() {
            if idents[index].0.is_empty() {
                idents[index] = self.claim(names[index]);
            }
        }
        idents
    }
}

/// A name as a code span that is safe in a one-line comment.
pub(super) fn quoted(name: &str) -> String {
    if all_bytes(name, |byte| matches!(byte, b' '..=b'_' | b'a'..=b'~')) {
        return format!("`{name}`");
    }
    let harmless = |c: char| if c == ' ' || (c.is_ascii_graphic() && c != '`') { c } else { '?' };
    let mut text = String::new();
    for c in name.chars() {
        text.push(harmless(c));
    }
    format!("`{text}`")
}

fn legal(name: &str) -> String {
    let is_word =
        all_bytes(name, |it| matches!(it, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    let mut ident = if is_word { name.to_owned() } else { joined_words(name) };
    match ident.as_bytes() {
        [] => ident.push_str("unnamed"),
        [b'0'..=b'9', ..] => ident.insert(0, '_'),
        // These cannot be raw.
        b"_" | b"self" | b"Self" | b"super" | b"crate" => ident.push('_'),
        _ => {}
    }
    ident
}

/// Joins the words of `a::b<c, 4>` by underscores, and spells other letters by their code points.
fn joined_words(name: &str) -> String {
    let mut ident = String::with_capacity(name.len());
    let mut separated = false;
    for c in name.chars() {
        if c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_' {
            separated = !ident.is_empty();
            continue;
        }
        if std::mem::take(&mut separated) {
            ident.push('_');
        }
        if c.is_ascii() {
            ident.push(c);
        } else {
            let _ = write!(ident, "u{:x}", u32::from(c));
        }
    }
    ident
}

/// Most names need no work, and this finds out in a tenth of the time of `chars` when unoptimised.
fn all_bytes(text: &str, is_plain: impl Fn(u8) -> bool) -> bool {
    let mut rest = text.as_bytes();
    while let [first, later @ ..] = rest
        && is_plain(*first)
    {
        rest = later;
    }
    rest.is_empty()
}

#[rustfmt::skip]
fn is_keyword(ident: &str) -> bool {
    matches!(
        ident.as_bytes(),
        b"abstract" | b"as" | b"async" | b"await" | b"become" | b"box" | b"break" | b"const"
            | b"continue" | b"do" | b"dyn" | b"else" | b"enum" | b"extern" | b"false" | b"final"
            | b"fn" | b"for" | b"gen" | b"if" | b"impl" | b"in" | b"let" | b"loop" | b"macro"
            | b"match" | b"mod" | b"move" | b"mut" | b"override" | b"priv" | b"pub" | b"ref"
            | b"return" | b"static" | b"struct" | b"trait" | b"true" | b"try" | b"type" | b"typeof"
            | b"unsafe" | b"unsized" | b"use" | b"virtual" | b"where" | b"while" | b"yield"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellable_names_keep_their_spelling() {
        let names = ["self", "self_", "a::b", "a_b", "type", "Box<int, 4>", "new", "2d", "", "é"];
        let claimed = Scope::reserving(&["new"]).claim_all(&names);
        assert_eq!(
            Vec::from_iter(claimed.iter().map(|name| name.to_token_stream().to_string())),
            [
                "self__",
                "self_",
                "a_b_",
                "a_b",
                "r#type",
                "Box_int_4",
                "new_",
                "_2d",
                "unnamed",
                "ue9"
            ]
        );
    }

    #[test]
    fn comments_stay_on_one_line() {
        assert_eq!(quoted("a`\n}\u{202e}"), "`a??}?`");
    }
}
