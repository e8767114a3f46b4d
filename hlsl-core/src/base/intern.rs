//! Strings as small dense ids.
//!
//! All text lies in one buffer, found through an open-addressed table that is at most half full.
//! Most names are short enough to be hashed and compared as two words.

use super::hash::mix;

/// An interned string. Ids are dense, so a `Vec` indexed by them is the fastest symbol table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Name(pub u32);

impl Name {
    pub const EMPTY: Name = Name(0);
}

/// The most bytes of a name that its key holds.
pub const SHORT: usize = 16;

/// The first [`SHORT`] bytes of a name, padded with zeros.
#[derive(Clone, Copy)]
struct Key(u64, u64);

#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    start: u32,
    length: u32,
    hash: u32,
}

const FIRST_SLOTS: usize = 2048;

/// By a name's length, what it fills of its key.
static MASKS: [Key; SHORT + 1] = {
    let mut masks = [Key(u64::MAX, u64::MAX); SHORT + 1];
    let mut length = 0;
    while length < SHORT {
        let mask = (1u128 << (8 * length)) - 1;
        masks[length] = Key(mask as u64, (mask >> 64) as u64);
        length += 1;
    }
    masks
};

/// The eight bytes at `at`.
#[inline(always)]
pub fn word(bytes: &[u8], at: usize) -> u64 {
    let [a, b, c, d, e, f, g, h] = bytes[at..at + 8] else { return 0 };
    u64::from_le_bytes([a, b, c, d, e, f, g, h])
}

/// The default is only a placeholder, which can hold nothing.
#[derive(Default)]
pub struct Interner {
    text: String,
    /// By id.
    entries: Vec<Entry>,
    /// Ids, or 0 where free: the empty string is never looked up.
    slots: Box<[u32]>,
    /// Takes a hash to its slot.
    shift: u32,
}

impl Interner {
    /// `known[i]` becomes `Name(i)`; `known[0]` must be the empty string.
    pub fn new(known: &[&'static str]) -> Self {
        let mut interner = Interner {
            text: String::with_capacity(16 * FIRST_SLOTS),
            entries: Vec::with_capacity(FIRST_SLOTS),
            slots: vec![0; FIRST_SLOTS].into_boxed_slice(),
            shift: 32 - FIRST_SLOTS.ilog2(),
        };
        interner.entries.push(Entry { key: Key(0, 0), start: 0, length: 0, hash: 0 });
        for text in known {
            interner.intern(text);
        }
        assert!(interner.count() == known.len().max(1), "a known name is listed twice");
        interner
    }

    pub fn intern(&mut self, text: &str) -> Name {
        let bytes = text.as_bytes();
        let length = bytes.len();
        if length == 0 {
            return Name::EMPTY;
        }
        let key = key_of(bytes);
        let mut rest = 0;
        let mut at = SHORT;
        while at < length {
            rest = mix(rest, word(bytes, if at + 8 <= length { at } else { length - 8 }));
            at += 8;
        }
        let hash = hash(Key(key.0, key.1 ^ rest));
        let mut slot = (hash >> self.shift) as usize;
        loop {
            let id = self.slots[slot];
            if id == 0 {
                let entry =
                    Entry { key, start: self.text.len() as u32, length: length as u32, hash };
                return self.insert(text, entry, slot);
            }
            let entry = &self.entries[id as usize];
            if entry.key.0 == key.0
                && entry.key.1 == key.1
                && entry.length == length as u32
                && (length <= SHORT || self.text(Name(id)) == text)
            {
                return Name(id);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    /// The id of the first `length` bytes of `window`, or the empty name if they are new. `length`
    /// is from 1 to [`SHORT`], and `window` is no shorter than that limit.
    #[inline(always)]
    pub fn find_short(&self, window: &[u8], length: usize) -> Name {
        let mask = MASKS[length];
        let key = Key(word(window, 0) & mask.0, word(window, 8) & mask.1);
        let mut slot = (hash(key) >> self.shift) as usize;
        loop {
            let id = self.slots[slot];
            let entry = &self.entries[id as usize];
            if entry.key.0 == key.0 && entry.key.1 == key.1 && entry.length == length as u32
                || id == 0
            {
                return Name(id);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    fn insert(&mut self, text: &str, entry: Entry, slot: usize) -> Name {
        let id = self.entries.len();
        self.text.push_str(text);
        self.entries.push(entry);
        self.slots[slot] = id as u32;
        if 2 * id >= self.slots.len() {
            self.grow();
        }
        Name(id as u32)
    }

    #[cold]
    fn grow(&mut self) {
        let size = self.slots.len() * 8;
        self.slots = vec![0; size].into_boxed_slice();
        self.shift -= 3;
        let (entries, mut id): (&[Entry], _) = (&self.entries, 1);
        while id < entries.len() {
            let mut slot = (entries[id].hash >> self.shift) as usize;
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (size - 1);
            }
            self.slots[slot] = id as u32;
            id += 1;
        }
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        let entry = &self.entries[name.0 as usize];
        &self.text[entry.start as usize..(entry.start + entry.length) as usize]
    }

    /// One more than the largest id so far.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.entries.len()
    }
}

#[inline(always)]
fn key_of(bytes: &[u8]) -> Key {
    match bytes.len() {
        SHORT.. => Key(word(bytes, 0), word(bytes, 8)),
        8 => Key(word(bytes, 0), 0),
        length @ 9.. => Key(word(bytes, 0), word(bytes, length - 8) >> (8 * (SHORT - length))),
        mut at => {
            let mut head = 0;
            while at > 0 {
                at -= 1;
                head = head << 8 | bytes[at] as u64;
            }
            Key(head, 0)
        }
    }
}

#[inline(always)]
fn hash(key: Key) -> u32 {
    (mix(key.1, key.0) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_dense_and_survive_growth() {
        let mut names = Interner::new(&["", "if"]);
        for _ in 0..2 {
            for i in 0..20_000 {
                let text =
                    format!("{}{i}{}", "n".repeat(i as usize % 19), "z".repeat(i as usize % 11));
                assert_eq!(names.intern(&text), Name(i + 2));
                assert_eq!(names.text(Name(i + 2)), text);
            }
        }
        assert_eq!((names.intern(""), names.intern("if")), (Name::EMPTY, Name(1)));
    }
}
