//! What the preprocessor hands to the parser.

use super::intern::{Interner, Name};
use super::source::Loc;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// The preprocessor's own bits.
    pub flags: u8,
    /// The spelling of an identifier, number, string, character or pragma; otherwise empty.
    pub name: Name,
    pub loc: Loc,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum TokenKind {
    /// Ends every token list, exactly once.
    End,
    /// Keywords included.
    Identifier,
    /// A C preprocessing number, not yet interpreted: `1.0.xxx` and `1.xx` are each one token.
    Number,
    /// Spelled with its quotes and escapes.
    String,
    /// Spelled with its quotes and escapes.
    Character,
    /// A pragma that the preprocessor does not act on. Its name is the text after `#pragma`.
    Pragma,
    /// A character that starts no token.
    Stray,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Comma,
    Semicolon,
    Colon,
    ColonColon,
    Question,
    Dot,
    Ellipsis,
    Arrow,
    Hash,
    HashHash,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    Amp,
    Pipe,
    Caret,
    Tilde,
    Bang,
    PlusPlus,
    MinusMinus,
    AmpAmp,
    PipePipe,
    Shl,
    Shr,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    EqualEqual,
    BangEqual,
    Equal,
    PlusEqual,
    MinusEqual,
    StarEqual,
    SlashEqual,
    PercentEqual,
    AmpEqual,
    PipeEqual,
    CaretEqual,
    ShlEqual,
    ShrEqual,
}

impl Token {
    /// The token as it was written.
    pub fn text<'a>(&self, names: &'a Interner) -> &'a str {
        if self.name.0 == 0 { self.kind.spelling() } else { names.text(self.name) }
    }
}

impl TokenKind {
    /// All that follow it are punctuators too.
    pub const FIRST_PUNCTUATOR: TokenKind = TokenKind::OpenParen;

    /// Empty for the kinds that carry their spelling in a name.
    pub fn spelling(self) -> &'static str {
        use TokenKind::*;
        match self {
            End | Identifier | Number | String | Character | Pragma | Stray => "",
            OpenParen => "(",
            CloseParen => ")",
            OpenBracket => "[",
            CloseBracket => "]",
            OpenBrace => "{",
            CloseBrace => "}",
            Comma => ",",
            Semicolon => ";",
            Colon => ":",
            ColonColon => "::",
            Question => "?",
            Dot => ".",
            Ellipsis => "...",
            Arrow => "->",
            Hash => "#",
            HashHash => "##",
            Plus => "+",
            Minus => "-",
            Star => "*",
            Slash => "/",
            Percent => "%",
            Amp => "&",
            Pipe => "|",
            Caret => "^",
            Tilde => "~",
            Bang => "!",
            PlusPlus => "++",
            MinusMinus => "--",
            AmpAmp => "&&",
            PipePipe => "||",
            Shl => "<<",
            Shr => ">>",
            Less => "<",
            Greater => ">",
            LessEqual => "<=",
            GreaterEqual => ">=",
            EqualEqual => "==",
            BangEqual => "!=",
            Equal => "=",
            PlusEqual => "+=",
            MinusEqual => "-=",
            StarEqual => "*=",
            SlashEqual => "/=",
            PercentEqual => "%=",
            AmpEqual => "&=",
            PipeEqual => "|=",
            CaretEqual => "^=",
            ShlEqual => "<<=",
            ShrEqual => ">>=",
        }
    }
}
