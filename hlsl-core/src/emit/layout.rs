//! The types of memory that a host sees. One HLSL type has one of these for each layout it is under.
//!
//! A `bool` is stored as a `uint` and, as DXC does, a 32-bit enum as an `int`.
//! A matrix that SPIR-V cannot describe is stored as an array of
//! its rows or columns.

use spirv::{Capability, Decoration, Op as Spv, StorageClass};

use super::{Emitter, Id, Key};
use crate::base::lists::CollectVec;
use crate::types::layout::Rule;
use crate::types::{Field, Object, ObjectKind, Scalar, Type, TypeId};

/// An HLSL type as it lies in memory.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub ty: TypeId,
    pub rule: Rule,
    pub row_major: bool,
}

/// A numeric type with its `bool`s as words.
pub(super) fn without_bool(ty: TypeId) -> TypeId {
    if ty.element().is_bool() { ty.with_element(Scalar::U32) } else { ty }
}

impl Emitter<'_> {
    pub(super) fn is_array_of_vectors(&self, stored: Stored) -> bool {
        let Stored { ty, rule, row_major } = stored;
        // The validator takes such a matrix to fill its last register, where Direct3D may put a member.
        let has_open_tail = || {
            rule == Rule::DxConstant
                && row_major
                && !(ty.columns() * ty.element().bits()).is_multiple_of(128)
        };
        self.cx.types.is_strided_matrix(ty, rule, row_major)
            && (ty.rows() == 1 || ty.columns() == 1 || !ty.element().is_float() || has_open_tail())
    }

    /// Whether it is made only of empty structs and resources. A buffer's own array never is.
    pub(super) fn takes_no_bytes(&self, stored: Stored) -> bool {
        let types = &self.cx.types;
        !stored.ty.is_numeric()
            && types.layout(stored.ty, stored.rule, stored.row_major).size == 0
            && (!matches!(types.get(stored.ty), Type::Array(_, 0))
                || types.as_object(types.innermost(stored.ty)).is_some())
    }

    pub(super) fn stored_type(&mut self, stored: Stored) -> Id {
        let types = &self.cx.types;
        let Stored { ty, rule, row_major } = stored;
        let machine = types.machine(ty);
        if self.is_array_of_vectors(stored) {
            let (count, length) =
                if row_major { (ty.rows(), ty.columns()) } else { (ty.columns(), ty.rows()) };
            let vector = self.ty(without_bool(TypeId::lanes(machine.element(), length)));
            return self.array_type(vector, count, types.layout(ty, rule, row_major).stride);
        }
        match types.get(ty) {
            Type::Object(pointer) if pointer.kind == ObjectKind::BufferPointer => {
                self.device_pointer_type(pointer)
            }
            Type::Enum(_) if machine == TypeId::UINT => self.ty(TypeId::INT),
            _ if machine.is_numeric() => self.ty(without_bool(machine)),
            Type::Array(element, length) if !self.takes_no_bytes(stored) => {
                let layout = types.layout(ty, rule, row_major);
                if layout.size == u32::MAX {
                    self.error(format!(
                        "`{}` passes the limit of 4 GiB for a buffer's contents",
                        self.cx.type_name(ty)
                    ));
                }
                let element = self.stored_type(Stored { ty: element, ..stored });
                // Vulkan refuses a stride of 0, which a buffer of empty structs would have.
                self.array_type(element, length, layout.stride.max(layout.align))
            }
            Type::Struct(_) => self.once(Key::StoredStruct(ty, rule), &mut |e| {
                let id = e.stored_struct(ty, rule, false);
                e.name(id, &e.cx.type_name(ty));
                id
            }),
            Type::Spirv(_) => self.ty(ty),
            // Resources, and arrays of nothing.
            _ => self.simple_type(Spv::TypeStruct, &[]),
        }
    }

    /// Code converts such a pointer to an address, so what it points to matters only to tools. One
    /// that may lead back to itself points to a `uint`, which spares a forward declaration.
    fn device_pointer_type(&mut self, pointer: Object) -> Id {
        self.capability(Capability::PhysicalStorageBufferAddresses);
        let rule = Rule::storage(self.cx.options.layout);
        if rule == Rule::Relaxed430 && self.cx.types.straddles(pointer.element, 0) {
            self.error(format!(
                "a vector in `{}` crosses 16 bytes, which Vulkan forbids behind an address; \
                 pad its struct, or use the `std` or `scalar` layout",
                self.cx.type_name(pointer.element)
            ));
        }
        let plain = !self.cx.types.innermost(pointer.element).is_matrix()
            && !self.needs_declaring(pointer.element);
        let ty = if plain { pointer.element } else { TypeId::UINT };
        let pointee = self.stored_type(Stored { ty, rule, row_major: false });
        self.pointer_type(StorageClass::PhysicalStorageBuffer, pointee)
    }

    /// Whether a type holds a pointer or has no size.
    fn needs_declaring(&self, ty: TypeId) -> bool {
        let types = &self.cx.types;
        let ty = self.cx.types.innermost(ty);
        types.as_object(ty).is_some()
            || types
                .fields(ty)
                .iter()
                .any(|field| self.is_unsized(field) || self.needs_declaring(field.ty))
    }

    pub(super) fn is_unsized(&self, field: &Field) -> bool {
        matches!(self.cx.types.get(field.ty), Type::Array(_, 0))
            && !self.cx.types.has_handle(field.ty)
    }

    /// A new struct type with the fields of `ty`. The last may be unsized if it is `open_ended`.
    pub(super) fn stored_struct(&mut self, ty: TypeId, rule: Rule, open_ended: bool) -> Id {
        let fields = self.cx.types.fields(ty);
        let sized = &fields[..fields.len().saturating_sub(open_ended as usize)];
        let unsized_field = sized
            .iter()
            .find(|field| self.is_unsized(field))
            .map(|field| (field, "needs a size, as it is not at the end of a storage buffer"));
        if let Some((field, fault)) = unsized_field.or(self.cx.types.misplaced_field(ty, rule)) {
            self.loc = field.loc;
            self.error(format!("`{}` {fault}", self.cx.names.text(field.name)));
        }
        let stored = |field: &Field| Stored { ty: field.ty, rule, row_major: field.row_major };
        let members = fields.iter().map(|field| self.stored_type(stored(field))).collect_vec();
        let id = self.struct_type(&members);
        for ((index, field), offset) in (0..).zip(fields).zip(self.cx.types.offsets(ty, rule)) {
            self.describe_member(id, index, self.cx.names.text(field.name), offset, stored(field));
        }
        self.apply_to_members(id, ty, false);
        id
    }

    /// A new struct type with one member.
    pub(super) fn wrapper(&mut self, member: &str, stored: Stored) -> Id {
        let contents = self.stored_type(stored);
        let id = self.struct_type(&[contents]);
        self.describe_member(id, 0, member, 0, stored);
        id
    }

    fn describe_member(&mut self, owner: Id, index: u32, name: &str, offset: u32, stored: Stored) {
        self.member_name(owner, index, name);
        self.decorate_member(owner, index, Decoration::Offset, &[offset]);
        let inner = self.cx.types.innermost(stored.ty);
        if self.cx.types.machine(inner).is_matrix()
            && !self.is_array_of_vectors(Stored { ty: inner, ..stored })
        {
            let stride = self.cx.types.layout(inner, stored.rule, stored.row_major).stride;
            self.decorate_member(owner, index, Decoration::MatrixStride, &[stride]);
            // An HLSL row is a SPIR-V column.
            let order = if stored.row_major { Decoration::ColMajor } else { Decoration::RowMajor };
            self.decorate_member(owner, index, order, &[]);
        }
    }
}
