//! Ray queries. A query does not tell its own ray, so a variable beside it keeps that.

use super::Writer;
use super::syntax::{Expr, Statement};
use crate::ir::{Hit, Query, Value};

impl Writer<'_> {
    /// Writes an operation that has no result, and gives any other as an expression.
    pub(super) fn query(&mut self, op: Query, args: &[Value]) -> Option<Expr> {
        self.enable("wgpu_ray_query");
        let query = self.module.unwrapped(args[0]);
        let mut operands = vec![self.local(query).address()];
        let ray = self.ray_of(query);
        let name = match op {
            Query::Start => {
                // The IR has the origin before the least distance, and the direction behind it.
                let fields = [2, 3, 5, 7, 4, 6].map(|at| self.operand(args[at]));
                self.line(format!("{ray} = {}", Expr::call("RayDesc", &fields)));
                operands.extend([self.handle(args[1]), ray]);
                "rayQueryInitialize"
            }
            Query::Abort => "rayQueryTerminate",
            Query::CommitTriangle => "rayQueryConfirmIntersection",
            Query::CommitProcedural => {
                operands.push(self.operand(args[1]));
                "rayQueryGenerateIntersection"
            }
            Query::Proceed => return Some(Expr::call("rayQueryProceed", &operands)),
            Query::Flags => return Some(ray.dot("flags")),
            Query::TMin => return Some(ray.dot("tmin")),
            Query::Origin => return Some(ray.dot("origin")),
            Query::Direction => return Some(ray.dot("dir")),
            Query::IsBoxOpaque => {
                return Some(self.refuse("cannot tell whether a procedural primitive is opaque"));
            }
            Query::Candidate(hit) => {
                let candidate = Expr::call("rayQueryGetCandidateIntersection", &operands);
                let answer = of_hit(hit, candidate, ray);
                if hit != Hit::Kind {
                    return Some(answer);
                }
                // A triangle is 1 here, and 0 in HLSL, whose only other candidate is 1.
                let is_box = Expr::binary(answer, "!=", &Expr::primary("1u"));
                return Some(Expr::call("u32", &[is_box]));
            }
            Query::Committed(hit) => {
                let committed = Expr::call("rayQueryGetCommittedIntersection", &operands);
                return Some(of_hit(hit, committed, ray));
            }
        };
        self.line(Expr::call(name, &operands).text);
        None
    }

    fn ray_of(&mut self, query: Value) -> Expr {
        if !self.function.rays.contains_key(&query) {
            let name = self.names.local("ray");
            self.function.prologue.push(Statement::Line(format!("var {name}: RayDesc")));
            self.function.rays.insert(query, name);
        }
        Expr::primary(&self.function.rays[&query])
    }
}

fn of_hit(hit: Hit, intersection: Expr, ray: Expr) -> Expr {
    let in_object = |intersection: Expr, member, w| {
        let point = Expr::call("vec4f", &[ray.dot(member), Expr::primary(w)]);
        Expr::binary(intersection.dot("world_to_object"), "*", &point)
    };
    let member = match hit {
        Hit::Kind => "kind",
        Hit::Distance => "t",
        Hit::InstanceIndex => "instance_index",
        Hit::InstanceId => "instance_custom_data",
        Hit::RecordOffset => "sbt_record_offset",
        Hit::GeometryIndex => "geometry_index",
        Hit::PrimitiveIndex => "primitive_index",
        Hit::ObjectOrigin => return in_object(intersection, "origin", "1.0f"),
        Hit::ObjectDirection => return in_object(intersection, "dir", "0.0f"),
        Hit::ObjectToWorld => "object_to_world",
        Hit::WorldToObject => "world_to_object",
        Hit::Barycentrics => "barycentrics",
        Hit::FrontFace => "front_face",
    };
    intersection.dot(member)
}
