//! Which implicit conversions exist, and how good each is when overloads compete.

use crate::hir::FunctionId;
use crate::sema::Sema;
use crate::sema::scope::Want;
use crate::syntax::names;
use crate::types::{Object, ObjectKind, Scalar, Type, TypeId};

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

/// Whether an overload takes each struct argument as that struct or as one of its bases.
pub fn keeps_structs(total: u64) -> bool {
    total < cost::AGGREGATE
}

#[derive(Clone, Copy)]
pub enum Reshape {
    Same,
    /// The same elements in another shape, or one element in all places.
    Spread,
    Truncate,
    Impossible,
}

#[inline(always)]
pub fn reshape(from: TypeId, to: TypeId) -> Reshape {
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
    pub fn conversion_cost(&mut self, from: TypeId, to: TypeId) -> Option<u64> {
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

    /// A struct's `operator T()` for `to`, or else its only one whose result converts to that number.
    pub fn conversion_method(&mut self, from: TypeId, to: TypeId) -> Option<FunctionId> {
        let methods = self.conversion_methods(from);
        let result = |id: &FunctionId| self.program.function(*id).result;
        let mut numeric = methods.iter().filter(|id| {
            result(id).is_numeric()
                && to.is_numeric()
                && !matches!(reshape(result(id), to), Reshape::Impossible)
        });
        methods
            .iter()
            .find(|id| result(id) == to)
            .or_else(|| numeric.next().filter(|_| numeric.next().is_none()))
            .copied()
    }

    pub fn conversion_methods(&mut self, ty: TypeId) -> Vec<FunctionId> {
        let Type::Struct(_) = self.cx.types.get(ty) else { return Vec::new() };
        let scope = self.record(ty).scope;
        let operators = self.scopes.member(scope, names::OPERATOR, Want::Callable);
        let overloads = self.scopes.overloads_of(operators);
        overloads.iter().filter_map(|one| one.callee.function()).collect()
    }
}
