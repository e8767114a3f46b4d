//! Passing over text without making tokens: blanks, comments and inactive regions.
//!
//! Every text ends with a newline that is not spliced, so a scan within a line needs no end check.

use super::comment::Comments;
use crate::base::search::{find, find_in_line};

/// If the backslash at `at` joins two lines, the start of the second. Blanks may follow it.
pub fn splice(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += 1;
        match bytes[at] {
            b' ' | b'\t' | b'\r' => {}
            b'\n' => return Some(at + 1),
            _ => return None,
        }
    }
}

#[inline]
pub fn is_spliced(bytes: &[u8], mut newline: usize) -> bool {
    while newline > 0 {
        newline -= 1;
        match bytes[newline] {
            b' ' | b'\t' | b'\r' => {}
            byte => return byte == b'\\',
        }
    }
    false
}

/// The newline that ends the logical line, with no regard for comments.
pub fn line_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = find(bytes, at, b'\n');
        if !is_spliced(bytes, at) {
            return at;
        }
        at += 1;
    }
}

/// The place after the comment that opens at `at`, if it is closed.
pub fn block_comment_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    at += 3;
    loop {
        at = find(bytes, at, b'/');
        if bytes[at] != b'/' {
            return None;
        }
        if bytes[at - 1] == b'*' {
            return Some(at + 1);
        }
        at += 1;
    }
}

/// The place after the string or character that opens at `at`, if its closing quote is the next one
/// and no line is spliced within it.
pub fn plain_quote_end(bytes: &[u8], at: usize) -> Option<usize> {
    let next = find_in_line(bytes, at + 1, bytes[at]);
    (bytes[next] != b'\n' && bytes[next - 1] != b'\\').then_some(next + 1)
}

/// The place after the string or character that opens at `at`, if it is closed on its line.
pub fn quote_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    let quote = bytes[at];
    at += 1;
    loop {
        match bytes[at] {
            b'\n' => return None,
            b'\\' => at = splice(bytes, at).unwrap_or(at + 2),
            byte if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

/// Passes blanks and block comments, up to a token, a `//` or the end of the logical line.
pub fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    loop {
        let next = match bytes[at] {
            b' ' | b'\t' | b'\r' | 0x0B | 0x0C => Some(at + 1),
            b'\\' => splice(bytes, at),
            b'/' if bytes[at + 1] == b'*' => block_comment_end(bytes, at),
            _ => None,
        };
        match next {
            Some(next) => at = next,
            None => return at,
        }
    }
}

/// Passes blanks, comments and empty lines, up to a token or the last newline.
pub fn skip_blank_lines(bytes: &[u8], mut at: usize, comments: &mut Comments) -> usize {
    loop {
        at = skip_blanks(bytes, at);
        if bytes[at] == b'/' && bytes[at + 1] == b'/' {
            at = comments.pass(bytes, at);
        }
        if bytes[at] != b'\n' || at + 1 == bytes.len() {
            return at;
        }
        at += 1;
    }
}

/// The newline that ends the logical line, which a comment may carry over several.
pub fn skip_line(bytes: &[u8], at: usize, comments: &mut Comments) -> usize {
    let end = code_end(bytes, at);
    if bytes[end] == b'\n' { end } else { comments.pass(bytes, end) }
}

/// The bytes that `code_end` must look at.
static ENDS_CODE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = matches!(byte, b'\n' | b'/' | b'\\' | b'"' | b'\'');
        byte += 1;
    }
    table
};

/// As `skip_line`, but stops at a `//` comment.
fn code_end(bytes: &[u8], mut at: usize) -> usize {
    // After a quote that is not closed, no later one of its kind is.
    let mut strings = true;
    let mut characters = true;
    loop {
        while !ENDS_CODE[bytes[at] as usize] {
            at += 1;
        }
        at = match bytes[at] {
            b'\n' => return at,
            b'/' if bytes[at + 1] == b'/' => return at,
            b'/' if bytes[at + 1] == b'*' => {
                block_comment_end(bytes, at).unwrap_or(bytes.len() - 1)
            }
            b'\\' => splice(bytes, at).unwrap_or(at + 1),
            quote @ (b'"' | b'\'') => {
                let possible = if quote == b'"' { &mut strings } else { &mut characters };
                let end = if *possible {
                    plain_quote_end(bytes, at).or_else(|| quote_end(bytes, at))
                } else {
                    None
                };
                *possible = end.is_some();
                end.unwrap_or(at + 1)
            }
            _ => at + 1,
        }
    }
}

/// The `#` of the next directive after the newline at `at`.
pub fn next_directive(bytes: &[u8], mut at: usize, comments: &mut Comments) -> Option<usize> {
    // Only a `#` or a block comment makes a line worth reading.
    let mut known_line_end = at;
    let mut hash = find(bytes, at, b'#');
    loop {
        if hash < at {
            hash = find(bytes, at, b'#');
        }
        at = find(&bytes[..=hash], at, b'*');
        if at + 1 == bytes.len() {
            return None;
        }
        if bytes[at] == b'*' && bytes[at - 1] != b'/' {
            at += 1;
            continue;
        }
        while at > known_line_end && (bytes[at] != b'\n' || is_spliced(bytes, at)) {
            at -= 1;
        }
        at = skip_blanks(bytes, at + 1);
        if bytes[at] == b'#' {
            return Some(at);
        }
        at = skip_line(bytes, at, comments);
        known_line_end = at;
    }
}
