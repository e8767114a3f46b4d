//! Unary and binary operators, and the usual arithmetic conversions.

use crate::base::limits;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, ExprKind};
use crate::sema::{Sema, report};
use crate::syntax::ast::NodeId;
use crate::types::eval::{self, BinaryOp, UnaryOp};
use crate::types::{Scalar, Type, TypeId};

/// The operation of a binary or compound assignment operator.
#[inline(always)]
pub fn binary_op(token: TokenKind) -> BinaryOp {
    use TokenKind::*;
    match token {
        Plus | PlusEqual => BinaryOp::Add,
        Minus | MinusEqual => BinaryOp::Sub,
        Star | StarEqual => BinaryOp::Mul,
        Slash | SlashEqual => BinaryOp::Div,
        Percent | PercentEqual => BinaryOp::Rem,
        Shl | ShlEqual => BinaryOp::Shl,
        Shr | ShrEqual => BinaryOp::Shr,
        Amp | AmpEqual | AmpAmp => BinaryOp::And,
        Pipe | PipeEqual | PipePipe => BinaryOp::Or,
        Caret | CaretEqual => BinaryOp::Xor,
        EqualEqual => BinaryOp::Eq,
        BangEqual => BinaryOp::Ne,
        Less => BinaryOp::Lt,
        LessEqual => BinaryOp::Le,
        Greater => BinaryOp::Gt,
        _ => BinaryOp::Ge,
    }
}

fn is_comparison(token: TokenKind) -> bool {
    use TokenKind::*;
    matches!(token, EqualEqual | BangEqual | Less | LessEqual | Greater | GreaterEqual)
}

/// Of two numeric types, the one whose shape they meet in.
#[inline(always)]
pub fn common_shape(a: TypeId, b: TypeId) -> Option<TypeId> {
    if b.is_scalar() || a.with_element(Scalar::Bool).0 == b.with_element(Scalar::Bool).0 {
        return Some(a);
    }
    if a.is_scalar() { Some(b) } else { common_composite(a, b) }
}

fn common_composite(a: TypeId, b: TypeId) -> Option<TypeId> {
    let is_line = |ty: TypeId| ty.rows() == 1 || ty.columns() == 1;
    let holds = |big: TypeId, small: TypeId| match big.is_matrix() && small.is_matrix() {
        true => small.rows() <= big.rows() && small.columns() <= big.columns(),
        false => {
            small.components() == big.components()
                || small.components() < big.components() && is_line(big) && is_line(small)
        }
    };
    match (a.components(), b.components()) {
        (_, 1) => Some(a),
        (1, _) => Some(b),
        _ if holds(b, a) => Some(a),
        _ => holds(a, b).then_some(b),
    }
}

impl Sema<'_, '_> {
    pub fn binary(&mut self, token: TokenKind, left: NodeId, right: NodeId, loc: Loc) -> ExprId {
        let left = self.expr(left);
        let right = self.expr(right);
        if self.type_of(left).is_numeric() && self.type_of(right).is_numeric() {
            return self.plain_binary(token, left, right, loc);
        }
        match self.binary_on_aggregates(token, left, right, loc) {
            Some(result) => result,
            None if matches!(token, TokenKind::Comma) => self.plain_binary(token, left, right, loc),
            None => self.binary_as_numbers(token, left, right, loc),
        }
    }

    #[inline(always)]
    fn plain_binary(&mut self, token: TokenKind, left: ExprId, right: ExprId, loc: Loc) -> ExprId {
        match token {
            TokenKind::Comma => {
                let first = self.discarded(left);
                self.push(ExprKind::Comma(first, right), self.type_of(right), loc)
            }
            TokenKind::AmpAmp | TokenKind::PipePipe => self.logical(token, left, right, loc),
            TokenKind::Amp | TokenKind::Pipe | TokenKind::Caret => {
                self.bitwise(binary_op(token), left, right, loc)
            }
            _ => self.arithmetic(binary_op(token), left, right, loc),
        }
    }

    /// On `bool`s the result is an `int`, but is computed without one.
    fn bitwise(&mut self, op: BinaryOp, left: ExprId, right: ExprId, loc: Loc) -> ExprId {
        let (Some(left), Some(right)) = (self.as_truth(left), self.as_truth(right)) else {
            return self.arithmetic(op, left, right, loc);
        };
        let result = self.arithmetic(op, left, right, loc);
        match self.type_of(result) {
            TypeId::ERROR => result,
            ty => self.change_type(result, ty.with_element(Scalar::I32)),
        }
    }

    /// The `bool`s that a value is, or that it is as `int`s.
    pub fn as_truth(&self, value: ExprId) -> Option<ExprId> {
        let expr = self.get(value);
        match expr.kind {
            _ if !expr.ty.is_numeric() => None,
            _ if expr.ty.element().is_bool() => Some(value),
            ExprKind::Convert(inner)
                if expr.ty.element() == Scalar::I32
                    && self.type_of(inner) == expr.ty.with_element(Scalar::Bool) =>
            {
                Some(inner)
            }
            _ => None,
        }
    }

    /// For operands that only stand for numbers, as enums do.
    fn binary_as_numbers(
        &mut self,
        token: TokenKind,
        left: ExprId,
        right: ExprId,
        loc: Loc,
    ) -> ExprId {
        use TokenKind::{AmpAmp, PipePipe, Shl, Shr};
        let a = self.type_of(left);
        let b = self.type_of(right);
        if !is_comparison(token) || a != b {
            self.check_enum_operands(left, right);
        }
        let (left, right) = match token {
            Shl | Shr | AmpAmp | PipePipe => (self.as_number(left), self.as_number(right)),
            _ => (self.number_beside(left, b), self.number_beside(right, a)),
        };
        let result = self.plain_binary(token, left, right, loc);
        if a == b && !is_comparison(token) { self.keep_enum(result, a) } else { result }
    }

    fn binary_on_aggregates(
        &mut self,
        token: TokenKind,
        left: ExprId,
        right: ExprId,
        loc: Loc,
    ) -> Option<ExprId> {
        let ty = self.type_of(left);
        if ty == TypeId::ERROR || self.type_of(right) == TypeId::ERROR {
            return Some(ExprId::ERROR);
        }
        self.overloaded_operator(token.spelling(), &[left, right], loc).or_else(|| {
            let types = &self.cx.types;
            let is_comparable = matches!(token, TokenKind::EqualEqual | TokenKind::BangEqual)
                && matches!(types.get(ty), Type::Struct(_) | Type::Array(_, 1..))
                && ty == self.type_of(right)
                && !types.has_handle(ty)
                && types.scalar_count(ty) <= limits::NESTING as u64
                && self.is_pure(left)
                && self.is_pure(right);
            let equal = is_comparable.then(|| self.all_equal(left, right, loc))?;
            let differ = ExprKind::Unary(UnaryOp::Not, equal);
            Some(if token == TokenKind::EqualEqual {
                equal
            } else {
                self.push(differ, TypeId::BOOL, loc)
            })
        })
    }

    /// glslang's `==` on structs and arrays.
    fn all_equal(&mut self, left: ExprId, right: ExprId, loc: Loc) -> ExprId {
        let ty = self.type_of(left);
        let count = match self.cx.types.get(ty) {
            Type::Vector(..) | Type::Matrix(..) | Type::Array(..) | Type::Struct(_) => {
                self.cx.types.part_count(ty)
            }
            _ => return self.push(ExprKind::Binary(BinaryOp::Eq, left, right), TypeId::BOOL, loc),
        };
        let count = if self.cx.types.scalar_count(ty) == 0 { 0 } else { count };
        let truth = self.push(ExprKind::Constant(1), TypeId::BOOL, loc);
        (0..count).fold(truth, |so_far, index| {
            let left = self.part_of(left, index);
            let right = self.part_of(right, index);
            let equal = self.all_equal(left, right, loc);
            self.push(ExprKind::Binary(BinaryOp::And, so_far, equal), TypeId::BOOL, loc)
        })
    }

    fn part_of(&mut self, whole: ExprId, index: u32) -> ExprId {
        let expr = self.get(whole);
        let ty = match self.cx.types.get(expr.ty) {
            Type::Array(element, _) => element,
            Type::Matrix(scalar, _, columns) => TypeId::vector(scalar, columns),
            Type::Vector(scalar, _) => TypeId::scalar(scalar),
            _ => {
                let ty = self.cx.types.fields(expr.ty)[index as usize].ty;
                return self.push(ExprKind::Field(whole, index), ty, expr.loc);
            }
        };
        let index = self.push(ExprKind::Constant(index as u64), TypeId::UINT, expr.loc);
        self.push(ExprKind::Index(whole, index), ty, expr.loc)
    }

    /// The element type that an operation is done in. `None` after an error.
    #[inline(always)]
    pub fn operation_scalar(
        &mut self,
        op: BinaryOp,
        left: TypeId,
        right: TypeId,
        loc: Loc,
    ) -> Option<Scalar> {
        use BinaryOp::*;
        if !left.is_numeric() || !right.is_numeric() {
            self.bad_operands(op.symbol(), left, right, loc);
            return None;
        }
        let a = left.element();
        let b = right.element();
        let scalar = match op {
            Shl | Shr | And | Or | Xor if a.is_float() || b.is_float() => {
                self.bad_operands(op.symbol(), left, right, loc);
                return None;
            }
            // A shift has the type of its left operand. A literal there has none to give.
            Shl | Shr if !a.is_literal() || b.is_literal() => a,
            Shl | Shr => self.literal_shift(b, loc),
            _ => a.meet(b),
        };
        Some(if scalar.is_bool() && !matches!(op, And | Or | Xor | Eq | Ne) {
            Scalar::I32
        } else {
            scalar
        })
    }

    /// The type of `1 << count`.
    #[cold]
    fn literal_shift(&mut self, count: Scalar, loc: Loc) -> Scalar {
        let scalar = if count == Scalar::U32 { count } else { Scalar::I32 };
        let message =
            format!("a literal has no type to shift in; this one becomes `{}`", scalar.name());
        self.warn(report::LITERAL_SHIFT, loc, message)
            .help("give the literal a suffix such as `u` or `ull`, or a cast");
        scalar
    }

    #[cold]
    pub fn bad_operands(&mut self, symbol: &str, left: TypeId, right: TypeId, loc: Loc) -> ExprId {
        if left == TypeId::ERROR || right == TypeId::ERROR {
            return ExprId::ERROR;
        }
        let message =
            format!("`{symbol}` cannot take `{}` and `{}`", self.show(left), self.show(right));
        let is_product = symbol == "*" && (left.is_matrix() || right.is_matrix());
        self.error(loc, message).help =
            is_product.then(|| "`*` works on each element; `mul` is the matrix product".to_owned());
        ExprId::ERROR
    }

    pub fn arithmetic(&mut self, op: BinaryOp, left: ExprId, right: ExprId, loc: Loc) -> ExprId {
        let a = self.type_of(left);
        let b = self.type_of(right);
        let Some(mut scalar) = self.operation_scalar(op, a, b, loc) else {
            return ExprId::ERROR;
        };
        let Some(shape) = common_shape(a, b) else {
            return self.bad_operands(op.symbol(), a, b, loc);
        };
        let is_comparison = op.is_comparison();
        let is_constant = |value| matches!(self.get(value).kind, ExprKind::Constant(_));
        if is_comparison && scalar.is_literal() && !(is_constant(left) && is_constant(right)) {
            scalar = self.default_scalar(left).max(self.default_scalar(right));
        }
        let ty = if shape.element() as u8 == scalar as u8 {
            shape
        } else {
            shape.with_element(scalar).as_built()
        };
        let left = self.convert_or_warn(left, ty, report::OPERAND_TRUNCATION);
        let right = self.convert_or_warn(right, ty, report::OPERAND_TRUNCATION);
        let result = if is_comparison { ty.with_element(Scalar::Bool) } else { ty };
        if let ExprKind::Constant(y) = self.get(right).kind {
            if matches!(op, BinaryOp::Shl | BinaryOp::Shr)
                && y >= scalar.bits() as u64
                && !self.is_in_instance()
            {
                let message = format!("the count of this shift is taken modulo {}", scalar.bits());
                self.warn(report::SHIFT_COUNT, loc, message);
            }
            if y == 0 && matches!(op, BinaryOp::Div | BinaryOp::Rem) && scalar.is_integer() {
                self.warn(report::DIVISION_BY_ZERO, loc, "this divides an integer by zero");
            } else if let ExprKind::Constant(x) = self.get(left).kind
                && let Some(bits) = eval::binary(op, scalar, x, y)
            {
                return self.push(ExprKind::Constant(bits), result, loc);
            }
        }
        self.push(ExprKind::Binary(op, left, right), result, loc)
    }

    /// The same value, but no place.
    pub fn as_value(&mut self, value: ExprId) -> ExprId {
        let expr = self.get(value);
        if let ExprKind::Constant(_) = expr.kind {
            return value;
        }
        let nothing = self.push(ExprKind::Constant(0), TypeId::BOOL, expr.loc);
        self.push(ExprKind::Comma(nothing, value), expr.ty, expr.loc)
    }

    pub fn prefix(&mut self, token: TokenKind, operand: NodeId, loc: Loc) -> ExprId {
        if matches!(token, TokenKind::PlusPlus | TokenKind::MinusMinus) {
            return self.step_by_one(token, operand, false, loc);
        }
        let value = self.expr(operand);
        let ty = self.type_of(value);
        if ty.is_numeric() {
            return self.unary(token, value, loc);
        }
        self.overloaded_operator(token.spelling(), &[value], loc).unwrap_or_else(|| {
            let number = self.operand(value);
            let result = self.unary(token, number, loc);
            self.keep_enum(result, ty)
        })
    }

    fn unary(&mut self, token: TokenKind, value: ExprId, loc: Loc) -> ExprId {
        let ty = self.type_of(value);
        if !ty.is_numeric() || matches!(token, TokenKind::Tilde) && ty.element().is_float() {
            let message = format!("`{}` cannot take `{}`", token.spelling(), self.show(ty));
            return if ty == TypeId::ERROR { ExprId::ERROR } else { self.fail(loc, message) };
        }
        let (op, scalar) = match (token, ty.element()) {
            (TokenKind::Bang, _) => (UnaryOp::Not, Scalar::Bool),
            (TokenKind::Tilde, Scalar::Bool) => (UnaryOp::Not, Scalar::I32),
            (TokenKind::Tilde, scalar) => (UnaryOp::Not, scalar),
            (_, Scalar::Bool) => (UnaryOp::Negate, Scalar::I32),
            (_, scalar) => (UnaryOp::Negate, scalar),
        };
        let ty = ty.with_element(scalar);
        let value = self.change_type(value, ty);
        match self.get(value).kind {
            _ if matches!(token, TokenKind::Plus) => self.as_value(value),
            ExprKind::Constant(bits) => {
                self.push(ExprKind::Constant(eval::unary(op, scalar, bits)), ty, loc)
            }
            _ => self.push(ExprKind::Unary(op, value), ty, loc),
        }
    }
}
