//! Joins code of ours, which is text, with the user's tokens, whose spans must stay.

use hlsl_reflect::__private::Tokens;
use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};

/// rustc's own lexer reads it. proc-macro2 would first read it too, and without optimisation.
pub fn lex(code: &Tokens) -> TokenStream {
    let tokens = match proc_macro::is_available() {
        true => code.as_str().parse::<proc_macro::TokenStream>().ok().map(TokenStream::from),
        false => code.as_str().parse().ok(),
    };
    tokens.expect("generated code is made of tokens")
}

/// Puts the next of `bytes` in the place of each `b""`.
pub fn with_bytes(tokens: TokenStream, bytes: &mut &[Vec<u8>]) -> TokenStream {
    let mut filled = TokenStream::new();
    for token in tokens {
        let token = match token {
            TokenTree::Group(group) if !bytes.is_empty() => {
                one(Group::new(group.delimiter(), with_bytes(group.stream(), bytes)))
            }
            TokenTree::Literal(literal) if !bytes.is_empty() && literal.to_string() == "b\"\"" => {
                one(Literal::byte_string(bytes.split_off_first().map_or(&[], Vec::as_slice)))
            }
            token => token.into(),
        };
        append(&mut filled, token);
    }
    filled
}

pub fn one(token: impl Into<TokenTree>) -> TokenStream {
    token.into().into()
}

pub fn joined(parts: &[TokenStream]) -> TokenStream {
    let mut all = TokenStream::new();
    for part in parts {
        append(&mut all, part.clone());
    }
    all
}

pub fn append(tokens: &mut TokenStream, more: TokenStream) {
    tokens.extend(Some(more));
}

pub fn in_braces(parts: &[TokenStream]) -> TokenStream {
    one(Group::new(Delimiter::Brace, joined(parts)))
}

pub fn stream(trees: &[TokenTree]) -> TokenStream {
    let mut all = TokenStream::new();
    for tree in trees {
        append(&mut all, tree.clone().into());
    }
    all
}

/// Tokens from a template of [`hlsl_reflect::rust!`].
macro_rules! code {
    ($($template:tt)*) => {
        $crate::tokens::lex(&hlsl_reflect::rust!($($template)*))
    };
}

pub(crate) use code;
