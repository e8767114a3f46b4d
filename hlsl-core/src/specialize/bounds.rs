//! Accesses past the end of a buffer, for `Rewrite::CheckedBuffers`. As in Direct3D, a write or an
//! atomic there does nothing, and a read gives zero.

use super::Specializer;
use crate::ir::{Inst, Op, Value, flag};
use crate::target::{Rewrite, Workaround};
use crate::types::eval::BinaryOp;
use crate::types::{Scalar, Type, TypeId};

impl Specializer<'_, '_> {
    /// Copies `inst`, under a branch if it writes to an element of a buffer.
    pub(super) fn within_bounds(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        let writes = inst.op == Op::Store || inst.op.is_atomic();
        let Some(exists) = args.first().filter(|_| writes).and_then(|&it| self.exists(it)) else {
            return self.unguarded(inst, args);
        };
        self.either(exists, inst.ty, &mut |s, exists| match inst.ty {
            _ if exists => s.unguarded(inst, args),
            TypeId::VOID => Value::NONE,
            ty => s.b.zero(ty),
        })
    }

    /// Loads a scalar or vector. The target keeps any load safe, so this needs no branch.
    pub(super) fn load_or_zero(&mut self, pointer: Value) -> Value {
        let value = self.b.load(pointer);
        let Some(exists) = self.exists(pointer) else { return value };
        let zero = self.b.zero(self.b.ty(value));
        self.b.select(exists, value, zero)
    }

    /// Whether the element that `pointer` leads into lies in its buffer. `None` if that needs no test.
    fn exists(&mut self, pointer: Value) -> Option<Value> {
        if !self.b.cx.target.rewrites(Rewrite::CheckedBuffers) {
            return None;
        }
        let (buffer, index) = self.element_behind(pointer)?;
        // No buffer can be bound without one element.
        if self.b.module.constant(index) == Some(0) {
            return None;
        }
        // Its length would take a loop, so this is left to the device's robust access.
        if self.b.module.has(buffer, flag::NON_UNIFORM)
            && self.b.cx.target.works_around(Workaround::UniformLengths)
        {
            return None;
        }
        let index = self.b.convert(index, Scalar::U32);
        let length = self.b.array_length(buffer);
        Some(self.b.binary(BinaryOp::Lt, index, length))
    }

    /// The buffer, and the index into its unsized array.
    fn element_behind(&self, pointer: Value) -> Option<(Value, Value)> {
        let module = &*self.b.module;
        match (module.op(pointer), module.args(pointer)) {
            (Op::Access, &[base, index]) if module.op(base) == Op::Contents => {
                let is_unsized = matches!(self.b.cx.types.get(module.ty(base)), Type::Array(_, 0));
                let is_known = !matches!(module.op(index), Op::Hole(_));
                (is_unsized && is_known).then(|| (module.arg(base, 0), index))
            }
            (Op::Access | Op::Indexed, &[base, _]) => self.element_behind(base),
            (Op::Parts | Op::Columns, parts) => {
                parts.iter().find_map(|&it| self.element_behind(it))
            }
            _ => None,
        }
    }
}
