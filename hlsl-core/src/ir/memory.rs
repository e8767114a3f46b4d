//! Pointers, loads and stores. Values have no layout; `emit` applies the root's.

use super::{Builder, Op, ROW_MAJOR_ADDRESS, Value, flag};
use crate::types::{BufferKind, ObjectKind, TypeId};

impl Builder<'_, '_> {
    /// A pointer to a new local variable, visible until the current region ends.
    pub fn variable(&mut self, ty: TypeId) -> Value {
        self.append(Op::Variable, 0, self.machine(ty), 0, &[])
    }

    /// As [`Self::variable`], for a SPIR-V instruction that takes a pointer.
    pub fn pinned_variable(&mut self, ty: TypeId) -> Value {
        self.append(Op::Variable, flag::PINNED, self.machine(ty), 0, &[])
    }

    /// A pointer to a lane, row, element or field. A scalar is its own lane 0.
    pub fn field(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.uint(index);
        self.access(pointer, index)
    }

    /// As [`Self::field`], by an `int` or `uint`, which for a struct must be a constant.
    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let inst = *self.module.inst(pointer);
        let constant = self.module.constant(index);
        match (inst.op, constant) {
            _ if inst.ty.is_scalar() => pointer,
            (Op::Parts, Some(at)) if at < inst.len as u64 => self.module.arg(pointer, at as u32),
            (Op::Indexed, _) => self.fill_hole(self.module.arg(pointer, 0), index),
            _ => {
                let ty = self.cx.types.part(inst.ty, constant.unwrap_or(0) as u32);
                self.merge(Op::Access, inst.flags & flag::READ_ONLY, ty, 0, &[pointer, index])
            }
        }
    }

    /// A pointer to a buffer's struct, or to the unsized array of its elements or words.
    pub fn contents(&mut self, buffer: Value) -> Value {
        let Some(object) = self.cx.types.as_object(self.ty(buffer)) else { return Value::NONE };
        let ObjectKind::Buffer(kind, access) = object.kind else { return Value::NONE };
        let ty = match kind {
            BufferKind::Constant | BufferKind::Texture => self.machine(object.element),
            _ => self.cx.types.array(object.element, 0),
        };
        let writable =
            access.writable() || matches!(kind, BufferKind::Append | BufferKind::Consume);
        self.merge(Op::Contents, if writable { 0 } else { flag::READ_ONLY }, ty, 0, &[buffer])
    }

    /// A pointer to the `uint` that counts a structured buffer's elements.
    pub fn counter(&mut self, buffer: Value) -> Value {
        self.merge(Op::Counter, 0, TypeId::UINT, 0, &[buffer])
    }

    /// How many elements or words a buffer has, as a `uint`.
    pub fn array_length(&mut self, buffer: Value) -> Value {
        self.merge(Op::ArrayLength, 0, TypeId::UINT, 0, &[buffer])
    }

    /// A pointer to a texel of the scalar type `ty`, for an atomic. `sample` is a `uint`.
    pub fn texel(&mut self, ty: TypeId, image: Value, coordinates: Value, sample: Value) -> Value {
        self.merge(Op::Texel, 0, self.machine(ty), 0, &[image, coordinates, sample])
    }

    /// A pointer to a `ty` at a `uint64_t` device address, under the layout of storage buffers.
    pub fn address(
        &mut self,
        ty: TypeId,
        address: Value,
        alignment: u32,
        row_major: bool,
    ) -> Value {
        let imm = alignment | if row_major { ROW_MAJOR_ADDRESS } else { 0 };
        self.merge(Op::Address, 0, self.machine(ty), imm, &[address])
    }

    /// A pointer to a vector or aggregate whose parts lie at `pointers`. A part that has no place
    /// is [`Self::undefined`]: stores to it are dropped.
    pub fn scattered(&mut self, ty: TypeId, pointers: &[Value]) -> Value {
        self.merge(Op::Parts, 0, self.machine(ty), 0, pointers)
    }

    /// The index that [`Self::indexed`] fills in.
    pub fn hole(&mut self) -> Value {
        self.fixed(Op::Hole, 0, TypeId::UINT, 0, &[])
    }

    /// A pointer to an array whose element `i` is `element` with `i` for each [`Self::hole`]. With
    /// [`Self::scattered`], this shows several arrays of outputs as one array of structs.
    pub fn indexed(&mut self, array: TypeId, element: Value) -> Value {
        self.merge(Op::Indexed, 0, self.machine(array), 0, &[element])
    }

    fn fill_hole(&mut self, pointer: Value, index: Value) -> Value {
        match self.module.op(pointer) {
            Op::Hole => index,
            Op::Access => {
                let base = self.fill_hole(self.module.arg(pointer, 0), index);
                let step = self.module.arg(pointer, 1);
                self.access(base, if let Op::Hole = self.module.op(step) { index } else { step })
            }
            Op::Parts => {
                let mut parts = self.module.args(pointer).to_vec();
                for part in &mut parts {
                    *part = self.fill_hole(*part, index);
                }
                self.scattered(self.ty(pointer), &parts)
            }
            _ => pointer,
        }
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let inst = self.module.inst(pointer);
        if inst.flags & flag::READ_ONLY != 0 {
            return self.merge(Op::Load, 0, inst.ty, 0, &[pointer]);
        }
        self.append(Op::Load, 0, inst.ty, 0, &[pointer])
    }

    /// Loads a built-in input whose value can change, such as `HelperInvocation`.
    pub fn load_volatile(&mut self, pointer: Value) -> Value {
        self.observe(spirv::Op::Load, self.ty(pointer), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.append(Op::Store, flag::EFFECT, TypeId::VOID, 0, &[pointer, value]);
    }
}
