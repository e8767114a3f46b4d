//! Conversions and constructors. They take HLSL types, which tell a `float3x1` from a `float3`.

use super::Lowerer;
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::hir::{Expr, ExprId};
use crate::ir::Value;
use crate::types::{BitField, Type, TypeId};

impl Lowerer<'_, '_> {
    /// Any conversion that sema allows, implicit or by a cast.
    pub fn convert(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        let source = self.b.machine(from);
        let target = self.b.machine(to);
        if source.0 == target.0 {
            return value;
        }
        if to.0 == TypeId::VOID.0 {
            return Value::NONE;
        }
        if source.is_scalar() {
            return self.broadcast(value, target);
        }
        if source.is_numeric() && target.is_numeric() {
            if from.is_matrix()
                && to.is_matrix()
                && to.rows() <= from.rows()
                && to.columns() <= from.columns()
            {
                let corner = self.corner(value, from, to);
                return self.b.convert(corner, target.element());
            }
            if source.is_vector() && !target.is_matrix() && target.columns() <= source.columns() {
                let first = self.b.truncate(value, target.columns());
                return self.b.convert(first, target.element());
            }
        }
        let types = &self.b.cx.types;
        let is_resource =
            |ty| types.has_handle(ty) && types.as_object(types.innermost(ty)).is_some();
        if let (Some(one), Some(other)) = (types.as_object(source), types.as_object(target))
            && one.kind != other.kind
        {
            // No instruction gives a sampler a texture. A variable lets it pass for that type, until
            // `finish` sees which declaration it is.
            let variable = self.b.variable(target);
            self.b.store(variable, value);
            return self.b.load(variable);
        }
        if is_resource(source) && is_resource(target) && types.depth(source) == types.depth(target)
        {
            return value;
        }
        if let Some(base) = self.base_of(value, target) {
            return base;
        }
        let mut scalars = Vec::new();
        self.flatten(value, from, &mut scalars);
        self.assemble(to, &mut scalars.into_iter())
    }

    /// A scalar in every element of the machine type `ty`.
    fn broadcast(&mut self, scalar: Value, ty: TypeId) -> Value {
        if ty.is_numeric() {
            let scalar = self.b.convert(scalar, ty.element());
            return self.b.fill(ty, scalar);
        }
        if self.b.module.constant(scalar) == Some(0) || self.b.cx.types.part_count(ty) == 0 {
            return self.b.zero(ty);
        }
        if self.is_too_large(ty) {
            return self.b.undefined(ty);
        }
        self.assemble(ty, &mut std::iter::repeat(scalar))
    }

    /// The top left corner of a matrix.
    fn corner(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        let row = |this: &mut Self, index| {
            let row = if from.rows() == 1 { value } else { this.b.extract(value, index) };
            this.b.truncate(row, to.columns())
        };
        let rows = (0..to.rows()).map(|index| row(self, index)).collect_vec();
        self.b.construct(to.with_element(from.element()), &rows)
    }

    /// The part of a struct that is its base class `base`.
    fn base_of(&mut self, value: Value, base: TypeId) -> Option<Value> {
        let ty = self.b.ty(value);
        if ty == base {
            return Some(value);
        }
        let bases = self.b.cx.types.fields(ty).iter().take_while(|field| field.is_base).count();
        (0..bases as u32).find_map(|index| {
            let part = self.b.extract(value, index);
            self.base_of(part, base)
        })
    }

    fn is_too_large(&mut self, ty: TypeId) -> bool {
        let too_large = self.b.cx.types.scalar_count(ty) > limits::ELEMENTS as u64;
        if too_large {
            let message =
                format!("this value has more elements than the limit of {}", limits::ELEMENTS);
            self.b.fail(TypeId::VOID, message);
        }
        too_large
    }

    /// The named bit-fields within a field of `ty`; `None` if it is an ordinary part.
    fn bit_fields(&self, ty: TypeId, index: u32) -> Option<Vec<BitField>> {
        let all = &self.b.cx.types.fields(ty).get(index as usize)?.bit_fields;
        (!all.is_empty())
            .then(|| all.iter().copied().filter(|bits| bits.name != Name::EMPTY).collect_vec())
    }

    /// Appends the scalars and objects of a value, in the order of an initialiser list.
    pub fn flatten(&mut self, value: Value, ty: TypeId, out: &mut Vec<Value>) {
        let ty = self.b.machine(ty);
        if !self.has_parts(ty) {
            return out.push(value);
        }
        if self.is_too_large(ty) {
            return;
        }
        for index in 0..self.b.cx.types.part_count(ty) {
            let part = self.b.extract(value, index);
            match self.bit_fields(ty, index) {
                Some(all) => out.extend(
                    all.iter()
                        .map(|bits| self.extract_bits(part, bits.ty, bits.offset, bits.width)),
                ),
                None => self.flatten(part, self.b.cx.types.part(ty, index), out),
            }
        }
    }

    fn has_parts(&self, ty: TypeId) -> bool {
        !ty.is_scalar()
            && (ty.is_numeric()
                || matches!(self.b.cx.types.get(ty), Type::Array(..) | Type::Struct(_)))
    }

    /// Builds a value from scalars and objects, converting each. Missing ones are zero.
    pub fn assemble(&mut self, ty: TypeId, scalars: &mut dyn Iterator<Item = Value>) -> Value {
        let ty = self.b.machine(ty);
        if !self.has_parts(ty) {
            return match scalars.next() {
                Some(value) if ty.is_scalar() && self.b.ty(value).is_scalar() => {
                    self.b.convert(value, ty.element())
                }
                Some(value) if !ty.is_scalar() && !self.b.ty(value).is_scalar() => value,
                _ => self.b.zero(ty),
            };
        }
        if self.is_too_large(ty) {
            return self.b.undefined(ty);
        }
        let count = self.b.cx.types.part_count(ty);
        let part = |index| {
            let part_ty = self.b.cx.types.part(ty, index);
            let Some(all) = self.bit_fields(ty, index) else {
                return self.assemble(part_ty, scalars);
            };
            all.iter().fold(self.b.zero(part_ty), |word, bits| {
                let field = self.assemble(bits.ty, scalars);
                self.insert_bits(word, field, bits.offset, bits.width)
            })
        };
        let parts = (0..count).map(part).collect_vec();
        self.b.construct(ty, &parts)
    }

    pub(super) fn construct(&mut self, expr: &Expr, operands: &[ExprId]) -> Value {
        let ty = self.b.machine(expr.ty);
        let mut values = operands.iter().map(|&operand| self.value(operand)).collect_vec();
        self.b.loc = expr.loc;
        let is_flat =
            |value: &Value| self.b.ty(*value).is_scalar() || self.b.ty(*value).is_vector();
        if ty.is_vector()
            && values.iter().all(is_flat)
            && values.iter().map(|&value| self.b.ty(value).columns()).sum::<u32>() == ty.columns()
        {
            for value in &mut values {
                *value = self.b.convert(*value, ty.element());
            }
            return self.b.construct(ty, &values);
        }
        if self.are_parts(ty, &values) {
            return self.b.construct(ty, &values);
        }
        let mut scalars = Vec::new();
        for (value, &operand) in values.into_iter().zip(operands) {
            self.flatten(value, self.hir.expr(operand).ty, &mut scalars);
        }
        self.assemble(ty, &mut scalars.into_iter())
    }

    /// Whether the values are already the rows, elements or fields of `ty`.
    fn are_parts(&self, ty: TypeId, values: &[Value]) -> bool {
        let types = &self.b.cx.types;
        self.has_parts(ty)
            && types.part_count(ty) as usize == values.len()
            && types.fields(ty).iter().all(|field| field.bit_fields.is_empty())
            && (0..).zip(values).all(|(index, &value)| self.b.ty(value) == types.part(ty, index))
    }
}
