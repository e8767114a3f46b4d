//! The C preprocessor: source files in, tokens out.

use crate::base::files::{Files, Source};
use crate::base::options::Stage;
use crate::base::token::Token;
use crate::context::Context;

/// Ends with `TokenKind::End`. `stage` decides the predefined macros.
pub fn preprocess(
    _cx: &mut Context,
    _source: &Source,
    _stage: Option<Stage>,
    _files: &dyn Files,
) -> Vec<Token> {
    Vec::new()
}
