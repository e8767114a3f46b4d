//! The entry points and bindings as text, which ends the listing of `--emit ast`.

use std::fmt::Write;

use crate::model::{Interface, Scalar, StageVariable, Type};

pub fn print(interface: &Interface) -> String {
    let mut text = String::new();
    for entry in &interface.entry_points {
        let size =
            entry.workgroup_size.map_or(String::new(), |size| format!(", workgroups of {size:?}"));
        let _ = writeln!(text, "\nentry point {} ({:?}{size})", entry.name, entry.stage);
        for (way, variables) in [("in", &entry.inputs), ("out", &entry.outputs)] {
            for StageVariable { location, name, ty, semantic, .. } in variables {
                let _ = writeln!(
                    text,
                    "  {way} location {location}: {} {name} : {semantic}",
                    type_name(ty)
                );
            }
        }
        for resource in
            interface.resources.iter().filter(|resource| resource.stages.contains(&entry.stage))
        {
            let set = resource.set;
            let name = &resource.name;
            let _ = writeln!(text, "  set {set} binding {}: {name}", resource.binding);
            if let Some(counter) = resource.counter_binding {
                let _ = writeln!(text, "  set {set} binding {counter}: {name}@count");
            }
        }
        for block in
            interface.push_constants.iter().filter(|block| block.stages.contains(&entry.stage))
        {
            let _ = writeln!(text, "  push constants: {}", block.name);
        }
    }
    text
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Scalar(scalar) => scalar_name(*scalar).to_owned(),
        Type::Vector(scalar, count) => format!("{}{count}", scalar_name(*scalar)),
        Type::Matrix { scalar, rows, columns, .. } => {
            format!("{}{rows}x{columns}", scalar_name(*scalar))
        }
        Type::Array { element, count, .. } => {
            format!("{}[{}]", type_name(element), count.unwrap_or(0))
        }
        Type::Struct(_) => "struct".to_owned(),
        Type::Enum(_) => "enum".to_owned(),
        Type::Pointer(_) => "pointer".to_owned(),
    }
}

fn scalar_name(scalar: Scalar) -> &'static str {
    ["bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float", "double"]
        [scalar as usize]
}
