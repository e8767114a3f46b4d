//! The JSON forms of an interface and of a diagnostic. docs/json.md defines them.
//!
//! People store these, so a key keeps its name and meaning. Keys and the values of `kind` may be
//! added; any other change raises [`VERSION`].

use std::fmt::Write;

use hlsl_core::reflection::*;
use hlsl_core::{Diagnostic, Location, Stage};

const VERSION: u32 = 1;

enum Json {
    /// A number, a truth value, `null` or a quoted string.
    Atom(String),
    List(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        Json::Object(vec![$((stringify!($key), $value.to_json())),*])
    };
}

trait ToJson {
    fn to_json(&self) -> Json;
}

pub fn interface(interface: &Interface) -> String {
    let json = object! {
        version: VERSION,
        entry_points: interface.entry_points,
        resources: interface.resources,
        push_constants: interface.push_constants,
        spec_constants: interface.spec_constants,
        structs: interface.structs,
        enums: interface.enums,
        constants: interface.constants,
        capabilities: interface.capabilities.iter().map(|it| format!("{it:?}")).collect::<Vec<_>>(),
        extensions: interface.extensions,
    };
    let mut text = String::new();
    json.write(&mut text, Some(0));
    text + "\n"
}

/// One line.
pub fn diagnostic(diagnostic: &Diagnostic) -> String {
    let json = object! {
        version: VERSION,
        severity: diagnostic.severity.to_string(),
        message: diagnostic.message,
        warning: diagnostic.warning_name,
        location: diagnostic.location,
        notes: diagnostic.notes,
        help: diagnostic.help,
        rendered: diagnostic.to_string(),
    };
    let mut text = String::new();
    json.write(&mut text, None);
    text + "\n"
}

impl Json {
    /// With a depth, whatever holds a list of objects is spread over lines.
    fn write(&self, out: &mut String, depth: Option<usize>) {
        let (brackets, items): (_, Vec<_>) = match self {
            Json::Atom(text) => return out.push_str(text),
            Json::List(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Json::Object(items) => (['{', '}'], items.iter().map(|i| (Some(i.0), &i.1)).collect()),
        };
        let depth = depth.filter(|&depth| depth == 0 || self.is_tall());
        let new_line = |depth: usize| format!("\n{:1$}", "", 2 * depth);
        out.push(brackets[0]);
        for (index, (key, item)) in items.into_iter().enumerate() {
            out.push_str(if index == 0 { "" } else { "," });
            match depth {
                Some(depth) => out.push_str(&new_line(depth + 1)),
                None if index > 0 => out.push(' '),
                None => {}
            }
            if let Some(key) = key {
                let _ = write!(out, "\"{key}\": ");
            }
            item.write(out, depth.map(|depth| depth + 1));
        }
        out.extend(depth.map(new_line));
        out.push(brackets[1]);
    }

    fn is_tall(&self) -> bool {
        match self {
            Json::Atom(_) => false,
            Json::List(items) => matches!(items.first(), Some(Json::Object(_))),
            Json::Object(items) => items.iter().any(|item| item.1.is_tall()),
        }
    }

    fn and(self, more: Json) -> Json {
        match (self, more) {
            (Json::Object(mut items), Json::Object(more)) => {
                items.extend(more);
                Json::Object(items)
            }
            (other, _) => other,
        }
    }
}

impl ToJson for str {
    fn to_json(&self) -> Json {
        let mut text = String::from('"');
        for character in self.chars() {
            match character {
                '"' | '\\' => text.extend(['\\', character]),
                '\n' => text.push_str("\\n"),
                _ if character.is_control() => text += &format!("\\u{:04x}", character as u32),
                _ => text.push(character),
            }
        }
        Json::Atom(text + "\"")
    }
}

impl<T: ToJson + ?Sized> ToJson for &T {
    fn to_json(&self) -> Json {
        T::to_json(self)
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(&self) -> Json {
        self.as_ref().map_or(Json::Atom("null".into()), T::to_json)
    }
}

impl<T: ToJson> ToJson for [T] {
    fn to_json(&self) -> Json {
        Json::List(self.iter().map(T::to_json).collect())
    }
}

macro_rules! to_json {
    ($($ty:ty: |$this:ident| $json:expr;)*) => {
        $(impl ToJson for $ty {
            fn to_json(&self) -> Json {
                let $this = self;
                $json
            }
        })*
    };
}

to_json! {
    bool: |truth| Json::Atom(truth.to_string());
    u32: |number| Json::Atom(number.to_string());
    usize: |number| Json::Atom(number.to_string());
    // JavaScript rounds integers of 64 bits, so those are strings.
    u64: |bits| format!("{bits:#x}").to_json();
    i64: |number| number.to_string().to_json();
    String: |text| text.as_str().to_json();
    [u32; 3]: |size| size[..].to_json();
    Stage: |stage| stage.name().to_json();
    Scalar: |scalar| format!("{scalar:?}").to_lowercase().to_json();
    Type: |ty| type_json(ty);
    Location: |at| object! { file: at.file.display().to_string(), line: at.line, column: at.column };
    hlsl_core::Note: |note| object! { message: note.message, location: note.location };
    (String, i64): |variant| object! { name: variant.0, value: variant.1 };
    Enum: |e| object! { name: e.name, scalar: e.scalar, variants: e.variants };
    Struct: |s| object! { name: s.name, size: s.size, align: s.align, members: s.members };
    BitField: |f| object! { name: f.name, type: f.ty, offset: f.offset, width: f.width };
    Constant: |c| object! { name: c.name, type: c.ty, bits: c.bits };
    PushConstants: |p| object! { name: p.name, struct: p.contents, stages: p.stages };
    SpecConstant: |c| object! { name: c.name, id: c.id, scalar: c.scalar, default_bits: c.default };
    Member: |m| object! {
        name: m.name, offset: m.offset, size: m.size, type: m.ty, base: m.is_base,
        bit_fields: m.bit_fields,
    };
    StageVariable: |v| object! {
        name: v.name, semantic: v.semantic, location: v.location, type: v.ty,
    };
    EntryPoint: |e| object! {
        name: e.name, stage: e.stage, workgroup_size: e.workgroup_size, inputs: e.inputs,
        outputs: e.outputs,
    };
    Resource: |r| object! {
        name: r.name, set: r.set, binding: r.binding, array: r.count != Count::One,
        count: count(r.count), counter_binding: r.counter_binding, stages: r.stages,
    }.and(resource_json(&r.kind));
}

fn count(count: Count) -> Option<u32> {
    match count {
        Count::One => Some(1),
        Count::Array(count) => Some(count),
        _ => None,
    }
}

fn type_json(ty: &Type) -> Json {
    match ty {
        Type::Scalar(scalar) => object! { kind: "scalar", scalar: scalar },
        Type::Vector(scalar, count) => object! { kind: "vector", scalar: scalar, count: count },
        Type::Matrix { scalar, rows, columns, row_major, stride } => object! {
            kind: "matrix", scalar: scalar, rows: rows, columns: columns, row_major: row_major,
            stride: stride,
        },
        Type::Array { element, count, stride } => {
            object! { kind: "array", count: count, stride: stride, element: element }
        }
        Type::Struct(index) => object! { kind: "struct", index: index },
        Type::Enum(index) => object! { kind: "enum", index: index },
        _ => object! { kind: "unknown" },
    }
}

fn resource_json(kind: &ResourceKind) -> Json {
    match kind {
        ResourceKind::Buffer(buffer) => {
            let kind = match buffer.kind {
                BufferKind::Constant => "constant",
                BufferKind::Texture => "texture",
                BufferKind::Structured => "structured",
                BufferKind::Append => "append",
                BufferKind::Consume => "consume",
                BufferKind::ByteAddress => "byte_address",
                _ => "unknown",
            };
            object! { kind: "buffer", buffer: kind, writable: buffer.writable, type: buffer.contents }
        }
        ResourceKind::Image(image) => image_json(image),
        ResourceKind::Sampler => object! { kind: "sampler", comparison: false },
        ResourceKind::ComparisonSampler => object! { kind: "sampler", comparison: true },
        ResourceKind::AccelerationStructure => object! { kind: "acceleration_structure" },
        _ => object! { kind: "unknown" },
    }
}

fn image_json(image: &Image) -> Json {
    let dimension = match image.dimension {
        Dimension::D1 => "1d",
        Dimension::D2 => "2d",
        Dimension::D3 => "3d",
        Dimension::Cube => "cube",
        Dimension::Buffer => "buffer",
        Dimension::Subpass => "subpass",
        _ => "unknown",
    };
    object! {
        kind: "image", dimension: dimension, arrayed: image.arrayed,
        multisampled: image.multisampled, scalar: image.scalar, storage: image.storage,
        readable: image.readable, writable: image.writable, format: image.format.map(|it| format!("{it:?}")),
        compared: image.compared, sampled: image.sampled, combined: image.combined,
        input_attachment: image.input_attachment,
    }
}
