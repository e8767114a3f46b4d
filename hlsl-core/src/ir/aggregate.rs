//! Building values from parts and taking them apart. Parts are found again without any instruction,
//! which is what splits structs and carries resources through them.

use super::{Builder, Intrinsic, Op, Picks, Value, flag};
use crate::types::eval::BinaryOp;
use crate::types::{Scalar, TypeId};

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
        let parts: Vec<Value> =
            (0..self.cx.types.part_count(ty)).map(|index| part(self, index)).collect();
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
            self.numbered(Op::Lanes(Picks(picks)), 0, ty, &sources[..at])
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
            Op::Resource(_) | Op::Element | Op::Conflict => {
                let index = self.uint(index);
                self.element(whole, index)
            }
            Op::Load if self.narrows(whole) => {
                let pointer = self.field(self.module.arg(whole, 0), index);
                self.load(pointer)
            }
            _ => self.numbered(Op::Extract(index), 0, ty, &[whole]),
        }
    }

    /// Whether a part of this load is better loaded by itself, wherever it is needed.
    fn narrows(&self, load: Value) -> bool {
        self.module.has(load, flag::PURE) && !self.ty(load).is_vector()
    }

    /// A lane, row or element by an `int` or `uint`. A constant one out of range gives zero.
    pub fn index(&mut self, whole: Value, index: Value) -> Value {
        let inst = *self.module.inst(whole);
        let ty = self.cx.types.part(inst.ty, 0);
        let count = self.cx.types.part_count(inst.ty);
        match (inst.op, self.module.constant(index)) {
            _ if inst.ty.is_scalar() => whole,
            (Op::Resource(_) | Op::Element | Op::Conflict, _) => self.element(whole, index),
            (Op::Load, _) if self.narrows(whole) => {
                let pointer = self.access(self.module.arg(whole, 0), index);
                self.load(pointer)
            }
            (_, Some(at)) if at < count as u64 => self.extract(whole, at as u32),
            (Op::Zero, _) => self.zero(ty),
            (_, Some(_)) if count > 0 => self.zero(ty),
            (Op::Undefined, _) => self.undefined(ty),
            _ if self.specializing && self.cx.types.has_handle(ty) => {
                self.choose(whole, index, 0, count)
            }
            _ if self.specializing && !inst.ty.is_vector() => {
                let copy = self.numbered(Op::Spill, flag::READ_ONLY, inst.ty, &[whole]);
                let pointer = self.access(copy, index);
                self.load(pointer)
            }
            _ => self.numbered(Op::Index, 0, ty, &[whole, index]),
        }
    }

    /// Indexes the elements from `first` up to `end` of an array that no memory can hold.
    fn choose(&mut self, array: Value, index: Value, first: u32, end: u32) -> Value {
        if end <= first + 1 {
            return self.extract(array, first);
        }
        let middle = first + (end - first) / 2;
        let low = self.choose(array, index, first, middle);
        let high = self.choose(array, index, middle, end);
        let is_low = self.with_bits(BinaryOp::Lt, index, middle as u64);
        self.either(is_low, low, high)
    }

    /// As [`Self::select`], but two declarations give a `Choice` rather than a `Conflict`.
    fn either(&mut self, condition: Value, x: Value, y: Value) -> Value {
        let ty = self.ty(x);
        if self.cx.types.has_handle(ty) && self.cx.types.part_count(ty) > 0 {
            return self.map_parts(ty, &mut |b, index| {
                let x = b.extract(x, index);
                let y = b.extract(y, index);
                b.either(condition, x, y)
            });
        }
        let selected = self.select(condition, x, y);
        if self.module.op(selected) != Op::Conflict || self.cx.types.as_object(ty).is_none() {
            return selected;
        }
        self.module.has_choices = true;
        self.detached(Op::Choice, 0, ty, &[condition, x, y])
    }

    /// Vulkan's arrays of resources have one dimension, so the indices of several are combined.
    fn element(&mut self, array: Value, index: Value) -> Value {
        let inst = *self.module.inst(array);
        let ty = self.cx.types.part(inst.ty, 0);
        let mut index = self.convert(index, Scalar::U32);
        let mut root = array;
        match inst.op {
            Op::Conflict => {
                let both = [self.module.arg(array, 0), self.module.arg(array, 1)];
                return self.detached(Op::Conflict, 0, ty, &both);
            }
            Op::Element => {
                root = self.module.arg(array, 0);
                let length = self.uint(self.cx.types.part_count(inst.ty));
                let row = self.mul(self.module.arg(array, 1), length);
                index = self.add(row, index);
            }
            _ => {}
        }
        if self.module.has(index, flag::CONSTANT) {
            return self.fixed(Op::Element, 0, ty, &[root, index]);
        }
        self.numbered(Op::Element, 0, ty, &[root, index])
    }

    /// The resource that is one of `handles`. They must be elements of one array, whose indices
    /// `merge_indices` combines.
    pub fn merge_handles(
        &mut self,
        handles: &[Value],
        merge_indices: &mut dyn FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let is_set =
            |b: &Self, handle: Value| !matches!(b.module.op(handle), Op::Undefined | Op::Zero);
        let root = |b: &Self, handle: Value| match b.module.op(handle) {
            Op::Element => b.module.arg(handle, 0),
            _ => handle,
        };
        let Some(&first) = handles.iter().find(|&&handle| is_set(self, handle)) else {
            return handles[0];
        };
        let ty = self.ty(first);
        let array = root(self, first);
        if let Some(&other) =
            handles.iter().find(|&&other| is_set(self, other) && root(self, other) != array)
        {
            return self.detached(Op::Conflict, 0, ty, &[first, other]);
        }
        if array == first {
            return first;
        }
        let unset = self.undefined(TypeId::UINT);
        let index_of =
            |&handle: &Value| if is_set(self, handle) { self.module.arg(handle, 1) } else { unset };
        let indices: Vec<Value> = handles.iter().map(index_of).collect();
        let index = merge_indices(self, &indices);
        if self.module.has(index, flag::CONSTANT) {
            return self.fixed(Op::Element, 0, ty, &[array, index]);
        }
        self.numbered(Op::Element, 0, ty, &[array, index])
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
            .collect()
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
