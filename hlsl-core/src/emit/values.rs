//! Instructions other than control flow.

use spirv::{Decoration, Op as Spv};

use super::{Emitter, Id, operators};
use crate::base::intern::Name;
use crate::ir::{Inst, Op, Value, flag};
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
            Op::Copy | Op::NonUniform | Op::Precise | Op::Need => {
                self.id(self.module.arg(value, 0))
            }
            Op::Resource | Op::Element => self.handle(value),
            Op::SampledImage => self.sampled_image(value),
            Op::Query => self.local(value),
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
            Op::Binary => {
                let (x, y) = (self.module.arg(value, 0), self.module.arg(value, 1));
                self.plain(
                    operators::binary(inst.imm, self.module.ty(x), self.module.ty(y)) as u32,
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
            Op::Extract => self.extract(self.module.arg(value, 0), inst.imm, inst.ty),
            Op::Lanes => self.lanes(value, inst),
            Op::Spirv if DECLARATIONS.contains(&inst.imm) => self.inline_constant(value, inst),
            Op::Spirv if self.for_wgpu && inst.is_atomic() => self.atomic_for_wgpu(value, inst),
            Op::Spirv => self.plain(inst.imm, value, inst),
            Op::Glsl => {
                let head = [self.import(0, "GLSL.std.450"), inst.imm];
                self.with_operands(Spv::ExtInst as u32, &head, self.module.args(value), inst.ty)
            }
            _ => self.other_value(value, inst),
        };
        self.ids[value.0 as usize] = id;
        if inst.flags & (flag::RELAXED | flag::PRECISE | flag::SPILLED) != 0
            || self.cx.options.ieee_strict
        {
            self.qualify(value, inst, id);
        }
    }

    /// naga finds an atomic's operands only if they were made in an enclosing region, so they are
    /// copied first.
    fn atomic_for_wgpu(&mut self, value: Value, inst: &Inst) -> Id {
        let mut operands = Vec::new();
        for &arg in self.module.args(value) {
            let id = self.id(arg);
            let is_plain = self.module.has(arg, flag::FIXED) || self.module.op(arg).is_pointer();
            operands.push(if is_plain {
                id
            } else {
                self.with_operands(Spv::CopyObject as u32, &[id], &[], self.module.ty(arg))
            });
        }
        self.with_operands(inst.imm, &operands, &[], inst.ty)
    }

    fn inline_constant(&mut self, value: Value, inst: &Inst) -> Id {
        let operands: Vec<Id> =
            self.module.args(value).iter().map(|&operand| self.id(operand)).collect();
        let (ty, id) = (self.ty(inst.ty), self.fresh());
        self.out.globals.put_result(inst.imm, ty, id, &operands);
        id
    }

    fn other_value(&mut self, value: Value, inst: &Inst) -> Id {
        let args = self.module.args(value);
        let op = match inst.op {
            Op::Unary => operators::unary(inst.imm, inst.ty),
            Op::Convert => {
                operators::conversion(self.module.ty(args[0]).element(), inst.ty.element())
            }
            Op::Bitcast => Spv::Bitcast,
            Op::Select => Spv::Select,
            Op::Construct => Spv::CompositeConstruct,
            Op::Index => Spv::VectorExtractDynamic,
            Op::ArrayLength => {
                let (operands, ty) =
                    ([self.descriptor_pointer(args[0]).0, 0], self.ty(TypeId::UINT));
                return self.instruction(Spv::ArrayLength, ty, &operands);
            }
            Op::Extended => {
                let set = self.module.inst(args[0]).imm;
                let head = [self.import(set, self.cx.names.text(Name(set))), inst.imm];
                return self.with_operands(Spv::ExtInst as u32, &head, &args[1..], inst.ty);
            }
            Op::Interpolate if inst.imm == 0 => {
                let vertex = self.id(args[1]);
                let at = self.locate(args[0], Some(vertex));
                return self.load(&at);
            }
            Op::Interpolate => {
                self.capability(spirv::Capability::InterpolationFunction);
                let head = [self.import(0, "GLSL.std.450"), inst.imm];
                return self.with_operands(Spv::ExtInst as u32, &head, args, inst.ty);
            }
            op => unreachable!("{op:?} does not outlast `specialize`"),
        };
        self.plain(op as u32, value, inst)
    }

    #[inline(always)]
    fn plain(&mut self, opcode: u32, value: Value, inst: &Inst) -> Id {
        self.with_operands(opcode, &[], self.module.args(value), inst.ty)
    }

    /// Returns 0 if the instruction has no result.
    pub(super) fn with_operands(
        &mut self,
        opcode: u32,
        head: &[u32],
        args: &[Value],
        ty: TypeId,
    ) -> Id {
        let (mut few, mut many) = ([0; 12], Vec::new());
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
        let (ty, id) = (self.ty(ty), self.fresh());
        self.function.code.put_result(opcode, ty, id, words);
        id
    }

    fn qualify(&mut self, value: Value, inst: &Inst, id: Id) {
        if inst.flags & flag::SPILLED != 0 {
            self.store_spill(value);
        }
        let products = Spv::VectorTimesScalar as u32..=Spv::Dot as u32;
        let is_arithmetic = matches!(inst.op, Op::Binary | Op::Unary | Op::Glsl)
            || (inst.op == Op::Spirv && products.contains(&inst.imm));
        let is_precise = inst.flags & flag::PRECISE != 0 || self.cx.options.ieee_strict;
        if is_precise && is_arithmetic && inst.ty.element().is_float() {
            self.decorate(id, Decoration::NoContraction, &[]);
        } else if inst.flags & flag::RELAXED != 0 && !self.for_wgpu {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
    }
}
