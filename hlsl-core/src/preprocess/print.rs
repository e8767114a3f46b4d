//! Tokens as text, on their own lines, with `#line` wherever the file or the numbering jumps.

use super::Preprocessor;
use super::expand::quote;
use super::lexer::SPACED;
use crate::base::files::{Files, Source};
use crate::base::options::Stage;
use crate::base::token::{Token, TokenKind};
use crate::context::Context;

/// The preprocessed source as text that compiles to the same module.
pub fn preprocess_to_text(
    cx: &mut Context,
    source: &Source,
    stage: Option<Stage>,
    files: &dyn Files,
) -> String {
    let tokens = Preprocessor::new(cx, files, true).run(source, stage);
    print(cx, &tokens)
}

/// The most empty lines that are written in place of a `#line`.
const GAP: u32 = 8;

fn print(cx: &Context, tokens: &[Token]) -> String {
    let mut text = String::new();
    let mut file = None;
    let mut line = 0;
    let mut previous = TokenKind::Pragma;
    for token in tokens.iter().filter(|token| token.kind != TokenKind::End) {
        let Some((path, token_line)) = cx.sources.claimed_line(token.loc) else { continue };
        let stands_alone = token.kind == TokenKind::Pragma || previous == TokenKind::Pragma;
        // A macro's body lies on an earlier line than its arguments, but must follow them.
        let goes_back = token_line < line && cx.sources.expansion(token.loc).is_none();
        if file != Some(path.as_os_str()) || goes_back || token_line > line.saturating_add(GAP) {
            end_line(&mut text);
            text += &format!("#line {token_line} {}\n", quote(&path.to_string_lossy()));
            file = Some(path.as_os_str());
            line = token_line;
        }
        while line < token_line || stands_alone && !text.ends_with('\n') {
            text.push('\n');
            line = line.saturating_add(1);
        }
        if token.kind == TokenKind::Pragma {
            text.push_str("#pragma ");
        } else if text.ends_with('\n') {
            let column = cx.sources.position(token.loc).map_or(1, |position| position.column);
            text.extend(std::iter::repeat_n(' ', column.min(80) as usize - 1));
        } else if token.flags & SPACED != 0 || could_join(previous, token.kind) {
            text.push(' ');
        }
        text.push_str(token.text(&cx.names));
        previous = token.kind;
    }
    end_line(&mut text);
    text
}

fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// Whether two tokens might read as others if nothing parted them.
fn could_join(left: TokenKind, right: TokenKind) -> bool {
    use TokenKind::*;
    let is_operator = |kind: TokenKind| kind.spelling().contains(|c| "+-*/%&|^!<>=:#.".contains(c));
    match (left, right) {
        (Identifier | Number, Identifier | Number) | (Dot, Number) => true,
        (Number, Dot | Ellipsis | Plus | Minus | PlusPlus | MinusMinus) => true,
        _ => is_operator(left) && is_operator(right),
    }
}
