//! The capabilities that inline SPIR-V gets without asking, as it does in DXC: those that an
//! instruction or execution mode cannot do without.

use spirv::{Capability as Needed, ExecutionMode, Op};

pub(super) fn instruction_capability(op: Op) -> Option<Needed> {
    use Op::*;
    const ARITHMETIC: std::ops::RangeInclusive<u32> =
        GroupNonUniformIAdd as u32..=GroupNonUniformLogicalXor as u32;
    Some(match op {
        GroupNonUniformElect => Needed::GroupNonUniform,
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformAllEqual => {
            Needed::GroupNonUniformVote
        }
        GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | GroupNonUniformBallot
        | GroupNonUniformInverseBallot
        | GroupNonUniformBallotBitExtract
        | GroupNonUniformBallotBitCount
        | GroupNonUniformBallotFindLSB
        | GroupNonUniformBallotFindMSB => Needed::GroupNonUniformBallot,
        GroupNonUniformShuffle | GroupNonUniformShuffleXor => Needed::GroupNonUniformShuffle,
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => {
            Needed::GroupNonUniformShuffleRelative
        }
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => Needed::GroupNonUniformQuad,
        _ if ARITHMETIC.contains(&(op as u32)) => Needed::GroupNonUniformArithmetic,
        GroupNonUniformPartitionEXT => Needed::GroupNonUniformPartitionedEXT,
        GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => Needed::QuadControlKHR,
        DPdxCoarse | DPdyCoarse | FwidthCoarse | DPdxFine | DPdyFine | FwidthFine => {
            Needed::DerivativeControl
        }
        ImageQuerySize | ImageQuerySizeLod | ImageQueryLod | ImageQueryLevels
        | ImageQuerySamples => Needed::ImageQuery,
        ImageSparseTexelsResident => Needed::SparseResidency,
        DemoteToHelperInvocation | IsHelperInvocationEXT => Needed::DemoteToHelperInvocation,
        ReadClockKHR => Needed::ShaderClockKHR,
        _ => return None,
    })
}

pub(in crate::lower) fn mode_capability(mode: u32) -> Option<Needed> {
    use ExecutionMode::*;
    Some(match ExecutionMode::from_u32(mode)? {
        PostDepthCoverage => Needed::SampleMaskPostDepthCoverage,
        DenormPreserve => Needed::DenormPreserve,
        DenormFlushToZero => Needed::DenormFlushToZero,
        SignedZeroInfNanPreserve => Needed::SignedZeroInfNanPreserve,
        RoundingModeRTE => Needed::RoundingModeRTE,
        RoundingModeRTZ => Needed::RoundingModeRTZ,
        StencilRefReplacingEXT => Needed::StencilExportEXT,
        DerivativeGroupQuadsKHR => Needed::ComputeDerivativeGroupQuadsKHR,
        DerivativeGroupLinearKHR => Needed::ComputeDerivativeGroupLinearKHR,
        PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT => {
            Needed::FragmentShaderPixelInterlockEXT
        }
        SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT => {
            Needed::FragmentShaderSampleInterlockEXT
        }
        ShadingRateInterlockOrderedEXT | ShadingRateInterlockUnorderedEXT => {
            Needed::FragmentShaderShadingRateInterlockEXT
        }
        QuadDerivativesKHR | RequireFullQuadsKHR => Needed::QuadControlKHR,
        _ => return None,
    })
}
