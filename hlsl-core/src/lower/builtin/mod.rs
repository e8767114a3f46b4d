//! Intrinsics and the methods of built-in objects.

use super::Lowerer;
use crate::builtins::Builtin;
use crate::hir::{self, Expr, ExprId};
use crate::ir::Value;

/// Evaluates `args` in order and performs the operation. Returns `Value::NONE` for `void`.
pub(super) fn call(l: &mut Lowerer, _builtin: Builtin, _args: &[ExprId], expr: &Expr) -> Value {
    l.b.fail(expr.ty, "intrinsics are not implemented")
}

/// Whether a call can be skipped if its result is unused.
pub(super) fn is_pure(_builtin: Builtin) -> bool {
    false
}

/// A call to a function with `[[vk::ext_instruction]]`.
pub(super) fn inline_instruction(
    l: &mut Lowerer,
    _function: &hir::Function,
    _args: &[ExprId],
    expr: &Expr,
) -> Value {
    l.b.fail(expr.ty, "inline SPIR-V is not implemented")
}

/// `image[position]`, as the image's element type. `level` is from `.mips` or `.sample`.
pub(super) fn read_texel(
    l: &mut Lowerer,
    image: Value,
    _position: Value,
    _level: Option<Value>,
) -> Value {
    l.b.fail(l.b.ty(image), "images are not implemented")
}

pub(super) fn write_texel(
    l: &mut Lowerer,
    image: Value,
    _position: Value,
    _level: Option<Value>,
    _value: Value,
) {
    l.b.fail(l.b.ty(image), "images are not implemented");
}
