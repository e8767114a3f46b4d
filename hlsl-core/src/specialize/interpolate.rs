//! `EvaluateAttribute*` and `GetAttributeAtVertex` take a value, but SPIR-V wants the input variable
//! that it came from. Once everything is inlined, that can be traced.

use super::Specializer;
use crate::ir::{Op, Value, flag};
use crate::types::eval::BinaryOp;

impl Specializer<'_, '_> {
    /// `operand` may be `NONE`. The result's first operand is a pointer to the input.
    pub(super) fn interpolate(&mut self, how: u32, value: Value, operand: Value) -> Value {
        let inst = *self.b.module.inst(value);
        let again =
            |s: &mut Self, index: u32| s.interpolate(how, s.b.module.arg(value, index), operand);
        match inst.op {
            _ if inst.flags & flag::CONSTANT != 0 => value,
            _ if !inst.ty.is_scalar() && !inst.ty.is_vector() => {
                let parts = self.b.parts(value);
                let parts: Vec<Value> =
                    parts.into_iter().map(|part| self.interpolate(how, part, operand)).collect();
                self.b.construct(inst.ty, &parts)
            }
            Op::Load if self.is_input(self.b.module.arg(value, 0)) => {
                self.interpolate_input(how, value, operand)
            }
            Op::Copy | Op::Precise => again(self, 0),
            Op::Extract if self.b.ty(self.b.module.arg(value, 0)).is_vector() => {
                let whole = again(self, 0);
                self.b.extract(whole, inst.imm)
            }
            Op::Index => {
                let whole = again(self, 0);
                self.b.index(whole, self.b.module.arg(value, 1))
            }
            Op::Lanes => {
                let lanes: Vec<_> = (0..inst.len)
                    .map(|lane| (again(self, lane), inst.imm >> (2 * lane) & 3))
                    .collect();
                self.b.gather(&lanes)
            }
            Op::Convert | Op::Bitcast => {
                let source = again(self, 0);
                self.b.merge(inst.op, 0, inst.ty, 0, &[source])
            }
            // A `bool` input arrives as a number.
            Op::Binary
                if inst.imm == BinaryOp::Ne as u32
                    && self.b.module.has(self.b.module.arg(value, 1), flag::CONSTANT) =>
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
        let root = self.b.module.inst(self.b.module.root(pointer));
        root.op == Op::Global
            && self.b.module.globals[root.imm as usize].class == spirv::StorageClass::Input
    }

    fn interpolate_input(&mut self, how: u32, load: Value, operand: Value) -> Value {
        let (pointer, ty) = (self.b.module.arg(load, 0), self.b.ty(load));
        // An integer is the same all over the primitive.
        if how != 0 && !ty.element().is_float() {
            return load;
        }
        self.b.append(
            Op::Interpolate,
            0,
            ty,
            how,
            &[pointer, operand][..if operand.is_none() { 1 } else { 2 }],
        )
    }
}
