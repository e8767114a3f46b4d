//! What a target may lack, such that a shader which needs it is refused.

macro_rules! features {
    ($($name:ident: $complaint:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Feature {
            $($name,)*
        }

        impl Feature {
            /// What follows the target's name in the refusal. `{}` stands for its subject.
            pub(super) fn complaint(self) -> &'static str {
                match self {
                    $(Feature::$name => $complaint,)*
                }
            }
        }
    };
}

features! {
    // Code, which `finish/refusals.rs` looks for once it is known to be live.
    FloatAtomics: "does not support atomics on floats",
    TextureAtomics: "does not support atomics on textures",
    TextureExchanges: "does not support an atomic on a texture that exchanges, or whose result is used",
    ElementAtomics: "does not support atomics on an element of an array of textures",
    LongRawAtomics: "does not support 64-bit atomics on a byte-address buffer",
    DoubleBits: "does not support taking a `double` as bits, or bits as a `double`",
    DivisionByZero: "refuses an integer division by zero",
    Residency: "does not support the `status` argument and `CheckAccessFullyMapped`",
    LayerCount: "does not support asking for the number of layers",
    LevelClamp: "does not support a clamp on the level of detail",
    LevelQuery: "does not support `CalculateLevelOfDetail`",
    IntegerSampling: "does not support sampling a texture of integers",
    IntegerComparison: "does not support comparing a texture of integers",
    SteeredComparison: "does not support a comparison with a bias, gradients or a level other than 0",
    SteeredLinearSampling: "does not support a bias, gradients or a comparison on a `Texture1D`",
    VariableGatherOffsets: "does not support a gather whose offset is not a constant",
    UnsampledElements: "cannot load from, store to or measure an element of the array of textures `{}`; it can only sample one",
    ComparedElements: "cannot compare against `{}` when the texture or its sampler is an element of an array",
    DepthAtLevel: "cannot sample `{}` at a level, as it is also compared against",
    DepthWithGradients: "cannot sample `{}` with gradients, as it is also compared against; declare the texture twice",
    DepthWithBias: "cannot sample `{}` with a bias, as it is also compared against; declare the texture twice",
    DepthGather: "cannot gather colours from `{}`, as it is also compared against",
    ComputeDerivatives: "does not support derivatives, or sampling that needs them, outside pixel shaders",
    Interpolation: "does not support `EvaluateAttribute…`",
    PerVertexInputs: "does not support `GetAttributeAtVertex`",
    LanesInVertexShaders: "does not support a lane's index or the number of lanes in a vertex shader",
    DivergentMemoryBarriers: "has only barriers that wait, so every thread must reach this one",
    BarriersOutsideGroups: "has no memory barriers in vertex and pixel shaders",
    BitwisePrefixes: "does not support bitwise prefixes",
    RayPipelines: "does not support ray tracing",
    RayQueries: "does not support ray queries",
    Clock: "does not support `vk::ReadClock`",
    DeviceAddresses: "does not support device addresses",
    Printf: "does not support `printf`",

    // What the writer of WGSL looks for.
    ShortIntegers: "does not support 16-bit integers",
    LongIntegers: "does not support 64-bit integers",
    Doubles: "does not support `double`",
    DivergentBarriers: "needs to see that every thread of the group reaches this barrier",
    DeviceBarriers: "has no barrier that orders what other groups see of the `globallycoherent` buffer `{}`",
    WritableInVertexShaders: "lets no vertex shader use the writable resource `{}`",
    WavesInVertexShaders: "does not support wave operations in a vertex shader",
    AnyFormatBothWays: "cannot both read and write a storage image with the format `{}`",
    EarlyDepthTest: "does not support `[earlydepthstencil]` on a shader that discards, or writes depth, coverage or a resource",

    // Stages and their variables.
    LaneControl: "has no control over helper lanes, reconvergence or denormals",
    PackedSignatures: "does not support `-pack-optimized`",
    FragmentTestControl: "does not support this attribute",
    SpecializedGroupSize: "does not support specialisation constants in `numthreads`",
    LongStageVariables: "does not support `{}` stage variables",
    FreeDualSources: "blends exactly two sources of one type, and no other target",
    SpecializedLengths: "does not support a specialisation constant in the length of an array",
    ShortSpecConstants: "takes no 16-bit integer as a specialisation constant",
    LongSpecConstants: "takes no 64-bit integer as a specialisation constant",
    InfiniteSpecConstants: "takes only finite numbers as specialisation constants",
    SharedSpecIds: "needs each `constant_id` to be unique, and {}",

    // Resources.
    DescriptorHeaps: "does not support descriptor heaps",
    AccelerationStructures: "does not support acceleration structures",
    BufferArrays: "does not support arrays of buffers",
    HandleArrays: "does not support arrays of textures or samplers",
    ConstantBufferArrays: "does not support arrays of constant buffers",
    OrderedViews: "does not support rasterizer-ordered views",
    CombinedSamplerTypes: "does not support combined image samplers",
    BufferFormats: "converts no formats in a `Buffer` or `RWBuffer`; unpack its elements in the shader",
    SubpassInputs: "does not support subpass inputs",
    LayeredLinearTextures: "does not support arrays of one-dimensional textures",
    LayeredMultisampling: "does not support arrays of multisampled textures",
    MultisampledStorage: "does not support multisampled storage images",
    StorageImageArrays: "does not support arrays of storage images",
    CoherentImages: "does not support `globallycoherent` on an image",
    LongTexels: "does not support 64-bit texels",
    FormatlessImages: "does not support a storage image without a format",
}
