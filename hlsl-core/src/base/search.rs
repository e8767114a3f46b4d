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

/// The first place from `at` that holds `byte`, which is ASCII, or a newline. A line is too short for [`find`], which
/// goes byte by byte at both its ends.
#[inline]
pub fn find_in_line(bytes: &[u8], at: usize, byte: u8) -> usize {
    const ONES: u64 = u64::MAX / 255;
    const NEWLINES: u64 = ONES * b'\n' as u64;
    const SIGNS: u64 = ONES << 7;
    let wanted = ONES * byte as u64;
    let mut rest = &bytes[at..];
    while let [a, b, c, d, e, f, g, h, ref later @ ..] = *rest {
        let word = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        // Only a zero byte borrows, so the lowest sign that this sets is that of the first match.
        let borrows = (word ^ wanted).wrapping_sub(ONES) | (word ^ NEWLINES).wrapping_sub(ONES);
        let matches = borrows & !word & SIGNS;
        if matches != 0 {
            return bytes.len() - rest.len() + matches.trailing_zeros() as usize / 8;
        }
        rest = later;
    }
    let is_other = |&&other: &&u8| other != byte && other != b'\n';
    bytes.len() - rest.len() + rest.iter().take_while(is_other).count()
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

    #[test]
    fn within_a_line_it_stops_at_the_byte_or_the_newline_alone() {
        let text = (0..=255).chain(0..=255).chain([b'\n']).collect::<Vec<u8>>();
        for at in 0..text.len() {
            let plain = (at..).find(|&it| matches!(text[it], b'"' | b'\n'));
            assert_eq!(Some(find_in_line(&text, at, b'"')), plain);
        }
    }
}
