//! Instructions.

use crate::base::source::Loc;
use crate::types::TypeId;

/// An instruction, and its result.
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
    /// An immediate, whose meaning depends on `op`.
    pub imm: u32,
    /// The operands' place in `Module::operands`. A `Constant` keeps its high word in `start`.
    pub start: u32,
    pub len: u32,
    /// The marker that opened the region it is in.
    pub scope: Value,
    pub loc: Loc,
}

impl Inst {
    pub fn is_atomic(&self) -> bool {
        matches!(self.op, Op::Spirv) && spirv::Op::from_u32(self.imm).is_some_and(is_atomic)
    }
}

pub fn is_atomic(op: spirv::Op) -> bool {
    use spirv::Op::{AtomicFAddEXT, AtomicFMaxEXT, AtomicFMinEXT, AtomicLoad, AtomicXor};
    (AtomicLoad..=AtomicXor).contains(&op)
        || matches!(op, AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT)
}

pub mod flag {
    /// Belongs to the module and is in no body: constants, globals, resources.
    pub const FIXED: u16 = 1;
    /// A `Constant`, `Zero`, or a `Composite` of them.
    pub const CONSTANT: u16 = 1 << 1;
    /// Depends on its operands alone, so equal instructions are merged.
    pub const PURE: u16 = 1 << 2;
    /// Kept even if its result is unused.
    pub const EFFECT: u16 = 1 << 3;
    /// A pointer to memory that does not change while the shader runs.
    pub const READ_ONLY: u16 = 1 << 4;
    pub const NON_UNIFORM: u16 = 1 << 5;
    pub const RELAXED: u16 = 1 << 6;
    pub const PRECISE: u16 = 1 << 7;
    /// A marker whose region the builder is still in.
    pub const OPEN: u16 = 1 << 8;
    pub const LIVE: u16 = 1 << 9;
    /// A live `Spill` points to it, so `emit` also keeps it in a variable.
    pub const SPILLED: u16 = 1 << 10;
    /// A `Variable` that must stay in memory, or a `Param` that is never copied: `this`.
    pub const PINNED: u16 = 1 << 11;
    /// On an `If`, `Switch` or `Loop`: `[flatten]` or `[unroll]`.
    pub const EXPAND: u16 = 1 << 12;
    /// On an `If`, `Switch` or `Loop`: `[branch]` or `[loop]`.
    pub const KEEP: u16 = 1 << 13;
    /// A pointer whose root is a `Slot`.
    pub const IN_SLOT: u16 = 1 << 14;
    /// A pointer whose root is a `Parts`, `Columns` or `Indexed`.
    pub const SCATTERED: u16 = 1 << 15;
}

/// Operands are given in parentheses, and the immediate in brackets.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Op {
    // Fixed values.
    Constant,
    /// `(parts…)`, all of them fixed.
    Composite,
    /// Of a matrix, array or struct.
    Zero,
    /// What an unwritten variable holds. It is emitted as zero.
    Undefined,
    /// `[word]`, written into an instruction as it is.
    Literal,
    /// `[Name]`
    String,
    /// `[index]`
    SpecConstant,
    /// `[index]`: a pointer.
    Global,
    /// `[index]`: a pointer to a `static` variable.
    Static,
    /// `[unique]`: a pointer that an exported function is given.
    Argument,
    /// `[index]`: a resource, or a whole array of them.
    Resource,
    /// `[FunctionId]`
    Callee,
    /// `[depth]`: the place of the index within an `Indexed`.
    Hole,

    // Values.
    /// `[UnaryOp] (x)`
    Unary,
    /// `[BinaryOp] (x, y)`, with HLSL's meaning. After `specialize` it is one SPIR-V instruction.
    Binary,
    /// `(x)`: element by element, between numbers.
    Convert,
    /// `(x)`
    Bitcast,
    /// `(condition, x, y)` on scalars or vectors of one length.
    Select,
    /// `[two bits a lane] (sources…)`: a vector, each lane from a scalar or from a vector's lane.
    Lanes,
    /// `(parts…)`: a matrix, array or struct.
    Construct,
    /// `[index] (aggregate)`
    Extract,
    /// `(aggregate, index)`
    Index,
    /// `(resource array, index)`: one resource, or one row of an array of several dimensions.
    Element,
    /// `(a, b)`: a resource that is one of two declarations. Using it is an error.
    Conflict,
    /// `(condition, a, b)`: one of two resources, from a dynamic index. `specialize` branches at each use.
    Choice,
    /// `(image)` if it is combined, else `(image, sampler)`.
    SampledImage,
    /// A new ray query.
    Query,
    /// `[opcode] (operands…)`: any instruction of SPIR-V. It has a result unless its type is `void`.
    Spirv,
    /// `[instruction] (operands…)` of GLSL.std.450.
    Glsl,
    /// `[instruction] (set name, operands…)` of any other set.
    Extended,
    /// `[GLSL.std.450 instruction, or 0 for a vertex] (stage input's value, operand?)`
    Interpolate,
    /// `(x)`: whether `x` is constant once everything is inlined.
    IsConstant,

    // These yield their operand.
    Copy,
    NonUniform,
    /// What computes the operand must not be fused or reordered.
    Precise,
    /// `[Need index] (x?)`: the need holds if this is live. Without an operand, if it is reached.
    Need,
    /// `[Need index] (x)`: the need, an error, holds unless `x` becomes constant.
    RequireConstant,

    // Pointers. Those from `Access` on are in no body after `specialize`; `emit` builds each use.
    /// `[1 if it starts as zero]`: a local. After `specialize`, one that stays in memory.
    Variable,
    /// `(pointer, index)`
    Access,
    /// `(buffer)`: its struct, or its unsized array.
    Contents,
    /// `(byte-address buffer)`: its bytes as an unsized array of `uint64_t`, for atomics.
    LongWords,
    /// `(buffer)`
    Counter,
    /// `(image, coordinates, sample)`, for atomics.
    Texel,
    /// `[alignment, and ROW_MAJOR_ADDRESS] (address)`
    Address,
    /// `(pointers…)`: an aggregate or vector whose parts lie apart.
    Parts,
    /// `(pointers…)`: a matrix whose columns lie apart.
    Columns,
    /// `(pointer, hole)`: an array whose element `i` is the pointer with `i` for the `Hole`.
    Indexed,
    /// `(aggregate)`: a read-only copy of a value, which a dynamic index needs.
    Spill,
    /// `[slot]`: a variable that `specialize` holds as a value.
    Slot,

    /// `(pointer)`
    Load,
    /// `(pointer, value)`
    Store,
    /// `(buffer)`: how many elements its unsized array has.
    ArrayLength,
    Param,
    /// `(callee, arguments…)`
    Call,

    // Control. The markers that open a construct have a `Region` index as their immediate.
    /// Opens a function's outermost scope.
    Function,
    /// `(condition)`
    If,
    Else,
    /// Runs once; exists to be exited.
    Block,
    /// `(selector)`. Only cases follow, the last of them the default. None falls through.
    Switch,
    /// `(constants…)`; the default has none.
    Case,
    /// Repeats until it is exited.
    Loop,
    End,
    /// `[the marker of a Block, Switch or Loop]`: goes to its end. After `specialize` the target
    /// is the innermost such construct.
    Exit,
    /// `[the marker of a Loop] (condition)`, directly in that loop: its test.
    ExitUnless,
    /// `[opcode] (operands…)`: ends the invocation.
    Terminate,
    /// `[marker] (a value for each edge)`. Listed in its `Region`, not in the body.
    Phi,
}

/// In the immediate of an `Address`: a matrix there is stored by rows.
pub const ROW_MAJOR_ADDRESS: u32 = 1 << 31;

impl Op {
    #[inline(always)]
    pub const fn opens_construct(self) -> bool {
        matches!(self, Op::If | Op::Block | Op::Switch | Op::Loop)
    }

    #[inline(always)]
    pub const fn is_pointer(self) -> bool {
        matches!(self, Op::Global | Op::Static | Op::Argument)
            || (self as u8 >= Op::Variable as u8 && self as u8 <= Op::Slot as u8)
    }
}
