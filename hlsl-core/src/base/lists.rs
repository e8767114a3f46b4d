//! Collecting and sorting, with little code for each use.
//!
//! std compiles a dozen functions for each `collect` into a `Vec`, and thirty for each sort. With
//! hundreds of uses, that was a tenth of the time that every user waits for this crate to build.

use std::cmp::Ordering;

/// `collect`, for a `Vec`.
pub trait CollectVec: Iterator + Sized {
    /// Its items.
    fn collect_vec(mut self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        #[expect(clippy::while_let_on_iterator, reason = "`for` compiles an `into_iter` too")]
        while let Some(item) = self.next() {
            items.push(item);
        }
        items
    }
}

impl<I: Iterator> CollectVec for I {}

pub fn sort<T: Ord>(items: &mut [T]) {
    let places = sorted_places(items.len(), &|a, b| items[a].cmp(&items[b]));
    permute(items, places);
}

/// Items with equal keys keep their order.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let places = sorted_places(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
    permute(items, places);
}

/// The positions in a list of `count` items, in the items' order. Equal ones keep theirs.
pub fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = (0..count).collect_vec();
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Where each item belongs. Empty if each is there already.
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut places = vec![0; count];
    for (place, &item) in order(count, compare).iter().enumerate() {
        places[item] = place;
    }
    places
}

fn permute<T>(items: &mut [T], mut places: Vec<usize>) {
    for at in 0..places.len() {
        while places[at] != at {
            let place = places[at];
            items.swap(at, place);
            places.swap(at, place);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::hash::mix;

    #[test]
    fn sorting_is_stable() {
        for count in 0..100 {
            let mut ours = (0..count).map(|at| (mix(count, at) >> 61, at)).collect_vec();
            let mut theirs = ours.clone();
            sort_by_key(&mut ours, |it| it.0);
            theirs.sort_by_key(|it| it.0);
            assert_eq!(ours, theirs);
            ours.reverse();
            sort(&mut ours);
            assert_eq!(ours, theirs);
        }
    }
}
