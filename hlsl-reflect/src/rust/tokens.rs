//! Small pieces that every template uses.

use hlsl_core::reflection::About;

use super::names::Name;

use crate::template::Tokens;

/// An identifier of our own, or of a host's. A shader's names go through `Scope::claim`.
pub(super) fn ident(name: &str) -> Name {
    Name::ours(name)
}

/// A line of documentation. Whatever of it comes from a shader has been through `quoted`.
pub(super) fn doc(line: &str) -> Tokens {
    // Not as a comment, of which rust-analyzer's lexer keeps the third slash.
    let line = format!(" {line}");
    rust!(#[doc = #line])
}

/// A declaration's own comment as plain text, then a line of ours.
pub(super) fn documented(about: &About, line: &str) -> Tokens {
    if about.doc.is_empty() {
        return doc(line);
    }
    let mut lines = Tokens::new();
    for own in about.doc.lines() {
        lines.push(&doc(&plain_text(own)));
    }
    lines.push(&doc(""));
    lines.push(&doc(line));
    lines
}

/// A line that Markdown shows as it is: never code, a list, a link or HTML.
fn plain_text(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut follows_digit = false;
    // These can end a line, or make it read otherwise than it is stored.
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    for c in line.replace(is_hidden, " ").trim().chars() {
        let is_harmless = matches!(c, ',' | ';' | '?') || (c == '.' && !follows_digit);
        if c.is_ascii_punctuation() && !is_harmless {
            text.push('\\');
        }
        text.push(c);
        follows_digit = c.is_ascii_digit();
    }
    text
}

/// `super::`, `levels` times.
pub(super) fn supers(levels: usize) -> Tokens {
    Tokens::verbatim("super::".repeat(levels))
}

/// The words' little-endian bytes as one literal, which rustc reads many times faster than a list.
pub fn word_bytes(words: &[u32]) -> Tokens {
    let mut buffer = vec![0; words.len() * 4];
    // This runs for every word of every shader at opt-level 0, where each iterator step is a call.
    let bytes = buffer.as_mut_slice();
    let count = words.len();
    let mut index = 0;
    while index < count {
        let word = words[index];
        bytes[index * 4] = word as u8;
        bytes[index * 4 + 1] = (word >> 8) as u8;
        bytes[index * 4 + 2] = (word >> 16) as u8;
        bytes[index * 4 + 3] = (word >> 24) as u8;
        index += 1;
    }
    byte_string(bytes)
}

/// A literal of these bytes.
pub(super) fn byte_string(mut bytes: &[u8]) -> Tokens {
    const DIGITS: [u8; 16] = *b"0123456789ABCDEF";
    let mut buffer = vec![0; bytes.len() * 4];
    let text = buffer.as_mut_slice();
    let mut end = 0;
    while let [byte, ref later @ ..] = *bytes {
        bytes = later;
        let letter = match byte {
            // Before a digit, `\0` would look like C's octal escape.
            0 if !matches!(later, [b'0'..=b'7', ..]) => b'0',
            b'\t' => b't',
            b'\n' => b'n',
            b'\r' => b'r',
            b'"' | b'\\' => byte,
            b' '..=b'~' => {
                text[end] = byte;
                end += 1;
                continue;
            }
            _ => b'x',
        };
        text[end] = b'\\';
        text[end + 1] = letter;
        end += 2;
        if letter == b'x' {
            text[end] = DIGITS[(byte >> 4) as usize];
            text[end + 1] = DIGITS[(byte & 15) as usize];
            end += 2;
        }
    }
    Tokens::verbatim(format!("b\"{}\"", str::from_utf8(&text[..end]).expect("it is ASCII")))
}

#[cfg(test)]
mod tests {
    use super::{byte_string, plain_text};

    #[test]
    fn bytes_are_spelled_as_rustc_spells_them() {
        let bytes = Vec::from_iter((0..=255).flat_map(|byte| [0, byte]));
        assert_eq!(
            byte_string(&bytes).as_str(),
            proc_macro2::Literal::byte_string(&bytes).to_string()
        );
    }

    #[test]
    fn a_comment_is_never_markup() {
        assert_eq!(plain_text("In metres, or so."), "In metres, or so.");
        assert_eq!(plain_text("    ```rust"), r"\`\`\`rust");
        assert_eq!(plain_text("1. <b>[a](b)</b>"), r"1\. \<b\>\[a\]\(b\)\<\/b\>");
        assert_eq!(plain_text("\u{202e}\ta\r# b"), r"a \# b");
    }
}
