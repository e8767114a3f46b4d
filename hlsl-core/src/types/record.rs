//! The types that a shader declares.

use super::{Scalar, TypeId};
use crate::base::intern::Name;
use crate::base::source::Loc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct StructId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct EnumId(pub u32);

/// A struct as it is stored. Methods, statics and member types are sema's business.
#[derive(Clone, Debug)]
pub struct Struct {
    /// With its namespaces and template arguments.
    pub name: Name,
    pub loc: Loc,
    /// Base classes come first. Grows only through `Types::add_field`.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: TypeId,
    pub loc: Loc,
    /// How it is stored, if it is a matrix or an array of them; pragmas and flags applied.
    pub row_major: bool,
    pub is_base: bool,
    /// In bytes, from `packoffset`, `register(cN)` or `[[vk::offset]]`.
    pub offset: Option<u32>,
    /// If not empty, this field is only the integer that holds these.
    pub bit_fields: Vec<BitField>,
}

impl Field {
    pub fn new(name: Name, ty: TypeId, loc: Loc) -> Self {
        Field {
            name,
            ty,
            loc,
            row_major: false,
            is_base: false,
            offset: None,
            bit_fields: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// Empty for padding, which initialisers skip.
    pub name: Name,
    pub ty: TypeId,
    pub offset: u8,
    pub width: u8,
}

#[derive(Clone, Debug)]
pub struct Enum {
    /// With its namespaces; empty if it has no name.
    pub name: Name,
    pub loc: Loc,
    pub scalar: Scalar,
    pub scoped: bool,
    pub variants: Vec<(Name, i64)>,
}

/// `vk::SpirvType`, `vk::SpirvOpaqueType` or `vk::ext_type`: one type instruction, spelled out.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct SpirvType {
    pub opcode: u32,
    /// Size and alignment; `None` if opaque.
    pub layout: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum SpirvOperand {
    Type(TypeId),
    Constant(Scalar, u64),
    Literal(u32),
}
