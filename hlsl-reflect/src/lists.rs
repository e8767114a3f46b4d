//! Lists, maps and sorting that are cheap to compile.
//!
//! Every user compiles this crate before the macro can run. Each call of the standard library's
//! `collect`, `extend` and `sort_by`, and each type of its maps, is from hundreds to thousands of
//! lines of code of its own. These are a few dozen.

use std::cmp::Ordering;
use std::collections::BTreeMap;

pub use hlsl_core::CollectVec;
pub(crate) use hlsl_core::order;

/// Lists that are made from a slice.
pub trait Mapped<T> {
    /// What `map` gives for each item.
    fn mapped<'a, U>(&'a self, map: impl FnMut(&'a T) -> U) -> Vec<U>
    where
        T: 'a;

    /// The same, up to the first error.
    fn try_mapped<'a, U, E>(&'a self, map: impl FnMut(&'a T) -> Result<U, E>) -> Result<Vec<U>, E>
    where
        T: 'a;

    /// The items that pass `test`.
    fn filtered(&self, test: &dyn Fn(&T) -> bool) -> Vec<&T>;

    /// The items in order. Equal ones keep theirs.
    fn sorted(&self, compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<&T>;
}

impl<T> Mapped<T> for [T] {
    fn mapped<'a, U>(&'a self, mut map: impl FnMut(&'a T) -> U) -> Vec<U> {
        let mut list = Vec::new();
        for item in self {
            list.push(map(item));
        }
        list
    }

    fn try_mapped<'a, U, E>(
        &'a self,
        mut map: impl FnMut(&'a T) -> Result<U, E>,
    ) -> Result<Vec<U>, E> {
        let mut list = Vec::new();
        for item in self {
            list.push(map(item)?);
        }
        Ok(list)
    }

    fn filtered(&self, test: &dyn Fn(&T) -> bool) -> Vec<&T> {
        let mut list = Vec::new();
        for item in self {
            if test(item) {
                list.push(item);
            }
        }
        list
    }

    fn sorted(&self, compare: &dyn Fn(&T, &T) -> Ordering) -> Vec<&T> {
        order(self.len(), &|a, b| compare(&self[a], &self[b])).mapped(|&index| &self[index])
    }
}

/// Adds to a sorted list without repetitions.
pub(crate) fn insert_sorted<T: Ord>(list: &mut Vec<T>, item: T) {
    if let Err(position) = list.binary_search(&item) {
        list.insert(position, item);
    }
}

/// A map whose keys are few, or come mostly in their order.
pub(crate) struct SortedMap<K, V>(Vec<(K, V)>);

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        SortedMap(Vec::new())
    }
}

impl<K: Ord, V> SortedMap<K, V> {
    fn position(&self, key: &K) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| entry.0.cmp(key))
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        Some(&self.0[self.position(key).ok()?].1)
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.position(key).is_ok()
    }

    /// The key's value, which is `value` if it had none.
    pub fn or_insert(&mut self, key: K, value: V) -> &mut V {
        let found = self.position(&key);
        let (Ok(position) | Err(position)) = found;
        if found.is_err() {
            self.0.insert(position, (key, value));
        }
        &mut self.0[position].1
    }

    /// By key.
    pub fn entries(&self) -> &[(K, V)] {
        &self.0
    }
}

impl<K: Ord, V> std::ops::Index<&K> for SortedMap<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("the map has the key")
    }
}

/// Numbers any amount of strings from 0, as they come.
#[derive(Default)]
pub(crate) struct Strings(BTreeMap<String, usize>);

impl Strings {
    pub fn number(&mut self, text: &str) -> usize {
        let next = self.0.len();
        *self.0.entry(text.to_owned()).or_insert(next)
    }

    /// Whether it is new.
    pub fn insert(&mut self, text: &str) -> bool {
        self.0.len() == self.number(text)
    }
}
