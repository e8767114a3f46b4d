//! Instructions other than control flow.

use spirv::{Decoration, GlslStd450Op, Op as Spv};

use super::{Emitter, Id, operators};
use crate::base::lists::CollectVec;

use crate::ir::{Inst, Interpolation, Intrinsic, Mark, Op, Value, flag};
use crate::target::Rewrite;
use crate::types::TypeId;

/// The opcodes that belong among the module's constants.
const DECLARATIONS: std::ops::RangeInclusive<u32> =
    Spv::ConstantTrue as u32..=Spv::SpecConstantOp as u32;

impl Emitter<'_> {
    /// A value as an operand. Resources and pointers are made here, at their use.
    #[inline(always)]
    pub(super) fn id(&mut self, value: Value) -> Id {
        match self.ids[value.0 as usize] {
            0 => self.materialize(value),
            known => known,
        }
    }

    fn materialize(&mut self, value: Value) -> Id {
        match self.module.op(value) {
            Op::Copy | Op::NonUniform | Op::Precise | Op::Need(_) => {
                self.id(self.module.arg(value, 0))
            }
            Op::Resource(_) | Op::Element => self.handle(value),
            Op::SampledImage => self.sampled_image(value),
            Op::NewQuery => self.local(value),
            op if op.is_pointer() => self.pointer(value),
            op => {
                assert!(self.module.has(value, flag::FIXED), "{op:?} is used before it is emitted");
                self.fixed(value)
            }
        }
    }

    /// What `make` gave for this value earlier in the current block, or else what it gives now.
    pub(super) fn copy_in_block(
        &mut self,
        value: Value,
        kind: u32,
        make: &mut dyn FnMut(&mut Self) -> Id,
    ) -> Id {
        self.copy(value, kind, self.function.block, &|e, block| block == e.function.block, make)
    }

    /// As [`Self::copy_in_block`], but also from earlier in any enclosing region.
    pub(super) fn visible_copy(
        &mut self,
        value: Value,
        kind: u32,
        make: &mut dyn FnMut(&mut Self) -> Id,
    ) -> Id {
        let region = self.function.constructs.last().map_or(0, |construct| construct.arm);
        let is_open = |e: &Self, arm| {
            arm == 0 || e.function.constructs.iter().rev().any(|construct| construct.arm == arm)
        };
        self.copy(value, kind + 16, region, &is_open, make)
    }

    fn copy(
        &mut self,
        value: Value,
        kind: u32,
        here: Id,
        reaches: &dyn Fn(&Self, Id) -> bool,
        make: &mut dyn FnMut(&mut Self) -> Id,
    ) -> Id {
        match self.function.copies.get(&(value, kind)) {
            Some(&(id, place)) if reaches(self, place) => id,
            _ => {
                let id = make(self);
                self.function.copies.insert((value, kind), (id, here));
                id
            }
        }
    }

    pub(super) fn value(&mut self, value: Value, inst: &Inst) {
        let id = match inst.op {
            Op::Binary(op) => {
                let x = self.module.arg(value, 0);
                let y = self.module.arg(value, 1);
                self.plain(
                    operators::binary(op, self.module.ty(x), self.module.ty(y)) as u32,
                    value,
                    inst,
                )
            }
            Op::Load => {
                let at = self.locate(self.module.arg(value, 0), None);
                self.load(&at)
            }
            Op::Store => {
                let stored = self.id(self.module.arg(value, 1));
                let at = self.locate(self.module.arg(value, 0), None);
                return self.store(&at, stored);
            }
            Op::Extract(index) => self.extract(self.module.arg(value, 0), index, inst.ty),
            Op::Lanes(picks) => self.lanes(value, inst, picks),
            Op::Math(op) => self.math(op, value, inst),
            _ => self.other_value(value, inst),
        };
        self.ids[value.0 as usize] = id;
        if inst.flags & flag::RELAXED != 0
            || self.module.is(value, Mark::Precise)
            || self.module.is(value, Mark::Spilled)
            || self.cx.options.ieee_strict
        {
            self.qualify(value, inst, id);
        }
    }

    fn math(&mut self, op: GlslStd450Op, value: Value, inst: &Inst) -> Id {
        let head = [self.math_import(), op as u32];
        self.with_own_operands(Spv::ExtInst as u32, &head, value, inst)
    }

    fn other_value(&mut self, value: Value, inst: &Inst) -> Id {
        const DEBUG_PRINTF: u32 = 1;
        let args = self.module.args(value);
        let op = match inst.op {
            Op::Unary(op) => operators::unary(op, inst.ty),
            Op::Convert => {
                operators::conversion(self.module.ty(args[0]).element(), inst.ty.element())
            }
            Op::Bitcast => Spv::Bitcast,
            Op::Select => Spv::Select,
            Op::Construct => Spv::CompositeConstruct,
            Op::Index => return self.pick_lane(args[0], args[1], inst.ty),
            Op::Intrinsic(Intrinsic::InsertLane) => return self.replace_lane(args, inst.ty),
            Op::Intrinsic(op @ Intrinsic::DotBytes) => {
                let format = spirv::PackedVectorFormat::PackedVectorFormat4x8Bit as u32;
                let operands = [self.id(args[0]), self.id(args[1]), format];
                return self.finished(operators::intrinsic(op, inst.ty), &operands, inst.ty);
            }
            Op::Intrinsic(op) => operators::intrinsic(op, inst.ty),
            Op::Derivative(op) => operators::derivative(op),
            Op::ReadClock => Spv::ReadClockKHR,
            Op::ArrayLength => {
                let operands = [self.descriptor_pointer(args[0]).0, 0];
                return self.finished(Spv::ArrayLength, &operands, TypeId::UINT);
            }
            Op::Call => return self.call(args, inst.ty),
            Op::Image(op) => return self.image_operation(value, op),
            Op::Atomic(atomic) => return self.atomic(atomic, args, inst.ty),
            Op::Barrier(barrier) => return self.barrier(barrier),
            Op::Wave(op) => return self.wave(op, args, inst.ty),
            Op::Stage(op) => super::cooperation::stage_opcode(op, !args.is_empty()),
            Op::Ray(op) => super::rays::opcode(op),
            Op::Query(op) => return self.query(op, args, inst.ty),
            Op::Interpolate(at) => return self.interpolate(at, value, inst),
            Op::LoadVolatile => return self.inline_instruction(Spv::Load as u32, args, inst.ty),
            Op::Spirv(opcode) => return self.inline_instruction(opcode, args, inst.ty),
            Op::Extended(set, number) => {
                let head = [self.inline_import(set), number];
                return self.with_operands(Spv::ExtInst as u32, &head, args, inst.ty);
            }
            Op::Print => {
                let head = [self.print_import(), DEBUG_PRINTF];
                return self.with_operands(Spv::ExtInst as u32, &head, args, inst.ty);
            }
            op => unreachable!("{op:?} does not outlast `specialize`"),
        };
        if op == Spv::ReadClockKHR {
            self.allow_scope(args[0]);
        }
        self.plain(op as u32, value, inst)
    }

    fn interpolate(&mut self, at: Interpolation, value: Value, inst: &Inst) -> Id {
        let op = match at {
            Interpolation::Centroid => GlslStd450Op::InterpolateAtCentroid,
            Interpolation::Sample => GlslStd450Op::InterpolateAtSample,
            Interpolation::Offset => GlslStd450Op::InterpolateAtOffset,
            Interpolation::Vertex => {
                let vertex = self.id(self.module.arg(value, 1));
                let at = self.locate(self.module.arg(value, 0), Some(vertex));
                return self.load(&at);
            }
        };
        self.capability(spirv::Capability::InterpolationFunction);
        self.math(op, value, inst)
    }

    fn inline_instruction(&mut self, opcode: u32, args: &[Value], ty: TypeId) -> Id {
        let is_atomic = Op::Spirv(opcode).is_atomic();
        let operand =
            |&arg: &Value| if is_atomic { self.atomic_operand(arg) } else { self.id(arg) };
        let mut operands = args.iter().map(operand).collect_vec();
        if DECLARATIONS.contains(&opcode) {
            let ty = self.ty(ty);
            let id = self.fresh();
            self.out.globals.put_result(opcode, ty, id, &operands);
            return id;
        }
        if let Some(op) = Spv::from_u32(opcode).filter(|_| self.has_vulkan_model) {
            self.restate_inline(op, args, &mut operands);
        }
        self.with_operands(opcode, &operands, &[], ty)
    }

    /// An instruction whose operands are words already. Returns 0 if it has no result.
    pub(super) fn finished(&mut self, op: Spv, operands: &[u32], ty: TypeId) -> Id {
        self.with_operands(op as u32, operands, &[], ty)
    }

    #[inline(always)]
    fn plain(&mut self, opcode: u32, value: Value, inst: &Inst) -> Id {
        self.with_own_operands(opcode, &[], value, inst)
    }

    /// What we did not fold, such as `sqrt(-1)`, may have no value for the target's evaluator either.
    #[inline(always)]
    fn with_own_operands(&mut self, opcode: u32, head: &[u32], value: Value, inst: &Inst) -> Id {
        let args = self.module.args(value);
        if !self.hides_constants || !self.is_constant_expression(value) {
            return self.with_operands(opcode, head, args, inst.ty);
        }
        let first = self.id(args[0]);
        let head = [head, &[self.hidden(self.module.unwrapped(args[0]), first)]].concat();
        self.with_operands(opcode, &head, &args[1..], inst.ty)
    }

    fn is_constant_expression(&self, value: Value) -> bool {
        let module = self.module;
        let is_fixed = |&arg: &Value| module.has(module.unwrapped(arg), flag::FIXED);
        module.has(value, flag::PURE) && module.args(value).iter().all(is_fixed)
    }

    /// Returns 0 if the instruction has no result.
    pub(super) fn with_operands(
        &mut self,
        opcode: u32,
        head: &[u32],
        args: &[Value],
        ty: TypeId,
    ) -> Id {
        let mut few = [0; 12];
        let mut many = Vec::new();
        let words = if head.len() + args.len() <= 12 {
            &mut few[..head.len() + args.len()]
        } else {
            many.resize(head.len() + args.len(), 0);
            &mut many[..]
        };
        let mut at = 0;
        while at < words.len() {
            words[at] = if at < head.len() { head[at] } else { self.id(args[at - head.len()]) };
            at += 1;
        }
        if ty.0 == TypeId::VOID.0 && opcode != Spv::ExtInst as u32 {
            self.function.code.put_parts(opcode, &[], words);
            return 0;
        }
        let ty = self.ty(ty);
        let id = self.fresh();
        self.function.code.put_result(opcode, ty, id, words);
        id
    }

    fn qualify(&mut self, value: Value, inst: &Inst, id: Id) {
        if self.module.is(value, Mark::Spilled) {
            self.store_spill(value);
        }
        use Intrinsic::{
            Dot, MatrixTimesMatrix, MatrixTimesScalar, MatrixTimesVector, VectorTimesMatrix,
        };
        let is_arithmetic = match inst.op {
            Op::Binary(_) | Op::Unary(_) | Op::Math(_) => true,
            Op::Intrinsic(
                Dot | MatrixTimesScalar | MatrixTimesMatrix | MatrixTimesVector | VectorTimesMatrix,
            ) => true,
            Op::Spirv(opcode) => {
                (Spv::VectorTimesScalar as u32..=Spv::Dot as u32).contains(&opcode)
            }
            _ => false,
        };
        let is_precise = self.module.is(value, Mark::Precise) || self.cx.options.ieee_strict;
        if is_precise && is_arithmetic && inst.ty.element().is_float() {
            self.decorate(id, Decoration::NoContraction, &[]);
        } else {
            self.relax(inst, id);
        }
    }

    pub(super) fn relax(&mut self, inst: &Inst, id: Id) {
        if inst.flags & flag::RELAXED != 0 && !self.target.rewrites(Rewrite::NoToolDecorations) {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
    }
}
