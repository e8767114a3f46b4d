//! The helpers that clamp, reduce and round tessellation factors, by the entry point's partitioning.

use spirv::GlslStd450Op as Glsl;

use super::math::{self, glsl};
use super::{Call, Lowerer, reduce};
use crate::builtins::operation::{Patch, Reduction};
use crate::hir::Attribute;
use crate::ir::{Builder, Value};
use crate::types::TypeId;
use crate::types::eval::BinaryOp;

#[derive(Clone, Copy)]
enum Partitioning {
    Integer,
    PowerOfTwo,
    Even,
    Odd,
}

pub(super) fn lower(l: &mut Lowerer, patch: Patch, reduction: Reduction, call: &Call) -> Value {
    let Some(mode) = partitioning(l) else {
        let name = call.builtin.name();
        return l.b.fail(TypeId::VOID, format!("`{name}` needs a hull shader's `[partitioning]`"));
    };
    let [factors, scale, ..] = call.values;
    let b = &mut l.b;
    let edges = mode.clamp(b, factors);
    let mut results = vec![mode.round(b, edges)];
    if patch == Patch::Isoline {
        // The number of lines is always whole.
        let density = Partitioning::Integer.clamp(b, scale);
        results.push(Partitioning::Integer.round(b, density));
    } else {
        let inside = inside(b, patch, reduction, edges);
        let scale = math::clamp_to(b, scale, 0.0, 1.0);
        let unrounded = b.mul(inside, scale);
        let clamped = mode.clamp(b, unrounded);
        results.extend([mode.round(b, clamped), unrounded]);
    }
    for (index, result) in results.into_iter().enumerate() {
        call.write(l, index, result);
    }
    Value::NONE
}

fn partitioning(l: &Lowerer) -> Option<Partitioning> {
    l.hir.function(l.entry.function?).annotations.find(|attribute| {
        let Attribute::Partitioning(name) = attribute else { return None };
        Some(match l.b.cx.names.text(*name) {
            "pow2" => Partitioning::PowerOfTwo,
            "fractional_even" => Partitioning::Even,
            "fractional_odd" => Partitioning::Odd,
            _ => Partitioning::Integer,
        })
    })
}

impl Partitioning {
    fn clamp(self, b: &mut Builder, factors: Value) -> Value {
        match self {
            Partitioning::Even => math::clamp_to(b, factors, 2.0, 64.0),
            Partitioning::Odd => math::clamp_to(b, factors, 1.0, 63.0),
            _ => math::clamp_to(b, factors, 1.0, 64.0),
        }
    }

    fn round(self, b: &mut Builder, factors: Value) -> Value {
        const MANTISSA: u64 = 0x7F_FFFF;
        match self {
            Partitioning::Integer => glsl(b, Glsl::Ceil, &[factors]),
            Partitioning::PowerOfTwo => {
                let ty = b.ty(factors);
                let bits = b.bitcast(factors, ty.with_element(crate::types::Scalar::U32));
                let carried = b.with_bits(BinaryOp::Add, bits, MANTISSA);
                let power = b.with_bits(BinaryOp::And, carried, !MANTISSA);
                b.bitcast(power, ty)
            }
            Partitioning::Even | Partitioning::Odd => factors,
        }
    }
}

/// Edges 1 and 3 of a quad run along its first axis.
fn inside(b: &mut Builder, patch: Patch, reduction: Reduction, edges: Value) -> Value {
    if patch != Patch::Quad2D {
        let factor = combine(b, reduction, edges);
        return b.splat(factor, if patch == Patch::Quad { 2 } else { 1 });
    }
    let axes = [[1, 3], [0, 2]].map(|lanes| {
        let pair = b.swizzle(edges, &lanes);
        (combine(b, reduction, pair), 0)
    });
    b.gather(&axes)
}

fn combine(b: &mut Builder, reduction: Reduction, edges: Value) -> Value {
    let pick = match reduction {
        Reduction::Max => math::max,
        Reduction::Min => math::min,
        Reduction::Average => {
            let sum = reduce(b, BinaryOp::Add, edges);
            return b.with_number(BinaryOp::Div, sum, b.ty(edges).columns() as f64);
        }
    };
    let lanes = b.parts(edges);
    lanes[1..].iter().fold(lanes[0], |so_far, &lane| pick(b, so_far, lane))
}
