//! Text to tokens, one at a time. This is the compiler's hottest code.

use super::scan;
use crate::base::intern::{Interner, Name, hash_byte};
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};

/// A token flag: blanks or a comment came before it.
pub const SPACED: u8 = 1;
/// A flag of `End`: the token is the start of a comment that is never closed.
pub const OPEN_COMMENT: u8 = 2;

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

/// The place after the ASCII identifier, if any, at `at`.
pub fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while WORD[bytes[at] as usize] {
        at += 1;
    }
    at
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
    pub fn next(&mut self, names: &mut Interner) -> Token {
        self.next_inline(names)
    }

    /// [`Self::next`], for the one loop that reads most tokens.
    #[inline(always)]
    pub fn next_inline(&mut self, names: &mut Interner) -> Token {
        let bytes = self.bytes;
        let mut at = self.at;
        let mut flags = 0;
        loop {
            let mut byte = bytes[at];
            while byte == b' ' || byte == b'\t' {
                flags = SPACED;
                at += 1;
                byte = bytes[at];
            }
            let start = at;
            let loc = Loc(self.base + start as u32);
            let mut name = Name::EMPTY;
            let kind = match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => {
                    let mut hash = 0;
                    while WORD[byte as usize] {
                        hash = hash_byte(hash, byte);
                        at += 1;
                        byte = bytes[at];
                    }
                    if byte >= 0x80 {
                        at = self.unicode_word_end(at);
                        name = names.intern(&self.text[start..at]);
                    } else {
                        name = names.intern_hashed(self.text, start, at, hash);
                    }
                    TokenKind::Identifier
                }
                b'\n' => {
                    self.at = at;
                    return Token { kind: TokenKind::End, flags, name, loc };
                }
                b'\r' => {
                    at += 1;
                    flags = SPACED;
                    continue;
                }
                b'/' if bytes[at + 1] == b'/' => {
                    at = scan::line_end(bytes, at);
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
                b'.' if !matches!(bytes[at + 1], b'0'..=b'9') => {
                    let ellipsis = bytes[at + 1] == b'.' && bytes[at + 2] == b'.';
                    at += if ellipsis { 3 } else { 1 };
                    if ellipsis { TokenKind::Ellipsis } else { TokenKind::Dot }
                }
                b'0'..=b'9' | b'.' => {
                    let hash;
                    (at, hash) = number(bytes, at);
                    name = names.intern_hashed(self.text, start, at, hash);
                    TokenKind::Number
                }
                _ => {
                    let (kind, length) = punctuator(bytes, at);
                    if length == 0 {
                        self.at = at;
                        match self.unusual(flags, names) {
                            Some(token) => return token,
                            None if byte == b'\\' => {}
                            None => flags = SPACED,
                        }
                        at = self.at;
                        continue;
                    }
                    at += length;
                    kind
                }
            };
            self.at = at;
            let token = Token { kind, flags, name, loc };
            return if bytes[at] == b'\\' { self.across_splices(token, names) } else { token };
        }
    }

    fn unicode_word_end(&self, at: usize) -> usize {
        let rest = &self.text[at..];
        at + rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(0)
    }

    /// Reads a quote, a splice, or a character outside the language's own. `None` for a blank.
    #[cold]
    fn unusual(&mut self, flags: u8, names: &mut Interner) -> Option<Token> {
        let start = self.at;
        let first = self.text[start..].chars().next()?;
        self.at += first.len_utf8();
        let mut kind = TokenKind::Stray;
        match first {
            '\\' => {
                if let Some(next) = scan::splice(self.bytes, start) {
                    self.at = next;
                    return None;
                }
            }
            '"' | '\'' => match scan::quote_end(self.bytes, start) {
                Some(end) => {
                    self.at = end;
                    kind = if first == '"' { TokenKind::String } else { TokenKind::Character };
                }
                None => self.at = scan::line_end(self.bytes, start),
            },
            '\0' | '\x1A' | '\u{FEFF}' | '\u{200B}' => return None,
            _ if first.is_whitespace() => return None,
            _ if first.is_alphabetic() => {
                self.at = self.unicode_word_end(start);
                kind = TokenKind::Identifier;
            }
            _ => {}
        }
        let name = match kind {
            TokenKind::Stray => names.intern(first.encode_utf8(&mut [0; 4])),
            _ => names.intern(&without_splices(&self.text[start..self.at])),
        };
        Some(Token { kind, flags, name, loc: Loc(self.base + start as u32) })
    }

    /// Reads again a token that a backslash follows, in case it goes on in the next line.
    #[cold]
    fn across_splices(&mut self, token: Token, names: &mut Interner) -> Token {
        const LONGEST: usize = 256;
        let mut at = (token.loc.0 - self.base) as usize;
        let (mut joined, mut ends) = (String::new(), Vec::new());
        while self.bytes[at].is_ascii_graphic() && joined.len() < LONGEST {
            if self.bytes[at] == b'\\' {
                let Some(next) = scan::splice(self.bytes, at) else { break };
                at = next;
            } else {
                joined.push(self.bytes[at] as char);
                at += 1;
                ends.push(at);
            }
        }
        joined.push('\n');
        let mut lexer = Lexer::new(&joined, 0, 0);
        let Token { kind, name, loc, .. } = lexer.next(names);
        if matches!(kind, TokenKind::End) || loc.0 != 0 || ends[lexer.at - 1] <= self.at {
            return token;
        }
        self.at = ends[lexer.at - 1];
        Token { kind, name, ..token }
    }
}

pub fn without_splices(mut text: &str) -> String {
    let mut joined = String::new();
    while let Some((line, rest)) = text.split_once('\n') {
        joined.push_str(line.trim_end().strip_suffix('\\').unwrap_or(line));
        text = rest;
    }
    joined + text
}

/// The end and the hash of the preprocessing number at `at`.
#[inline(always)]
fn number(bytes: &[u8], mut at: usize) -> (usize, u32) {
    let hexadecimal = bytes[at + 1] | 0x20 == b'x';
    let mut hash = 0;
    loop {
        let byte = bytes[at];
        let goes_on = WORD[byte as usize]
            || match byte {
                b'.' => true,
                b'+' | b'-' => bytes[at - 1] | 0x20 == if hexadecimal { b'p' } else { b'e' },
                b'#' => bytes[at - 1] == b'.' && bytes[at..].starts_with(b"#INF"),
                _ => false,
            };
        if !goes_on {
            return (at, hash);
        }
        hash = hash_byte(hash, byte);
        at += 1;
    }
}

/// The punctuator at `at` and its length, which is 0 if there is none.
#[inline(always)]
fn punctuator(bytes: &[u8], at: usize) -> (TokenKind, usize) {
    use TokenKind::*;
    match (bytes[at], bytes[at + 1]) {
        (b'(', _) => (OpenParen, 1),
        (b')', _) => (CloseParen, 1),
        (b'[', _) => (OpenBracket, 1),
        (b']', _) => (CloseBracket, 1),
        (b'{', _) => (OpenBrace, 1),
        (b'}', _) => (CloseBrace, 1),
        (b',', _) => (Comma, 1),
        (b';', _) => (Semicolon, 1),
        (b'?', _) => (Question, 1),
        (b'~', _) => (Tilde, 1),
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
