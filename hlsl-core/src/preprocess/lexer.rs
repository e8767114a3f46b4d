//! Text to tokens, one at a time. This is the compiler's hottest code.

use std::borrow::Cow;

use super::comment::Comments;
use super::scan;
use crate::base::intern::{Interner, Name, SHORT};
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};

/// A token flag: blanks or a comment came before it.
pub const SPACED: u8 = 1;
/// A flag of `End`: the token is the start of a comment that is never closed.
pub const OPEN_COMMENT: u8 = 2;

/// Makes any text fit for a [`Lexer`], even one that ends with a backslash.
pub const ENDING: &str = "\n\n";

/// Whether each byte can be part of an ASCII identifier.
static WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// What a token's first byte settles: that it is an identifier, a number, or a punctuator that
/// nothing can lengthen. `End` stands for a blank, and `Stray` for all else.
static KINDS: [TokenKind; 256] = {
    use TokenKind::*;
    let mut table = [Stray; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Identifier,
            b'0'..=b'9' => Number,
            b' ' | b'\t' | b'\r' => End,
            b'(' => OpenParen,
            b')' => CloseParen,
            b'[' => OpenBracket,
            b']' => CloseBracket,
            b'{' => OpenBrace,
            b'}' => CloseBrace,
            b',' => Comma,
            b';' => Semicolon,
            b'?' => Question,
            b'~' => Tilde,
            _ => Stray,
        };
        byte += 1;
    }
    table
};

/// The place after the ASCII identifier, if any, at `at`.
#[inline(always)]
pub fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while WORD[bytes[at] as usize] {
        at += 1;
    }
    at
}

/// How much of `window` the ASCII identifier at its start takes.
#[inline(always)]
fn short_word_length(window: &[u8; SHORT]) -> usize {
    // Unoptimised, a loop's counter would cost more than the test.
    macro_rules! first_outside {
        ($($at:literal)*) => { $(if !WORD[window[$at] as usize] { $at } else)* { SHORT } };
    }
    first_outside!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
}

fn unicode_word_end(text: &str, at: usize) -> usize {
    at + text[at..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(0)
}

/// A place in a text that ends with a newline.
pub struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    pub at: usize,
    /// The location of the text's first byte.
    base: u32,
}

impl<'a> Lexer<'a> {
    #[inline(always)]
    pub fn new(text: &'a str, at: usize, base: u32) -> Self {
        Lexer { text, bytes: text.as_bytes(), at, base }
    }

    /// The next token of the logical line. At its end that is `End`, and `at` stays on the newline.
    #[inline(never)]
    pub fn next(&mut self, names: &mut Interner, comments: &mut Comments) -> Token {
        self.next_inline(names, comments)
    }

    /// [`Self::next`], for the one loop that reads most tokens.
    #[inline(always)]
    pub fn next_inline(&mut self, names: &mut Interner, comments: &mut Comments) -> Token {
        let bytes = self.bytes;
        let mut at = self.at;
        let mut flags = 0;
        loop {
            let mut byte = bytes[at];
            let mut first = KINDS[byte as usize];
            while let TokenKind::End = first {
                flags = SPACED;
                at += 1;
                byte = bytes[at];
                // Indentation.
                while byte == b' ' {
                    at += 1;
                    byte = bytes[at];
                }
                first = KINDS[byte as usize];
            }
            let start = at;
            let loc = Loc(self.base + start as u32);
            let mut name = Name::EMPTY;
            if let TokenKind::Identifier = first {
                // Most are short, ASCII and not spliced. Within a window of a fixed size, no
                // byte needs a bounds check.
                if let Some(window) = bytes[start..].first_chunk::<SHORT>() {
                    let length = short_word_length(window);
                    at += length;
                    if length < SHORT && !matches!(window[length], 0x80.. | b'\\') {
                        self.at = at;
                        let name = names.intern_short(window, length);
                        return Token { kind: TokenKind::Identifier, flags, name, loc };
                    }
                }
            } else if first as u8 >= TokenKind::FIRST_PUNCTUATOR as u8 {
                self.at = at + 1;
                return Token { kind: first, flags, name, loc };
            }
            let mut kind = match byte {
                b'\n' => {
                    self.at = at;
                    return Token { kind: TokenKind::End, flags, name, loc };
                }
                b'/' if bytes[at + 1] == b'/' => {
                    at = comments.pass(bytes, at);
                    continue;
                }
                b'/' if bytes[at + 1] == b'*' => {
                    let Some(end) = scan::block_comment_end(bytes, at) else {
                        self.at = bytes.len() - 1;
                        return Token { kind: TokenKind::End, flags: OPEN_COMMENT, name, loc };
                    };
                    at = end;
                    flags = SPACED;
                    continue;
                }
                b'.' if !bytes[at + 1].is_ascii_digit() => {
                    let ellipsis = bytes[at + 1] == b'.' && bytes[at + 2] == b'.';
                    at += if ellipsis { 3 } else { 1 };
                    if ellipsis { TokenKind::Ellipsis } else { TokenKind::Dot }
                }
                _ if matches!(first, TokenKind::Identifier) => {
                    at = word_end(bytes, at);
                    if bytes[at] >= 0x80 {
                        at = unicode_word_end(self.text, at);
                    }
                    name = self.name(start, at, names);
                    TokenKind::Identifier
                }
                _ if matches!(first, TokenKind::Number) || byte == b'.' => {
                    at = number_end(bytes, at);
                    name = self.name(start, at, names);
                    TokenKind::Number
                }
                _ => {
                    let (kind, length) = punctuator(bytes, at);
                    if length == 0 {
                        let kind;
                        (kind, name, at) = unusual(self.text, at, names);
                        if matches!(kind, TokenKind::End) {
                            flags |= if byte == b'\\' { 0 } else { SPACED };
                            continue;
                        }
                        kind
                    } else {
                        at += length;
                        kind
                    }
                }
            };
            if bytes[at] == b'\\' && !matches!(kind, TokenKind::String) {
                (kind, name, at) =
                    across_splices(self.text, start, at, names).unwrap_or((kind, name, at));
            }
            self.at = at;
            return Token { kind, flags, name, loc };
        }
    }

    #[inline(always)]
    fn name(&self, start: usize, end: usize, names: &mut Interner) -> Name {
        match self.bytes[start..].first_chunk() {
            Some(window) if end - start <= SHORT => names.intern_short(window, end - start),
            _ => names.intern(&self.text[start..end]),
        }
    }
}

/// Reads a quote, a splice, or a character outside the language's own, and returns it with its end.
/// `End` stands for what is no token.
#[cold]
fn unusual(text: &str, start: usize, names: &mut Interner) -> (TokenKind, Name, usize) {
    let bytes = text.as_bytes();
    if bytes[start] == b'"'
        && let Some(end) = scan::plain_quote_end(bytes, start)
    {
        return (TokenKind::String, names.intern(&text[start..end]), end);
    } else if bytes[start] == b'\\'
        && let Some(end) = scan::splice(bytes, start)
    {
        return (TokenKind::End, Name::EMPTY, end);
    }
    let first = text[start..].chars().next().unwrap_or(' ');
    let next = start + first.len_utf8();
    let mut stray = |end| (TokenKind::Stray, names.intern(&text[start..next]), end);
    let (kind, end) = match first {
        '"' | '\'' => match scan::quote_end(bytes, start) {
            Some(end) => (if first == '"' { TokenKind::String } else { TokenKind::Character }, end),
            None => return stray(scan::line_end(bytes, start)),
        },
        _ if first.is_whitespace() || matches!(first, '\0' | '\x1A' | '\u{FEFF}' | '\u{200B}') => {
            return (TokenKind::End, Name::EMPTY, next);
        }
        _ if first.is_alphabetic() => (TokenKind::Identifier, unicode_word_end(text, start)),
        _ => return stray(next),
    };
    (kind, names.intern(&without_splices(&text[start..end])), end)
}

/// Reads again a token that a backslash follows. If it goes on in the next line, returns it whole,
/// with its end.
#[cold]
fn across_splices(
    text: &str,
    start: usize,
    mut at: usize,
    names: &mut Interner,
) -> Option<(TokenKind, Name, usize)> {
    let bytes = text.as_bytes();
    if !bytes[scan::splice(bytes, at)?].is_ascii_graphic() {
        return None;
    }
    let mut joined = text[start..at].to_owned();
    let mut ends = Vec::new();
    // Past the end of a word, a few more bytes settle any number or punctuator.
    let mut others = 0;
    while bytes[at].is_ascii_graphic() && others < 32 {
        if bytes[at] == b'\\' {
            let Some(next) = scan::splice(bytes, at) else { break };
            at = next;
        } else {
            others += (others > 0 || !WORD[bytes[at] as usize]) as usize;
            joined.push(bytes[at] as char);
            at += 1;
            ends.push(at);
        }
    }
    let first_part = joined.len() - ends.len();
    joined.push_str(ENDING);
    let mut lexer = Lexer::new(&joined, 0, 0);
    let Token { kind, name, loc, .. } = lexer.next(names, &mut Comments::default());
    let end = *ends.get(lexer.at.checked_sub(first_part + 1)?)?;
    (kind != TokenKind::End && loc.0 == 0).then_some((kind, name, end))
}

pub fn without_splices(mut text: &str) -> Cow<'_, str> {
    if !text.as_bytes().contains(&b'\n') {
        return text.into();
    }
    let mut joined = String::new();
    while let Some((line, rest)) = text.split_once('\n') {
        joined.push_str(line.trim_end().strip_suffix('\\').unwrap_or(line));
        text = rest;
    }
    (joined + text).into()
}

/// The end of the preprocessing number at `at`.
#[inline(always)]
fn number_end(bytes: &[u8], mut at: usize) -> usize {
    let start = at;
    loop {
        let byte = bytes[at];
        let goes_on = WORD[byte as usize]
            || match byte {
                b'.' => true,
                b'+' | b'-' => {
                    let is_hexadecimal = bytes[start + 1] | 0x20 == b'x';
                    bytes[at - 1] | 0x20 == if is_hexadecimal { b'p' } else { b'e' }
                }
                b'#' => bytes[at - 1] == b'.' && bytes[at..].starts_with(b"#INF"),
                _ => false,
            };
        if !goes_on {
            return at;
        }
        at += 1;
    }
}

/// The punctuator at `at` and its length, which is 0 if there is none but those of `KINDS`.
#[inline(always)]
fn punctuator(bytes: &[u8], at: usize) -> (TokenKind, usize) {
    use TokenKind::*;
    match (bytes[at], bytes[at + 1]) {
        (b':', b':') => (ColonColon, 2),
        (b':', _) => (Colon, 1),
        (b'#', b'#') => (HashHash, 2),
        (b'#', _) => (Hash, 1),
        (b'+', b'+') => (PlusPlus, 2),
        (b'+', b'=') => (PlusEqual, 2),
        (b'+', _) => (Plus, 1),
        (b'-', b'-') => (MinusMinus, 2),
        (b'-', b'=') => (MinusEqual, 2),
        (b'-', b'>') => (Arrow, 2),
        (b'-', _) => (Minus, 1),
        (b'*', b'=') => (StarEqual, 2),
        (b'*', _) => (Star, 1),
        (b'/', b'=') => (SlashEqual, 2),
        (b'/', _) => (Slash, 1),
        (b'%', b'=') => (PercentEqual, 2),
        (b'%', _) => (Percent, 1),
        (b'&', b'&') => (AmpAmp, 2),
        (b'&', b'=') => (AmpEqual, 2),
        (b'&', _) => (Amp, 1),
        (b'|', b'|') => (PipePipe, 2),
        (b'|', b'=') => (PipeEqual, 2),
        (b'|', _) => (Pipe, 1),
        (b'^', b'=') => (CaretEqual, 2),
        (b'^', _) => (Caret, 1),
        (b'!', b'=') => (BangEqual, 2),
        (b'!', _) => (Bang, 1),
        (b'=', b'=') => (EqualEqual, 2),
        (b'=', _) => (Equal, 1),
        (b'<', b'<') if bytes[at + 2] == b'=' => (ShlEqual, 3),
        (b'<', b'<') => (Shl, 2),
        (b'<', b'=') => (LessEqual, 2),
        (b'<', _) => (Less, 1),
        (b'>', b'>') if bytes[at + 2] == b'=' => (ShrEqual, 3),
        (b'>', b'>') => (Shr, 2),
        (b'>', b'=') => (GreaterEqual, 2),
        (b'>', _) => (Greater, 1),
        _ => (Stray, 0),
    }
}
