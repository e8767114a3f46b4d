//! The types of data, with their layouts.

use super::About;

/// A scalar as it lies in memory. Minimum-precision types are their 32-bit kin.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Scalar {
    /// Four bytes; any bit set is true.
    Bool,
    /// `int16_t`.
    I16,
    /// `uint16_t`.
    U16,
    /// `int`.
    I32,
    /// `uint`.
    U32,
    /// `int64_t`.
    I64,
    /// `uint64_t`.
    U64,
    /// `float16_t`.
    F16,
    /// `float`.
    #[default]
    F32,
    /// `double`.
    F64,
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Scalar::I16 | Scalar::U16 | Scalar::F16 => 2,
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => 4,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 8,
        }
    }
}

/// A type with its layout.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Type {
    /// A scalar, or a vector or matrix of one element.
    Scalar(Scalar),
    /// Two to four adjacent scalars.
    Vector(Scalar, u32),
    /// HLSL's `scalarRxC`.
    Matrix {
        /// The element.
        scalar: Scalar,
        /// HLSL's rows.
        rows: u32,
        /// HLSL's columns.
        columns: u32,
        /// In HLSL's sense: memory holds one row after another.
        row_major: bool,
        /// Bytes from one stored row or column to the next.
        stride: u32,
    },
    /// An array.
    Array {
        /// The element.
        element: Box<Type>,
        /// `None` where the buffer's size decides.
        count: Option<u32>,
        /// Bytes from one element to the next.
        stride: u32,
    },
    /// An index into [`Interface::structs`](super::Interface::structs).
    Struct(usize),
    /// An index into [`Interface::enums`](super::Interface::enums).
    Enum(usize),
    /// A `vk::BufferPointer`: eight bytes. It names one of [`Interface::pointees`](super::Interface::pointees).
    Pointer(String),
}

impl Type {
    /// The type within all of an array's dimensions; any other type itself.
    pub fn innermost(&self) -> &Type {
        let mut ty = self;
        while let Type::Array { element, .. } = ty {
            ty = element;
        }
        ty
    }
}

impl Default for Type {
    fn default() -> Self {
        Type::Scalar(Scalar::F32)
    }
}

/// A struct under one layout.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Struct {
    /// As HLSL spells it, with namespaces and template arguments. A `cbuffer` or `tbuffer` has its
    /// own name, and loose globals have `$Globals`.
    pub name: String,
    /// In declaration order, which `packoffset` can make differ from the order of offsets.
    pub members: Vec<Member>,
    /// In bytes. The DX layout adds no tail padding: a later member may start right here.
    pub size: u32,
    /// The alignment that the layout gives it, in bytes.
    pub align: u32,
    /// What the source says of it.
    pub about: About,
}

impl Struct {
    /// Whether the two lie alike in memory. The alignment alone changes no byte.
    pub(crate) fn has_bytes_of(&self, other: &Struct) -> bool {
        self.size == other.size && self.members == other.members
    }
}

/// A member of a [`Struct`].
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Member {
    /// A base class has the name of its type, and a word of bit-fields that of the first.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// In bytes. Under the DX layout an array or matrix ends with its last scalar.
    pub size: u32,
    /// Whether this is a base class.
    pub is_base: bool,
    /// The bit-fields that share this integer, if it holds any.
    pub bit_fields: Vec<BitField>,
    /// The initialiser of a uniform, as its `size` bytes in memory. The shader ignores it.
    pub initial: Option<Vec<u8>>,
    /// What the source says of it.
    pub about: About,
}

/// A bit-field within a [`Member`].
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BitField {
    /// Its name.
    pub name: String,
    /// An integer or an enum.
    pub ty: Type,
    /// Its lowest bit.
    pub offset: u32,
    /// In bits.
    pub width: u32,
}

/// An HLSL enum.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Enum {
    /// With its namespaces; empty if it has no name.
    pub name: String,
    /// The underlying integer.
    pub scalar: Scalar,
    /// Names and values.
    pub variants: Vec<(String, i64)>,
    /// What the source says of it.
    pub about: About,
}
