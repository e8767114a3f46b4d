//! Flattens parameters and results into elements: the scalars, vectors, matrices and arrays that
//! each have one semantic.

use super::link::Exports;
use super::port::Port;
use super::semantic::Meaning;
use super::{error, warn};
use crate::base::hash::FastSet;
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::options::Stage;
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::{Annotations, Attribute};
use crate::interface::{about, about_type, packed_type};
use crate::lower::Lowerer;
use crate::model;
use crate::types::{Type, TypeId, Types};

/// The most locations that a stage's inputs, or its outputs, may have.
pub const LOCATIONS: u32 = 4096;
const ROWS: u64 = LOCATIONS as u64;

const LOCATION: u32 = spirv::Decoration::Location as u32;

/// What there is one of for each value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Invocation,
    /// A vertex or control point, of so many.
    Vertex(u32),
    /// A mesh shader's primitive, of so many.
    Primitive(u32),
    Patch,
    /// A vertex of this stream of a geometry shader.
    Stream(u32),
}

impl Role {
    /// The length of the array that a variable of this role is.
    pub fn count(self) -> Option<u32> {
        match self {
            Role::Vertex(count) | Role::Primitive(count) => Some(count),
            _ => None,
        }
    }
}

/// A member inherits these from the struct or parameter that holds it.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub flat: bool,
    pub no_perspective: bool,
    pub centroid: bool,
    pub sample: bool,
    pub precise: bool,
}

/// A semantic. An element without one takes its own name, so that stages can still be linked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// In upper case, without the index.
    pub name: Name,
    pub index: u32,
}

pub struct Element<'a> {
    pub name: Name,
    /// The parameter that it is part of.
    pub parameter: Declarator<'a>,
    /// The type that its locations hold.
    pub ty: TypeId,
    /// Whether it is a vertex input of column-major matrices.
    is_column_major: bool,
    /// Whether its locations hold columns, so that `ty` is the transpose of the shader's type.
    pub is_transposed: bool,
    pub loc: Loc,
    pub role: Role,
    pub key: Key,
    /// As written, with its index; empty if it has none.
    pub semantic: String,
    pub annotations: Option<&'a Annotations>,
    pub qualifiers: Qualifiers,
    /// Whether it, or a declaration around it, has a `[[vk::location]]`.
    pub is_placed: bool,
    /// Until locations are assigned, only the first element of such a declaration has one.
    pub location: Option<u32>,
    /// Where in its locations inline SPIR-V or `-pack-optimized` puts it.
    pub component: u32,
    pub meaning: Meaning,
    pub port: Port,
}

impl Element<'_> {
    pub fn attribute<T>(&self, pick: fn(&Attribute) -> Option<T>) -> Option<(T, Loc)> {
        let attributes = &self.annotations?.attributes;
        attributes.iter().find_map(|(attribute, loc)| Some((pick(attribute)?, *loc)))
    }

    /// The operand of a decoration that inline SPIR-V gives it.
    pub fn decoration(&self, wanted: spirv::Decoration) -> Option<u32> {
        self.annotations?.attributes.iter().find_map(|(attribute, _)| match attribute {
            Attribute::ExtDecorate(kind, words) if *kind == wanted as u32 => words.first().copied(),
            _ => None,
        })
    }

    /// What a message calls it.
    pub fn label(&self, cx: &Context) -> String {
        match cx.names.text(self.name) {
            _ if !self.semantic.is_empty() => format!("`{}`", self.semantic),
            "" => "the result".to_owned(),
            name => format!("`{name}`"),
        }
    }
}

/// How a value is made of elements.
#[derive(Clone)]
pub enum Node {
    /// An index into `Signature::elements`.
    Element(usize),
    Parts(TypeId, Vec<Node>),
}

/// A parameter, a result or a member.
#[derive(Clone, Copy)]
pub struct Declarator<'a> {
    pub name: Name,
    pub ty: TypeId,
    pub loc: Loc,
    pub annotations: Option<&'a Annotations>,
    pub row_major: bool,
}

/// All the inputs, or all the outputs, of an entry point.
pub struct Signature<'a> {
    pub is_output: bool,
    pub elements: Vec<Element<'a>>,
    pub exports: Exports,
    taken: FastSet<(Key, u32)>,
    rows: u64,
}

/// What the elements of one parameter take from the declarations around them.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    parameter: Declarator<'a>,
    role: Role,
    qualifiers: Qualifiers,
    is_placed: bool,
    /// Whether this is within an element other than the first of an array of structs.
    repeated: bool,
}

/// The semantic of an enclosing declaration, which numbers the elements within it, and its location
/// until an element takes that.
#[derive(Default)]
struct Numbering {
    semantic: Option<(Name, Key, Loc)>,
    location: Option<u32>,
}

impl<'a> Signature<'a> {
    pub fn new(stage: Stage, is_output: bool) -> Self {
        let elements = Vec::new();
        let taken = FastSet::default();
        Signature { is_output, elements, exports: Exports::new(stage), taken, rows: 0 }
    }

    pub fn direction(&self) -> &'static str {
        if self.is_output { "output" } else { "input" }
    }

    pub fn add(&mut self, l: &mut Lowerer<'a, '_>, parameter: Declarator<'a>, role: Role) -> Node {
        let qualifiers = Qualifiers::default();
        let inherited =
            Inherited { parameter, role, qualifiers, is_placed: false, repeated: false };
        self.declarator(l, parameter, inherited, &mut Numbering::default())
    }

    fn declarator(
        &mut self,
        l: &mut Lowerer<'a, '_>,
        declarator: Declarator<'a>,
        mut inherited: Inherited<'a>,
        outer: &mut Numbering,
    ) -> Node {
        let Some(annotations) = declarator.annotations else {
            return self.value(l, declarator, inherited, outer);
        };
        let mut location = None;
        let types = &l.b.cx.types;
        let is_struct = matches!(types.get(types.innermost(declarator.ty)), Type::Struct(_));
        for (attribute, loc) in &annotations.attributes {
            let qualifiers = &mut inherited.qualifiers;
            match *attribute {
                Attribute::NoInterpolation => qualifiers.flat = true,
                Attribute::NoPerspective => qualifiers.no_perspective = true,
                Attribute::Centroid => qualifiers.centroid = true,
                Attribute::Sample => qualifiers.sample = true,
                Attribute::Precise => qualifiers.precise = true,
                Attribute::Builtin(_) | Attribute::Index(_) if is_struct => {
                    error(l, *loc, "this attribute belongs on a member, not on a whole struct")
                }
                Attribute::Location(number) => location = Some(number),
                Attribute::ExtDecorate(LOCATION, ref words) => location = words.first().copied(),
                _ => {}
            }
        }
        inherited.is_placed |= location.is_some();
        // An enclosing semantic overrides those within, but the innermost location counts.
        let own = annotations.semantic.map(|it| (it.text, parse_key(l.b.cx, it.text), it.loc));
        let mut numbering =
            Numbering { semantic: outer.semantic.or(own), location: location.or(outer.location) };
        let node = self.value(l, declarator, inherited, &mut numbering);
        outer.semantic = outer.semantic.and(numbering.semantic);
        outer.location = outer.location.and(numbering.location);
        node
    }

    fn value(
        &mut self,
        l: &mut Lowerer<'a, '_>,
        declarator: Declarator<'a>,
        inherited: Inherited<'a>,
        numbering: &mut Numbering,
    ) -> Node {
        let types = &l.b.cx.types;
        let ty = declarator.ty;
        let is_plain = !matches!(types.get(types.innermost(ty)), Type::Struct(_));
        let mut parts = Vec::new();
        match types.get(ty) {
            _ if self.rows > ROWS => {}
            Type::Array(_, 0) => error(l, declarator.loc, "a stage variable must have a size"),
            _ if is_plain => return self.element(l, declarator, inherited, numbering),
            Type::Array(element, length) => {
                for index in 0..length {
                    let repeated = inherited.repeated || index > 0;
                    let element = Declarator { ty: element, ..declarator };
                    parts.push(self.value(
                        l,
                        element,
                        Inherited { repeated, ..inherited },
                        numbering,
                    ));
                    if !self.count_rows(l, 1, declarator.loc) {
                        break;
                    }
                }
            }
            Type::Struct(id) => {
                for index in 0..types.part_count(ty) {
                    let field = &l.b.cx.types.fields(ty)[index as usize];
                    let annotations = l.hir.field_annotations.get(&(id, index));
                    let member = Declarator {
                        name: field.name,
                        ty: field.ty,
                        loc: field.loc,
                        annotations,
                        row_major: field.row_major,
                    };
                    parts.push(self.declarator(l, member, inherited, numbering));
                }
                self.count_rows(l, parts.is_empty() as u64, declarator.loc);
            }
            _ => {}
        }
        Node::Parts(ty, parts)
    }

    /// Returns whether the signature is still within its limit.
    fn count_rows(&mut self, l: &mut Lowerer, rows: u64, loc: Loc) -> bool {
        let before = self.rows;
        self.rows = before.saturating_add(rows);
        if before <= ROWS && self.rows > ROWS {
            let direction = self.direction();
            error(l, loc, format!("the {direction}s take more locations than the limit of {ROWS}"));
        }
        self.rows <= ROWS
    }

    fn element(
        &mut self,
        l: &mut Lowerer<'a, '_>,
        Declarator { name, ty, loc, annotations, row_major }: Declarator<'a>,
        inherited: Inherited<'a>,
        numbering: &mut Numbering,
    ) -> Node {
        let types = &mut l.b.cx.types;
        let is_matrix = types.machine(types.innermost(ty)).is_matrix();
        let is_column_major =
            l.stage == Stage::Vertex && !self.is_output && is_matrix && !row_major;
        let is_transposed = is_column_major && l.b.cx.options.ordered_vertex_matrices;
        let ty = if is_transposed { transposed(types, ty) } else { ty };
        let types = &l.b.cx.types;
        let (rows, row) = rows_of(types, ty);
        if !row.is_numeric() && !matches!(types.get(row), Type::Spirv(_)) {
            let ty = l.b.cx.type_name(ty);
            let direction = self.direction();
            error(l, loc, format!("a `{ty}` cannot be a stage {direction}"));
        } else if self.count_rows(l, rows as u64, loc) {
            let (key, semantic) = self.take_semantic(l, name, rows, inherited, numbering);
            self.elements.push(Element {
                name,
                parameter: inherited.parameter,
                ty: l.b.machine(ty),
                is_column_major,
                is_transposed,
                loc,
                role: inherited.role,
                key,
                semantic,
                annotations,
                qualifiers: inherited.qualifiers,
                is_placed: inherited.is_placed,
                location: numbering.location.take(),
                component: 0,
                meaning: Meaning::User,
                port: Port::Absent,
            });
            return Node::Element(self.elements.len() - 1);
        }
        Node::Parts(ty, Vec::new())
    }

    fn take_semantic(
        &mut self,
        l: &mut Lowerer,
        name: Name,
        rows: u32,
        inherited: Inherited,
        numbering: &mut Numbering,
    ) -> (Key, String) {
        let scope = match inherited.role {
            Role::Stream(stream) => stream + 2,
            role => (role == Role::Patch) as u32,
        };
        let mut key = numbering.semantic.map_or_else(|| parse_key(l.b.cx, name), |it| it.1);
        while inherited.repeated && self.taken.contains(&(key, scope)) {
            key.index = key.index.wrapping_add(1);
        }
        let is_new = self.taken.insert((key, scope));
        let Some((written, next, loc)) = &mut numbering.semantic else {
            return (key, String::new());
        };
        next.index = key.index.saturating_add(rows);
        let written = l.b.cx.names.text(*written);
        let (stem, index) = split_index(written);
        let text =
            if index == key.index { written.to_owned() } else { format!("{stem}{}", key.index) };
        // A hull shader and its patch constant function each name their system values.
        if !is_new && (self.is_output || l.stage != Stage::Hull) {
            warn(l, *loc, format!("the {} semantic `{text}` is used twice", self.direction()));
        }
        (key, text)
    }

    /// The elements that have locations, as a host sees them.
    pub fn describe(&self, cx: &Context) -> Vec<model::StageVariable> {
        let describe = |element: &Element| {
            let parameter = element.parameter;
            let record = match cx.types.get(parameter.ty) {
                Type::Struct(id) => Some(cx.types.record(id)),
                _ => None,
            };
            let mut ty = packed_type(&cx.types, element.ty);
            if element.is_transposed {
                store_by_columns(&mut ty);
            }
            Some(model::StageVariable {
                location: element.location?,
                name: cx.names.text(element.name).to_owned(),
                parameter: cx.names.text(parameter.name).to_owned(),
                parameter_struct: record.map(|_| cx.type_name(parameter.ty)),
                semantic: element.semantic.clone(),
                ty,
                ignores_order: element.is_column_major && !element.is_transposed,
                about: about(cx, element.loc, String::new()),
                about_struct: record.map(|it| about_type(cx, it.loc)).unwrap_or_default(),
            })
        };
        self.elements.iter().filter_map(describe).collect_vec()
    }
}

/// A matrix, or an array of them, with rows and columns exchanged.
pub fn transposed(types: &mut Types, ty: TypeId) -> TypeId {
    match types.get(ty) {
        Type::Array(element, length) => {
            let element = transposed(types, element);
            types.array(element, length)
        }
        _ => TypeId::matrix(ty.element(), ty.columns(), ty.rows()),
    }
}

/// Turns the description of a transpose's rows into that of the matrix's columns.
fn store_by_columns(ty: &mut model::Type) {
    match ty {
        model::Type::Array { element, .. } => store_by_columns(element),
        model::Type::Matrix { rows, columns, row_major, .. } => {
            std::mem::swap(rows, columns);
            *row_major = false;
        }
        _ => {}
    }
}

fn split_index(semantic: &str) -> (&str, u32) {
    let stem = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem, semantic[stem.len()..].parse().unwrap_or(0))
}

fn parse_key(cx: &mut Context, semantic: Name) -> Key {
    let (stem, index) = split_index(cx.names.text(semantic));
    let upper = stem.to_ascii_uppercase();
    Key { name: cx.names.intern(&upper), index }
}

/// How many scalars or vectors a type is made of, and their machine type.
pub fn rows_of(types: &Types, ty: TypeId) -> (u32, TypeId) {
    let ty = types.machine(ty);
    if !ty.is_matrix() && !matches!(types.get(ty), Type::Array(..)) {
        return (1, ty);
    }
    let (rows, row) = rows_of(types, types.part(ty, 0));
    (rows.saturating_mul(types.part_count(ty)), row)
}

/// A location holds sixteen bytes.
pub fn locations_of(types: &Types, ty: TypeId) -> u32 {
    let (rows, row) = rows_of(types, ty);
    let is_wide = row.is_numeric() && row.element().bits() * row.columns() > 128;
    rows.saturating_mul(1 + is_wide as u32)
}
