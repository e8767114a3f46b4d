//! A map from values, which are dense and so need no hashing.

use super::Value;

pub struct ValueMap<T> {
    /// By value: one more than an index of `items`, or 0.
    places: Box<[u32]>,
    items: Vec<T>,
}

impl<T> Default for ValueMap<T> {
    fn default() -> Self {
        ValueMap { places: Box::default(), items: Vec::new() }
    }
}

impl<T> ValueMap<T> {
    /// With room for `count` of the values before `end`.
    pub fn with_room(end: Value, count: usize) -> Self {
        ValueMap { places: vec![0; end.0 as usize].into(), items: Vec::with_capacity(count) }
    }

    #[inline(always)]
    fn place(&self, value: Value) -> usize {
        let at = value.0 as usize;
        if at < self.places.len() { self.places[at] as usize } else { 0 }
    }

    #[inline(always)]
    pub fn contains(&self, value: Value) -> bool {
        self.place(value) != 0
    }

    #[inline(always)]
    pub fn get(&self, value: Value) -> Option<&T> {
        match self.place(value) {
            0 => None,
            place => Some(&self.items.as_slice()[place - 1]),
        }
    }

    pub fn get_mut(&mut self, value: Value) -> Option<&mut T> {
        match self.place(value) {
            0 => None,
            place => Some(&mut self.items.as_mut_slice()[place - 1]),
        }
    }

    pub fn insert(&mut self, value: Value, item: T) {
        let at = value.0 as usize;
        if at >= self.places.len() {
            let mut places = vec![0; 2 * at + 256].into_boxed_slice();
            places[..self.places.len()].copy_from_slice(&self.places);
            self.places = places;
        }
        self.items.push(item);
        self.places[at] = self.items.len() as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_last_item_of_each_value_as_it_grows() {
        let mut map = ValueMap::with_room(Value(4), 1);
        for (value, item) in [(3, 'a'), (5000, 'b'), (3, 'c')] {
            map.insert(Value(value), item);
        }
        let items = [3, 4, 5000, 90_000].map(|value| map.get(Value(value)).copied());
        assert_eq!(items, [Some('c'), None, Some('b'), None]);
    }
}
