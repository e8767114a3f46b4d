//! The ids of fixed values.

use spirv::{Decoration, Op as Spv};

use super::{Emitter, Id, Key};
use crate::base::lists::CollectVec;

use crate::ir::{Op, SpecConstantId, Value};
use crate::target::{Feature, Workaround};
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
        let ty = self.ty(TypeId::scalar(scalar));
        let id = self.fresh();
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
        let ty = self.ty(ty);
        let id = self.fresh();
        self.out.globals.put_result(Spv::ConstantComposite as u32, ty, id, parts);
        id
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Id {
        if (ty.is_scalar() || ty.is_vector()) && ty.element().bits() != 16 {
            return self.splat_constant(ty, 0);
        }
        if let crate::types::Type::Spirv(_) = self.cx.types.get(ty) {
            return self.undefined(ty);
        }
        self.without_operands(Spv::ConstantNull, Key::Zero, ty)
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Id {
        self.without_operands(Spv::Undef, Key::Undefined, ty)
    }

    fn without_operands(&mut self, op: Spv, key: fn(Id) -> Key, ty: TypeId) -> Id {
        let ty = self.ty(ty);
        self.once(key(ty), &mut |e| {
            let id = e.fresh();
            e.out.globals.put_result(op as u32, ty, id, &[]);
            id
        })
    }

    /// Whether a fixed value can be declared outside functions. A composite with a
    /// specialisation constant in it is not.
    pub(super) fn is_declarable(&self, value: Value) -> bool {
        match self.module.op(value) {
            Op::Composite => self.module.args(value).iter().all(|&part| self.is_declarable(part)),
            Op::Constant(_) if self.target.works_around(Workaround::ComputeOddConstants) => {
                let scalar = self.module.ty(value).element();
                let bits = self.module.constant(value);
                !matches!(scalar, Scalar::I16 | Scalar::U16)
                    && eval::to_f64(scalar, bits.unwrap_or(0)).is_finite()
            }
            Op::Constant(_) | Op::Zero | Op::Undefined => true,
            _ => false,
        }
    }

    pub(super) fn fixed(&mut self, value: Value) -> Id {
        let inst = self.module.inst(value);
        let id = match inst.op {
            Op::Literal(word) => return word,
            Op::Constant(_) | Op::Composite if !self.is_declarable(value) => {
                return self.in_prologue(value);
            }
            Op::Constant(_) => {
                self.scalar_constant(inst.ty.element(), self.module.constant(value).unwrap_or(0))
            }
            Op::Composite => {
                let parts = self.module.args(value).iter().map(|&part| self.id(part)).collect_vec();
                self.composite_constant(inst.ty, &parts)
            }
            Op::String(text) => self.string(self.cx.names.text(text)),
            Op::SpecConstant(id) if self.hides_constants => {
                let id = self.spec_constant(id);
                return self.hidden(value, id);
            }
            Op::SpecConstant(id) => self.spec_constant(id),
            _ => self.zero(inst.ty),
        };
        self.ids[value.0 as usize] = id;
        id
    }

    /// The fixed value with this `id`, as it is read back from a variable at the start of the function.
    pub(super) fn hidden(&mut self, value: Value, id: Id) -> Id {
        const HIDDEN: u32 = 3;
        if let Some(&(loaded, _)) = self.function.copies.get(&(value, HIDDEN)) {
            return loaded;
        }
        let variable = self.new_local(self.module.ty(value), false);
        let ty = self.ty(self.module.ty(value));
        let loaded = self.fresh();
        self.function.prologue.put(Spv::Store, &[variable, id]);
        self.function.prologue.put_result(Spv::Load as u32, ty, loaded, &[variable]);
        self.function.copies.insert((value, HIDDEN), (loaded, 0));
        loaded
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
                let float = self.ty(TypeId::FLOAT);
                let id = self.fresh();
                self.function.prologue.put_result(Spv::Bitcast as u32, float, id, &[wide]);
                (Spv::FConvert, vec![id])
            }
            Some(bits) => (Spv::Bitcast, vec![self.uint(bits as u32)]),
            None => (
                Spv::CompositeConstruct,
                self.module.args(value).iter().map(|&part| self.id(part)).collect_vec(),
            ),
        };
        let ty = self.ty(ty);
        let id = self.fresh();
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

    pub(super) fn spec_constant(&mut self, id: SpecConstantId) -> Id {
        self.once(Key::SpecConstant(id.0), &mut |e| e.declare_spec_constant(id))
    }

    fn declare_spec_constant(&mut self, SpecConstantId(index): SpecConstantId) -> Id {
        let constant = &self.module.spec_constants[index as usize];
        let scalar = self.module.ty(constant.default).element();
        let bits = self.module.constant(constant.default);
        let first = self.once(Key::FirstWithSpecId(constant.id), &mut |_| index);
        if first != index {
            let twin = &self.module.spec_constants[first as usize];
            let [first, second] =
                [twin, constant].map(|constant| self.cx.names.text(constant.name));
            let clash = format!("`{first}` and `{second}` share {}", constant.id);
            if let Some(message) = self.target.refusal(Feature::SharedSpecIds, &clash) {
                self.error(message);
            }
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
