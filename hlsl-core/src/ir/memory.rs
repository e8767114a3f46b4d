//! Pointers, loads and stores. Values have no layout; a back end applies the root's.

use super::{Builder, Op, Value, flag};
use crate::target::Rewrite;
use crate::types::{BufferKind, ObjectKind, Scalar, Type, TypeId};

impl Builder<'_, '_> {
    /// A pointer to a new local variable, visible until the current region ends.
    pub fn variable(&mut self, ty: TypeId) -> Value {
        self.append(Op::Variable { zeroed: false, pinned: false }, 0, self.machine(ty), &[])
    }

    /// As [`Self::variable`], for a SPIR-V instruction that takes a pointer.
    pub fn pinned_variable(&mut self, ty: TypeId) -> Value {
        self.append(Op::Variable { zeroed: false, pinned: true }, 0, self.machine(ty), &[])
    }

    /// A pointer to a lane, row, element or field. A scalar is its own lane 0.
    pub fn field(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.uint(index);
        self.access(pointer, index)
    }

    /// As [`Self::field`], by an `int` or `uint`, which for a struct must be a constant.
    pub fn access(&mut self, pointer: Value, mut index: Value) -> Value {
        let inst = *self.module.inst(pointer);
        if inst.ty.is_scalar() {
            return pointer;
        }
        let mut constant = self.module.constant(index);
        if let Some(at @ 1..) = constant
            && (inst.ty.is_numeric() || self.cx.target.rewrites(Rewrite::ClampConstantIndices))
            && let count @ 1.. = self.cx.types.part_count(inst.ty)
            && at >= count as u64
        {
            // Folding can leave such an index in code that never runs, and validators refuse it.
            index = self.uint(count - 1);
            constant = Some(count as u64 - 1);
        } else if let Some(0x8000_0000..) = constant {
            index = self.convert(index, Scalar::U32);
        }
        let ty = self.cx.types.part(inst.ty, constant.unwrap_or(0) as u32);
        match (inst.op, constant) {
            (Op::Undefined, _) => self.undefined(ty),
            (Op::Parts, Some(at)) if at < inst.len as u64 => self.module.arg(pointer, at as u32),
            (Op::Columns, _) => {
                self.map_pointers(Op::Parts, ty, pointer, &mut |b, column| b.access(column, index))
            }
            (Op::Indexed, _) => {
                self.fill_hole(self.module.arg(pointer, 0), self.module.arg(pointer, 1), index)
            }
            _ if inst.flags & flag::IN_SLOT != 0 => {
                self.detached(Op::Access, flag::IN_SLOT, ty, &[pointer, index])
            }
            _ => self.numbered(
                Op::Access,
                inst.flags & (flag::READ_ONLY | flag::SCATTERED),
                ty,
                &[pointer, index],
            ),
        }
    }

    /// A pointer to a buffer's struct, or to the unsized array of its elements or words.
    pub fn contents(&mut self, buffer: Value) -> Value {
        let Some(object) = self.cx.types.as_object(self.ty(buffer)) else { return Value::NONE };
        let object = object.as_typed_buffer().unwrap_or(object);
        let ObjectKind::Buffer(kind, access) = object.kind else { return Value::NONE };
        let contents = self.cx.types.buffer_contents(object);
        let ty = self.machine(contents);
        let writable =
            access.writable() || matches!(kind, BufferKind::Append | BufferKind::Consume);
        self.numbered(Op::Contents, if writable { 0 } else { flag::READ_ONLY }, ty, &[buffer])
    }

    /// A pointer to a byte-address buffer as an unsized array of `uint64_t`.
    pub fn long_words(&mut self, buffer: Value) -> Value {
        let ty = self.cx.types.array(TypeId::UINT64, 0);
        self.numbered(Op::LongWords, 0, ty, &[buffer])
    }

    /// A pointer to the `uint` that counts a structured buffer's elements.
    pub fn counter(&mut self, buffer: Value) -> Value {
        self.numbered(Op::Counter, 0, TypeId::UINT, &[buffer])
    }

    /// How many elements or words a buffer has, as a `uint`.
    pub fn array_length(&mut self, buffer: Value) -> Value {
        self.numbered(Op::ArrayLength, 0, TypeId::UINT, &[buffer])
    }

    /// A pointer to a texel of the scalar type `ty`, for an atomic. `sample` is a `uint`.
    pub fn texel(&mut self, ty: TypeId, image: Value, coordinates: Value, sample: Value) -> Value {
        self.numbered(Op::Texel, 0, self.machine(ty), &[image, coordinates, sample])
    }

    /// A pointer to a `ty` at a `uint64_t` device address, under the layout of storage buffers.
    pub fn address(
        &mut self,
        ty: TypeId,
        address: Value,
        alignment: u32,
        row_major: bool,
    ) -> Value {
        self.numbered(Op::Address { alignment, row_major }, 0, self.machine(ty), &[address])
    }

    /// A pointer to a vector or aggregate whose parts lie at `pointers`. A part that has no place
    /// is [`Self::undefined`]: stores to it are dropped.
    pub fn scattered(&mut self, ty: TypeId, pointers: &[Value]) -> Value {
        self.numbered(Op::Parts, flag::SCATTERED, self.machine(ty), pointers)
    }

    /// The index that [`Self::indexed`] fills in.
    pub fn hole(&mut self) -> Value {
        self.fixed(Op::Hole(0), 0, TypeId::UINT, &[])
    }

    /// A pointer to an array whose element `i` is `element` with `i` for each [`Self::hole`]. With
    /// [`Self::scattered`], this shows several arrays of outputs as one array of structs.
    pub fn indexed(&mut self, array: TypeId, element: Value) -> Value {
        let hole = self.hole();
        self.numbered(Op::Indexed, flag::SCATTERED, self.machine(array), &[element, hole])
    }

    fn fill_hole(&mut self, pointer: Value, hole: Value, index: Value) -> Value {
        match self.module.op(pointer) {
            Op::Access => {
                let base = self.fill_hole(self.module.arg(pointer, 0), hole, index);
                let step = self.module.arg(pointer, 1);
                self.access(base, if step == hole { index } else { step })
            }
            op @ (Op::Parts | Op::Columns | Op::Indexed) => {
                self.map_pointers(op, self.ty(pointer), pointer, &mut |b, part| {
                    b.fill_hole(part, hole, index)
                })
            }
            _ => pointer,
        }
    }

    fn map_pointers(
        &mut self,
        op: Op,
        ty: TypeId,
        source: Value,
        f: &mut dyn FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        let mut parts = self.module.args(source).to_vec();
        for part in &mut parts {
            *part = f(self, *part);
        }
        self.numbered(op, flag::SCATTERED, ty, &parts)
    }

    /// Whether a pointer leads into an element of a structured buffer.
    pub fn is_element(&self, pointer: Value) -> bool {
        let root = self.module.inst(self.module.root(pointer));
        root.op == Op::Contents && matches!(self.cx.types.get(root.ty), Type::Array(_, 0))
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let inst = self.module.inst(pointer);
        if inst.flags & flag::READ_ONLY != 0 {
            return self.numbered(Op::Load, 0, inst.ty, &[pointer]);
        }
        self.append(Op::Load, 0, inst.ty, &[pointer])
    }

    /// Loads a built-in input whose value can change, such as `HelperInvocation`.
    pub fn load_volatile(&mut self, pointer: Value) -> Value {
        self.observe(Op::LoadVolatile, self.ty(pointer), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.append(Op::Store, flag::EFFECT, TypeId::VOID, &[pointer, value]);
    }
}
