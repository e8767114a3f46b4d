//! Turns each lowered entry point into the function that a back end writes, and records what it
//! uses.

mod discard;
mod fence;
mod live;
mod non_uniform;
mod offsets;
mod precise;
mod refusals;
mod roles;
pub mod uniformity;
mod unread;
mod usage;
mod visible;

use crate::base::options::Stage;
use crate::context::Context;
use crate::ir::{Module, Op, Value, capability, tree};
use crate::specialize::{Abort, Calls, Cause, Source, Specialized, Strategy, Unroll, specialize};

use crate::target::{Feature, Rewrite};
use live::{Fault, Live, Remedy};

pub fn finish(cx: &mut Context, module: &mut Module) {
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
}

/// One walk over an entry point, with its dead code dropped.
struct Attempt {
    result: Specialized,
    /// Its instructions are those from this one on.
    first: Value,
    live: Live,
}

/// Tries harder only while a resource or a required constant is unresolved. A branch at each use
/// comes last, since folding may show that only one declaration is ever used.
fn finish_entry(
    cx: &mut Context,
    module: &mut Module,
    entry: usize,
    source: &mut Source,
) -> Option<Live> {
    const EFFORTS: [(bool, Unroll); 5] = [
        (false, Unroll::Nothing),
        (true, Unroll::Nothing),
        (true, Unroll::Marked),
        (true, Unroll::Everything),
        (true, Unroll::Hopeful),
    ];
    let calls =
        if cx.target.rewrites(Rewrite::InlineEverything) { Calls::None } else { Calls::Marked };
    let mut faults: Vec<Fault> = Vec::new();
    for chooses in [false, true] {
        for &(promote, unroll) in &EFFORTS[(chooses || !cx.options.disable_optimization) as usize..]
        {
            let strategy = Strategy {
                promote,
                unroll,
                chooses,
                defers_discards: false,
                calls,
                joins_widely: false,
            };
            let attempt = match bounded_attempt(cx, module, entry, source, strategy) {
                Ok(attempt) => attempt,
                // If unrolling went too far, the fault that it was meant to mend is the news.
                Err(_) if !faults.is_empty() => break,
                Err(abort) => {
                    cx.reporter.error(abort.loc, abort.message);
                    return None;
                }
            };
            if attempt.live.faults.is_empty() {
                accept(cx, module, entry, &attempt);
                return Some(attempt.live);
            }
            faults = attempt.live.faults;
            if promote && faults.iter().all(|fault| fault.remedy == Remedy::None) {
                break;
            }
        }
        if faults.iter().all(|fault| fault.remedy != Remedy::Choosing) {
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

/// An [`attempt`], and others if that grows out of proportion or a kept call is in the way.
fn bounded_attempt(
    cx: &mut Context,
    module: &mut Module,
    entry: usize,
    source: &mut Source,
    strategy: Strategy,
) -> Result<Attempt, Abort> {
    let first = attempt(cx, module, entry, source, strategy);
    let mut again = |strategy| bounded_attempt(cx, module, entry, source, strategy);
    let is_sound = |attempt: &Attempt| attempt.live.faults.is_empty();
    match first {
        Err(Abort { cause: Cause::WideJoin, .. }) => {
            match again(Strategy { promote: false, ..strategy }) {
                Ok(in_memory) if is_sound(&in_memory) => Ok(in_memory),
                _ => again(Strategy { joins_widely: true, ..strategy }),
            }
        }
        Err(Abort { cause: Cause::Size, .. })
            if strategy.calls == Calls::Marked && strategy.unroll == Unroll::Nothing =>
        {
            again(Strategy { calls: Calls::Long, ..strategy })
        }
        // An argument may have to be a constant, or a stage input.
        Ok(kept) if kept.result.has_calls && !is_sound(&kept) => {
            again(Strategy { calls: Calls::None, ..strategy }).or(Ok(kept))
        }
        first => first,
    }
}

fn attempt(
    cx: &mut Context,
    module: &mut Module,
    entry: usize,
    source: &mut Source,
    strategy: Strategy,
) -> Result<Attempt, Abort> {
    let first = module.next_value();
    let result = specialize(cx, module, entry, source, strategy)?;
    let mut live = live::mark(cx, module, result.function, result.has_calls);
    if live.faults.is_empty()
        && module.entries[entry].stage == Stage::Pixel
        && !strategy.defers_discards
        && discard::kills_too_early(cx, module, result.function)
    {
        return attempt(
            cx,
            module,
            entry,
            source,
            Strategy { defers_discards: true, calls: Calls::None, ..strategy },
        );
    }
    if cx.target.lacks_any() {
        refusals::find(cx, module, entry, result.function, &mut live);
    }
    live.sort_faults();
    Ok(Attempt { result, first, live })
}

fn accept(cx: &mut Context, module: &mut Module, entry: usize, attempt: &Attempt) {
    let Attempt { result: Specialized { function, discards, has_calls }, first, ref live } =
        *attempt;
    module.entries[entry].function = function;
    unread::find(module, &live.phi_uses);
    if let Some(count) = discards {
        discard::kill_early(cx, module, function, count);
    }
    precise::propagate(module, function, &live.precise, has_calls);
    let has_precise = !live.precise.is_empty() || cx.options.ieee_strict;
    if has_precise && cx.target.rewrites(Rewrite::FencePreciseResults) {
        fence::insert(cx, module, function);
    }
    if live.has_non_uniform {
        non_uniform::propagate(module, first);
    }
    offsets::check(cx, module, &live.uses);
    usage::record(cx, module, entry, live);
    let orders_only = |&it: &Value| matches!(module.op(it), Op::Barrier(it) if !it.syncs);
    if cx.target.lacks(Feature::DivergentMemoryBarriers)
        && module[function].body.as_slice().iter().any(orders_only)
    {
        uniformity::check(cx, module, &tree::build(module, &module.entries[entry]));
    }
}
