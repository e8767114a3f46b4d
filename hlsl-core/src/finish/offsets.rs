//! A sample's offset has four bits in Direct3D, and Vulkan promises no more.

use std::ops::RangeInclusive;

use crate::base::hash::FastSet;
use crate::context::Context;
use crate::ir::{ImageKind, Module, Op, Value};
use crate::types::eval;

const RANGE: RangeInclusive<i64> = -8..=7;

pub(super) fn check(cx: &mut Context, module: &Module, uses: &[Value]) {
    let mut reported = FastSet::default();
    for &value in uses {
        let inst = module.inst(value);
        let Op::Image(op) = inst.op else { continue };
        let (ImageKind::Sample, Some(offset)) = (op.kind, module.image(value, op).offset) else {
            continue;
        };
        let scalar = module.ty(offset).element();
        let lanes = module.args(offset).iter().chain([&offset]);
        let mut texels =
            lanes.filter_map(|&lane| Some(eval::to_i64(scalar, module.constant(lane)?)));
        if let Some(far) = texels.find(|texels| !RANGE.contains(texels))
            && reported.insert(inst.loc.0)
        {
            let message = format!("the offset of a sample lies in -8 to 7, and this one is {far}");
            cx.reporter
                .error(inst.loc, message)
                .help("add it to the position, divided by the size");
        }
    }
}
