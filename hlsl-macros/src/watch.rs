//! Items that make Cargo rebuild when something that the macro read changes. None reaches the binary.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

pub fn files(files: &[PathBuf]) -> Option<TokenStream> {
    let files = files.iter().filter_map(|file| std::path::absolute(file).ok());
    let files: BTreeSet<OsString> = files.map(|file| shortened(&file).into()).collect();
    let files = files.iter().filter(|file| Path::new(file).is_file());
    let paths: Vec<&str> = files.filter_map(|file| file.to_str()).collect();
    (!paths.is_empty()).then(|| {
        quote! {
            const _: () = {
                #(let _ = ::core::include_bytes!(#paths);)*
            };
        }
    })
}

/// Takes out each `folder/..`, so that rustc reads a header once, whatever folders include it. A
/// symbolic link stays, since its `..` is elsewhere.
fn shortened(file: &Path) -> PathBuf {
    let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|it| it.is_dir());
    let mut short = PathBuf::new();
    for component in file.components() {
        match component {
            Component::ParentDir if short.file_name().is_some() && is_folder(&short) => {
                short.pop();
            }
            _ => short.push(component),
        }
    }
    short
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
