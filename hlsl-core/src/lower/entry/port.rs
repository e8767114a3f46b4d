//! Reads and writes a signature's elements, converting between HLSL's types and the variables'.
//!
//! `vertex` is the index into those variables that are arrays of vertices or primitives.

use spirv::BuiltIn;

use super::builtin::builtin_input;
use super::semantic::Meaning;
use super::signature::{Element, Node, Signature, transposed};
use crate::base::lists::CollectVec;
use crate::ir::{Need, Value};
use crate::lower::Lowerer;
use crate::lower::builtin::transpose;
use crate::target::Rewrite;
use crate::types::TypeId;
use crate::types::eval::BinaryOp;

/// Where an element lies.
pub enum Port {
    /// It reads as zero, and what is written is dropped.
    Absent,
    Variable {
        pointer: Value,
        arrayed: bool,
    },
    /// A render target with four channels, of which the shader gives fewer. It is only written, and
    /// the rest are those of opaque black.
    WholeTarget(Value),
    /// One for each element of an array or row of a matrix.
    Rows(Vec<Port>),
    /// Its scalars lie in an array of floats, from `start` on.
    Floats {
        pointer: Value,
        arrayed: bool,
        start: u32,
    },
    /// An output that is written twice.
    Both(Box<[Port; 2]>),
}

impl Signature<'_> {
    pub fn read(&self, l: &mut Lowerer, node: &Node, vertex: Value) -> Value {
        match node {
            Node::Element(at) => {
                let element = &self.elements[*at];
                let value = read_element(l, element, vertex);
                if element.is_transposed { transpose_each(l, value) } else { value }
            }
            Node::Parts(ty, parts) => {
                let parts = parts.iter().map(|it| self.read(l, it, vertex)).collect_vec();
                l.b.construct(*ty, &parts)
            }
        }
    }

    /// Reads an array with one `node` for each vertex.
    pub fn read_all(&self, l: &mut Lowerer, node: &Node, array: TypeId) -> Value {
        let count = l.b.cx.types.part_count(l.b.machine(array));
        let read = |vertex| {
            let vertex = l.b.uint(vertex);
            self.read(l, node, vertex)
        };
        let vertices = (0..count).map(read).collect_vec();
        l.b.construct(array, &vertices)
    }

    pub fn write(&self, l: &mut Lowerer, node: &Node, vertex: Value, mut value: Value) {
        match node {
            Node::Element(at) => {
                let element = &self.elements[*at];
                l.b.loc = element.loc;
                if element.qualifiers.precise {
                    value = l.b.precise(value);
                }
                element.port.write(l, vertex, value);
            }
            Node::Parts(_, parts) => {
                for (index, part) in (0..).zip(parts) {
                    let value = l.b.extract(value, index);
                    self.write(l, part, vertex, value);
                }
            }
        }
    }

    /// A pointer through which the shader itself writes the outputs.
    pub fn pointer(&self, l: &mut Lowerer, node: &Node, vertex: Value) -> Value {
        match node {
            Node::Element(at) => self.elements[*at].port.pointer(l, self.elements[*at].ty, vertex),
            Node::Parts(ty, parts) => {
                let parts = parts.iter().map(|it| self.pointer(l, it, vertex)).collect_vec();
                l.b.scattered(*ty, &parts)
            }
        }
    }
}

fn read_element(l: &mut Lowerer, element: &Element, vertex: Value) -> Value {
    l.b.loc = element.loc;
    let options = l.b.cx.options;
    let value = match (element.meaning, &element.port) {
        (Meaning::Nothing, _) => {
            let message = format!("nothing provides the input {}", element.label(l.b.cx));
            let zero = l.b.zero(element.ty);
            return l.b.needing(zero, Need::Error(message));
        }
        (Meaning::BuiltIn(BuiltIn::HelperInvocation), &Port::Variable { pointer, .. }) => {
            l.b.load_volatile(pointer)
        }
        (Meaning::BuiltIn(BuiltIn::FragCoord), &Port::Variable { pointer, .. })
            if options.dx_position_w || l.b.cx.target.rewrites(Rewrite::DirectXPositionW) =>
        {
            let position = l.b.load(pointer);
            let one = l.b.number(TypeId::FLOAT, 1.0);
            let reciprocal = l.b.extract(position, 3);
            let w = l.b.binary(BinaryOp::Div, one, reciprocal);
            l.b.insert(position, 3, w)
        }
        (Meaning::BuiltIn(BuiltIn::InstanceIndex), &Port::Variable { pointer, .. })
            if options.nonzero_base_instance =>
        {
            counted_from(l, pointer, BuiltIn::BaseInstance)
        }
        (Meaning::BuiltIn(BuiltIn::VertexIndex), &Port::Variable { pointer, .. })
            if options.nonzero_base_vertex =>
        {
            counted_from(l, pointer, BuiltIn::BaseVertex)
        }
        (Meaning::LegacyFace, &Port::Variable { pointer, .. }) => {
            let is_front = l.b.load(pointer);
            let front = l.b.number(TypeId::FLOAT, 1.0);
            let back = l.b.number(TypeId::FLOAT, -1.0);
            l.b.select(is_front, front, back)
        }
        (_, port) => port.read(l, element.ty, vertex),
    };
    adapt(l, value, element.ty)
}

/// Transposes a matrix, or each in an array.
fn transpose_each(l: &mut Lowerer, value: Value) -> Value {
    let ty = l.b.ty(value);
    if ty.is_matrix() {
        return transpose(&mut l.b, value);
    }
    let parts = l.b.parts(value).into_iter().map(|it| transpose_each(l, it)).collect_vec();
    let ty = transposed(&mut l.b.cx.types, ty);
    l.b.construct(ty, &parts)
}

fn counted_from(l: &mut Lowerer, index: Value, base: BuiltIn) -> Value {
    let base = builtin_input(l, base, TypeId::UINT);
    let index = l.b.load(index);
    let base = l.b.load(base);
    l.b.sub(index, base)
}

/// Converts scalar by scalar, dropping what is left over and filling up with zeros.
pub fn adapt(l: &mut Lowerer, value: Value, ty: TypeId) -> Value {
    let from = l.b.ty(value);
    if from == ty {
        return value;
    }
    if from.is_vector() && ty.is_vector() && ty.columns() <= from.columns() {
        let narrow = l.b.truncate(value, ty.columns());
        return l.b.convert(narrow, ty.element());
    }
    let mut scalars = Vec::new();
    l.flatten(value, from, &mut scalars);
    l.assemble(ty, &mut scalars.into_iter())
}

fn select(l: &mut Lowerer, pointer: Value, arrayed: bool, vertex: Value) -> Value {
    if arrayed { l.b.access(pointer, vertex) } else { pointer }
}

impl Port {
    fn read(&self, l: &mut Lowerer, ty: TypeId, vertex: Value) -> Value {
        match *self {
            Port::Absent | Port::WholeTarget(_) => l.b.zero(ty),
            Port::Variable { pointer, arrayed } => {
                let pointer = select(l, pointer, arrayed, vertex);
                let value = l.b.load(pointer);
                adapt(l, value, ty)
            }
            Port::Rows(ref rows) => {
                let row = l.b.cx.types.part(ty, 0);
                let rows = rows.iter().map(|it| it.read(l, row, vertex)).collect_vec();
                l.b.construct(ty, &rows)
            }
            Port::Floats { pointer, arrayed, start } => {
                let array = select(l, pointer, arrayed, vertex);
                let count = l.b.cx.types.scalar_count(ty);
                let load = |at| {
                    let pointer = l.b.field(array, at);
                    l.b.load(pointer)
                };
                let scalars = (start..start + count as u32).map(load).collect_vec();
                l.assemble(ty, &mut scalars.into_iter())
            }
            Port::Both(ref both) => both[0].read(l, ty, vertex),
        }
    }

    fn write(&self, l: &mut Lowerer, vertex: Value, value: Value) {
        match *self {
            Port::Absent => {}
            Port::WholeTarget(pointer) => {
                let ty = l.b.ty(pointer);
                let colour = adapt(l, value, ty);
                let opaque = l.b.number(TypeId::scalar(ty.element()), 1.0);
                let whole = l.b.insert(colour, 3, opaque);
                l.b.store(pointer, whole);
            }
            Port::Variable { pointer, arrayed } => {
                let pointer = select(l, pointer, arrayed, vertex);
                let value = adapt(l, value, l.b.ty(pointer));
                l.b.store(pointer, value);
            }
            Port::Rows(ref rows) => {
                for (index, row) in (0..).zip(rows) {
                    let value = l.b.extract(value, index);
                    row.write(l, vertex, value);
                }
            }
            Port::Floats { pointer, arrayed, start } => {
                let array = select(l, pointer, arrayed, vertex);
                let mut scalars = Vec::new();
                l.flatten(value, l.b.ty(value), &mut scalars);
                for (at, scalar) in (start..).zip(scalars) {
                    let pointer = l.b.field(array, at);
                    let scalar = adapt(l, scalar, TypeId::FLOAT);
                    l.b.store(pointer, scalar);
                }
            }
            Port::Both(ref both) => both.iter().for_each(|port| port.write(l, vertex, value)),
        }
    }

    fn pointer(&self, l: &mut Lowerer, ty: TypeId, vertex: Value) -> Value {
        match *self {
            Port::Absent | Port::WholeTarget(_) => l.b.undefined(ty),
            Port::Variable { pointer, arrayed } => {
                let pointer = select(l, pointer, arrayed, vertex);
                let types = &l.b.cx.types;
                let stored = l.b.ty(pointer);
                if stored == ty || (ty.is_scalar() && stored.is_scalar()) {
                    return pointer;
                }
                let mut scalars = Vec::new();
                let count = types.scalar_count(ty);
                scalar_pointers(l, pointer, &mut scalars);
                scalars.truncate(count as usize);
                gather(l, ty, &mut scalars.into_iter())
            }
            Port::Rows(ref rows) => {
                let row = l.b.cx.types.part(ty, 0);
                let rows = rows.iter().map(|it| it.pointer(l, row, vertex)).collect_vec();
                l.b.scattered(ty, &rows)
            }
            Port::Floats { pointer, arrayed, start } => {
                let array = select(l, pointer, arrayed, vertex);
                let mut scalars = Vec::new();
                scalar_pointers(l, array, &mut scalars);
                gather(l, ty, &mut scalars.into_iter().skip(start as usize))
            }
            Port::Both(ref both) => both[0].pointer(l, ty, vertex),
        }
    }
}

fn scalar_pointers(l: &mut Lowerer, pointer: Value, out: &mut Vec<Value>) {
    let count = l.b.cx.types.part_count(l.b.ty(pointer));
    if count == 0 {
        out.push(pointer);
    }
    for index in 0..count {
        let part = l.b.field(pointer, index);
        scalar_pointers(l, part, out);
    }
}

/// A pointer to a `ty` whose scalars lie at `scalars`.
fn gather(l: &mut Lowerer, ty: TypeId, scalars: &mut dyn Iterator<Item = Value>) -> Value {
    let count = l.b.cx.types.part_count(ty);
    let part = l.b.cx.types.part(ty, 0);
    if count == 0 {
        return scalars.next().unwrap_or_else(|| l.b.undefined(ty));
    }
    let parts = (0..count).map(|_| gather(l, part, scalars)).collect_vec();
    l.b.scattered(ty, &parts)
}
