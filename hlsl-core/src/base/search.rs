//! Finding a byte in a text, many bytes at a time: comments and inactive regions are most of a large
//! shader. The text's last byte, a newline, stands for none.

use std::io::BufRead;

/// The first place from `at` that holds `byte`, or else the last place.
#[inline]
pub fn find(bytes: &[u8], at: usize, byte: u8) -> usize {
    if at >= bytes.len() {
        return bytes.len() - 1;
    }
    // The standard library's search comes optimised, even where this crate does not.
    match (&bytes[at..]).skip_until(byte) {
        Ok(count) => at + count - 1,
        Err(_) => unreachable!("a slice can be read"),
    }
}

/// The first place from `at` that holds `a` or `b`, or else the last place.
pub fn find_either(bytes: &[u8], mut at: usize, a: u8, b: u8) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let all_a = ONES * a as u64;
    let all_b = ONES * b as u64;
    let last = bytes.len() - 1;
    let (mut chunks, _) = bytes[at.min(last)..last].as_chunks();
    while let [chunk, later @ ..] = chunks {
        let word = u64::from_le_bytes(*chunk);
        let x = word ^ all_a;
        let y = word ^ all_b;
        let zeros = (x.wrapping_sub(ONES) & !x | y.wrapping_sub(ONES) & !y) & (ONES << 7);
        if zeros != 0 {
            return at + zeros.trailing_zeros() as usize / 8;
        }
        chunks = later;
        at += 8;
    }
    while at < last && bytes[at] != a && bytes[at] != b {
        at += 1;
    }
    at.min(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_agree_with_a_plain_search() {
        let text = b"a quick brown fox, # and a lazy dog * at last\n";
        let last = text.len() - 1;
        for at in 0..text.len() + 2 {
            let plain = |wanted: &[u8]| (at..last).find(|&it| wanted.contains(&text[it]));
            assert_eq!(find(text, at, b'a'), plain(b"a").unwrap_or(last));
            assert_eq!(find(text, at, b'!'), last);
            assert_eq!(find_either(text, at, b'#', b'*'), plain(b"#*").unwrap_or(last));
        }
    }
}
