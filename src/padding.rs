//! Padding as initialised bytes, which is what lets a struct be viewed as bytes.

use core::fmt;
use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::pod::zeroed;

/// A gap of `N` bytes in a generated struct.
///
/// A struct's `new` and `..Default::default()` fill it in. Any two are equal, whatever a GPU left in
/// them.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Padding<const N: usize>([u8; N]);

impl<const N: usize> Default for Padding<N> {
    fn default() -> Self {
        Padding([0; N])
    }
}

impl<const N: usize> PartialEq for Padding<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> Eq for Padding<N> {}

impl<const N: usize> fmt::Debug for Padding<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Padding<{N}>")
    }
}

// SAFETY: it is an array of bytes.
unsafe impl<const N: usize> Zeroable for Padding<N> {}
// SAFETY: as above.
unsafe impl<const N: usize> Pod for Padding<N> {}

/// An element of an array, or a row or column of a matrix, that is narrower than its stride.
///
/// `float weights[4]` in a `cbuffer` is `[Padded<f32, [f32; 3]>; 4]`. It dereferences to its value,
/// and compares and prints as its value does.
///
/// ```
/// use include_hlsl::Padded;
///
/// let mut weights: [Padded<f32, [f32; 3]>; 2] = [0.25, 0.5].map(Padded::new);
/// *weights[0] += 1.0;
/// assert_eq!((weights[0].value, size_of_val(&weights)), (1.25, 32));
/// ```
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Padded<T, Pad> {
    /// The element.
    pub value: T,
    padding: Pad,
}

impl<T, Pad: Zeroable> Padded<T, Pad> {
    /// Pads a value with zeros.
    pub const fn new(value: T) -> Self {
        Padded { value, padding: zeroed() }
    }
}

impl<T, Pad: Zeroable> From<T> for Padded<T, Pad> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Default, Pad: Zeroable> Default for Padded<T, Pad> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T, Pad> Deref for Padded<T, Pad> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T, Pad> DerefMut for Padded<T, Pad> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: PartialEq, Pad> PartialEq for Padded<T, Pad> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq, Pad> Eq for Padded<T, Pad> {}

impl<T: fmt::Debug, Pad> fmt::Debug for Padded<T, Pad> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

// SAFETY: both fields may be zero.
unsafe impl<T: Zeroable, Pad: Zeroable> Zeroable for Padded<T, Pad> {}
// SAFETY: the value and the padding are made of one `Pod` type, so the compiler adds no padding.
unsafe impl<S: Pod, const PAD: usize> Pod for Padded<S, [S; PAD]> {}
// SAFETY: as above.
unsafe impl<S: Pod, const N: usize, const PAD: usize> Pod for Padded<[S; N], [S; PAD]> {}
