//! The structs that no binding names: those of raw loads and stores, and those behind pointers.

use super::layout::Collector;
use crate::builtins::operation::{Buffer, Operation, Vulkan};
use crate::hir::{ExprKind, Program};
use crate::ir::Module;
use crate::model::{self, Pointee};
use crate::types::layout::Rule;
use crate::types::{BufferKind, Object, ObjectKind, Type, TypeId};

impl Collector<'_, '_> {
    fn has_byte_buffers(&self, module: &Module) -> bool {
        let emitted = module.resources.iter().filter(|resource| resource.is_emitted());
        let mut objects = emitted.filter_map(|resource| self.cx.types.as_object(resource.ty));
        objects.any(|object| matches!(object.kind, ObjectKind::Buffer(BufferKind::ByteAddress, _)))
    }

    pub(super) fn raw_structs(&mut self, module: &Module, program: &Program) {
        if !program.has_raw_accesses {
            return;
        }
        let has_bytes = self.cx.options.is_shared_header || self.has_byte_buffers(module);
        let by_address = Rule::storage(self.cx.options.layout);
        for expr in program.exprs.as_slice() {
            match expr.kind {
                ExprKind::Builtin(builtin, operands) => {
                    let stored = || {
                        let operands = program.expr_list(operands).iter().skip(1);
                        let is_struct = |ty: &TypeId| self.innermost_struct(*ty).is_some();
                        operands.map(|&it| program.expr(it).ty).find(is_struct)
                    };
                    let (ty, is_packed) = match builtin.operation() {
                        Operation::Buffer(Buffer::RawLoad) if has_bytes => (Some(expr.ty), true),
                        Operation::Buffer(Buffer::RawStore) if has_bytes => (stored(), true),
                        Operation::Vulkan(Vulkan::AddressLoad) => (Some(expr.ty), false),
                        Operation::Vulkan(Vulkan::AddressStore) => (stored(), false),
                        _ => continue,
                    };
                    let Some(ty) = ty.and_then(|ty| self.innermost_struct(ty)) else { continue };
                    self.rows_first = is_packed && self.cx.options.legacy_buffer_matrix_order;
                    let index = self.record(ty, if is_packed { Rule::Scalar } else { by_address });
                    self.rows_first = false;
                    if !self.interface.raw_structs.contains(&index) {
                        self.interface.raw_structs.push(index);
                    }
                }
                ExprKind::Contents(base) => {
                    let object = self.cx.types.as_object(program.expr(base).ty);
                    if let Some(pointer) = object.filter(|it| it.kind == ObjectKind::BufferPointer)
                    {
                        self.pointer(pointer);
                    }
                }
                _ => {}
            }
        }
    }

    fn innermost_struct(&self, ty: TypeId) -> Option<TypeId> {
        let ty = self.cx.types.innermost(ty);
        matches!(self.cx.types.get(ty), Type::Struct(_)).then_some(ty)
    }

    /// Its pointee is described later, as it may be the struct that is being described.
    pub(super) fn pointer(&mut self, pointer: Object) -> model::Type {
        let name = self.spelling(pointer.element, pointer.row_major);
        if self.pointers.iter().all(|known| known.0 != name) {
            self.pointers.push((name.clone(), pointer));
        }
        model::Type::Pointer(name)
    }

    pub(super) fn pointees(&mut self) {
        let rule = Rule::storage(self.cx.options.layout);
        while let Some((name, pointer)) = self.pointers.get(self.interface.pointees.len()).cloned()
        {
            let ty = self.ty(pointer.element, rule, pointer.row_major);
            self.interface.pointees.push(Pointee { name, ty });
        }
    }
}
