//! The JSON forms of an interface and of a diagnostic. docs/json.md defines them.
//!
//! People store these, so a key keeps its name and meaning, whatever becomes of the Rust types. Keys
//! and the values of `kind` may be added; any other change raises [`VERSION`].

use hlsl_core::reflection::*;
use hlsl_core::{Diagnostic, Location, Stage};
use serde_json::{Value, json};

const VERSION: u32 = 1;

pub fn interface(interface: &Interface) -> String {
    let known = interface.capabilities.iter().map(|capability| format!("{capability:?}"));
    let unknown = interface.unknown_capabilities.iter().map(u32::to_string);
    let json = json!({
        "version": VERSION,
        "entry_points": list(&interface.entry_points, entry_point),
        "resources": list(&interface.resources, resource),
        "push_constants": list(&interface.push_constants, |it| block(&it.name, it.contents, &it.stages)),
        "shader_records": list(&interface.shader_records, |it| block(&it.name, it.contents, &it.stages)),
        "spec_constants": list(&interface.spec_constants, spec_constant),
        "structs": list(&interface.structs, record),
        "enums": list(&interface.enums, enumeration),
        "constants": list(&interface.constants, constant),
        "capabilities": known.chain(unknown).collect::<Value>(),
        "extensions": interface.extensions,
    });
    format!("{json:#}\n")
}

/// One line.
pub fn diagnostic(diagnostic: &Diagnostic) -> String {
    let note = |it: &hlsl_core::Note| json!({ "message": it.message, "location": it.location.as_ref().map(location) });
    let json = json!({
        "version": VERSION,
        "severity": diagnostic.severity.to_string(),
        "message": diagnostic.message,
        "warning": diagnostic.warning_name,
        "location": diagnostic.location.as_ref().map(location),
        "notes": list(&diagnostic.notes, note),
        "help": diagnostic.help,
        "rendered": diagnostic.to_string(),
    });
    format!("{json}\n")
}

fn list<T>(items: &[T], item: impl Fn(&T) -> Value) -> Value {
    items.iter().map(item).collect()
}

fn location(at: &Location) -> Value {
    json!({
        "file": at.file.display().to_string(),
        "line": at.line,
        "column": at.column,
        "end_column": at.end_column,
    })
}

/// JavaScript rounds integers of 64 bits, so those are strings.
fn bits(bits: &u64) -> Value {
    format!("{bits:#x}").into()
}

fn scalar(scalar: Scalar) -> String {
    format!("{scalar:?}").to_lowercase()
}

fn stages(stages: &[Stage]) -> Value {
    list(stages, |stage| stage.name().into())
}

fn entry_point(entry: &EntryPoint) -> Value {
    let variable = |it: &StageVariable| json!({ "name": it.name, "semantic": it.semantic, "location": it.location, "type": ty(&it.ty) });
    json!({
        "name": entry.name,
        "stage": entry.stage.name(),
        "workgroup_size": entry.workgroup_size,
        "inputs": list(&entry.inputs, variable),
        "outputs": list(&entry.outputs, variable),
    })
}

fn block(name: &str, contents: usize, users: &[Stage]) -> Value {
    json!({ "name": name, "struct": contents, "stages": stages(users) })
}

fn spec_constant(constant: &SpecConstant) -> Value {
    json!({
        "name": constant.name,
        "id": constant.id,
        "scalar": scalar(constant.scalar),
        "default_bits": bits(&constant.default),
    })
}

fn constant(constant: &Constant) -> Value {
    json!({ "name": constant.name, "type": ty(&constant.ty), "bits": list(&constant.bits, bits) })
}

fn enumeration(values: &Enum) -> Value {
    let variant =
        |(name, value): &(String, i64)| json!({ "name": name, "value": value.to_string() });
    json!({
        "name": values.name,
        "scalar": scalar(values.scalar),
        "variants": list(&values.variants, variant),
    })
}

fn record(record: &Struct) -> Value {
    json!({
        "name": record.name,
        "size": record.size,
        "align": record.align,
        "members": list(&record.members, member),
    })
}

fn member(member: &Member) -> Value {
    let bit_field = |it: &BitField| json!({ "name": it.name, "type": ty(&it.ty), "offset": it.offset, "width": it.width });
    json!({
        "name": member.name,
        "offset": member.offset,
        "size": member.size,
        "type": ty(&member.ty),
        "base": member.is_base,
        "bit_fields": list(&member.bit_fields, bit_field),
    })
}

fn ty(described: &Type) -> Value {
    match *described {
        Type::Scalar(element) => json!({ "kind": "scalar", "scalar": scalar(element) }),
        Type::Vector(element, count) => {
            json!({ "kind": "vector", "scalar": scalar(element), "count": count })
        }
        Type::Matrix { scalar: element, rows, columns, row_major, stride } => json!({
            "kind": "matrix",
            "scalar": scalar(element),
            "rows": rows,
            "columns": columns,
            "row_major": row_major,
            "stride": stride,
        }),
        Type::Array { ref element, count, stride } => {
            json!({ "kind": "array", "count": count, "stride": stride, "element": ty(element) })
        }
        Type::Struct(index) => json!({ "kind": "struct", "index": index }),
        Type::Enum(index) => json!({ "kind": "enum", "index": index }),
        Type::Pointer(_) => ty(&Type::Scalar(Scalar::U64)),
        _ => json!({ "kind": "unknown" }),
    }
}

fn resource(resource: &Resource) -> Value {
    let count = match resource.count {
        Count::One => Some(1),
        Count::Array(count) => Some(count),
        _ => None,
    };
    let mut json = json!({
        "name": resource.name,
        "set": resource.set,
        "binding": resource.binding,
        "array": resource.count != Count::One,
        "count": count,
        "counter_binding": resource.counter_binding,
        "stages": stages(&resource.stages),
    });
    let kind = match &resource.kind {
        ResourceKind::Buffer(it) => buffer(it),
        ResourceKind::Image(it) => image(it),
        ResourceKind::Sampler => json!({ "kind": "sampler", "comparison": false }),
        ResourceKind::ComparisonSampler => json!({ "kind": "sampler", "comparison": true }),
        ResourceKind::AccelerationStructure => json!({ "kind": "acceleration_structure" }),
        _ => json!({ "kind": "unknown" }),
    };
    if let (Value::Object(keys), Value::Object(more)) = (&mut json, kind) {
        keys.extend(more);
    }
    json
}

fn buffer(buffer: &Buffer) -> Value {
    let kind = match buffer.kind {
        BufferKind::Constant => "constant",
        BufferKind::Texture => "texture",
        BufferKind::Structured => "structured",
        BufferKind::Append => "append",
        BufferKind::Consume => "consume",
        BufferKind::ByteAddress => "byte_address",
        BufferKind::Typed => "typed",
        _ => "unknown",
    };
    json!({
        "kind": "buffer",
        "buffer": kind,
        "writable": buffer.writable,
        "type": ty(&buffer.contents),
    })
}

fn image(image: &Image) -> Value {
    let dimension = match image.dimension {
        Dimension::D1 => "1d",
        Dimension::D2 => "2d",
        Dimension::D3 => "3d",
        Dimension::Cube => "cube",
        Dimension::Buffer => "buffer",
        Dimension::Subpass => "subpass",
        _ => "unknown",
    };
    json!({
        "kind": "image",
        "dimension": dimension,
        "arrayed": image.arrayed,
        "multisampled": image.multisampled,
        "scalar": scalar(image.scalar),
        "storage": image.storage,
        "readable": image.readable,
        "writable": image.writable,
        "format": image.format.map(|format| format!("{format:?}")),
        "compared": image.compared,
        "sampled": image.sampled,
        "combined": image.combined,
        "input_attachment": image.input_attachment,
    })
}
