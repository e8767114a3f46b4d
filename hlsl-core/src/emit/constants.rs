//! The ids of fixed values.

use spirv::{Decoration, Op as Spv};

use super::{Emitter, Id, Key};
use crate::base::intern::Name;
use crate::ir::{Op, Value};
use crate::types::{Scalar, TypeId, eval};

impl Emitter<'_> {
    pub(super) fn uint(&mut self, value: u32) -> Id {
        self.scalar_constant(Scalar::U32, value as u64)
    }

    pub(super) fn scalar_constant(&mut self, scalar: Scalar, bits: u64) -> Id {
        let key = Key::Scalar(scalar, bits);
        self.once(key, &mut |e| {
            e.declare_scalar(scalar, bits, [Spv::Constant, Spv::ConstantFalse, Spv::ConstantTrue])
        })
    }

    /// `ops` are for a number, for false and for true.
    fn declare_scalar(&mut self, scalar: Scalar, bits: u64, ops: [Spv; 3]) -> Id {
        let (ty, id) = (self.ty(TypeId::scalar(scalar)), self.fresh());
        let words = literal_words(scalar, bits);
        match scalar {
            Scalar::Bool => self.out.globals.put_result(ops[1 + bits as usize] as u32, ty, id, &[]),
            _ => self.out.globals.put_result(
                ops[0] as u32,
                ty,
                id,
                &words[..scalar.bits().div_ceil(32) as usize],
            ),
        }
        id
    }

    /// A scalar or vector with the same bits in each lane.
    pub(super) fn splat_constant(&mut self, ty: TypeId, bits: u64) -> Id {
        let lane = self.scalar_constant(ty.element(), bits);
        if ty.is_scalar() {
            return lane;
        }
        self.once(Key::Splat(ty, lane), &mut |e| {
            e.composite_constant(ty, &[lane; 4][..ty.columns() as usize])
        })
    }

    fn composite_constant(&mut self, ty: TypeId, parts: &[Id]) -> Id {
        let (ty, id) = (self.ty(ty), self.fresh());
        self.out.globals.put_result(Spv::ConstantComposite as u32, ty, id, parts);
        id
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Id {
        if (ty.is_scalar() || ty.is_vector()) && ty.element().bits() != 16 {
            return self.splat_constant(ty, 0);
        }
        let is_opaque = matches!(self.cx.types.get(ty), crate::types::Type::Spirv(_));
        let (ty, op) = (self.ty(ty), if is_opaque { Spv::Undef } else { Spv::ConstantNull });
        self.once(Key::Zero(ty), &mut |e| {
            let id = e.fresh();
            e.out.globals.put_result(op as u32, ty, id, &[]);
            id
        })
    }

    /// Whether a fixed value can be declared outside functions. wgpu takes no specialisation
    /// constant within a composite, no 16-bit integer, and no float that is not finite.
    pub(super) fn is_declarable(&self, value: Value) -> bool {
        match self.module.op(value) {
            Op::Composite => self.module.args(value).iter().all(|&part| self.is_declarable(part)),
            Op::Constant if self.for_wgpu => {
                let (scalar, bits) = (self.module.ty(value).element(), self.module.constant(value));
                !matches!(scalar, Scalar::I16 | Scalar::U16)
                    && eval::to_f64(scalar, bits.unwrap_or(0)).is_finite()
            }
            Op::Constant | Op::Zero | Op::Undefined => true,
            _ => false,
        }
    }

    pub(super) fn fixed(&mut self, value: Value) -> Id {
        let inst = self.module.inst(value);
        let id = match inst.op {
            Op::Literal => return inst.imm,
            Op::Constant | Op::Composite if !self.is_declarable(value) => {
                return self.in_prologue(value);
            }
            Op::Constant => {
                self.scalar_constant(inst.ty.element(), self.module.constant(value).unwrap_or(0))
            }
            Op::Composite => {
                let parts: Vec<Id> =
                    self.module.args(value).iter().map(|&part| self.id(part)).collect();
                self.composite_constant(inst.ty, &parts)
            }
            Op::String => self.string(self.cx.names.text(Name(inst.imm))),
            Op::SpecConstant => self.spec_constant(inst.imm),
            _ => self.zero(inst.ty),
        };
        self.ids[value.0 as usize] = id;
        id
    }

    /// Computes a fixed value once, at the start of the function.
    fn in_prologue(&mut self, value: Value) -> Id {
        if let Some(&(id, _)) = self.function.copies.get(&(value, 0)) {
            return id;
        }
        let ty = self.module.ty(value);
        let (op, operands) = match self.module.constant(value) {
            Some(bits) if ty.element().is_integer() => {
                let wide = Scalar::integer(32, ty.element().is_signed());
                let op = super::operators::conversion(wide, ty.element());
                (op, vec![self.scalar_constant(wide, eval::convert(ty.element(), wide, bits))])
            }
            Some(bits) if ty.element() != Scalar::F32 => {
                let wide = self.uint(eval::convert(ty.element(), Scalar::F32, bits) as u32);
                let (float, id) = (self.ty(TypeId::FLOAT), self.fresh());
                self.function.prologue.put_result(Spv::Bitcast as u32, float, id, &[wide]);
                (Spv::FConvert, vec![id])
            }
            Some(bits) => (Spv::Bitcast, vec![self.uint(bits as u32)]),
            None => (
                Spv::CompositeConstruct,
                self.module.args(value).iter().map(|&part| self.id(part)).collect(),
            ),
        };
        let (ty, id) = (self.ty(ty), self.fresh());
        self.function.prologue.put_result(op as u32, ty, id, &operands);
        self.function.copies.insert((value, 0), (id, 0));
        id
    }

    /// Each is a `bool`, which takes any value and needs no capability.
    pub(super) fn unread_spec_constants(&mut self) {
        for &spec_id in &self.module.unread_spec_ids {
            let ty = self.ty(TypeId::BOOL);
            let id = self.fresh();
            self.out.globals.put_result(Spv::SpecConstantFalse as u32, ty, id, &[]);
            self.decorate(id, Decoration::SpecId, &[spec_id]);
        }
    }

    fn spec_constant(&mut self, index: u32) -> Id {
        let constant = &self.module.spec_constants[index as usize];
        let (scalar, bits) =
            (self.module.ty(constant.default).element(), self.module.constant(constant.default));
        let first = self.once(Key::FirstWithSpecId(constant.id), &mut |_| index);
        if self.for_wgpu && first != index {
            let twin = &self.module.spec_constants[first as usize];
            let [first, second] =
                [twin, constant].map(|constant| self.cx.names.text(constant.name));
            self.error(format!(
                "wgpu needs each `constant_id` to be unique, and `{first}` and `{second}` share {}",
                constant.id
            ));
        }
        let id = self.declare_scalar(
            scalar,
            bits.unwrap_or(0),
            [Spv::SpecConstant, Spv::SpecConstantFalse, Spv::SpecConstantTrue],
        );
        self.decorate(id, Decoration::SpecId, &[constant.id]);
        self.name(id, self.cx.names.text(constant.name));
        id
    }
}

/// The low and high words of a number. A narrow signed one is sign-extended.
pub(super) fn literal_words(scalar: Scalar, bits: u64) -> [u32; 2] {
    let bits = if scalar.is_signed() { eval::to_i64(scalar, bits) as u64 } else { bits };
    [bits as u32, (bits >> 32) as u32]
}
