//! The two readers of WGSL, each as it differs from a target that can do less or more.

use spirv::BuiltIn;

use super::wgpu::{THROUGH_SPIRV, missing_builtin};
use super::{Feature, Profile, Rewrite, Workaround, set_of};
use crate::base::options::{Output, Stage};

/// WGSL with naga's extensions, which is all that wgpu can run outside a browser.
pub(super) static EXTENDED: Profile = Profile {
    name: "wgpu",
    output: Output::Wgsl,
    wider: None,
    lacks: THROUGH_SPIRV.lacks
        & !set_of![
            Feature::FloatAtomics,
            Feature::LongTexels,
            Feature::TextureAtomics,
            Feature::DivisionByZero,
            Feature::LayerCount,
            Feature::VariableGatherOffsets,
            Feature::UnsampledElements,
            Feature::ComparedElements,
            Feature::DepthAtLevel,
            Feature::DepthGather,
            Feature::PerVertexInputs,
            Feature::RayQueries,
            Feature::Printf,
            Feature::SpecializedGroupSize,
            Feature::AccelerationStructures,
            Feature::BufferArrays,
            Feature::StorageImageArrays,
        ],
    // The writer of WGSL orders NaNs in functions of its own, which read better.
    rewrites: THROUGH_SPIRV.rewrites & !set_of![Rewrite::OrderNanByComparing]
        | set_of![Rewrite::AlwaysDemote, Rewrite::NoVendorStages],
    workarounds: SHARED_WORKAROUNDS | set_of![Workaround::NoSubgroupsDirective],
    stages: Some(&[Stage::Vertex, Stage::Pixel, Stage::Compute, Stage::Amplification, Stage::Mesh]),
    missing_builtin: missing_in_extended,
    ..THROUGH_SPIRV
};

/// The standard's WGSL. wgpu reads it too, so it keeps clear of naga's faults.
pub(super) static STANDARD: Profile = Profile {
    name: "WebGPU",
    lacks: EXTENDED.lacks
        | set_of![
            Feature::TextureAtomics,
            Feature::PerVertexInputs,
            Feature::RayQueries,
            Feature::Printf,
            Feature::AccelerationStructures,
            Feature::BufferArrays,
            Feature::StorageImageArrays,
            Feature::HandleArrays,
            Feature::DeviceBarriers,
            Feature::WritableInVertexShaders,
            Feature::WavesInVertexShaders,
            Feature::AnyFormatBothWays,
            Feature::ShortIntegers,
            Feature::LongIntegers,
            Feature::Doubles,
            Feature::DivergentBarriers,
            Feature::EarlyDepthTest,
        ],
    rewrites: EXTENDED.rewrites
        | set_of![Rewrite::PushConstantsInBuffer, Rewrite::CoherenceByAtomics],
    workarounds: SHARED_WORKAROUNDS,
    stages: THROUGH_SPIRV.stages,
    missing_builtin: missing_in_standard,
    ..EXTENDED
};

/// Those that lie behind naga's reader of SPIR-V. The writer of WGSL rounds layers by itself.
const SHARED_WORKAROUNDS: u64 = THROUGH_SPIRV.workarounds & !set_of![Workaround::RoundLayers];

fn missing_in_extended(builtin: BuiltIn, is_output: bool) -> Option<&'static str> {
    let is_there = matches!(builtin, BuiltIn::SampleMask | BuiltIn::DrawIndex);
    missing_builtin(builtin, is_output).filter(|_| !is_there)
}

fn missing_in_standard(builtin: BuiltIn, is_output: bool) -> Option<&'static str> {
    match builtin {
        BuiltIn::DrawIndex => Some("`DrawIndex`"),
        BuiltIn::ViewIndex => Some("`SV_ViewID`"),
        BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => Some("`SV_Barycentrics`"),
        _ => missing_in_extended(builtin, is_output),
    }
}
