//! Literals, and the types that they take from where they are used.
//!
//! Before HLSL 202x an unsuffixed number has a literal type, and so has whatever is computed from
//! such numbers alone. No such node is shared, so a conversion changes its type in place.

use crate::base::intern::Name;
use crate::base::options::HlslVersion;
use crate::base::source::Loc;
use crate::hir::{ExprId, ExprKind};
use crate::sema::{Sema, report};
use crate::syntax::Host;
use crate::syntax::literal::{self, FloatSuffix, Number};
use crate::types::{Scalar, TypeId, eval};

#[derive(Clone, Copy)]
pub struct Literal {
    scalar: Scalar,
    bits: u64,
    /// Whether its suffix gives it a type that cannot hold it.
    is_cut: bool,
    swizzle: Name,
}

#[inline(always)]
pub fn is_literal(ty: TypeId) -> bool {
    ty.is_numeric() && ty.element().is_literal()
}

impl Sema<'_, '_> {
    pub fn number(&mut self, text: Name, loc: Loc) -> ExprId {
        let literal = match self.spellings.numbers.get(0, text.0) {
            Some(literal) => literal,
            None => match self.read_number(text) {
                Ok(literal) => self.spellings.numbers.insert(0, text.0, literal),
                Err(message) => return self.fail(loc, message),
            },
        };
        if literal.is_cut {
            let message =
                format!("`{}` does not fit in `{}`", self.text(text), literal.scalar.name());
            self.warn(report::LITERAL_CONVERSION, loc, message)
                .help("a 64-bit number ends in `ll` or `ull`");
        }
        let value =
            self.push(ExprKind::Constant(literal.bits), TypeId::scalar(literal.scalar), loc);
        match literal.swizzle {
            Name::EMPTY => value,
            swizzles => {
                let text = self.text(swizzles).to_owned();
                text.split('.').fold(value, |value, swizzle| {
                    let swizzle = self.intern(swizzle);
                    self.member(value, swizzle, loc)
                })
            }
        }
    }

    fn read_number(&mut self, text: Name) -> Result<Literal, String> {
        let (number, swizzle) = literal::number(self.text(text))?;
        let swizzle = match swizzle {
            "" => Name::EMPTY,
            _ => self.intern(&String::from(swizzle)),
        };
        let is_c = self.version == HlslVersion::V202x;
        let (scalar, bits) = match number {
            Number::Float(value, suffix) => {
                let scalar = match suffix {
                    FloatSuffix::None if !is_c => Scalar::LiteralFloat,
                    FloatSuffix::None | FloatSuffix::Float => Scalar::F32,
                    FloatSuffix::Half if self.cx.options.enable_16bit_types => Scalar::F16,
                    FloatSuffix::Half if is_c => Scalar::Half,
                    FloatSuffix::Half => Scalar::F32,
                    FloatSuffix::Double => Scalar::F64,
                };
                (scalar, eval::from_f64(scalar, value))
            }
            Number::Integer { value, decimal, unsigned, longs } => {
                let scalar = match value {
                    // Before HLSL 202x the suffix alone decides, and a `long` is an `int`: signed
                    // only in decimal, which `0` is not.
                    _ if !is_c && longs == 2 => Scalar::integer(64, !unsigned),
                    _ if !is_c && (unsigned || longs == 1) => {
                        Scalar::integer(32, decimal && value != 0 && !unsigned)
                    }
                    _ if value > i64::MAX as u64 => Scalar::U64,
                    _ if longs > 0 => Scalar::integer(64, !unsigned),
                    _ if !is_c => Scalar::LiteralInt,
                    ..=0x7FFF_FFFF => Scalar::integer(32, !unsigned),
                    ..=0xFFFF_FFFF if unsigned || !decimal => Scalar::U32,
                    _ => Scalar::integer(64, !unsigned),
                };
                (scalar, value)
            }
        };
        let kept = eval::wrap(scalar, bits);
        Ok(Literal { scalar, bits: kept, is_cut: kept != bits, swizzle })
    }

    pub fn character(&mut self, spelling: Name, loc: Loc) -> ExprId {
        let text = literal::unquote(self.text(spelling));
        if text.is_empty() || text.chars().count() > 4 || text.chars().any(|c| c as u32 > 0xFF) {
            return self.fail(loc, "a character literal must hold one to four ASCII characters");
        }
        let code = text.chars().fold(0, |code, character| code << 8 | character as u64);
        let is_c = self.version == HlslVersion::V202x;
        let ty = if is_c { TypeId::INT } else { TypeId::scalar(Scalar::LiteralInt) };
        self.push(ExprKind::Constant(code), ty, loc)
    }

    /// The type of a literal expression where nothing asks for another: `float`, or the first of
    /// `int`, `uint` and `int64_t` that holds its numbers.
    pub fn default_scalar(&self, value: ExprId) -> Scalar {
        if self.type_of(value).element().is_float() {
            return Scalar::F32;
        }
        match self.literal_range(value) {
            (-0x8000_0000.., ..=0x7FFF_FFFF) => Scalar::I32,
            (0.., ..=0xFFFF_FFFF) => Scalar::U32,
            _ => Scalar::I64,
        }
    }

    pub(super) fn literal_range(&self, value: ExprId) -> (i64, i64) {
        match self.get(value).kind {
            ExprKind::Constant(bits) => (bits as i64, bits as i64),
            ExprKind::Conditional(_, a, b)
            | ExprKind::Select(_, a, b)
            | ExprKind::Binary(_, a, b) => {
                let a = self.literal_range(a);
                let b = self.literal_range(b);
                (a.0.min(b.0), a.1.max(b.1))
            }
            ExprKind::Comma(_, inner)
            | ExprKind::Unary(_, inner)
            | ExprKind::Convert(inner)
            | ExprKind::Index(inner, _)
            | ExprKind::Swizzle { base: inner, .. } => self.literal_range(inner),
            _ => (0, 0),
        }
    }

    /// Gives a literal expression the element type `to`.
    pub fn settle(&mut self, value: ExprId, to: Scalar) -> ExprId {
        self.retype(value, to, false)
    }

    /// `is_exact` says that arithmetic, too, is to be done in `to`.
    fn retype(&mut self, id: ExprId, to: Scalar, is_exact: bool) -> ExprId {
        let expr = self.get(id);
        let from = expr.ty.element();
        if !from.is_literal() {
            return self.change_type(id, expr.ty.with_element(to));
        }
        let mut inner = |operand| self.retype(operand, to, is_exact);
        let kind = match expr.kind {
            ExprKind::Constant(bits) => ExprKind::Constant(eval::convert(from, to, bits)),
            ExprKind::Conditional(test, a, b) => ExprKind::Conditional(test, inner(a), inner(b)),
            ExprKind::Select(test, a, b) => ExprKind::Select(test, inner(a), inner(b)),
            ExprKind::Comma(first, second) => ExprKind::Comma(first, inner(second)),
            ExprKind::Index(base, index) => ExprKind::Index(inner(base), index),
            ExprKind::Swizzle { base, elements, count } => {
                ExprKind::Swizzle { base: inner(base), elements, count }
            }
            ExprKind::Convert(operand) => ExprKind::Convert(inner(operand)),
            ExprKind::Unary(op, operand) if is_exact => ExprKind::Unary(op, inner(operand)),
            ExprKind::Binary(op, a, b) if is_exact => ExprKind::Binary(op, inner(a), inner(b)),
            _ => {
                let working = match (from.is_float(), to.is_float()) {
                    (true, true) => to,
                    (false, false) if to.bits() == 64 && !to.is_literal() => Scalar::I64,
                    _ => self.default_scalar(id),
                };
                let computed = self.retype(id, working, true);
                let ty = expr.ty.with_element(to);
                return if working == to {
                    computed
                } else {
                    self.push(ExprKind::Convert(computed), ty, expr.loc)
                };
            }
        };
        let node = &mut self.program.exprs[id.0 as usize];
        node.kind = kind;
        node.ty = expr.ty.with_element(to);
        id
    }
}
