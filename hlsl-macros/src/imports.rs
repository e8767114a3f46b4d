//! The types and crates of the user's that generated code names.
//!
//! Each gets an alias in a module `__outer`, where a path means what it means beside the call. The
//! user's own tokens define the alias, so `$crate` works and a wrong path is reported where it is
//! written.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

#[derive(Default)]
pub struct Imports {
    list: Vec<Import>,
}

struct Import {
    is_type: bool,
    path: TokenStream,
}

impl Imports {
    /// The path by which generated code names this type.
    pub fn add_type(&mut self, ty: &TokenStream) -> String {
        self.add(true, ty)
    }

    /// The same for a crate, or anything else that `use` takes.
    pub fn add_path(&mut self, path: &TokenStream) -> String {
        self.add(false, path)
    }

    fn add(&mut self, is_type: bool, path: &TokenStream) -> String {
        let text = path.to_string();
        let is_same = |known: &Import| known.is_type == is_type && known.path.to_string() == text;
        let index = self.list.iter().position(is_same).unwrap_or_else(|| {
            self.list.push(Import { is_type, path: path.clone() });
            self.list.len() - 1
        });
        format!("self::__outer::{}", alias(index))
    }
}

fn alias(index: usize) -> Ident {
    format_ident!("Outer{index}")
}

impl ToTokens for Imports {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        if self.list.is_empty() {
            return;
        }
        let aliases = self.list.iter().enumerate().map(|(index, import)| {
            let alias = alias(index);
            let path = two_levels_in(&import.path);
            match import.is_type {
                true => quote!(pub type #alias = #path;),
                false => quote!(pub(super) use #path as #alias;),
            }
        });
        tokens.extend(quote! {
            mod __outer {
                use super::super::*;
                #(#aliases)*
            }
        });
    }
}

fn two_levels_in(path: &TokenStream) -> TokenStream {
    let mut rest = path.clone().into_iter();
    match rest.next() {
        Some(TokenTree::Ident(first)) if first == "self" => {
            quote_spanned!(first.span()=> super::super #(#rest)*)
        }
        Some(TokenTree::Ident(first)) if first == "super" => {
            quote_spanned!(first.span()=> super::super::#path)
        }
        _ => path.clone(),
    }
}
