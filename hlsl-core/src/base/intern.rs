//! Strings as small dense ids.
//!
//! They are found through an open-addressed table that is at most half full. Most are short enough
//! to be hashed, compared and stored as one number; the text of the others lies in one buffer.

use super::hash::mix;

/// An interned string. Ids are dense, so a `Vec` indexed by them is the fastest symbol table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Name(pub u32);

impl Name {
    pub const EMPTY: Name = Name(0);
}

/// A name of at most this many bytes is held whole in its key, unless one is a NUL.
pub const SHORT: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Entry {
    /// The name, padded with zeros, or else [`LONG`].
    key: Key,
    /// Of a long name, in `Interner::long_text`.
    start: u32,
    length: u32,
    hash: u32,
}

type Key = [u8; SHORT];

/// It is no UTF-8, and so no short name's key.
const LONG: Key = [0xFF; SHORT];

const FIRST_SLOTS: usize = 2048;
const FIRST_SHIFT: u32 = 32 - FIRST_SLOTS.ilog2();

/// By a name's length, what it fills of its key.
static MASKS: [u128; SHORT + 1] = {
    let mut masks = [u128::MAX; SHORT + 1];
    let mut length = 0;
    while length < SHORT {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

/// Names that are interned while the compiler itself is compiled.
pub struct Known {
    entries: [Entry; 128],
    count: usize,
    slots: [u32; FIRST_SLOTS],
}

impl Known {
    /// `texts[i]` becomes `Name(i)`. The first is empty, and all are short and different.
    pub const fn new(texts: &[&str]) -> Self {
        let empty = Entry { key: [0; SHORT], start: 0, length: 0, hash: 0 };
        let mut known = Known { entries: [empty; 128], count: 1, slots: [0; FIRST_SLOTS] };
        while known.count < texts.len() {
            let text = texts[known.count].as_bytes();
            let mut key = [0; SHORT];
            key.split_at_mut(text.len()).0.copy_from_slice(text);
            let number = u128::from_le_bytes(key);
            let hash = hash(number, 0);
            let mut slot = (hash >> FIRST_SHIFT) as usize;
            while known.slots[slot] != 0 {
                let other = known.entries[known.slots[slot] as usize].key;
                assert!(u128::from_le_bytes(other) != number, "a known name is listed twice");
                slot = (slot + 1) % FIRST_SLOTS;
            }
            known.slots[slot] = known.count as u32;
            known.entries[known.count] = Entry { key, start: 0, length: text.len() as u32, hash };
            known.count += 1;
        }
        known
    }
}

/// The default is only a placeholder, which can hold nothing.
#[derive(Default)]
pub struct Interner {
    long_text: String,
    /// By id.
    entries: Vec<Entry>,
    /// Ids, or 0 where free: the empty string is never looked up.
    slots: Box<[u32]>,
    /// Takes a hash to its slot.
    shift: u32,
}

impl Interner {
    pub fn new(known: &Known) -> Self {
        // Growing copies, while room that stays unused is never touched.
        let mut entries = Vec::with_capacity(4 * FIRST_SLOTS);
        entries.extend_from_slice(&known.entries[..known.count]);
        Interner {
            long_text: String::with_capacity(32 * FIRST_SLOTS),
            entries,
            slots: known.slots[..].into(),
            shift: FIRST_SHIFT,
        }
    }

    pub fn intern(&mut self, text: &str) -> Name {
        let bytes = text.as_bytes();
        if bytes.len() > SHORT {
            return self.intern_long(text);
        }
        let mut window = [0; SHORT];
        let mut length = 0;
        while length < bytes.len() {
            if bytes[length] == 0 {
                return self.intern_long(text);
            }
            window[length] = bytes[length];
            length += 1;
        }
        if length == 0 { Name::EMPTY } else { self.intern_short(&window, length) }
    }

    /// The id of the first `length` bytes of `window`, which are whole characters and no NUL.
    /// `length` is not 0.
    #[inline(always)]
    pub fn intern_short(&mut self, window: &Key, length: usize) -> Name {
        let key = u128::from_le_bytes(*window) & MASKS[length];
        let hash = hash(key, 0);
        let mut slot = (hash >> self.shift) as usize;
        loop {
            let id = self.slots[slot];
            if id == 0 {
                return self.insert(key.to_le_bytes(), 0, length, hash, slot);
            }
            if u128::from_le_bytes(self.entries.as_slice()[id as usize].key) == key {
                return Name(id);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn intern_long(&mut self, text: &str) -> Name {
        let bytes = text.as_bytes();
        let hash = long_hash(bytes);
        let mut slot = (hash >> self.shift) as usize;
        loop {
            let id = self.slots[slot];
            if id == 0 {
                let start = self.long_text.len() as u32;
                self.long_text.push_str(text);
                return self.insert(LONG, start, bytes.len(), hash, slot);
            }
            let Entry { key, start, length, hash: other } = self.entries.as_slice()[id as usize];
            if other == hash
                && key[0] == LONG[0]
                && length as usize == bytes.len()
                && self.long_text.as_bytes()[start as usize..(start + length) as usize] == *bytes
            {
                return Name(id);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
    }

    fn insert(&mut self, key: Key, start: u32, length: usize, hash: u32, slot: usize) -> Name {
        let id = self.entries.len();
        self.entries.push(Entry { key, start, length: length as u32, hash });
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
        let (entries, mut id): (&[Entry], _) = (self.entries.as_slice(), 1);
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
        let entry = &self.entries.as_slice()[name.0 as usize];
        let length = entry.length as usize;
        if entry.key[0] != LONG[0] {
            return str::from_utf8(&entry.key[..length]).expect("a name is whole characters");
        }
        &self.long_text[entry.start as usize..entry.start as usize + length]
    }

    /// One more than the largest id so far.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.entries.len()
    }
}

#[inline(always)]
const fn hash(key: u128, seed: u32) -> u32 {
    (mix((key >> 64) as u64 ^ seed as u64, key as u64) >> 32) as u32
}

fn long_hash(bytes: &[u8]) -> u32 {
    let Some(first) = bytes.first_chunk() else {
        return bytes.iter().fold(0, |so_far, &byte| hash(byte as u128, so_far));
    };
    let mut so_far = hash(u128::from_le_bytes(*first), 0);
    let mut end = bytes.len();
    while end > SHORT
        && let Some(chunk) = bytes[end - SHORT..].first_chunk()
    {
        so_far = hash(u128::from_le_bytes(*chunk), so_far);
        end -= SHORT;
    }
    so_far
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_dense_and_survive_growth() {
        let mut names = Interner::new(&Known::new(&["", "if"]));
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

    #[test]
    fn padding_is_not_taken_for_text() {
        let mut names = Interner::new(&Known::new(&[""]));
        let texts = ["a", "a\0", "\0", "sixteen_letters_", "sixteen_letters_\0"];
        for (id, text) in (1..).zip(texts).chain((1..).zip(texts)) {
            assert_eq!((names.intern(text), names.text(Name(id))), (Name(id), text));
        }
    }
}
