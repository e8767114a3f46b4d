//! `EvaluateAttribute*` and `GetAttributeAtVertex` take a value, but SPIR-V wants the input variable
//! that it came from. Once everything is inlined, that can be traced.

use super::Specializer;
use crate::base::lists::CollectVec;
use crate::ir::{Interpolation, Op, Value, flag};
use crate::types::eval::BinaryOp;

impl Specializer<'_, '_> {
    /// `operand` may be `NONE`. The result's first operand is a pointer to the input.
    pub(super) fn interpolate(
        &mut self,
        how: Interpolation,
        value: Value,
        operand: Value,
    ) -> Value {
        let inst = *self.b.module.inst(value);
        let again =
            |s: &mut Self, index: u32| s.interpolate(how, s.b.module.arg(value, index), operand);
        match inst.op {
            _ if inst.flags & flag::CONSTANT != 0 => value,
            _ if !inst.ty.is_scalar() && !inst.ty.is_vector() => {
                let parts = self.b.parts(value);
                let parts = parts
                    .into_iter()
                    .map(|part| self.interpolate(how, part, operand))
                    .collect_vec();
                self.b.construct(inst.ty, &parts)
            }
            Op::Load if self.is_input(self.b.module.arg(value, 0)) => {
                self.interpolate_input(how, value, operand)
            }
            Op::Copy | Op::Precise => again(self, 0),
            Op::Extract(lane) if self.b.ty(self.b.module.arg(value, 0)).is_vector() => {
                let whole = again(self, 0);
                self.b.extract(whole, lane)
            }
            Op::Index => {
                let whole = again(self, 0);
                self.b.index(whole, self.b.module.arg(value, 1))
            }
            Op::Lanes(picks) => {
                let lanes =
                    (0..inst.len).map(|lane| (again(self, lane), picks.lane(lane))).collect_vec();
                self.b.gather(&lanes)
            }
            Op::Convert | Op::Bitcast => {
                let source = again(self, 0);
                self.b.numbered(inst.op, 0, inst.ty, &[source])
            }
            // A `bool` input arrives as a number.
            Op::Binary(BinaryOp::Ne)
                if self.b.module.has(self.b.module.arg(value, 1), flag::CONSTANT) =>
            {
                let source = again(self, 0);
                self.b.binary(BinaryOp::Ne, source, self.b.module.arg(value, 1))
            }
            _ => {
                self.b.fail(inst.ty, "the argument must be an unchanged input of the pixel shader")
            }
        }
    }

    fn is_input(&self, pointer: Value) -> bool {
        let module = &*self.b.module;
        module.global_of(pointer).is_some_and(|id| module[id].class == spirv::StorageClass::Input)
    }

    fn interpolate_input(&mut self, how: Interpolation, load: Value, operand: Value) -> Value {
        let pointer = self.b.module.arg(load, 0);
        let ty = self.b.ty(load);
        // An integer is the same all over the primitive.
        if how != Interpolation::Vertex && !ty.element().is_float() {
            return load;
        }
        self.b.append(
            Op::Interpolate(how),
            0,
            ty,
            &[pointer, operand][..if operand.is_none() { 1 } else { 2 }],
        )
    }
}
