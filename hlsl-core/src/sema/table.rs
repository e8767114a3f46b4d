//! A hash table from pairs of ids to ids, which stays cheap when it is not optimised.

use crate::base::hash::mix;

/// A value of 0 means that there is none.
pub struct Table {
    /// Its length is a power of two, and at most half are taken.
    entries: Box<[(u32, u32, u32)]>,
    taken: usize,
}

impl Table {
    pub fn new() -> Self {
        Table { entries: vec![(0, 0, 0); 64].into_boxed_slice(), taken: 0 }
    }

    #[inline(always)]
    fn find(&self, first: u32, second: u32) -> usize {
        let mask = self.entries.len() - 1;
        let mut index = (mix(0, (first as u64) << 20 ^ second as u64) >> 40) as usize & mask;
        loop {
            let entry = self.entries[index];
            if entry.2 == 0 || (entry.0 == first && entry.1 == second) {
                return index;
            }
            index = (index + 1) & mask;
        }
    }

    pub fn get(&self, first: u32, second: u32) -> u32 {
        self.entries[self.find(first, second)].2
    }

    /// Returns the value that was there.
    pub fn insert(&mut self, first: u32, second: u32, value: u32) -> u32 {
        if self.taken * 2 >= self.entries.len() {
            self.grow();
        }
        let entry = &mut self.entries[self.find(first, second)];
        let old = entry.2;
        *entry = (first, second, value);
        self.taken += (old == 0) as usize;
        old
    }

    fn grow(&mut self) {
        let larger = vec![(0, 0, 0); self.entries.len() * 4].into_boxed_slice();
        let old = std::mem::replace(&mut self.entries, larger);
        let mut index = 0;
        while index < old.len() {
            let entry = old[index];
            index += 1;
            if entry.2 != 0 {
                self.entries[self.find(entry.0, entry.1)] = entry;
            }
        }
    }
}

impl Default for Table {
    fn default() -> Self {
        Table::new()
    }
}

/// Remembers a value for each of some pairs of ids.
pub struct Memo<T> {
    /// One more than an index of `values`.
    indices: Table,
    values: Vec<T>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo { indices: Table::new(), values: Vec::new() }
    }
}

impl<T: Copy> Memo<T> {
    #[inline(always)]
    pub fn get(&self, first: u32, second: u32) -> Option<T> {
        match self.indices.get(first, second) {
            0 => None,
            index => Some(self.values.as_slice()[index as usize - 1]),
        }
    }

    /// Returns the value.
    pub fn insert(&mut self, first: u32, second: u32, value: T) -> T {
        self.values.push(value);
        self.indices.insert(first, second, self.values.len() as u32);
        value
    }
}
