//! The key that picks a variant at run time. It can only hold combinations that were compiled.

use super::code::{Code, emit};
use super::names::{Scope, quoted};
use super::{Module, words};
use crate::variants::{Axis, Variants};

const DERIVES: &str = "Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug";

/// One macro's field in the key.
struct KeyField {
    ident: String,
    ty: String,
    /// An expression for each of the macro's values.
    values: Vec<String>,
    /// The position of the field's value in the list that the user gave.
    position: String,
}

pub(super) fn write(code: &mut Code, module: &Module, variants: &Variants) {
    let Some(key) = &module.names.variant else { return };
    let names: Vec<&str> = variants.axes.iter().map(|axis| &*axis.name).collect();
    code.gap();
    code.lines("/// The values of the macros that are not simply on or off.\npub mod variants {");
    let idents = Scope::default().claim_all(&names);
    let fields: Vec<KeyField> =
        variants.axes.iter().zip(idents).map(|(axis, ident)| field(code, axis, ident)).collect();
    code.lines("}");

    code.gap();
    emit!(code, "/// Picks a variant. The default has each macro's first value.");
    emit!(code, "#[derive({DERIVES})]\npub struct {key} {{");
    for (field, name) in fields.iter().zip(names) {
        emit!(code, "/// The macro {}.\npub {}: {},", quoted(name), field.ident, field.ty);
    }
    emit!(
        code,
        "}}

        impl ::core::default::Default for {key} {{
            fn default() -> Self {{
                Self::ALL[0]
            }}
        }}

        impl {key} {{
            /// Every variant. The last macro changes fastest.
            pub const ALL: [Self; {}] = [",
        variants.modules.len()
    );
    for index in 0..variants.modules.len() {
        let positions = Axis::positions(&variants.axes, index);
        let value = |(field, position): (&KeyField, usize)| {
            format!("{}: {}", field.ident, field.values[position])
        };
        let values: Vec<String> = fields.iter().zip(positions).map(value).collect();
        emit!(code, "Self {{ {} }},", values.join(", "));
    }
    let index = fields.iter().fold("0".to_owned(), |index, field| {
        format!("({index}) * {} + {}", field.values.len(), field.position)
    });
    emit!(
        code,
        "];

        /// This variant's position in [`Self::ALL`].
        pub const fn index(self) -> usize {{
            {index}
        }}"
    );
    write_tables(code, module, variants);
    code.lines("}");
}

/// Declares the field's enum, if it needs one.
fn field(code: &mut Code, axis: &Axis, ident: String) -> KeyField {
    let values: Vec<&str> = axis.values.iter().map(String::as_str).collect();
    if let ["0", "1"] | ["1", "0"] | ["false", "true"] | ["true", "false"] = values[..] {
        let first = matches!(values[0], "1" | "true");
        let position = format!("(self.{ident} != {first}) as usize");
        let values = vec![first.to_string(), (!first).to_string()];
        return KeyField { ident, ty: "bool".to_owned(), values, position };
    }
    let spelled: Vec<String> = values.iter().map(|value| value.replace('-', "minus_")).collect();
    let cases = Scope::default().claim_all(&spelled.iter().map(String::as_str).collect::<Vec<_>>());
    code.gap();
    emit!(code, "/// The values of {}.", quoted(&axis.name));
    emit!(code, "#[derive({DERIVES})]\npub enum {ident} {{");
    for (case, value) in cases.iter().zip(values) {
        emit!(code, "/// {}.\n{case},", quoted(&format!("{}={value}", axis.name)));
    }
    code.lines("}");
    let ty = format!("variants::{ident}");
    let values = cases.iter().map(|case| format!("{ty}::{case}")).collect();
    KeyField { position: format!("self.{ident} as usize"), ident, ty, values }
}

fn write_tables(code: &mut Code, module: &Module, variants: &Variants) {
    let count = variants.modules.len();
    emit!(
        code,
        "
        /// This variant's SPIR-V.
        pub const fn spirv(self) -> &'static [u32] {{
            static __MODULES: [&[u32]; {count}] = [
                SPIRV,"
    );
    for words in &module.words[1..] {
        words::write_slice(code, module, words, "", ",");
    }
    code.lines("];\n__MODULES[self.index()]\n}");

    let sizes: Option<Vec<[u32; 3]>> =
        variants.modules.iter().map(|module| module.workgroup_size).collect();
    if let Some(sizes) = sizes {
        emit!(
            code,
            "
            /// This variant's `numthreads`.
            pub const fn workgroup_size(self) -> [u32; 3] {{
                {sizes:?}[self.index()]
            }}"
        );
    }
}
