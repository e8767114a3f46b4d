//! Where values lie in memory. This is the one source of offsets and strides: decorations, the
//! interface, raw loads and `sizeof` all ask it.

use super::{Field, ObjectKind, StructId, Type, TypeId, Types};
use crate::base::lists::{CollectVec, sort_by_key};
use crate::base::options;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Rule {
    Std140,
    Std430,
    /// As `Std140`, but a vector needs only its elements' alignment if it straddles no 16 bytes.
    Relaxed140,
    Relaxed430,
    /// Direct3D's constant buffers: 16-byte registers, whose unused tail the next member may fill.
    DxConstant,
    /// Everything aligned to its scalars. Also Direct3D's structured and raw buffers, and `sizeof`.
    Scalar,
}

impl Rule {
    /// The rule of uniform buffers.
    pub fn uniform(layout: options::Layout) -> Rule {
        match layout {
            options::Layout::Relaxed => Rule::Relaxed140,
            options::Layout::Std => Rule::Std140,
            options::Layout::Dx => Rule::DxConstant,
            options::Layout::Scalar => Rule::Scalar,
        }
    }

    /// The rule of storage buffers, push constants, shader records and device addresses.
    pub fn storage(layout: options::Layout) -> Rule {
        match layout {
            options::Layout::Relaxed => Rule::Relaxed430,
            options::Layout::Std => Rule::Std430,
            options::Layout::Dx | options::Layout::Scalar => Rule::Scalar,
        }
    }

    /// The rule of `tbuffer` and `TextureBuffer`.
    pub fn texture_buffer(layout: options::Layout) -> Rule {
        if layout == options::Layout::Dx { Rule::DxConstant } else { Rule::storage(layout) }
    }

    /// The least alignment of arrays, matrices and structs.
    fn aggregate_align(self) -> u32 {
        if matches!(self, Rule::Std140 | Rule::Relaxed140 | Rule::DxConstant) { 16 } else { 1 }
    }
}

/// Sizes saturate at `u32::MAX`, which no valid type reaches.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
    /// From one element of an array, or one stored row or column of a matrix, to the next.
    pub stride: u32,
}

fn round_up(value: u32, align: u32) -> u32 {
    value.checked_next_multiple_of(align.max(1)).unwrap_or(u32::MAX)
}

fn vector_layout(scalar_size: u32, count: u32, rule: Rule) -> Layout {
    let packed = matches!(rule, Rule::DxConstant | Rule::Scalar);
    let align = if packed { scalar_size } else { scalar_size * count.next_power_of_two() };
    Layout { size: scalar_size * count, align, stride: scalar_size }
}

/// An unsized array has the size of one element.
fn array_layout(element: Layout, count: u32, rule: Rule) -> Layout {
    let align = element.align.max(rule.aggregate_align());
    let stride = round_up(element.size, align);
    let last = if rule == Rule::DxConstant { element.size } else { stride };
    Layout { size: stride.saturating_mul(count.max(1) - 1).saturating_add(last), align, stride }
}

impl Types {
    /// `row_major` is HLSL's, and matters if `ty` is a matrix or an array of them.
    pub fn layout(&self, ty: TypeId, rule: Rule, row_major: bool) -> Layout {
        match self.get(ty) {
            Type::Scalar(scalar) => vector_layout(scalar.bits() / 8, 1, rule),
            Type::Matrix(scalar, rows, columns) if self.is_strided_matrix(ty, rule, row_major) => {
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                array_layout(vector_layout(scalar.bits() / 8, length, rule), count, rule)
            }
            Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => {
                vector_layout(scalar.bits() / 8, ty.components(), rule)
            }
            Type::Array(element, count) => {
                let mut layout = self.layout(element, rule, row_major);
                if layout.size == 0 && rule.aggregate_align() == 16 && !self.has_handle(element) {
                    // As in DXC, each empty struct of a uniform array takes a register.
                    layout.size = 16;
                }
                array_layout(layout, count, rule)
            }
            Type::Struct(id) => self.struct_layout(id, rule),
            Type::Enum(id) => vector_layout(self.enumeration(id).scalar.bits() / 8, 1, rule),
            Type::Object(object) if object.kind == ObjectKind::BufferPointer => {
                vector_layout(8, 1, rule)
            }
            Type::Spirv(index) => {
                let (size, align) = self.spirv(index).layout.unwrap_or((0, 1));
                Layout { size, align, stride: 0 }
            }
            Type::Error | Type::Void | Type::String | Type::Object(_) => {
                Layout { size: 0, align: 1, stride: 0 }
            }
        }
    }

    fn struct_layout(&self, id: StructId, rule: Rule) -> Layout {
        let fields = &self.record(id).fields;
        // A struct may be asked about while it still grows.
        let key = (id.0, (fields.len() as u32) << 3 | rule as u32);
        if let Some(&known) = self.layouts.borrow().get(&key) {
            return known;
        }
        let layout = self.place_fields(fields, rule, &mut |_| {});
        self.layouts.borrow_mut().insert(key, layout);
        layout
    }

    /// The offset of each field of a struct.
    pub fn offsets(&self, ty: TypeId, rule: Rule) -> Vec<u32> {
        let fields = self.fields(ty);
        let mut offsets = Vec::with_capacity(fields.len());
        self.place_fields(fields, rule, &mut |offset| offsets.push(offset));
        offsets
    }

    /// Whether `ty` is a matrix that is stored as several rows or columns. One with a single row
    /// or column is a vector, except that Direct3D gives a register to each stored row or column.
    pub fn is_strided_matrix(&self, ty: TypeId, rule: Rule, row_major: bool) -> bool {
        let (count, length) =
            if row_major { (ty.rows(), ty.columns()) } else { (ty.columns(), ty.rows()) };
        ty.is_matrix() && count > 1 && (length > 1 || rule == Rule::DxConstant)
    }

    /// The first field whose explicit offset Vulkan cannot take, and why.
    pub fn misplaced_field(&self, ty: TypeId, rule: Rule) -> Option<(&Field, &'static str)> {
        let fields = self.fields(ty);
        fields.iter().find(|field| field.offset.is_some())?;
        let mut placed = self.offsets(ty, rule).into_iter().zip(fields).collect_vec();
        sort_by_key(&mut placed, |&(offset, _)| offset);
        // Modules with Direct3D's layout need Vulkan's scalar block layout anyway.
        let lenient = if rule == Rule::DxConstant { Rule::Scalar } else { rule };
        let mut end = 0;
        for (offset, field) in placed {
            if offset < end {
                return Some((field, "overlaps the member before it"));
            }
            if self.next_offset(
                field,
                self.layout(field.ty, lenient, field.row_major),
                offset,
                lenient,
            ) != offset
            {
                return Some((field, "is not aligned as this buffer's layout requires"));
            }
            end = offset.saturating_add(self.layout(field.ty, rule, field.row_major).size);
        }
        None
    }

    /// Whether a vector in a `ty` at `offset` crosses 16 bytes under `Rule::Relaxed430`, which
    /// Vulkan forbids.
    pub fn straddles(&self, ty: TypeId, offset: u32) -> bool {
        const RULE: Rule = Rule::Relaxed430;
        let offset = offset % 16;
        let layout = self.layout(ty, RULE, false);
        match self.get(ty) {
            _ if self.scalar_count(self.innermost(ty)) > 1 << 16 || layout.size == 0 => false,
            Type::Array(element, count) if !element.is_numeric() => {
                let period = 16 >> (layout.stride | 16).trailing_zeros();
                let distinct = if count == 0 { period } else { count.min(period) };
                (0..distinct).any(|at| self.straddles(element, offset + at * (layout.stride % 16)))
            }
            Type::Struct(_) => {
                let mut placed = self.fields(ty).iter().zip(self.offsets(ty, RULE));
                placed.any(|(field, at)| self.straddles(field.ty, offset + at % 16))
            }
            _ => self.machine(ty).is_vector() && offset != 0 && offset + layout.size > 16,
        }
    }

    fn place_fields(&self, fields: &[Field], rule: Rule, place: &mut dyn FnMut(u32)) -> Layout {
        let mut next = 0;
        let mut size = 0;
        let mut align = 1;
        for field in fields {
            let layout = self.layout(field.ty, rule, field.row_major);
            let offset =
                field.offset.unwrap_or_else(|| self.next_offset(field, layout, next, rule));
            place(offset);
            next = offset.saturating_add(layout.size);
            size = next.max(size);
            align = layout.align.max(align);
        }

        align = align.max(rule.aggregate_align());
        Layout {
            size: if rule == Rule::DxConstant { size } else { round_up(size, align) },
            align,
            stride: 0,
        }
    }

    fn next_offset(&self, field: &Field, layout: Layout, from: u32, rule: Rule) -> u32 {
        let relaxed = matches!(rule, Rule::Relaxed140 | Rule::Relaxed430 | Rule::DxConstant);
        let is_vector =
            field.ty.is_numeric() && !self.is_strided_matrix(field.ty, rule, field.row_major);
        if !relaxed || !is_vector {
            return round_up(from, layout.align);
        }
        let scalar_size = field.ty.element().bits() / 8;
        let offset = round_up(from, if scalar_size <= 4 { scalar_size } else { layout.align });
        let straddles = offset % 16 + layout.size > 16;
        if straddles { round_up(offset, 16) } else { offset }
    }
}
