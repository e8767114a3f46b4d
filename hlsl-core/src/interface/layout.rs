//! Turns the compiler's types into the model's, which carry their layouts.

use super::about::{about, about_type};
use super::initial;
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::Program;
use crate::model::{self, Interface};
use crate::types::layout::Rule;
use crate::types::{EnumId, Field, Object, ObjectKind, Scalar, Type, TypeId, Types};

pub fn scalar(scalar: Scalar) -> model::Scalar {
    match scalar.machine() {
        Scalar::Bool => model::Scalar::Bool,
        Scalar::I16 => model::Scalar::I16,
        Scalar::U16 => model::Scalar::U16,
        Scalar::I32 => model::Scalar::I32,
        Scalar::U32 => model::Scalar::U32,
        Scalar::I64 => model::Scalar::I64,
        Scalar::U64 => model::Scalar::U64,
        Scalar::F16 => model::Scalar::F16,
        Scalar::F64 => model::Scalar::F64,
        _ => model::Scalar::F32,
    }
}

fn lanes(ty: TypeId) -> model::Type {
    match ty.components() {
        1 => model::Type::Scalar(scalar(ty.element())),
        count => model::Type::Vector(scalar(ty.element()), count),
    }
}

/// The type of a stage variable, with no gaps.
pub fn packed_type(types: &Types, ty: TypeId) -> model::Type {
    let ty = types.machine(ty);
    let stride = types.layout(ty, Rule::Scalar, true).stride;
    match types.get(ty) {
        Type::Array(element, count) => {
            let element = Box::new(packed_type(types, element));
            model::Type::Array { element, count: Some(count), stride }
        }
        Type::Matrix(element, rows, columns) => {
            model::Type::Matrix { scalar: scalar(element), rows, columns, row_major: true, stride }
        }
        _ if ty.is_numeric() => lanes(ty),
        _ => model::Type::default(),
    }
}

/// Whether two types, perhaps of two programs, are declared alike.
pub fn is_same_type(types: &Types, a: TypeId, b: TypeId) -> bool {
    match (types.get(a), types.get(b)) {
        _ if a == b => true,
        (Type::Array(a, m), Type::Array(b, n)) => m == n && is_same_type(types, a, b),
        (Type::Enum(a), Type::Enum(b)) => {
            types.enumeration(a).scalar == types.enumeration(b).scalar
        }
        // A pointer can point to its own struct, and is only an address.
        (Type::Object(a), Type::Object(b)) => {
            Object { element: b.element, ..a } == b
                && (a.kind == ObjectKind::BufferPointer
                    || is_same_type(types, a.element, b.element))
        }
        (Type::Struct(a), Type::Struct(b)) => {
            let a = &types.record(a).fields;
            let b = &types.record(b).fields;
            let same = |(a, b): (&Field, &Field)| {
                (a.name, a.row_major, a.offset) == (b.name, b.row_major, b.offset)
                    && is_same_type(types, a.ty, b.ty)
            };
            a.len() == b.len() && a.iter().zip(b).all(same)
        }
        _ => false,
    }
}

/// Collects the structs and enums of an interface. Equal ones are listed once.
pub struct Collector<'a, 'o> {
    pub cx: &'a Context<'o>,
    pub programs: &'a [Program],
    pub interface: Interface,
    /// The pointers that have been met, in the order of `Interface::pointees`.
    pub pointers: Vec<(String, Object)>,
    /// Every matrix is stored by rows, whatever it says.
    pub rows_first: bool,
    /// The uniforms whose initialisers are no constants.
    pub unknown_initializers: Vec<(Name, Loc)>,
    structs: FastMap<(TypeId, Rule, bool), usize>,
    namesakes: FastMap<Name, Vec<usize>>,
    enums: FastMap<EnumId, usize>,
    /// By their own name and their first variant's.
    similar_enums: FastMap<(Name, Option<Name>), Vec<usize>>,
}

impl<'a, 'o> Collector<'a, 'o> {
    pub fn new(cx: &'a Context<'o>, programs: &'a [Program]) -> Self {
        Collector {
            cx,
            programs,
            interface: Interface::default(),
            pointers: Vec::new(),
            rows_first: false,
            unknown_initializers: Vec::new(),
            structs: FastMap::default(),
            namesakes: FastMap::default(),
            enums: FastMap::default(),
            similar_enums: FastMap::default(),
        }
    }

    /// A type as HLSL spells it, with the order of a matrix unless that is the default.
    pub fn spelling(&self, ty: TypeId, row_major: bool) -> String {
        let name = self.cx.type_name(ty);
        let is_by_rows = row_major && self.cx.types.innermost(ty).is_matrix();
        if is_by_rows { format!("row_major {name}") } else { name }
    }

    pub fn text(&self, name: Name) -> String {
        self.cx.names.text(name).to_owned()
    }

    pub fn ty(&mut self, ty: TypeId, rule: Rule, row_major: bool) -> model::Type {
        let types = &self.cx.types;
        let stride = || types.layout(ty, rule, row_major).stride;
        match types.get(ty) {
            Type::Matrix(element, rows, columns)
                if types.is_strided_matrix(ty, rule, row_major) =>
            {
                let scalar = scalar(element);
                model::Type::Matrix { scalar, rows, columns, row_major, stride: stride() }
            }
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) => lanes(ty),
            Type::Array(element, count) => model::Type::Array {
                element: Box::new(self.ty(element, rule, row_major)),
                count: (count != 0).then_some(count),
                stride: stride(),
            },
            Type::Struct(_) => model::Type::Struct(self.record(ty, rule)),
            Type::Enum(id) => model::Type::Enum(self.enumeration(id)),
            Type::Object(pointer) => self.pointer(pointer),
            // Inline SPIR-V gives only a size.
            _ => model::Type::Array {
                element: Box::new(model::Type::Scalar(model::Scalar::U32)),
                count: Some(types.layout(ty, rule, row_major).size / 4),
                stride: 4,
            },
        }
    }

    /// An index into `Interface::structs`.
    pub fn record(&mut self, ty: TypeId, rule: Rule) -> usize {
        if let Some(&known) = self.structs.get(&(ty, rule, self.rows_first)) {
            return known;
        }
        let types = &self.cx.types;
        let (name, loc) = match types.get(ty) {
            Type::Struct(id) => (types.record(id).name, types.record(id).loc),
            _ => (Name::EMPTY, Loc::NONE),
        };
        let fields = types.fields(ty).iter().zip(types.offsets(ty, rule));
        let mut members = Vec::with_capacity(fields.len());
        for (field, offset) in fields {
            members.push(self.member(field, offset, rule));
        }
        let layout = types.layout(ty, rule, false);
        let mut new = model::Struct {
            name: self.text(name),
            members,
            size: layout.size,
            align: layout.align,
            about: about_type(self.cx, loc),
        };
        // The comment at the first loose global or uniform parameter is that one's own.
        if new.name.starts_with('$') {
            new.about.doc.clear();
        }

        let all = &mut self.interface.structs;
        let namesakes = self.namesakes.get_or_default(name);
        let index =
            namesakes.iter().copied().find(|&at| all[at].has_bytes_of(&new)).unwrap_or_else(|| {
                namesakes.push(all.len());
                all.push(new);
                all.len() - 1
            });
        self.structs.insert((ty, rule, self.rows_first), index);
        index
    }

    fn member(&mut self, field: &Field, offset: u32, rule: Rule) -> model::Member {
        let named_bits = field.bit_fields.iter().filter(|bits| bits.name != Name::EMPTY);
        let describe = |bits: &crate::types::BitField| model::BitField {
            name: self.text(bits.name),
            ty: self.ty(bits.ty, rule, false),
            offset: bits.offset as u32,
            width: bits.width as u32,
        };
        let bit_fields = named_bits.map(describe).collect_vec();
        let mut member = model::Member {
            name: match bit_fields.first() {
                _ if field.is_base => self.cx.type_name(field.ty),
                Some(first) => first.name.clone(),
                None => self.text(field.name),
            },
            ty: self.ty(field.ty, rule, field.row_major || self.rows_first),
            offset,
            size: self.cx.types.layout(field.ty, rule, field.row_major).size,
            is_base: field.is_base,
            bit_fields,
            initial: None,
            about: about(self.cx, field.loc, self.spelling(field.ty, field.row_major)),
        };
        let key = (field.name, field.loc);
        if let Some(value) = self.programs.iter().find_map(|it| it.initializers.get(&key)) {
            let bytes = |scalars| initial::bytes(&self.interface, &member, scalars);
            member.initial = value.as_deref().and_then(bytes);
            self.unknown_initializers.extend(member.initial.is_none().then_some(key));
        }
        member
    }

    /// An index into `Interface::enums`.
    pub fn enumeration(&mut self, id: EnumId) -> usize {
        if let Some(&known) = self.enums.get(&id) {
            return known;
        }
        let declared = self.cx.types.enumeration(id);
        let new = model::Enum {
            name: self.text(declared.name),
            scalar: scalar(declared.scalar),
            variants: declared.variants.iter().map(|it| (self.text(it.0), it.1)).collect_vec(),
            about: about_type(self.cx, declared.loc),
        };
        let all = &mut self.interface.enums;
        let key = (declared.name, declared.variants.first().map(|variant| variant.0));
        let similar = self.similar_enums.get_or_default(key);
        let index = similar.iter().copied().find(|&at| all[at] == new).unwrap_or_else(|| {
            similar.push(all.len());
            all.push(new);
            all.len() - 1
        });
        self.enums.insert(id, index);
        index
    }
}
