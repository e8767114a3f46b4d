//! Where a brace is missing. The parser would notice only much later, so indentation must tell.

use super::Syntax;
use crate::base::source::{Loc, SourceMap};
use crate::base::token::TokenKind;

/// A brace without a partner.
#[derive(Clone, Copy)]
pub struct BraceFault {
    pub loc: Loc,
    pub is_open: bool,
    /// The token from which on the program is not what its author meant.
    pub from: usize,
}

impl Syntax {
    /// `None` if the braces are balanced.
    pub fn brace_fault(&self, sources: &SourceMap) -> Option<BraceFault> {
        let mut open = Vec::new();
        let mut extra = None;
        let mut unclosed = None;
        let mut unopened = None;
        let indent = |position: usize| self.indentation(position, sources);
        for position in 0..self.end {
            match self.tokens[position].kind {
                TokenKind::OpenBrace => open.push(position),
                TokenKind::CloseBrace => match open.pop() {
                    None => extra = extra.or(Some(position)),
                    Some(partner) => {
                        // Only a brace that starts its line says anything by where it stands.
                        if let (Some((outer, _)), Some((inner, true))) =
                            (indent(partner), indent(position))
                        {
                            unclosed = unclosed.or((inner < outer).then_some(partner));
                            unopened = unopened.or((inner > outer).then_some(position));
                        }
                    }
                },
                _ => {}
            }
        }
        let fault = |position: usize, is_open, from| BraceFault {
            loc: self.tokens[position].loc,
            is_open,
            from,
        };
        Some(match (extra, unclosed) {
            (Some(extra), _) => {
                let close = unopened.unwrap_or(extra).min(extra);
                let depth = indent(close).map_or(0, |(depth, _)| depth);
                let starts_block =
                    |&position: &usize| indent(position).is_some_and(|(it, _)| it <= depth);
                fault(close, false, (0..close).rev().find(starts_block).unwrap_or(0))
            }
            (None, Some(partner)) if !open.is_empty() => fault(partner, true, partner + 1),
            (None, _) => fault(*open.last()?, true, self.end),
        })
    }

    /// The indentation of a token's line, and whether the token is the first of that line.
    fn indentation(&self, position: usize, sources: &SourceMap) -> Option<(usize, bool)> {
        let at = sources.position(self.tokens[position].loc)?;
        let line = sources.files[at.file].line(at.line).bytes();
        let blanks = line.take(256).take_while(u8::is_ascii_whitespace);
        let (count, width) = blanks.fold((0, 0), |(count, width), byte| {
            (count + 1, width + if byte == b'\t' { 4 } else { 1 })
        });
        Some((width, at.column == count + 1))
    }
}
