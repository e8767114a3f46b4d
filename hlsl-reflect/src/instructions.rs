//! Walks the words of a module, for the few facts that an interface leaves out.

const HEADER_WORDS: usize = 5;

/// The index of the header's word that is above every id.
pub const ID_BOUND: usize = 3;

pub const ENTRY_POINT: u32 = 15;
pub const EXECUTION_MODE: u32 = 16;
pub const FUNCTION: u32 = 54;
pub const DECORATE: u32 = 71;
pub const MEMBER_DECORATE: u32 = 72;

pub const BINDING: u32 = 33;
pub const DESCRIPTOR_SET: u32 = 34;

/// Calls `visit` with each instruction's opcode, its operands, and where those start.
pub fn walk(words: &[u32], visit: &mut dyn FnMut(u32, &[u32], usize)) {
    let mut at = HEADER_WORDS;
    while at < words.len() {
        let end = at + (words[at] >> 16) as usize;
        if end == at || end > words.len() {
            return;
        }
        visit(words[at] & 0xffff, &words[at + 1..end], at + 1);
        at = end;
    }
}
