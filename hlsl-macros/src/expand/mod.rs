//! Builds the macro's output.
//!
//! Messages and paths enter it only as string literal tokens, so no text of a shader's can become
//! code. After an error the output still has the form that the user asked for, so that nothing else
//! fails because of it.

#[cfg(test)]
mod tests;

use hlsl_core::{CompiledLibrary, FileSystem, Severity};
use hlsl_reflect::__private::{
    Code, Declarations, Input, Items, Mapped, allowed_clippy_lints, items, word_bytes,
};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use syn::{Error, Result};

use crate::ast::{Call, Header};
use crate::store::Shelf;
use crate::validate::{self, Request};
use crate::{parse, watch};

pub fn expand(arguments: TokenStream) -> TokenStream {
    let mut notes = watch::environment(arguments.clone());
    let (header, arguments) = match parse::split_header(arguments) {
        Ok(parts) => parts,
        Err(error) => return error.into_compile_error(),
    };
    let is_module = header.is_some();
    let call = parse::call(arguments, is_module);
    let wants_text = call.as_ref().is_ok_and(|call| call.settings.wants_wgsl());
    let generated = call.and_then(|call| generate(call, header.as_ref(), &mut notes));
    let Some(header) = header else {
        let value = generated.unwrap_or_else(|error| {
            notes.extend(error.into_compile_error());
            if wants_text { quote!("") } else { words(&[]) }
        });
        return quote!({ #notes #value });
    };
    let body = generated.unwrap_or_else(|error| {
        let errors = error.into_compile_error();
        quote! {
            #errors
            pub const SPIRV: &[::core::primitive::u32] = &[];
        }
    });
    let clippy = allowed_clippy_lints();
    let module = module(&header, quote!(#notes #body));
    // These are those of `clippy::restriction` that look into a macro's output. Allowing the whole
    // group would be an error in a crate that forbids one of the others, such as `unwrap_used`.
    quote! {
        #[allow(
            private_interfaces, #clippy, clippy::exhaustive_enums, clippy::exhaustive_structs,
            clippy::integer_division, clippy::integer_division_remainder_used, clippy::min_ident_chars
        )]
        #module
    }
}

/// A module's items, or an expression's value.
fn generate(call: Call, header: Option<&Header>, notes: &mut TokenStream) -> Result<TokenStream> {
    let request = validate::request(call)?;
    let shelf = header.and_then(|header| Shelf::of(&request.library, &header.name.to_string()));
    let library = compile(&request, shelf.as_ref(), notes)?;
    request.check_image_formats(&library)?;
    if header.is_some() {
        return module_items(&request, &library, shelf.as_ref());
    }
    Ok(match Code::of(&library.members[0].variants[0].compiled) {
        Code::Spirv(code) => words(code),
        Code::Wgsl(text) => quote!(#text),
    })
}

/// Warnings and the files to watch go to `notes`, whether or not it succeeds.
fn compile(
    request: &Request,
    shelf: Option<&Shelf>,
    notes: &mut TokenStream,
) -> Result<CompiledLibrary> {
    let result = match shelf {
        Some(shelf) => shelf.compile(&request.library),
        None => hlsl_core::compile_library(&request.library, &FileSystem),
    };
    let (diagnostics, dependencies) = match &result {
        Ok(library) => (&library.warnings, &library.dependencies),
        Err(error) => (&error.diagnostics, &error.dependencies),
    };
    notes.extend(watch::files(dependencies));
    let mut errors: Option<Error> = None;
    for diagnostic in diagnostics {
        let span = request.span_of_diagnostic(diagnostic);
        let text = diagnostic.body();
        let text = text.trim_end();
        match (diagnostic.severity, &mut errors) {
            (Severity::Warning, _) => notes.extend(warning(span, text)),
            (_, Some(errors)) => errors.combine(Error::new(span, text)),
            (_, None) => errors = Some(Error::new(span, text)),
        }
    }
    result.map_err(|error| errors.unwrap_or_else(|| Error::new(Span::call_site(), error)))
}

fn module_items(
    request: &Request,
    library: &CompiledLibrary,
    shelf: Option<&Shelf>,
) -> Result<TokenStream> {
    let modules = request.modules();
    let input = match &modules {
        Some(modules) => Input::library(library, &request.rust, modules),
        None => Input::shader(library, &request.rust),
    };
    let recall = |declare: &dyn Fn() -> Declarations| {
        let Some(shelf) = shelf else { return declare() };
        let options = format!("{:?} {modules:?}", request.rust);
        let texts =
            shelf.texts(library, &options, &|| Ok(declare()?.mapped(TokenStream::to_string)))?;
        Ok(texts.mapped(|text| tokens(text)))
    };
    let Items { root, members } =
        items(&input, &recall).map_err(|error| Error::new(request.span_of_error(&error), error))?;
    let headers = request.headers.iter();
    let members = headers.zip(members).map(|(header, items)| member(header, items));
    let imports = &request.imports;
    Ok(quote!(#root #(#members)* #imports))
}

/// rustc's own lexer is optimised. proc-macro2 would first run its own, which is not.
fn tokens(text: &str) -> TokenStream {
    text.parse::<proc_macro::TokenStream>().expect("rustc reads the tokens that it printed").into()
}

fn module(header: &Header, items: TokenStream) -> TokenStream {
    let Header { prefix, name, .. } = header;
    let doc = (!header.has_doc).then(|| quote!(#[doc = " Compiled by `include_hlsl!`."]));
    quote!(#doc #prefix mod #name { #items })
}

/// A member is public unless it says otherwise.
fn member(header: &Header, items: TokenStream) -> TokenStream {
    let prefix = &header.prefix;
    let public = (!header.has_visibility).then(|| quote!(pub));
    module(&Header { prefix: quote!(#prefix #public), name: header.name.clone(), ..*header }, items)
}

/// The expression form needs no crate but the macro's. It shares the user's scope, where even `u32`
/// may mean something else.
fn words(words: &[u32]) -> TokenStream {
    let count = Literal::usize_unsuffixed(words.len());
    let bytes = word_bytes(words);
    quote! {
        const SPIRV: &[::core::primitive::u32] = &{
            // SAFETY: any four bytes are a `u32`.
            let mut __words: [::core::primitive::u32; #count] = unsafe { ::core::mem::transmute(*#bytes) };
            let mut __index = 0;
            while ::core::cfg!(target_endian = "big") && __index < __words.len() {
                __words[__index] = __words[__index].swap_bytes();
                __index += 1;
            }
            __words
        };
        SPIRV
    }
}

/// Stable Rust gives a macro no way to warn but to use something deprecated.
fn warning(span: Span, text: &str) -> TokenStream {
    // The name resolves as ours, but is reported at the user's token.
    let used = Ident::new("hlsl_warning", Span::call_site().located_at(span));
    quote! {
        const _: () = {
            #[deprecated(note = #text)]
            const hlsl_warning: () = ();
            #used
        };
    }
}
