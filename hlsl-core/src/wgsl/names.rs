//! Identifiers: the shader's own wherever WGSL allows them, and never anything but an identifier.

use super::words::{PREDECLARED, RESERVED};
use crate::base::hash::FastMap;

/// Those of a module, or of a struct's members.
#[derive(Default)]
pub(super) struct Names {
    claims: FastMap<String, Claim>,
    /// Counts the functions before the current one.
    function: u32,
    temporaries: u32,
}

struct Claim {
    /// The first function in which the name is free again.
    end: u32,
    /// The last that a namesake was given.
    suffix: u32,
}

impl Names {
    /// A new name in a struct.
    pub fn member(&mut self, wanted: &str) -> String {
        self.claim(legal(wanted, false), u32::MAX)
    }

    /// A new name at module scope, which no local of the current function hides.
    pub fn global(&mut self, wanted: &str) -> String {
        self.claim(legal(wanted, true), u32::MAX)
    }

    /// A name that is new to the whole function, so that braces never matter to what it means.
    pub fn local(&mut self, wanted: &str) -> String {
        self.claim(legal(wanted, true), self.function + 1)
    }

    /// A local for a value that has no name in the shader. No other name has this form.
    pub fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("_{}", self.temporaries)
    }

    pub fn forget_locals(&mut self) {
        self.function += 1;
        self.temporaries = 0;
    }

    fn claim(&mut self, name: String, end: u32) -> String {
        let Some(mut suffix) = self.try_claim(name.clone(), end) else { return name };
        let stem =
            if let [.., b'_'] = name.as_bytes() { name.trim_end_matches('_') } else { &name };
        loop {
            let unique = format!("{stem}_{suffix}");
            if self.try_claim(unique.clone(), end).is_none() {
                return unique;
            }
            suffix = self.try_claim(name.clone(), end).expect("it is still taken");
        }
    }

    /// Takes the name, or else gives the next suffix to try.
    fn try_claim(&mut self, name: String, end: u32) -> Option<u32> {
        let claim = self.claims.get_or_insert_with(name, || Claim { end: 0, suffix: 0 });
        if claim.end <= self.function {
            *claim = Claim { end, suffix: 0 };
            return None;
        }
        claim.suffix += 1;
        Some(claim.suffix)
    }
}

fn legal(wanted: &str, can_hide: bool) -> String {
    let mut name = identifier(wanted);
    let word = name.as_str();
    let hides = can_hide && (PREDECLARED.has(word) || is_type(word) || is_format(word));
    if hides || RESERVED.has(word) {
        name.push('_');
    }
    name
}

/// ASCII letters, digits and underscores. `a::b`, `a.b` and `a[1]` become `a_b` and `a_1`.
fn identifier(wanted: &str) -> String {
    let mut rest = wanted.as_bytes();
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', later @ ..] = rest {
        rest = later;
    }
    let mut name = if rest.is_empty() { wanted.to_owned() } else { without_marks(wanted) };
    match name.as_bytes() {
        [] | [b'_'] => name = "unnamed".to_owned(),
        [b'_', b'_' | b'0'..=b'9', ..] | [b'0'..=b'9', ..] => name.insert(0, 'x'),
        _ => {}
    }
    name
}

fn without_marks(wanted: &str) -> String {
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
    name
}

/// `vec3`, `vec3f`, `mat4x4`, `mat4x4h` and so on.
fn is_type(name: &str) -> bool {
    match name.as_bytes() {
        [b'v', b'e', b'c', b'2'..=b'4', suffix @ ..]
        | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', suffix @ ..] => {
            matches!(suffix, [] | [b'f' | b'h' | b'i' | b'u'])
        }
        _ => false,
    }
}

/// `r32float`, `rgba8unorm` and so on.
fn is_format(name: &str) -> bool {
    matches!(name.as_bytes(), [b'r', .., b't' | b'm'])
        && name.contains(|it: char| it.is_ascii_digit())
        && ["float", "norm", "int"].iter().any(|kind| name.ends_with(kind))
}
