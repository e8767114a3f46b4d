//! Strings as small dense ids.

use super::hash::FastMap;

/// An interned string. Ids are dense, so a `Vec` indexed by them is the fastest symbol table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Name(pub u32);

impl Name {
    pub const EMPTY: Name = Name(0);
}

pub struct Interner {
    strings: Vec<Box<str>>,
    ids: FastMap<Box<str>, Name>,
}

impl Interner {
    /// `known[i]` becomes `Name(i)`; `known[0]` must be the empty string.
    pub fn new(known: &[&'static str]) -> Self {
        let mut interner = Interner { strings: Vec::new(), ids: FastMap::default() };
        for text in known {
            interner.intern(text);
        }
        interner
    }

    pub fn intern(&mut self, text: &str) -> Name {
        if let Some(&name) = self.ids.get(text) {
            return name;
        }
        let name = Name(self.strings.len() as u32);
        self.strings.push(text.into());
        self.ids.insert(text.into(), name);
        name
    }

    pub fn text(&self, name: Name) -> &str {
        &self.strings[name.0 as usize]
    }

    /// One more than the largest id so far.
    pub fn count(&self) -> usize {
        self.strings.len()
    }
}
