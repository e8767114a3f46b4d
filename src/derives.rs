//! What `derive = […]` asks of the fields of generated structs. Each trait agrees with `==`.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

use bytemuck::Pod;

use crate::{Bool, F16, Padded, Padding};

/// Floats, and arrays of them.
pub trait Floats: Pod {
    fn hash_each(&self, state: &mut impl Hasher);
}

/// Hashes a field that lies in memory as an `F` does.
pub fn hash_floats<F: Floats, T: Pod>(field: T, state: &mut impl Hasher) {
    bytemuck::cast::<T, F>(field).hash_each(state);
}

impl Floats for f64 {
    fn hash_each(&self, state: &mut impl Hasher) {
        // The sum makes -0 the 0 that it equals.
        (self + 0.0).to_bits().hash(state);
    }
}

impl Floats for f32 {
    fn hash_each(&self, state: &mut impl Hasher) {
        (self + 0.0).to_bits().hash(state);
    }
}

impl Floats for F16 {
    fn hash_each(&self, state: &mut impl Hasher) {
        self.to_f32().hash_each(state);
    }
}

impl<F: Floats, const N: usize> Floats for [F; N] {
    fn hash_each(&self, state: &mut impl Hasher) {
        self.iter().for_each(|element| element.hash_each(state));
    }
}

impl<F: Floats, Pad> Floats for Padded<F, Pad>
where
    Self: Pod,
{
    fn hash_each(&self, state: &mut impl Hasher) {
        self.value.hash_each(state);
    }
}

impl<T: Hash, Pad> Hash for Padded<T, Pad> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl<T: PartialOrd, Pad> PartialOrd for Padded<T, Pad> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.value.partial_cmp(&other.value)
    }
}

impl<T: Ord, Pad> Ord for Padded<T, Pad> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }
}

impl<const N: usize> Hash for Padding<N> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<const N: usize> PartialOrd for Padding<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> Ord for Padding<N> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for Bool {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl PartialOrd for Bool {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Bool {
    fn cmp(&self, other: &Self) -> Ordering {
        self.get().cmp(&other.get())
    }
}

impl PartialOrd for F16 {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.to_f32().partial_cmp(&other.to_f32())
    }
}
