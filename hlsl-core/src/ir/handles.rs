//! Resources as values: indexing an array of them, and merging several into one.
//!
//! Any resource is two numbers: which declaration, and which element of it. A `Resource` has both
//! fixed, an `Element` the first, and a `Choice` neither. So merging resources merges numbers.

use super::{Builder, Module, Op, Value, flag};
use crate::base::lists::{CollectVec, sort_by_key};
use crate::types::eval::BinaryOp;
use crate::types::{Scalar, TypeId};

/// The operands of an [`Op::Choice`].
#[derive(Clone)]
pub struct Choice {
    /// The `ResourceId` of the declaration, as a `uint`.
    pub which: Value,
    /// Counts only if that declaration is an array.
    pub index: Value,
    /// Each an `Op::Resource`, in the order of their ids.
    pub candidates: Vec<Value>,
}

impl Module {
    fn is_set(&self, handle: Value) -> bool {
        !matches!(self.op(handle), Op::Undefined | Op::Zero)
    }

    /// The declarations that any of `handles` may be, in order. `None` if one is another kind of
    /// object, such as a ray query.
    pub fn candidates(&self, handles: &[Value]) -> Option<Vec<Value>> {
        let mut all = Vec::new();
        for &handle in handles.iter().filter(|&&handle| self.is_set(handle)) {
            match self.op(handle) {
                Op::Resource(_) => all.push(handle),
                Op::Element => all.push(self.arg(handle, 0)),
                Op::Choice => all.extend(&self.args(handle)[2..]),
                _ => return None,
            }
        }
        sort_by_key(&mut all, |&candidate| self.resource_of(candidate));
        all.dedup();
        Some(all)
    }
}

impl Builder<'_, '_> {
    /// Any resource, set or not, in the form of a choice.
    pub fn as_choice(&mut self, handle: Value) -> Choice {
        let candidates = self.module.candidates(&[handle]).unwrap_or_default();
        let unset = self.undefined(TypeId::UINT);
        let which = self.module.resource_of(handle).map_or(unset, |id| self.uint(id.0));
        match self.module.op(handle) {
            Op::Choice => Choice {
                which: self.module.arg(handle, 0),
                index: self.module.arg(handle, 1),
                candidates,
            },
            Op::Element => Choice { which, index: self.module.arg(handle, 1), candidates },
            // A whole array is its own first row.
            Op::Resource(_) if self.cx.types.as_object(self.ty(handle)).is_none() => {
                Choice { which, index: self.uint(0), candidates }
            }
            _ => Choice { which, index: unset, candidates },
        }
    }

    /// The resource of type `ty` that `choice` describes. It is plain if there is one candidate.
    pub fn choice(&mut self, ty: TypeId, choice: &Choice) -> Value {
        match *choice.candidates {
            [only] if !self.is_indexed(only, ty) => only,
            [only] => self.element_at(ty, only, choice.index),
            _ => {
                self.module.has_choices = true;
                let args = [&[choice.which, choice.index], &choice.candidates[..]].concat();
                self.detached(Op::Choice, 0, ty, &args)
            }
        }
    }

    /// Whether a resource of type `ty` is an element of this declaration, and not all of it.
    fn is_indexed(&self, candidate: Value, ty: TypeId) -> bool {
        self.ty(candidate) != ty && self.cx.types.as_object(self.ty(candidate)).is_none()
    }

    fn element_at(&mut self, ty: TypeId, array: Value, index: Value) -> Value {
        if self.module.has(index, flag::CONSTANT) {
            return self.fixed(Op::Element, 0, ty, &[array, index]);
        }
        self.numbered(Op::Element, 0, ty, &[array, index])
    }

    /// Vulkan's arrays of resources have one dimension, so the indices of several are combined.
    pub(super) fn element(&mut self, array: Value, index: Value) -> Value {
        let inst = *self.module.inst(array);
        let ty = self.cx.types.part(inst.ty, 0);
        let index = self.convert(index, Scalar::U32);
        match inst.op {
            Op::Resource(_) => self.element_at(ty, array, index),
            Op::Conflict => {
                let both = [self.module.arg(array, 0), self.module.arg(array, 1)];
                self.detached(Op::Conflict, 0, ty, &both)
            }
            _ => {
                let row = self.as_choice(array);
                let length = self.uint(self.cx.types.part_count(inst.ty));
                let start = self.mul(row.index, length);
                let index = self.add(start, index);
                self.choice(ty, &Choice { index, ..row })
            }
        }
    }

    /// Indexes a list of resources, or of structs with some, which no memory can hold.
    pub(super) fn index_handles(&mut self, list: Value, index: Value) -> Value {
        let before = std::mem::replace(&mut self.merges_declarations, true);
        let chosen = self.index_between(list, index, 0, self.cx.types.part_count(self.ty(list)));
        self.merges_declarations = before;
        chosen
    }

    fn index_between(&mut self, list: Value, index: Value, first: u32, end: u32) -> Value {
        if end <= first + 1 {
            return self.extract(list, first);
        }
        let middle = first + (end - first) / 2;
        let low = self.index_between(list, index, first, middle);
        let high = self.index_between(list, index, middle, end);
        let is_low = self.with_bits(BinaryOp::Lt, index, middle as u64);
        self.select(is_low, low, high)
    }

    /// The resource that is one of `handles`. `merge` combines a number of each.
    pub fn merge_handles(
        &mut self,
        handles: &[Value],
        merge: &mut dyn FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let module = &*self.module;
        let mut set = handles.iter().copied().filter(|&handle| module.is_set(handle));
        let Some(first) = set.next() else { return handles[0] };
        let ty = self.ty(first);
        let has_choice = handles.iter().any(|&handle| module.op(handle) == Op::Choice);
        let may_choose = self.merges_declarations || has_choice;
        let Some(candidates) = module.candidates(handles).filter(|it| it.len() == 1 || may_choose)
        else {
            let root = |it| if module.op(it) == Op::Element { module.arg(it, 0) } else { it };
            return match set.find(|&other| root(other) != root(first)) {
                Some(other) => self.detached(Op::Conflict, 0, ty, &[first, other]),
                None => first,
            };
        };
        let all = handles.iter().map(|&handle| self.as_choice(handle)).collect_vec();
        let mut merged = Choice { candidates, ..all[0] };
        if merged.candidates.len() > 1 {
            merged.which = merge(self, &all.iter().map(|it| it.which).collect_vec());
        }
        if merged.candidates.iter().any(|&candidate| self.is_indexed(candidate, ty)) {
            merged.index = merge(self, &all.iter().map(|it| it.index).collect_vec());
        } else {
            merged.index = self.as_choice(merged.candidates[0]).index;
        }
        self.choice(ty, &merged)
    }
}
