//! Items that make Cargo rebuild when something that the macro read changes. None reaches the binary.

use std::path::{Component, Path, PathBuf};

use hlsl_reflect::__private::{CollectVec, Mapped};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

pub fn files(files: &[PathBuf]) -> TokenStream {
    let files =
        files.mapped(|file| std::path::absolute(file).map(|it| shortened(&it)).unwrap_or_default());
    let mut paths = Vec::new();
    for file in files.sorted(&|a, b| a.as_os_str().cmp(b.as_os_str())) {
        if let Some(path) = file.to_str()
            && paths.last() != Some(&path)
            && file.is_file()
        {
            paths.push(path);
        }
    }
    if paths.is_empty() {
        return TokenStream::new();
    }
    quote! {
        const _: () = {
            #(let _ = ::core::include_bytes!(#paths);)*
        };
    }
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
    let tokens: Vec<TokenTree> = arguments.into_iter().collect_vec();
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
