//! The values that options take: strings, words, lists and paths.

use hlsl_reflect::__private::Mapped;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseBuffer, ParseStream};
use syn::{Error, Lit, LitStr, Result, Token, braced, bracketed, parenthesized, token};

use crate::ast::Text;

/// The next token's span or, at the end, the last one's.
fn here(input: ParseStream) -> Span {
    if input.is_empty() { input.cursor().prev_span() } else { input.cursor().span() }
}

pub fn expected<T>(input: ParseStream, what: &str) -> Result<T> {
    Err(Error::new(here(input), format!("expected {what}")))
}

/// The error for a word that is not among `choices`.
pub fn unknown(what: &str, given: &Text, choices: &[&str]) -> Error {
    let start = match &*given.value {
        "" => format!("missing {what}"),
        given => format!("unknown {what} `{given}`"),
    };
    Error::new(given.span, format!("{start}; expected one of `{}`", choices.join("`, `")))
}

/// An identifier or a keyword, without its `r#`.
pub fn name(input: ParseStream, what: &str) -> Result<Text> {
    let ident = input.call(Ident::parse_any).or_else(|_| expected(input, what))?;
    Ok(Text { value: ident.unraw().to_string(), span: ident.span() })
}

/// Whether a macro's call, such as `concat!(…)` or `std::env!(…)`, comes next.
pub fn peek_macro(input: ParseStream) -> bool {
    macro_name(&input.fork()).is_ok()
}

/// Reads `path::name!`.
fn macro_name(input: ParseStream) -> Result<Ident> {
    input.parse::<Option<Token![::]>>()?;
    let mut name = input.parse()?;
    while input.parse::<Option<Token![::]>>()?.is_some() {
        name = input.parse()?;
    }
    input.parse::<Token![!]>().map(|_| name)
}

/// A string literal, or what `concat!`, `env!` and `stringify!` make, as `include_str!` takes.
pub fn string(input: ParseStream, what: &str) -> Result<Text> {
    let span = here(input);
    let refusal = || Error::new(span, format!("expected {what}, as a string literal"));
    if input.peek(LitStr) {
        let literal: LitStr = input.parse()?;
        let text = Text { value: literal.value(), span: literal.span() };
        return literal.suffix().is_empty().then_some(text).ok_or_else(refusal);
    }
    let name = macro_name(input).map_err(|_| refusal())?;
    let arguments;
    parenthesized!(arguments in input);
    let value = match &*name.to_string() {
        "concat" => items(&arguments, &mut concatenated)?.join(""),
        "stringify" => TokenStream::from_iter(flatten(arguments.parse()?)).to_string(),
        "env" => match &items(&arguments, &mut |input| string(input, "a variable's name"))?[..] {
            [Text { value, span }, ..] => std::env::var(value)
                .map_err(|_| Error::new(*span, format!("`{value}` is not set")))?,
            [] => return Err(refusal()),
        },
        _ => return Err(refusal()),
    };
    Ok(Text { value, span: name.span() })
}

/// One argument of `concat!`.
fn concatenated(input: ParseStream) -> Result<String> {
    let value = match input.fork().parse() {
        Ok(Lit::Int(number)) => number.base10_digits().to_owned(),
        Ok(Lit::Float(number)) => number.base10_digits().to_owned(),
        Ok(Lit::Bool(flag)) => flag.value.to_string(),
        Ok(Lit::Char(letter)) => letter.value().to_string(),
        _ => return Ok(string(input, "a part")?.value),
    };
    input.parse::<Lit>().map(|_| value)
}

/// The tokens up to the next comma. In a type, that is one which no `<` encloses.
pub fn until_comma(input: ParseStream, what: &str, is_type: bool) -> Result<Vec<TokenTree>> {
    let mut tokens = TokenStream::new();
    let mut depth = 0;
    while !input.is_empty() && (depth > 0 || !input.peek(Token![,])) {
        let token: TokenTree = input.parse()?;
        if let TokenTree::Punct(mark) = &token
            && is_type
        {
            depth += i32::from(mark.as_char() == '<') - i32::from(mark.as_char() == '>');
        }
        tokens.extend([token]);
    }
    if tokens.is_empty() { expected(input, what) } else { Ok(flatten(tokens)) }
}

/// Opens the invisible groups in which `macro_rules!` wraps its arguments.
fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.append(&mut flatten(group.stream()))
            }
            token => flat.push(token),
        }
    }
    flat
}

/// A macro's replacement text: a string's contents, or any other tokens as they are written.
pub fn replacement(input: ParseStream) -> Result<Text> {
    let span = here(input);
    if peek_macro(input) {
        return string(input, "a value");
    }
    let tokens = until_comma(input, "a value", false)?;
    let value = match &tokens[..] {
        [token] => spelling(token),
        [TokenTree::Punct(sign), token] => format!("{sign}{}", spelling(token)),
        _ => TokenStream::from_iter(tokens).to_string(),
    };
    Ok(Text { value, span })
}

/// A token for HLSL: a string's contents, or a number without its underscores.
fn spelling(token: &TokenTree) -> String {
    match syn::parse2(token.clone().into()) {
        Ok(Lit::Str(text)) => text.value(),
        Ok(Lit::Int(_) | Lit::Float(_)) => token.to_string().replace('_', ""),
        _ => token.to_string(),
    }
}

/// A word, a number or a string's contents; empty if there is none.
pub fn word(input: ParseStream) -> Result<Text> {
    if input.is_empty() || input.peek(Token![,]) {
        return Ok(Text { value: String::new(), span: here(input) });
    }
    let span = input.span();
    let tokens = flatten(input.parse::<TokenTree>()?.into());
    Ok(Text { value: tokens.mapped(spelling).join(""), span })
}

/// The value that `choices` gives to the next word.
pub fn choice<T: Copy>(input: ParseStream, what: &str, choices: &[(&str, T)]) -> Result<T> {
    Ok(choices[position(input, what, &choices.mapped(|choice| choice.0))?].1)
}

/// Which of `names` the next word is.
pub fn position(input: ParseStream, what: &str, names: &[&str]) -> Result<usize> {
    let given = word(input)?;
    names.iter().position(|name| *name == given.value).ok_or_else(|| unknown(what, &given, names))
}

/// Reads one item. It is `dyn`, so that what takes it is compiled once for each `T`.
type Item<'a, T> = &'a mut dyn FnMut(ParseStream) -> Result<T>;

/// Reads all of `input`, as items with commas between them.
pub fn separated(input: ParseStream, item: Item<()>) -> Result<()> {
    while !input.is_empty() {
        item(input)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

fn items<T>(input: ParseStream, item: Item<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    separated(input, &mut |input| {
        items.push(item(input)?);
        Ok(())
    })?;
    Ok(items)
}

/// `[item, …]`.
pub fn list<T>(input: ParseStream, example: &str, item: Item<T>) -> Result<Vec<T>> {
    items(&in_brackets(input, example)?, item)
}

/// `{ item, … }`.
pub fn table<T>(input: ParseStream, example: &str, item: Item<T>) -> Result<Vec<T>> {
    items(&in_braces(input, example)?, item)
}

fn in_brackets<'a>(input: &ParseBuffer<'a>, example: &str) -> Result<ParseBuffer<'a>> {
    if !input.peek(token::Bracket) {
        return expected(input, &format!("a list, such as `[{example}]`"));
    }
    let items;
    bracketed!(items in input);
    Ok(items)
}

fn in_braces<'a>(input: &ParseBuffer<'a>, example: &str) -> Result<ParseBuffer<'a>> {
    if !input.peek(token::Brace) {
        return expected(input, &format!("a table, such as `{{ {example} }}`"));
    }
    let items;
    braced!(items in input);
    Ok(items)
}
