//! The types of values, which have no layout.

use spirv::{Capability, Decoration, Op as Spv, StorageClass};

use super::{Emitter, Id, Key};
use crate::base::lists::CollectVec;
use crate::types::{ObjectKind, Scalar, SpirvOperand, Type, TypeId};

impl Emitter<'_> {
    #[inline(always)]
    pub(super) fn ty(&mut self, ty: TypeId) -> Id {
        match self.type_ids[ty.0 as usize] {
            0 => self.declare_type(ty),
            known => known,
        }
    }

    fn declare_type(&mut self, ty: TypeId) -> Id {
        let machine = self.cx.types.machine(ty);
        let id = match self.cx.types.get(ty) {
            _ if machine != ty => self.ty(machine),
            Type::Scalar(scalar) => self.scalar_type(scalar),
            Type::Vector(scalar, count) => {
                let lane = self.ty(TypeId::scalar(scalar));
                self.simple_type(Spv::TypeVector, &[lane, count])
            }
            Type::Matrix(scalar, rows, columns) => {
                // An HLSL row is a SPIR-V column, and SPIR-V has only matrices of floats.
                let row = self.ty(TypeId::vector(scalar, columns));
                if scalar.is_float() {
                    self.simple_type(Spv::TypeMatrix, &[row, rows])
                } else {
                    self.array_type(row, rows, 0)
                }
            }
            Type::Array(element, length) => {
                if length == 0 {
                    self.error(
                        "an array without a size can only be the last member of a buffer"
                            .to_owned(),
                    );
                }
                let element = self.ty(element);
                self.array_type(element, length, 0)
            }
            Type::Struct(id) => {
                let record = self.cx.types.record(id);
                let fields = record.fields.iter().map(|field| self.ty(field.ty)).collect_vec();
                let id = self.struct_type(&fields);
                self.name(id, self.cx.names.text(record.name));
                id
            }
            Type::Object(object) if object.kind == ObjectKind::RayQuery => {
                self.capability(Capability::RayQueryKHR);
                self.simple_type(Spv::TypeRayQueryKHR, &[])
            }
            Type::Object(_) | Type::String => {
                self.error(format!("a `{}` cannot be kept in memory", self.cx.type_name(ty)));
                self.ty(TypeId::UINT)
            }
            Type::Spirv(index) => self.inline_type(index),
            Type::Void | Type::Error | Type::Enum(_) => self.simple_type(Spv::TypeVoid, &[]),
        };
        self.type_ids[ty.0 as usize] = id;
        id
    }

    /// A type with arrays in place of its vectors and matrices. Structs of equal shape are one type.
    pub(super) fn type_without_vectors(&mut self, ty: TypeId) -> Id {
        let types = &self.cx.types;
        let (ty, count) = (types.machine(ty), types.part_count(types.machine(ty)));
        match types.get(ty) {
            _ if count == 0 => self.ty(ty),
            Type::Struct(_) => self.once(Key::StructWithoutVectors(ty), &mut |e| {
                let fields = (0..count)
                    .map(|index| e.type_without_vectors(types.part(ty, index)))
                    .collect_vec();
                e.unique_type(Spv::TypeStruct as u32, &fields)
            }),
            _ => {
                let element = self.type_without_vectors(types.part(ty, 0));
                self.array_type(element, count, 0)
            }
        }
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Id {
        match scalar {
            Scalar::I16 | Scalar::U16 => self.capability(Capability::Int16),
            Scalar::I64 | Scalar::U64 => self.capability(Capability::Int64),
            Scalar::F16 => self.capability(Capability::Float16),
            Scalar::F64 => self.capability(Capability::Float64),
            _ => {}
        }
        match scalar {
            Scalar::Bool => self.simple_type(Spv::TypeBool, &[]),
            _ if scalar.is_float() => self.simple_type(Spv::TypeFloat, &[scalar.bits()]),
            _ => self.simple_type(Spv::TypeInt, &[scalar.bits(), scalar.is_signed() as u32]),
        }
    }

    fn inline_type(&mut self, index: u32) -> Id {
        let declaration = self.cx.types.spirv(index);
        for &number in &declaration.capabilities {
            self.inline_capability(number);
        }
        for &name in &declaration.extensions {
            self.extension(self.cx.names.text(name));
        }
        if Spv::from_u32(declaration.opcode).map_or(declaration.opcode > 0xFFFF, |op| !op.is_type())
        {
            self.error(
                "a type of inline SPIR-V is undefined, or its opcode declares no type".into(),
            );
        } else if declaration.opcode == Spv::TypeAccelerationStructureKHR as u32 {
            return self.acceleration_structure_type();
        }
        let operand = |operand: &SpirvOperand| match *operand {
            SpirvOperand::Type(ty) => self.once(Key::InlineOperand(ty), &mut |e| {
                let id = e.ty(ty);
                e.apply_to_members(id, ty, true);
                id
            }),
            SpirvOperand::Constant(scalar, bits) => self.scalar_constant(scalar.machine(), bits),
            SpirvOperand::Literal(word) => word,
        };
        let operands = declaration.operands.iter().map(operand).collect_vec();
        self.unique_type(declaration.opcode, &operands)
    }

    pub(super) fn function_type(&mut self, result_and_params: &[Id]) -> Id {
        self.unique_type(Spv::TypeFunction as u32, result_and_params)
    }

    /// SPIR-V forbids declaring most types twice.
    fn unique_type(&mut self, opcode: u32, operands: &[u32]) -> Id {
        if let (Some(op), 0..=3) = (Spv::from_u32(opcode), operands.len()) {
            return self.simple_type(op, operands);
        }
        let key = [&[opcode], operands].concat();
        if let Some(&known) = self.long_types.get(&key) {
            return known;
        }
        let id = self.fresh();
        self.out.globals.put_parts(opcode, &[id], operands);
        self.long_types.insert(key, id);
        id
    }

    fn new_type(&mut self, op: Spv, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.out.globals.put_parts(op as u32, &[id], operands);
        id
    }

    /// A type with up to three operands, which the module declares once.
    pub(super) fn simple_type(&mut self, op: Spv, operands: &[u32]) -> Id {
        let mut key = [op as u32, 0, 0, 0];
        key[1..1 + operands.len()].copy_from_slice(operands);
        self.once(Key::Type(key), &mut |e| e.new_type(op, operands))
    }

    /// Never shared: its decorations are its own.
    pub(super) fn struct_type(&mut self, members: &[Id]) -> Id {
        const MOST_MEMBERS: usize = 16_383;
        if members.len() > MOST_MEMBERS {
            self.error(format!(
                "a struct or buffer passes SPIR-V's limit of {MOST_MEMBERS} members"
            ));
        }
        self.new_type(Spv::TypeStruct, members)
    }

    /// A `length` of 0 is a runtime array, and a `stride` of 0 none.
    pub(super) fn array_type(&mut self, element: Id, length: u32, stride: u32) -> Id {
        self.once(Key::Array { element, length, stride }, &mut |e| {
            let id = if length == 0 {
                e.new_type(Spv::TypeRuntimeArray, &[element])
            } else {
                let length = e.uint(length);
                e.new_type(Spv::TypeArray, &[element, length])
            };
            if stride != 0 {
                e.decorate(id, Decoration::ArrayStride, &[stride]);
            }
            id
        })
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.simple_type(Spv::TypePointer, &[class as u32, pointee])
    }

    pub(super) fn image_type(&mut self, operands: [u32; 7]) -> Id {
        self.unique_type(Spv::TypeImage as u32, &operands)
    }

    pub(super) fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.out.decorations.put_parts(Spv::Decorate as u32, &[id, decoration as u32], operands);
    }

    pub(super) fn decorate_member(
        &mut self,
        id: Id,
        index: u32,
        decoration: Decoration,
        operands: &[u32],
    ) {
        self.out.decorations.put_parts(
            Spv::MemberDecorate as u32,
            &[id, index, decoration as u32],
            operands,
        );
    }

    /// Whether a type holds any 16-bit number.
    pub(super) fn has_16_bits(&self, ty: TypeId) -> bool {
        let types = &self.cx.types;
        let ty = types.machine(types.innermost(ty));
        self.cx.options.enable_16bit_types
            && if ty.is_numeric() {
                ty.element().bits() == 16
            } else {
                types.fields(ty).iter().any(|field| self.has_16_bits(field.ty))
            }
    }
}
