//! Which of a module's needs a device must have been asked for.

use spirv::Capability::{self, *};

use crate::base::options::{Host, Options};
use crate::model::{Interface, Need};

/// Every device has these.
const ALWAYS: &[Capability] = &[
    Shader,
    Matrix,
    ImageQuery,
    DerivativeControl,
    Sampled1D,
    Image1D,
    SampledBuffer,
    ImageBuffer,
    InputAttachment,
    StorageImageExtendedFormats,
];

/// wgpu has no feature for these.
const ALWAYS_IN_WGPU: &[Capability] =
    &[ImageGatherExtended, SampleRateShading, SampledCubeArray, DemoteToHelperInvocation];

/// Something that `edited` needs and `built` did not, as a message names it.
pub fn further_feature(options: &Options, built: &Interface, edited: &Interface) -> Option<String> {
    let is_wgpu = matches!(options.host, Some(Host::Wgpu | Host::WebGpu));
    let is_free = |need: &Need| match need {
        // These follow from layouts, which are compared themselves.
        Need::RelaxedBlockLayout | Need::ScalarBlockLayout => true,
        // Vulkan goes by capabilities and the version for these.
        Need::EarlyDepthTest
        | Need::CoherentMemory
        | Need::VolatileMemory
        | Need::Subgroups
        | Need::DynamicHandleIndexing => !is_wgpu,
        _ => false,
    };
    if let Some(need) = edited.needs.iter().find(|it| !built.needs.contains(it) && !is_free(it)) {
        return Some(format!("the feature `{need:?}`"));
    }
    let is_free = |capability: &Capability| {
        ALWAYS.contains(capability)
            || (is_wgpu && ALWAYS_IN_WGPU.contains(capability))
            || (GroupNonUniform..=GroupNonUniformQuad).contains(capability)
    };
    let mut capabilities = edited.capabilities.iter().filter(|it| !built.capabilities.contains(it));
    if let Some(capability) = capabilities.find(|it| !is_free(it)) {
        return Some(format!("the capability `{capability:?}`"));
    }
    let mut unknown = edited.unknown_capabilities.iter();
    if let Some(number) = unknown.find(|it| !built.unknown_capabilities.contains(it)) {
        return Some(format!("the capability {number}"));
    }
    if is_wgpu {
        return None;
    }
    if let Some(name) = edited.extensions.iter().find(|it| !built.extensions.contains(it)) {
        return Some(format!("the extension `{name}`"));
    }
    let version = edited.vulkan_minor_version();
    (version > built.vulkan_minor_version()).then(|| format!("Vulkan 1.{version}"))
}
