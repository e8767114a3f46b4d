//! Enums, constants and specialisation constants.

use hlsl_core::reflection::{Constant, Enum, Interface, Scalar, Type};

use super::code::{Code, emit};
use super::names::{Scope, quoted};
use super::plan::{Field, Origin, Plan, hlsl_spelling};
use super::shape::Shape;
use super::{Module, Names};

/// Lays the specialisation constants out one after another, as the data that Vulkan takes.
pub(super) fn plan_spec_constants(plan: &mut Plan, interface: &Interface) -> Option<usize> {
    let align = interface.spec_constants.iter().map(|constant| constant.scalar.size()).max()?;
    let mut fields = Vec::new();
    let mut end = 0u32;
    for constant in &interface.spec_constants {
        let offset = end.next_multiple_of(constant.scalar.size());
        let description = format!("`constant_id({})`", constant.id);
        fields.push(Field::new(
            &constant.name,
            Shape::Scalar(constant.scalar),
            offset,
            description,
        ));
        end = offset + constant.scalar.size();
    }
    let size = end.next_multiple_of(align);
    Some(plan.add("SpecConstants", Origin::SpecConstants, fields, size, align).index)
}

/// The associated constants of `SpecConstants`, whose fields are `fields`.
pub(super) fn write_spec_constant_items(code: &mut Code, module: &Module, fields: &[Field]) {
    let constants = &module.interface.spec_constants;
    let mut defaults = Vec::new();
    let mut entries = Vec::new();
    for (constant, field) in constants.iter().zip(fields) {
        defaults.push(literal(&module.names, constant.scalar, constant.default, 0));
        entries.push((constant.id, field.offset, constant.scalar.size()));
    }
    emit!(
        code,
        "/// The values that the shader declares.
        pub const DEFAULT: Self = Self::new({});

        /// Each constant's id, offset and size.
        pub const ENTRIES: [(u32, u32, usize); {}] = {entries:?};",
        defaults.join(", "),
        entries.len(),
    );
}

pub(super) fn write(code: &mut Code, module: &Module) {
    let mut constants = module.interface.constants.clone();
    for (values, ident) in module.interface.enums.iter().zip(&module.names.enums) {
        if !values.name.is_empty() {
            write_enum(code, &module.names, values, ident);
            continue;
        }
        for (name, value) in &values.variants {
            let mut constant = Constant::default();
            (constant.name, constant.bits) = (name.clone(), vec![*value as u64]);
            constant.ty = Type::Scalar(values.scalar);
            constants.push(constant);
        }
    }
    code.gap();
    code.lines("/// The shader's `static const` values.\npub mod constants {");
    let names: Vec<&str> = constants.iter().map(|constant| &*constant.name).collect();
    for (constant, ident) in constants.iter().zip(Scope::default().claim_all(&names)) {
        if let Some((ty, value)) = typed_value(module, constant) {
            let declaration = hlsl_spelling(module.interface, &constant.ty) + " " + &constant.name;
            emit!(code, "/// {}.\npub const {ident}: {ty} = {value};", quoted(&declaration));
        }
    }
    code.lines("}");
}

/// A GPU can write any number into an enum, so it is a wrapped integer rather than a Rust enum.
fn write_enum(code: &mut Code, names: &Names, values: &Enum, ident: &str) {
    code.gap();
    emit!(
        code,
        "/// The enum {}.
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
        pub struct {ident}(pub {});

        {}::__pod!({ident});

        impl {ident} {{",
        quoted(&values.name),
        integer_type(names, values.scalar),
        names.runtime(0),
    );
    let cases: Vec<&str> = values.variants.iter().map(|(name, _)| name.as_str()).collect();
    for ((name, value), case) in values.variants.iter().zip(Scope::default().claim_all(&cases)) {
        let value = literal(names, integer(values.scalar), *value as u64, 0);
        emit!(code, "/// {}.\npub const {case}: Self = Self({value});", quoted(name));
    }
    code.lines("}");
}

/// The integer that holds an enum or a bit-field of this type.
pub(super) fn integer(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::Bool | Scalar::F32 => Scalar::U32,
        Scalar::F16 => Scalar::U16,
        Scalar::F64 => Scalar::U64,
        integer => integer,
    }
}

pub(super) fn integer_type(names: &Names, scalar: Scalar) -> String {
    names.scalar(integer(scalar), 0)
}

fn typed_value(module: &Module, constant: &Constant) -> Option<(String, String)> {
    let names = &module.names;
    let plain = |scalar| match scalar {
        Scalar::Bool => "bool".to_owned(),
        _ => names.scalar(scalar, 1),
    };
    Some(match (&constant.ty, &constant.bits[..]) {
        (&Type::Scalar(scalar), &[bits]) => (plain(scalar), literal(names, scalar, bits, 1)),
        (&Type::Vector(scalar, _), all) => {
            let values: Vec<_> = all.iter().map(|&bits| literal(names, scalar, bits, 1)).collect();
            (format!("[{}; {}]", plain(scalar), all.len()), format!("[{}]", values.join(", ")))
        }
        (&Type::Enum(index), &[bits]) => {
            let values = module.interface.enums.get(index)?;
            let value = literal(names, integer(values.scalar), bits, 1);
            if values.name.is_empty() {
                return Some((integer_type(names, values.scalar), value));
            }
            let ty = format!("super::{}", names.enums[index]);
            (ty.clone(), format!("{ty}({value})"))
        }
        _ => return None,
    })
}

/// An expression with exactly these bits.
fn literal(names: &Names, scalar: Scalar, bits: u64, depth: usize) -> String {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::I16 => (bits as i16).to_string(),
        Scalar::U16 => (bits as u16).to_string(),
        Scalar::I32 => (bits as i32).to_string(),
        Scalar::U32 => (bits as u32).to_string(),
        Scalar::I64 => (bits as i64).to_string(),
        Scalar::F16 => format!("{}::from_bits({:#x})", names.scalar(scalar, depth), bits as u16),
        Scalar::F32 if single.is_finite() => format!("{single:?}"),
        Scalar::F32 => format!("f32::from_bits({:#x})", bits as u32),
        Scalar::F64 if double.is_finite() => format!("{double:?}"),
        Scalar::F64 => format!("f64::from_bits({bits:#x})"),
        _ => bits.to_string(),
    }
}
