//! The whole compiler, phase by phase.

mod summary;

use crate::base::files::{Files, Source};
use crate::base::options::Entry;
use crate::context::Context;
use crate::interface::model::Interface;
use crate::lower::entry::{Unit, lower_all};
use crate::{emit, finish, hir, interface, ir, preprocess, sema};

/// How far to go.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stop {
    Ast,
    Ir,
    Module,
}

#[expect(clippy::large_enum_variant, reason = "a compilation makes one")]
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
    // The predefined macros depend on the stage, so each entry point has its own program.
    let entries: Vec<Option<&Entry>> = if cx.options.entries.is_empty() {
        vec![None]
    } else {
        cx.options.entries.iter().map(Some).collect()
    };
    let programs: Vec<hir::Program> =
        entries.iter().map(|&entry| check(cx, source, entry, files)).collect();
    passed(cx, "check")?;
    let units: Vec<Unit> =
        programs.iter().zip(entries).map(|(program, entry)| Unit { program, entry }).collect();
    match stop {
        Stop::Ast => Some(Product::Text(listing(cx, &units))),
        _ => generate(cx, &units, stop),
    }
}

fn generate(cx: &mut Context, units: &[Unit], stop: Stop) -> Option<Product> {
    let mut module = ir::Module::default();
    let declared = lower_all(cx, &mut module, units);
    passed(cx, "lower")?;

    finish::finish(cx, &mut module);
    passed(cx, "specialize")?;
    if stop == Stop::Ir {
        return Some(Product::Text(ir::print::print(cx, &module)));
    }

    interface::complete(cx, &mut module, &declared);
    let mut interface = interface::build(cx, &module, &declared, units);
    passed(cx, "interface")?;

    let emitted = emit::emit(cx, &module)?;
    passed(cx, "emit")?;
    (interface.capabilities, interface.extensions) = (emitted.capabilities, emitted.extensions);
    Some(Product::Module { words: emitted.words, interface })
}

fn check(
    cx: &mut Context,
    main: &Source,
    entry: Option<&Entry>,
    files: &dyn Files,
) -> hir::Program {
    let own = entry.and_then(|entry| entry.file.as_ref()).map(Source::file);
    let tokens = preprocess::preprocess(
        cx,
        own.as_ref().unwrap_or(main),
        entry.and_then(|entry| entry.stage),
        files,
    );
    cx.end_phase("preprocess");
    let program = sema::check(cx, tokens);
    cx.end_phase("check");
    program
}

/// The typed tree is worth seeing even if no module can be made of it.
fn listing(cx: &mut Context, units: &[Unit]) -> String {
    let tree: String = units.iter().map(|unit| hir::print::print(cx, unit.program)).collect();
    let reported = cx.reporter.reports.len();
    let interface = match generate(cx, units, Stop::Module) {
        Some(Product::Module { interface, .. }) => summary::print(&interface),
        _ => {
            let error =
                cx.reporter.reports[reported..].iter().find(|report| report.warning.is_none());
            error.map_or(String::new(), |error| format!("\nno entry point: {}\n", error.message))
        }
    };
    cx.reporter.truncate(reported);
    tree + &interface
}

/// Ends a phase; `None` if it or an earlier one found an error.
fn passed(cx: &mut Context, phase: &'static str) -> Option<()> {
    cx.end_phase(phase);
    (cx.reporter.error_count() == 0).then_some(())
}
