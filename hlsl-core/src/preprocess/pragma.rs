//! Pragmas. Those that mean nothing here, such as FXC's numbered `warning`, are dropped as DXC does.

use super::comment::Comments;
use super::expand::unquote;
use super::include::Reentry;
use super::lexer::{ENDING, Lexer};
use super::{Preprocessor, warning};
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};
use crate::base::warnings::Level;

#[derive(Default)]
pub struct PragmaState {
    /// The current state of the `diagnostic` rules, and those saved by `push`.
    diagnostics: u32,
    saved_diagnostics: Vec<u32>,
    /// Definitions saved by `push_macro`.
    saved_macros: FastMap<Name, Vec<usize>>,
}

impl Preprocessor<'_, '_> {
    pub(super) fn pragma_directive(&mut self, loc: Loc) {
        let next = || Some(self.next_in_line()).filter(|token| token.kind != TokenKind::End);
        let tokens = std::iter::from_fn(next).collect_vec();
        self.pragma(&tokens, loc);
    }

    /// `_Pragma("…")`, after its `(`.
    pub(super) fn pragma_operator(&mut self, loc: Loc) {
        self.depth += 1;
        let literal = self.next_expanded();
        self.depth -= 1;
        if literal.kind != TokenKind::String || self.next_unexpanded().kind != TokenKind::CloseParen
        {
            return self.error(loc, "`_Pragma` takes one string in parentheses");
        }
        let text = unquote(literal.text(&self.cx.names)) + ENDING;
        let mut lexer = Lexer::new(&text, 0, 0);
        let comments = &mut Comments::default();
        let next =
            || Some(lexer.next(&mut self.cx.names, comments)).filter(|t| t.kind != TokenKind::End);
        let tokens = std::iter::from_fn(next).collect_vec();
        self.spend(text.len() / 8, loc);
        self.pragma(&tokens, loc);
    }

    fn pragma(&mut self, tokens: &[Token], loc: Loc) {
        self.spend(tokens.len(), loc);
        let word = |index: usize| tokens.get(index).map_or("", |token| token.text(&self.cx.names));
        let string = tokens.iter().find(|token| token.kind == TokenKind::String);
        let string = string.map(|token| unquote(token.text(&self.cx.names)));
        let is_for_parser = word(0) == "pack_matrix";
        match (word(0), word(1), word(2), string) {
            ("once", ..) => return self.reentry[self.frame.file] = Reentry::Never,
            ("push_macro", .., Some(name)) => {
                let name = self.cx.names.intern(&name);
                let saved = self.pragmas.saved_macros.get_or_default(name);
                return saved.push(self.macros.find(name));
            }
            ("pop_macro", .., Some(name)) => {
                let name = self.cx.names.intern(&name);
                if let Some(saved) = self.pragmas.saved_macros.get_mut(&name).and_then(Vec::pop) {
                    self.macros.bind(name, saved);
                }
                return;
            }
            ("message", .., Some(text)) => {
                // It is no warning to DXC's `-WX`.
                let mut kind = warning("#pragma-messages");
                kind.shared_with_dxc = false;
                self.cx.reporter.warning(kind, loc, text);
            }
            ("dxc" | "clang" | "GCC", "diagnostic", action, flag) => {
                let action = action.to_owned();
                self.diagnostic_pragma(&action, flag, loc);
            }
            _ => {}
        }
        if is_for_parser || self.keep_pragmas {
            let text = self.spell(tokens);
            self.spend(text.len() / 8, loc);
            let name = self.cx.names.intern(&text);
            self.cx.has_pragma_tokens = true;
            self.out.push(Token { kind: TokenKind::Pragma, flags: 0, name, loc });
        }
    }

    fn diagnostic_pragma(&mut self, action: &str, flag: Option<String>, loc: Loc) {
        let state = &mut self.pragmas;
        let rules = &mut self.cx.sources.pragma_rules;
        let mut add = |name: &str, level| rules.add(state.diagnostics, name.to_owned(), level);
        state.diagnostics = match (action, flag.as_deref().and_then(|f| f.strip_prefix("-W"))) {
            ("push", _) => return state.saved_diagnostics.push(state.diagnostics),
            ("pop", _) => state.saved_diagnostics.pop().unwrap_or(state.diagnostics),
            ("ignored", Some(name)) => add(name, Level::Ignore),
            ("warning", Some(name)) => add(name, Level::Warn),
            ("error" | "fatal", Some(name)) => add(name, Level::Deny),
            _ => {
                let message =
                    "expected `push`, `pop`, or `ignored`, `warning` or `error` and \"-Wname\"";
                self.cx.reporter.warning(warning("unknown-pragmas"), loc, message);
                return;
            }
        };
        self.record_pragma_state();
    }

    /// Notes which `diagnostic` rules hold from the current place in the file.
    pub(super) fn record_pragma_state(&mut self) {
        let states = &mut self.cx.sources.inclusions[self.frame.inclusion].pragma_states;
        if states.last().map_or(0, |state| state.1) != self.pragmas.diagnostics {
            states.push((self.frame.loc(self.frame.at), self.pragmas.diagnostics));
        }
    }
}
