//! Small pieces that every template uses.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

/// An integer without a suffix.
pub(super) fn number(value: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(value.try_into().unwrap_or(u64::MAX))
}

/// An identifier of our own, or of a host's. A shader's names go through `Scope::claim`.
pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// A line of documentation. Whatever of it comes from a shader has been through `quoted`.
pub(super) fn doc(line: &str) -> TokenStream {
    let line = format!(" {line}");
    quote!(#[doc = #line])
}

/// `super::`, `levels` times.
pub(super) fn supers(levels: usize) -> TokenStream {
    (0..levels).map(|_| quote!(super::)).collect()
}

/// The words' little-endian bytes as one literal, which rustc reads many times faster than a list.
pub fn word_bytes(words: &[u32]) -> Literal {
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
    Literal::byte_string(bytes)
}
