//! Vertex inputs as tightly packed structs: the formats, offsets and attributes of one buffer.

use hlsl_core::reflection::{Interface, Scalar, StageVariable, Type};

use super::module::Module;
use super::names::{Scope, quoted};
use super::plan::{Declaration, Field, Origin, Place, Plan};
use super::shape::Shape;
use super::spelling::hlsl_spelling;
use crate::lists::Mapped;
use crate::options::lookup;
use crate::{Error, Math, RustOptions};

/// Far above any device's limit; it bounds the work for an absurd array.
const MAX_ATTRIBUTES: usize = 4096;

#[derive(PartialEq)]
pub(super) struct VertexBuffer {
    pub record: usize,
    pub stride: u32,
    pub attributes: Vec<Attribute>,
}

#[derive(PartialEq)]
pub(super) struct Attribute {
    pub input: String,
    pub location: u32,
    pub offset: u32,
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Channels { class: Class, bits: u32, count: u32 },
    Unorm8x4Bgra,
    Unorm10_10_10_2,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Class {
    Uint,
    Sint,
    Unorm,
    Snorm,
    Float,
}

impl Class {
    fn of(scalar: Scalar) -> Class {
        match scalar {
            Scalar::F16 | Scalar::F32 | Scalar::F64 => Class::Float,
            Scalar::I16 | Scalar::I32 | Scalar::I64 => Class::Sint,
            _ => Class::Uint,
        }
    }
}

impl Format {
    /// The formats that both hosts have.
    fn portable() -> Vec<Format> {
        let mut formats = vec![Format::Unorm8x4Bgra, Format::Unorm10_10_10_2];
        for &class in &[Class::Uint, Class::Sint, Class::Unorm, Class::Snorm, Class::Float] {
            for &bits in &[8, 16, 32, 64] {
                for count in 1..5 {
                    let format = Format::Channels { class, bits, count };
                    if format.exists_in_wgpu() {
                        formats.push(format);
                    }
                }
            }
        }
        formats
    }

    pub fn exists_in_wgpu(self) -> bool {
        let Format::Channels { class, bits, count } = self else { return true };
        match bits {
            8 => class != Class::Float && count != 3,
            16 => count != 3,
            32 => !matches!(class, Class::Unorm | Class::Snorm),
            _ => class == Class::Float,
        }
    }

    pub fn wgpu_name(self) -> String {
        match self {
            Format::Channels { class, bits, count: 1 } => format!("{class:?}{bits}"),
            Format::Channels { class, bits, count } => format!("{class:?}{bits}x{count}"),
            Format::Unorm8x4Bgra => "Unorm8x4Bgra".to_owned(),
            Format::Unorm10_10_10_2 => "Unorm10_10_10_2".to_owned(),
        }
    }

    pub fn vulkan_name(self) -> String {
        match self {
            Format::Channels { class, bits, count } => {
                let channels = ["R", "G", "B", "A"][..count as usize]
                    .mapped(|name| format!("{name}{bits}"))
                    .join("");
                let sign = if class == Class::Float { "S" } else { "" };
                format!("{channels}_{sign}{class:?}").to_ascii_uppercase()
            }
            Format::Unorm8x4Bgra => "B8G8R8A8_UNORM".to_owned(),
            Format::Unorm10_10_10_2 => "A2B10G10R10_UNORM_PACK32".to_owned(),
        }
    }

    /// Whether a shader may read it as `scalar`.
    fn feeds(self, scalar: Scalar) -> bool {
        let (class, bits) = match self {
            Format::Channels { class: Class::Unorm | Class::Snorm, .. } => (Class::Float, 32),
            Format::Channels { class, bits, .. } => (class, bits),
            _ => (Class::Float, 32),
        };
        class == Class::of(scalar) && (bits == 64) == (scalar.size() == 8)
    }

    fn shape(self) -> Shape {
        let (class, bits, count) = match self {
            Format::Channels { class, bits, count } => (class, bits, count),
            Format::Unorm8x4Bgra => (Class::Unorm, 8, 4),
            Format::Unorm10_10_10_2 => (Class::Uint, 32, 1),
        };
        let signed = matches!(class, Class::Sint | Class::Snorm);
        let channel = match (class, bits, signed) {
            (_, 8, _) => Shape::Byte { signed },
            (Class::Float, 16, _) => Shape::Scalar(Scalar::F16),
            (Class::Float, 32, _) => Shape::Scalar(Scalar::F32),
            (_, 16, true) => Shape::Scalar(Scalar::I16),
            (_, 16, false) => Shape::Scalar(Scalar::U16),
            (_, 32, true) => Shape::Scalar(Scalar::I32),
            (_, 32, false) => Shape::Scalar(Scalar::U32),
            _ => Shape::Scalar(Scalar::F64),
        };
        if count == 1 { channel } else { channel.array(count) }
    }
}

/// One input as the buffer stores it: `parts` equal attributes, one after another.
struct Input<'a> {
    variable: &'a StageVariable,
    parts: u32,
    format: Format,
    part_size: u32,
    locations_per_part: u32,
    /// The type, where the user chose the format.
    chosen: Option<Shape>,
    align: u32,
}

impl<'a> Input<'a> {
    fn new(
        variable: &'a StageVariable,
        interface: &Interface,
        options: &RustOptions,
    ) -> Result<Self, Error> {
        let name = &variable.name;
        let cannot = || Error::new(format!("{} cannot come from a vertex buffer", quoted(name)));
        if variable.ignores_order && options.math == Math::Glam {
            let name = quoted(name);
            return Err(Error::new(format!(
                "the vertex input {name} is read by rows, and glam stores columns; compile with \
                 `Options::ordered_vertex_matrices`"
            )));
        }
        let mut ty = &variable.ty;
        let mut dimensions = Vec::new();
        while let Type::Array { element, count, .. } = ty {
            dimensions.push(count.ok_or_else(cannot)?);
            ty = element;
        }
        let (scalar, count) = match *ty {
            Type::Scalar(scalar) => (scalar, 1),
            Type::Enum(index) => (interface.enums.get(index).ok_or_else(cannot)?.scalar, 1),
            Type::Vector(scalar, count) => (scalar, count),
            Type::Matrix { scalar, rows, columns, row_major, .. } => {
                dimensions.push(if row_major { rows } else { columns });
                (scalar, if row_major { columns } else { rows })
            }
            _ => return Err(cannot()),
        };
        let mut parts = 1u32;
        for &count in &dimensions {
            parts = parts.saturating_mul(count);
        }
        if parts as usize > MAX_ATTRIBUTES || count > 4 {
            return Err(cannot());
        }
        let class = Class::of(scalar);
        let size = scalar.size();
        let mut input = Input {
            variable,
            parts,
            format: Format::Channels { class, bits: size * 8, count },
            part_size: size * count,
            locations_per_part: (size * count).div_ceil(16),
            chosen: None,
            align: size,
        };
        if let Some(wanted) = lookup(&options.vertex_formats, name) {
            input.format = chosen_format(name, wanted, scalar)?;
            let mut shape = input.format.shape();
            input.part_size = shape.size();
            input.align = shape.align();
            while let Some(count) = dimensions.pop() {
                shape = shape.array(count);
            }
            input.chosen = Some(shape);
        }
        // wgpu aligns an attribute to its size, up to four bytes.
        input.align = input.align.max(input.part_size.next_power_of_two().min(4));
        Ok(input)
    }
}

fn chosen_format(input: &str, wanted: &str, scalar: Scalar) -> Result<Format, Error> {
    let portable = Format::portable();
    let formats = portable.filtered(&|format| format.feeds(scalar));
    let names: Vec<String> = formats.mapped(|format| format.wgpu_name());
    let position = names.iter().position(|name| name == wanted).ok_or_else(|| {
        let message = format!("`{input}` cannot be `{wanted}`; it can be {}", names.join(", "));
        Error::about("vertex_formats", input, message)
    })?;
    Ok(*formats[position])
}

/// One buffer for each struct parameter, and one, `VertexInput`, for all the other parameters.
pub(super) fn plan_buffers(
    plan: &mut Plan,
    variables: &[StageVariable],
    options: &RustOptions,
) -> Result<Vec<VertexBuffer>, Error> {
    let mut groups: Vec<(Option<&str>, Vec<Input>)> = Vec::new();
    for variable in variables {
        let input = Input::new(variable, plan.table, options)?;
        let key = variable.parameter_struct.as_ref().map(|_| &*variable.parameter);
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(input),
            None => groups.push((key, vec![input])),
        }
    }
    plan.origin = Origin::Vertex;
    groups.try_mapped(|(_, inputs)| plan_buffer(plan, inputs))
}

fn plan_buffer(plan: &mut Plan, inputs: &[Input]) -> Result<VertexBuffer, Error> {
    let name = inputs[0].variable.parameter_struct.as_deref().unwrap_or("VertexInput");
    let mut offsets = Vec::new();
    let mut attributes = Vec::new();
    let mut end = 0u32;
    let mut align = 4;
    for input in inputs {
        end = end.next_multiple_of(input.align);
        align = align.max(input.align);
        offsets.push(end);
        for part in 0..input.parts {
            let location = input.variable.location.saturating_add(part * input.locations_per_part);
            let name = input.variable.name.clone();
            attributes.push(Attribute { input: name, location, offset: end, format: input.format });
            end += input.part_size;
        }
        if attributes.len() > MAX_ATTRIBUTES {
            return Err(Error::new(format!("{} has too many vertex attributes", quoted(name))));
        }
    }
    let stride = end.next_multiple_of(align);
    let mut fields = Vec::new();
    for input in inputs {
        let offset = offsets[fields.len()];
        let StageVariable { name, ty, semantic, about, .. } = input.variable;
        let place = Place::whole(name).part(input.parts * input.part_size, &[offset, stride]);
        let shape = input.chosen.clone().map_or_else(|| plan.shape(ty, place), Ok)?;
        let mut description = quoted(&hlsl_spelling(plan.table, ty));
        if !semantic.is_empty() {
            description += &format!(" with the semantic {}", quoted(semantic));
        }
        fields.push(Field { about: about.clone(), ..Field::new(name, shape, offset, description) });
    }
    let about = &inputs[0].variable.about_struct;
    let declaration = Declaration { name, origin: Origin::Vertex, about };
    let record = plan.add(declaration, fields, stride, 16).index;
    plan.mark_record(record);
    Ok(VertexBuffer { record, stride, attributes })
}

impl VertexBuffer {
    /// What options may call it: its Rust type, or its struct in every layout.
    pub fn names(&self, module: &Module) -> Vec<String> {
        let declared = Scope::default().claim(&module.records[self.record].name);
        vec![module.names.records[&self.record].to_string(), declared.to_string()]
    }

    pub fn is_per_instance(&self, module: &Module) -> bool {
        self.names(module).iter().any(|name| module.options.per_instance.contains(name))
    }
}
