//! Types as a debugger is told of them. Sizes and offsets are in bits, packed as `sizeof` says.

use spirv::NonsemanticShaderDebuginfo100Op as Info;

use super::info::{DebugKey, IS_PUBLIC};
use crate::base::source::Loc;
use crate::emit::{Emitter, Id};
use crate::types::layout::Rule;
use crate::types::{Field, Scalar, Type, TypeId};

impl Emitter<'_> {
    pub(super) fn debug_type(&mut self, ty: TypeId) -> Id {
        let ty = self.cx.types.machine(ty);
        self.debug_once(DebugKey::Type(ty), &mut |e| match e.cx.types.get(ty) {
            Type::Void => e.ty(ty),
            Type::Scalar(scalar) => e.debug_scalar(scalar),
            Type::Vector(_, count) => e.debug_sequence(Info::DebugTypeVector, ty, count),
            // As in the code, an HLSL row is a column.
            Type::Matrix(scalar, rows, columns) if scalar.is_float() => {
                let is_column_major = e.scalar_constant(Scalar::Bool, 1);
                let row = e.debug_type(TypeId::vector(scalar, columns));
                let operands = [row, e.uint(rows), is_column_major];
                e.debug_declaration(Info::DebugTypeMatrix, &operands)
            }
            Type::Matrix(_, count, _) | Type::Array(_, count) => {
                e.debug_sequence(Info::DebugTypeArray, ty, count)
            }
            Type::Struct(id) => e.debug_struct(ty, e.cx.types.record(id).loc),
            _ => e.debug_struct(ty, Loc::NONE),
        })
    }

    fn debug_scalar(&mut self, scalar: Scalar) -> Id {
        const BOOLEAN: u32 = 2;
        const FLOAT: u32 = 3;
        const SIGNED: u32 = 4;
        const UNSIGNED: u32 = 6;
        let encoding = match scalar {
            Scalar::Bool => BOOLEAN,
            _ if scalar.is_float() => FLOAT,
            _ if scalar.is_signed() => SIGNED,
            _ => UNSIGNED,
        };
        let size = self.debug_size(TypeId::scalar(scalar));
        let operands = [self.string(scalar.name()), size, self.uint(encoding), self.uint(0)];
        self.debug_declaration(Info::DebugTypeBasic, &operands)
    }

    fn debug_sequence(&mut self, op: Info, ty: TypeId, count: u32) -> Id {
        let operands = [self.debug_type(self.cx.types.part(ty, 0)), self.uint(count)];
        self.debug_declaration(op, &operands)
    }

    fn debug_size(&mut self, ty: TypeId) -> Id {
        self.uint(self.cx.types.layout(ty, Rule::Scalar, false).size.saturating_mul(8))
    }

    /// An object is a struct without members.
    fn debug_struct(&mut self, ty: TypeId, loc: Loc) -> Id {
        const STRUCTURE: u32 = 1;
        let name = self.debug_name(&self.cx.type_name(ty));
        let mut operands = vec![name, self.uint(STRUCTURE)];
        operands.extend(self.debug_place(loc));
        operands.extend([self.debug_unit(), name, self.debug_size(ty), self.uint(IS_PUBLIC)]);
        let fields = self.cx.types.fields(ty);
        for (field, offset) in fields.iter().zip(self.cx.types.offsets(ty, Rule::Scalar)) {
            operands.push(self.debug_member(field, offset));
        }
        self.debug_declaration(Info::DebugTypeComposite, &operands)
    }

    fn debug_member(&mut self, field: &Field, offset: u32) -> Id {
        let mut operands =
            vec![self.debug_name(self.cx.names.text(field.name)), self.debug_type(field.ty)];
        operands.extend(self.debug_place(field.loc));
        operands.extend([
            self.uint(offset.saturating_mul(8)),
            self.debug_size(field.ty),
            self.uint(IS_PUBLIC),
        ]);
        self.debug_declaration(Info::DebugTypeMember, &operands)
    }
}
