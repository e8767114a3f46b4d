//! The members of each family of operations, with their operands in parentheses.

pub use crate::builtins::operation::{Combine, Derivative, Hit, Query};
pub use crate::hir::Hint;

/// Pure functions that GLSL.std.450 does not have.
///
/// The products are SPIR-V's and WGSL's, in which a column is a row of HLSL's.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Intrinsic {
    /// `(vector)`
    Any,
    /// `(vector)`
    All,
    /// `(x, y)`, vectors of floats.
    Dot,
    /// `(x, y)`, words of four bytes that have the result's sign.
    DotBytes,
    MatrixTimesScalar,
    VectorTimesMatrix,
    MatrixTimesVector,
    MatrixTimesMatrix,
    /// `(matrix)`
    Transpose,
    /// `(words)`
    BitCount,
    /// `(words)`
    BitReverse,
    /// `(x)`
    IsNan,
    /// `(x)`
    IsInf,
    /// `(vector, scalar, index)`: the vector with one lane replaced.
    InsertLane,
    /// `(status)`, of a sparse read.
    IsResident,
}

/// Where a pixel shader's input is evaluated again.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Interpolation {
    Centroid,
    /// The operand is the sample's index.
    Sample,
    /// The operand is an offset in pixels.
    Offset,
    /// The operand is the vertex's index.
    Vertex,
}

/// The invocations that an atomic or a barrier concerns.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scope {
    Invocation,
    Group,
    Device,
}

/// It orders no other access.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Atomic {
    pub op: AtomicOp,
    pub scope: Scope,
}

/// The sign of a comparison is its own, and may not be that of the memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AtomicOp {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    SignedMin,
    UnsignedMin,
    SignedMax,
    UnsignedMax,
    Exchange,
    CompareExchange,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Barrier {
    /// Whether each invocation waits for its whole group or patch.
    pub syncs: bool,
    /// Who sees the accesses in order.
    pub scope: Scope,
    /// Whether it orders accesses to buffers and images.
    pub resources: bool,
    /// Whether it orders accesses to groupshared memory.
    pub group_shared: bool,
}

/// Operations over the active lanes. `x` is a scalar or a vector.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Wave {
    /// Whether this is the first.
    Elect,
    /// `(condition)`
    Any,
    /// `(condition)`
    All,
    /// `(scalar)`
    AllEqual,
    /// `(condition)`: a `uint4` with a bit for each lane.
    Ballot,
    /// `(ballot)`
    CountBits(Scan),
    /// `(x)`
    ReadFirst,
    /// `(x, lane)`
    Shuffle,
    /// `(x, bits in which the two lanes' indices differ)`
    ShuffleXor,
    /// `(x)`, from the lane of the quad whose index differs in these bits.
    QuadSwap(u8),
    /// `(x, constant index within the quad)`
    QuadBroadcast,
    /// `(x, partition?)`. `Combine::CountBits` does not occur.
    Combine(Combine, Scan),
    /// `(x)`: a ballot of the lanes that have the same `x`.
    Partition,
}

/// Which lanes' values are combined.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scan {
    All,
    Earlier,
    /// The earlier ones in this lane's partition.
    EarlierInPartition,
}

/// Operations of one stage.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum StageOp {
    /// Discards the pixel, and goes on as a helper for derivatives.
    Demote,
    /// Whether this is a helper, or was demoted to one.
    IsHelper,
    BeginInterlock,
    EndInterlock,
    /// `(stream?)`
    EmitVertex,
    /// `(stream?)`
    EndPrimitive,
    /// `(vertices, primitives)`
    SetMeshOutputs,
}

/// Operations of a ray-tracing pipeline. NVIDIA's extension passes a payload by its location.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Ray {
    /// `(scene, flags, mask, offset, stride, miss, origin, least, direction, greatest, payload)`
    Trace,
    TraceNv,
    /// `(index, payload)`
    Call,
    CallNv,
    /// `(distance, kind)`: whether the hit was accepted.
    ReportHit,
    /// Unlike the terminators of these names, they need a return behind them.
    IgnoreHitNv,
    AcceptHitNv,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Terminator {
    Kill,
    /// `(value?)`; only an exported function has one.
    Return,
    IgnoreHit,
    AcceptHit,
    /// `(x, y, z, payload)`
    DispatchMesh,
    /// `(operands…)`, from inline SPIR-V.
    Spirv(spirv::Op),
}
