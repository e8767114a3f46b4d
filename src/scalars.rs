//! The scalars of a buffer that Rust has no `Pod` type for.

use core::fmt;

use bytemuck::{Pod, Zeroable};

/// HLSL's `bool` in a buffer: four bytes, true if any bit is set.
///
/// ```
/// let flag: include_hlsl::Bool = true.into();
/// assert!(flag.get());
/// ```
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Bool(#[doc(hidden)] pub u32);

impl Bool {
    /// Stores a `bool` as 0 or 1.
    pub const fn new(value: bool) -> Self {
        Bool(value as u32)
    }

    /// Whether any bit is set.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self::new(value)
    }
}

impl From<Bool> for bool {
    fn from(value: Bool) -> Self {
        value.get()
    }
}

impl PartialEq for Bool {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Eq for Bool {}

impl fmt::Debug for Bool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

// SAFETY: it is a `u32`.
unsafe impl Zeroable for Bool {}
// SAFETY: as above.
unsafe impl Pod for Bool {}

/// HLSL's `float16_t`, for storage only. Its bits are those of any other half-precision type.
///
/// ```
/// let half = include_hlsl::F16::from_f32(1.5);
/// assert_eq!((half.to_bits(), half.to_f32()), (0x3e00, 1.5));
/// ```
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct F16(u16);

/// The difference between the exponent biases of `f32` and `F16`, in `f32`'s position.
const REBIAS: u32 = (127 - 15) << 23;
/// 2⁻²⁴, the step between subnormal halves.
const SMALLEST: f32 = 1.0 / (1 << 24) as f32;

impl F16 {
    /// The half with these bits.
    pub const fn from_bits(bits: u16) -> Self {
        F16(bits)
    }

    /// Its bits.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest half, with ties to even. A value too large becomes an infinity.
    pub const fn from_f32(value: f32) -> Self {
        let size = value.abs();
        let bits = if size.is_nan() {
            0x7e00
        } else if size >= 65520.0 {
            0x7c00
        } else if size < 1024.0 * SMALLEST {
            // Beside 0.5 an `f32` steps by `SMALLEST`, so the addition does the rounding.
            (size + 0.5).to_bits() - 0.5f32.to_bits()
        } else {
            let bits = size.to_bits() - REBIAS;
            (bits + 0xfff + (bits >> 13 & 1)) >> 13
        };
        F16((value.to_bits() >> 16 & 0x8000 | bits) as u16)
    }

    /// The same value as an `f32`.
    pub const fn to_f32(self) -> f32 {
        let (sign, size) = ((self.0 as u32 & 0x8000) << 16, self.0 as u32 & 0x7fff);
        f32::from_bits(
            sign | match size {
                ..0x400 => (size as f32 * SMALLEST).to_bits(),
                0x400..0x7c00 => (size << 13) + REBIAS,
                _ => size << 13 | 0x7f80_0000,
            },
        )
    }
}

impl From<F16> for f32 {
    fn from(value: F16) -> Self {
        value.to_f32()
    }
}

impl PartialEq for F16 {
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f32().fmt(f)
    }
}

// SAFETY: it is a `u16`.
unsafe impl Zeroable for F16 {}
// SAFETY: as above.
unsafe impl Pod for F16 {}

#[cfg(test)]
mod tests {
    use super::F16;

    #[test]
    fn every_finite_half_round_trips_and_ties_go_to_even() {
        for bits in 0..0x7bff {
            let (low, high) = (F16(bits).to_f32(), F16(bits + 1).to_f32());
            let middle = (low + high) / 2.0;
            assert_eq!(F16::from_f32(low).0, bits);
            assert_eq!(F16::from_f32(-low).0, bits | 0x8000);
            assert_eq!(F16::from_f32(middle).0, bits + bits % 2);
            assert_eq!(F16::from_f32(middle.next_down()).0, bits);
            assert_eq!(F16::from_f32(middle.next_up()).0, bits + 1);
        }
    }

    #[test]
    fn the_ends_of_the_range() {
        assert_eq!(F16(0x7bff).to_f32(), 65504.0);
        assert_eq!(F16::from_f32(65519.0).0, 0x7bff);
        assert_eq!(F16::from_f32(65520.0).to_f32(), f32::INFINITY);
        assert!(F16::from_f32(f32::NAN).to_f32().is_nan());
    }
}
