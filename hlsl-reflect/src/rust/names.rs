//! Names from a shader as Rust identifiers and as comment text.
//!
//! A foreign module can name things with any bytes. Everything that reaches the code passes through
//! [`Scope::claim`], [`quoted`] or `{:?}`, so a name can never become code.

use std::collections::BTreeSet;
use std::fmt::Write;

/// The identifiers of one Rust namespace.
#[derive(Clone, Default)]
pub(super) struct Scope {
    taken: BTreeSet<String>,
}

impl Scope {
    pub fn reserving(names: &[&str]) -> Self {
        let mut scope = Scope::default();
        for name in names {
            scope.taken.insert((*name).to_owned());
        }
        scope
    }

    /// An identifier for `name` that this scope has not given before.
    pub fn claim(&mut self, name: &str) -> String {
        let base = legal(name);
        let mut ident = base.clone();
        let mut attempt = 1;
        while !self.taken.insert(ident.clone()) {
            ident = if attempt == 1 { format!("{base}_") } else { format!("{base}_{attempt}") };
            attempt += 1;
        }
        if is_keyword(&ident) { format!("r#{ident}") } else { ident }
    }

    /// Identifiers for all of `names`. Those that Rust can spell go first, so that one which had to
    /// change never displaces one which did not.
    pub fn claim_all(&mut self, names: &[&str]) -> Vec<String> {
        let mut idents = vec![String::new(); names.len()];
        for (ident, name) in idents.iter_mut().zip(names) {
            if legal(name) == *name && !self.taken.contains(*name) {
                *ident = self.claim(name);
            }
        }
        for (ident, name) in idents.iter_mut().zip(names) {
            if ident.is_empty() {
                *ident = self.claim(name);
            }
        }
        idents
    }
}

/// An identifier without its `r#`.
pub(super) fn unraw(ident: &str) -> &str {
    ident.strip_prefix("r#").unwrap_or(ident)
}

/// A name as a code span that is safe in a one-line comment.
pub(super) fn quoted(name: &str) -> String {
    let harmless = |c: char| if c == ' ' || (c.is_ascii_graphic() && c != '`') { c } else { '?' };
    format!("`{}`", name.chars().map(harmless).collect::<String>())
}

/// Joins the words of `a::b<c, 4>` by underscores, and spells other letters by their code points.
fn legal(name: &str) -> String {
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
    match ident.as_bytes() {
        [] => ident.push_str("unnamed"),
        [b'0'..=b'9', ..] => ident.insert(0, '_'),
        // These cannot be raw.
        b"_" | b"self" | b"Self" | b"super" | b"crate" => ident.push('_'),
        _ => {}
    }
    ident
}

#[rustfmt::skip]
fn is_keyword(ident: &str) -> bool {
    const SORTED: [&str; 48] = [
        "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do",
        "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in",
        "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref",
        "return", "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized",
        "use", "virtual", "where", "while", "yield",
    ];
    SORTED.binary_search(&ident).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellable_names_keep_their_spelling() {
        let names = ["self", "self_", "a::b", "a_b", "type", "Box<int, 4>", "new", "2d", "", "é"];
        assert_eq!(
            Scope::reserving(&["new"]).claim_all(&names),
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
