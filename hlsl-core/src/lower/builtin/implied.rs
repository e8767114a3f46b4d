//! The capabilities that inline SPIR-V gets without asking, as it does in DXC: those that an
//! instruction or execution mode cannot do without.

use spirv::{Capability, ExecutionMode, Op};

pub(super) fn instruction_capability(op: Op) -> Option<Capability> {
    use Op::*;
    const ARITHMETIC: std::ops::RangeInclusive<u32> =
        GroupNonUniformIAdd as u32..=GroupNonUniformLogicalXor as u32;
    Some(match op {
        GroupNonUniformElect => Capability::GroupNonUniform,
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformAllEqual => {
            Capability::GroupNonUniformVote
        }
        GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | GroupNonUniformBallot
        | GroupNonUniformInverseBallot
        | GroupNonUniformBallotBitExtract
        | GroupNonUniformBallotBitCount
        | GroupNonUniformBallotFindLSB
        | GroupNonUniformBallotFindMSB => Capability::GroupNonUniformBallot,
        GroupNonUniformShuffle | GroupNonUniformShuffleXor => Capability::GroupNonUniformShuffle,
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => {
            Capability::GroupNonUniformShuffleRelative
        }
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => Capability::GroupNonUniformQuad,
        _ if ARITHMETIC.contains(&(op as u32)) => Capability::GroupNonUniformArithmetic,
        GroupNonUniformPartitionEXT => Capability::GroupNonUniformPartitionedEXT,
        GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => Capability::QuadControlKHR,
        DPdxCoarse | DPdyCoarse | FwidthCoarse | DPdxFine | DPdyFine | FwidthFine => {
            Capability::DerivativeControl
        }
        ImageQuerySize | ImageQuerySizeLod | ImageQueryLod | ImageQueryLevels
        | ImageQuerySamples => Capability::ImageQuery,
        ImageSparseTexelsResident => Capability::SparseResidency,
        DemoteToHelperInvocation | IsHelperInvocationEXT => Capability::DemoteToHelperInvocation,
        ReadClockKHR => Capability::ShaderClockKHR,
        _ => return None,
    })
}

pub(in crate::lower) fn mode_capability(mode: u32) -> Option<Capability> {
    use ExecutionMode::*;
    Some(match ExecutionMode::from_u32(mode)? {
        PostDepthCoverage => Capability::SampleMaskPostDepthCoverage,
        DenormPreserve => Capability::DenormPreserve,
        DenormFlushToZero => Capability::DenormFlushToZero,
        SignedZeroInfNanPreserve => Capability::SignedZeroInfNanPreserve,
        RoundingModeRTE => Capability::RoundingModeRTE,
        RoundingModeRTZ => Capability::RoundingModeRTZ,
        StencilRefReplacingEXT => Capability::StencilExportEXT,
        DerivativeGroupQuadsKHR => Capability::ComputeDerivativeGroupQuadsKHR,
        DerivativeGroupLinearKHR => Capability::ComputeDerivativeGroupLinearKHR,
        PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT => {
            Capability::FragmentShaderPixelInterlockEXT
        }
        SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT => {
            Capability::FragmentShaderSampleInterlockEXT
        }
        ShadingRateInterlockOrderedEXT | ShadingRateInterlockUnorderedEXT => {
            Capability::FragmentShaderShadingRateInterlockEXT
        }
        QuadDerivativesKHR | RequireFullQuadsKHR => Capability::QuadControlKHR,
        _ => return None,
    })
}
