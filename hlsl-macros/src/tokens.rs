//! Joins code of ours, which is text, with the user's tokens, whose spans must stay.

use hlsl_reflect::__private::Tokens;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// rustc's own lexer reads it. proc-macro2 would first read it too, and without optimisation.
pub fn lex(code: &Tokens) -> TokenStream {
    let tokens = match proc_macro::is_available() {
        true => code.as_str().parse::<proc_macro::TokenStream>().ok().map(TokenStream::from),
        false => code.as_str().parse().ok(),
    };
    tokens.expect("generated code is made of tokens")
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
