//! Identifiers: the shader's own wherever WGSL allows them, and never anything but an identifier.

use std::fmt::Write;

use super::words::{PREDECLARED, RESERVED};
use crate::base::hash::{FastMap, FastSet};

#[derive(Default)]
pub(super) struct Names {
    globals: Scope,
    locals: Scope,
}

#[derive(Default)]
pub(super) struct Scope {
    taken: FastSet<String>,
    /// The last suffix that each name was given.
    suffixes: FastMap<String, u32>,
}

impl Scope {
    /// A new name in a struct.
    pub fn member(&mut self, wanted: &str) -> String {
        self.claim(legal(wanted, false), None)
    }

    fn claim(&mut self, name: String, outer: Option<&Scope>) -> String {
        let is_taken = |it: &str| {
            self.taken.contains(it) || outer.is_some_and(|outer| outer.taken.contains(it))
        };
        let mut unique = String::with_capacity(name.len() + 8) + &name;
        if is_taken(&name) {
            let stem = name.trim_end_matches('_').len();
            let suffix = self.suffixes.get_or_default(name);
            loop {
                *suffix += 1;
                unique.truncate(stem);
                let _ = write!(unique, "_{suffix}");
                if !is_taken(&unique) {
                    break;
                }
            }
        }
        self.taken.insert(unique.clone());
        unique
    }
}

impl Names {
    /// A new name at module scope, which no local of the current function hides.
    pub fn global(&mut self, wanted: &str) -> String {
        let name = legal(wanted, true);
        self.globals.claim(name, Some(&self.locals))
    }

    /// A name that is new to the whole function, so that braces never matter to what it means.
    pub fn local(&mut self, wanted: &str) -> String {
        let name = legal(wanted, true);
        self.locals.claim(name, Some(&self.globals))
    }

    /// A local for a value that has no name in the shader.
    pub fn temporary(&mut self) -> String {
        self.locals.claim("t".to_owned(), Some(&self.globals))
    }

    pub fn forget_locals(&mut self) {
        self.locals = Scope::default();
    }
}

fn legal(wanted: &str, can_hide: bool) -> String {
    let mut name = identifier(wanted);
    let is_in = |words: &[&str]| words.binary_search(&name.as_str()).is_ok();
    let hides = || is_in(PREDECLARED) || is_type(&name) || is_format(&name);
    if is_in(RESERVED) || (can_hide && hides()) {
        name.push('_');
    }
    name
}

/// ASCII letters, digits and underscores. `a::b`, `a.b` and `a[1]` become `a_b` and `a_1`.
fn identifier(wanted: &str) -> String {
    let mut name = String::with_capacity(wanted.len() + 1);
    let mut is_parted = false;
    for &byte in wanted.as_bytes() {
        let is_legal = byte.is_ascii_alphanumeric() || byte == b'_';
        if is_legal && is_parted {
            name.push('_');
        }
        if is_legal {
            name.push(byte as char);
        }
        is_parted = !is_legal && !name.is_empty();
    }
    match name.as_bytes() {
        [] | [b'_'] => name = "unnamed".to_owned(),
        [b'_', b'_', ..] | [b'0'..=b'9', ..] => name.insert(0, 'x'),
        _ => {}
    }
    name
}

/// `vec3`, `vec3f`, `mat4x4`, `mat4x4h` and so on.
fn is_type(name: &str) -> bool {
    let stem = name.strip_suffix(['f', 'h', 'i', 'u']).unwrap_or(name);
    matches!(
        stem.as_bytes(),
        [b'v', b'e', b'c', b'2'..=b'4'] | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4']
    )
}

/// `r32float`, `rgba8unorm` and so on.
fn is_format(name: &str) -> bool {
    name.starts_with('r')
        && name.contains(|it: char| it.is_ascii_digit())
        && ["float", "norm", "int"].iter().any(|kind| name.ends_with(kind))
}
