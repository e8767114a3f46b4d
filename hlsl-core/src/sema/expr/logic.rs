//! `&&`, `||` and `?:`, whose meaning changed with HLSL 2021.

use super::literal::is_literal;
use super::operator::{binary_op, common_shape};
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, ExprKind};
use crate::sema::{Sema, report};
use crate::syntax::ast::NodeId;
use crate::types::eval::BinaryOp;
use crate::types::{Scalar, TypeId};

impl Sema<'_, '_> {
    pub fn logical(&mut self, token: TokenKind, left: ExprId, right: ExprId, loc: Loc) -> ExprId {
        let a = self.type_of(left);
        let b = self.type_of(right);
        let op = binary_op(token);
        let shape = if a.is_numeric() && b.is_numeric() { common_shape(a, b) } else { None };
        let Some(shape) = shape else { return self.bad_operands(token.spelling(), a, b, loc) };
        let is_and = matches!(op, BinaryOp::And);
        if self.is_legacy() {
            let ty = shape.with_element(Scalar::Bool);
            let left = self.convert_or_warn(left, ty, report::OPERAND_TRUNCATION);
            let right = self.convert_or_warn(right, ty, report::OPERAND_TRUNCATION);
            return self.arithmetic(op, left, right, loc);
        }
        if shape.components() > 1 {
            let function = if is_and { "and" } else { "or" };
            self.error(loc, format!("since HLSL 2021, `{}` takes only scalars", token.spelling()))
                .help(format!("use `{function}(a, b)`, or the option `-HV 2018`"));
            return ExprId::ERROR;
        }
        let left = self.convert(left, TypeId::BOOL);
        let right = self.convert(right, TypeId::BOOL);
        if let ExprKind::Constant(holds) = self.get(left).kind {
            return if (holds != 0) == is_and { self.as_value(right) } else { left };
        }
        let decided = self.push(ExprKind::Constant(!is_and as u64), TypeId::BOOL, loc);
        let (then, otherwise) = if is_and { (right, decided) } else { (decided, right) };
        self.push(ExprKind::Conditional(left, then, otherwise), TypeId::BOOL, loc)
    }

    pub fn conditional(
        &mut self,
        test: NodeId,
        then: NodeId,
        otherwise: NodeId,
        loc: Loc,
    ) -> ExprId {
        let test = self.expr(test);
        let then = self.expr(then);
        let otherwise = self.expr(otherwise);
        let test = self.operand(test);
        let test_type = self.type_of(test);
        let Some(mut ty) = self.common_type(then, otherwise, loc) else { return ExprId::ERROR };
        let mut test_shape = TypeId::BOOL;
        if test_type.is_numeric() && test_type.components() > 1 {
            if !self.is_legacy() {
                self.error(loc, "since HLSL 2021, the condition of `?:` must be a scalar")
                    .help("use `select(condition, a, b)`, or the option `-HV 2018`");
                return ExprId::ERROR;
            }
            let Some(shape) = ty.is_numeric().then(|| common_shape(ty, test_type)).flatten() else {
                return self.bad_operands("?:", test_type, ty, loc);
            };
            ty = shape.with_element(ty.element());
            test_shape = shape.with_element(Scalar::Bool);
        }
        let mut convert = |value, ty| self.convert_or_warn(value, ty, report::OPERAND_TRUNCATION);
        let test = convert(test, test_shape);
        let then = convert(then, ty);
        let otherwise = convert(otherwise, ty);
        let kind = match (self.get(test).kind, self.get(then).kind, self.get(otherwise).kind) {
            (ExprKind::Error, ..) | (_, ExprKind::Error, _) | (.., ExprKind::Error) => {
                return ExprId::ERROR;
            }
            (ExprKind::Constant(holds), ExprKind::Constant(_), ExprKind::Constant(_)) => {
                return if holds != 0 { then } else { otherwise };
            }
            _ if self.is_legacy() && ty.is_numeric() => ExprKind::Select(test, then, otherwise),
            _ => ExprKind::Conditional(test, then, otherwise),
        };
        self.push(kind, ty, loc)
    }

    /// The type of a `?:` with these two sides. `None` after an error.
    fn common_type(&mut self, left: ExprId, right: ExprId, loc: Loc) -> Option<TypeId> {
        let a = self.type_of(left);
        let b = self.type_of(right);
        if a.0 == b.0 {
            return (a != TypeId::ERROR).then_some(a.as_built());
        }
        let number = |ty: TypeId, other| match ty.is_numeric() {
            true => Some(ty),
            false => self.yielded_type(ty, other).or(self.scalar_of(ty).map(TypeId::scalar)),
        };
        let common = match (number(a, b), number(b, a)) {
            (Some(a), Some(b)) => common_shape(a, b)
                .map(|shape| shape.with_element(a.element().meet(b.element())).as_built()),
            _ if a == TypeId::ERROR || b == TypeId::ERROR => return None,
            _ if self.conversion_cost(b, a).is_some() && !is_literal(a) => Some(a),
            _ => self.conversion_cost(a, b).filter(|_| !is_literal(b)).map(|_| b),
        };
        if common.is_none() {
            self.bad_operands("?:", a, b, loc);
        }
        common
    }
}
