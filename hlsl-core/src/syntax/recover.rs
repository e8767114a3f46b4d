//! Syntax errors, skipping, and the ways to go on after an error.

use super::{Host, Parser, Syntax, names};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::base::token::TokenKind::{self, *};

impl Syntax {
    /// The `)` for the `(` at `open`, unless a block or statement ends first.
    pub(super) fn closing_paren(&self, open: usize, past_semicolons: bool) -> Option<usize> {
        let mut depth = 0;
        for position in open..self.end {
            match self.tokens[position].kind {
                OpenParen => depth += 1,
                CloseParen if depth <= 1 => return Some(position),
                CloseParen => depth -= 1,
                Semicolon if past_semicolons => {}
                Semicolon | OpenBrace | CloseBrace => return None,
                _ => {}
            }
        }
        None
    }

    /// The position after the `}` for the `{` at `open`.
    fn after_braces(&self, open: usize) -> Option<usize> {
        let mut position = open;
        let mut depth = 0;
        loop {
            match self.tokens[position].kind {
                OpenBrace => depth += 1,
                CloseBrace if depth == 1 => return Some(position + 1),
                CloseBrace => depth -= 1,
                End => return None,
                _ => {}
            }
            position += 1;
        }
    }

    /// Where a type and then this name stand outside braces and parentheses, from here on.
    pub fn later_declaration(&self, name: Name) -> Option<Loc> {
        let mut depth = 0;
        for position in 1..self.end {
            let before = self.tokens[position - 1];
            let token = self.tokens[position];
            match before.kind {
                OpenBrace | OpenParen => depth += 1,
                CloseBrace | CloseParen => depth -= 1,
                Identifier | Greater
                    if token.name == name && depth == 0 && position > self.at.position =>
                {
                    return Some(token.loc);
                }
                _ => {}
            }
        }
        None
    }

    fn note_skipped(&mut self, start: usize, end: usize) {
        self.skipped_names.extend(self.tokens[start..end].iter().map(|token| token.name));
    }

    /// After an error in the statement or declaration that began at `start`, goes to the next.
    pub fn recover(&mut self, start: usize) {
        let Some(failure) = self.at.failure else { return };
        let mut position = start;
        let mut depth = 0;
        let mut inner_semicolons = 0;
        while position < self.end {
            let kind = self.tokens[position].kind;
            let next = self.tokens[position + 1];
            match kind {
                OpenBrace => depth += 1,
                CloseBrace if depth == 0 && position > start => break,
                CloseBrace if depth > 0 => depth -= 1,
                _ => {}
            }
            position += 1;
            let ends = match kind {
                Identifier if self.tokens[position - 1].name == names::FOR => {
                    inner_semicolons = 2;
                    false
                }
                OpenBrace => {
                    inner_semicolons = 0;
                    false
                }
                Semicolon if inner_semicolons > 0 => {
                    inner_semicolons -= 1;
                    false
                }
                Semicolon => true,
                CloseBrace => !matches!(next.kind, Semicolon | Comma),
                _ => false,
            };
            if ends && depth == 0 && position > failure && next.name != names::ELSE {
                break;
            }
        }
        self.note_skipped(start, position);
        // At the end of the input the failure stands, so that no open brace is reported too.
        if position < self.end {
            self.seek(position);
        }
    }

    /// After an error in the value that began at `start`, goes to the `,` or `;` that ends it.
    pub fn recover_in_list(&mut self, start: usize) {
        let Some(failure) = self.at.failure else { return };
        let mut depth = 0;
        for position in start..self.end {
            match self.tokens[position].kind {
                OpenParen | OpenBracket | OpenBrace => depth += 1,
                Comma | Semicolon | CloseBrace if depth == 0 && position >= failure => {
                    return self.seek(position);
                }
                CloseParen | CloseBracket | CloseBrace if depth > 0 => depth -= 1,
                Semicolon | CloseBrace | CloseParen | CloseBracket => return,
                _ => {}
            }
        }
    }
}

impl<H: Host> Parser<'_, H> {
    #[cold]
    pub fn fail(&mut self, loc: Loc, message: std::string::String) {
        // On a line that has an error already, this one is most likely the same mistake.
        if !self.follows_error(loc) {
            self.0.report(loc, message);
        }
        self.s().abandon();
    }

    fn follows_error(&self, loc: Loc) -> bool {
        let cx = self.0.context();
        let line = |loc| cx.sources.position(loc).map(|at| (at.file, at.line));
        let last = cx.reporter.reports.last().filter(|last| last.warning.is_none());
        last.is_some_and(|last| line(last.loc) == line(loc))
    }

    #[cold]
    pub fn past_limit(&mut self, what: &str, limit: usize) {
        let loc = self.s().at.token.loc;
        self.0.report(loc, format!("{what} exceeds the limit of {limit}"));
        self.s().abandon();
    }

    #[cold]
    pub fn expected(&mut self, what: &str) {
        let (loc, message) = self.complaint(what);
        self.fail(loc, message);
    }

    #[cold]
    pub(super) fn missing(&mut self, kind: TokenKind) {
        self.expected(&format!("`{}`", kind.spelling()));
    }

    fn complaint(&mut self, what: &str) -> (Loc, std::string::String) {
        let token = self.s().at.token;
        let text = self.0.context().names.text(token.name);
        let found = match token.kind {
            End => "the end of the file".to_owned(),
            Stray if text.is_empty() => "a stray character".to_owned(),
            Identifier if names::is_reserved(token.name) => format!("the keyword `{text}`"),
            Identifier | Number | String | Character | Stray | Pragma => format!("`{text}`"),
            kind => format!("`{}`", kind.spelling()),
        };
        let loc = if matches!(token.kind, End) { self.previous_loc() } else { token.loc };
        (loc, format!("expected {what}, found {found}"))
    }

    fn previous_loc(&mut self) -> Loc {
        let syntax = self.s();
        syntax.tokens[syntax.at.position.saturating_sub(1)].loc
    }

    #[inline(always)]
    pub fn semicolon(&mut self) {
        if !self.s().eat(Semicolon) {
            self.missing_semicolon();
        }
    }

    /// Whether the next token is the first of its line.
    pub fn at_line_start(&mut self) -> bool {
        let previous = self.previous_loc();
        let next = self.s().at.token.loc;
        let line = |loc| self.0.context().sources.position(loc).map(|at| (at.file, at.line));
        line(previous) != line(next)
    }

    /// At the end of a line or block, parsing goes on as if the semicolon were there.
    #[cold]
    pub fn missing_semicolon(&mut self) {
        let kind = self.s().at.token.kind;
        if kind == CloseBrace || matches!(kind, Identifier | OpenBracket) && self.at_line_start() {
            let loc = self.previous_loc();
            let (_, message) = self.complaint("`;` after this");
            if !self.follows_error(loc) {
                self.0.report(loc, message);
            }
        } else {
            self.missing(Semicolon);
        }
    }

    /// Takes the `)` for the `(` at `open`, and goes on from there after any error between them.
    #[inline(always)]
    pub fn close_paren(&mut self, open: usize, past_semicolons: bool) {
        if !self.s().eat(CloseParen) {
            self.recover_at_paren(open, past_semicolons);
        }
    }

    #[cold]
    fn recover_at_paren(&mut self, open: usize, past_semicolons: bool) {
        self.missing(CloseParen);
        let syntax = self.s();
        let failure = syntax.at.failure.unwrap_or(open);
        if failure <= open || syntax.tokens[open].kind != OpenParen {
            return;
        }
        let close = syntax.closing_paren(open, past_semicolons);
        syntax.note_skipped(open.saturating_sub(1), close.unwrap_or(failure));
        match close {
            Some(close) if close >= failure => syntax.seek(close + 1),
            _ if syntax.tokens[failure].kind == OpenBrace => syntax.seek(failure),
            _ => {}
        }
    }

    /// Takes the `}` for the `{` at `open`.
    #[inline(always)]
    pub fn close_brace(&mut self, open: Loc) {
        if !self.s().eat(CloseBrace) {
            self.fail(open, "this `{` is never closed".to_owned());
        }
    }

    /// Skips from `{` to the matching `}`.
    pub fn skip_braces(&mut self) {
        let syntax = self.s();
        if !syntax.is(OpenBrace) {
            return self.missing(OpenBrace);
        }
        match syntax.after_braces(syntax.at.position) {
            Some(after) => syntax.seek(after),
            None => {
                let loc = syntax.at.token.loc;
                syntax.seek(syntax.end);
                self.close_brace(loc);
            }
        }
    }

    /// Skips past the next `;`, or the body of a function.
    pub fn skip_declaration(&mut self) {
        loop {
            match self.s().at.token.kind {
                Semicolon | End | CloseBrace => return self.semicolon(),
                OpenBrace => return self.skip_braces(),
                _ => self.s().advance(),
            }
        }
    }
}
