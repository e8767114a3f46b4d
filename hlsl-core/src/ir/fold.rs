//! Folds functions of constants.

use spirv::GlslStd450Op;

use super::{Builder, Intrinsic, Value, flag};
use crate::builtins::fold_extended;
use crate::types::TypeId;
use crate::types::eval::BinaryOp;

impl Builder<'_, '_> {
    pub(super) fn fold_intrinsic(
        &mut self,
        op: Intrinsic,
        ty: TypeId,
        args: &[Value],
    ) -> Option<Value> {
        let &first = args.first()?;
        if !self.module.has(first, flag::CONSTANT)
            || !args.iter().all(|&arg| self.module.has(arg, flag::CONSTANT))
        {
            return None;
        }
        let bits = self.ty(first).is_numeric().then(|| self.ty(first).element().bits())?;
        match op {
            Intrinsic::Any => self.reduce(BinaryOp::Or, first),
            Intrinsic::All => self.reduce(BinaryOp::And, first),
            Intrinsic::Dot => {
                let products = self.mul(first, args[1]);
                self.reduce(BinaryOp::Add, products)
            }
            Intrinsic::VectorTimesMatrix => Some(self.map_parts(ty, &mut |b, index| {
                let row = b.extract(args[1], index);
                b.intrinsic(Intrinsic::Dot, TypeId::scalar(ty.element()), &[first, row])
            })),
            Intrinsic::MatrixTimesVector => {
                let terms = self.map_parts(self.ty(first), &mut |b, index| {
                    let row = b.extract(first, index);
                    let weight = b.extract(args[1], index);
                    b.mul(row, weight)
                });
                self.reduce(BinaryOp::Add, terms)
            }
            Intrinsic::BitCount => self
                .fold_lanes(ty, &|b, lane| Some(b.constant_lane(first, lane)?.count_ones() as u64)),
            Intrinsic::BitReverse => self.fold_lanes(ty, &|b, lane| {
                Some(b.constant_lane(first, lane)?.reverse_bits() >> (64 - bits))
            }),
            _ => None,
        }
    }

    fn reduce(&mut self, op: BinaryOp, whole: Value) -> Option<Value> {
        self.parts(whole).into_iter().reduce(|so_far, lane| self.binary(op, so_far, lane))
    }

    pub(super) fn fold_math(
        &mut self,
        op: GlslStd450Op,
        ty: TypeId,
        args: &[Value],
    ) -> Option<Value> {
        if !self.module.has(*args.first()?, flag::CONSTANT) || !(ty.is_scalar() || ty.is_vector()) {
            return None;
        }
        if args.len() > 3 || args.iter().any(|&arg| self.ty(arg) != ty) {
            return None;
        }
        self.fold_lanes(ty, &|b, lane| {
            let mut values = [0; 3];
            for (value, &arg) in values.iter_mut().zip(args) {
                *value = b.constant_lane(arg, lane)?;
            }
            fold_extended(op, ty.element(), values)
        })
    }
}
