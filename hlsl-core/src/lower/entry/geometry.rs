//! Geometry shaders.
//!
//! A stream is a function that takes a vertex and whether to emit it or to end the strip. It
//! travels through the shader as a value, and inlining leaves only the branch that each use asks
//! for.

use spirv::{Capability, ExecutionMode as Mode, ExecutionModel};

use super::signature::{Declarator, Node, Role, Signature};
use super::wrapper::{Argument, declarator, split_array};
use super::{error, warn};
use crate::base::lists::CollectVec;
use crate::builtins::Direction;
use crate::hir::{Attribute, Function, Param, Primitive};
use crate::ir::{Need, Value};
use crate::ir::{Op, StageOp};
use crate::lower::Lowerer;
use crate::types::{ObjectKind, Topology, Type, TypeId};

pub fn modes(l: &mut Lowerer, function: &Function) -> ExecutionModel {
    l.entry.capability(Capability::Geometry);
    let mut vertices = None;
    let mut instances = 1;
    for (attribute, _) in &function.annotations.attributes {
        match *attribute {
            Attribute::MaxVertexCount(count) => vertices = Some(count),
            Attribute::Instance(count) => instances = count,
            _ => {}
        }
    }
    if vertices.is_none() || instances == 0 {
        error(l, function.loc, "a geometry shader needs `[maxvertexcount(n)]` and an instance");
    }
    l.entry.mode(Mode::OutputVertices, &[vertices.unwrap_or(0).max(1)]);
    l.entry.mode(Mode::Invocations, &[instances]);
    input_mode(l, function);

    let topology = |param: &Param| match l.b.cx.types.as_object(l.hir.local(param.local).ty)?.kind {
        ObjectKind::Stream(topology) => Some(topology),
        _ => None,
    };
    let streams = l.hir.params(function).iter().filter_map(topology).collect_vec();
    if streams.len() > 1 {
        l.entry.capability(Capability::GeometryStreams);
    }
    let mode = match streams.first() {
        Some(Topology::Triangle) => Mode::OutputTriangleStrip,
        Some(Topology::Line) => Mode::OutputLineStrip,
        _ => Mode::OutputPoints,
    };
    l.entry.mode(mode, &[]);
    ExecutionModel::Geometry
}

/// The primitive that a parameter holds the vertices of: by its modifier, or else by its length.
fn primitive(l: &Lowerer, param: &Param) -> Option<Primitive> {
    let given = param.annotations.find(|attribute| match attribute {
        Attribute::Primitive(primitive) => Some(*primitive),
        _ => None,
    });
    given.or(match l.b.cx.types.get(l.b.machine(l.hir.local(param.local).ty)) {
        _ if param.direction == Direction::Out => None,
        Type::Array(_, 1) => Some(Primitive::Point),
        Type::Array(_, 2) => Some(Primitive::Line),
        Type::Array(_, 3) => Some(Primitive::Triangle),
        Type::Array(_, 4) => Some(Primitive::LineAdjacency),
        Type::Array(_, 6) => Some(Primitive::TriangleAdjacency),
        _ => None,
    })
}

fn mode_and_length(primitive: Primitive) -> (Mode, u32) {
    match primitive {
        Primitive::Point => (Mode::InputPoints, 1),
        Primitive::Line => (Mode::InputLines, 2),
        Primitive::Triangle => (Mode::Triangles, 3),
        Primitive::LineAdjacency => (Mode::InputLinesAdjacency, 4),
        Primitive::TriangleAdjacency => (Mode::InputTrianglesAdjacency, 6),
    }
}

fn input_mode(l: &mut Lowerer, function: &Function) {
    let mut first = None;
    for param in l.hir.params(function) {
        let Some(primitive) = primitive(l, param) else { continue };
        if *first.get_or_insert(primitive) != primitive {
            let loc = l.hir.local(param.local).loc;
            error(l, loc, "a geometry shader takes only one kind of primitive");
        }
    }
    if first.is_none() {
        warn(l, function.loc, "no parameter names a primitive, so the shader takes points");
    }
    l.entry.mode(mode_and_length(first.unwrap_or(Primitive::Point)).0, &[]);
}

/// A parameter that holds the input primitive's vertices.
pub fn vertices<'a>(
    l: &mut Lowerer<'a, '_>,
    inputs: &mut Signature<'a>,
    param: &'a Param,
) -> Option<Argument> {
    let wanted = mode_and_length(primitive(l, param)?).1;
    let array = declarator(l, param);
    if !matches!(l.b.cx.types.get(l.b.machine(array.ty)), Type::Array(..)) {
        return None;
    }
    let (vertex, count) = split_array(l, array);
    if count != wanted {
        // DXC lets the array be longer.
        let report = if count < wanted { error } else { warn };
        report(l, array.loc, format!("this primitive has {wanted} vertices, not {count}"));
    }
    Some(Argument::InputVertices(inputs.add(l, vertex, Role::Vertex(count))))
}

pub fn stream<'a>(
    l: &mut Lowerer<'a, '_>,
    outputs: &mut Signature<'a>,
    parameter: Declarator<'a>,
    topology: Topology,
    earlier: &[Argument],
) -> Argument {
    let number = earlier.iter().filter(|it| matches!(it, Argument::Stream(..))).count() as u32;
    let writes_points = l.entry.needs.contains(&Need::Mode(Mode::OutputPoints as u32, Vec::new()));
    if number > 3 || (number > 0 && (topology != Topology::Point || !writes_points)) {
        error(l, parameter.loc, "a geometry shader has one stream, or up to four of points");
    }
    let ty = vertex_type(l, parameter.ty);
    Argument::Stream(outputs.add(l, Declarator { ty, ..parameter }, Role::Stream(number)), number)
}

fn vertex_type(l: &Lowerer, stream: TypeId) -> TypeId {
    l.b.cx.types.as_object(stream).map_or(TypeId::VOID, |object| object.element)
}

/// The value of a stream of type `ty`.
pub fn writer(l: &mut Lowerer, outputs: &Signature, node: &Node, number: u32, ty: TypeId) -> Value {
    let has_several = l.entry.needs.contains(&Need::Capability(Capability::GeometryStreams));
    let stream = has_several.then(|| l.b.uint(number));
    let function = l.b.module.declare_function(Default::default());
    let outer = l.b.begin_function();
    let vertex = l.b.param(vertex_type(l, ty));
    let emits = l.b.param(TypeId::BOOL);
    l.b.begin_if(emits);
    outputs.write(l, node, Value::NONE, vertex);
    l.b.effect(Op::Stage(StageOp::EmitVertex), TypeId::VOID, stream.as_slice());
    l.b.begin_else();
    l.b.effect(Op::Stage(StageOp::EndPrimitive), TypeId::VOID, stream.as_slice());
    l.b.end();
    l.b.end_function(function, Value::NONE, outer);
    l.b.callee(function, ty)
}

/// `stream.Append(vertex)`
pub fn emit_vertex(l: &mut Lowerer, stream: Value, vertex: Value) {
    let emits = l.b.bool(true);
    l.b.call_value(stream, TypeId::VOID, &[vertex, emits]);
}

/// `stream.RestartStrip()`
pub fn end_primitive(l: &mut Lowerer, stream: Value) {
    let vertex = l.b.undefined(vertex_type(l, l.b.ty(stream)));
    let emits = l.b.bool(false);
    l.b.call_value(stream, TypeId::VOID, &[vertex, emits]);
}
