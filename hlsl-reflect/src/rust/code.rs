//! Indented text.
//!
//! Code is built as one string, which rustc's optimised lexer then reads. Inside an unoptimised
//! macro that is several times cheaper than building tokens.

/// Appends formatted lines to a [`Code`].
macro_rules! emit {
    ($code:expr, $($format:tt)*) => {
        $code.lines(&format!($($format)*))
    };
}
pub(super) use emit;

#[derive(Default)]
pub(super) struct Code {
    text: String,
    depth: usize,
}

impl Code {
    /// Appends lines, replacing their indentation by what their brackets imply.
    pub fn lines(&mut self, lines: &str) {
        for line in lines.split('\n') {
            let line = line.trim_ascii_start();
            let bytes = line.as_bytes();
            if matches!(bytes, [b'}' | b']' | b')', ..]) {
                self.depth -= 1;
            }
            if !bytes.is_empty() {
                self.indent();
                self.text.push_str(line);
            }
            self.text.push('\n');
            if matches!(bytes, [.., b'{' | b'[' | b'(']) && bytes[0] != b'/' {
                self.depth += 1;
            }
        }
    }

    /// Leaves a blank line before the next item, unless it is the first of its block.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("{\n") {
            self.text.push('\n');
        }
    }

    /// Appends the elements of an array of words.
    pub fn words(&mut self, words: &[u32]) {
        for row in words.chunks(12) {
            self.indent();
            push_words(&mut self.text, row);
            self.text.push('\n');
        }
    }

    /// Appends the little-endian bytes of the words as one byte string.
    pub fn word_bytes(&mut self, words: &[u32]) {
        const DIGITS: &[u8] = b"0123456789abcdef";
        let mut buffer = vec![b'\\'; words.len() * 4 * r"\xff".len()];
        let (text, mut end, mut next) = (buffer.as_mut_slice(), 0, 0);
        while next < words.len() * 4 {
            let byte = (words[next >> 2] >> ((next & 3) << 3) & 0xff) as usize;
            if byte == 0 {
                text[end + 1] = b'0';
                end += 2;
            } else {
                text[end + 1] = b'x';
                text[end + 2] = DIGITS[byte >> 4];
                text[end + 3] = DIGITS[byte & 15];
                end += 4;
            }
            next += 1;
        }
        self.text.push_str("b\"");
        self.text.push_str(str::from_utf8(&text[..end]).expect("escapes are ASCII"));
        self.text.push_str("\"\n");
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn indent(&mut self) {
        const SPACES: &str = "                                                ";
        self.text.push_str(&SPACES[..SPACES.len().min(self.depth * 4)]);
    }
}

/// The words as decimal literals, each followed by a comma.
pub fn word_list(words: &[u32]) -> String {
    let mut text = String::new();
    push_words(&mut text, words);
    text
}

/// Runs for every word of every shader at opt-level 0, where `write!` and `Vec::push` are slow.
fn push_words(text: &mut String, words: &[u32]) {
    let mut buffer = vec![0; words.len() * "4294967295,".len()];
    let bytes = buffer.as_mut_slice();
    let (mut start, mut remaining) = (bytes.len(), words.len());
    while remaining > 0 {
        remaining -= 1;
        let mut word = words[remaining];
        start -= 1;
        bytes[start] = b',';
        loop {
            start -= 1;
            bytes[start] = b'0' + (word % 10) as u8;
            word /= 10;
            if word == 0 {
                break;
            }
        }
    }
    text.push_str(str::from_utf8(&bytes[start..]).expect("digits are ASCII"));
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_decimal() {
        assert_eq!(super::word_list(&[0, 7, 10, u32::MAX]), "0,7,10,4294967295,");
    }
}
