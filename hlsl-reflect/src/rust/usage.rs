//! Which of a library's types one module uses, and so must name.

use hlsl_core::reflection::Type;

use super::plan::{Origin, Place, Plan};
use super::shape::Shape;
use crate::Error;
use crate::lists::{SortedMap, insert_sorted};

#[derive(Default)]
pub(super) struct Usage {
    /// Each follows those that it contains.
    pub records: Vec<usize>,
    /// Where the module first met each record.
    pub origins: SortedMap<usize, Origin>,
    /// Sorted.
    pub enums: Vec<usize>,
    /// In the order in which they were met.
    pointers: Vec<usize>,
}

impl Plan<'_> {
    /// Notes that the current module uses a type, and so those within it.
    pub fn mark_used(&mut self, shape: &Shape) {
        match shape.innermost() {
            Shape::Padded { lane, .. } => self.mark_used(lane),
            Shape::Enum(index, _) => insert_sorted(&mut self.usage.enums, *index),
            Shape::Pointer(index) if !self.usage.pointers.contains(index) => {
                self.usage.pointers.push(*index);
            }
            Shape::Record(record) | Shape::Split { record, .. } => self.mark_record(record.index),
            _ => {}
        }
    }

    pub fn mark_record(&mut self, index: usize) {
        if self.usage.origins.contains_key(&index) {
            return;
        }
        let record = &self.records[index];
        let origin = if record.origin.is_buffer() { self.origin } else { record.origin };
        self.usage.origins.or_insert(index, origin);
        for field in &record.fields {
            for bits in &field.bit_fields {
                if let Type::Enum(index) = bits.ty {
                    insert_sorted(&mut self.usage.enums, index);
                }
            }
        }
        for field in 0..record.fields.len() {
            self.mark_used(&self.records[index].fields[field].shape.innermost().clone());
        }
        self.usage.records.push(index);
    }

    /// Gives the current module a type for one of the table's structs.
    pub fn add_struct(&mut self, index: usize) -> Result<(), Error> {
        let name = &self.layout(index, Place::whole("a struct"))?.name;
        let shape = self.shape(&Type::Struct(index), Place::whole(name))?;
        self.mark_used(&shape);
        Ok(())
    }

    /// Plans what the module's pointers point to. That comes last, as it may hold the pointer.
    pub fn follow_pointers(&mut self) -> Result<(), Error> {
        let math = self.math;
        self.origin = Origin::Raw;
        let mut next = 0;
        while let Some(&index) = self.usage.pointers.get(next) {
            let name = self.pointers[index].name.clone();
            let ty = self.table.pointee(&name);
            let ty = ty.ok_or_else(|| Error::new("the interface lacks the target of a pointer"))?;
            self.math = self.pointers[index].math;
            let target = self.shape(ty, Place::whole("a pointer's target"))?;
            self.mark_used(&target);
            self.pointers[index].target = Some(target);
            next += 1;
        }
        self.math = math;
        Ok(())
    }
}
