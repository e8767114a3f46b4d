//! A growing list for hot loops. Unoptimised, indexing a `Vec` takes several calls, while indexing
//! a slice takes none; Cargo builds macros unoptimised.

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
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.len == self.items.len() {
            self.grow(item, 1);
        }
        self.items[self.len] = item;
        self.len += 1;
    }

    pub fn extend(&mut self, items: &[T]) {
        let end = self.len + items.len();
        if end > self.items.len() {
            self.grow(items[0], items.len());
        }
        self.items[self.len..end].copy_from_slice(items);
        self.len = end;
    }

    pub fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }

    #[cold]
    fn grow(&mut self, filler: T, room: usize) {
        let mut items = std::mem::take(&mut self.items).into_vec();
        items.truncate(self.len);
        let wanted = (self.len + room.max(self.len / 2)).max(32);
        items.reserve_exact(wanted - self.len);
        items.push(filler);
        // Doubling copies are block moves even when unoptimised, unlike `resize`.
        while items.len() < wanted {
            let count = (items.len() - self.len).min(wanted - items.len());
            items.extend_from_within(self.len..self.len + count);
        }
        self.items = items.into_boxed_slice();
    }
}
