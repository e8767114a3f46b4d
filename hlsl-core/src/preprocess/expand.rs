//! Macro expansion.
//!
//! On the `pending` stack an `End` token is a marker. With a name, it enables the definition of
//! that index again; without, it is a barrier that ends an argument or a directive's line.

use super::comment::Comments;
use super::define::{Macro, MacroKind, OPTIONAL, PARAMETER, PASTED, STRINGIZED};
use super::lexer::{ENDING, Lexer, SPACED};
use super::{END, Preprocessor};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::base::report::Warning;
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};

/// A token flag: it named a macro within that macro's own replacement, and is never expanded.
const PAINTED: u8 = 4;

/// DXC refuses such a paste; glslang and FXC keep the two tokens, as we do.
const INVALID_PASTE: Warning = Warning { name: "invalid-token-paste", shared_with_dxc: false };

/// A use of `__LINE__` or another built-in macro takes as long as about this many tokens.
const BUILT_IN_COST: usize = 32;

/// Ranges of `argument_tokens`.
#[derive(Clone, Copy)]
pub struct Argument {
    written: (usize, usize),
    /// Known from the start if the argument names no macro.
    expanded: Option<(usize, usize)>,
}

/// Who reads a replacement.
#[derive(Clone, Copy)]
enum Reader {
    Output,
    /// A directive, or the expansion of an argument.
    Other,
}

impl Preprocessor<'_, '_> {
    /// Expands a macro that the file names, and all that follows from it, into the output.
    pub(super) fn expand_from_file(&mut self, name: Token) {
        let mut token = name;
        loop {
            if !self.try_expand(token, Reader::Output) {
                self.out.push(token);
            }
            match self.next_pending() {
                Some(next) if !self.stopped => token = next,
                _ => return,
            }
        }
    }

    /// Makes `argument_tokens[start..end]`, then `End`, the next tokens to be read.
    pub(super) fn push_with_barrier(&mut self, start: usize, mut end: usize, loc: Loc) {
        self.pending.push(Token { loc, ..END });
        while end > start {
            end -= 1;
            self.pending.push(self.argument_tokens[end]);
        }
    }

    /// Drops what is left before the barrier, and the barrier.
    pub(super) fn pop_barrier(&mut self) {
        while !matches!(self.next_unexpanded().kind, TokenKind::End) {}
        self.pending.pop();
    }

    /// The next token of the stack. A barrier is returned but stays.
    #[inline(always)]
    fn next_pending(&mut self) -> Option<Token> {
        loop {
            let mut token = self.pending.pop()?;
            match token.kind {
                TokenKind::End if token.name.0 != 0 => {
                    self.macros.definitions[token.name.0 as usize].disabled = false;
                    continue;
                }
                TokenKind::End => self.pending.push(token),
                TokenKind::Identifier => {
                    let index = self.macros.find(token.name);
                    if index != 0 && self.macros.definitions[index].disabled {
                        token.flags |= PAINTED;
                    }
                }
                _ => {}
            }
            return Some(token);
        }
    }

    pub(super) fn next_unexpanded(&mut self) -> Token {
        match self.next_pending() {
            Some(token) => token,
            None => self.next_in_file(),
        }
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        while !self.stopped {
            let token = self.next_unexpanded();
            if !self.try_expand(token, Reader::Other) {
                return token;
            }
        }
        END
    }

    /// If the token starts a use of a macro, reads the rest and pushes the replacement.
    #[inline(always)]
    fn try_expand(&mut self, token: Token, reader: Reader) -> bool {
        if !matches!(token.kind, TokenKind::Identifier) || token.flags & PAINTED != 0 {
            return false;
        }
        let index = self.macros.find(token.name);
        index != 0 && self.expand(token, index, reader)
    }

    fn expand(&mut self, name: Token, index: usize, reader: Reader) -> bool {
        let definition = self.macros.definitions.as_slice()[index];
        match definition.kind {
            MacroKind::Object => self.replace(name, index, 0, reader),
            MacroKind::Function | MacroKind::Variadic if self.take_open_paren() => {
                let first = self.arguments.len();
                let first_token = self.argument_tokens.len();
                if self.read_arguments(name, definition) {
                    self.replace(name, index, first, reader);
                }
                self.arguments.truncate(first);
                self.argument_tokens.truncate(first_token);
            }
            MacroKind::Line => {
                let line = self.cx.sources.claimed_line(name.loc).map_or(0, |place| place.1);
                self.push_made(TokenKind::Number, &line.to_string(), name);
            }
            MacroKind::File => {
                let path = self.cx.sources.claimed_line(name.loc).map(|place| place.0);
                let text = quote(&path.map(|path| path.to_string_lossy()).unwrap_or_default());
                self.push_made(TokenKind::String, &text, name);
            }
            MacroKind::Counter => {
                self.push_made(TokenKind::Number, &self.counter.to_string(), name);
                self.counter += 1;
            }
            // In an argument it waits for the rescan, so that it acts where it lands.
            MacroKind::Pragma if self.depth == 0 && self.take_open_paren() => {
                self.spend(BUILT_IN_COST, name.loc);
                self.pragma_operator(name.loc)
            }
            _ => return false,
        }
        true
    }

    fn push_made(&mut self, kind: TokenKind, text: &str, place: Token) {
        self.spend(BUILT_IN_COST + text.len() / 8, place.loc);
        self.pending.push(Token { kind, name: self.cx.names.intern(text), ..place });
    }

    /// Reads the next token if it is `(`. No directive or end of file can come before it.
    fn take_open_paren(&mut self) -> bool {
        match self.next_pending() {
            Some(Token { kind: TokenKind::OpenParen, .. }) => true,
            Some(Token { kind: TokenKind::End, .. }) => false,
            Some(other) => {
                self.pending.push(other);
                false
            }
            None => {
                let at = self.frame.next_token();
                let found = self.frame.text.as_bytes()[at] == b'(';
                if found {
                    self.frame.at = at + 1;
                }
                found
            }
        }
    }

    /// Reads up to the call's `)`, and says whether the arguments fit the macro.
    fn read_arguments(&mut self, name: Token, definition: Macro) -> bool {
        let wanted = definition.parameters as usize;
        let variadic = matches!(definition.kind, MacroKind::Variadic);
        let first_token = self.argument_tokens.len();
        let mut start = first_token;
        let mut count = 0;
        let mut nesting = 0;
        let mut plain = true;
        loop {
            let token = self.next_unexpanded();
            self.spend(1, name.loc);
            let last = matches!(token.kind, TokenKind::CloseParen) && nesting == 0;
            let is_comma = matches!(token.kind, TokenKind::Comma) && nesting == 0;
            if last || is_comma && !(variadic && count + 1 == wanted) {
                let written = (start, self.argument_tokens.len());
                let expanded = if plain { Some(written) } else { None };
                self.arguments.push(Argument { written, expanded });
                start = written.1;
                count += 1;
                plain = true;
                if last {
                    break;
                }
                continue;
            }
            match token.kind {
                TokenKind::OpenParen => nesting += 1,
                TokenKind::CloseParen => nesting -= 1,
                TokenKind::Identifier => plain &= self.macros.find(token.name) == 0,
                TokenKind::End => {
                    let text = self.cx.names.text(name.name);
                    self.stop(name.loc, format!("this call of macro `{text}` has no closing `)`"));
                    return false;
                }
                _ => {}
            }
            self.argument_tokens.push(token);
        }
        if variadic && count + 1 == wanted {
            self.arguments.push(Argument { written: (0, 0), expanded: Some((0, 0)) });
        } else if count != wanted && !(wanted == 0 && count == 1 && start == first_token) {
            self.wrong_argument_count(name, definition, count);
            return false;
        }
        true
    }

    #[cold]
    fn wrong_argument_count(&mut self, name: Token, definition: Macro, given: usize) {
        let (least, wanted) = match definition.kind {
            MacroKind::Variadic => ("at least ", definition.parameters - 1),
            _ => ("", definition.parameters),
        };
        let text = self.cx.names.text(name.name);
        let s = if wanted == 1 { "" } else { "s" };
        let message = format!("macro `{text}` takes {least}{wanted} argument{s}, not {given}");
        self.cx.reporter.error(name.loc, message).note(definition.loc, "it is defined here");
        self.stopped = true;
    }

    /// Pushes a macro's replacement. Its arguments start at `arguments[first]`.
    fn replace(&mut self, name: Token, index: usize, first: usize, reader: Reader) {
        let definition = self.macros.definitions.as_slice()[index];
        let Macro { loc, length, body_start, body_end, .. } = definition;
        let Some(shift) = self.cx.sources.expand(name.name, name.loc, loc, length) else {
            return self.too_much_work(name.loc);
        };
        let mut start = self.out.len;
        // Where the left operand of a `##` starts; it is empty if nothing lies past that.
        let mut operand = start;
        let mut at = body_start as usize;
        let end = body_end as usize;
        while at < end && !self.stopped {
            let mut token = self.macros.bodies.as_slice()[at];
            at += 1;
            token.loc.0 += shift;
            let flags = token.flags;
            token.flags &= SPACED;
            let here = self.out.len;
            if flags & PARAMETER == 0 {
                self.out.push(token);
            } else if flags & OPTIONAL != 0 {
                let rest = self.expanded(first + definition.parameters as usize - 1, token.loc);
                if rest.0 == rest.1 {
                    at += token.name.0 as usize;
                }
                if flags & PASTED != 0 {
                    continue;
                }
            } else {
                let pasted =
                    flags & PASTED != 0 || at < end && self.macros.bodies[at].flags & PASTED != 0;
                self.substitute(token, first, flags & STRINGIZED != 0, pasted);
            }
            if flags & PASTED == 0 {
                operand = here;
            } else if here > operand {
                let is_rest = flags & PARAMETER != 0
                    && matches!(definition.kind, MacroKind::Variadic)
                    && token.name.0 + 1 == definition.parameters;
                self.paste(here, token.loc, is_rest);
            }
        }
        let mut at = self.out.len;
        self.spend(at - start + 1, name.loc);
        if at == start {
            return;
        }
        let made = self.out.with_room();
        made[start].flags = made[start].flags & !SPACED | name.flags & SPACED;
        // What comes before any macro's name is final, and in its place.
        if let Reader::Output = reader {
            while start < at
                && (!matches!(made[start].kind, TokenKind::Identifier)
                    || self.macros.find(made[start].name) == 0)
            {
                start += 1;
            }
            if start == at {
                return;
            }
        }
        self.macros.definitions[index].disabled = true;
        self.pending.push(Token { name: Name(index as u32), ..END });
        while at > start {
            at -= 1;
            self.pending.push(made[at]);
        }
        self.out.len = start;
    }

    /// Appends to the output what a parameter stands for.
    fn substitute(&mut self, parameter: Token, first: usize, stringized: bool, pasted: bool) {
        let index = first + parameter.name.0 as usize;
        let Argument { written, expanded } = self.arguments[index];
        if stringized {
            return self.stringize(written, parameter);
        }
        let as_written = pasted && !self.cx.options.legacy_macro_expansion;
        if as_written && !matches!(expanded, Some(range) if range == written) {
            self.cx.pasted_macros.push(parameter.loc);
        }
        let (start, end) = if as_written { written } else { self.expanded(index, parameter.loc) };
        if start < end {
            let here = self.out.len;
            self.out.extend(&self.argument_tokens[start..end]);
            let first = &mut self.out.with_room()[here];
            first.flags = first.flags & !SPACED | parameter.flags;
            if self.out.len > limits::TOKENS {
                self.too_many_tokens(parameter.loc);
            }
        }
    }

    /// An argument is expanded once, when that is first needed.
    #[inline(always)]
    fn expanded(&mut self, index: usize, loc: Loc) -> (usize, usize) {
        let Argument { written, expanded } = self.arguments[index];
        let range = match expanded {
            Some(range) => range,
            None => self.expand_argument(written, loc),
        };
        self.arguments[index].expanded = Some(range);
        range
    }

    fn expand_argument(&mut self, (start, end): (usize, usize), loc: Loc) -> (usize, usize) {
        if self.depth == limits::NESTING {
            let limit = limits::NESTING;
            self.stop(loc, format!("macro calls nest deeper than the limit of {limit}"));
            return (0, 0);
        }
        self.depth += 1;
        self.push_with_barrier(start, end, loc);
        // Calls within the argument use the space past this and give it back before they return.
        let first = self.argument_tokens.len();
        loop {
            let token = self.next_expanded();
            if matches!(token.kind, TokenKind::End) {
                break;
            }
            self.argument_tokens.push(token);
        }
        self.pop_barrier();
        self.depth -= 1;
        (first, self.argument_tokens.len())
    }

    fn stringize(&mut self, (start, end): (usize, usize), place: Token) {
        let text = quote(&self.spell(&self.argument_tokens[start..end]));
        self.spend(text.len(), place.loc);
        self.out.push(Token {
            kind: TokenKind::String,
            name: self.cx.names.intern(&text),
            ..place
        });
    }

    /// Joins the output's token at `right`, if there is one, to the token before it.
    fn paste(&mut self, right: usize, loc: Loc, right_is_rest: bool) {
        let left = self.out[right - 1];
        if right_is_rest && matches!(left.kind, TokenKind::Comma) {
            // `, ## __VA_ARGS__` drops the comma when there are no more arguments.
            if right == self.out.len {
                self.out.len -= 1;
            }
            return;
        }
        let Some(second) = self.out.get(right) else { return };
        let text = [left.text(&self.cx.names), second.text(&self.cx.names), ENDING].concat();
        self.spend(text.len() / 8, loc);
        let mut lexer = Lexer::new(&text, 0, 0);
        let Token { kind, name, .. } = lexer.next(&mut self.cx.names, &mut Comments::default());
        if lexer.at + ENDING.len() == text.len() && !matches!(kind, TokenKind::End) {
            self.out.with_room()[right - 1] = Token { kind, name, flags: left.flags & SPACED, loc };
            self.out.remove(right);
        } else if self.cx.reporter.reports.len() <= limits::ERRORS {
            let message = format!("`##` makes `{}`, which is not one token", text.trim_end());
            self.cx.reporter.warning(INVALID_PASTE, loc, message);
        }
    }
}

/// The text as a string literal.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

/// The text of a string literal, as far as [`quote`] escapes it.
pub fn unquote(literal: &str) -> String {
    let inner = &literal[1..literal.len() - 1];
    let parts = inner.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect_vec();
    parts.join("\\")
}
