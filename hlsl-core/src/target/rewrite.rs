//! Other forms of the same meaning, which a target's language or API asks for.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Rewrite {
    /// Buffers are declared with types whose undecorated WGSL layout already has the right bytes.
    NaturalLayouts,
    /// `Buffer<T>` and `RWBuffer<T>` are storage buffers of `T`.
    TypedBuffersInStorage,
    /// Every access to a `globallycoherent` buffer is atomic, since no others cross between groups.
    CoherenceByAtomics,
    /// Push constants are a uniform buffer, at binding 0 of the set after the last.
    PushConstantsInBuffer,
    /// `discard` leaves the invocation running as a helper, whatever the environment.
    AlwaysDemote,
    /// Mesh shaders have their common form and not NVIDIA's, whatever the environment.
    NoVendorStages,
    /// A set in which two resources share a number is renumbered.
    UniqueBindings,
    /// A module declares each specialisation constant that the host may set, even if it reads none.
    DeclareEverySpecId,
    /// A shared resource that can be written is visible to the vertex stage only if that uses it.
    HideWritesFromVertices,
    /// A texture and a sampler stay two bindings, even if they are marked as combined.
    SeparateSamplers,
    /// A storage image says whether it is read and written. Most formats allow only one.
    ExactImageAccess,
    /// Every storage image has a format, with four channels in place of three.
    ConcreteFormats,
    /// No `RelaxedPrecision`, nothing of `-fspv-reflect`, and of debug information only names and lines.
    NoToolDecorations,
    /// Nothing from an optional extension: `discard` kills, and packed dot products are spelled out.
    CoreInstructionsOnly,
    /// `SV_Position.w` in a pixel shader is w and not its reciprocal, without a flag.
    DirectXPositionW,
    /// Each location has a variable of its own: no arrays and no matrices.
    SplitStageVariables,
    /// A 16-bit number passes between stages as a 32-bit one.
    WideStageVariables,
    /// A vertex shader's outputs are decorated as the pixel shader's inputs are.
    MatchingInterpolation,
    /// Built-ins have no interpolation modifiers, and a point's size is dropped.
    PlainBuiltIns,
    /// A vertex shader that has no position gets one.
    AlwaysPosition,
    /// `SV_DepthLessEqual` and its twin are `SV_Depth`. Few back ends have the promise.
    NoDepthPromises,
    /// A constant index past an array's end, which may lie in code that never runs, is clamped.
    ClampConstantIndices,
    /// Memory that an atomic may touch holds scalars in place of vectors.
    ScalarAtomics,
    /// An atomic takes its sign from the memory, so a signed `min` of raw words is a loop.
    SignedAtomicsByExchange,
    /// An unsigned number is negated by subtracting it from zero.
    SubtractToNegate,
    /// `&&` and `||` on vectors are selections.
    SelectForVectorLogic,
    /// A cast of bits keeps the width of each lane.
    SameWidthBitcasts,
    /// `isnan` and `isinf` test bits, since the target may assume finite numbers.
    ClassifyByBits,
    /// A `switch` on 64 bits numbers its labels, and switches on that.
    WordSwitches,
    /// No call is kept, since the analyses that this target needs look at one function.
    InlineEverything,
    /// An exit leaves only the innermost construct that is no `If`, as [`crate::ir::tree`] needs.
    InnermostExits,
    /// A vector is written at a dynamic index by selections even in a loop, since FXC has no such store
    /// (gfx-rs/naga#1702).
    SelectWrittenLanes,
    /// Only WGSL's subgroup operations, on its types. The others are built from them.
    BasicWaveOperations,
    /// In a group of several rows, a lane finds its index in a ballot.
    LaneIndexByBallot,
    /// Past a buffer's end a write is dropped and a read gives zero, where the target may clamp the
    /// index instead.
    CheckedBuffers,
    /// `precise` results pass through integer arithmetic, since nothing can mark them.
    FencePreciseResults,
    /// `min`, `max` and `clamp` of floats compare and select, since the target's may yield a NaN.
    OrderNanByComparing,
    /// A render target gets four channels, since its format may have more than the shader gives.
    WholeTargets,
    /// A write to an image gives four channels, whatever its format.
    WholeTexels,
}
