//! The table of all types, and the questions that phases ask of it.

use std::cell::RefCell;

use super::id::{FIRST_INTERNED, MACHINE, SHAPES, TypeId};
use super::layout::Layout;
use super::{Enum, EnumId, Field, Object, ObjectKind, Scalar, SpirvType, Struct, StructId};
use crate::base::hash::FastMap;
use crate::base::intern::{Interner, Name};
use crate::base::pool::Pool;
use crate::base::source::Loc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Type {
    /// Stands for whatever had an error, and silences further ones.
    Error,
    Void,
    String,
    Scalar(Scalar),
    /// One to four elements.
    Vector(Scalar, u32),
    /// Rows and columns, one to four of each.
    Matrix(Scalar, u32, u32),
    /// A length of 0 means unsized.
    Array(TypeId, u32),
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
    /// An index for [`Types::spirv`].
    Spirv(u32),
}

#[derive(Clone, Copy)]
struct Entry {
    ty: Type,
    has_handle: bool,
    scalars: u64,
    depth: u32,
}

#[derive(Default)]
pub struct Types {
    entries: Pool<Entry>,
    ids: FastMap<Type, TypeId>,
    structs: Vec<Struct>,
    enums: Vec<Enum>,
    spirv: Vec<SpirvType>,
    spirv_indices: FastMap<SpirvType, usize>,
    pub(super) layouts: RefCell<FastMap<(u32, u32), Layout>>,
}

impl Types {
    pub fn get(&self, id: TypeId) -> Type {
        if id.0 >= FIRST_INTERNED {
            return self.entries.items[(id.0 - FIRST_INTERNED) as usize].ty;
        }
        match id.0 % SHAPES {
            0 => Type::Scalar(id.element()),
            count @ 1..=4 => Type::Vector(id.element(), count),
            5 => Type::Error,
            6 => Type::Void,
            7 => Type::String,
            _ => Type::Matrix(id.element(), id.rows(), id.columns()),
        }
    }

    /// One more than the largest id, for side tables.
    pub fn count(&self) -> usize {
        FIRST_INTERNED as usize + self.entries.len
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        let scalars = self.scalar_count(element).saturating_mul(length as u64);
        let has_handle = self.has_handle(element);
        let depth = self.depth(element) + 1;
        self.intern(Entry { ty: Type::Array(element, length), has_handle, scalars, depth })
    }

    pub fn object(&mut self, object: Object) -> TypeId {
        let mut entry = Entry { ty: Type::Object(object), has_handle: true, scalars: 1, depth: 0 };
        match object.kind {
            ObjectKind::BufferPointer => entry.has_handle = false,
            ObjectKind::InputPatch | ObjectKind::OutputPatch => {
                entry.has_handle = false;
                self.array(object.element, object.count);
            }
            _ => {}
        }
        self.intern(entry)
    }

    /// What a buffer holds: its struct, or the unsized array of its elements.
    pub fn buffer_contents(&mut self, buffer: Object) -> TypeId {
        use super::BufferKind::{Constant, Texture};
        match buffer.kind {
            ObjectKind::Buffer(Constant | Texture, _) => buffer.element,
            ObjectKind::Buffer(..) => self.array(buffer.element, 0),
            _ => TypeId::VOID,
        }
    }

    /// A new struct without fields.
    pub fn new_struct(&mut self, name: Name, loc: Loc) -> (StructId, TypeId) {
        let id = StructId(self.structs.len() as u32);
        self.structs.push(Struct { name, loc, fields: Vec::new() });
        (id, self.add(Entry { ty: Type::Struct(id), has_handle: false, scalars: 0, depth: 1 }))
    }

    /// Appends a field to the struct type `owner` and returns its index.
    pub fn add_field(&mut self, owner: TypeId, field: Field) -> u32 {
        let scalars = if field.bit_fields.is_empty() {
            self.scalar_count(field.ty)
        } else {
            field.bit_fields.iter().filter(|bits| bits.name != Name::EMPTY).count() as u64
        };
        let has_handle = self.has_handle(field.ty);
        let depth = self.depth(field.ty) + 1;
        let entry = &mut self.entries[(owner.0 - FIRST_INTERNED) as usize];
        entry.has_handle |= has_handle;
        entry.scalars = entry.scalars.saturating_add(scalars);
        entry.depth = entry.depth.max(depth);
        let Type::Struct(id) = entry.ty else { unreachable!("only structs have fields") };
        let fields = &mut self.structs[id.0 as usize].fields;
        if fields.is_empty() {
            fields.reserve(12);
        }
        fields.push(field);
        fields.len() as u32 - 1
    }

    pub fn new_enum(&mut self, declaration: Enum) -> (EnumId, TypeId) {
        let id = EnumId(self.enums.len() as u32);
        self.enums.push(declaration);
        (id, self.add(Entry { ty: Type::Enum(id), has_handle: false, scalars: 1, depth: 0 }))
    }

    pub fn spirv_type(&mut self, declaration: SpirvType) -> TypeId {
        let index = *self.spirv_indices.get_or_insert_with(declaration.clone(), || {
            self.spirv.push(declaration);
            self.spirv.len() - 1
        });
        self.intern(Entry {
            ty: Type::Spirv(index as u32),
            has_handle: false,
            scalars: 1,
            depth: 0,
        })
    }

    /// For a type that equals no other.
    fn add(&mut self, entry: Entry) -> TypeId {
        self.entries.push(entry);
        TypeId(self.count() as u32 - 1)
    }

    fn intern(&mut self, entry: Entry) -> TypeId {
        let next = TypeId(self.count() as u32);
        let id = *self.ids.get_or_insert_with(entry.ty, || next);
        if id == next {
            self.entries.push(entry);
        }
        id
    }

    pub fn record(&self, id: StructId) -> &Struct {
        &self.structs.as_slice()[id.0 as usize]
    }

    pub fn rename_struct(&mut self, id: StructId, name: Name) {
        self.structs[id.0 as usize].name = name;
    }

    pub fn enumeration(&self, id: EnumId) -> &Enum {
        &self.enums[id.0 as usize]
    }

    pub fn enumeration_mut(&mut self, id: EnumId) -> &mut Enum {
        &mut self.enums[id.0 as usize]
    }

    pub fn spirv(&self, index: u32) -> &SpirvType {
        &self.spirv[index as usize]
    }

    pub fn spirv_mut(&mut self, index: u32) -> &mut SpirvType {
        &mut self.spirv[index as usize]
    }

    /// A struct's fields; none for any other type.
    pub fn fields(&self, id: TypeId) -> &[Field] {
        match self.get(id) {
            Type::Struct(id) => &self.record(id).fields,
            _ => &[],
        }
    }

    pub fn as_object(&self, id: TypeId) -> Option<Object> {
        if id.0 < FIRST_INTERNED {
            return None;
        }
        match self.get(id) {
            Type::Object(object) => Some(object),
            _ => None,
        }
    }

    /// The type within all of an array's dimensions; any other type itself.
    pub fn innermost(&self, mut id: TypeId) -> TypeId {
        while id.0 >= FIRST_INTERNED
            && let Type::Array(element, _) = self.get(id)
        {
            id = element;
        }
        id
    }

    /// Whether the type is or contains a resource, stream or ray query: something no memory holds.
    #[inline(always)]
    pub fn has_handle(&self, id: TypeId) -> bool {
        id.0 >= FIRST_INTERNED && self.entries[(id.0 - FIRST_INTERNED) as usize].has_handle
    }

    /// How many elements a flat initialiser list has. An object counts as one. Saturates.
    pub fn scalar_count(&self, id: TypeId) -> u64 {
        if id.0 >= FIRST_INTERNED {
            self.entries[(id.0 - FIRST_INTERNED) as usize].scalars
        } else if id.is_numeric() {
            id.components() as u64
        } else {
            0
        }
    }

    /// How deeply arrays and structs nest in the type.
    pub fn depth(&self, id: TypeId) -> u32 {
        if id.0 >= FIRST_INTERNED {
            self.entries[(id.0 - FIRST_INTERNED) as usize].depth
        } else {
            0
        }
    }

    /// The type that the IR uses for a value: machine scalars, no vector of one element, no matrix
    /// of one row or column, no enum, patch or buffer pointer. Parts of aggregates stay as they are.
    #[inline(always)]
    pub fn machine(&self, id: TypeId) -> TypeId {
        if id.0 < FIRST_INTERNED { MACHINE[id.0 as usize] } else { self.interned_machine(id) }
    }

    fn interned_machine(&self, id: TypeId) -> TypeId {
        match self.get(id) {
            Type::Enum(id) => TypeId::scalar(self.enumeration(id).scalar.machine()),
            Type::Object(Object { kind: ObjectKind::BufferPointer, .. }) => TypeId::UINT64,
            Type::Object(Object {
                kind: ObjectKind::InputPatch | ObjectKind::OutputPatch,
                element,
                count,
                ..
            }) => self.ids[&Type::Array(element, count)],
            _ => id,
        }
    }

    /// The scalar that SPIR-V reads and writes for texels of type `element`: 32 bits wide unless
    /// it is a 64-bit integer, and for a struct that of its first field.
    pub fn texel_scalar(&self, element: TypeId) -> Scalar {
        let ty = self.machine(element);
        if !ty.is_numeric() {
            let has_parts = self.part_count(ty) > 0;
            return if has_parts { self.texel_scalar(self.part(ty, 0)) } else { Scalar::F32 };
        }
        match ty.element() {
            scalar @ (Scalar::I64 | Scalar::U64) => scalar,
            scalar if scalar.is_float() => Scalar::F32,
            scalar => Scalar::integer(32, scalar.is_signed()),
        }
    }

    /// How many parts a machine type has: lanes, rows, elements or fields.
    pub fn part_count(&self, id: TypeId) -> u32 {
        match self.get(id) {
            Type::Vector(_, count) | Type::Matrix(_, count, _) | Type::Array(_, count) => count,
            Type::Struct(id) => self.record(id).fields.len() as u32,
            _ => 0,
        }
    }

    /// The machine type of a part of a machine type. Only a struct looks at `index`.
    pub fn part(&self, id: TypeId, index: u32) -> TypeId {
        match self.get(id) {
            Type::Vector(scalar, _) => TypeId::scalar(scalar),
            Type::Matrix(scalar, _, columns) => TypeId::lanes(scalar, columns),
            Type::Array(element, _) => self.machine(element),
            Type::Struct(id) => self.machine(self.record(id).fields[index as usize].ty),
            _ => id,
        }
    }

    /// The type as HLSL spells it.
    pub fn display(&self, id: TypeId, names: &Interner) -> String {
        match self.get(id) {
            Type::Error => "<error>".to_owned(),
            Type::Void => "void".to_owned(),
            Type::String => "string".to_owned(),
            Type::Scalar(scalar) => scalar.name().to_owned(),
            Type::Vector(scalar, count) => {
                let mut name = String::with_capacity(16) + scalar.name();
                name.push((b'0' + count as u8) as char);
                name
            }
            Type::Matrix(scalar, rows, columns) => format!("{}{rows}x{columns}", scalar.name()),
            Type::Array(..) => self.display_array(id, names),
            Type::Struct(id) => names.text(self.record(id).name).to_owned(),
            Type::Enum(id) => names.text(self.enumeration(id).name).to_owned(),
            Type::Object(object) => self.display_object(object, names),
            Type::Spirv(index) => format!("vk::SpirvType<{}, …>", self.spirv(index).opcode),
        }
    }

    fn display_array(&self, mut id: TypeId, names: &Interner) -> String {
        let mut text = self.display(self.innermost(id), names);
        while let Type::Array(element, length) = self.get(id) {
            text += &if length == 0 { "[]".to_owned() } else { format!("[{length}]") };
            id = element;
        }
        text
    }

    fn display_object(&self, object: Object, names: &Interner) -> String {
        let name = object.kind.name();
        if object.is_legacy_sampler() {
            return name.replace("vk::SampledTexture", "sampler").replace("Cube", "CUBE");
        }
        let raw = matches!(object.kind, ObjectKind::Buffer(super::BufferKind::ByteAddress, _));
        match (raw || object.element == TypeId::VOID, object.count) {
            (true, 0) => name,
            (true, count) => format!("{name}<{count}>"),
            (false, 0) => format!("{name}<{}>", self.display(object.element, names)),
            (false, count) => format!("{name}<{}, {count}>", self.display(object.element, names)),
        }
    }
}
