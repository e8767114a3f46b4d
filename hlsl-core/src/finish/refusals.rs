//! The one pass that finds what live code does and the target cannot. Code that folds away, or
//! whose result is unused, costs no error.

use std::cell::OnceCell;

use super::live::{Fault, Live, Remedy};
use super::usage::compares;
use crate::base::hash::FastSet;
use crate::base::options::Stage;
use crate::context::Context;
use crate::ir::{
    self, AtomicOp, FunctionId, GatherOffsets, ImageKind, ImageOp, Intrinsic, Mark, Module, Need,
    Op, ResourceId, Value,
};
use crate::target::Feature::{self, *};
use crate::types::eval::BinaryOp;
use crate::types::{Dimension, ObjectKind, Scalar};

pub(super) fn find(
    cx: &Context,
    module: &Module,
    entry: usize,
    function: FunctionId,
    live: &mut Live,
) {
    let comparisons = live.uses.iter().filter(|&&value| compares(module, value));
    let depths =
        comparisons.filter_map(|&it| module.resource_of(*module.args(it).first()?)).collect();
    let stage = module.entries[entry].stage;
    let mut finder =
        Finder { cx, module, stage, depths, operands: OnceCell::new(), found: Vec::new() };
    let in_no_body = |&&it: &&Value| matches!(module.op(it), Op::Need(_) | Op::Address { .. });
    let body = module[function].body.as_slice();
    for &value in body.iter().chain(live.uses.iter().filter(in_no_body)) {
        finder.features_of(value);
        // One reason is enough for one instruction.
        if let Some(&feature) = finder.found.first() {
            live.faults.extend(finder.fault(value, feature));
            finder.found.clear();
        }
    }
}

struct Finder<'a> {
    cx: &'a Context<'a>,
    module: &'a Module,
    stage: Stage,
    /// The textures that this entry point compares against.
    depths: FastSet<ResourceId>,
    /// Those of all live instructions.
    operands: OnceCell<FastSet<Value>>,
    /// What the current instruction needs and the target lacks.
    found: Vec<Feature>,
}

impl Finder<'_> {
    fn needs(&mut self, feature: Feature, holds: bool) {
        if holds && self.cx.target.lacks(feature) {
            self.found.push(feature);
        }
    }

    fn fault(&self, value: Value, feature: Feature) -> Option<Fault> {
        let module = self.module;
        let inst = module.inst(value);
        let resource = module.args(value).first().and_then(|&it| module.resource_of(it));
        let subject = resource.map_or("", |id| self.cx.names.text(module[id].name));
        Some(Fault {
            loc: inst.loc,
            message: self.cx.target.refusal(feature, subject)?,
            notes: Vec::new(),
            remedy: Remedy::within(module, inst.scope),
        })
    }

    fn features_of(&mut self, value: Value) {
        let module = self.module;
        let ty = module.ty(value);
        match module.op(value) {
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) if ty.element().is_integer() => {
                let divisor = module.arg(value, 1);
                let is_zero = |&lane: &Value| module.constant(lane) == Some(0);
                let has_zero =
                    module.op(divisor) == Op::Composite && module.args(divisor).iter().any(is_zero);
                self.needs(DivisionByZero, has_zero || is_zero(&divisor));
            }
            Op::Bitcast => {
                let from = module.ty(module.arg(value, 0));
                let has_double =
                    [from, ty].iter().any(|it| it.is_numeric() && it.element() == Scalar::F64);
                self.needs(DoubleBits, has_double && from.is_vector() != ty.is_vector());
            }
            Op::Atomic(atomic) => {
                let root = module.op(module.root(module.arg(value, 0)));
                let exchanges = matches!(atomic.op, AtomicOp::Exchange | AtomicOp::CompareExchange);
                self.needs(
                    TextureExchanges,
                    root == Op::Texel && (exchanges || self.is_used(value)),
                );
                let is_in_array =
                    root == Op::Texel && self.is_element(module.arg(module.arg(value, 0), 0));
                self.needs(ElementAtomics, is_in_array);
                self.needs(FloatAtomics, ty.element().is_float());
                self.needs(TextureAtomics, root == Op::Texel);
                self.needs(LongRawAtomics, root == Op::LongWords);
            }
            Op::Image(op) => self.image(value, op),
            Op::Spirv(_) => {
                let first = module.args(value).first();
                self.needs(UnsampledElements, first.is_some_and(|&it| self.is_element(it)));
            }
            Op::Intrinsic(Intrinsic::IsResident) => self.needs(Residency, true),
            Op::Derivative(_) => self.needs(ComputeDerivatives, self.stage != Stage::Pixel),
            Op::Interpolate(ir::Interpolation::Vertex) => self.needs(PerVertexInputs, true),
            Op::Interpolate(_) => self.needs(Interpolation, true),
            Op::Barrier(_) => {
                self.needs(
                    BarriersOutsideGroups,
                    matches!(self.stage, Stage::Vertex | Stage::Pixel),
                );
            }
            Op::Ray(_) => self.needs(RayPipelines, true),
            Op::Query(_) => self.needs(RayQueries, true),
            Op::ReadClock => self.needs(Clock, true),
            Op::Print => self.needs(Printf, true),
            Op::Address { .. } => self.needs(DeviceAddresses, true),
            Op::Need(need) => {
                if let Need::Feature(feature) = module[need] {
                    self.needs(feature, true);
                }
            }
            _ => {}
        }
    }

    fn is_used(&self, value: Value) -> bool {
        let module = self.module;
        let operands = self.operands.get_or_init(|| {
            let live = module.values_from(Value::NONE).filter(|&it| module.is(it, Mark::Live));
            live.flat_map(|it| module.args(it)).copied().collect()
        });
        operands.contains(&value)
    }

    fn is_element(&self, handle: Value) -> bool {
        self.module.op(self.module.unwrapped(handle)) == Op::Element
    }

    fn image(&mut self, value: Value, op: ImageOp) {
        let module = self.module;
        let access = module.image(value, op);
        let Some(object) = self.cx.types.as_object(module.ty(access.image)) else { return };
        let ObjectKind::Image(shape) = object.kind else { return };
        let Some(id) = module.resource_of(access.image) else { return };
        let is_float = self.cx.types.texel_scalar(object.element).is_float();
        let compares = access.reference.is_some();
        let reads_depth = !compares && (module[id].usage.compared || self.depths.contains(&id));
        let halves = module.args(access.image);

        self.needs(Residency, op.sparse);
        self.needs(UnsampledElements, self.is_element(access.image));
        self.needs(ComparedElements, compares && halves.iter().any(|&it| self.is_element(it)));
        match op.kind {
            ImageKind::Sample => {
                let is_steered = access.bias.is_some() || access.gradient_x.is_some();
                let has_level = access.level.is_some_and(|level| module.constant(level) != Some(0));
                let is_linear = shape.dimension == Dimension::D1;
                self.needs(LevelClamp, access.clamp.is_some());
                self.needs(IntegerSampling, !is_float);
                self.needs(SteeredComparison, compares && (is_steered || has_level));
                self.needs(SteeredLinearSampling, is_linear && (is_steered || compares));
                self.needs(ComputeDerivatives, access.is_implicit() && self.stage != Stage::Pixel);
                self.needs(DepthWithGradients, reads_depth && access.gradient_x.is_some());
                self.needs(DepthAtLevel, reads_depth && !access.is_implicit());
                self.needs(DepthWithBias, reads_depth && access.bias.is_some());
            }
            ImageKind::Gather { offsets, .. } => {
                self.needs(IntegerComparison, compares && !is_float);
                self.needs(VariableGatherOffsets, offsets == GatherOffsets::Variable);
                self.needs(DepthGather, reads_depth);
            }
            ImageKind::LevelOfDetail => self.needs(LevelQuery, true),
            _ => {}
        }
    }
}
