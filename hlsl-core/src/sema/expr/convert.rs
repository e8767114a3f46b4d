//! Conversions: which exist, how good each is, and the nodes that they become.

use super::literal::is_literal;
use crate::base::intern::Name;
use crate::base::report::Warning;
use crate::base::source::Loc;
use crate::hir::{ExprId, ExprKind, FunctionId};
use crate::sema::scope::{Callee, Want};
use crate::sema::{Sema, report};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::syntax::names;
use crate::types::{Object, ObjectKind, Scalar, Type, TypeId, eval};

/// What a conversion costs when overloads compete. Each tier outweighs any number of lower ones,
/// and `DISTANCE` only breaks ties.
mod cost {
    pub const DISTANCE: u64 = 1;
    pub const SPLAT: u64 = 1 << 12;
    pub const WIDEN: u64 = 1 << 19;
    pub const NARROW: u64 = 1 << 26;
    pub const SIGN: u64 = 1 << 33;
    /// Between `bool`, integers and floats.
    pub const KIND: u64 = 1 << 40;
    pub const TRUNCATE: u64 = 1 << 47;
    pub const AGGREGATE: u64 = 1 << 54;
}

/// Whether an overload costs so little that only literals and splats adapt to it.
pub fn is_nearly_exact(total: u64) -> bool {
    total < cost::SPLAT
}

#[derive(Clone, Copy)]
enum Reshape {
    Same,
    /// The same elements in another shape, or one element in all places.
    Spread,
    Truncate,
    Impossible,
}

#[inline(always)]
fn reshape(from: TypeId, to: TypeId) -> Reshape {
    if from.with_element(Scalar::Bool).0 == to.with_element(Scalar::Bool).0 {
        return Reshape::Same;
    }
    if from.is_scalar() { Reshape::Spread } else { reshape_composite(from, to) }
}

fn reshape_composite(from: TypeId, to: TypeId) -> Reshape {
    let (have, need) = (from.components(), to.components());
    let is_line = |ty: TypeId| ty.rows() == 1 || ty.columns() == 1;
    let fits = match from.is_matrix() && to.is_matrix() {
        true => to.rows() <= from.rows() && to.columns() <= from.columns(),
        false => need == have || need == 1 || need < have && is_line(from) && is_line(to),
    };
    match fits {
        _ if have == 1 => Reshape::Spread,
        true if need == have => Reshape::Spread,
        true => Reshape::Truncate,
        false => Reshape::Impossible,
    }
}

/// The bits of precision that a type promises. `half` lies just below `float`.
pub fn precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool | Scalar::LiteralInt | Scalar::LiteralFloat => 0,
        Scalar::Min10Float => 10,
        Scalar::Min12Int => 12,
        Scalar::Min16Int | Scalar::Min16Uint | Scalar::Min16Float => 15,
        Scalar::Half => 31,
        other => other.bits(),
    }
}

fn element_cost(from: Scalar, to: Scalar) -> u64 {
    if from as u8 == to as u8 {
        return 0;
    }
    let natural = match from {
        Scalar::LiteralInt => Scalar::I32,
        Scalar::LiteralFloat => Scalar::F32,
        _ => from,
    };
    let (have, need) = (precision(natural), precision(to));
    let changes_sign = to.is_integer() && natural.is_signed() != to.is_signed();
    let loses_sign = to.is_integer() && !to.is_signed() && (changes_sign || !from.is_integer());
    let distance = match to {
        Scalar::Bool => 60,
        _ if from.is_bool() => need.abs_diff(32) + loses_sign as u32 + 2 * to.is_float() as u32,
        _ => have.abs_diff(need) + loses_sign as u32 + if need < have { 33 } else { 0 },
    };
    let tier = match () {
        _ if from.is_bool() || to.is_bool() || from.is_float() != to.is_float() => cost::KIND,
        _ if from.is_literal() => 0,
        _ if changes_sign => cost::SIGN,
        _ if need < have => cost::NARROW,
        _ => cost::WIDEN,
    };
    // Of two ways between kinds, the better one leads to the type that arithmetic would use.
    let is_downward = match tier {
        cost::KIND => to.is_bool() || from.is_float(),
        cost::SIGN => to.is_signed(),
        _ => false,
    };
    tier + (distance + if is_downward { 64 } else { 0 }) as u64 * cost::DISTANCE
}

/// Whether two objects differ only in what no handle carries.
fn same_handle(from: Object, to: Object) -> bool {
    let is_hint = matches!(from.kind, ObjectKind::Image(_) | ObjectKind::BufferPointer);
    from.kind == to.kind && from.element == to.element && (from.count == to.count || is_hint)
}

impl Sema<'_, '_> {
    /// `None` if there is no implicit conversion.
    #[inline(always)]
    pub(super) fn conversion_cost(&mut self, from: TypeId, to: TypeId) -> Option<u64> {
        if from.0 == to.0 { Some(0) } else { self.cost_of_change(from, to) }
    }

    fn cost_of_change(&mut self, from: TypeId, to: TypeId) -> Option<u64> {
        if from.is_numeric() && to.is_numeric() {
            let shape = match reshape(from, to) {
                Reshape::Same => 0,
                Reshape::Spread => cost::SPLAT + (to.components() - from.components()) as u64,
                Reshape::Truncate => cost::TRUNCATE + (from.components() - to.components()) as u64,
                Reshape::Impossible => return None,
            };
            return Some(shape + element_cost(from.element(), to.element()));
        }
        if let Some(held) = self.held_type(from).filter(|_| self.held_type(to).is_none()) {
            return Some(self.conversion_cost(held, to)? + cost::DISTANCE);
        }
        let types = &self.cx.types;
        match (types.get(from), types.get(to)) {
            (Type::Error, _) | (_, Type::Error) => Some(0),
            (Type::Enum(id), _) if to.is_numeric() && !types.enumeration(id).scoped => Some(
                cost::WIDEN
                    + self.conversion_cost(TypeId::scalar(types.enumeration(id).scalar), to)?,
            ),
            // Arithmetic on enumerators gives integers here, and their enum in DXC.
            (Type::Scalar(scalar), Type::Enum(_))
                if scalar.is_integer() && !scalar.is_literal() =>
            {
                Some(cost::AGGREGATE)
            }
            (Type::Object(from), Type::Object(to)) => {
                same_handle(from, to).then_some(cost::DISTANCE)
            }
            (_, Type::Object(to)) if self.heap_types.contains(&from) => {
                let is_sampler =
                    matches!(to.kind, ObjectKind::Sampler | ObjectKind::ComparisonSampler);
                (to.kind.is_resource() && is_sampler == (from == self.heap_types[1])).then_some(0)
            }
            (Type::Array(a, have), Type::Array(b, need))
                if have == need && a.is_numeric() && b.is_numeric() =>
            {
                matches!(reshape(a, b), Reshape::Same).then_some(cost::AGGREGATE)
            }
            (Type::Struct(_), _) if self.conversion_method(from, to).is_some() => {
                Some(cost::AGGREGATE)
            }
            (Type::Struct(_), Type::Struct(_)) if self.base_path(from, to).is_some() => {
                Some(cost::KIND + self.base_path(from, to)?.len() as u64)
            }
            (Type::Struct(_) | Type::Array(..), Type::Struct(_) | Type::Array(..)) => {
                (self.is_legacy() && self.same_elements(from, to)).then_some(cost::AGGREGATE)
            }
            _ => None,
        }
    }

    /// Whether two aggregates flatten to the same scalars, which converts them before HLSL 2021.
    fn same_elements(&mut self, from: TypeId, to: TypeId) -> bool {
        let count = self.cx.types.scalar_count(from);
        count == self.cx.types.scalar_count(to)
            && !self.cx.types.has_handle(from)
            && self.spend(count, self.syntax.at.token.loc)
            && (0..count).all(|index| self.leaf(from, index) == self.leaf(to, index))
    }

    /// A struct's `operator T()`.
    fn conversion_method(&mut self, from: TypeId, to: TypeId) -> Option<FunctionId> {
        let scope = self.record(from).scope;
        let binding = self.scopes.find(scope, names::OPERATOR, Want::Callable);
        self.scopes.overloads_of(self.scopes.entity(binding)).iter().find_map(|one| {
            match one.callee {
                Callee::Function(id) if self.program.function(id).result == to => Some(id),
                _ => None,
            }
        })
    }

    /// The fields that lead from a struct to one of its bases, the last first.
    fn base_path(&self, from: TypeId, to: TypeId) -> Option<Vec<u32>> {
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

    /// The part of an object that is of type `to`: itself, or a base.
    #[inline(always)]
    pub(super) fn upcast(&mut self, object: ExprId, to: TypeId) -> Option<ExprId> {
        if self.type_of(object).0 == to.0 { Some(object) } else { self.base_of(object, to) }
    }

    fn base_of(&mut self, object: ExprId, to: TypeId) -> Option<ExprId> {
        let path = self.base_path(self.type_of(object), to)?;
        Some(path.into_iter().rev().fold(object, |object, index| {
            let expr = self.get(object);
            let ty = self.cx.types.fields(expr.ty)[index as usize].ty;
            self.push(ExprKind::Field(object, index), ty, expr.loc)
        }))
    }

    /// An implicit conversion.
    #[inline(always)]
    pub(in crate::sema) fn convert(&mut self, value: ExprId, to: TypeId) -> ExprId {
        self.convert_or_warn(value, to, report::TRUNCATION)
    }

    #[inline(always)]
    pub(super) fn convert_or_warn(
        &mut self,
        value: ExprId,
        to: TypeId,
        truncation: Warning,
    ) -> ExprId {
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
        if let (ExprKind::Constant(bits), Scalar::LiteralFloat) = (expr.kind, from.element())
            && to.element().is_integer()
            && f64::from_bits(bits).fract() != 0.0
        {
            let message =
                format!("{} loses its fraction as `{}`", f64::from_bits(bits), self.show(to));
            self.warn(report::LITERAL_CONVERSION, expr.loc, message);
        }
        self.change_type(value, to)
    }

    /// Makes a conversion that exists and is not between numeric types.
    fn convert_aggregate(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let expr = self.get(value);
        if expr.ty == TypeId::ERROR || to == TypeId::ERROR {
            return ExprId::ERROR;
        }
        if self.heap_types.contains(&expr.ty) {
            return self.settle_heap(value, to);
        }
        if self.held_type(expr.ty).is_some() && self.held_type(to).is_none() {
            let contents = self.contents(value);
            return self.convert(contents, to);
        }
        if let Type::Struct(_) = self.cx.types.get(expr.ty) {
            if let Some(method) = self.conversion_method(expr.ty, to) {
                return self.finish_call(method, Some(value), self.operands.len(), expr.loc);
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
    pub(super) fn cannot_convert(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let expr = self.get(value);
        let message = format!("expected `{}`, found `{}`", self.show(to), self.show(expr.ty));
        let help = self
            .can_cast(expr.ty, to)
            .then(|| format!("a cast would convert it: `({})`", self.show(to)));
        self.error(expr.loc, message).help = help;
        ExprId::ERROR
    }

    /// Converts without checking that it is allowed.
    pub(super) fn change_type(&mut self, mut value: ExprId, to: TypeId) -> ExprId {
        let mut expr = self.get(value);
        if expr.ty.0 == to.0 {
            return value;
        }
        let target = if to.is_numeric() { Some(to.element()) } else { self.scalar_of(to) };
        if is_literal(expr.ty) {
            let scalar = match target {
                Some(scalar) => scalar,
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
    pub(in crate::sema) fn condition(&mut self, value: ExprId) -> ExprId {
        let expr = self.get(value);
        if matches!(expr.ty, TypeId::BOOL) {
            return value;
        }
        if expr.ty.is_numeric() && expr.ty.components() > 1 {
            let message = format!("a condition must be a scalar, not `{}`", self.show(expr.ty));
            self.error(expr.loc, message).help("reduce it with `any` or `all`");
            return ExprId::ERROR;
        }
        self.convert(value, TypeId::BOOL)
    }

    pub(super) fn cast(&mut self, ty: NodeId, operand: NodeId, loc: Loc) -> ExprId {
        let to = self.resolve_type(ty).id;
        if let NodeKind::Braces(_) = self.syntax.node(operand).kind {
            return self.initializer(operand, to);
        }
        let value = self.expr(operand);
        self.cast_value(value, to, loc)
    }

    pub(super) fn cast_value(&mut self, value: ExprId, to: TypeId, loc: Loc) -> ExprId {
        let from = self.type_of(value);
        if matches!(to, TypeId::VOID) && !matches!(from, TypeId::ERROR | TypeId::VOID) {
            let value = self.discarded(value);
            return self.push(ExprKind::Convert(value), to, loc);
        }
        if from.0 == to.0 {
            return value;
        }
        if !from.is_numeric() || !to.is_numeric() {
            if from == TypeId::ERROR || !self.require_value_type(to, loc) {
                return ExprId::ERROR;
            }
            if !matches!(self.cx.types.get(from), Type::Enum(_))
                && self.conversion_cost(from, to).is_some()
            {
                return self.convert_aggregate(value, to);
            }
        }
        let value = self.contents(value);
        let from = self.type_of(value);
        if !self.can_cast(from, to) {
            return self
                .fail(loc, format!("cannot cast `{}` to `{}`", self.show(from), self.show(to)));
        }
        // As a swizzle, the start of a vector stays a place.
        if from.is_vector()
            && to.is_vector()
            && from.element() == to.element()
            && (2..from.columns()).contains(&to.columns())
        {
            return self.swizzle(value, [0, 1, 2, 3], to.columns() as u8, loc);
        }
        let is_pointer = |ty| self.cx.types.as_object(ty).is_some();
        let value = if is_pointer(from) || is_pointer(to) {
            self.change_type(value, TypeId::UINT64)
        } else {
            value
        };
        self.change_type(value, to)
    }

    fn can_cast(&self, from: TypeId, to: TypeId) -> bool {
        if from.is_numeric() && to.is_numeric() {
            return !matches!(reshape(from, to), Reshape::Impossible);
        }
        let types = &self.cx.types;
        let is_data = |ty| match types.get(ty) {
            Type::Void | Type::String | Type::Spirv(_) | Type::Array(_, 0) => false,
            _ => {
                !types.has_handle(ty)
                    && types.scalar_count(ty) <= crate::base::limits::ELEMENTS as u64
            }
        };
        let is_pointer =
            |ty| types.as_object(ty).is_some_and(|o| o.kind == ObjectKind::BufferPointer);
        if is_pointer(from) || is_pointer(to) {
            return [from, to].iter().any(|ty| ty.is_scalar() && !ty.element().is_float());
        }
        let is_single =
            from.is_numeric() && from.components() == 1 || self.scalar_of(from).is_some();
        // `(S)0` clears the data of a struct that also holds resources.
        let may_fill =
            is_data(to) || matches!(types.get(to), Type::Struct(_)) && types.has_handle(to);
        !self.heap_types.contains(&from)
            && (is_single && may_fill
                || is_data(from)
                    && is_data(to)
                    && types.scalar_count(from) >= types.scalar_count(to))
    }
}
