//! What passes find out about values, and what the shader calls them. Both lie beside the
//! instructions, which keep their meaning without them.

use super::{Module, Value};
use crate::base::intern::Name;

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Mark {
    /// It has an effect, or feeds one.
    Live = 1,
    /// A live `Spill` points to it, so a back end also keeps it in a variable.
    Spilled = 2,
    /// A `precise` value depends on it.
    Precise = 4,
    /// A marker whose region has ended, so that the values in it cannot be used again.
    Closed = 8,
}

impl Module {
    #[inline(always)]
    pub fn is(&self, value: Value, mark: Mark) -> bool {
        let at = value.0 as usize;
        at < self.marks.len() && self.marks[at] & mark as u8 != 0
    }

    #[inline(always)]
    pub fn mark(&mut self, value: Value, mark: Mark) {
        if value.0 as usize >= self.marks.len() {
            self.grow_marks();
        }
        self.marks[value.0 as usize] |= mark as u8;
    }

    pub fn unmark(&mut self, value: Value, mark: Mark) {
        if let Some(marks) = self.marks.get_mut(value.0 as usize) {
            *marks &= !(mark as u8);
        }
    }

    #[cold]
    fn grow_marks(&mut self) {
        let mut marks = vec![0; self.insts.items.len()].into_boxed_slice();
        marks[..self.marks.len()].copy_from_slice(&self.marks);
        self.marks = marks;
    }

    /// The variable or parameter that `value` is, or was first held in.
    pub fn name_of(&self, value: Value) -> Option<Name> {
        self.names.get(value).copied()
    }

    #[inline(always)]
    pub fn has_name(&self, value: Value) -> bool {
        self.names.contains(value)
    }

    /// Does nothing unless the module [keeps names](Module::keeps_names). Constants, which are
    /// shared, get none.
    #[inline(always)]
    pub fn name(&mut self, value: Value, name: Name) {
        if self.keeps_names
            && name.0 != Name::EMPTY.0
            && !self.has_name(value)
            && (!self.has(value, super::flag::FIXED)
                || matches!(self.op(value), super::Op::Static(_)))
        {
            self.names.insert(value, name);
        }
    }
}
