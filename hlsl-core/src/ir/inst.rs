//! Instructions.

use super::Op;
use crate::base::source::Loc;
use crate::types::TypeId;

/// An instruction, and its result. Values are numbered in the order in which they were made.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value(pub u32);

impl Value {
    /// No value: the result of what has none.
    pub const NONE: Value = Value(0);

    #[inline(always)]
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// Bits from [`flag`].
    pub flags: u16,
    pub ty: TypeId,
    /// The first operand's place in the module's pool.
    pub(super) start: u32,
    /// How many operands it has.
    pub len: u32,
    /// The marker that opened the region it is in.
    pub scope: Value,
    pub loc: Loc,
}

/// Properties of a value. What a pass finds out later is a [`Mark`](super::Mark).
pub mod flag {
    /// Belongs to the module and is in no body: constants, globals, resources.
    pub const FIXED: u16 = 1;
    /// A `Constant`, `Zero`, or a `Composite` of them.
    pub const CONSTANT: u16 = 1 << 1;
    /// Depends on its operands alone, so equal instructions are one value.
    pub const PURE: u16 = 1 << 2;
    /// Kept even if its result is unused.
    pub const EFFECT: u16 = 1 << 3;
    /// A pointer to memory that does not change while the shader runs.
    pub const READ_ONLY: u16 = 1 << 4;
    /// Computed from the result of `NonUniformResourceIndex`.
    pub const NON_UNIFORM: u16 = 1 << 5;
    /// A float of minimum precision, or a comparison of such.
    pub const RELAXED: u16 = 1 << 6;
    /// A pointer whose root is a `Slot`.
    pub const IN_SLOT: u16 = 1 << 7;
    /// A pointer whose root is a `Parts`, `Columns` or `Indexed`.
    pub const SCATTERED: u16 = 1 << 8;
}
