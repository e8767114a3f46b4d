//! What a declaration carries beside its name and type.

use super::{ExprId, FunctionId};
use crate::base::intern::Name;
use crate::base::options::Stage;
use crate::base::source::Loc;

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    pub semantic: Option<Semantic>,
    /// Attributes, modifiers and registers, in source order.
    pub attributes: Vec<(Attribute, Loc)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Semantic {
    /// As written, with its index.
    pub text: Name,
    pub loc: Loc,
}

/// Arguments are evaluated. Sema checks their number and form, and what they may be attached to.
#[derive(Clone, PartialEq, Debug)]
pub enum Attribute {
    // Modifiers.
    NoInterpolation,
    NoPerspective,
    Linear,
    Centroid,
    Sample,
    Precise,
    Uniform,
    GloballyCoherent,
    Volatile,
    Primitive(Primitive),
    Vertices,
    Indices,
    Primitives,
    Payload,
    /// `register(t3, space1)`. The class is a lower-case letter; `register(space1)` has none.
    Register {
        slot: Option<(u8, u32)>,
        space: Option<u32>,
    },

    // On entry points.
    Shader(Stage),
    /// Each is a `uint`: a `Constant`, or else an expression of specialisation constants.
    NumThreads([ExprId; 3]),
    EarlyDepthStencil,
    MaxVertexCount(u32),
    Instance(u32),
    /// These three hold the string in lower case.
    Domain(Name),
    Partitioning(Name),
    OutputTopology(Name),
    OutputControlPoints(u32),
    PatchConstantFunction(FunctionId),
    /// The fewest lanes and the most.
    WaveSize(u32, u32),
    WaveOpsIncludeHelperLanes,
    NoInline,

    // `[[vk::…]]`, and glslang's `layout(…)`.
    Binding {
        binding: u32,
        set: Option<u32>,
    },
    /// glslang's `layout(set = N)`.
    Set(u32),
    CounterBinding(u32),
    PushConstant,
    ShaderRecord,
    ConstantId(u32),
    InputAttachmentIndex(u32),
    CombinedImageSampler,
    ImageFormat(spirv::ImageFormat),
    Location(u32),
    Index(u32),
    Builtin(Name),
    PostDepthCoverage,
    EarlyAndLateTests,
    DepthUnchanged,
    /// One of the `vk::stencil_ref_*` attributes.
    StencilMode(spirv::ExecutionMode),

    // Inline SPIR-V.
    ExtCapability(u32),
    ExtExtension(Name),
    ExtInstruction {
        opcode: u32,
        set: Option<Name>,
    },
    ExtDecorate(u32, Vec<u32>),
    ExtDecorateId(u32, Vec<ExprId>),
    ExtDecorateString(u32, Vec<Name>),
    ExtExecutionMode(u32, Vec<u32>),
    ExtStorageClass(u32),
    ExtBuiltinInput(u32),
    ExtBuiltinOutput(u32),
    ExtReference,
    ExtLiteral,
}

/// The input of a geometry shader.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Primitive {
    Point,
    Line,
    Triangle,
    LineAdjacency,
    TriangleAdjacency,
}

impl Annotations {
    pub fn has(&self, wanted: &Attribute) -> bool {
        self.attributes.iter().any(|(attribute, _)| attribute == wanted)
    }

    /// The first attribute that `pick` accepts.
    pub fn find<'a, T>(&'a self, pick: impl Fn(&'a Attribute) -> Option<T>) -> Option<T> {
        self.attributes.iter().find_map(|(attribute, _)| pick(attribute))
    }
}
