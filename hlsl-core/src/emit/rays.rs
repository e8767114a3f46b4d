//! The instructions of ray-tracing pipelines and ray queries.

use spirv::Op::{self as Spv, *};

use super::{Emitter, Id};
use crate::ir::{Hit, Query, Ray, Value};
use crate::types::TypeId;

pub(super) fn opcode(op: Ray) -> Spv {
    match op {
        Ray::Trace => TraceRayKHR,
        Ray::TraceNv => TraceNV,
        Ray::Call => ExecuteCallableKHR,
        Ray::CallNv => ExecuteCallableNV,
        Ray::ReportHit => ReportIntersectionKHR,
        Ray::IgnoreHitNv => IgnoreIntersectionNV,
        Ray::AcceptHitNv => TerminateRayNV,
    }
}

impl Emitter<'_> {
    pub(super) fn query(&mut self, op: Query, args: &[Value], ty: TypeId) -> Id {
        let opcode = match op {
            Query::Start => RayQueryInitializeKHR,
            Query::Proceed => RayQueryProceedKHR,
            Query::Abort => RayQueryTerminateKHR,
            Query::CommitTriangle => RayQueryConfirmIntersectionKHR,
            Query::CommitProcedural => RayQueryGenerateIntersectionKHR,
            Query::Flags => RayQueryGetRayFlagsKHR,
            Query::TMin => RayQueryGetRayTMinKHR,
            Query::Origin => RayQueryGetWorldRayOriginKHR,
            Query::Direction => RayQueryGetWorldRayDirectionKHR,
            Query::IsBoxOpaque => RayQueryGetIntersectionCandidateAABBOpaqueKHR,
            Query::Candidate(hit) | Query::Committed(hit) => {
                let is_committed = matches!(op, Query::Committed(_));
                let operands = [self.id(args[0]), self.uint(is_committed as u32)];
                return self.finished(hit_opcode(hit), &operands, ty);
            }
        };
        self.with_operands(opcode as u32, &[], args, ty)
    }
}

fn hit_opcode(hit: Hit) -> Spv {
    match hit {
        Hit::Kind => RayQueryGetIntersectionTypeKHR,
        Hit::Distance => RayQueryGetIntersectionTKHR,
        Hit::InstanceIndex => RayQueryGetIntersectionInstanceIdKHR,
        Hit::InstanceId => RayQueryGetIntersectionInstanceCustomIndexKHR,
        Hit::RecordOffset => RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        Hit::GeometryIndex => RayQueryGetIntersectionGeometryIndexKHR,
        Hit::PrimitiveIndex => RayQueryGetIntersectionPrimitiveIndexKHR,
        Hit::ObjectOrigin => RayQueryGetIntersectionObjectRayOriginKHR,
        Hit::ObjectDirection => RayQueryGetIntersectionObjectRayDirectionKHR,
        Hit::ObjectToWorld => RayQueryGetIntersectionObjectToWorldKHR,
        Hit::WorldToObject => RayQueryGetIntersectionWorldToObjectKHR,
        Hit::Barycentrics => RayQueryGetIntersectionBarycentricsKHR,
        Hit::FrontFace => RayQueryGetIntersectionFrontFaceKHR,
    }
}
