//! Building values from parts and taking them apart. Parts are found again without any instruction,
//! which is what splits structs and carries resources through them.

use super::{Builder, Intrinsic, Op, Picks, Value, flag};
use crate::base::lists::CollectVec;
use crate::types::TypeId;
use crate::types::eval::BinaryOp;

impl Builder<'_, '_> {
    /// A vector from scalars and vectors, or a matrix, array or struct from its parts.
    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let ty = self.machine(ty);
        if ty.is_scalar() {
            return parts[0];
        }
        if ty.is_vector() {
            let mut lanes = [(Value::NONE, 0); 4];
            let mut count = 0;
            for &part in parts {
                for lane in 0..self.ty(part).columns() {
                    lanes[count] = (part, lane);
                    count += 1;
                }
            }
            return self.gather(&lanes[..count]);
        }
        let mut common = flag::FIXED | flag::CONSTANT;
        let mut at = 0;
        while at < parts.len() {
            common &= self.module.inst(parts[at]).flags;
            at += 1;
        }
        if common & flag::FIXED != 0 {
            return self.fixed(Op::Composite, common, ty, parts);
        }
        if ty.is_matrix() {
            return match self.taken_apart(ty, parts) {
                Some(whole) => whole,
                None => self.numbered(Op::Construct, 0, ty, parts),
            };
        }
        // Nearly all of these die, so they are not worth hashing.
        self.append(Op::Construct, flag::PURE, ty, parts)
    }

    /// The value whose parts these are, in order.
    fn taken_apart(&self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        let source = |(index, &part): (usize, &Value)| {
            (self.module.op(part) == Op::Extract(index as u32)).then(|| self.module.arg(part, 0))
        };
        let mut sources = parts.iter().enumerate().map(source);
        let whole = sources.next()??;
        (self.ty(whole) == ty && sources.all(|other| other == Some(whole))).then_some(whole)
    }

    /// A value of the machine type `ty` whose part `i` is `part(i)`.
    pub fn map_parts(
        &mut self,
        ty: TypeId,
        part: &mut dyn FnMut(&mut Self, u32) -> Value,
    ) -> Value {
        let parts = (0..self.cx.types.part_count(ty)).map(|index| part(self, index)).collect_vec();
        self.construct(ty, &parts)
    }

    /// Applies `f` to up to four operands: row by row if `ty` is a matrix, else just once.
    /// Operands that are not matrices are passed as they are.
    pub fn map_rows(
        &mut self,
        ty: TypeId,
        args: &[Value],
        f: &mut dyn FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let ty = self.machine(ty);
        if !ty.is_matrix() {
            return f(self, args);
        }
        self.map_parts(ty, &mut |b, row| {
            let mut rows = [Value::NONE; 4];
            for (slot, &arg) in rows.iter_mut().zip(args) {
                *slot = if b.ty(arg).is_matrix() { b.extract(arg, row) } else { arg };
            }
            f(b, &rows[..args.len()])
        })
    }

    /// A vector of `count` copies of a scalar; the scalar itself if `count` is 1.
    pub fn splat(&mut self, scalar: Value, count: u32) -> Value {
        if count == 1 { scalar } else { self.gather(&[(scalar, 0); 4][..count as usize]) }
    }

    /// A value of the shape of the numeric machine type `ty`, with `scalar` in every element.
    pub fn fill(&mut self, ty: TypeId, scalar: Value) -> Value {
        let row = self.splat(scalar, ty.columns());
        if !ty.is_matrix() {
            return row;
        }
        self.construct(ty.with_element(self.ty(scalar).element()), &[row; 4][..ty.rows() as usize])
    }

    /// The scalar that a vector repeats.
    pub(super) fn splat_source(&mut self, vector: Value) -> Option<Value> {
        let Op::Lanes(_) = self.module.op(vector) else { return None };
        let first = self.lane_source(vector, 0);
        let same =
            (1..self.module.inst(vector).len).all(|lane| self.lane_source(vector, lane) == first);
        same.then(|| self.extract(first.0, first.1))
    }

    /// Lanes of a scalar or vector.
    pub fn swizzle(&mut self, value: Value, lanes: &[u8]) -> Value {
        let mut picked = [(value, 0); 4];
        let mut at = 0;
        while at < lanes.len() {
            picked[at].1 = lanes[at] as u32;
            at += 1;
        }
        self.gather(&picked[..at])
    }

    /// The first `count` lanes of a scalar or vector.
    pub fn truncate(&mut self, value: Value, count: u32) -> Value {
        self.swizzle(value, &[0, 1, 2, 3][..count as usize])
    }

    /// A scalar or vector from one to four lanes of scalars and vectors.
    pub fn gather(&mut self, lanes: &[(Value, u32)]) -> Value {
        if lanes.len() == 1 {
            return self.extract(lanes[0].0, lanes[0].1);
        }
        let ty = TypeId::vector(self.ty(lanes[0].0).element(), lanes.len() as u32);
        let mut sources = [Value::NONE; 4];
        let mut picks = 0;
        let mut constant = true;
        let mut in_order = true;
        let mut at = 0;
        while at < lanes.len() {
            let (source, lane) = self.lane_source(lanes[at].0, lanes[at].1);
            sources[at] = source;
            picks |= lane << (2 * at);
            constant &= matches!(self.module.op(source), Op::Constant(_));
            in_order &= source.0 == sources[0].0 && lane as usize == at;
            at += 1;
        }
        if constant {
            self.fixed(Op::Composite, flag::CONSTANT, ty, &sources[..at])
        } else if in_order && self.ty(sources[0]).0 == ty.0 {
            sources[0]
        } else {
            self.numbered(
                Op::Lanes(Picks(picks)),
                self.precision_of(&sources[..at]),
                ty,
                &sources[..at],
            )
        }
    }

    /// Where a lane really comes from: a scalar and 0, or a vector that is no `Lanes` and its lane.
    pub fn lane_source(&mut self, value: Value, lane: u32) -> (Value, u32) {
        let inst = self.module.inst(value);
        match inst.op {
            Op::Lanes(picks) => (self.module.arg(value, lane), picks.lane(lane)),
            Op::Composite => (self.module.arg(value, lane), 0),
            Op::Undefined => (self.undefined(TypeId::scalar(inst.ty.element())), 0),
            Op::Extract(index) if self.ty(self.module.arg(value, 0)).is_vector() => {
                (self.module.arg(value, 0), index)
            }
            _ => (value, lane),
        }
    }

    /// A lane, row, element or field. A scalar is its own lane 0.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        let inst = *self.module.inst(whole);
        if inst.ty.is_scalar() {
            return whole;
        }
        if let Op::Construct | Op::Composite = inst.op {
            return self.module.arg(whole, index);
        }
        let ty = self.cx.types.part(inst.ty, index);
        match inst.op {
            Op::Lanes(picks) => self.extract(self.module.arg(whole, index), picks.lane(index)),
            Op::Zero => self.zero(ty),
            Op::Undefined => self.undefined(ty),
            Op::Resource(_) | Op::Element | Op::Choice | Op::Conflict => {
                let index = self.uint(index);
                self.element(whole, index)
            }
            Op::Load if self.narrows(whole) => {
                let pointer = self.field(self.module.arg(whole, 0), index);
                self.load(pointer)
            }
            _ => self.numbered(Op::Extract(index), self.precision_of(&[whole]), ty, &[whole]),
        }
    }

    /// Whether a part of this load is better loaded by itself, wherever it is needed. The
    /// specialiser takes a structured buffer's element apart where the source reads it.
    fn narrows(&self, load: Value) -> bool {
        self.module.has(load, flag::PURE)
            && !self.ty(load).is_vector()
            && (self.specializing || !self.is_element(self.module.arg(load, 0)))
    }

    /// A lane, row or element by an `int` or `uint`. A constant one out of range gives zero.
    pub fn index(&mut self, whole: Value, index: Value) -> Value {
        let inst = *self.module.inst(whole);
        let ty = self.cx.types.part(inst.ty, 0);
        let count = self.cx.types.part_count(inst.ty);
        match (inst.op, self.module.constant(index)) {
            _ if inst.ty.is_scalar() => whole,
            (Op::Resource(_) | Op::Element | Op::Choice | Op::Conflict, _) => {
                self.element(whole, index)
            }
            (Op::Load, _) if self.narrows(whole) => {
                let pointer = self.access(self.module.arg(whole, 0), index);
                self.load(pointer)
            }
            (_, Some(at)) if at < count as u64 => self.extract(whole, at as u32),
            (Op::Zero, _) => self.zero(ty),
            (_, Some(_)) if count > 0 => self.zero(ty),
            (Op::Undefined, _) => self.undefined(ty),
            _ if self.specializing && self.cx.types.has_handle(ty) => {
                self.index_handles(whole, index)
            }
            _ if self.specializing && !inst.ty.is_vector() => {
                let copy = self.numbered(Op::Spill, flag::READ_ONLY, inst.ty, &[whole]);
                let pointer = self.access(copy, index);
                self.load(pointer)
            }
            _ => self.numbered(Op::Index, 0, ty, &[whole, index]),
        }
    }

    /// `whole` with one part replaced.
    pub fn insert(&mut self, whole: Value, index: u32, part: Value) -> Value {
        let inst = *self.module.inst(whole);
        if inst.ty.is_scalar() {
            return part;
        }
        if inst.ty.is_vector() {
            let mut lanes = [(whole, 0), (whole, 1), (whole, 2), (whole, 3)];
            lanes[index as usize] = (part, 0);
            return self.gather(&lanes[..inst.ty.columns() as usize]);
        }
        let mut parts = self.parts(whole);
        parts[index as usize] = part;
        if inst.ty.is_matrix() {
            self.construct(inst.ty, &parts)
        } else {
            self.append(Op::Construct, flag::PURE, inst.ty, &parts)
        }
    }

    /// All the lanes, rows, elements or fields.
    pub fn parts(&mut self, whole: Value) -> Vec<Value> {
        if let Op::Construct | Op::Composite = self.module.op(whole) {
            return self.module.args(whole).to_vec();
        }
        (0..self.cx.types.part_count(self.ty(whole)))
            .map(|index| self.extract(whole, index))
            .collect_vec()
    }

    /// `whole` with the lane, row or element at an `int` or `uint` index replaced.
    pub fn insert_at(&mut self, whole: Value, index: Value, part: Value) -> Value {
        let ty = self.ty(whole);
        match self.module.constant(index) {
            _ if ty.is_scalar() => part,
            Some(at) if at < self.cx.types.part_count(ty) as u64 => {
                self.insert(whole, at as u32, part)
            }
            Some(_) => whole,
            None if ty.is_vector() => {
                self.intrinsic(Intrinsic::InsertLane, ty, &[whole, part, index])
            }
            None => self.map_parts(ty, &mut |b, at| {
                let here = b.with_bits(BinaryOp::Eq, index, at as u64);
                let old = b.extract(whole, at);
                b.select(here, part, old)
            }),
        }
    }
}
