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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search() {
        let text = b"a quick brown fox, # and a lazy dog * at last\n";
        let last = text.len() - 1;
        for at in 0..text.len() + 2 {
            let plain = (at..last).find(|&it| text[it] == b'a');
            assert_eq!(find(text, at, b'a'), plain.unwrap_or(last));
            assert_eq!(find(text, at, b'!'), last);
        }
    }
}
