//! A hash that is cheap on small integer keys and needs no random state.

use std::hash::Hasher;

pub use super::map::{FastMap, FastSet};

/// Folds one more word into a running hash. The high bits of the result are the good ones.
#[inline(always)]
#[expect(clippy::manual_rotate, reason = "unoptimised, `rotate_left` is a call")]
pub const fn mix(hash: u64, word: u64) -> u64 {
    ((hash << 23 | hash >> 41) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[derive(Default)]
pub struct FastHasher(pub u64);

impl Hasher for FastHasher {
    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        let mut rest = bytes;
        while let [a, b, c, d, e, f, g, h, ref later @ ..] = *rest {
            self.write_u64(u64::from_le_bytes([a, b, c, d, e, f, g, h]));
            rest = later;
        }
        let mut word = 0;
        while let [byte, ref later @ ..] = *rest {
            word = word << 8 | byte as u64;
            rest = later;
        }
        self.write_u64(word);
    }

    #[inline(always)]
    fn write_u8(&mut self, byte: u8) {
        self.0 = mix(self.0, byte as u64);
    }

    #[inline(always)]
    fn write_u32(&mut self, word: u32) {
        self.0 = mix(self.0, word as u64);
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    #[inline(always)]
    fn write_usize(&mut self, word: usize) {
        self.0 = mix(self.0, word as u64);
    }
}
