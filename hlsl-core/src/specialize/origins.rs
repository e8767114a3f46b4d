//! An `If` on a phi of constants tells, in each arm, which edges control can have come by.
//! `finish::unread` uses that.

use super::Specializer;
use crate::ir::{Op, Origin, Value};
use crate::types::eval::UnaryOp;

const MOST_ORIGINS: usize = 16;

impl Specializer<'_, '_> {
    /// For the `If` at `marker`, just closed. `only_way_on` is the scope of the edge to its end, if
    /// it has only one.
    pub(super) fn note_origins(
        &mut self,
        marker: Value,
        otherwise: Value,
        only_way_on: Option<Value>,
    ) {
        let module = &mut *self.b.module;
        let mut flag = module.arg(marker, 0);
        let mut arms = [otherwise, marker];
        if let Op::Unary(UnaryOp::Not) = module.op(flag) {
            flag = module.arg(flag, 0);
            arms.reverse();
        }
        let Op::Phi(owner) = module.op(flag) else { return };
        let region = module.region(owner);
        if module.inst(flag).len > u64::BITS
            || region.origins.len() >= MOST_ORIGINS
            || region.loop_phis.contains(&flag)
        {
            return;
        }
        for (holds, arm) in (0..).zip(arms) {
            let mut edges = u64::MAX;
            for (edge, &value) in module.args(flag).iter().enumerate() {
                edges ^= ((module.constant(value) == Some(1 - holds)) as u64) << edge;
            }
            let origins = &mut module.region_mut(owner).origins;
            origins.push(Origin { scope: arm, after: arm, edges });
            if only_way_on == Some(arm) {
                origins.push(Origin { scope: self.b.body.scope, after: marker, edges });
            }
        }
    }
}
