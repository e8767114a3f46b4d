//! The types and crates of the user's that generated code names.
//!
//! Each gets an alias in a module `__outer`, where a path means what it means beside the call. The
//! user's own tokens define the alias, so `$crate` works and a wrong path is reported where it is
//! written.

use hlsl_reflect::__private::CollectVec;
use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream, TokenTree};

use crate::tokens::{append, code, in_braces, joined, one, stream};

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

    pub fn module(&self) -> TokenStream {
        if self.list.is_empty() {
            return TokenStream::new();
        }
        let mut items = code!(
            use super::super::*;
        );
        for (index, import) in self.list.iter().enumerate() {
            let (alias, path) = (one(alias(index)), two_levels_in(&import.path));
            let item = match import.is_type {
                true => [code!(pub type), alias, code!(=), path, code!(;)],
                false => [code!(pub(super) use), path, code!(as), alias, code!(;)],
            };
            append(&mut items, joined(&item));
        }
        joined(&[code!(mod __outer), in_braces(&[items])])
    }
}

fn alias(index: usize) -> Ident {
    Ident::new(&format!("Outer{index}"), Span::call_site())
}

fn two_levels_in(path: &TokenStream) -> TokenStream {
    let trees = path.clone().into_iter().collect_vec();
    let [TokenTree::Ident(first), rest @ ..] = &trees[..] else { return path.clone() };
    let up = || one(Ident::new("super", first.span()));
    let colon = |spacing| {
        let mut colon = Punct::new(':', spacing);
        colon.set_span(first.span());
        one(colon)
    };
    let colons = || joined(&[colon(Spacing::Joint), colon(Spacing::Alone)]);
    match &*first.to_string() {
        "self" => joined(&[up(), colons(), up(), stream(rest)]),
        "super" => joined(&[up(), colons(), up(), colons(), path.clone()]),
        _ => path.clone(),
    }
}
