//! The typed tree as text, for `--emit ast`.

use super::Program;
use crate::context::Context;

pub fn print(_cx: &Context, _program: &Program) -> String {
    String::new()
}
