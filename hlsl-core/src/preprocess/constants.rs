//! The macros that may stand for numbers, which a shared header exports as constants.

use super::define::MacroKind;
use super::{END, Preprocessor};
use crate::base::intern::Name;
use crate::base::lists::{CollectVec, sort_by_key};
use crate::base::token::{Token, TokenKind};

/// No number is spelled with more.
const MOST_TOKENS: usize = 256;

/// A macro's name where it is defined, and all that it expands to, with `End`.
pub struct Replacement {
    pub name: Token,
    pub tokens: Vec<Token>,
}

impl Preprocessor<'_, '_> {
    /// The object-like macros that files have defined by now, in order, if they hold a number and
    /// could be an expression.
    pub(super) fn replacements(&mut self) -> Vec<Replacement> {
        let mut names = Vec::new();
        for (name, &index) in (0..).zip(&self.macros.by_name) {
            let definition = &self.macros.definitions[index as usize];
            let sources = &self.cx.sources;
            if index != 0
                && definition.kind == MacroKind::Object
                && sources
                    .locate(definition.loc)
                    .is_some_and(|it| sources.files[it.0.file].was_read)
            {
                let token = Token { name: Name(name), loc: definition.loc, ..END };
                names.push((index, Token { kind: TokenKind::Identifier, ..token }));
            }
        }
        sort_by_key(&mut names, |(index, _)| *index);
        names.into_iter().filter_map(|(_, name)| self.replacement(name)).collect_vec()
    }

    /// A macro need make no sense where it is not used, so its errors are dropped.
    fn replacement(&mut self, name: Token) -> Option<Replacement> {
        use TokenKind::{CloseBrace, Number, OpenBrace, Pragma, Semicolon};
        let start = self.out.len;
        let reported = self.cx.reporter.reports.len();
        self.expand_from_file(name);
        let mut tokens = self.out[start..].to_vec();
        self.out.len = start;
        let is_sound = self.cx.reporter.reports.len() == reported;
        self.cx.reporter.truncate(reported);
        self.stopped = false;
        while let Some(token) = self.pending.pop() {
            if token.kind == TokenKind::End {
                self.macros.definitions[token.name.0 as usize].disabled = false;
            }
        }
        let may_be_number = tokens.len() <= MOST_TOKENS
            && tokens.iter().any(|token| token.kind == Number)
            && !tokens
                .iter()
                .any(|it| matches!(it.kind, OpenBrace | CloseBrace | Semicolon | Pragma));
        tokens.push(Token { loc: name.loc, ..END });
        (is_sound && may_be_number).then_some(Replacement { name, tokens })
    }
}
