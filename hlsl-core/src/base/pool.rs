//! A growing list for hot loops. Cargo builds macros unoptimised, and there indexing a `Vec` takes
//! several calls, while indexing a slice takes none.
//!
//! Its spare room is filled, and so touched. A list that gets long is better as a `Vec`.

use std::ops::{Index, IndexMut};

/// The least room that a pool takes.
const BLOCK: usize = 32;

pub struct Pool<T> {
    /// Longer than `len`; the rest is filler.
    pub items: Box<[T]>,
    pub len: usize,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool { items: Box::default(), len: 0 }
    }
}

impl<T: Copy> Pool<T> {
    /// Holds `first`, and has room for `room` in all.
    pub fn of(first: T, room: usize) -> Self {
        Pool { len: 1, ..Pool::with_room(first, room) }
    }

    pub fn with_room(filler: T, room: usize) -> Self {
        let size = room.max(BLOCK);
        Pool { items: filled(Vec::with_capacity(size), filler, size), len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.len < self.items.len() {
            self.items[self.len] = item;
            self.len += 1;
        } else {
            self.grow_for(item);
        }
    }

    /// As `push`, for a pool that has an item. A large one then goes straight to its place.
    #[inline(always)]
    pub fn push_another(&mut self, item: T) {
        if self.len == self.items.len() {
            self.grow(self.items[0]);
        }
        self.items[self.len] = item;
        self.len += 1;
    }

    #[cold]
    #[inline(never)]
    fn grow_for(&mut self, item: T) {
        let at = self.lengthen(1, item);
        self.items[at] = item;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        if self.len == 0 {
            return None;
        }
        self.len -= 1;
        Some(self.items[self.len])
    }

    pub fn extend(&mut self, items: &[T]) {
        if let [first, ..] = *items {
            let start = self.lengthen(items.len(), first);
            self.items[start..self.len].copy_from_slice(items);
        }
    }

    /// Adds `count` items for the caller to set, and gives the place of the first.
    #[inline(always)]
    pub fn lengthen(&mut self, count: usize, filler: T) -> usize {
        let start = self.len;
        self.len += count;
        if self.len > self.items.len() {
            self.grow(filler);
        }
        start
    }

    /// Moves the items of `other` from `first` on, which are usually few, to the end.
    pub fn take_from(&mut self, other: &mut Self, first: usize) {
        let mut at = first;
        while at < other.len {
            self.push(other.items[at]);
            at += 1;
        }
        other.len = first;
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        if len < self.len {
            self.len = len;
        }
    }

    pub fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }

    /// The items from `first` on.
    pub fn tail(&self, first: usize) -> &[T] {
        &self.items[first..self.len]
    }

    pub fn tail_mut(&mut self, first: usize) -> &mut [T] {
        &mut self.items[first..self.len]
    }

    #[cold]
    fn grow(&mut self, filler: T) {
        if self.items.is_empty() && self.len <= BLOCK {
            self.items = Box::new([filler; BLOCK]);
            return;
        }
        let size = match self.items.len() {
            size @ ..=256 => size * 8,
            size => size * 2,
        };
        let size = size.max(self.len + BLOCK);
        let mut items = std::mem::take(&mut self.items).into_vec();
        items.reserve_exact(size - items.len());
        self.items = filled(items, filler, size);
    }
}

/// Repeats the first items, a few at a time: `resize` is slow when unoptimised.
fn filled<T: Copy>(mut items: Vec<T>, filler: T, size: usize) -> Box<[T]> {
    if items.is_empty() {
        items.extend_from_slice(&[filler; BLOCK]);
    }
    let most = (2048 / size_of::<T>()).max(1);
    let mut len = items.len();
    while len < size {
        let count = most.min(len).min(size - len);
        items.extend_from_within(..count);
        len += count;
    }
    items.into_boxed_slice()
}

impl<T> Index<usize> for Pool<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        assert!(index < self.len);
        &self.items[index]
    }
}

impl<T> IndexMut<usize> for Pool<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        assert!(index < self.len);
        &mut self.items[index]
    }
}
