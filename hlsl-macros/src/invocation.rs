//! One use of the macro, as the values that the compiler and the generator take.

use hlsl_core::{Options, Source};
use hlsl_reflect::__private::{Axis, Subject};
use hlsl_reflect::RustOptions;
use proc_macro::{Delimiter, Span, TokenTree};

use crate::options::Arguments;
use crate::paths;
use crate::tokens::{Cursor, Result, Text, error};

pub struct Invocation {
    pub source: Source,
    /// Where the shader's own errors are reported.
    pub span: Span,
    pub options: Options,
    pub axes: Vec<Axis>,
    pub rust: RustOptions,
    pub imports: Vec<Import>,
    /// Where each option, and each name within one, is written.
    pub subjects: Vec<(Subject, Span)>,
}

/// A type or crate of the user's that generated code names.
pub struct Import {
    pub alias: String,
    pub is_type: bool,
    pub path: Vec<TokenTree>,
}

/// Takes `#[attributes] pub mod name`, if the arguments start so.
pub fn module_header(cursor: &mut Cursor) -> Result<Option<Vec<TokenTree>>> {
    let mut header = Vec::new();
    while cursor.sees(0, "#") {
        header.extend([cursor.take(), cursor.take()].into_iter().flatten());
    }
    if cursor.sees(0, "pub") {
        header.extend(cursor.take());
        if matches!(cursor.peek(0), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis)
        {
            header.extend(cursor.take());
        }
    }
    if !cursor.sees(0, "mod") {
        return if header.is_empty() { Ok(None) } else { cursor.expected("`mod`") };
    }
    header.extend(cursor.take());
    if !matches!(cursor.peek(0), Some(TokenTree::Ident(_))) {
        return cursor.expected("the module's name");
    }
    header.extend(cursor.take());
    Ok(Some(header))
}

impl Invocation {
    /// Reads what follows the module's header.
    pub fn parse(cursor: &mut Cursor, is_module: bool) -> Result<Self> {
        if is_module {
            cursor.end_item()?;
        }
        let mut arguments = Arguments::default();
        while !cursor.is_empty() {
            arguments.read(cursor, is_module)?;
            cursor.end_item()?;
        }
        let (source, span) = main_source(&mut arguments)?;
        arguments.finish()?;
        let Arguments { options, axes, rust, imports, subjects, .. } = arguments;
        Ok(Invocation { source, span, options, axes, rust, imports, subjects })
    }

    /// The token that gives a name which one of the compiler's errors quotes.
    pub fn span_of_name(&self, name: Option<String>) -> Span {
        let name = name.filter(|name| !name.is_empty());
        let written = self.subjects.iter().find(|(known, _)| Some(&known.name) == name.as_ref());
        written.map_or(self.span, |(_, span)| *span)
    }

    /// The token that one of the generator's errors is about.
    pub fn span_of(&self, error: &hlsl_reflect::Error) -> Span {
        let subject = hlsl_reflect::__private::subject(error);
        let written = self.subjects.iter().find(|(known, _)| Some(known) == subject);
        written.map_or(self.span, |(_, span)| *span)
    }
}

fn main_source(arguments: &mut Arguments) -> Result<(Source, Span)> {
    match (&arguments.path, &arguments.source, &arguments.first_entry_file) {
        (Some(_), Some(text), _) => error(text.span, "give a path or `source`, not both"),
        (Some(path), None, _) => Ok((Source::file(paths::file(path)?), path.span)),
        (None, Some(text), _) => {
            arguments.fallback_include = paths::crate_folder();
            // The whole literal would make rustc print the shader again under each error.
            Ok((inline_source(text), text.span.start()))
        }
        (None, None, Some(path)) if arguments.options.entries.iter().all(|e| e.file.is_some()) => {
            arguments.options.entries[0].file = None;
            Ok((Source::file(paths::file(path)?), path.span))
        }
        _ => error(Span::call_site(), "expected the shader's path, or `source = r\"…\"`"),
    }
}

/// Inline text is named after its Rust file and moved to its place there, so that diagnostics give
/// that file's lines and columns. Escapes would shift them, and then the text counts from its start.
fn inline_source(text: &Text) -> Source {
    let Some(file) = paths::rust_file(text.span) else {
        return Source::text(paths::inline_folder(&text.value).join(INLINE), &*text.value);
    };
    let written = text.span.source_text().unwrap_or_default().replace("\r\n", "\n");
    match written.split_once('"') {
        Some((opening, rest)) if rest.starts_with(&text.value) => {
            let lines = "\n".repeat(text.span.line().saturating_sub(1));
            let columns = " ".repeat(text.span.column() + opening.len());
            Source::text(file, lines + &columns + &text.value)
        }
        _ => Source::text(file.with_file_name(INLINE), &*text.value),
    }
}

const INLINE: &str = "<source>";
