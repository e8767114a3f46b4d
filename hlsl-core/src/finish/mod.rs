//! Turns each lowered entry point into the one function that a back end writes, and records what it uses.

mod live;
mod non_uniform;
mod precise;
mod refusals;
mod roles;
mod usage;

use crate::context::Context;
use crate::ir::verify::{Form, verify};
use crate::ir::{Module, capability};
use crate::specialize::{Source, Strategy, Unroll, specialize};

pub fn finish(cx: &mut Context, module: &mut Module) {
    if !passes(cx, module, Form::Lowered) {
        return;
    }
    module.version = cx.options.target.map_or(0, capability::version_of);
    for resource in &mut module.resources {
        resource.contents = cx
            .types
            .as_object(resource.ty)
            .map_or(resource.ty, |object| cx.types.buffer_contents(object));
    }
    let mut source = Source::new(cx, module);
    let mut roles = Vec::new();
    for entry in 0..module.entries.len() {
        if let Some(live) = finish_entry(cx, module, entry, &mut source) {
            roles::find(cx, module, &live, &mut roles);
        }
    }
    roles::settle(cx, module, &roles);
    passes(cx, module, Form::Specialized);
}

/// Whether there is no error so far, the verifier's included.
fn passes(cx: &mut Context, module: &Module, form: Form) -> bool {
    if cx.options.verify_ir && cx.reporter.error_count() == 0 {
        verify(cx, module, form);
    }
    cx.reporter.error_count() == 0
}

/// Tries harder only while a resource or a required constant is unresolved.
fn finish_entry(
    cx: &mut Context,
    module: &mut Module,
    entry: usize,
    source: &mut Source,
) -> Option<live::Live> {
    const STRATEGIES: [Strategy; 5] = [
        Strategy { promote: false, unroll: Unroll::Nothing },
        Strategy { promote: true, unroll: Unroll::Nothing },
        Strategy { promote: true, unroll: Unroll::Marked },
        Strategy { promote: true, unroll: Unroll::Everything },
        Strategy { promote: true, unroll: Unroll::Hopeful },
    ];
    let mut faults = Vec::new();
    for strategy in &STRATEGIES[!cx.options.disable_optimization as usize..] {
        let first = module.next_value();
        let function = match specialize(cx, module, entry, source, *strategy) {
            Ok(function) => function,
            // If unrolling went too far, the fault that it was meant to mend is the news.
            Err(_) if !faults.is_empty() => break,
            Err(abort) => {
                cx.reporter.error(abort.loc, abort.message);
                return None;
            }
        };
        let mut live = live::mark(cx, module, function);
        if cx.target.lacks_any() {
            refusals::find(cx, module, entry, function, &mut live);
        }
        live.sort_faults();
        if live.faults.is_empty() {
            module.entries[entry].function = function;
            precise::propagate(module, function, &live.precise);
            if live.has_non_uniform {
                non_uniform::propagate(module, first);
            }
            usage::record(cx, module, entry, &live);
            return Some(live);
        }
        faults = live.faults;
        if strategy.promote && !faults.iter().any(|fault| fault.may_fold_away) {
            break;
        }
    }
    for fault in faults {
        let report = cx.reporter.error(fault.loc, fault.message);
        for (loc, note) in fault.notes {
            report.note(loc, note);
        }
    }
    None
}
