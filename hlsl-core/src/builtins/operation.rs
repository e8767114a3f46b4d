//! What each built-in does, in the terms that `lower` dispatches on.

use spirv::{BuiltIn, GlslStd450Op};

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Math(Math),
    Linear(Linear),
    Bits(Bits),
    Packed(Packed),
    Wave(Wave),
    /// On a place, or on a byte-address buffer and an address.
    Atomic(Atomic),
    Barrier(Barrier),
    Image(Image),
    Buffer(Buffer),
    Ray(Ray),
    Stage(Stage),
    Tessellation(Patch, Reduction),
    Vulkan(Vulkan),
    /// It type-checks, so that a header may mention it, but reaching it is an error for this reason.
    Refused(&'static str),
}

/// Functions that treat each element alike.
#[derive(Clone, Copy, Debug)]
pub enum Math {
    /// One instruction of GLSL.std.450 on floats.
    Ext(GlslStd450Op),
    Derivative(Derivative),
    Abs,
    Sign,
    Min,
    Max,
    Clamp,
    Saturate,
    Mad,
    Rcp,
    Fmod,
    Log10,
    Ldexp,
    Frexp,
    Modf,
    SinCos,
    SmoothStep,
    IsNan,
    IsInf,
    IsFinite,
    IsNormal,
    And,
    Or,
    Select,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Derivative {
    X,
    Y,
    CoarseX,
    CoarseY,
    FineX,
    FineY,
    Width,
}

/// Functions of whole vectors and matrices.
#[derive(Clone, Copy, Debug)]
pub enum Linear {
    Ext(GlslStd450Op),
    All,
    Any,
    Dot,
    Mul,
    Transpose,
    Determinant,
    Dst,
    Lit,
}

/// Functions of each element's bits.
#[derive(Clone, Copy, Debug)]
pub enum Bits {
    Reinterpret,
    SplitDouble,
    JoinDouble,
    Count,
    Reverse,
    FirstHigh,
    FirstLow,
    HalfToFloat,
    FloatToHalf,
}

/// Functions of bytes and halves that share a word.
#[derive(Clone, Copy, Debug)]
pub enum Packed {
    Pack,
    PackClamped { signed: bool },
    Unpack,
    Dot4Add,
    Dot2Add,
    Msad4,
    AddUint64,
    ColorToBytes,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Combine {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
    CountBits,
}

#[derive(Clone, Copy, Debug)]
pub enum Wave {
    LaneCount,
    LaneIndex,
    IsFirstLane,
    AnyTrue,
    AllTrue,
    AllEqual,
    Ballot,
    ReadFirst,
    ReadAt,
    Match,
    Active(Combine),
    Prefix(Combine),
    MultiPrefix(Combine),
    /// With the bits in which the two lanes' indices differ.
    QuadSwap(u32),
    QuadReadAt,
    QuadAny,
    QuadAll,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Atomic {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    Exchange,
    CompareExchange,
}

#[derive(Clone, Copy, Debug)]
pub enum Barrier {
    Fixed {
        device: bool,
        group: bool,
        sync: bool,
    },
    /// Shader Model 6.8's, whose arguments say which.
    Flags,
}

#[derive(Clone, Copy, Debug)]
pub enum Image {
    /// Its parameters tell the variants apart.
    Sample,
    SampleLevelZero,
    /// With the channel.
    Gather(u32),
    Load,
    LevelOfDetail {
        clamped: bool,
    },
    Dimensions,
    SamplePosition,
    Legacy(Legacy),
}

/// The variants of Direct3D 9's `tex2D`. The first three take their number from `w`.
#[derive(Clone, Copy, Debug)]
pub enum Legacy {
    Bias,
    Level,
    Projected,
    /// With or without gradients.
    Plain,
}

#[derive(Clone, Copy, Debug)]
pub enum Buffer {
    Element,
    Dimensions,
    Increment,
    Decrement,
    Append,
    Consume,
    RawLoad,
    RawStore,
}

#[derive(Clone, Copy, Debug)]
pub enum Ray {
    Input(BuiltIn),
    Trace,
    CallShader,
    ReportHit,
    IgnoreHit,
    AcceptHit,
    Query(Query),
}

/// The methods of a ray query.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Query {
    /// Takes the scene, flags, mask, origin, least distance, direction and greatest distance.
    Start,
    Proceed,
    Abort,
    CommitTriangle,
    /// Takes the distance.
    CommitProcedural,
    Flags,
    TMin,
    Origin,
    Direction,
    IsBoxOpaque,
    Candidate(Hit),
    Committed(Hit),
}

/// What a ray query tells of a hit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Hit {
    Kind,
    Distance,
    InstanceIndex,
    InstanceId,
    RecordOffset,
    GeometryIndex,
    PrimitiveIndex,
    ObjectOrigin,
    ObjectDirection,
    ObjectToWorld,
    WorldToObject,
    Barycentrics,
    FrontFace,
}

#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Clip,
    IsHelperLane,
    Interpolate(GlslStd450Op),
    AttributeAtVertex,
    EmitVertex,
    RestartStrip,
    SetMeshOutputCounts,
    DispatchMesh,
}

/// What the tessellation factors are for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Patch {
    Isoline,
    Triangle,
    Quad,
    /// A quad with an inside factor for each axis.
    Quad2D,
}

/// How edge factors become an inside factor.
#[derive(Clone, Copy, Debug)]
pub enum Reduction {
    Average,
    Max,
    Min,
}

#[derive(Clone, Copy, Debug)]
pub enum Vulkan {
    NonUniform,
    FullyMapped,
    Printf,
    ReadClock,
    AddressLoad,
    AddressStore,
    PointerCast { checked: bool },
    ExecutionMode { ids: bool },
}
