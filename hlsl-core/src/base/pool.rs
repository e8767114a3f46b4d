//! A growing list for hot loops. Cargo builds macros unoptimised, and there indexing a `Vec` takes
//! several calls, while indexing a slice takes none.
//!
//! Its spare room is filled, and so touched. A list that gets long is better as a `Vec`.

use std::ops::{Index, IndexMut};

/// A pool's room is a multiple of this.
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
    pub fn of(first: T) -> Self {
        Pool { items: Box::new([first; BLOCK]), len: 1 }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.len == self.items.len() {
            self.grow(item);
        }
        self.items[self.len] = item;
        self.len += 1;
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
        let end = self.len + items.len();
        while end > self.items.len() {
            self.grow(items[0]);
        }
        self.items[self.len..end].copy_from_slice(items);
        self.len = end;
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

    /// It fills by blocks, since `resize` is slow when unoptimised.
    #[cold]
    fn grow(&mut self, filler: T) {
        let block = [filler; BLOCK];
        let size = match self.items.len() {
            0 => BLOCK,
            size @ ..256 => size * 8,
            size => size * 2,
        };
        let mut items = std::mem::take(&mut self.items).into_vec();
        items.reserve_exact(size - items.len());
        while items.len() < size {
            items.extend_from_slice(&block);
        }
        self.items = items.into_boxed_slice();
    }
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
