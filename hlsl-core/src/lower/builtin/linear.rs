//! The functions of whole vectors and matrices.
//!
//! A row of HLSL is a column of SPIR-V, so the operands of a matrix product change sides. SPIR-V
//! has matrices only of floats.

use spirv::GlslStd450Op as Glsl;

use super::math::{self, glsl};
use super::{Call, Lowerer, reduce};
use crate::base::lists::CollectVec;
use crate::builtins::operation::Linear;
use crate::ir::{Builder, Intrinsic, Value};
use crate::types::TypeId;
use crate::types::eval::BinaryOp::{self, *};

pub(super) fn lower(l: &mut Lowerer, op: Linear, call: &Call) -> Value {
    let [x, y, z, ..] = call.values;
    let b = &mut l.b;
    match op {
        Linear::Ext(op) if b.ty(x).is_scalar() => on_scalars(b, op, call.operands()),
        Linear::Ext(op) => b.math(op, call.ty, call.operands()),
        Linear::All => all(b, x),
        Linear::Any => any(b, x),
        Linear::Dot => dot(b, x, y),
        Linear::Mul => {
            let left = l.hir.expr(call.args[0]).ty;
            let right = l.hir.expr(call.args[1]).ty;
            if left.is_scalar() || right.is_scalar() {
                return scale(b, x, y, call.ty);
            }
            let columns = if right.is_matrix() { right.columns() } else { 1 };
            product(b, x, y, [left.rows(), left.columns(), columns])
        }
        Linear::Transpose => transpose(b, x),
        Linear::Determinant if b.ty(x).is_scalar() => x,
        Linear::Determinant => b.math(Glsl::Determinant, call.ty, &[x]),
        Linear::Dst => {
            let one = b.number(TypeId::scalar(call.ty.element()), 1.0);
            let product = b.mul(x, y);
            b.gather(&[(one, 0), (product, 1), (x, 2), (y, 3)])
        }
        Linear::Lit => lit(b, x, y, z),
    }
}

/// WGSL has the geometric functions only for vectors.
fn on_scalars(b: &mut Builder, op: Glsl, args: &[Value]) -> Value {
    match op {
        Glsl::Length => math::abs(b, args[0]),
        Glsl::Distance => {
            let difference = b.sub(args[0], args[1]);
            math::abs(b, difference)
        }
        Glsl::Normalize => glsl(b, Glsl::FSign, args),
        _ => {
            let zero = b.zero(b.ty(args[0]));
            let mut widened = args.to_vec();
            let vectors = if op == Glsl::Refract { 2 } else { args.len() };
            for arg in &mut widened[..vectors] {
                *arg = b.gather(&[(*arg, 0), (zero, 0)]);
            }
            let result = glsl(b, op, &widened);
            b.extract(result, 0)
        }
    }
}

pub(super) fn any(b: &mut Builder, conditions: Value) -> Value {
    test(b, Or, Intrinsic::Any, conditions)
}

pub(super) fn all(b: &mut Builder, conditions: Value) -> Value {
    test(b, And, Intrinsic::All, conditions)
}

fn test(b: &mut Builder, join: BinaryOp, op: Intrinsic, mut conditions: Value) -> Value {
    if b.ty(conditions).is_matrix() {
        conditions = reduce(b, join, conditions);
    }
    if b.ty(conditions).is_scalar() {
        return conditions;
    }
    b.intrinsic(op, TypeId::BOOL, &[conditions])
}

pub(super) fn dot(b: &mut Builder, x: Value, y: Value) -> Value {
    let ty = b.ty(x);
    if ty.is_vector() && ty.element().is_float() {
        return b.intrinsic(Intrinsic::Dot, TypeId::scalar(ty.element()), &[x, y]);
    }
    let products = b.mul(x, y);
    reduce(b, Add, products)
}

fn scale(b: &mut Builder, x: Value, y: Value, ty: TypeId) -> Value {
    if !ty.is_matrix() || !ty.element().is_float() {
        return b.mul(x, y);
    }
    let operands = if b.ty(x).is_matrix() { [x, y] } else { [y, x] };
    b.intrinsic(Intrinsic::MatrixTimesScalar, ty, &operands)
}

/// Of a `rows` by `inner` matrix and an `inner` by `columns` one. Any of the three may be 1.
fn product(b: &mut Builder, x: Value, y: Value, [rows, inner, columns]: [u32; 3]) -> Value {
    let scalar = b.ty(x).element();
    let ty = b.machine(TypeId::matrix(scalar, rows, columns));
    if scalar.is_float() && inner > 1 && !ty.is_scalar() {
        let op = match (rows, columns) {
            (1, _) => Intrinsic::MatrixTimesVector,
            (_, 1) => Intrinsic::VectorTimesMatrix,
            _ => Intrinsic::MatrixTimesMatrix,
        };
        return b.intrinsic(op, ty, &[y, x]);
    }
    let mut row_times = |b: &mut Builder, index| {
        let row = if rows == 1 { x } else { b.extract(x, index) };
        if columns == 1 {
            return dot(b, row, y);
        }
        if inner == 1 {
            return b.mul(row, y);
        }
        let terms = b.map_parts(b.ty(y), &mut |b, k| {
            let weight = b.extract(row, k);
            let other = b.extract(y, k);
            b.mul(weight, other)
        });
        reduce(b, Add, terms)
    };
    if rows == 1 { row_times(b, 0) } else { b.map_parts(ty, &mut row_times) }
}

pub fn transpose(b: &mut Builder, x: Value) -> Value {
    let source = b.ty(x);
    if !source.is_matrix() {
        return x;
    }
    let ty = TypeId::matrix(source.element(), source.columns(), source.rows());
    if ty.element().is_float() {
        return b.intrinsic(Intrinsic::Transpose, ty, &[x]);
    }
    let rows = b.parts(x);
    b.map_parts(ty, &mut |b, column| b.gather(&rows.iter().map(|&row| (row, column)).collect_vec()))
}

fn lit(b: &mut Builder, diffuse: Value, specular: Value, power: Value) -> Value {
    let zero = b.zero(b.ty(diffuse));
    let one = b.number(b.ty(diffuse), 1.0);
    let least = math::min(b, diffuse, specular);
    let is_dark = b.binary(Lt, least, zero);
    let highlight = glsl(b, Glsl::Pow, &[specular, power]);
    let lanes = [one, math::max(b, diffuse, zero), b.select(is_dark, zero, highlight), one];
    b.gather(&lanes.map(|lane| (lane, 0)))
}
