//! Finds the edges on which a phi's value is never read.
//!
//! After `if (!load(surface)) return;`, nothing reads what `surface` held when `load` failed. Unless
//! it is told so, a driver fills registers with those values on each way out of `load`.

use crate::ir::{Module, Op, Origin, Value};

/// `uses` has each live instruction that takes a phi, with that phi.
pub(super) fn find(module: &mut Module, uses: &[(Value, Value)]) {
    for &(user, phi) in uses {
        let Op::Phi(marker) = module.op(phi) else { continue };
        let region = module.region(marker);
        if region.origins.is_empty() || region.loop_phis.contains(&phi) {
            continue;
        }
        let mut edges = u64::MAX;
        for origin in &region.origins {
            if covers(module, origin, user) {
                edges &= origin.edges;
            }
        }
        *module.read_edges.get_or_default(phi) |= edges;
    }
}

/// Whether `value` lies, at any depth, in the code that `origin` speaks of.
fn covers(module: &Module, origin: &Origin, mut value: Value) -> bool {
    while value.0 > origin.after.0 {
        let scope = module.inst(value).scope;
        // An `Else` has its `If` as its scope, but is not in the first arm.
        if scope == origin.scope && !module.op(value).ends_arm() {
            return true;
        }
        value = scope;
    }
    false
}
