//! Folds SPIR-V's own instructions on constants, where the result is the same on every machine.

use spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::{Builder, Value, flag};
use crate::types::TypeId;
use crate::types::eval::{self, BinaryOp, UnaryOp};

impl Builder<'_, '_> {
    pub(super) fn fold_spirv(&mut self, op: Spv, ty: TypeId, args: &[Value]) -> Option<Value> {
        let &first = args.first()?;
        if !self.module.has(first, flag::CONSTANT)
            || !args.iter().all(|&arg| self.module.has(arg, flag::CONSTANT))
        {
            return None;
        }
        let bits = self.ty(first).is_numeric().then(|| self.ty(first).element().bits())?;
        match op {
            Spv::Any => self.reduce(BinaryOp::Or, first),
            Spv::All => self.reduce(BinaryOp::And, first),
            Spv::Dot => {
                let products = self.mul(first, args[1]);
                self.reduce(BinaryOp::Add, products)
            }
            Spv::BitCount => self
                .fold_lanes(ty, &|b, lane| Some(b.constant_lane(first, lane)?.count_ones() as u64)),
            Spv::BitReverse => self.fold_lanes(ty, &|b, lane| {
                Some(b.constant_lane(first, lane)?.reverse_bits() >> (64 - bits))
            }),
            _ => None,
        }
    }

    fn reduce(&mut self, op: BinaryOp, vector: Value) -> Option<Value> {
        self.parts(vector).into_iter().reduce(|so_far, lane| self.binary(op, so_far, lane))
    }

    pub(super) fn fold_glsl(&mut self, op: Glsl, ty: TypeId, args: &[Value]) -> Option<Value> {
        if !self.module.has(*args.first()?, flag::CONSTANT) || !(ty.is_scalar() || ty.is_vector()) {
            return None;
        }
        let scalar = ty.element();
        let less = |x, y| eval::binary(BinaryOp::Lt, scalar, x, y) == Some(1);
        let is_nan = |x| eval::binary(BinaryOp::Ne, scalar, x, x) == Some(1);
        let min = |x, y| if less(y, x) || is_nan(x) { y } else { x };
        let max = |x, y| if less(x, y) || is_nan(x) { y } else { x };
        let same_type = args.iter().all(|&arg| self.ty(arg) == ty);
        self.fold_lanes(ty, &|b, lane| {
            let arg = |index: usize| b.constant_lane(*args.get(index).filter(|_| same_type)?, lane);
            let float = |f: fn(f64) -> f64| {
                Some(f(eval::to_f64(scalar, arg(0)?)))
                    .filter(|x| !x.is_nan())
                    .map(|x| eval::from_f64(scalar, x))
            };
            match op {
                Glsl::FMin | Glsl::NMin | Glsl::SMin | Glsl::UMin => Some(min(arg(0)?, arg(1)?)),
                Glsl::FMax | Glsl::NMax | Glsl::SMax | Glsl::UMax => Some(max(arg(0)?, arg(1)?)),
                Glsl::FClamp | Glsl::NClamp | Glsl::SClamp | Glsl::UClamp => {
                    Some(min(max(arg(0)?, arg(1)?), arg(2)?))
                }
                Glsl::SAbs => Some(max(arg(0)?, eval::unary(UnaryOp::Negate, scalar, arg(0)?))),
                Glsl::FAbs => float(f64::abs),
                Glsl::Floor => float(f64::floor),
                Glsl::Ceil => float(f64::ceil),
                Glsl::Trunc => float(f64::trunc),
                Glsl::RoundEven => float(f64::round_ties_even),
                Glsl::Sqrt => float(f64::sqrt),
                _ => None,
            }
        })
    }
}
