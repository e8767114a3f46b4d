//! Which implicit conversions exist, and what each costs.

use std::cmp::Ordering;

use super::cost::{Cost, Tier};
use crate::base::lists::CollectVec;
use crate::hir::FunctionId;
use crate::sema::Sema;
use crate::sema::scope::Want;
use crate::syntax::names;
use crate::types::{Object, ObjectKind, Scalar, Type, TypeId};

/// How many elements of a struct are compared with its base's, which bounds the work of a call.
const RANKED_ELEMENTS: usize = 64;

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
    let have = from.components();
    let need = to.components();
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

/// Whether two objects differ only in what no handle carries.
fn same_handle(from: Object, to: Object) -> bool {
    let is_hint = matches!(from.kind, ObjectKind::Image(_) | ObjectKind::BufferPointer);
    from.kind == to.kind && from.element == to.element && (from.count == to.count || is_hint)
}

/// Direct3D 9's samplers have a texture, and Direct3D 10's have none. A `sampler` or `sampler2D`
/// can be either, and its uses decide.
fn changes_role(from: Object, to: Object) -> bool {
    from.kind == ObjectKind::Sampler && to.is_legacy_sampler()
        || from.is_legacy_sampler() && to.kind == ObjectKind::Sampler
}

impl Sema<'_, '_> {
    /// `None` if there is no implicit conversion.
    #[inline(always)]
    pub fn conversion_cost(&mut self, from: TypeId, to: TypeId) -> Option<Cost> {
        if from.0 == to.0 { Some(Cost::FREE) } else { self.cost_of_change(from, to) }
    }

    fn cost_of_change(&mut self, from: TypeId, to: TypeId) -> Option<Cost> {
        if from.is_numeric() && to.is_numeric() {
            if let Some(known) = self.numeric_costs.get(from.0, to.0) {
                return known;
            }
            let is_possible = !matches!(reshape(from, to), Reshape::Impossible);
            return self.numeric_costs.insert(
                from.0,
                to.0,
                is_possible.then(|| Cost::numeric(from, to)),
            );
        }
        if let Some(held) = self.held_type(from).filter(|_| self.held_type(to).is_none()) {
            return Some(self.conversion_cost(held, to)?.and(Cost::of(Tier::View)));
        }
        let types = &self.cx.types;
        match (types.get(from), types.get(to)) {
            (Type::Error, _) | (_, Type::Error) => Some(Cost::FREE),
            (Type::Enum(id), _) if to.is_numeric() && !types.enumeration(id).scoped => {
                Some(Cost::from_enum(types.enumeration(id).scalar, to))
            }
            // With a warning.
            (Type::Scalar(scalar), Type::Enum(_))
                if scalar.is_integer() && !scalar.is_literal() =>
            {
                Some(Cost::of(Tier::Aggregate))
            }
            (Type::Object(from), Type::Object(to)) if changes_role(from, to) => {
                Some(Cost::of(Tier::Aggregate))
            }
            (Type::Object(from), Type::Object(to)) => {
                same_handle(from, to).then_some(Cost::of(Tier::View))
            }
            (_, Type::Object(to)) if self.heap_types.contains(&from) => {
                let is_sampler =
                    matches!(to.kind, ObjectKind::Sampler | ObjectKind::ComparisonSampler);
                (to.kind.is_resource() && is_sampler == (from == self.heap_types[1]))
                    .then_some(Cost::FREE)
            }
            (Type::Array(a, have), Type::Array(b, need))
                if have == need && a.is_numeric() && b.is_numeric() =>
            {
                matches!(reshape(a, b), Reshape::Same).then_some(Cost::of(Tier::Aggregate))
            }
            (Type::Struct(_), _) if self.conversion_method(from, to).is_some() => {
                Some(Cost::of(Tier::Aggregate))
            }
            (Type::Struct(_), Type::Struct(_)) if self.base_path(from, to).is_some() => {
                let steps = self.base_path(from, to)?.len();
                Some(self.cost_of_base(from, to).and(Cost::of_distance(steps)))
            }
            (Type::Struct(_) | Type::Array(..), Type::Struct(_) | Type::Array(..)) => {
                (self.is_legacy() && self.same_elements(from, to))
                    .then_some(Cost::of(Tier::Aggregate))
            }
            _ => None,
        }
    }

    /// DXC ranks a struct against its base as if both were vectors of the elements that they declare
    /// themselves.
    fn cost_of_base(&mut self, from: TypeId, to: TypeId) -> Cost {
        let [given, wanted] = [from, to].map(|ty| {
            let types = &self.cx.types;
            let bases = types.fields(ty).iter().filter(|field| field.is_base);
            let inherited =
                bases.fold(0, |sum, base| types.scalar_count(base.ty).saturating_add(sum));
            inherited..types.scalar_count(ty)
        });
        let mut cost = match (given.end - given.start).cmp(&(wanted.end - wanted.start)) {
            Ordering::Less => Cost::of(Tier::Splat),
            Ordering::Equal => Cost::FREE,
            Ordering::Greater => Cost::of(Tier::Truncation),
        };
        for (a, b) in given.zip(wanted).take(RANKED_ELEMENTS) {
            let a = self.leaf(from, a);
            let b = self.leaf(to, b);
            cost = cost.or(match () {
                _ if a == b => Cost::FREE,
                _ if a.is_numeric() && b.is_numeric() => Cost::numeric(a, b),
                _ => Cost::of(Tier::ArgumentCast).and(Cost::of(Tier::ParameterCast)),
            });
        }
        cost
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
        overloads.iter().filter_map(|one| one.callee.function()).collect_vec()
    }
}
