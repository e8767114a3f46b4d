//! Decides the Rust structs: which there are, and the type and place of each field.
//!
//! Offsets and strides come from the interface and are never recomputed. One HLSL struct gives one
//! record for each distinct result, so layouts that happen to agree share a type. One plan serves a
//! whole library.

use hlsl_core::reflection::{About, BitField, Interface, Struct, Type};

use super::names::quoted;
use super::shape::{Glam, RecordRef, Shape};
use super::spelling::hlsl_spelling;
use super::usage::Usage;
use crate::lists::{CollectVec, SortedMap, Strings, order};
use crate::{Error, MAX_TYPE_DEPTH, Math};

/// The largest alignment that any Rust type of ours wants.
const MAX_ALIGN: u32 = 16;

/// A struct to generate.
pub(super) struct Record {
    /// Its name in the shader, or the one we would like for it.
    pub name: String,
    /// Ends its name, if the struct's first layout has taken that.
    pub qualifier: Option<String>,
    pub origin: Origin,
    /// Its declaration, if it has one.
    pub about: About,
    /// In declaration order.
    pub fields: Vec<Field>,
    pub size: u32,
    /// `repr(packed(N))`, where a field or the size breaks Rust's alignment.
    pub packed: Option<u32>,
}

impl Record {
    /// The records that its fields are, or are arrays of.
    pub fn inner_records(&self) -> Vec<usize> {
        self.fields.iter().filter_map(|field| field.shape.record()).collect_vec()
    }
}

/// Where a record was first met. It tells the layouts of one struct apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Uniform,
    Storage,
    Push,
    /// Moved by `Load<T>` or `Store<T>`, or behind a pointer.
    Raw,
    Vertex,
    /// Cut short, since the next member starts in its tail.
    Tight,
    SplitArray,
    SpecConstants,
}

impl Origin {
    /// Whether a record that is met here may also be met in a buffer of another kind.
    pub fn is_buffer(self) -> bool {
        matches!(self, Origin::Uniform | Origin::Storage | Origin::Push | Origin::Raw)
    }
}

/// A `vk::BufferPointer`.
pub(super) struct Pointer {
    /// Its pointee's name in the table.
    pub name: String,
    pub math: Math,
    /// Known once a module that uses the pointer is planned.
    pub target: Option<Shape>,
}

/// What a record is made from.
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub origin: Origin,
    pub about: &'a About,
}

#[derive(PartialEq)]
pub(super) struct Field {
    pub name: String,
    pub shape: Shape,
    pub offset: u32,
    /// What the field is in HLSL, for its documentation.
    pub description: String,
    pub bit_fields: Vec<BitField>,
    /// The little-endian bytes of its initialiser.
    pub initial: Option<Vec<u8>>,
    pub about: About,
}

impl Field {
    pub fn new(name: &str, shape: Shape, offset: u32, description: String) -> Self {
        let name = name.to_owned();
        Field {
            name,
            shape,
            offset,
            description,
            bit_fields: Vec::new(),
            initial: None,
            about: About::default(),
        }
    }
}

/// Where a value lies.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The bytes before whatever follows it.
    pub room: u32,
    /// The alignment that its address is sure to have.
    pub align: u32,
    /// For messages, and to name a split array.
    pub label: &'a str,
}

impl<'a> Place<'a> {
    /// The start of a buffer.
    pub fn whole(label: &'a str) -> Self {
        Place { room: u32::MAX, align: MAX_ALIGN, label }
    }

    /// A part of this place whose offsets are all multiples of each of `steps`.
    pub fn part(self, room: u32, steps: &[u32]) -> Self {
        let mut bits = self.align;
        for step in steps {
            bits |= step;
        }
        Place { room, align: 1 << bits.trailing_zeros(), label: self.label }
    }

    fn cannot(self, problem: &str) -> Error {
        Error::new(format!("{} has no Rust type: {problem}", quoted(self.label)))
    }
}

pub(super) struct Plan<'a> {
    /// The structs and enums that types index.
    pub table: &'a Interface,
    /// For the records made from now on.
    pub math: Math,
    /// A record follows those that it contains.
    pub records: Vec<Record>,
    /// What the records made from now on belong to.
    pub origin: Origin,
    pub pointers: Vec<Pointer>,
    /// That of the module which is being planned.
    pub usage: Usage,
    by_layout: SortedMap<[usize; 4], RecordRef>,
    names: Strings,
    /// The records of each of `names`.
    namesakes: Vec<Vec<usize>>,
    depth: u32,
}

impl<'a> Plan<'a> {
    pub fn new(table: &'a Interface) -> Self {
        Plan {
            table,
            math: Math::default(),
            pointers: Vec::new(),
            usage: Usage::default(),
            records: Vec::new(),
            origin: Origin::Uniform,
            by_layout: SortedMap::default(),
            names: Strings::default(),
            namesakes: Vec::new(),
            depth: 0,
        }
    }

    /// The Rust type of a value, no larger than its room.
    pub fn shape(&mut self, ty: &Type, place: Place) -> Result<Shape, Error> {
        match self.nested(place, |plan| plan.unchecked_shape(ty, place))? {
            shape if shape.size() == u32::MAX => Err(place.cannot("it is 4 GB or more")),
            shape if shape.size() > place.room => Err(place.cannot("it overlaps the next member")),
            shape => Ok(shape),
        }
    }

    fn nested(
        &mut self,
        place: Place,
        inner: impl FnOnce(&mut Self) -> Result<Shape, Error>,
    ) -> Result<Shape, Error> {
        if self.depth == MAX_TYPE_DEPTH {
            return Err(
                place.cannot(&format!("it is nested past the limit of {MAX_TYPE_DEPTH} levels"))
            );
        }
        self.depth += 1;
        let shape = inner(self);
        self.depth -= 1;
        shape
    }

    fn unchecked_shape(&mut self, ty: &Type, place: Place) -> Result<Shape, Error> {
        Ok(match *ty {
            Type::Scalar(scalar) => Shape::Scalar(scalar),
            Type::Vector(scalar, count) => {
                let glam = Glam::vector(scalar, count, scalar.size().saturating_mul(count));
                self.fitting(glam, place).unwrap_or(Shape::Scalar(scalar).array(count))
            }
            Type::Matrix { scalar, rows, columns, row_major, stride } => {
                let glam = Glam::matrix(scalar, rows, stride).filter(|_| rows == columns);
                if let Some(shape) = self.fitting(glam, place) {
                    return Ok(shape);
                }
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                self.array(&Type::Vector(scalar, length), count, stride, place)?
            }
            // A header's trailing array is empty in Rust, and marks where the elements start.
            Type::Array { ref element, count, stride } => {
                self.array(element, count.unwrap_or(0), stride, place)?
            }
            Type::Struct(index) => {
                let layout = self.layout(index, place)?;
                let padded = layout.size.checked_next_multiple_of(layout.align);
                match padded.unwrap_or(layout.size) {
                    size if size <= place.room => self.record(index, size, self.origin, place)?,
                    _ => self.record(index, layout.size.min(place.room), Origin::Tight, place)?,
                }
            }
            Type::Enum(index) => match self.table.enums.get(index) {
                Some(unnamed) if unnamed.name.is_empty() => Shape::Scalar(unnamed.scalar),
                Some(named) => Shape::Enum(index, named.scalar),
                None => return Err(place.cannot("the interface lacks its enum")),
            },
            Type::Pointer(ref name) => self.pointer(name),
            _ => return Err(place.cannot("its type is unknown")),
        })
    }

    fn pointer(&mut self, name: &str) -> Shape {
        let known = self.pointers.iter().position(|it| it.name == name && it.math == self.math);
        Shape::Pointer(known.unwrap_or_else(|| {
            self.pointers.push(Pointer { name: name.to_owned(), math: self.math, target: None });
            self.pointers.len() - 1
        }))
    }

    /// The Rust type of an array's element, of exactly `stride` bytes.
    pub fn element(&mut self, ty: &Type, stride: u32, array: Place) -> Result<Shape, Error> {
        let place = array.part(stride, &[stride]);
        let (lane, lanes) = match *ty {
            Type::Struct(index) => {
                return self.nested(place, |plan| plan.record(index, stride, plan.origin, place));
            }
            Type::Vector(scalar, count) => {
                if let Some(shape) = self.fitting(Glam::vector(scalar, count, stride), place) {
                    return Ok(shape);
                }
                (Shape::Scalar(scalar), Some(count))
            }
            _ => (self.shape(ty, place)?, None),
        };
        let value = lanes.map_or(lane.clone(), |count| lane.clone().array(count));
        let can_pad = matches!(lane, Shape::Scalar(_) | Shape::Enum(..) | Shape::Pointer(_));
        match stride.checked_sub(value.size()) {
            Some(0) => Ok(value),
            Some(rest) if can_pad && rest % lane.size() == 0 => {
                let extra = rest / lane.size();
                Ok(Shape::Padded { value: Box::new(value), lane: Box::new(lane), extra })
            }
            Some(_) => {
                let fields = vec![Field::new("value", value, 0, "The element".to_owned())];
                let name = format!("{}_element", place.label);
                Ok(Shape::Record(self.add_array(&name, fields, stride, place)))
            }
            None => Err(place.cannot("its elements overlap")),
        }
    }

    fn array(&mut self, ty: &Type, count: u32, stride: u32, place: Place) -> Result<Shape, Error> {
        let element = self.element(ty, stride, place)?;
        if stride.saturating_mul(count) <= place.room {
            return Ok(element.array(count));
        }
        // Direct3D's layout lets the next member start in the padding of the last element.
        let start = stride.saturating_mul(count - 1);
        let room = place.room.checked_sub(start);
        let room = room.ok_or_else(|| place.cannot("it overlaps the next member"))?;
        let label = format!("{}_last", place.label);
        let last = self.shape(ty, Place { label: &label, ..place.part(room, &[stride, room]) })?;
        let fields = vec![
            Field::new("head", element.clone().array(count - 1), 0, "All but the last".to_owned()),
            Field::new("last", last.clone(), start, "The last".to_owned()),
        ];
        let size = start + last.size();
        let record = self.add_array(place.label, fields, size, place);
        Ok(Shape::Split { record, head: Box::new(element), count, last: Box::new(last) })
    }

    fn record(
        &mut self,
        index: usize,
        size: u32,
        origin: Origin,
        place: Place,
    ) -> Result<Shape, Error> {
        let place = place.part(size, &[size]);
        let key = [index, size as usize, place.align as usize, self.math as usize];
        if let Some(&known) = self.by_layout.get(&key) {
            return Ok(Shape::Record(known));
        }
        let layout = self.layout(index, place)?;
        // Empty members go first among those at one offset, so that they leave the room to others.
        let extent = |index: usize| (layout.members[index].offset, layout.members[index].size);
        let order = order(layout.members.len(), &|a, b| extent(a).cmp(&extent(b)));
        let mut ends = vec![size; order.len()];
        for next in 1..order.len() {
            ends[order[next - 1]] = layout.members[order[next]].offset;
        }
        let mut fields = Vec::with_capacity(order.len());
        for member in &layout.members {
            let label = format!("{}.{}", layout.name, member.name);
            let place = Place { label: &label, ..place };
            let room = ends[fields.len()].checked_sub(member.offset);
            let room = room.ok_or_else(|| place.cannot("it lies past the end of its struct"))?;
            let shape = self.shape(&member.ty, place.part(room, &[member.offset]))?;
            // The source's own spelling leaves the default order of a matrix unsaid.
            let is_matrix = matches!(member.ty.innermost(), Type::Matrix { .. });
            let description = match &*member.about.hlsl_type {
                spelling if is_matrix || spelling.is_empty() => {
                    quoted(&hlsl_spelling(self.table, &member.ty))
                }
                spelling => quoted(spelling),
            };
            fields.push(Field {
                bit_fields: member.bit_fields.clone(),
                initial: member.initial.clone(),
                about: member.about.clone(),
                ..Field::new(&member.name, shape, member.offset, description)
            });
        }
        let declaration = Declaration { name: &layout.name, origin, about: &layout.about };
        let record = self.add(declaration, fields, size, place.align);
        self.by_layout.or_insert(key, record);
        Ok(Shape::Record(record))
    }

    fn add_array(&mut self, name: &str, fields: Vec<Field>, size: u32, place: Place) -> RecordRef {
        let declaration =
            Declaration { name, origin: Origin::SplitArray, about: &About::default() };
        self.add(declaration, fields, size, place.align)
    }

    /// Adds a record whose address is a multiple of `align`, or finds its equal.
    pub fn add(
        &mut self,
        Declaration { name, origin, about }: Declaration,
        fields: Vec<Field>,
        size: u32,
        align: u32,
    ) -> RecordRef {
        let mut wanted = 1;
        let mut bits = align | size;
        for Field { shape, offset, .. } in &fields {
            wanted = shape.align().max(wanted);
            if offset % shape.align() != 0 {
                bits |= offset;
            }
        }
        let align = 1 << (bits | wanted).trailing_zeros();
        let packed = (align < wanted).then_some(align);

        let number = self.names.number(name);
        if number == self.namesakes.len() {
            self.namesakes.push(Vec::new());
        }
        let namesakes = &mut self.namesakes[number];
        let equal = namesakes.iter().copied().find(|&index| {
            let other = &self.records[index];
            (other.size, other.packed) == (size, packed)
                && (other.origin == Origin::Vertex) == (origin == Origin::Vertex)
                && other.about.is_same_declaration(about)
                && other.fields == fields
        });
        let index = equal.unwrap_or_else(|| {
            namesakes.push(self.records.len());
            self.records.push(Record {
                name: name.to_owned(),
                qualifier: None,
                origin,
                about: about.clone(),
                fields,
                size,
                packed,
            });
            self.records.len() - 1
        });
        RecordRef { index, size, align }
    }

    pub fn layout(&self, index: usize, place: Place) -> Result<&'a Struct, Error> {
        let layout = self.table.structs.get(index);
        layout.ok_or_else(|| place.cannot("the interface lacks its struct"))
    }

    fn fitting(&self, glam: Option<Glam>, place: Place) -> Option<Shape> {
        let fits = |glam: &Glam| glam.size <= place.room && glam.align <= place.align;
        glam.filter(|glam| self.math == Math::Glam && fits(glam)).map(Shape::Glam)
    }
}
