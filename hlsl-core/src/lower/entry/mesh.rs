//! Mesh and amplification shaders, under SPV_EXT_mesh_shader or its forerunner SPV_NV_mesh_shader.

use spirv::{
    BuiltIn, Capability, Decoration as Kind, ExecutionMode as Mode, ExecutionModel, StorageClass,
};

use super::signature::{Role, Signature};
use super::wrapper::{Argument, Plan, Signatures, declarator, split_array};
use super::{builtin, decoration, error, global_mut, keep};
use crate::base::intern::Name;
use crate::base::options::{Options, Stage, Target};
use crate::builtins::Direction;
use crate::hir::{Attribute, ExprId, Function, Param};
use crate::ir::{self, Need, Op, Value};
use crate::lower::{Lowerer, Place};
use crate::target::{Profile, Rewrite};
use crate::types::eval::BinaryOp;
use crate::types::layout::Rule;
use crate::types::{Scalar, TypeId};

/// As in DXC, whose command line means Vulkan 1.0 unless it says otherwise.
pub fn uses_nv(options: &Options) -> bool {
    let named = |name: &str| options.extensions.iter().any(|extension| extension == name);
    let is_old = match options.target {
        Some(target) => target < Target::Vulkan1_1Spirv1_4,
        None => options.shader_model.is_some(),
    };
    !Profile::of(options).rewrites(Rewrite::NoVendorStages)
        && !named("SPV_EXT_mesh_shader")
        && (is_old || named("SPV_NV_mesh_shader"))
}

pub fn capability(options: &Options) -> Capability {
    if uses_nv(options) { Capability::MeshShadingNV } else { Capability::MeshShadingEXT }
}

pub fn modes(l: &mut Lowerer, function: &Function) -> ExecutionModel {
    let is_nv = uses_nv(l.b.cx.options);
    l.entry.capability(capability(l.b.cx.options));
    if l.stage == Stage::Amplification {
        return if is_nv { ExecutionModel::TaskNV } else { ExecutionModel::TaskEXT };
    }
    match corners(l) {
        Some(1) => l.entry.mode(Mode::OutputPoints, &[]),
        Some(2) => l.entry.mode(Mode::OutputLinesEXT, &[]),
        Some(_) => l.entry.mode(Mode::OutputTrianglesEXT, &[]),
        None => error(
            l,
            function.loc,
            "a mesh shader needs `[outputtopology]`, with \"point\", \"line\" or \"triangle\"",
        ),
    }
    let vertices = length_of(l, function, Attribute::Vertices, "vertices");
    let indices = length_of(l, function, Attribute::Indices, "indices");
    let primitives = length_of(l, function, Attribute::Primitives, "primitives");
    length_of(l, function, Attribute::Payload, "payload");
    if vertices.is_some() != indices.is_some() {
        error(l, function.loc, "a mesh shader needs both `vertices` and `indices`");
    } else if primitives.is_some() && primitives != indices {
        error(l, function.loc, "`primitives` and `indices` must have the same length");
    }
    l.entry.mode(Mode::OutputVertices, &[vertices.unwrap_or(1)]);
    l.entry.mode(Mode::OutputPrimitivesEXT, &[indices.unwrap_or(1)]);
    if is_nv { ExecutionModel::MeshNV } else { ExecutionModel::MeshEXT }
}

/// How many vertices a primitive has.
fn corners(l: &Lowerer) -> Option<u32> {
    l.hir.function(l.entry.function?).annotations.find(|attribute| match attribute {
        Attribute::OutputTopology(name) => {
            let name = l.b.cx.names.text(*name);
            (1..).zip(["point", "line", "triangle"]).find(|it| it.1 == name).map(|it| it.0)
        }
        _ => None,
    })
}

/// The length of the one parameter that has a modifier, whose direction this checks.
fn length_of(l: &mut Lowerer, function: &Function, modifier: Attribute, word: &str) -> Option<u32> {
    let mut length = None;
    let (wanted, direction) = if modifier == Attribute::Payload {
        (Direction::In, "in")
    } else {
        (Direction::Out, "out")
    };
    for param in l.hir.params(function).iter().filter(|param| param.annotations.has(&modifier)) {
        let local = l.hir.local(param.local);
        if length.is_some() {
            error(l, local.loc, format!("only one parameter can be `{word}`"));
        } else if param.direction != wanted {
            error(l, local.loc, format!("`{word}` must be an `{direction}` parameter"));
        }
        length = length.or(Some(l.b.cx.types.part_count(local.ty)));
    }
    length
}

/// A parameter with one of the four modifiers.
pub fn argument<'a>(
    l: &mut Lowerer<'a, '_>,
    outputs: &mut Signature<'a>,
    param: &'a Param,
) -> Option<Argument> {
    let own = declarator(l, param);
    let has = |modifier| param.annotations.has(&modifier);
    if has(Attribute::Payload) {
        return Some(Argument::Pointer(payload(l, own.name, own.ty, StorageClass::Input)));
    }
    if !has(Attribute::Vertices) && !has(Attribute::Primitives) && !has(Attribute::Indices) {
        return None;
    }
    let (element, count) = split_array(l, own);
    if !has(Attribute::Indices) {
        let role =
            if has(Attribute::Vertices) { Role::Vertex(count) } else { Role::Primitive(count) };
        return Some(Argument::OutputArray(outputs.add(l, element, role)));
    }
    let corners = corners(l).unwrap_or(0);
    let ty = l.b.machine(element.ty);
    let is_valid = ty.is_numeric() && matches!(ty.element(), Scalar::U32 | Scalar::I32);
    if corners != 0 && (!is_valid || ty.is_matrix() || ty.columns() != corners) {
        let wanted = l.b.cx.type_name(TypeId::lanes(Scalar::U32, corners));
        error(l, own.loc, format!("for this topology, `indices` must be an array of `{wanted}`"));
    }
    Some(Argument::Pointer(if uses_nv(l.b.cx.options) {
        l.b.add_global(ir::Global::new(own.name, own.ty, StorageClass::Workgroup, own.loc))
    } else {
        let builtin = match corners {
            1 => BuiltIn::PrimitivePointIndicesEXT,
            2 => BuiltIn::PrimitiveLineIndicesEXT,
            _ => BuiltIn::PrimitiveTriangleIndicesEXT,
        };
        builtin::variable(l, builtin, StorageClass::Output, own.ty)
    }))
}

/// `nv_class` is its storage class under SPV_NV_mesh_shader.
fn payload(l: &mut Lowerer, name: Name, ty: TypeId, nv_class: StorageClass) -> Value {
    let mut global = ir::Global::new(name, ty, StorageClass::TaskPayloadWorkgroupEXT, l.b.loc);
    if uses_nv(l.b.cx.options) {
        global.class = nv_class;
        let rule = Rule::storage(l.b.cx.options.layout);
        global.rule = (!l.b.cx.types.fields(ty).is_empty()).then_some(rule);
        global.decorations.push(decoration(Kind::PerTaskNV));
    }
    let pointer = l.b.add_global(global);
    keep(l, pointer);
    pointer
}

pub fn call(l: &mut Lowerer, io: &Signatures, plan: &Plan) {
    io.call(l, plan, Value::NONE);
    let params = l.hir.params(l.hir.function(plan.function));
    for (param, argument) in params.iter().zip(&plan.arguments) {
        if let Argument::Pointer(indices) = *argument
            && param.annotations.has(&Attribute::Indices)
            && uses_nv(l.b.cx.options)
        {
            copy_nv_indices(l, indices);
        }
    }
}

/// SPV_NV_mesh_shader has one flat array of indices. The shader writes groupshared memory instead,
/// which the group then copies.
fn copy_nv_indices(l: &mut Lowerer, indices: Value) {
    let types = &mut l.b.cx.types;
    let count = types.part_count(l.b.module.ty(indices));
    let corners = types.part(l.b.module.ty(indices), 0).columns();
    let flat = types.array(TypeId::UINT, count * corners);
    let flat = builtin::variable(l, BuiltIn::PrimitiveIndicesNV, StorageClass::Output, flat);
    group_barrier(l);
    let thread = builtin::builtin_input(l, BuiltIn::LocalInvocationIndex, TypeId::UINT);
    let thread = l.b.load(thread);
    let threads = l.entry.workgroup_size.iter().fold(1u32, |all, &axis| all.saturating_mul(axis));
    for first in (0..count).step_by(threads as usize) {
        let primitive = l.b.with_bits(BinaryOp::Add, thread, first as u64);
        let exists = l.b.with_bits(BinaryOp::Lt, primitive, count as u64);
        l.b.begin_if(exists);
        let source = l.b.access(indices, primitive);
        let source = l.b.load(source);
        let start = l.b.with_bits(BinaryOp::Mul, primitive, corners as u64);
        for corner in 0..corners {
            let at = l.b.with_bits(BinaryOp::Add, start, corner as u64);
            let index = l.b.extract(source, corner);
            let target = l.b.access(flat, at);
            let index = l.b.convert(index, Scalar::U32);
            l.b.store(target, index);
        }
        l.b.end();
    }
}

fn group_barrier(l: &mut Lowerer) {
    let barrier =
        ir::Barrier { syncs: true, scope: ir::Scope::Group, resources: false, group_shared: true };
    l.b.effect(Op::Barrier(barrier), TypeId::VOID, &[]);
}

pub fn set_mesh_output_counts(l: &mut Lowerer, vertices: Value, primitives: Value) {
    if l.stage != Stage::Mesh {
        l.b.need(Need::Error("`SetMeshOutputCounts` is only for mesh shaders".into()));
    } else if uses_nv(l.b.cx.options) {
        let count =
            builtin::variable(l, BuiltIn::PrimitiveCountNV, StorageClass::Output, TypeId::UINT);
        l.b.store(count, primitives);
    } else {
        check_count(l, vertices, Mode::OutputVertices, "vertices");
        check_count(l, primitives, Mode::OutputPrimitivesEXT, "primitives");
        l.b.effect(Op::Stage(ir::StageOp::SetMeshOutputs), TypeId::VOID, &[vertices, primitives]);
    }
}

/// SPIR-V forbids a constant count above the declared one.
fn check_count(l: &mut Lowerer, count: Value, mode: Mode, what: &str) {
    let declared = l.entry.needs.iter().find_map(|need| match need {
        Need::Mode(kind, operands) if *kind == mode as u32 => operands.first().copied(),
        _ => None,
    });
    let Some(most) = declared else { return };
    let is_known = l.b.is_constant(count);
    let exceeds = l.b.with_bits(BinaryOp::Gt, count, most as u64);
    let is_wrong = l.b.binary(BinaryOp::And, is_known, exceeds);
    l.b.begin_if(is_wrong);
    l.b.fail(TypeId::VOID, format!("the shader declares only {most} {what}"));
    l.b.end();
}

/// The counts are read after the call's barrier, as in DXC, so one thread may have written them.
pub fn dispatch_mesh(l: &mut Lowerer, counts: [ExprId; 3], data: ExprId) {
    if l.stage != Stage::Amplification {
        return l.b.need(Need::Error("`DispatchMesh` is only for amplification shaders".into()));
    }
    let loc = l.b.loc;
    let place = l.place(data);
    l.b.loc = loc;
    let shared = match place {
        Place::Pointer(pointer) if matches!(l.b.module.op(pointer), Op::Global(_)) => Some(pointer),
        _ => None,
    };
    group_barrier(l);
    let groups = counts.map(|count| l.value(count));
    l.b.loc = loc;
    if uses_nv(l.b.cx.options) {
        return dispatch_nv(l, groups, shared);
    }
    let pointer = match (l.entry.payload, shared) {
        // The variable itself can be the payload, which saves a copy. In a library, other stages
        // may use it too.
        (None, Some(shared)) if !l.b.cx.options.library => {
            global_mut(l, shared).class = StorageClass::TaskPayloadWorkgroupEXT;
            shared
        }
        (Some(known), _) => known,
        (None, _) => payload(l, Name::EMPTY, l.hir.expr(data).ty, StorageClass::Output),
    };
    l.entry.payload = Some(pointer);
    if shared != Some(pointer) {
        copy_payload(l, &place, pointer);
        group_barrier(l);
    }
    l.b.terminate(ir::Terminator::DispatchMesh, &[groups[0], groups[1], groups[2], pointer]);
}

fn dispatch_nv(l: &mut Lowerer, groups: [Value; 3], shared: Option<Value>) {
    let Some(shared) = shared else {
        return l.b.need(Need::Error("the payload must be a `groupshared` variable".into()));
    };
    let known = l.entry.payload;
    let pointer =
        known.unwrap_or_else(|| payload(l, Name::EMPTY, l.b.ty(shared), StorageClass::Output));
    l.entry.payload = Some(pointer);
    copy_payload(l, &Place::Pointer(shared), pointer);
    let count = builtin::variable(l, BuiltIn::TaskCountNV, StorageClass::Output, TypeId::UINT);
    let plane = l.b.mul(groups[0], groups[1]);
    let total = l.b.mul(plane, groups[2]);
    l.b.store(count, total);
}

/// The group has one payload, so its first thread's counts.
fn copy_payload(l: &mut Lowerer, source: &Place, target: Value) {
    let thread = builtin::builtin_input(l, BuiltIn::LocalInvocationIndex, TypeId::UINT);
    let thread = l.b.load(thread);
    let is_first = l.b.with_bits(BinaryOp::Eq, thread, 0);
    l.b.begin_if(is_first);
    let value = l.load(source);
    if l.b.ty(value) == l.b.ty(target) {
        l.b.store(target, value);
    } else {
        l.b.need(Need::Error("an amplification shader has only one type of payload".into()));
    }
    l.b.end();
}
