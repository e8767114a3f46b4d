//! The whole compiler, phase by phase.

use crate::base::files::{Files, Source};
use crate::context::Context;
use crate::interface::model::Interface;
use crate::{hir, preprocess, sema};

/// How far to go.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stop {
    Ast,
    Ir,
    Module,
}

pub enum Product {
    Text(String),
    Module { words: Vec<u32>, interface: Interface },
}

/// Returns `None` if an error was reported.
pub(crate) fn run(
    cx: &mut Context,
    source: &Source,
    files: &dyn Files,
    stop: Stop,
) -> Option<Product> {
    let stage = cx.options.entries.first().and_then(|entry| entry.stage);
    let tokens = preprocess::preprocess(cx, source, stage, files);
    let program = sema::check(cx, tokens);
    if cx.reporter.error_count() == 0 && stop == Stop::Ast {
        return Some(Product::Text(hir::print::print(cx, &program)));
    }
    if cx.reporter.error_count() == 0 {
        cx.reporter.error(crate::base::source::Loc::NONE, "code generation is not implemented");
    }
    None
}
