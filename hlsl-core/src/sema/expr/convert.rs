//! Implicit conversions, and the nodes that all conversions become.

use super::literal::is_literal;
use super::rank::{Reshape, reshape};
use crate::base::intern::Name;
use crate::base::report::Warning;
use crate::base::source::Loc;
use crate::hir::{ExprId, ExprKind};
use crate::sema::{Sema, report};
use crate::types::{ObjectKind, Scalar, Type, TypeId, eval};

impl Sema<'_, '_> {
    /// The fields that lead from a struct to one of its bases, the last first.
    pub fn base_path(&self, from: TypeId, to: TypeId) -> Option<Vec<u32>> {
        if from == to {
            return Some(Vec::new());
        }
        let fields = self.cx.types.fields(from).iter().enumerate();
        fields.filter(|(_, field)| field.is_base || field.name == Name::EMPTY).find_map(
            |(index, field)| {
                let mut path = self.base_path(field.ty, to)?;
                path.push(index as u32);
                Some(path)
            },
        )
    }

    fn count_bases(&self, ty: TypeId, base: TypeId) -> usize {
        let bases = self.cx.types.fields(ty).iter().filter(|field| field.is_base);
        bases.map(|field| (field.ty == base) as usize + self.count_bases(field.ty, base)).sum()
    }

    /// The part of an object that is of type `to`: itself, or a base.
    #[inline(always)]
    pub fn upcast(&mut self, object: ExprId, to: TypeId) -> Option<ExprId> {
        if self.type_of(object).0 == to.0 { Some(object) } else { self.base_of(object, to) }
    }

    fn base_of(&mut self, object: ExprId, to: TypeId) -> Option<ExprId> {
        let from = self.get(object);
        let path = self.base_path(from.ty, to)?;
        if self.declarations.has_multiple_bases && self.count_bases(from.ty, to) > 1 {
            let message = format!(
                "`{}` has the base `{}` twice; this is the first",
                self.show(from.ty),
                self.show(to)
            );
            self.warn(report::AMBIGUOUS_BASE, from.loc, message)
                .help("DXC refuses this; cast it to the base between them");
        }
        Some(path.into_iter().rev().fold(object, |object, index| {
            let expr = self.get(object);
            let ty = self.cx.types.fields(expr.ty)[index as usize].ty;
            self.push(ExprKind::Field(object, index), ty, expr.loc)
        }))
    }

    /// An implicit conversion.
    #[inline(always)]
    pub fn convert(&mut self, value: ExprId, to: TypeId) -> ExprId {
        self.convert_or_warn(value, to, report::TRUNCATION)
    }

    #[inline(always)]
    pub fn convert_or_warn(&mut self, value: ExprId, to: TypeId, truncation: Warning) -> ExprId {
        if self.type_of(value).0 == to.0 {
            value
        } else {
            self.convert_other(value, to, truncation)
        }
    }

    fn convert_other(&mut self, value: ExprId, to: TypeId, truncation: Warning) -> ExprId {
        let expr = self.get(value);
        let from = expr.ty;
        if !from.is_numeric() || !to.is_numeric() {
            return match self.conversion_cost(from, to) {
                Some(_) => self.convert_aggregate(value, to),
                None => self.cannot_convert(value, to),
            };
        }
        match reshape(from, to) {
            Reshape::Impossible => return self.cannot_convert(value, to),
            Reshape::Truncate => {
                let message = format!("`{}` is truncated to `{}`", self.show(from), self.show(to));
                self.warn(truncation, expr.loc, message).help("use a swizzle or a cast to say so");
            }
            Reshape::Same | Reshape::Spread => {}
        }
        if let ExprKind::Constant(bits) = expr.kind
            && from.element().is_literal()
            && to.element().is_integer()
        {
            self.check_literal_fits(from.element(), bits, to, expr.loc);
        }
        self.change_type(value, to)
    }

    /// Signed or unsigned, either reading of the bits will do: `uint all = -1` is an idiom.
    fn check_literal_fits(&mut self, from: Scalar, bits: u64, to: TypeId, loc: Loc) {
        let unused = 64 - to.element().bits();
        let message = match from {
            Scalar::LiteralFloat if f64::from_bits(bits).fract() != 0.0 => {
                format!("{} loses its fraction as `{}`", f64::from_bits(bits), self.show(to))
            }
            Scalar::LiteralInt if bits > u64::MAX >> unused && !bits > u64::MAX >> unused => {
                format!("{} does not fit in `{}`", bits as i64, self.show(to))
            }
            _ => return,
        };
        self.warn(report::LITERAL_CONVERSION, loc, message);
    }

    /// Makes a conversion that exists and is not between numeric types.
    pub fn convert_aggregate(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let expr = self.get(value);
        if expr.ty == TypeId::ERROR || to == TypeId::ERROR {
            return ExprId::ERROR;
        }
        if self.heap_types.contains(&expr.ty) {
            return self.settle_heap(value, to);
        }
        self.check_number_as_enum(value, to);
        if self.held_type(expr.ty).is_some() && self.held_type(to).is_none() {
            let contents = self.contents(value);
            return self.convert(contents, to);
        }
        if let Type::Struct(_) = self.cx.types.get(expr.ty) {
            if let Some(method) = self.conversion_method(expr.ty, to) {
                let result = self.finish_call(method, Some(value), self.operands.len, expr.loc);
                return self.convert(result, to);
            }
            if let Some(base) = self.upcast(value, to) {
                return base;
            }
        }
        self.change_type(value, to)
    }

    fn settle_heap(&mut self, value: ExprId, to: TypeId) -> ExprId {
        match self.get(value).kind {
            ExprKind::Conditional(_, a, b) | ExprKind::Select(_, a, b) => {
                self.settle_heap(a, to);
                self.settle_heap(b, to);
            }
            ExprKind::Comma(_, last) => _ = self.settle_heap(last, to),
            _ => {}
        }
        self.program.exprs[value.0 as usize].ty = to;
        value
    }

    #[cold]
    pub fn cannot_convert(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let expr = self.get(value);
        let message = format!("expected `{}`, found `{}`", self.show(to), self.show(expr.ty));
        let is_lossless = self.cx.types.scalar_count(expr.ty) <= self.cx.types.scalar_count(to);
        let help = (is_lossless && self.can_cast(expr.ty, to))
            .then(|| format!("a cast would convert it: `({})`", self.show(to)));
        self.error(expr.loc, message).help = help;
        ExprId::ERROR
    }

    /// Converts without checking that it is allowed.
    pub fn change_type(&mut self, mut value: ExprId, to: TypeId) -> ExprId {
        let mut expr = self.get(value);
        if expr.ty.0 == to.0 {
            return value;
        }
        let target = if to.is_numeric() { Some(to.element()) } else { self.scalar_of(to) };
        if is_literal(expr.ty) {
            let scalar = match target {
                Some(scalar) => scalar,
                // Each element of an aggregate is to be rounded from all of the number's digits.
                None if matches!(
                    (expr.kind, expr.ty.element()),
                    (ExprKind::Constant(_), Scalar::LiteralFloat)
                ) =>
                {
                    Scalar::F64
                }
                None => self.default_scalar(value),
            };
            if scalar as u8 != expr.ty.element() as u8 {
                value = self.settle(value, scalar);
                expr = self.get(value);
            }
        }
        if let (ExprKind::Constant(bits), Some(scalar)) = (expr.kind, target) {
            let ty = if to.is_numeric() { TypeId::scalar(scalar) } else { to };
            if let Some(from) = self.scalar_of(expr.ty).filter(|_| ty.0 != expr.ty.0) {
                value =
                    self.push(ExprKind::Constant(eval::convert(from, scalar, bits)), ty, expr.loc);
                expr.ty = ty;
            }
        }
        if expr.ty.0 == to.0 { value } else { self.push(ExprKind::Convert(value), to, expr.loc) }
    }

    /// A value as the condition of a statement.
    pub fn condition(&mut self, value: ExprId) -> ExprId {
        let expr = self.get(value);
        if matches!(expr.ty, TypeId::BOOL) {
            return value;
        }
        if self.cx.types.as_object(expr.ty).is_some_and(|it| it.kind == ObjectKind::BufferPointer) {
            return self.cast_value(value, TypeId::BOOL, expr.loc);
        }
        if expr.ty.is_numeric() && expr.ty.components() > 1 {
            let message = format!("a condition must be a scalar, not `{}`", self.show(expr.ty));
            self.error(expr.loc, message).help("reduce it with `any` or `all`");
            return ExprId::ERROR;
        }
        self.convert(value, TypeId::BOOL)
    }
}
