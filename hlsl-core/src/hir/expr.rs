//! Expressions. Operands are evaluated once, from left to right.

use super::{FunctionId, GlobalId, List, LocalId};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::builtins::Builtin;
use crate::types::TypeId;
use crate::types::eval::{BinaryOp, UnaryOp};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ExprId(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub loc: Loc,
}

/// The kinds from `Local` to `Sample` are places where their base is one. Reading a place needs no
/// node of its own. Assignments, prefix steps, commas and conditionals yield values.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Error,
    /// A scalar or enum, as `types::eval` holds it.
    Constant(u64),
    /// The text, with its escapes resolved.
    String(Name),

    Local(LocalId),
    Global(GlobalId),
    /// The object of a method.
    This,
    /// What a `ConstantBuffer<T>`, `TextureBuffer<T>` or `vk::BufferPointer<T>` refers to. A member
    /// of a `cbuffer` is `Field(Contents(Global(block)), index)`, and so is a loose global.
    Contents(ExprId),
    /// A field by its index in `Struct::fields`; a base class too.
    Field(ExprId, u32),
    /// Some bits of the integer `word`, which is a `Field`.
    Bits {
        word: ExprId,
        offset: u8,
        width: u8,
    },
    /// Of an array, patch, vector, matrix (a row) or structured buffer, by an `int` or `uint`; or
    /// of an image, by as many `uint`s as it has coordinates.
    Index(ExprId, ExprId),
    /// Of a scalar, vector or matrix. An element of a matrix is `row * columns + column`.
    Swizzle {
        base: ExprId,
        elements: [u8; 4],
        count: u8,
    },
    /// `image.mips[level][position]` or `image.sample[level][position]`.
    Sample {
        image: ExprId,
        level: ExprId,
        position: ExprId,
    },

    /// `ResourceDescriptorHeap[index]` or `SamplerDescriptorHeap[index]`, as this expression's type.
    Heap(ExprId),
    /// The operand has the result's type.
    Unary(UnaryOp, ExprId),
    /// Both operands have one numeric or enum type, shifts included. Arithmetic is never on `bool`.
    /// HLSL 2018's `&&` and `||` are `And` and `Or` on `bool`s.
    Binary(BinaryOp, ExprId, ExprId),
    /// `condition ? a : b` on a scalar `bool`, evaluating only one side. Also `&&` and `||`.
    Conditional(ExprId, ExprId, ExprId),
    /// HLSL 2018's `?:`, evaluating all three. The condition is a scalar or has the result's shape.
    Select(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    /// The value has the place's type.
    Assign {
        place: ExprId,
        value: ExprId,
    },
    /// `place op= value`, `++` and `--`. The place is read, converted to the type of `value`,
    /// combined, converted back and written. Yields the old value if `postfix`, else the new one.
    Update {
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
        postfix: bool,
    },
    /// Any conversion to this expression's type: of elements, by splat (into aggregates too), by
    /// truncation, between a vector and a matrix of equal size, as a flat cast, or to `void`.
    /// As an `out` argument or under an assignment, one between equal numbers of elements is a
    /// place, and so is the corner of a matrix.
    Convert(ExprId),
    /// A constructor or initialiser list: the operands are flattened into scalars and objects, and
    /// each is converted to the matching element of this expression's type. The counts are equal.
    Construct(List),
    /// One argument for each parameter, after the object if it is a method. An `in` argument has the
    /// parameter's type. An `out` or `inout` one is a place of any type that converts.
    Call(FunctionId, List),
    /// As `Call`, against the `Signature` that `builtins` gave.
    Builtin(Builtin, List),
}
