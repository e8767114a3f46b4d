//! Types as HLSL writes them, for the generated documentation.

use hlsl_core::reflection::{Interface, Scalar, Type};

pub(super) fn hlsl_spelling(interface: &Interface, ty: &Type) -> String {
    let scalar = |scalar| match scalar {
        Scalar::Bool => "bool",
        Scalar::I16 => "int16_t",
        Scalar::U16 => "uint16_t",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "int64_t",
        Scalar::U64 => "uint64_t",
        Scalar::F16 => "float16_t",
        Scalar::F64 => "double",
        _ => "float",
    };
    let mut ty = ty;
    let mut dimensions = String::new();
    while let Type::Array { element, count, .. } = ty {
        dimensions += &count.map_or("[]".to_owned(), |count| format!("[{count}]"));
        ty = element;
    }
    let element = match *ty {
        Type::Scalar(element) => Some(scalar(element).to_owned()),
        Type::Vector(element, count) => Some(format!("{}{count}", scalar(element))),
        Type::Matrix { scalar: element, rows, columns, row_major, .. } => {
            let order = if row_major { "row_major" } else { "column_major" };
            Some(format!("{order} {}{rows}x{columns}", scalar(element)))
        }
        Type::Struct(index) => interface.structs.get(index).map(|layout| layout.name.clone()),
        Type::Enum(index) => interface.enums.get(index).map(|values| values.name.clone()),
        _ => None,
    };
    element.filter(|name| !name.is_empty()).unwrap_or("?".to_owned()) + &dimensions
}
