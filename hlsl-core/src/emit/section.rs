//! A run of SPIR-V instructions.

use spirv::Op as Spv;

use crate::ir::Pool;

/// The word count of an instruction has sixteen bits.
pub const LONGEST_INSTRUCTION: usize = 0xFFFF;

#[derive(Default)]
pub struct Section {
    pub words: Pool<u32>,
    /// Whether an instruction was too long to encode.
    pub overflowed: bool,
}

impl Section {
    pub fn with_room(words: usize) -> Section {
        Section { words: Pool::with_room(0, words), overflowed: false }
    }

    #[inline(always)]
    pub fn put(&mut self, op: Spv, operands: &[u32]) {
        self.put_parts(op as u32, &[], operands);
    }

    #[inline(always)]
    pub fn put_result(&mut self, opcode: u32, ty: u32, id: u32, operands: &[u32]) {
        self.put_parts(opcode, &[ty, id], operands);
    }

    pub fn put_parts(&mut self, opcode: u32, head: &[u32], tail: &[u32]) {
        let count = 1 + head.len() + tail.len();
        self.overflowed |= count > LONGEST_INSTRUCTION;
        let mut at = self.words.lengthen(count, 0);
        let words = &mut *self.words.items;
        words[at] = (count as u32) << 16 | opcode;
        let mut rest = head;
        while let [word, later @ ..] = rest {
            at += 1;
            words[at] = *word;
            rest = later;
        }
        rest = tail;
        while let [word, later @ ..] = rest {
            at += 1;
            words[at] = *word;
            rest = later;
        }
    }

    /// An instruction whose last operand is a string.
    pub fn put_text(&mut self, op: Spv, head: &[u32], text: &str) {
        let start = self.words.len;
        self.put_parts(op as u32, head, &[]);
        put_text_words(text, &mut self.words);
        let count = self.words.len - start;
        self.overflowed |= count > LONGEST_INSTRUCTION;
        self.words[start] = (count as u32) << 16 | op as u32;
    }

    pub fn append(&mut self, other: &Section) {
        self.overflowed |= other.overflowed;
        self.words.extend(other.words.as_slice());
    }
}

/// A string as SPIR-V stores it. It ends at its first NUL.
pub fn text_words(text: &str) -> Vec<u32> {
    let mut words = Pool::default();
    put_text_words(text, &mut words);
    words.as_slice().to_vec()
}

fn put_text_words(text: &str, words: &mut Pool<u32>) {
    let mut rest = text.as_bytes();
    while let [a @ 1..=255, b @ 1..=255, c @ 1..=255, d @ 1..=255, ref later @ ..] = *rest {
        words.push(u32::from_le_bytes([a, b, c, d]));
        rest = later;
    }
    words.push(match *rest {
        [a @ 1..=255, b @ 1..=255, c @ 1..=255, ..] => u32::from_le_bytes([a, b, c, 0]),
        [a @ 1..=255, b @ 1..=255, ..] => u32::from_le_bytes([a, b, 0, 0]),
        [a, ..] => a as u32,
        [] => 0,
    });
}
