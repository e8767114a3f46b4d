//! Items that make Cargo rebuild when something that the macro read changes. None reaches the binary.

use std::collections::BTreeSet;
use std::path::PathBuf;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

pub fn files(files: &[PathBuf]) -> TokenStream {
    let files = files.iter().filter_map(|file| std::path::absolute(file).ok());
    let files: BTreeSet<PathBuf> = files.collect();
    let paths = files.iter().filter(|file| file.is_file()).filter_map(|file| file.to_str());
    quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#paths);)*)
}

/// Watches each variable that the arguments read with `env!`, even if they do not parse.
pub fn environment(arguments: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = arguments.into_iter().collect();
    let mut items = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        if let [.., TokenTree::Ident(name), TokenTree::Punct(mark)] = &tokens[..index]
            && name == "env"
            && mark.as_char() == '!'
        {
            let is_comma =
                |it: &TokenTree| matches!(it, TokenTree::Punct(it) if it.as_char() == ',');
            let variable = group.stream().into_iter().take_while(|token| !is_comma(token));
            items.extend(quote! {
                const _: ::core::option::Option<&::core::primitive::str> =
                    ::core::option_env!(#(#variable)*);
            });
        } else {
            items.extend(environment(group.stream()));
        }
    }
    items
}
