//! What an instruction does. An operation holds all that is known at compile time; its operands,
//! which the comments give in parentheses, are values.

use spirv::GlslStd450Op;

use super::{
    Atomic, Barrier, Derivative, FunctionId, GlobalId, Hint, ImageOp, Interpolation, Intrinsic,
    NeedId, Query, Ray, RegionId, ResourceId, SlotId, SpecConstantId, StageOp, Terminator, Value,
    VariableId, Wave,
};
use crate::base::intern::Name;
use crate::types::eval::{BinaryOp, UnaryOp};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Op {
    // Fixed values.
    Constant(Bits),
    /// `(parts…)`, all of them fixed.
    Composite,
    /// Of a matrix, array or struct.
    Zero,
    /// What an unwritten variable holds. It is emitted as zero.
    Undefined,
    /// A word that inline SPIR-V writes into an instruction as it is.
    Literal(u32),
    String(Name),
    SpecConstant(SpecConstantId),
    /// A pointer.
    Global(GlobalId),
    /// A pointer to a `static` variable. The number only tells them apart.
    Static(u32),
    /// A pointer that an exported function is given. The number only tells them apart.
    Argument(u32),
    /// A resource, or a whole array of them.
    Resource(ResourceId),
    Callee(FunctionId),
    /// The place of the index within an `Indexed`, which is nested this deep.
    Hole(u32),

    // Values.
    /// `(x)`
    Unary(UnaryOp),
    /// `(x, y)`, with HLSL's meaning. After `specialize`, shift counts are masked, no signed
    /// remainder is left, and a vector of floats may be multiplied by a scalar.
    Binary(BinaryOp),
    /// `(x)`: element by element, between numbers.
    Convert,
    /// `(x)`
    Bitcast,
    /// `(condition, x, y)` on scalars or vectors of one length.
    Select,
    /// `(sources…)`: a vector, each lane from a scalar or from a vector's lane.
    Lanes(Picks),
    /// `(parts…)`: a matrix, array or struct.
    Construct,
    /// `(aggregate)`: the part with this index.
    Extract(u32),
    /// `(aggregate, index)`
    Index,
    /// `(operands…)`: a function of numbers, by its name in GLSL.std.450.
    Math(GlslStd450Op),
    Intrinsic(Intrinsic),
    /// `(x)`
    Derivative(Derivative),
    /// `(stage input, operand?)`. The input is a value, and after `specialize` a pointer.
    Interpolate(Interpolation),
    /// `(x)`: whether `x` is constant once everything is inlined.
    IsConstant,

    // Resources, and what is done with them.
    /// `(resource array, index)`: one resource, or one row of an array of several dimensions.
    Element,
    /// `(a, b)`: an object that is one of two, in a way that a walk cannot follow. Using it is an
    /// error.
    Conflict,
    /// `(which, index, candidates…)`: one of several declarations, as [`Choice`](super::Choice)
    /// tells. `specialize` branches at each use.
    Choice,
    /// `(image)` if it is combined, else `(image, sampler)`.
    SampledImage,
    /// `Module::image` gives its operands by name.
    Image(ImageOp),
    /// `(buffer)`: how many elements its unsized array has.
    ArrayLength,
    NewQuery,
    /// `(query, operands…)`
    Query(Query),
    Ray(Ray),

    // Cooperation, and the world outside the invocation.
    /// `(pointer, value, expected?)`: yields the old value.
    Atomic(Atomic),
    Barrier(Barrier),
    Wave(Wave),
    Stage(StageOp),
    /// `(scope)`
    ReadClock,
    /// `(format, values…)`
    Print,

    /// `(value or pointer, indices…)`: tells a debugger what a variable, or a part of it, holds.
    /// It keeps nothing live by itself.
    Describe(VariableId),

    // Inline SPIR-V.
    /// `(operands…)`, with the opcode. It has a result unless its type is `void`.
    Spirv(u32),
    /// `(operands…)`: an instruction of the extended set with this name.
    Extended(Name, u32),

    // These yield their operand.
    Copy,
    NonUniform,
    /// What computes the operand must not be fused or reordered.
    Precise,
    /// `(x?)`: the need holds if this is live. Without an operand, if it is reached.
    Need(NeedId),
    /// `(x)`: the need, an error, holds unless `x` becomes constant.
    RequireConstant(NeedId),

    // Pointers. None is in a body after `specialize`: a back end builds each where it is used.
    /// A local. After `specialize`, one that stays in memory.
    Variable {
        zeroed: bool,
        /// Inline SPIR-V takes its address, so it cannot become a value.
        pinned: bool,
    },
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
    /// `(device address)`
    Address {
        alignment: u32,
        row_major: bool,
    },
    /// `(pointers…)`: an aggregate or vector whose parts lie apart.
    Parts,
    /// `(pointers…)`: a matrix whose columns lie apart.
    Columns,
    /// `(pointer, hole)`: an array whose element `i` is the pointer with `i` for the `Hole`.
    Indexed,
    /// `(aggregate)`: a read-only copy of a value, which a dynamic index needs.
    Spill,
    Slot(SlotId),

    // Memory and calls.
    /// `(pointer)`
    Load,
    /// `(pointer)`: loads a built-in input whose value can change, such as `HelperInvocation`.
    LoadVolatile,
    /// `(pointer, value)`
    Store,
    /// A value, or a pointer to one, as the callers see fit.
    Param {
        /// It is a method's object, which is never copied.
        is_this: bool,
    },
    /// `(callee, arguments…)`
    Call,

    // Control.
    /// Opens a function's outermost scope.
    Function,
    /// `(condition)`
    If(Header),
    Else,
    /// Runs once; exists to be exited.
    Block(Header),
    /// `(selector)`. Only cases follow, the last of them the default. None falls through.
    Switch(Header),
    /// `(constants…)`; the default has none.
    Case,
    /// Repeats until it is exited.
    Loop(Header),
    End,
    /// Goes to the end of the `Block`, `Switch` or `Loop` with this marker. After `specialize`
    /// that is the innermost such construct.
    Exit(Value),
    /// `(condition)`: the test of the loop with this marker, directly within it.
    ExitUnless(Value),
    /// Ends the invocation.
    Terminate(Terminator),
    /// `(a value for each edge)`, of the construct with this marker. It is listed in that one's
    /// `Region`, not in the body.
    Phi(Value),
}

/// The bits of a scalar. Two words keep an operation small.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Bits {
    pub(super) low: u32,
    pub(super) high: u32,
}

/// Which lane each operand of an [`Op::Lanes`] gives; 0 for a scalar.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Picks(pub(super) u32);

impl Picks {
    #[inline(always)]
    pub const fn lane(self, operand: u32) -> u32 {
        self.0 >> (2 * operand) & 3
    }
}

/// What the marker of an `If`, `Block`, `Switch` or `Loop` holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Header {
    pub hint: Hint,
    /// Only `specialize` makes regions.
    pub(super) region: RegionId,
}

impl Op {
    #[inline(always)]
    pub const fn opens_construct(&self) -> bool {
        matches!(self, Op::If(_) | Op::Block(_) | Op::Switch(_) | Op::Loop(_))
    }

    /// Whether it closes a region: it starts the next arm of its construct, or ends that.
    #[inline(always)]
    pub const fn ends_arm(&self) -> bool {
        matches!(self, Op::Else | Op::Case | Op::End)
    }

    #[inline(always)]
    pub const fn is_pointer(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Global(_)
                | Static(_)
                | Argument(_)
                | Variable { .. }
                | Access
                | Contents
                | LongWords
                | Counter
                | Texel
                | Address { .. }
                | Parts
                | Columns
                | Indexed
                | Spill
                | Slot(_)
        )
    }

    /// Inline SPIR-V's atomics count too.
    pub fn is_atomic(&self) -> bool {
        match *self {
            Op::Atomic(_) => true,
            Op::Spirv(opcode) => spirv::Op::from_u32(opcode).is_some_and(is_atomic),
            _ => false,
        }
    }
}

pub fn is_atomic(op: spirv::Op) -> bool {
    use spirv::Op::{AtomicFAddEXT, AtomicFMaxEXT, AtomicFMinEXT, AtomicLoad, AtomicXor};
    (AtomicLoad..=AtomicXor).contains(&op)
        || matches!(op, AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT)
}
