//! Faults of the translators and drivers that load our modules.
//!
//! Each names the newest version known to have it. To retire one, take it out of the profiles and
//! run the tests and `execute-wgpu` with the oldest version that we support.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Workaround {
    /// naga 31.0.1. The SPIR-V reader finds an atomic's operands only if they were made in an
    /// enclosing region.
    CopyAtomicOperands,
    /// naga 31.0.1. It takes no 16-bit integer constant, and no float constant that is not
    /// finite (gfx-rs/wgpu#5128).
    ComputeOddConstants,
    /// naga 31.0.1. After a conditional branch straight out of a loop, it nests all that follows
    /// in the other arm.
    NoBareExit,
    /// naga 31.0.1. It takes a case that ends in `OpUnreachable` to fall through.
    NoUnreachable,
    /// naga 31.0.1. It panics when it splits the layer from a coordinate, unless the shorter
    /// vector type is declared.
    DeclareCoordinateTypes,
    /// naga 31.0.1 (gfx-rs/wgpu#4916). It reads `NonWritable` from a buffer's variable, not from its
    /// members.
    NonWritableVariables,
    /// naga 31.0.1. It turns every float comparison into an ordered one, so `NaN != x` would be
    /// false.
    OrderedComparisons,
    /// naga 31.0.1 (gfx-rs/wgpu#8202). Its WGSL has subgroups, but refuses `enable subgroups`.
    NoSubgroupsDirective,
    /// naga 31.0.1. It truncates the layer of a sample, which Vulkan and Direct3D round.
    RoundLayers,
    /// naga 31.0.1. Its writers for Metal and Direct3D panic on converting a float to a 16-bit
    /// integer.
    FloatToShortByWord,
    /// naga 31.0.1. The SPIR-V reader refuses the capabilities for indexing an array of textures,
    /// though its writers declare them where they are needed.
    NoIndexingCapabilities,
    /// naga 30.0.1 (gfx-rs/wgpu#8389). The SPIR-V reader panics on a wave operation whose operand
    /// was made in a region that has ended.
    CopyWaveOperands,
    /// naga 31.0.1. It evaluates what depends only on constants when it sets the specialisation
    /// constants, even in code that never runs, and fails the pipeline where that has no value. It
    /// does not look through a variable.
    HideSpecConstants,
    /// naga 31.0.1. Where it clamps a texel's coordinates itself, it writes invalid SPIR-V for
    /// unsigned ones.
    SignedTexelCoordinates,
    /// naga 31.0.1 (gfx-rs/naga#2202). For Vulkan it writes WGSL's `discard`, which leaves a helper,
    /// as `OpKill`.
    DemoteKills,
    /// naga 31.0.1. For Vulkan it does not mark the operand of `arrayLength` as non-uniform, so every
    /// lane may get the length of one lane's element of an array of buffers.
    UniformLengths,
}
