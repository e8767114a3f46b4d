//! Reads the macro's arguments. Their grammar is small, so no parser of Rust is built for it.

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

/// A message for the user, at the token that it is about.
pub struct Message {
    pub span: Span,
    pub text: String,
}

pub type Result<T> = std::result::Result<T, Message>;

pub fn error<T>(span: Span, text: impl Into<String>) -> Result<T> {
    Err(Message { span, text: text.into() })
}

/// A name or a string, with its place.
#[derive(Clone)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

pub struct Cursor {
    /// The tokens still to read, last first.
    rest: Vec<TokenTree>,
    /// Where to report that something is missing.
    last: Span,
}

impl Cursor {
    pub fn new(stream: TokenStream, span: Span) -> Self {
        let mut rest = Vec::new();
        flatten(stream, &mut rest);
        rest.reverse();
        Cursor { rest, last: span }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// The token `ahead` places on.
    pub fn peek(&self, ahead: usize) -> Option<&TokenTree> {
        self.rest.iter().rev().nth(ahead)
    }

    pub fn span(&self) -> Span {
        self.peek(0).map_or(self.last, TokenTree::span)
    }

    pub fn take(&mut self) -> Option<TokenTree> {
        self.last = self.span();
        self.rest.pop()
    }

    /// Whether the token `ahead` places on is this word or punctuation.
    pub fn sees(&self, ahead: usize, spelling: &str) -> bool {
        match self.peek(ahead) {
            Some(TokenTree::Ident(word)) => word.to_string() == spelling,
            Some(TokenTree::Punct(mark)) => spelling.starts_with(mark.as_char()),
            _ => false,
        }
    }

    pub fn eat(&mut self, spelling: &str) -> bool {
        self.sees(0, spelling) && self.take().is_some()
    }

    pub fn expect(&mut self, spelling: &str) -> Result<()> {
        if self.eat(spelling) { Ok(()) } else { self.expected(&format!("`{spelling}`")) }
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        error(self.span(), format!("expected {what}"))
    }

    /// An identifier, without its `r#`.
    pub fn name(&mut self, what: &str) -> Result<Text> {
        let Some(TokenTree::Ident(word)) = self.peek(0) else { return self.expected(what) };
        let value = word.to_string().trim_start_matches("r#").to_owned();
        self.take();
        Ok(Text { value, span: self.last })
    }

    /// A string literal, or `concat!` or `env!` of them, which a build script's output needs.
    pub fn string(&mut self, what: &str) -> Result<Text> {
        let span = self.span();
        if let Some(literal) = self.peek(0).and_then(string_value) {
            self.take();
            return Ok(Text { value: literal, span });
        }
        if !self.sees(1, "!") || !(self.sees(0, "concat") || self.sees(0, "env")) {
            return self.expected(&format!("{what}, as a string literal"));
        }
        let is_env = self.sees(0, "env");
        self.rest.truncate(self.rest.len() - 2);
        let parts = self.list(Delimiter::Parenthesis, "`(`", |parts| parts.string("a part"))?;
        let value = match &parts[..] {
            [name, ..] if is_env => match std::env::var(&name.value) {
                Ok(value) => value,
                Err(_) => return error(name.span, format!("`{}` is not set", name.value)),
            },
            _ => parts.iter().map(|part| &*part.value).collect(),
        };
        Ok(Text { value, span })
    }

    /// The tokens up to the next comma that no `<` encloses.
    pub fn until_comma(&mut self, what: &str, is_type: bool) -> Result<Vec<TokenTree>> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        while !self.is_empty() && (depth > 0 || !self.sees(0, ",")) {
            if is_type {
                depth += i32::from(self.sees(0, "<")) - i32::from(self.sees(0, ">"));
            }
            tokens.extend(self.take());
        }
        if tokens.is_empty() { self.expected(what) } else { Ok(tokens) }
    }

    /// A macro's replacement text: a string's contents, or any other tokens as they are written.
    pub fn replacement(&mut self) -> Result<Text> {
        let span = self.span();
        let tokens = self.until_comma("a value", false)?;
        let value = match &tokens[..] {
            [token] => string_value(token).unwrap_or_else(|| spelling(token)),
            [TokenTree::Punct(sign), token] => format!("{sign}{}", spelling(token)),
            _ => TokenStream::from_iter(tokens).to_string(),
        };
        Ok(Text { value, span })
    }

    /// A word, a number or a string's contents; empty if there is none.
    pub fn word(&mut self) -> Text {
        let value = self.take().map(|token| string_value(&token).unwrap_or(token.to_string()));
        Text { value: value.unwrap_or_default(), span: self.last }
    }

    /// The value that `choices` gives to the next word.
    pub fn choice<T: Copy>(&mut self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        let given = self.word();
        if let Some((_, value)) = choices.iter().find(|choice| choice.0 == given.value) {
            return Ok(*value);
        }
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        error(given.span, unknown(what, &given.value, &names))
    }

    /// A bracketed list with commas.
    pub fn list<T>(
        &mut self,
        delimiter: Delimiter,
        example: &str,
        mut item: impl FnMut(&mut Cursor) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut inner = match self.peek(0) {
            Some(TokenTree::Group(group)) if group.delimiter() == delimiter => {
                Cursor::new(group.stream(), group.span())
            }
            _ => return self.expected(example),
        };
        self.take();
        let mut items = Vec::new();
        while !inner.is_empty() {
            items.push(item(&mut inner)?);
            inner.end_item()?;
        }
        Ok(items)
    }

    /// Takes the comma after an item, unless that was the last.
    pub fn end_item(&mut self) -> Result<()> {
        if self.is_empty() { Ok(()) } else { self.expect(",") }
    }
}

/// The message for a word that is not among `choices`.
pub fn unknown(what: &str, given: &str, choices: &[&str]) -> String {
    let start = if given.is_empty() {
        format!("missing {what}")
    } else {
        format!("unknown {what} `{given}`")
    };
    format!("{start}; expected one of `{}`", choices.join("`, `"))
}

/// Opens the invisible groups in which `macro_rules!` wraps its arguments.
fn flatten(stream: TokenStream, tokens: &mut Vec<TokenTree>) {
    for token in stream {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flatten(group.stream(), tokens);
            }
            token => tokens.push(token),
        }
    }
}

fn string_value(token: &TokenTree) -> Option<String> {
    let literal = litrs::StringLit::try_from(token).ok()?;
    literal.suffix().is_empty().then(|| literal.value().to_owned())
}

/// A token for HLSL, whose numbers have no underscores.
fn spelling(token: &TokenTree) -> String {
    let text = token.to_string();
    if text.starts_with(|c: char| c.is_ascii_digit()) { text.replace('_', "") } else { text }
}
