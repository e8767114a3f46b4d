//! Picks the shortest instructions that put a vector together.

use spirv::Op as Spv;

use super::{Emitter, Id};
use crate::ir::{Inst, Picks, Value};
use crate::types::TypeId;

/// A vector and one of its lanes, or a scalar and 0.
type Lane = (Value, u32);

impl Emitter<'_> {
    pub(super) fn extract(&mut self, whole: Value, index: u32, ty: TypeId) -> Id {
        let ty = self.ty(ty);
        let whole = self.id(whole);
        self.instruction(Spv::CompositeExtract, ty, &[whole, index])
    }

    pub(super) fn pick_lane(&mut self, vector: Value, index: Value, ty: TypeId) -> Id {
        let mut picked = self.extract(vector, 0, ty);
        for lane in 1..self.module.ty(vector).columns() {
            let candidate = self.extract(vector, lane, ty);
            picked = self.select_lane(index, lane, [candidate, picked], ty);
        }
        picked
    }

    /// `args` are the vector, the new lane and its index.
    pub(super) fn replace_lane(&mut self, args: &[Value], ty: TypeId) -> Id {
        let scalar = TypeId::scalar(ty.element());
        let mut lanes = Vec::new();
        for lane in 0..ty.columns() {
            let choices = [self.id(args[1]), self.extract(args[0], lane, scalar)];
            lanes.push(self.select_lane(args[2], lane, choices, scalar));
        }
        self.finished(Spv::CompositeConstruct, &lanes, ty)
    }

    /// `index == lane ? yes : no`. NVIDIA's driver turns SPIR-V's own dynamic indexing of vectors
    /// into branches.
    fn select_lane(&mut self, index: Value, lane: u32, [yes, no]: [Id; 2], ty: TypeId) -> Id {
        let operands = [self.id(index), self.splat_constant(self.module.ty(index), lane as u64)];
        let is_it = self.finished(Spv::IEqual, &operands, TypeId::BOOL);
        self.finished(Spv::Select, &[is_it, yes, no], ty)
    }

    pub(super) fn lanes(&mut self, value: Value, inst: &Inst, picks: Picks) -> Id {
        let mut all = [(Value::NONE, 0); 4];
        let mut at = 0;
        while at < inst.len {
            all[at as usize] = (self.module.arg(value, at), picks.lane(at));
            at += 1;
        }
        let lanes = &all[..inst.len as usize];
        if let Some(id) = self.shuffle(lanes).or_else(|| self.insert(lanes, inst.ty)) {
            return id;
        }
        let mut parts = [0; 4];
        let mut count = 0;
        let mut start = 0;
        while start < lanes.len() {
            let source = lanes[start].0;
            let mut end = start + 1;
            while end < lanes.len()
                && lanes[end].0.0 == source.0
                && self.module.ty(source).is_vector()
            {
                end += 1;
            }
            parts[count] = self.run(&lanes[start..end]);
            count += 1;
            start = end;
        }
        let ty = self.ty(inst.ty);
        self.instruction(Spv::CompositeConstruct, ty, &parts[..count])
    }

    /// Adjacent lanes from one source, as an operand of `OpCompositeConstruct`.
    fn run(&mut self, lanes: &[Lane]) -> Id {
        let (source, first) = lanes[0];
        let ty = self.module.ty(source);
        if lanes.len() as u32 == ty.columns() && (0..).zip(lanes).all(|(at, lane)| lane.1 == at) {
            return self.id(source);
        }
        if lanes.len() > 1 {
            return self.shuffle(lanes).unwrap_or(0);
        }
        self.visible_copy(source, 1 + first, &mut |e| {
            e.extract(source, first, TypeId::scalar(ty.element()))
        })
    }

    /// If all lanes come from at most two vectors.
    fn shuffle(&mut self, lanes: &[Lane]) -> Option<Id> {
        let first = lanes[0].0;
        let mut second = lanes[0].0;
        let mut operands = [0; 6];
        let mut at = 0;
        while at < lanes.len() {
            let (source, lane) = lanes[at];
            let from_first = source.0 == first.0;
            if !self.module.ty(source).is_vector()
                || (!from_first && second.0 != first.0 && second.0 != source.0)
            {
                return None;
            }
            if !from_first {
                second = source;
            }
            operands[2 + at] =
                if from_first { lane } else { self.module.ty(first).columns() + lane };
            at += 1;
        }
        operands[0] = self.id(first);
        operands[1] = self.id(second);
        let ty = self.ty(TypeId::vector(self.module.ty(first).element(), at as u32));
        Some(self.instruction(Spv::VectorShuffle, ty, &operands[..2 + at]))
    }

    /// If the result is one vector with a single lane replaced.
    fn insert(&mut self, lanes: &[Lane], ty: TypeId) -> Option<Id> {
        let vector =
            lanes.iter().map(|lane| lane.0).find(|&source| self.module.ty(source).0 == ty.0)?;
        let mut changed = (0..).zip(lanes).filter(|&(at, &lane)| lane != (vector, at));
        let ((at, &lane), None) = (changed.next()?, changed.next()) else { return None };
        let operands = [self.run(&[lane]), self.id(vector), at];
        let ty = self.ty(ty);
        Some(self.instruction(Spv::CompositeInsert, ty, &operands))
    }
}
