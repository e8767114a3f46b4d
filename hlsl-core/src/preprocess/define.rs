//! The macro table, and `#define`.
//!
//! Definitions are never removed, so a call in progress outlives an `#undef` among its arguments.

use super::lexer::SPACED;
use super::{END, Preprocessor, warning};
use crate::base::intern::{Interner, Name};
use crate::base::source::Loc;
use crate::base::token::{Token, TokenKind};

/// A flag in a body: the token's name is the index of a parameter.
pub const PARAMETER: u8 = 8;
/// A flag in a body: `#` came before this parameter.
pub const STRINGIZED: u8 = 16;
/// A flag in a body: `##` came before this token.
pub const PASTED: u8 = 32;
/// A flag in a body, with [`PARAMETER`]: the token stands for `__VA_OPT__` and its parentheses, and
/// its name is the number of tokens that they held, which follow it.
pub const OPTIONAL: u8 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MacroKind {
    Object,
    Function,
    /// The last parameter takes all remaining arguments.
    Variadic,
    Line,
    File,
    Counter,
    Pragma,
    /// `__has_include`, which only a condition evaluates.
    HasInclude,
    /// `__has_feature` and its kin, which only a condition evaluates, always to 0.
    HasFeature,
}

#[derive(Clone, Copy)]
pub struct Macro {
    pub kind: MacroKind,
    /// Set while its own replacement is being read.
    pub disabled: bool,
    pub parameters: u32,
    /// A range of [`Macros::bodies`].
    pub body_start: u32,
    pub body_end: u32,
    /// Its name in the definition, and the bytes from there to the end of the line.
    pub loc: Loc,
    pub length: u32,
}

const BLANK: Macro = Macro {
    kind: MacroKind::Object,
    disabled: false,
    parameters: 0,
    body_start: 0,
    body_end: 0,
    loc: Loc::NONE,
    length: 0,
};

pub struct Macros {
    /// Indices into `definitions`, by name. 0, and a name past the end, is no macro.
    pub by_name: Box<[u32]>,
    pub definitions: Vec<Macro>,
    pub bodies: Vec<Token>,
    /// Those of the macro being defined.
    parameters: Vec<Name>,
}

impl Macros {
    pub fn new(names: &mut Interner) -> Self {
        let mut macros = Macros {
            by_name: vec![0; 256].into_boxed_slice(),
            definitions: Vec::with_capacity(256),
            bodies: Vec::with_capacity(1024),
            parameters: Vec::new(),
        };
        macros.definitions.push(BLANK);
        for (name, kind) in [
            ("__LINE__", MacroKind::Line),
            ("__FILE__", MacroKind::File),
            ("__COUNTER__", MacroKind::Counter),
            ("_Pragma", MacroKind::Pragma),
            ("__has_include", MacroKind::HasInclude),
            ("__has_feature", MacroKind::HasFeature),
            ("__has_extension", MacroKind::HasFeature),
            ("__has_builtin", MacroKind::HasFeature),
            ("__has_attribute", MacroKind::HasFeature),
        ] {
            macros.add(names.intern(name), Macro { kind, ..BLANK });
        }
        macros
    }

    /// The index of the name's definition, or 0.
    #[inline(always)]
    pub fn find(&self, name: Name) -> usize {
        let id = name.0 as usize;
        if id < self.by_name.len() { self.by_name[id] as usize } else { 0 }
    }

    pub fn bind(&mut self, name: Name, definition: usize) {
        let id = name.0 as usize;
        if id >= self.by_name.len() {
            let mut grown = vec![0; id * 2].into_boxed_slice();
            grown[..self.by_name.len()].copy_from_slice(&self.by_name);
            self.by_name = grown;
        }
        self.by_name[id] = definition as u32;
    }

    /// Defines a macro that no source holds.
    pub fn add_number(&mut self, names: &mut Interner, name: &str, number: &str) {
        let body_start = self.bodies.len() as u32;
        self.bodies.push(Token { kind: TokenKind::Number, name: names.intern(number), ..END });
        self.add(
            names.intern(name),
            Macro { body_start, body_end: body_start + 1, length: 1, ..BLANK },
        );
    }

    fn add(&mut self, name: Name, definition: Macro) {
        self.bind(name, self.definitions.len());
        self.definitions.push(definition);
    }

    fn same(&self, a: Macro, b: Macro) -> bool {
        let body = |m: Macro| {
            let tokens = &self.bodies[m.body_start as usize..m.body_end as usize];
            tokens.iter().map(|token| (token.kind, token.name, token.flags & !SPACED))
        };
        a.kind == b.kind && a.parameters == b.parameters && body(a).eq(body(b))
    }
}

/// C's own minimum is 127.
const PARAMETERS: usize = 1024;

impl Preprocessor<'_, '_> {
    /// Reads the name that a directive is about.
    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let token = self.next_in_line();
        if matches!(token.kind, TokenKind::Identifier) {
            return Some(token);
        }
        self.error(token.loc, "expected the name of a macro");
        None
    }

    pub(super) fn define(&mut self) -> Option<()> {
        let name = self.macro_name()?;
        let mut kind = MacroKind::Object;
        self.macros.parameters.clear();
        let mut token = self.next_in_line();
        if matches!(token.kind, TokenKind::OpenParen) && token.flags & SPACED == 0 {
            kind = self.parameter_list()?;
            token = self.next_in_line();
        }
        let body_start = self.macros.bodies.len() as u32;
        self.body(token, !matches!(kind, MacroKind::Object))?;
        if matches!(kind, MacroKind::Variadic) {
            self.mark_optional_groups(body_start as usize)?;
        }
        let definition = Macro {
            kind,
            disabled: false,
            parameters: self.macros.parameters.len() as u32,
            body_start,
            body_end: self.macros.bodies.len() as u32,
            loc: name.loc,
            length: self.frame.loc(self.frame.at).0 - name.loc.0,
        };
        let previous = self.macros.find(name.name);
        if previous != 0 {
            let previous = self.macros.definitions[previous];
            if !self.macros.same(previous, definition) {
                let message = format!("macro `{}` is redefined", self.cx.names.text(name.name));
                let report =
                    self.cx.reporter.warning(warning("macro-redefined"), name.loc, message);
                report.note(previous.loc, "the earlier definition differs");
            }
        }
        self.macros.add(name.name, definition);
        Some(())
    }

    fn parameter_list(&mut self) -> Option<MacroKind> {
        let mut token = self.next_in_line();
        if matches!(token.kind, TokenKind::CloseParen) {
            return Some(MacroKind::Function);
        }
        let problem = loop {
            let name = match token.kind {
                TokenKind::Ellipsis => self.cx.names.intern("__VA_ARGS__"),
                TokenKind::Identifier => token.name,
                _ => break "expected the name of a parameter",
            };
            if self.macros.parameters.contains(&name) {
                break "the macro already has a parameter of this name";
            }
            if self.macros.parameters.len() == PARAMETERS {
                break "the macro has more than the limit of 1024 parameters";
            }
            self.macros.parameters.push(name);
            if matches!(token.kind, TokenKind::Identifier) {
                token = self.next_in_line();
            }
            match token.kind {
                TokenKind::Comma => token = self.next_in_line(),
                TokenKind::CloseParen => return Some(MacroKind::Function),
                TokenKind::Ellipsis => {
                    token = self.next_in_line();
                    if matches!(token.kind, TokenKind::CloseParen) {
                        return Some(MacroKind::Variadic);
                    }
                    break "expected `)` after `...`";
                }
                _ => break "expected `,` or `)` after a macro's parameter",
            }
        };
        self.error(token.loc, problem);
        None
    }

    /// Stores the rest of the line, with parameters resolved and `#` and `##` turned into flags.
    fn body(&mut self, mut token: Token, has_parameters: bool) -> Option<()> {
        let start = self.macros.bodies.len();
        let mut operators = 0;
        while !self.stopped {
            if matches!(token.kind, TokenKind::Identifier) && has_parameters {
                let (parameters, mut index): (&[Name], _) = (&self.macros.parameters, 0);
                while index < parameters.len() && parameters[index].0 != token.name.0 {
                    index += 1;
                }
                if index < parameters.len() {
                    token.name = Name(index as u32);
                    token.flags |= PARAMETER;
                }
            }
            if operators & STRINGIZED != 0 && token.flags & PARAMETER == 0 {
                self.error(token.loc, "`#` must be followed by a parameter of the macro");
                return None;
            }
            match token.kind {
                TokenKind::End if operators == 0 => break,
                TokenKind::HashHash if self.macros.bodies.len() > start => operators = PASTED,
                TokenKind::End | TokenKind::HashHash => {
                    self.error(token.loc, "`##` needs a token on each side");
                    return None;
                }
                TokenKind::Hash if has_parameters => operators |= STRINGIZED | token.flags,
                _ => {
                    token.flags |= operators;
                    operators = 0;
                    self.macros.bodies.push(token);
                }
            }
            self.spend(1, token.loc);
            token = self.next_in_line();
        }
        Some(())
    }

    /// Rewrites each `__VA_OPT__(…)` of the body that starts at `start`.
    fn mark_optional_groups(&mut self, start: usize) -> Option<()> {
        let keyword = self.cx.names.intern("__VA_OPT__");
        let opens = |token: &Token| token.name == keyword && token.flags & PARAMETER == 0;
        let written = self.macros.bodies.split_off(start);
        let mut rest = &written[..];
        while let Some(at) = rest.iter().position(opens) {
            let marker = rest[at];
            let after = &rest[at + 1..];
            let Some(group) = parenthesized(after).filter(|group| !group.iter().any(opens)) else {
                self.error(marker.loc, "`__VA_OPT__` needs `(…)` with no `__VA_OPT__` inside");
                return None;
            };
            let bodies = &mut self.macros.bodies;
            bodies.extend_from_slice(&rest[..at]);
            let flags = marker.flags | PARAMETER | OPTIONAL;
            bodies.push(Token { name: Name(group.len() as u32), flags, ..marker });
            if let [first, others @ ..] = group {
                bodies.push(Token { flags: first.flags & !SPACED | marker.flags, ..*first });
                bodies.extend_from_slice(others);
            }
            rest = &after[group.len() + 2..];
        }
        self.macros.bodies.extend_from_slice(rest);
        Some(())
    }
}

/// What lies between the `(` that `tokens` start with and its `)`.
fn parenthesized(tokens: &[Token]) -> Option<&[Token]> {
    let mut nesting = 0;
    let end = tokens.iter().position(|token| {
        nesting += (token.kind == TokenKind::OpenParen) as i32;
        nesting -= (token.kind == TokenKind::CloseParen) as i32;
        nesting <= 0
    })?;
    tokens.get(1..end)
}
