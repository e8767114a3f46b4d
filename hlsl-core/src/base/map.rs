//! Hash sets and maps that keep their keys in the order of insertion.
//!
//! The compiler has a hundred kinds of them. std's would each be compiled whole, in every user's
//! first build, and then run unoptimised. Here the table is not generic: a set is a table and a list
//! of keys, and a map is a set and a list of values.

use std::borrow::Borrow;
use std::fmt;
use std::hash::Hash;
use std::iter::Zip;
use std::slice::Iter;

use super::hash::FastHasher;

/// Finds the positions in a list that have a hash. It is open-addressed, and at most half full.
#[derive(Clone, Default)]
struct Table {
    /// Their number is 0 or a power of two.
    slots: Box<[Slot]>,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    position: u32,
}

const FREE: Slot = Slot { hash: 0, position: u32::MAX };
const FIRST_SIZE: usize = 32;
static FIRST_SLOTS: [Slot; FIRST_SIZE] = [FREE; FIRST_SIZE];

impl Table {
    fn of_size(size: usize) -> Self {
        Table { slots: FIRST_SLOTS.repeat(size / FIRST_SIZE).into_boxed_slice() }
    }

    /// Where the search for `hash` starts.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((hash as u64 * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        (slot + 1) & (self.slots.len() - 1)
    }

    /// Adds the position that follows all that it has.
    fn push(&mut self, hash: u32, position: usize) {
        if 2 * position >= self.slots.len() {
            let size = (4 * self.slots.len()).max(FIRST_SIZE);
            let old = std::mem::replace(self, Table::of_size(size));
            let mut rest = &*old.slots;
            while let [slot, later @ ..] = rest {
                if slot.position != FREE.position {
                    self.place(*slot);
                }
                rest = later;
            }
        }
        self.place(Slot { hash, position: position as u32 });
    }

    #[inline]
    fn place(&mut self, entry: Slot) {
        let mut slot = self.home(entry.hash);
        while self.slots[slot].position != FREE.position {
            slot = self.after(slot);
        }
        self.slots[slot] = entry;
    }

    /// Frees `slot`, and places again all that a search might have reached through it.
    fn free(&mut self, mut slot: usize) {
        self.slots[slot] = FREE;
        loop {
            slot = self.after(slot);
            let entry = std::mem::replace(&mut self.slots[slot], FREE);
            if entry.position == FREE.position {
                return;
            }
            self.place(entry);
        }
    }
}

fn hash_of<Q: Hash + ?Sized>(key: &Q) -> u32 {
    let mut hasher = FastHasher(0);
    key.hash(&mut hasher);
    (hasher.0 >> 32) as u32
}

#[derive(Clone)]
pub struct FastSet<K> {
    table: Table,
    keys: Vec<K>,
}

impl<K> Default for FastSet<K> {
    fn default() -> Self {
        FastSet { table: Table::default(), keys: Vec::new() }
    }
}

impl<K> FastSet<K> {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn iter(&self) -> Iter<'_, K> {
        self.keys.iter()
    }
}

impl<K: Hash + Eq> FastSet<K> {
    pub fn contains<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.position(key).is_some()
    }

    /// Whether it is new.
    pub fn insert(&mut self, key: K) -> bool {
        let hash = hash_of(&key);
        if self.slot(&key, hash).is_some() {
            return false;
        }
        self.push(key, hash);
        true
    }

    /// Whether it was there. The last key takes its place.
    pub fn remove(&mut self, key: &K) -> bool {
        self.swap_remove(key).is_some()
    }

    /// Where it was.
    fn swap_remove(&mut self, key: &K) -> Option<usize> {
        let slot = self.slot(key, hash_of(key))?;
        let position = self.table.slots[slot].position;
        let last = self.keys.last()?;
        let moved = self.slot(last, hash_of(last))?;
        self.table.slots[moved].position = position;
        self.table.free(slot);
        self.keys.swap_remove(position as usize);
        Some(position as usize)
    }

    fn position<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        let [_, ..] = *self.table.slots else { return None };
        let slot = self.slot(key, hash_of(key))?;
        Some(self.table.slots[slot].position as usize)
    }

    /// `key` is new.
    fn push(&mut self, key: K, hash: u32) {
        let position = self.keys.len();
        if position == 0 {
            self.keys.reserve(FIRST_SIZE / 2);
        }
        self.table.push(hash, position);
        self.keys.push(key);
    }

    fn slot<Q: Eq + ?Sized>(&self, key: &Q, hash: u32) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        let slots @ [_, ..] = &*self.table.slots else { return None };
        let mut at = self.table.home(hash);
        loop {
            let Slot { hash: other, position } = slots[at];
            if position == FREE.position {
                return None;
            } else if other == hash && *self.keys.as_slice()[position as usize].borrow() == *key {
                return Some(at);
            }
            at = self.table.after(at);
        }
    }
}

impl<K: Hash + Eq> Extend<K> for FastSet<K> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        for key in keys {
            self.insert(key);
        }
    }
}

impl<K: Hash + Eq> FromIterator<K> for FastSet<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut set = FastSet::default();
        set.extend(keys);
        set
    }
}

#[derive(Clone)]
pub struct FastMap<K, V> {
    keys: FastSet<K>,
    values: Vec<V>,
}

impl<K, V> Default for FastMap<K, V> {
    fn default() -> Self {
        FastMap { keys: FastSet::default(), values: Vec::new() }
    }
}

impl<K, V> FastMap<K, V> {
    pub fn with_capacity(capacity: usize) -> Self {
        let table = Table::of_size((2 * capacity).next_power_of_two().max(FIRST_SIZE));
        let keys = FastSet { table, keys: Vec::with_capacity(capacity) };
        FastMap { keys, values: Vec::with_capacity(capacity) }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn iter(&self) -> Zip<Iter<'_, K>, Iter<'_, V>> {
        self.keys().zip(self.values())
    }

    pub fn keys(&self) -> Iter<'_, K> {
        self.keys.iter()
    }

    pub fn values(&self) -> Iter<'_, V> {
        self.values.iter()
    }
}

impl<K: Hash + Eq, V> FastMap<K, V> {
    pub fn contains_key<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.keys.contains(key)
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.values.as_slice()[self.keys.position(key)?])
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        Some(&mut self.values.as_mut_slice()[self.keys.position(key)?])
    }

    /// Returns the value that was there.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let hash = hash_of(&key);
        if let Some(slot) = self.keys.slot(&key, hash) {
            let position = self.keys.table.slots[slot].position as usize;
            return Some(std::mem::replace(&mut self.values.as_mut_slice()[position], value));
        }
        self.values.push(value);
        self.keys.push(key, hash);
        None
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let hash = hash_of(&key);
        let mut position = self.values.len();
        if let Some(slot) = self.keys.slot(&key, hash) {
            position = self.keys.table.slots[slot].position as usize;
        } else {
            // In this order, the map is still whole if `make` panics.
            self.values.push(make());
            self.keys.push(key, hash);
        }
        &mut self.values.as_mut_slice()[position]
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    /// The last entry takes its place.
    pub fn remove(&mut self, key: &K) -> Option<V> {
        Some(self.values.swap_remove(self.keys.swap_remove(key)?))
    }
}

impl<K: Hash + Eq + Borrow<Q>, Q: Hash + Eq + ?Sized, V> std::ops::Index<&Q> for FastMap<K, V> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for FastMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = FastMap::default();
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }
}

/// The order does not count.
impl<K: Hash + Eq, V: PartialEq> PartialEq for FastMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for FastMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(feature = "reload")]
impl<K: serde::Serialize, V: serde::Serialize> serde::Serialize for FastMap<K, V> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[cfg(feature = "reload")]
impl<'de, K, V> serde::Deserialize<'de> for FastMap<K, V>
where
    K: serde::Deserialize<'de> + Hash + Eq,
    V: serde::Deserialize<'de>,
{
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<(K, V)>::deserialize(deserializer)?.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::hash::Hasher;

    use super::*;
    use crate::base::hash::mix;

    /// Eight of them share each hash.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Clashing(u64);

    impl Hash for Clashing {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            hasher.write_u64(self.0 / 8);
        }
    }

    #[test]
    fn it_agrees_with_std_through_growth_and_removal() {
        for key_count in [3, 40, 5000] {
            let mut ours = FastMap::default();
            let mut theirs = HashMap::new();
            let mut random = 1;
            for step in 0..40_000 {
                random = mix(random, step);
                let key = Clashing((random >> 20) % key_count);
                match random >> 62 {
                    0 => assert_eq!(ours.remove(&key), theirs.remove(&key)),
                    1 => assert_eq!(ours.get(&key), theirs.get(&key)),
                    2 => assert_eq!(ours.get_or_default(key), theirs.entry(key).or_default()),
                    _ => assert_eq!(ours.insert(key, step), theirs.insert(key, step)),
                }
                assert_eq!(ours.len(), theirs.len());
            }
            assert!(ours.iter().all(|(key, value)| theirs[key] == *value));
        }
    }

    #[test]
    fn keys_come_in_the_order_of_their_first_insertion() {
        let set: FastSet<_> = ["c", "a", "c", "b"].map(String::from).into_iter().collect();
        assert!(set.iter().eq(["c", "a", "b"]));
        assert!(set.contains("a") && !set.contains("d"));
    }
}
