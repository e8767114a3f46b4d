//! Types as the flat runs of scalars and objects that lists, casts and constants see.

use super::Sema;
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::source::Loc;
use crate::types::{Type, TypeId};

/// A member of a struct that has elements: a field or a named bit-field.
#[derive(Clone, Copy)]
pub struct Part {
    /// How many elements come before it.
    pub start: u64,
    pub ty: TypeId,
    /// The field, and the offset within it if it is a bit-field.
    place: (u32, u8),
}

/// How many elements one compilation may spell out or evaluate beyond what its text lists.
const BUDGET: usize = 4 * limits::ELEMENTS;

impl Sema<'_, '_> {
    fn parts(&mut self, ty: TypeId) -> &[Part] {
        let types = &self.cx.types;
        self.parts.get_or_insert_with(ty, || {
            let mut parts = Vec::new();
            let mut start = 0;
            for (field, index) in types.fields(ty).iter().zip(0..) {
                let named = field.bit_fields.iter().filter(|bits| bits.name != Name::EMPTY);
                let whole = field.bit_fields.is_empty().then_some((field.ty, 0));
                for (ty, offset) in named.map(|bits| (bits.ty, bits.offset)).chain(whole) {
                    parts.push(Part { start, ty, place: (index, offset) });
                    start += types.scalar_count(ty);
                }
            }
            parts
        })
    }

    /// The member of a complete struct that holds an element.
    pub fn part_holding(&mut self, ty: TypeId, index: u64) -> Option<Part> {
        let is_within = index < self.cx.types.scalar_count(ty);
        let parts = self.parts(ty);
        let after = parts.partition_point(|part| part.start <= index);
        is_within.then(|| parts[after - 1])
    }

    /// How many elements precede a field, or the bit-field at `offset` in it.
    pub fn elements_before(&mut self, ty: TypeId, field: u32, offset: u8) -> Option<u64> {
        let parts = self.parts(ty);
        let index = parts.binary_search_by_key(&(field, offset), |part| part.place).ok()?;
        Some(parts[index].start)
    }

    /// The scalar or object at an index of a type's elements.
    pub fn leaf(&mut self, mut ty: TypeId, mut index: u64) -> TypeId {
        while !ty.is_numeric() {
            (ty, index) = match self.cx.types.get(ty) {
                Type::Array(element, _) => {
                    (element, index % self.cx.types.scalar_count(element).max(1))
                }
                Type::Struct(_) if !self.is_complete(ty) => return TypeId::ERROR,
                Type::Struct(_) => match self.part_holding(ty, index) {
                    Some(part) => (part.ty, index - part.start),
                    None => return TypeId::ERROR,
                },
                _ => return ty,
            };
        }
        TypeId::scalar(ty.element())
    }

    /// Accounts for work on so many elements. False, after an error, if that is too much.
    pub fn spend(&mut self, elements: u64, loc: Loc) -> bool {
        // Small values cost no more than their text does.
        if elements > 16 {
            self.elements_spent = self.elements_spent.saturating_add(elements);
        }
        if self.elements_spent > BUDGET as u64 {
            self.stop(loc, "the number of elements of large constants and lists", BUDGET);
        }
        !self.stopped
    }
}
