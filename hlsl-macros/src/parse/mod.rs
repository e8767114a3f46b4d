//! Reads the macro's arguments. It touches no file, and leaves every decision to `validate`.

mod options;
#[cfg(test)]
mod tests;
mod values;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Result, Token, braced, token};

use crate::ast::{Call, Header, Member, Settings};
use options::Context;
pub use values::unknown;
use values::{expected, separated};

/// Takes the module's header, if the arguments start with one, from the rest. An error in the rest
/// can then still be shown inside that module.
pub fn split_header(arguments: TokenStream) -> Result<(Option<Header>, TokenStream)> {
    let parser = |input: ParseStream| {
        let header = peek_header(input).then(|| header(input)).transpose()?;
        if header.is_some() && !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        Ok((header, input.parse()?))
    };
    parser.parse2(arguments)
}

/// Reads what follows the header.
pub fn call(arguments: TokenStream, is_module: bool) -> Result<Call> {
    let context = if is_module { Context::Module } else { Context::Expression };
    let mut call = Call::default();
    let mut item = |input: ParseStream| {
        if !peek_header(input) {
            return options::read(&mut call.settings, input, context);
        }
        let member = member(input)?;
        let name = &member.header.name;
        if !is_module {
            let message = "a member needs a library: `include_hlsl!(mod name, …)`";
            return Err(Error::new(name.span(), message));
        }
        if call.members.iter().any(|other| other.header.name == *name) {
            return Err(Error::new(name.span(), format!("`{name}` is given twice")));
        }
        call.members.push(member);
        Ok(())
    };
    (|input: ParseStream| separated(input, &mut item)).parse2(arguments)?;
    Ok(call)
}

fn peek_header(input: ParseStream) -> bool {
    input.peek(Token![#]) || input.peek(Token![pub]) || input.peek(Token![mod])
}

fn header(input: ParseStream) -> Result<Header> {
    let mut prefix = TokenStream::new();
    let mut has_doc = false;
    let mut has_cfg = false;
    while input.peek(Token![#]) && input.peek2(token::Bracket) {
        let mark: proc_macro2::Punct = input.parse()?;
        let attribute: Group = input.parse()?;
        let (name, has_value) = attribute_start.parse2(attribute.stream())?;
        has_doc |= name == "doc" && has_value;
        has_cfg |= name == "cfg" || name == "cfg_attr";
        prefix.extend(quote!(#mark #attribute));
    }
    let has_visibility = input.peek(Token![pub]);
    if has_visibility {
        let keyword = input.call(<Ident as syn::ext::IdentExt>::parse_any)?;
        let scope = input.peek(token::Paren).then(|| input.parse::<TokenTree>()).transpose()?;
        prefix.extend(quote!(#keyword #scope));
    }
    input.parse::<Token![mod]>()?;
    let name = input.parse().or_else(|_| expected(input, "the module's name"))?;
    Ok(Header { prefix, has_doc, has_cfg, has_visibility, name })
}

/// An attribute's first word, and whether `=` follows.
fn attribute_start(input: ParseStream) -> Result<(String, bool)> {
    let name = values::name(input, "an attribute").map(|name| name.value).unwrap_or_default();
    let has_value = input.peek(Token![=]);
    input.parse::<TokenStream>()?;
    Ok((name, has_value))
}

fn member(input: ParseStream) -> Result<Member> {
    let header = header(input)?;
    if !input.peek(token::Brace) {
        return expected(input, "the member's path and options in braces");
    }
    let body;
    braced!(body in input);
    let mut settings = Settings::default();
    separated(&body, &mut |input| options::read(&mut settings, input, Context::Member))?;
    Ok(Member { header, settings })
}
