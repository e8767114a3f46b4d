//! The intrinsics of the ray-tracing stages, and ray queries.

use spirv::{BuiltIn, Capability, StorageClass};

use super::{Call, Lowerer, linear};
use crate::base::intern::Name;
use crate::base::options::Stage::{self, *};
use crate::builtins::operation::Ray;
use crate::ir::{self, Builder, Decoration, Global, GlobalId, Need, Op, Query, Terminator, Value};
use crate::lower::entry;
use crate::types::eval::{BinaryOp, UnaryOp};
use crate::types::{Scalar, TypeId};

/// `RAY_FLAG_SKIP_TRIANGLES` and `RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES`.
const PRIMITIVE_CULLING: u64 = 0x300;

pub(super) fn lower(l: &mut Lowerer, op: Ray, call: &Call) -> Value {
    if let Some((stages, names)) = stages(op)
        && !stages.contains(&l.stage)
    {
        return l.b.fail(call.ty, format!("`{}` is only for {names} shaders", call.builtin.name()));
    }
    let is_nv = entry::uses_nv_ray_tracing(l.b.cx.options);
    match op {
        Ray::Input(BuiltIn::RayTmaxKHR) if is_nv && matches!(l.stage, AnyHit | ClosestHit) => {
            input(l, BuiltIn::HitTNV, call.ty)
        }
        Ray::Input(builtin) => input(l, builtin, call.ty),
        Ray::Trace => {
            let [scene, flags, mask, offset, stride, miss, ray, ..] = call.values;
            check_flags(&mut l.b, flags);
            let args = [&[scene, flags, mask, offset, stride, miss], &l.b.parts(ray)[..]].concat();
            let op = if is_nv { ir::Ray::TraceNv } else { ir::Ray::Trace };
            call_with_payload(l, op, args, StorageClass::RayPayloadKHR, call)
        }
        Ray::CallShader => {
            let op = if is_nv { ir::Ray::CallNv } else { ir::Ray::Call };
            call_with_payload(l, op, vec![call.values[0]], StorageClass::CallableDataKHR, call)
        }
        Ray::ReportHit => report_hit(l, call),
        Ray::IgnoreHit => {
            end(&mut l.b, Terminator::IgnoreHit, is_nv.then_some(ir::Ray::IgnoreHitNv))
        }
        Ray::AcceptHit => {
            end(&mut l.b, Terminator::AcceptHit, is_nv.then_some(ir::Ray::AcceptHitNv))
        }
        Ray::Query(Query::Start) => start_query(l, call),
        Ray::Query(op) => query(&mut l.b, op, call),
    }
}

/// Ends an any-hit shader, with NVIDIA's instruction if one is given.
fn end(b: &mut Builder, mut how: Terminator, nv: Option<ir::Ray>) -> Value {
    if let Some(op) = nv {
        b.effect(Op::Ray(op), TypeId::VOID, &[]);
        how = Terminator::Return;
    }
    b.terminate(how, &[]);
    Value::NONE
}

/// The stages that may use it, if not all.
fn stages(op: Ray) -> Option<(&'static [Stage], &'static str)> {
    use BuiltIn::*;
    Some(match op {
        Ray::Input(LaunchIdKHR | LaunchSizeKHR) => {
            (&[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable], "ray-tracing")
        }
        Ray::Input(
            WorldRayOriginKHR | WorldRayDirectionKHR | RayTminKHR | RayTmaxKHR
            | IncomingRayFlagsKHR,
        ) => (&[Intersection, AnyHit, ClosestHit, Miss], "intersection, hit and miss"),
        Ray::Input(HitKindKHR) => (&[AnyHit, ClosestHit], "any-hit and closest-hit"),
        Ray::Input(_) => (&[Intersection, AnyHit, ClosestHit], "intersection and hit"),
        Ray::Trace => (&[RayGeneration, ClosestHit, Miss], "ray-generation, closest-hit and miss"),
        Ray::CallShader => (
            &[RayGeneration, ClosestHit, Miss, Callable],
            "ray-generation, closest-hit, miss and callable",
        ),
        Ray::ReportHit => (&[Intersection], "intersection"),
        Ray::IgnoreHit | Ray::AcceptHit => (&[AnyHit], "any-hit"),
        _ => return None,
    })
}

/// SPIR-V's transforms are HLSL's `float4x3`.
fn stored_type(ty: TypeId) -> TypeId {
    if ty.is_matrix() { TypeId::matrix(Scalar::F32, 4, 3) } else { ty }
}

fn from_stored(b: &mut Builder, value: Value, ty: TypeId) -> Value {
    if b.ty(value) == ty { value } else { linear::transpose(b, value) }
}

fn input(l: &mut Lowerer, builtin: BuiltIn, ty: TypeId) -> Value {
    let pointer = entry::builtin_input(l, builtin, stored_type(ty));
    // An accepted `ReportHit` shortens the ray.
    let changes = l.stage == Intersection && builtin == BuiltIn::RayTmaxKHR;
    let value = if changes { l.b.load_volatile(pointer) } else { l.b.load(pointer) };
    from_stored(&mut l.b, value, ty)
}

fn check_flags(b: &mut Builder, flags: Value) {
    if b.module.constant(flags).is_some_and(|flags| flags & PRIMITIVE_CULLING != 0) {
        b.need(Need::Capability(Capability::RayTraversalPrimitiveCullingKHR));
    }
}

/// The module's one variable of this name, class and type, and its index among the globals.
fn shared_variable(b: &mut Builder, name: Name, class: StorageClass, ty: TypeId) -> (Value, u32) {
    let globals = &b.module.globals;
    let is_same = |global: &Global| (global.name, global.class, global.ty) == (name, class, ty);
    if let Some(index) = globals.iter().position(is_same) {
        return (b.fixed(Op::Global(GlobalId(index as u32)), 0, ty, &[]), index as u32);
    }
    let index = globals.len() as u32;
    let mut global = Global::new(name, ty, class, b.loc);
    if entry::uses_nv_ray_tracing(b.cx.options) && class != StorageClass::HitAttributeKHR {
        global.decorations.push(Decoration::new(spirv::Decoration::Location, &[index]));
    }
    (b.add_global(global), index)
}

/// Copies the `inout` argument into a variable of `class` and back, around an instruction that
/// ends with that variable or, in NVIDIA's extension, with its location.
fn call_with_payload(
    l: &mut Lowerer,
    op: ir::Ray,
    mut args: Vec<Value>,
    class: StorageClass,
    call: &Call,
) -> Value {
    let before = l.load(&call.places[0].0);
    let b = &mut l.b;
    let ty = b.ty(before);
    if b.cx.types.has_handle(ty) {
        return b.fail(TypeId::VOID, "a payload cannot hold a resource");
    }
    let name = b.cx.names.intern("@payload");
    let (variable, location) = shared_variable(b, name, class, ty);
    b.store(variable, before);
    let by_location = matches!(op, ir::Ray::TraceNv | ir::Ray::CallNv);
    args.push(if by_location { b.int(location as i32) } else { variable });
    b.effect(Op::Ray(op), TypeId::VOID, &args);
    let after = b.load(variable);
    call.write(l, 0, after);
    Value::NONE
}

/// Vulkan gives an entry point one variable for attributes.
fn report_hit(l: &mut Lowerer, call: &Call) -> Value {
    let [distance, kind, attributes, ..] = call.values;
    let b = &mut l.b;
    let entry = l.entry.function.map_or(0, |function| function.0);
    let name = b.cx.names.intern(&format!("@attributes{entry}"));
    let ty = b.ty(attributes);
    if b.module.globals.iter().any(|global| global.name == name && global.ty != ty) {
        return b.fail(TypeId::BOOL, "in Vulkan every `ReportHit` of a shader must pass one type");
    }
    let (variable, _) = shared_variable(b, name, StorageClass::HitAttributeKHR, ty);
    b.store(variable, attributes);
    b.effect(Op::Ray(ir::Ray::ReportHit), TypeId::BOOL, &[distance, kind])
}

fn start_query(l: &mut Lowerer, call: &Call) -> Value {
    let [query, scene, flags, mask, ray, ..] = call.values;
    let b = &mut l.b;
    let object = b.cx.types.as_object(l.hir.expr(call.args[0]).ty);
    let fixed = b.uint(object.map_or(0, |object| object.count));
    let flags = b.binary(BinaryOp::Or, flags, fixed);
    check_flags(b, fixed);
    check_flags(b, flags);
    let args = [&[query, scene, flags, mask], &b.parts(ray)[..]].concat();
    b.effect(Op::Query(Query::Start), TypeId::VOID, &args)
}

fn query(b: &mut Builder, op: Query, call: &Call) -> Value {
    if call.ty == TypeId::VOID || op == Query::Proceed {
        return b.effect(Op::Query(op), call.ty, call.operands());
    }
    let answer = b.observe(Op::Query(op), stored_type(call.ty), call.operands());
    match op {
        // HLSL asks whether it is not.
        Query::IsBoxOpaque => b.unary(UnaryOp::Not, answer),
        _ => from_stored(b, answer, call.ty),
    }
}
