//! Builds the macro's output.
//!
//! Messages and paths enter it only as string literal tokens, so no text of a shader's can become
//! code. After an error the output still has the form that the user asked for, so that nothing else
//! fails because of it.

use std::path::Path;

use hlsl_reflect::__private::{ALLOWED_CLIPPY_LINTS, Variants, items, word_list};
use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};

use crate::compile::{Failure, compile};
use crate::invocation::{Import, Invocation, module_header};
use crate::tokens::{Cursor, Message};

/// The expression form shares the user's scope, where `u32` may mean something else.
const WORDS: &str = "&[::core::primitive::u32]";

/// Those of `clippy::restriction` that look into a macro's output. Allowing the whole group would
/// be an error in a crate that forbids one of the others, such as `unwrap_used`.
const ALLOWED_RESTRICTIONS: &str = "clippy::exhaustive_enums, clippy::exhaustive_structs, \
    clippy::integer_division, clippy::integer_division_remainder_used, clippy::min_ident_chars";

pub fn expand(input: TokenStream) -> TokenStream {
    let mut body = watch_environment(input.clone());
    let mut cursor = Cursor::new(input, Span::call_site());
    let header = match module_header(&mut cursor) {
        Ok(header) => header,
        Err(message) => return compile_error(&message),
    };
    let is_module = header.is_some();
    let result = Invocation::parse(&mut cursor, is_module)
        .map_err(|message| vec![message])
        .and_then(|invocation| generate(invocation, is_module, &mut body));
    match result {
        Ok(generated) => body.extend([generated]),
        Err(messages) => {
            body.extend(messages.iter().map(compile_error));
            body.extend([code(&format!("pub const SPIRV: {WORDS} = &[];"))]);
        }
    }
    let Some(header) = header else {
        body.extend([code("SPIRV")]);
        return group(Delimiter::Brace, body).into();
    };
    let lints = format!("private_interfaces, {ALLOWED_CLIPPY_LINTS}, {ALLOWED_RESTRICTIONS}");
    let mut module = code(&format!("#[allow({lints})]"));
    if !header.iter().any(is_documentation) {
        module.extend([code("/// A shader, compiled by `include_hlsl!`.\n")]);
    }
    module.extend(header);
    module.extend([group(Delimiter::Brace, body)]);
    module
}

/// Whether a token is the bracketed part of a doc comment.
fn is_documentation(token: &TokenTree) -> bool {
    let TokenTree::Group(attribute) = token else { return false };
    let words = Cursor::new(attribute.stream(), attribute.span());
    words.sees(0, "doc") && words.sees(1, "=")
}

/// The generated items. Warnings and the files to watch go to `notes`, whether or not it succeeds.
fn generate(
    mut invocation: Invocation,
    is_module: bool,
    notes: &mut TokenStream,
) -> Result<TokenStream, Vec<Message>> {
    let span = invocation.span;
    let outcome = compile(&invocation.source, &invocation.options, &invocation.axes);
    notes.extend(outcome.dependencies.iter().filter_map(|file| watch(file)));
    notes.extend(outcome.warnings.into_iter().map(|text| warning(&Message { span, text })));
    if !outcome.errors.is_empty() {
        let message =
            |Failure { text, name }| Message { span: invocation.span_of_name(name), text };
        return Err(outcome.errors.into_iter().map(message).collect());
    }
    if !is_module {
        let words = word_list(&outcome.modules[0].words);
        return Ok(code(&format!("const SPIRV: {WORDS} = &[{words}];")));
    }
    let axes = std::mem::take(&mut invocation.axes);
    let text = Variants::merge(axes, outcome.modules, &invocation.options)
        .and_then(|variants| items(&variants, &invocation.rust))
        .map_err(|error| {
            vec![Message { span: invocation.span_of(&error), text: error.to_string() }]
        })?;
    let mut generated = code(&text);
    if !invocation.imports.is_empty() {
        generated.extend([outer_module(invocation.imports)]);
    }
    Ok(generated)
}

/// A module in which the user's paths mean what they mean beside the invocation.
fn outer_module(imports: Vec<Import>) -> TokenStream {
    let mut body = code("use super::super::*;");
    for Import { alias, is_type, mut path } in imports {
        let (start, end) = match is_type {
            true => (format!("pub type {alias} ="), ";".to_owned()),
            false => ("pub(super) use".to_owned(), format!("as {alias};")),
        };
        body.extend([code(&start)]);
        match path[0].to_string().as_str() {
            "self" => body.extend([at(path.remove(0).span(), code("super::super"))]),
            "super" => body.extend([at(path[0].span(), code("super::super::"))]),
            _ => {}
        }
        body.extend(path);
        body.extend([code(&end)]);
    }
    let mut module = code("mod __outer");
    module.extend([group(Delimiter::Brace, body)]);
    module
}

/// Makes Cargo rebuild when the file changes. The bytes do not reach the binary.
fn watch(file: &Path) -> Option<TokenStream> {
    let file = std::path::absolute(file).ok().filter(|file| file.is_file())?;
    let path = Literal::string(file.to_str()?);
    Some(code(&format!("const _: &[::core::primitive::u8] = ::core::include_bytes!({path});")))
}

/// Makes Cargo rebuild when a variable that the arguments read with `env!` changes.
fn watch_environment(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut items = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(arguments) = token else { continue };
        if let [.., TokenTree::Ident(name), TokenTree::Punct(mark)] = &tokens[..index]
            && (name.to_string().as_str(), mark.as_char()) == ("env", '!')
            && let Some(variable) = arguments.stream().into_iter().next()
        {
            items.extend([code("const _: ::core::option::Option<&::core::primitive::str> =")]);
            items.extend([code("::core::option_env!")]);
            items.extend([group(Delimiter::Parenthesis, variable.into())]);
            items.extend([code(";")]);
        } else {
            items.extend([watch_environment(arguments.stream())]);
        }
    }
    items
}

fn compile_error(message: &Message) -> TokenStream {
    at(
        message.span,
        code(&format!("::core::compile_error! {{ {} }}", Literal::string(&message.text))),
    )
}

/// Stable Rust gives a macro no way to warn but to use something deprecated.
fn warning(message: &Message) -> TokenStream {
    let note = Literal::string(&message.text);
    let mut body = code(&format!("#[deprecated(note = {note})] const hlsl_warning: () = ();"));
    // The name resolves as ours, but is reported at the user's token.
    body.extend([at(Span::call_site().located_at(message.span), code("hlsl_warning"))]);
    let mut item = code("const _: () =");
    item.extend([group(Delimiter::Brace, body)]);
    item.extend([code(";")]);
    item
}

fn code(text: &str) -> TokenStream {
    text.parse().expect("generated code is made of Rust's tokens")
}

fn group(delimiter: Delimiter, stream: TokenStream) -> TokenTree {
    Group::new(delimiter, stream).into()
}

fn at(span: Span, stream: TokenStream) -> TokenStream {
    let moved = |mut token: TokenTree| {
        token.set_span(span);
        token
    };
    stream.into_iter().map(moved).collect()
}
