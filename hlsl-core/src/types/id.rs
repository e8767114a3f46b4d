//! The ids of types, and the questions about numeric types that need no table.

use super::Scalar;

/// An interned type: equal types have equal ids. The ids of numeric types are computed, so
/// questions about them need no table.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TypeId(pub u32);

/// A numeric id is `scalar * 32 + shape`: 0 for the scalar, 1 to 4 for vectors, and from 16 for
/// matrices. The types without parts follow them, with unused shapes, as if of a second `bool`.
pub(super) const SHAPES: u32 = 32;
const FIRST_MATRIX: u32 = 16;
const NUMERIC_END: u32 = Scalar::ALL.len() as u32 * SHAPES;
pub(super) const FIRST_INTERNED: u32 = NUMERIC_END + SHAPES;
const _: () = assert!(FIRST_INTERNED <= 1 << 10, "sema packs numeric types in ten bits");

static SCALARS: [Scalar; Scalar::ALL.len() + 1] = {
    let mut scalars = [Scalar::Bool; Scalar::ALL.len() + 1];
    scalars.split_at_mut(Scalar::ALL.len()).0.copy_from_slice(&Scalar::ALL);
    scalars
};

/// `Types::machine` of each type that is not interned.
pub(super) static MACHINE: [TypeId; FIRST_INTERNED as usize] = {
    let mut table = [TypeId::ERROR; FIRST_INTERNED as usize];
    let mut id = TypeId(0);
    while id.0 < FIRST_INTERNED {
        let scalar = SCALARS[(id.0 / SHAPES) as usize].machine();
        table[id.0 as usize] = if !id.is_numeric() {
            id
        } else if id.rows() == 1 || id.columns() == 1 {
            TypeId::lanes(scalar, id.components())
        } else {
            id.with_element(scalar)
        };
        id.0 += 1;
    }
    table
};

impl TypeId {
    pub const ERROR: TypeId = TypeId(NUMERIC_END + 5);
    pub const VOID: TypeId = TypeId(NUMERIC_END + 6);
    pub const STRING: TypeId = TypeId(NUMERIC_END + 7);
    pub const BOOL: TypeId = TypeId::scalar(Scalar::Bool);
    pub const INT: TypeId = TypeId::scalar(Scalar::I32);
    pub const UINT: TypeId = TypeId::scalar(Scalar::U32);
    pub const UINT64: TypeId = TypeId::scalar(Scalar::U64);
    pub const FLOAT: TypeId = TypeId::scalar(Scalar::F32);

    #[inline(always)]
    pub const fn scalar(scalar: Scalar) -> TypeId {
        TypeId(scalar as u32 * SHAPES)
    }

    #[inline(always)]
    pub const fn vector(scalar: Scalar, count: u32) -> TypeId {
        TypeId(scalar as u32 * SHAPES + count)
    }

    /// A vector, or the plain scalar if `count` is 1.
    #[inline(always)]
    pub const fn lanes(scalar: Scalar, count: u32) -> TypeId {
        TypeId::vector(scalar, if count == 1 { 0 } else { count })
    }

    #[inline(always)]
    pub const fn matrix(scalar: Scalar, rows: u32, columns: u32) -> TypeId {
        TypeId(scalar as u32 * SHAPES + FIRST_MATRIX + (rows - 1) * 4 + columns - 1)
    }

    /// Whether this is a scalar, vector or matrix. The methods below that speak of elements, rows
    /// and columns are only for such types.
    #[inline(always)]
    pub const fn is_numeric(self) -> bool {
        self.0 < NUMERIC_END
    }

    #[inline(always)]
    pub const fn is_scalar(self) -> bool {
        self.0 < NUMERIC_END && self.0 & (SHAPES - 1) == 0
    }

    #[inline(always)]
    pub const fn is_vector(self) -> bool {
        self.0 < NUMERIC_END && matches!(self.0 % SHAPES, 1..=4)
    }

    #[inline(always)]
    pub const fn is_matrix(self) -> bool {
        self.0 < NUMERIC_END && self.0 % SHAPES >= FIRST_MATRIX
    }

    #[inline(always)]
    pub fn element(self) -> Scalar {
        SCALARS[(self.0 / SHAPES) as usize]
    }

    /// The same shape with another element.
    #[inline(always)]
    pub const fn with_element(self, scalar: Scalar) -> TypeId {
        TypeId(scalar as u32 * SHAPES + self.0 % SHAPES)
    }

    /// The type of an expression that builds this one. Where `half` has 32 bits, DXC only has such
    /// vectors and matrices if the source names them, and makes others of `float`.
    #[inline(always)]
    pub const fn as_built(self) -> TypeId {
        let is_half = self.0 / SHAPES == Scalar::Half as u32;
        if is_half && self.is_numeric() && !self.is_scalar() {
            self.with_element(Scalar::F32)
        } else {
            self
        }
    }

    /// 1 for a scalar or vector.
    #[inline(always)]
    pub const fn rows(self) -> u32 {
        let shape = self.0 % SHAPES;
        if shape < FIRST_MATRIX { 1 } else { (shape - FIRST_MATRIX) / 4 + 1 }
    }

    /// A vector's length; 1 for a scalar.
    #[inline(always)]
    pub const fn columns(self) -> u32 {
        match self.0 % SHAPES {
            0 => 1,
            shape @ 1..FIRST_MATRIX => shape,
            shape => shape % 4 + 1,
        }
    }

    /// The number of elements.
    #[inline(always)]
    pub const fn components(self) -> u32 {
        self.rows() * self.columns()
    }
}
