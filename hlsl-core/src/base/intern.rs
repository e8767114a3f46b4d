//! Strings as small dense ids.
//!
//! All text lies in one buffer, found through an open-addressed table that is at most half full.
//! The tables are boxed slices because indexing one is cheap even without optimisation.

/// An interned string. Ids are dense, so a `Vec` indexed by them is the fastest symbol table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Name(pub u32);

impl Name {
    pub const EMPTY: Name = Name(0);
}

/// Folds one more byte into the hash of a name, which starts at 0. The lexer hashes as it scans.
#[inline(always)]
pub const fn hash_byte(hash: u32, byte: u8) -> u32 {
    (hash ^ byte as u32).wrapping_mul(0x9E37_79B1)
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
    hash: u32,
}

const UNUSED: Entry = Entry { start: 0, end: 0, hash: 0 };
const FIRST_SLOTS: usize = 2048;

pub struct Interner {
    bytes: String,
    /// By id. Half as long as `slots`; the first `count` are in use.
    entries: Box<[Entry]>,
    count: usize,
    /// Ids, or 0 where free: the empty string is never looked up.
    slots: Box<[u32]>,
    /// Takes a hash to its slot.
    shift: u32,
}

impl Interner {
    /// `known[i]` becomes `Name(i)`; `known[0]` must be the empty string.
    pub fn new(known: &[&'static str]) -> Self {
        let mut interner = Interner {
            bytes: String::with_capacity(8 * FIRST_SLOTS),
            entries: vec![UNUSED; FIRST_SLOTS / 2].into_boxed_slice(),
            count: 1,
            slots: vec![0; FIRST_SLOTS].into_boxed_slice(),
            shift: 32 - FIRST_SLOTS.ilog2(),
        };
        for text in known {
            interner.intern(text);
        }
        assert!(interner.count == known.len().max(1), "a known name is listed twice");
        interner
    }

    pub fn intern(&mut self, text: &str) -> Name {
        let bytes = text.as_bytes();
        let (mut hash, mut at, end) = (0, 0, bytes.len());
        if end == 0 {
            return Name::EMPTY;
        }
        while at < end {
            hash = hash_byte(hash, bytes[at]);
            at += 1;
        }
        self.intern_hashed(text, 0, end, hash)
    }

    /// Interns `text[start..end]`, which is not empty and has the given hash.
    #[inline(always)]
    pub fn intern_hashed(&mut self, text: &str, start: usize, end: usize, hash: u32) -> Name {
        let mut slot = (hash >> self.shift) as usize;
        loop {
            let id = self.slots[slot];
            if id == 0 {
                return self.insert(&text[start..end], hash, slot);
            }
            let entry = self.entries[id as usize];
            if entry.hash == hash && (entry.end - entry.start) as usize == end - start {
                // One byte hashes to a value of its own.
                if end - start == 1
                    || self.bytes.as_bytes()[entry.start as usize..entry.end as usize]
                        == text.as_bytes()[start..end]
                {
                    return Name(id);
                }
            }
            slot = (slot + 1) & (u32::MAX >> self.shift) as usize;
        }
    }

    #[inline(never)]
    fn insert(&mut self, text: &str, hash: u32, slot: usize) -> Name {
        let id = self.count as u32;
        let start = self.bytes.len() as u32;
        self.bytes.push_str(text);
        self.entries[self.count] = Entry { start, end: start + text.len() as u32, hash };
        self.slots[slot] = id;
        self.count += 1;
        if self.count == self.entries.len() {
            self.grow();
        }
        Name(id)
    }

    #[cold]
    fn grow(&mut self) {
        let size = self.slots.len() * 4;
        let mut entries = std::mem::take(&mut self.entries).into_vec();
        entries.resize(size / 2, UNUSED);
        self.entries = entries.into_boxed_slice();
        self.slots = vec![0; size].into_boxed_slice();
        self.shift -= 2;
        let mut id = 1;
        while id < self.count {
            let mut slot = (self.entries[id].hash >> self.shift) as usize;
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (size - 1);
            }
            self.slots[slot] = id as u32;
            id += 1;
        }
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        let entry = self.entries[name.0 as usize];
        &self.bytes[entry.start as usize..entry.end as usize]
    }

    /// One more than the largest id so far.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_dense_and_survive_growth() {
        let mut names = Interner::new(&["", "if"]);
        for _ in 0..2 {
            for i in 0..20_000 {
                let text = format!("n{i}");
                assert_eq!(names.intern(&text), Name(i + 2));
                assert_eq!(names.text(Name(i + 2)), text);
            }
        }
        assert_eq!((names.intern(""), names.intern("if")), (Name::EMPTY, Name(1)));
    }
}
