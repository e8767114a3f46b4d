//! When a pixel must outlive its `discard`, and for how long. `specialize/discard.rs` has the means.

use crate::context::Context;
use crate::ir::{
    Builder, FunctionId, ImageKind, Mark, Module, Op, StageOp, Terminator, Value, Wave,
};
use crate::target::Workaround;
use crate::types::eval::BinaryOp;

/// With fewer instructions left than this, a second test would cost more than it saves.
const WORTH_SKIPPING: usize = 32;

/// Whether an instruction reads the other pixels of its quad.
fn reads_neighbours(module: &Module, value: Value) -> bool {
    match module.op(value) {
        // A function that is kept may.
        Op::Derivative(_) | Op::Call => true,
        Op::Wave(Wave::QuadSwap(_) | Wave::QuadBroadcast | Wave::Shuffle | Wave::ShuffleXor) => {
            true
        }
        Op::Image(op) if op.kind == ImageKind::Sample => module.image(value, op).is_implicit(),
        Op::Image(op) => op.kind == ImageKind::LevelOfDetail,
        _ => false,
    }
}

/// Whether live code may read a pixel that has been killed.
pub(super) fn kills_too_early(cx: &Context, module: &Module, function: FunctionId) -> bool {
    let body = module[function].body.as_slice();
    let is_kill = |&value: &Value| match module.op(value) {
        Op::Terminate(Terminator::Kill) => true,
        Op::Stage(StageOp::Demote) => cx.target.works_around(Workaround::DemoteKills),
        _ => false,
    };
    let Some(first) = body.iter().position(is_kill) else { return false };
    // The next iteration of a loop follows its kill.
    let mut start = body[first];
    for scope in module.enclosing(start) {
        if let Op::Loop(_) = module.op(scope) {
            start = scope;
        }
    }
    body.iter().skip_while(|&&value| value != start).any(|&value| reads_neighbours(module, value))
}

/// Kills the helpers as soon as no one reads them. `count` points to their number of discards.
pub(super) fn kill_early(
    cx: &mut Context,
    module: &mut Module,
    function: FunctionId,
    count: Value,
) {
    let body = module[function].body.as_slice();
    let last = body.iter().rposition(|&value| reads_neighbours(module, value)).unwrap_or(0);
    let is_outermost = |&at: &usize| {
        !module.op(body[at]).ends_arm()
            && module
                .enclosing(body[at])
                .all(|it| matches!(module.op(it), Op::Block(_) | Op::Function))
    };
    let Some(at) = (last + 1..body.len().saturating_sub(WORTH_SKIPPING)).find(is_outermost) else {
        return;
    };
    let next = *module.inst(body[at]);
    let mut b = Builder { loc: next.loc, ..Builder::new(cx, module) };
    b.body.scope = next.scope;
    let count = b.load(count);
    let discarded = b.with_bits(BinaryOp::Ne, count, 0);
    // This gives the branch a region.
    b.specializing = true;
    b.begin_if(discarded);
    b.kill();
    b.begin_else();
    b.end();
    let test = b.body.insts;
    test.as_slice().iter().for_each(|&value| module.mark(value, Mark::Live));
    let body = std::mem::take(&mut module[function].body);
    for part in [&body.as_slice()[..at], test.as_slice(), &body.as_slice()[at..]] {
        module[function].body.extend(part);
    }
}
