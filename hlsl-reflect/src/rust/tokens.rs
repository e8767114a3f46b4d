//! Small pieces that every template uses.

use hlsl_core::reflection::About;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::names::Name;

/// Joins streams whole. `extend` would fetch each token from rustc and send it back.
pub(super) trait Push {
    fn push(&mut self, more: TokenStream);
}

impl Push for TokenStream {
    fn push(&mut self, more: TokenStream) {
        self.extend([more]);
    }
}

/// An integer without a suffix.
pub(super) fn number(value: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(value.try_into().unwrap_or(u64::MAX))
}

/// An identifier of our own, or of a host's. A shader's names go through `Scope::claim`.
pub(super) fn ident(name: &str) -> Name {
    Name::ours(name)
}

/// A line of documentation. Whatever of it comes from a shader has been through `quoted`.
pub(super) fn doc(line: &str) -> TokenStream {
    let line = format!(" {line}");
    quote!(#[doc = #line])
}

/// A declaration's own comment as plain text, then a line of ours.
pub(super) fn documented(about: &About, line: &str) -> TokenStream {
    if about.doc.is_empty() {
        return doc(line);
    }
    let mut lines = TokenStream::new();
    for own in about.doc.lines() {
        lines.push(doc(&plain_text(own)));
    }
    lines.push(doc(""));
    lines.push(doc(line));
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

/// `Copy` and `Clone`. rustc checks these much faster than what `derive` gives.
pub(super) fn copy(ty: &Name) -> TokenStream {
    quote! {
        impl ::core::marker::Copy for #ty {}

        impl ::core::clone::Clone for #ty {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }
    }
}

/// `super::`, `levels` times.
pub(super) fn supers(levels: usize) -> TokenStream {
    let mut path = TokenStream::new();
    for _ in 0..levels {
        path.push(quote!(super::));
    }
    path
}

#[cfg(test)]
mod tests {
    use super::plain_text;

    #[test]
    fn a_comment_is_never_markup() {
        assert_eq!(plain_text("In metres, or so."), "In metres, or so.");
        assert_eq!(plain_text("    ```rust"), r"\`\`\`rust");
        assert_eq!(plain_text("1. <b>[a](b)</b>"), r"1\. \<b\>\[a\]\(b\)\<\/b\>");
        assert_eq!(plain_text("\u{202e}\ta\r# b"), r"a \# b");
    }
}
