//! The function that Vulkan calls: it decides what each parameter is, and then makes the call.

use spirv::{BuiltIn, StorageClass};

use super::link::Link;
use super::signature::{Declarator, Node, Role, Signature};
use super::{builtin, error, geometry, hull, mesh, ray, resource, semantic, variable};
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::options::Stage;
use crate::builtins::Direction;
use crate::hir::{self, Attribute, FunctionId};
use crate::interface::Declared;
use crate::ir::Value;
use crate::lower::Lowerer;
use crate::target::Rewrite;
use crate::types::{ObjectKind, Scalar, Type, TypeId};

/// The most control points in a patch.
pub const CONTROL_POINTS: u32 = 32;
/// The most vertices or primitives that a mesh shader may declare. Vulkan promises 256.
const MESH_OUTPUTS: u32 = 1024;

pub struct Signatures<'a> {
    pub inputs: Signature<'a>,
    pub outputs: Signature<'a>,
}

/// Where an argument comes from and goes to.
#[derive(Clone)]
pub enum Argument {
    Value(Value),
    /// The shader works on this memory itself.
    Pointer(Value),
    Copied {
        input: Option<Node>,
        output: Option<Node>,
    },
    /// An array with these inputs for each vertex.
    InputVertices(Node),
    /// A hull shader's outputs, as its patch constant function reads them.
    OutputPatch(Node),
    /// A mesh shader's vertices or primitives.
    OutputArray(Node),
    /// A geometry shader's stream, with its number.
    Stream(Node, u32),
}

/// How to call an entry point or a patch constant function.
pub struct Plan {
    pub function: FunctionId,
    pub result: Option<Node>,
    pub arguments: Vec<Argument>,
}

/// Builds the wrapper's body. Returns the inputs and the outputs.
pub fn build<'a>(
    l: &mut Lowerer<'a, '_>,
    function: FunctionId,
    link: Link,
    declared: &mut Declared,
) -> (Signature<'a>, Signature<'a>) {
    let mut io = Signatures {
        inputs: Signature::new(l.stage, false),
        outputs: Signature::new(l.stage, true),
    };
    let role = match l.stage {
        Stage::Hull => Role::Vertex(hull::output_control_points(l, function)),
        _ => Role::Invocation,
    };
    let main = io.plan(l, function, role, None, declared);
    let constants = hull::patch_constant_function(l, function)
        .map(|constants| io.plan(l, constants, Role::Patch, Some(&main), declared));
    semantic::classify(l, &mut io.inputs, &mut io.outputs);
    variable::declare(l, &mut io.inputs, link);
    variable::declare(l, &mut io.outputs, link);
    if l.b.cx.reporter.error_count() == 0 {
        match l.stage {
            Stage::Hull => hull::call(l, &io, &main, constants.as_ref()),
            Stage::Mesh => mesh::call(l, &io, &main),
            _ => io.call(l, &main, Value::NONE),
        }
        write_missing_position(l);
    }
    (io.inputs, io.outputs)
}

fn write_missing_position(l: &mut Lowerer) {
    let position = BuiltIn::Position;
    let class = StorageClass::Output;
    if l.stage == Stage::Vertex
        && l.b.cx.target.rewrites(Rewrite::AlwaysPosition)
        && builtin::find(l, position, class).is_none()
    {
        let ty = TypeId::vector(Scalar::F32, 4);
        let pointer = builtin::variable(l, position, class, ty);
        let zero = l.b.zero(ty);
        l.b.store(pointer, zero);
    }
}

pub fn declarator<'a>(l: &Lowerer<'a, '_>, param: &'a hir::Param) -> Declarator<'a> {
    let hir::Local { name, ty, loc, .. } = *l.hir.local(param.local);
    Declarator { name, ty, loc, annotations: Some(&param.annotations), row_major: param.row_major }
}

/// Splits an array of vertices or primitives into one of them and their number.
pub fn split_array<'a>(l: &mut Lowerer, array: Declarator<'a>) -> (Declarator<'a>, u32) {
    let limit = if l.stage == Stage::Mesh { MESH_OUTPUTS } else { CONTROL_POINTS };
    match l.b.cx.types.get(l.b.machine(array.ty)) {
        Type::Array(ty, count @ 1..) if count <= limit => {
            return (Declarator { ty, ..array }, count);
        }
        Type::Array(_, 1..) => {
            error(l, array.loc, format!("this array is longer than the limit of {limit}"))
        }
        _ => error(l, array.loc, "this parameter must be an array with a size"),
    }
    (Declarator { ty: TypeId::FLOAT, ..array }, 1)
}

impl<'a> Signatures<'a> {
    /// `role` is that of the function's outputs. `main` is given for a patch constant function.
    fn plan(
        &mut self,
        l: &mut Lowerer<'a, '_>,
        id: FunctionId,
        role: Role,
        main: Option<&Plan>,
        declared: &mut Declared,
    ) -> Plan {
        let function = l.hir.function(id);
        let result = (function.result != TypeId::VOID).then(|| {
            let ty = function.result;
            let loc = function.loc;
            let annotations = Some(&function.annotations);
            self.outputs.add(
                l,
                Declarator { name: Name::EMPTY, ty, loc, annotations, row_major: false },
                role,
            )
        });
        let in_block = |l: &Lowerer, param: &hir::Param| {
            param.annotations.has(&Attribute::Uniform)
                && param.annotations.semantic.is_none()
                && !l.b.cx.types.has_handle(l.hir.local(param.local).ty)
        };
        let uniforms = l.hir.params(function).iter().filter(|param| in_block(l, param));
        let uniforms = uniforms.map(|param| l.hir.local(param.local)).collect_vec();
        let mut uniforms = resource::declare_parameters(l, declared, &uniforms).into_iter();

        let mut arguments: Vec<Argument> = Vec::with_capacity(l.hir.params(function).len());
        for (index, param) in l.hir.params(function).iter().enumerate() {
            let own = declarator(l, param);
            l.b.loc = own.loc;
            let object = l.b.cx.types.as_object(own.ty).map(|object| object.kind);
            let special = match (l.stage, object) {
                _ if in_block(l, param) => uniforms.next().map(Argument::Value),
                (Stage::Geometry, Some(ObjectKind::Stream(topology))) => {
                    Some(geometry::stream(l, &mut self.outputs, own, topology, &arguments))
                }
                _ if l.b.cx.types.has_handle(own.ty) => Some(Argument::Value(resource::declare(
                    l,
                    declared,
                    own.name,
                    own.ty,
                    own.loc,
                    &param.annotations,
                ))),
                (Stage::Hull | Stage::Domain, Some(kind)) => {
                    hull::patch(l, &mut self.inputs, own, kind, main)
                }
                (Stage::Geometry, _) => geometry::vertices(l, &mut self.inputs, param),
                (Stage::Mesh, _) => mesh::argument(l, &mut self.outputs, param),
                (stage, _) if stage >= Stage::RayGeneration => Some(ray::argument(l, param, index)),
                _ => None,
            };
            arguments.push(special.unwrap_or_else(|| self.copied(l, param, role)));
        }
        Plan { function: id, result, arguments }
    }

    fn copied(
        &mut self,
        l: &mut Lowerer<'a, '_>,
        param: &'a hir::Param,
        output_role: Role,
    ) -> Argument {
        let parameter = declarator(l, param);
        let direction = param.direction;
        let input_role = if l.stage == Stage::Domain { Role::Patch } else { Role::Invocation };
        Argument::Copied {
            input: (direction != Direction::Out).then(|| self.inputs.add(l, parameter, input_role)),
            output: (direction != Direction::In)
                .then(|| self.outputs.add(l, parameter, output_role)),
        }
    }

    /// `vertex` is the control point that a hull shader writes.
    pub fn call(&self, l: &mut Lowerer, plan: &Plan, vertex: Value) {
        let function = l.hir.function(plan.function);
        let mut values = Vec::with_capacity(plan.arguments.len());
        for (param, argument) in l.hir.params(function).iter().zip(&plan.arguments) {
            values.push(self.pass(l, param, argument));
        }
        l.b.loc = function.loc;
        let callee = l.function(plan.function);
        let result = l.b.call(callee, function.result, &values);
        if let Some(node) = &plan.result {
            self.outputs.write(l, node, vertex, result);
        }
        for (argument, pointer) in plan.arguments.iter().zip(values) {
            if let Argument::Copied { output: Some(node), .. } = argument {
                let value = l.b.load(pointer);
                self.outputs.write(l, node, vertex, value);
            }
        }
    }

    /// A value for an `in` parameter, and a pointer for any other.
    fn pass(&self, l: &mut Lowerer, param: &hir::Param, argument: &Argument) -> Value {
        let ty = l.hir.local(param.local).ty;
        let by_value = param.direction == Direction::In;
        let value = match argument {
            Argument::Value(value) => *value,
            Argument::Pointer(pointer) if by_value => return l.b.load(*pointer),
            Argument::Pointer(pointer) => return *pointer,
            Argument::Copied { input: Some(node), .. } => self.inputs.read(l, node, Value::NONE),
            Argument::Copied { input: None, .. } => return l.b.variable(ty),
            Argument::InputVertices(node) => self.inputs.read_all(l, node, ty),
            Argument::OutputPatch(node) => self.outputs.read_all(l, node, ty),
            Argument::OutputArray(node) => {
                let hole = l.b.hole();
                let element = self.outputs.pointer(l, node, hole);
                return l.b.indexed(ty, element);
            }
            Argument::Stream(node, number) => geometry::writer(l, &self.outputs, node, *number, ty),
        };
        if by_value {
            return value;
        }
        let pointer = l.b.variable(ty);
        l.b.store(pointer, value);
        pointer
    }
}
