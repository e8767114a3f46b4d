//! Places: expressions that are evaluated once, and then read or written.

use super::{Lowerer, builtin};
use crate::base::lists::CollectVec;
use crate::hir::{ExprId, ExprKind};
use crate::ir::Value;
use crate::types::eval::BinaryOp;
use crate::types::{Object, ObjectKind, Scalar, TypeId};

#[derive(Clone)]
pub enum Place {
    /// Cannot be written.
    Value(Value),
    Pointer(Value),
    /// A part of a place that no pointer reaches. Writing it reads and writes the whole.
    Part(Box<Place>, Value),
    /// Two to four scalars, written one by one so that other invocations can write the rest.
    Scalars(Vec<Place>),
    /// Two to four lanes of a vector that no pointer reaches.
    Lanes(Box<Place>, Vec<u8>),
    Bits {
        word: Box<Place>,
        ty: TypeId,
        offset: u8,
        width: u8,
    },
    /// `level` is a mip level or a sample.
    Texel {
        image: Value,
        position: Value,
        level: Option<Value>,
    },
    /// A place of HLSL type `from`, seen as a `to`.
    Converted {
        base: Box<Place>,
        from: TypeId,
        to: TypeId,
    },
}

impl Place {
    /// A pointer to it, or into the same variable.
    pub(super) fn any_pointer(&self) -> Option<Value> {
        match self {
            Place::Pointer(pointer) => Some(*pointer),
            Place::Scalars(all) => all[0].any_pointer(),
            Place::Part(base, _)
            | Place::Lanes(base, _)
            | Place::Bits { word: base, .. }
            | Place::Converted { base, .. } => base.any_pointer(),
            Place::Value(_) | Place::Texel { .. } => None,
        }
    }
}

impl Lowerer<'_, '_> {
    /// Evaluates the operands of an expression, without reading it. One that is no place is
    /// evaluated whole.
    pub fn place(&mut self, id: ExprId) -> Place {
        let expr = self.hir.expr(id);
        match expr.kind {
            ExprKind::Local(local) => match self.shared.locals[local.0 as usize] {
                (pointer, true) => Place::Pointer(pointer),
                _ => Place::Value(self.value(id)),
            },
            ExprKind::Global(global) => self.global(global),
            ExprKind::This => Place::Pointer(self.frame.this),
            ExprKind::Contents(handle) => Place::Pointer(self.contents(handle)),
            ExprKind::Field(base, index) => {
                let base = self.place(base);
                self.field(base, index)
            }
            ExprKind::Index(base, index) => self.index(base, index),
            ExprKind::Swizzle { base, elements, count } => {
                self.swizzle(base, &elements[..count as usize])
            }
            ExprKind::Bits { word, offset, width } => Place::Bits {
                word: Box::new(self.place(word)),
                ty: self.b.machine(expr.ty),
                offset,
                width,
            },
            ExprKind::Sample { image, level, position } => {
                let image = self.value(image);
                let level = Some(self.value(level));
                Place::Texel { image, level, position: self.value(position) }
            }
            ExprKind::Convert(operand) => {
                let from = self.hir.expr(operand).ty;
                let to = expr.ty;
                match self.place(operand) {
                    Place::Value(value) => Place::Value(self.convert(value, from, to)),
                    base if self.b.machine(from) == self.b.machine(to) => base,
                    base => Place::Converted { base: Box::new(base), from, to },
                }
            }
            _ => Place::Value(self.value(id)),
        }
    }

    fn contents(&mut self, handle: ExprId) -> Value {
        let value = self.value(handle);
        let ty = self.hir.expr(handle).ty;
        match self.b.cx.types.as_object(ty) {
            Some(Object { kind: ObjectKind::BufferPointer, element, count, row_major, .. }) => {
                self.b.address(element, value, count, row_major)
            }
            _ => self.b.contents(value),
        }
    }

    fn field(&mut self, base: Place, index: u32) -> Place {
        match base {
            Place::Value(value) => Place::Value(self.b.extract(value, index)),
            Place::Pointer(pointer) => Place::Pointer(self.b.field(pointer, index)),
            _ => {
                let index = self.b.uint(index);
                self.part(base, index)
            }
        }
    }

    fn part(&mut self, base: Place, index: Value) -> Place {
        match (base, self.b.module.constant(index)) {
            (Place::Value(value), _) => Place::Value(self.b.index(value, index)),
            (Place::Pointer(pointer), _) => Place::Pointer(self.b.access(pointer, index)),
            (Place::Scalars(mut all), Some(at)) if at < all.len() as u64 => {
                all.swap_remove(at as usize)
            }
            (base, _) => Place::Part(Box::new(base), index),
        }
    }

    fn index(&mut self, base: ExprId, index: ExprId) -> Place {
        let ty = self.hir.expr(base).ty;
        match self.b.cx.types.as_object(ty).map(|object| object.kind) {
            Some(ObjectKind::Image(_)) => {
                Place::Texel { image: self.value(base), position: self.value(index), level: None }
            }
            Some(ObjectKind::Buffer(..)) => {
                let elements = self.contents(base);
                let index = self.value(index);
                Place::Pointer(self.b.access(elements, index))
            }
            _ => {
                let base = self.place(base);
                let index = self.value(index);
                // The IR has no matrix of one row, and no vector of one lane.
                let is_whole = ty.is_numeric()
                    && if ty.is_matrix() { ty.rows() == 1 } else { ty.columns() == 1 };
                if is_whole { base } else { self.part(base, index) }
            }
        }
    }

    fn swizzle(&mut self, base: ExprId, elements: &[u8]) -> Place {
        let ty = self.b.machine(self.hir.expr(base).ty);
        let base = self.place(base);
        let reachable = matches!(base, Place::Pointer(_) | Place::Scalars(_));
        match base {
            _ if ty.is_vector() && elements == &[0, 1, 2, 3][..ty.columns() as usize] => {
                return base;
            }
            Place::Value(value) if !ty.is_matrix() => {
                return Place::Value(self.b.swizzle(value, elements));
            }
            _ if ty.is_vector() && !reachable && elements.len() > 1 => {
                return Place::Lanes(Box::new(base), elements.to_vec());
            }
            _ => {}
        }
        let mut element = |at: u8| match at as u32 {
            _ if ty.is_scalar() => base.clone(),
            at if ty.is_vector() => self.field(base.clone(), at),
            at => {
                let row = self.field(base.clone(), at / ty.columns());
                self.field(row, at % ty.columns())
            }
        };
        match *elements {
            [only] => element(only),
            _ => Place::Scalars(elements.iter().map(|&at| element(at)).collect_vec()),
        }
    }

    pub fn load(&mut self, place: &Place) -> Value {
        match *place {
            Place::Value(value) => value,
            Place::Pointer(pointer) => self.b.load(pointer),
            Place::Part(ref base, index) => {
                let whole = self.load(base);
                match self.b.module.constant(index) {
                    Some(at) if !self.b.cx.types.fields(self.b.ty(whole)).is_empty() => {
                        self.b.extract(whole, at as u32)
                    }
                    _ => self.b.index(whole, index),
                }
            }
            Place::Scalars(ref all) => {
                let lanes = all.iter().map(|scalar| (self.load(scalar), 0)).collect_vec();
                self.b.gather(&lanes)
            }
            Place::Lanes(ref base, ref lanes) => {
                let whole = self.load(base);
                self.b.swizzle(whole, lanes)
            }
            Place::Bits { ref word, ty, offset, width } => {
                let word = self.load(word);
                self.extract_bits(word, ty, offset, width)
            }
            Place::Texel { image, position, level } => {
                builtin::read_texel(self, image, position, level)
            }
            Place::Converted { ref base, from, to } => {
                let value = self.load(base);
                self.convert(value, from, to)
            }
        }
    }

    /// Writes a value of the place's type. Returns what reading it back would give.
    pub fn store(&mut self, place: &Place, value: Value) -> Value {
        match *place {
            Place::Value(_) => {
                self.b.fail(TypeId::VOID, "this expression cannot be assigned to");
            }
            Place::Pointer(pointer) => self.b.store(pointer, value),
            Place::Part(ref base, index) => {
                let whole = self.load(base);
                let whole = self.b.insert_at(whole, index, value);
                self.store(base, whole);
            }
            Place::Scalars(ref all) => {
                for (lane, scalar) in all.iter().enumerate() {
                    let lane = self.b.extract(value, lane as u32);
                    self.store(scalar, lane);
                }
            }
            Place::Lanes(ref base, ref lanes) => {
                let whole = self.load(base);
                let mut merged =
                    (0..self.b.ty(whole).columns()).map(|lane| (whole, lane)).collect_vec();
                for (from, &to) in lanes.iter().enumerate() {
                    merged[to as usize] = (value, from as u32);
                }
                let whole = self.b.gather(&merged);
                self.store(base, whole);
            }
            Place::Bits { ref word, ty, offset, width } => {
                let old = self.load(word);
                let new = self.insert_bits(old, value, offset, width);
                self.store(word, new);
                return self.extract_bits(new, ty, offset, width);
            }
            Place::Texel { image, position, level } => {
                builtin::write_texel(self, image, position, level, value)
            }
            Place::Converted { ref base, from, to } => self.store_converted(base, from, to, value),
        }
        value
    }

    /// A cast to a smaller type leaves the rest of the place as it is.
    fn store_converted(&mut self, base: &Place, from: TypeId, to: TypeId, value: Value) {
        let types = &self.b.cx.types;
        let whole = if types.scalar_count(to) < types.scalar_count(from) {
            let mut all = Vec::new();
            let mut written = Vec::new();
            let old = self.load(base);
            self.flatten(old, from, &mut all);
            self.flatten(value, to, &mut written);
            let by_rows = from.is_matrix() && to.is_matrix();
            for (at, scalar) in (0..).zip(written) {
                let at = if by_rows {
                    at / to.columns() * from.columns() + at % to.columns()
                } else {
                    at
                };
                all[at as usize] = scalar;
            }
            self.assemble(from, &mut all.into_iter())
        } else {
            self.convert(value, to, from)
        };
        self.store(base, whole);
    }

    /// Converts a value of HLSL type `ty`, and writes it to the place of the `out` argument `arg`.
    pub fn store_argument(&mut self, place: &Place, arg: ExprId, value: Value, ty: TypeId) {
        let value = self.convert(value, ty, self.hir.expr(arg).ty);
        let value = self.precise_for(arg, value);
        self.store(place, value);
    }

    /// A bit-field of type `ty`, out of its word.
    pub(super) fn extract_bits(&mut self, word: Value, ty: TypeId, offset: u8, width: u8) -> Value {
        let bits = self.b.ty(word).element().bits();
        let scalar = self.b.machine(ty).element();
        let word = self.b.convert(word, Scalar::integer(bits, scalar.is_signed()));
        let field = if scalar.is_signed() {
            let top =
                self.b.with_bits(BinaryOp::Shl, word, (bits - (offset + width) as u32) as u64);
            self.b.with_bits(BinaryOp::Shr, top, (bits - width as u32) as u64)
        } else {
            let bottom = self.b.with_bits(BinaryOp::Shr, word, offset as u64);
            self.b.with_bits(BinaryOp::And, bottom, low_bits(width))
        };
        self.b.convert(field, scalar)
    }

    pub(super) fn insert_bits(
        &mut self,
        word: Value,
        field: Value,
        offset: u8,
        width: u8,
    ) -> Value {
        let field = self.b.convert(field, self.b.ty(word).element());
        let field = self.b.with_bits(BinaryOp::And, field, low_bits(width));
        let field = self.b.with_bits(BinaryOp::Shl, field, offset as u64);
        let rest = self.b.with_bits(BinaryOp::And, word, !(low_bits(width) << offset));
        self.b.binary(BinaryOp::Or, rest, field)
    }
}

fn low_bits(count: u8) -> u64 {
    ((1u128 << count) - 1) as u64
}
