//! Directives: which one a line holds, the conditional stack, and the small ones.

use std::path::PathBuf;

use super::expand::unquote;
use super::include::Reentry;
use super::lexer::{without_splices, word_end};
use super::{Preprocessor, scan, warning};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::base::source::{LineDirective, Loc};
use crate::base::token::{Token, TokenKind};

/// An open `#if`.
pub struct Conditional {
    pub loc: Loc,
    /// Whether one of its groups has been read.
    taken: bool,
    had_else: bool,
    /// The macro that it tests, while it may be the file's include guard.
    guard: Option<Name>,
}

#[derive(Clone, Copy)]
enum Directive {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Define,
    Undef,
    Include,
    Pragma,
    Line,
    Error,
    Warning,
    /// `#` alone.
    Empty,
    Unknown,
}

/// The directive whose `#` ends at `at`, and the place after its name.
fn classify(bytes: &[u8], at: usize) -> (Directive, usize) {
    let start = scan::skip_blanks(bytes, at);
    let end = word_end(bytes, start);
    let directive = match &bytes[start..end] {
        b"if" => Directive::If,
        b"ifdef" => Directive::Ifdef,
        b"ifndef" => Directive::Ifndef,
        b"elif" => Directive::Elif,
        b"else" => Directive::Else,
        b"endif" => Directive::Endif,
        b"define" => Directive::Define,
        b"undef" => Directive::Undef,
        b"include" => Directive::Include,
        b"pragma" => Directive::Pragma,
        b"line" => Directive::Line,
        b"error" => Directive::Error,
        b"warning" => Directive::Warning,
        // Other preprocessors write `# 12 "file"`.
        [b'0'..=b'9', ..] => return (Directive::Line, start),
        [] if matches!(bytes[end..], [b'\n', ..] | [b'/', b'/', ..]) => Directive::Empty,
        _ => Directive::Unknown,
    };
    (directive, end)
}

impl Preprocessor<'_, '_> {
    /// Acts on the directive whose `#`, at `loc`, has been read, and passes the rest of its line.
    pub(super) fn directive(&mut self, loc: Loc) {
        let start = self.frame.at;
        let directive;
        (directive, self.frame.at) = classify(self.frame.text.as_bytes(), start);
        self.spend(1, loc);
        match directive {
            Directive::If | Directive::Ifdef | Directive::Ifndef => {
                self.open_conditional(directive, loc)
            }
            Directive::Elif | Directive::Else | Directive::Endif => {
                if !self.next_group(directive, loc) {
                    self.skip_groups();
                }
            }
            Directive::Define => drop(self.define()),
            Directive::Undef => {
                if let Some(name) = self.macro_name() {
                    self.macros.bind(name.name, 0);
                }
            }
            Directive::Include => return self.include(),
            Directive::Pragma => self.pragma_directive(loc),
            Directive::Line => self.line(loc),
            Directive::Error => {
                let message = format!("#error {}", self.rest_as_text());
                self.error(loc, message.trim_end());
            }
            Directive::Warning => {
                let message = format!("#warning {}", self.rest_as_text());
                self.cx.reporter.warning(warning("#warnings"), loc, message.trim_end());
            }
            Directive::Empty => {}
            Directive::Unknown => {
                let word = self.frame.text[start..self.frame.at].trim();
                self.error(loc, &format!("unknown directive `#{word}`"));
            }
        }
        self.finish_line();
    }

    pub(super) fn finish_line(&mut self) {
        let frame = &mut self.frame;
        let bytes = frame.text.as_bytes();
        if bytes[frame.at] != b'\n' {
            frame.at = scan::skip_line(bytes, frame.at, &mut frame.comments);
        }
    }

    fn rest_as_text(&mut self) -> String {
        let start = self.frame.at;
        self.finish_line();
        without_splices(self.frame.text[start..self.frame.at].trim()).into_owned()
    }

    /// Makes the rest of the line the next tokens to be expanded, up to a barrier.
    pub(super) fn push_line(&mut self) {
        let start = self.argument_tokens.len();
        loop {
            let token = self.next_in_line();
            self.spend(1, token.loc);
            if matches!(token.kind, TokenKind::End) || self.stopped {
                self.push_with_barrier(start, self.argument_tokens.len(), token.loc);
                return self.argument_tokens.truncate(start);
            }
            self.argument_tokens.push(token);
        }
    }

    /// The rest of the line, with its macros expanded.
    pub(super) fn expanded_line(&mut self) -> Vec<Token> {
        self.push_line();
        let next = || Some(self.next_expanded()).filter(|token| token.kind != TokenKind::End);
        let tokens = std::iter::from_fn(next).collect_vec();
        self.pop_barrier();
        tokens
    }

    fn open_conditional(&mut self, directive: Directive, loc: Loc) {
        if self.conditionals.len() - self.frame.outer_conditionals == limits::NESTING {
            let limit = limits::NESTING;
            return self.stop(loc, format!("`#if` nests deeper than the limit of {limit}"));
        }
        let mut guard = None;
        let taken = match directive {
            Directive::If => self.condition(),
            _ => self.macro_name().is_some_and(|name| {
                let negated = matches!(directive, Directive::Ifndef);
                if negated && loc == self.frame.loc(self.frame.first_token) {
                    guard = Some(name.name);
                }
                (self.macros.find(name.name) == 0) == negated
            }),
        };
        self.conditionals.push(Conditional { loc, taken, had_else: false, guard });
        if !taken {
            self.skip_groups();
        }
    }

    /// Acts on `#elif`, `#else` or `#endif`, and says whether the text after it is active.
    fn next_group(&mut self, directive: Directive, loc: Loc) -> bool {
        let Some(open) = self.conditionals[self.frame.outer_conditionals..].last_mut() else {
            self.error(loc, "this directive has no `#if` before it");
            return true;
        };
        let taken = open.taken;
        let had_else = open.had_else;
        let guard = open.guard.take();
        if matches!(directive, Directive::Endif) {
            self.conditionals.pop();
            if let Some(name) = guard {
                self.finish_line();
                let is_last = self.frame.next_token() + 1 == self.frame.text.len();
                let reentry = &mut self.reentry[self.frame.file];
                if is_last && matches!(reentry, Reentry::Always) {
                    *reentry = Reentry::Unless(name);
                }
            }
            return true;
        }
        if had_else {
            self.error(loc, "this `#if` has already had its `#else`");
        }
        let is_else = matches!(directive, Directive::Else);
        let active = !taken && (is_else || self.condition());
        if let Some(open) = self.conditionals.last_mut() {
            open.taken |= active;
            open.had_else |= is_else;
        }
        active
    }

    /// Passes inactive groups, up to the directive that ends them.
    fn skip_groups(&mut self) {
        let text = self.frame.text.clone();
        let bytes = text.as_bytes();
        let mut nesting = 0;
        while !self.stopped {
            self.finish_line();
            let Some(hash) = scan::next_directive(bytes, self.frame.at, &mut self.frame.comments)
            else {
                self.frame.at = bytes.len() - 1;
                return;
            };
            let directive;
            (directive, self.frame.at) = classify(bytes, hash + 1);
            match directive {
                Directive::If | Directive::Ifdef | Directive::Ifndef => nesting += 1,
                Directive::Endif if nesting > 0 => nesting -= 1,
                Directive::Elif | Directive::Else | Directive::Endif if nesting == 0 => {
                    let loc = self.frame.loc(hash);
                    if self.next_group(directive, loc) {
                        return;
                    }
                }
                _ => {}
            }
        }
    }

    fn line(&mut self, loc: Loc) {
        let tokens = self.expanded_line();
        let names = &self.cx.names;
        let Some(Ok(claimed)) = tokens.first().map(|number| number.text(names).parse()) else {
            return self.error(loc, "`#line` needs a line number");
        };
        let end = self.frame.loc(self.frame.at);
        let sources = &self.cx.sources;
        let (Some(position), Some((path, _))) = (sources.position(end), sources.claimed_line(end))
        else {
            return;
        };
        let path = match tokens.get(1) {
            Some(name) if name.kind == TokenKind::String => {
                PathBuf::from(unquote(name.text(names)))
            }
            // GLSL's habit of numbering its sources.
            Some(Token { kind: TokenKind::Number, .. }) | None => path.clone(),
            Some(other) => return self.error(other.loc, "expected a file name in quotes"),
        };
        self.spend(path.as_os_str().len() / 8, loc);
        let directive = LineDirective { actual: position.line + 1, claimed, path };
        self.cx.sources.inclusions[self.frame.inclusion].line_directives.push(directive);
    }
}
