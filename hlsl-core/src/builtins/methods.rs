//! The table of methods. The forms that one object has under one name are adjacent.

use super::form::Elements::{Any, Long, Only, Word};
use super::form::Param::*;
use super::form::Receiver::{
    Append, Comparable, Consume, Counted, Gatherable, Indexed, Loadable, Mipmapped, Multisampled,
    Raw, RayQuery, Sized, Stream, Structured, Subpass, WritableRaw,
};
use super::form::*;
use super::operation::Operation::{self, *};
use super::operation::{
    Atomic as A, Buffer as B, Hit, Image as I, Query as Q, Ray as R, Stage as S,
};
use crate::types::Scalar;
const fn method(
    name: &'static str,
    receiver: Receiver,
    params: &'static [Param],
    result: Param,
    operation: Operation,
) -> Form {
    Form { name, receiver, elements: Any, params, result, operation }
}

const fn atomic(name: &'static str, elements: Elements, params: &'static [Param], op: A) -> Form {
    Form { elements, ..method(name, WritableRaw, params, VOID, Atomic(op)) }
}

const fn hit(name: &'static str, result: Param, op: Q) -> Form {
    method(name, RayQuery, &[], result, Ray(R::Query(op)))
}

const GATHER: &[Param] = &[Sampler, Position, Optional, Offset, Status];
const GATHER_4: &[Param] = &[Sampler, Position, Offset, Offset, Offset, Offset, Optional, Status];
const GATHER_CMP: &[Param] = &[ComparisonSampler, Position, Reference, Optional, Offset, Status];
const GATHER_CMP_4: &[Param] =
    &[ComparisonSampler, Position, Reference, Offset, Offset, Offset, Offset, Optional, Status];
const UPDATE: &[Param] = &[UINT, Lanes(1), Optional, Out(&Lanes(1))];
const STORE_IF: &[Param] = &[UINT, Lanes(1), Lanes(1)];
const EXCHANGE_IF: &[Param] = &[UINT, Lanes(1), Lanes(1), Out(&Lanes(1))];
const RED_ONLY: Operation = Refused("Vulkan compares only the red channel");
const NO_STATUS: Operation =
    Refused("Vulkan reports residency only for textures, so it has no `status`");

#[rustfmt::skip]
pub static METHODS: &[Form] = &[
    // Images.
    method("Sample", Mipmapped, &[Sampler, Position, Optional, Offset, Clamp, Status], Element, Image(I::Sample)),
    method("SampleBias", Mipmapped, &[Sampler, Position, Bias, Optional, Offset, Clamp, Status], Element, Image(I::Sample)),
    method("SampleLevel", Mipmapped, &[Sampler, Position, Level, Optional, Offset, Status], Element, Image(I::Sample)),
    method("SampleGrad", Mipmapped, &[Sampler, Position, Gradient, Gradient, Optional, Offset, Clamp, Status], Element, Image(I::Sample)),
    method("SampleCmp", Comparable, &[ComparisonSampler, Position, Reference, Optional, Offset, Clamp, Status], FLOAT, Image(I::Sample)),
    method("SampleCmpBias", Comparable, &[ComparisonSampler, Position, Reference, Bias, Optional, Offset, Clamp, Status], FLOAT, Image(I::Sample)),
    method("SampleCmpLevel", Comparable, &[ComparisonSampler, Position, Reference, Level, Optional, Offset, Status], FLOAT, Image(I::Sample)),
    method("SampleCmpGrad", Comparable, &[ComparisonSampler, Position, Reference, Gradient, Gradient, Optional, Offset, Clamp, Status], FLOAT, Image(I::Sample)),
    method("SampleCmpLevelZero", Comparable, &[ComparisonSampler, Position, Reference, Optional, Offset, Status], FLOAT, Image(I::SampleLevelZero)),
    method("Gather", Gatherable, GATHER, FourTexels, Image(I::Gather(0))),
    method("Gather", Gatherable, GATHER_4, FourTexels, Image(I::Gather(0))),
    method("GatherRed", Gatherable, GATHER, FourTexels, Image(I::Gather(0))),
    method("GatherRed", Gatherable, GATHER_4, FourTexels, Image(I::Gather(0))),
    method("GatherGreen", Gatherable, GATHER, FourTexels, Image(I::Gather(1))),
    method("GatherGreen", Gatherable, GATHER_4, FourTexels, Image(I::Gather(1))),
    method("GatherBlue", Gatherable, GATHER, FourTexels, Image(I::Gather(2))),
    method("GatherBlue", Gatherable, GATHER_4, FourTexels, Image(I::Gather(2))),
    method("GatherAlpha", Gatherable, GATHER, FourTexels, Image(I::Gather(3))),
    method("GatherAlpha", Gatherable, GATHER_4, FourTexels, Image(I::Gather(3))),
    method("GatherCmp", Gatherable, GATHER_CMP, FLOAT4, Image(I::Gather(0))),
    method("GatherCmp", Gatherable, GATHER_CMP_4, FLOAT4, Image(I::Gather(0))),
    method("GatherCmpRed", Gatherable, GATHER_CMP, FLOAT4, Image(I::Gather(0))),
    method("GatherCmpRed", Gatherable, GATHER_CMP_4, FLOAT4, Image(I::Gather(0))),
    method("GatherCmpGreen", Gatherable, GATHER_CMP, FLOAT4, RED_ONLY),
    method("GatherCmpGreen", Gatherable, GATHER_CMP_4, FLOAT4, RED_ONLY),
    method("GatherCmpBlue", Gatherable, GATHER_CMP, FLOAT4, RED_ONLY),
    method("GatherCmpBlue", Gatherable, GATHER_CMP_4, FLOAT4, RED_ONLY),
    method("GatherCmpAlpha", Gatherable, GATHER_CMP, FLOAT4, RED_ONLY),
    method("GatherCmpAlpha", Gatherable, GATHER_CMP_4, FLOAT4, RED_ONLY),
    method("GatherRaw", Gatherable, GATHER, FourTexels, Refused("Vulkan has no equivalent")),
    method("CalculateLevelOfDetail", Mipmapped, &[EitherSampler, Direction], FLOAT, Image(I::LevelOfDetail { clamped: true })),
    method("CalculateLevelOfDetailUnclamped", Mipmapped, &[EitherSampler, Direction], FLOAT, Image(I::LevelOfDetail { clamped: false })),
    method("Load", Loadable, &[Location, SampleIndex, Optional, Offset, Status], Element, Image(I::Load)),
    method("SubpassLoad", Subpass, &[SampleIndex], Element, Image(I::Load)),
    method("GetDimensions", Sized, &[Extent(0), Extent(1), Extent(2), SampleCount], VOID, Image(I::Dimensions)),
    method("GetDimensions", Mipmapped, &[UINT, Extent(0), Extent(1), Extent(2), Out(&UINT)], VOID, Image(I::Dimensions)),
    method("GetSamplePosition", Multisampled, &[INT], FLOAT2, Image(I::SamplePosition)),
    // Structured buffers.
    method("Load", Indexed, &[UINT], Element, Buffer(B::Element)),
    method("Load", Indexed, &[UINT, Out(&UINT)], Element, NO_STATUS),
    method("GetDimensions", Structured, &[Out(&UINT), Out(&UINT)], VOID, Buffer(B::Dimensions)),
    method("IncrementCounter", Counted, &[], UINT, Buffer(B::Increment)),
    method("DecrementCounter", Counted, &[], UINT, Buffer(B::Decrement)),
    method("Append", Append, &[Element], VOID, Buffer(B::Append)),
    method("Consume", Consume, &[], Element, Buffer(B::Consume)),
    // Byte-address buffers.
    method("GetDimensions", Raw, &[Out(&UINT)], VOID, Buffer(B::Dimensions)),
    method("Load", Raw, &[UINT], Data, Buffer(B::RawLoad)),
    method("Load", Raw, &[UINT, Out(&UINT)], Data, NO_STATUS),
    method("Store", WritableRaw, &[UINT, Data], VOID, Buffer(B::RawStore)),
    method("Load2", Raw, &[UINT], UINT2, Buffer(B::RawLoad)),
    method("Load2", Raw, &[UINT, Out(&UINT)], UINT2, NO_STATUS),
    method("Store2", WritableRaw, &[UINT, UINT2], VOID, Buffer(B::RawStore)),
    method("Load3", Raw, &[UINT], UINT3, Buffer(B::RawLoad)),
    method("Load3", Raw, &[UINT, Out(&UINT)], UINT3, NO_STATUS),
    method("Store3", WritableRaw, &[UINT, UINT3], VOID, Buffer(B::RawStore)),
    method("Load4", Raw, &[UINT], UINT4, Buffer(B::RawLoad)),
    method("Load4", Raw, &[UINT, Out(&UINT)], UINT4, NO_STATUS),
    method("Store4", WritableRaw, &[UINT, UINT4], VOID, Buffer(B::RawStore)),
    atomic("InterlockedAdd", Word, UPDATE, A::Add),
    atomic("InterlockedAnd", Word, UPDATE, A::And),
    atomic("InterlockedOr", Word, UPDATE, A::Or),
    atomic("InterlockedXor", Word, UPDATE, A::Xor),
    atomic("InterlockedMin", Word, UPDATE, A::Min),
    atomic("InterlockedMax", Word, UPDATE, A::Max),
    atomic("InterlockedExchange", Word, UPDATE, A::Exchange),
    atomic("InterlockedCompareStore", Word, STORE_IF, A::CompareExchange),
    atomic("InterlockedCompareExchange", Word, EXCHANGE_IF, A::CompareExchange),
    atomic("InterlockedAdd64", Long, UPDATE, A::Add),
    atomic("InterlockedAnd64", Long, UPDATE, A::And),
    atomic("InterlockedOr64", Long, UPDATE, A::Or),
    atomic("InterlockedXor64", Long, UPDATE, A::Xor),
    atomic("InterlockedMin64", Long, UPDATE, A::Min),
    atomic("InterlockedMax64", Long, UPDATE, A::Max),
    atomic("InterlockedExchange64", Long, UPDATE, A::Exchange),
    atomic("InterlockedCompareStore64", Long, STORE_IF, A::CompareExchange),
    atomic("InterlockedCompareExchange64", Long, EXCHANGE_IF, A::CompareExchange),
    atomic("InterlockedExchangeFloat", Only(Scalar::F32), UPDATE, A::Exchange),
    atomic("InterlockedCompareStoreFloatBitwise", Only(Scalar::F32), STORE_IF, A::CompareExchange),
    atomic("InterlockedCompareExchangeFloatBitwise", Only(Scalar::F32), EXCHANGE_IF, A::CompareExchange),
    // Streams.
    method("Append", Stream, &[Element], VOID, Stage(S::EmitVertex)),
    method("RestartStrip", Stream, &[], VOID, Stage(S::RestartStrip)),
    // Ray queries.
    method("TraceRayInline", RayQuery, &[SCENE, UINT, UINT, RayDesc], VOID, Ray(R::Query(Q::Start))),
    method("Proceed", RayQuery, &[], BOOL, Ray(R::Query(Q::Proceed))),
    method("Abort", RayQuery, &[], VOID, Ray(R::Query(Q::Abort))),
    method("CommitNonOpaqueTriangleHit", RayQuery, &[], VOID, Ray(R::Query(Q::CommitTriangle))),
    method("CommitProceduralPrimitiveHit", RayQuery, &[FLOAT], VOID, Ray(R::Query(Q::CommitProcedural))),
    method("RayFlags", RayQuery, &[], UINT, Ray(R::Query(Q::Flags))),
    method("RayTMin", RayQuery, &[], FLOAT, Ray(R::Query(Q::TMin))),
    method("WorldRayOrigin", RayQuery, &[], FLOAT3, Ray(R::Query(Q::Origin))),
    method("WorldRayDirection", RayQuery, &[], FLOAT3, Ray(R::Query(Q::Direction))),
    method("CandidateProceduralPrimitiveNonOpaque", RayQuery, &[], BOOL, Ray(R::Query(Q::IsBoxOpaque))),
    hit("CandidateType", UINT, Q::Candidate(Hit::Kind)),
    hit("CandidateTriangleRayT", FLOAT, Q::Candidate(Hit::Distance)),
    hit("CandidateInstanceIndex", UINT, Q::Candidate(Hit::InstanceIndex)),
    hit("CandidateInstanceID", UINT, Q::Candidate(Hit::InstanceId)),
    hit("CandidateInstanceContributionToHitGroupIndex", UINT, Q::Candidate(Hit::RecordOffset)),
    hit("CandidateGeometryIndex", UINT, Q::Candidate(Hit::GeometryIndex)),
    hit("CandidatePrimitiveIndex", UINT, Q::Candidate(Hit::PrimitiveIndex)),
    hit("CandidateObjectRayOrigin", FLOAT3, Q::Candidate(Hit::ObjectOrigin)),
    hit("CandidateObjectRayDirection", FLOAT3, Q::Candidate(Hit::ObjectDirection)),
    hit("CandidateObjectToWorld3x4", FLOAT3X4, Q::Candidate(Hit::ObjectToWorld)),
    hit("CandidateObjectToWorld4x3", FLOAT4X3, Q::Candidate(Hit::ObjectToWorld)),
    hit("CandidateWorldToObject3x4", FLOAT3X4, Q::Candidate(Hit::WorldToObject)),
    hit("CandidateWorldToObject4x3", FLOAT4X3, Q::Candidate(Hit::WorldToObject)),
    hit("CandidateTriangleBarycentrics", FLOAT2, Q::Candidate(Hit::Barycentrics)),
    hit("CandidateTriangleFrontFace", BOOL, Q::Candidate(Hit::FrontFace)),
    hit("CommittedStatus", UINT, Q::Committed(Hit::Kind)),
    hit("CommittedRayT", FLOAT, Q::Committed(Hit::Distance)),
    hit("CommittedInstanceIndex", UINT, Q::Committed(Hit::InstanceIndex)),
    hit("CommittedInstanceID", UINT, Q::Committed(Hit::InstanceId)),
    hit("CommittedInstanceContributionToHitGroupIndex", UINT, Q::Committed(Hit::RecordOffset)),
    hit("CommittedGeometryIndex", UINT, Q::Committed(Hit::GeometryIndex)),
    hit("CommittedPrimitiveIndex", UINT, Q::Committed(Hit::PrimitiveIndex)),
    hit("CommittedObjectRayOrigin", FLOAT3, Q::Committed(Hit::ObjectOrigin)),
    hit("CommittedObjectRayDirection", FLOAT3, Q::Committed(Hit::ObjectDirection)),
    hit("CommittedObjectToWorld3x4", FLOAT3X4, Q::Committed(Hit::ObjectToWorld)),
    hit("CommittedObjectToWorld4x3", FLOAT4X3, Q::Committed(Hit::ObjectToWorld)),
    hit("CommittedWorldToObject3x4", FLOAT3X4, Q::Committed(Hit::WorldToObject)),
    hit("CommittedWorldToObject4x3", FLOAT4X3, Q::Committed(Hit::WorldToObject)),
    hit("CommittedTriangleBarycentrics", FLOAT2, Q::Committed(Hit::Barycentrics)),
    hit("CommittedTriangleFrontFace", BOOL, Q::Committed(Hit::FrontFace)),
];
