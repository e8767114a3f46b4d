//! Loads and stores. What is left of them reaches real memory, through plain pointers.

use spirv::StorageClass;

use super::Specializer;
use crate::base::lists::CollectVec;
use crate::ir::{Inst, Intrinsic, Need, Op, Value, flag};
use crate::types::eval::{BinaryOp, UnaryOp};
use crate::types::{Type, TypeId};

impl Specializer<'_, '_> {
    /// The parts of a scattered output may be stored as other numbers than they are declared as.
    pub(super) fn load_as(&mut self, pointer: Value, ty: TypeId) -> Value {
        let value = self.load(pointer);
        if self.b.ty(value).0 != ty.0 && ty.is_numeric() {
            self.b.convert(value, ty.element())
        } else {
            value
        }
    }

    fn load(&mut self, pointer: Value) -> Value {
        let inst = *self.b.module.inst(pointer);
        match inst.op {
            _ if inst.flags & flag::IN_SLOT != 0 => self.read(pointer),
            // Loads from an element are slow, so they stay together and are not put off until a use.
            _ if inst.flags & flag::READ_ONLY != 0
                && (inst.ty.is_numeric() || !self.b.is_element(pointer)) =>
            {
                self.load_or_zero(pointer)
            }
            Op::Undefined => pointer,
            Op::Columns => self.load_columns(pointer),
            Op::Access if inst.flags & flag::SCATTERED != 0 => {
                let whole = self.load(self.b.module.arg(pointer, 0));
                self.b.index(whole, self.b.module.arg(pointer, 1))
            }
            _ if self.goes_by_parts(pointer) => {
                let ty = self.b.ty(pointer);
                let count = self.b.cx.types.part_count(ty);
                let part = |index| {
                    let part = self.b.field(pointer, index);
                    self.load_as(part, self.b.cx.types.part(ty, index))
                };
                let parts = (0..count).map(part).collect_vec();
                self.b.construct(ty, &parts)
            }
            _ => self.load_writable(pointer),
        }
    }

    fn load_writable(&mut self, pointer: Value) -> Value {
        let value = self.load_or_zero(pointer);
        let root = self.b.module.root(pointer);
        let inst = *self.b.module.inst(root);
        match inst.op {
            Op::Contents => self.note_read(self.b.module.arg(root, 0)),
            Op::Global(id)
                if self.has_write_only_outputs
                    && self.b.module[id].class == StorageClass::Output =>
            {
                let message = "a mesh shader cannot read its outputs; keep the value in a local";
                return self.b.needing(value, Need::Error(message.to_owned()));
            }
            _ => {}
        }
        value
    }

    pub(super) fn note_read(&mut self, resource: Value) {
        let module = &*self.b.module;
        if module.resource_of(resource).is_some_and(|id| module[id].is_coherent()) {
            self.coherent_reads += 1;
        }
    }

    /// A struct is loaded field by field, so that the unused loads can be dropped.
    fn goes_by_parts(&mut self, pointer: Value) -> bool {
        let ty = self.b.ty(pointer);
        let by_parts = self.b.module.has(pointer, flag::SCATTERED)
            || (!ty.is_numeric()
                && matches!(self.b.cx.types.get(ty), Type::Struct(_))
                && self.is_in_buffer(pointer));
        if by_parts {
            self.visited += self.b.cx.types.part_count(ty) as usize;
        }
        by_parts && self.visited <= crate::base::limits::INSTRUCTIONS
    }

    fn is_in_buffer(&self, pointer: Value) -> bool {
        matches!(self.b.module.op(self.b.module.root(pointer)), Op::Contents | Op::Address { .. })
    }

    fn load_columns(&mut self, pointer: Value) -> Value {
        let ty = self.b.ty(pointer);
        let columns = (0..ty.columns())
            .map(|index| self.load(self.b.module.arg(pointer, index)))
            .collect_vec();
        let stored =
            self.b.construct(TypeId::matrix(ty.element(), ty.columns(), ty.rows()), &columns);
        self.transpose(stored)
    }

    fn transpose(&mut self, matrix: Value) -> Value {
        let from = self.b.ty(matrix);
        let to = TypeId::matrix(from.element(), from.columns(), from.rows());
        if from.element().is_float() {
            return self.b.intrinsic(Intrinsic::Transpose, to, &[matrix]);
        }
        let rows = self.b.parts(matrix);
        self.b.map_parts(to, &mut |b, lane| {
            b.gather(&rows.iter().map(|&row| (row, lane)).collect_vec())
        })
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let inst = *self.b.module.inst(pointer);
        match inst.op {
            _ if inst.flags & flag::IN_SLOT != 0 => self.write(pointer, value),
            _ if inst.flags & flag::READ_ONLY != 0 => {
                self.refuse("this writes to memory that is read-only")
            }
            Op::Undefined => {}
            Op::Columns => {
                let stored = self.transpose(value);
                for index in 0..inst.len {
                    let column = self.b.extract(stored, index);
                    self.store(self.b.module.arg(pointer, index), column);
                }
            }
            Op::Access if inst.flags & flag::SCATTERED != 0 => {
                self.store_to_chosen_part(pointer, value)
            }
            _ if self.goes_by_parts(pointer)
                || (!inst.ty.is_numeric() && self.inverts_y(pointer)) =>
            {
                for index in 0..self.b.cx.types.part_count(inst.ty) {
                    let field = self.b.field(pointer, index);
                    let part = self.b.extract(value, index);
                    self.store(field, part);
                }
            }
            _ => {
                let value = if inst.ty.is_numeric() {
                    self.b.convert(value, inst.ty.element())
                } else {
                    value
                };
                let value =
                    if self.inverts_y(pointer) { self.invert_y(pointer, value) } else { value };
                self.b.store(pointer, value);
            }
        }
    }

    /// A dynamic index into parts that lie apart becomes a branch for each.
    fn store_to_chosen_part(&mut self, pointer: Value, value: Value) {
        let mut path = self.indices(pointer);
        let pointer = self.b.module.root(pointer);
        let Some(index) = path.pop() else { return };
        for at in 0..self.b.cx.types.part_count(self.b.ty(pointer)) {
            let chosen = self.b.with_bits(BinaryOp::Eq, index, at as u64);
            self.when(chosen, &mut |s| {
                let part = s.b.field(pointer, at);
                let target = path.iter().rev().fold(part, |base, &step| s.b.access(base, step));
                s.store(target, value);
            });
        }
    }

    /// Copies an instruction that takes pointers to what is not in one piece of memory.
    pub(super) fn through_memory(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        if inst.op.is_atomic() {
            let message = "an atomic operation needs groupshared memory, a buffer or a texture, not a local or static variable";
            return self.b.fail(inst.ty, message);
        }
        let mut copies = Vec::new();
        for arg in args.iter_mut() {
            if self.b.module.has(*arg, flag::IN_SLOT | flag::SCATTERED) {
                let cell = self.cell(self.b.ty(*arg), false);
                let value = self.load(*arg);
                self.b.store(cell, value);
                copies.push((std::mem::replace(arg, cell), cell));
            }
        }
        let result = self.b.append(inst.op, flag::EFFECT, inst.ty, args);
        for (pointer, cell) in copies {
            let value = self.b.load(cell);
            self.store(pointer, value);
        }
        result
    }

    fn inverts_y(&self, pointer: Value) -> bool {
        self.b.module.global_of(pointer).is_some_and(|id| self.b.module[id].invert_y)
    }

    /// `value` is a position, or the lane of one that `pointer` picks.
    fn invert_y(&mut self, pointer: Value, value: Value) -> Value {
        if self.b.ty(value).is_vector() {
            let y = self.b.extract(value, 1);
            let y = self.b.unary(UnaryOp::Negate, y);
            return self.b.insert(value, 1, y);
        }
        let Op::Access = self.b.module.op(pointer) else { return value };
        let is_y = self.b.with_bits(BinaryOp::Eq, self.b.module.arg(pointer, 1), 1);
        let negated = self.b.unary(UnaryOp::Negate, value);
        self.b.select(is_y, negated, value)
    }
}
