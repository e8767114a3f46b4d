//! Checks a program and builds its HIR.

use crate::base::token::Token;
use crate::context::Context;
use crate::hir::Program;

pub fn check(_cx: &mut Context, _tokens: Vec<Token>) -> Program {
    Program::default()
}
