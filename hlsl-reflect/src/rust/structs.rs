//! Writes the planned records.
//!
//! Every byte of a struct belongs to a field, and assertions beside it prove so. That is what makes
//! the `Pod` that `__pod!` implements sound.

use hlsl_core::reflection::{BitField, Scalar, Type};

use super::code::{Code, emit};
use super::names::{Scope, quoted, unraw};
use super::plan::{Field, Origin, Record};
use super::shape::{LOCAL_PREFIX, Shape};
use super::{Module, constants};
use crate::Error;
use crate::options::lookup;

pub(super) fn check_options(module: &Module) -> Result<(), Error> {
    let replaceable = (0..module.records.len()).filter(|&i| Some(i) != module.spec_constants);
    let choices: Vec<&str> = replaceable.map(|index| module.names.record_key(index)).collect();
    let mut types = module.options.types.iter();
    types.try_for_each(|(name, _)| Error::check_choice("types", name, "struct", &choices))
}

pub(super) fn write(code: &mut Code, module: &Module) -> Result<(), Error> {
    let replacement = |index| lookup(&module.options.types, module.names.record_key(index));
    let mut foreign = Vec::new();
    for (index, record) in module.records.iter().enumerate() {
        let ident = &module.names.records[index];
        let writer = Writer { module, record, ident, fields: field_idents(record) };
        code.gap();
        if let Some(path) = replacement(index) {
            writer.alias(code, path);
            continue;
        }
        writer.definition(code);
        writer.methods(code)?;
        for shape in record.fields.iter().map(|field| field.shape.innermost()) {
            let is_foreign = match shape {
                Shape::Record(inner) | Shape::Split { record: inner, .. } => {
                    replacement(inner.index).is_some()
                }
                _ => matches!(shape, Shape::Glam(_)),
            };
            if is_foreign && !foreign.contains(&shape) {
                foreign.push(shape);
            }
        }
    }
    for shape in foreign {
        let (runtime, ty) = (module.names.runtime(0), shape.spelling(&module.names, 0));
        code.gap();
        emit!(code, "const _: () = {runtime}::__private::assert_pod::<{ty}, {}>();", shape.size());
    }
    Ok(())
}

/// The identifiers of a record's fields, in declaration order.
pub(super) fn field_idents(record: &Record) -> Vec<String> {
    // The space makes a word of bit-fields yield to a member that is really called `x_bits`.
    let name = |field: &Field| match field.bit_fields[..] {
        [] => field.name.clone(),
        _ => format!("{} bits", field.name),
    };
    let names: Vec<String> = record.fields.iter().map(name).collect();
    Scope::default().claim_all(&names.iter().map(String::as_str).collect::<Vec<_>>())
}

struct Writer<'a> {
    module: &'a Module<'a>,
    record: &'a Record,
    ident: &'a str,
    fields: Vec<String>,
}

/// A bit-field with its methods' names.
struct Accessor<'a> {
    bits: &'a BitField,
    /// The index of the field that holds it.
    word: usize,
    getter: String,
    setter: String,
    /// The type that the methods take and give.
    ty: String,
    /// The integer behind that type.
    scalar: Scalar,
}

impl Writer<'_> {
    fn summary(&self) -> String {
        let (name, size) = (quoted(&self.record.name), self.record.size);
        match self.record.origin {
            Origin::SpecConstants => "The specialisation constants.".to_owned(),
            Origin::SplitArray => format!("{name}, whose padding no Rust array can express."),
            Origin::Vertex => format!("{name} in a vertex buffer: {size} bytes."),
            Origin::Tight => format!("{name} where the next member starts in its padding."),
            _ => format!("{name}: {size} bytes."),
        }
    }

    /// Uses the user's type, which must have each field at its offset and large enough.
    fn alias(&self, code: &mut Code, path: &str) {
        let (ident, size) = (self.ident, self.record.size);
        let name = unraw(ident);
        emit!(
            code,
            "/// {}
            pub type {ident} = {path};

            const _: () = ::core::assert!(::core::mem::size_of::<{ident}>() == {size}, \
                \"`{name}` has {size} bytes in the shader\");",
            self.summary(),
        );
        self.assert_members(code, self.record, "", 0);
    }

    /// `record` lies at byte `start` of the user's type, and `path` leads to its members.
    fn assert_members(&self, code: &mut Code, record: &Record, path: &str, start: u32) {
        let (ident, runtime) = (self.ident, self.module.names.runtime(0));
        for (field, member) in record.fields.iter().zip(field_idents(record)) {
            let (offset, size) = (start + field.offset, field.shape.size());
            let mut path = format!("{path}{member}");
            let place = format!("`{}.{}`", unraw(ident), path.replace("r#", ""));
            // Nothing else vouches for an array's stride.
            let is_array = matches!(&field.shape, Shape::Array(element, _)
                if !matches!(**element, Shape::Scalar(_)));
            let comparison = if is_array { "==" } else { ">=" };
            emit!(
                code,
                "const _: () = ::core::assert!({runtime}::__offset!({ident}, {path}) == {offset}, \
                    \"{place} is at byte {offset} in the shader\");
                const _: () = ::core::assert!({runtime}::__private::field_size(\
                    |__value: &{ident}| &raw const __value.{path}) {comparison} {size}, \
                    \"{place} has {size} bytes in the shader\");"
            );
            let mut shape = &field.shape;
            while let Shape::Array(element, 1..) = shape {
                path += "[0]";
                shape = element;
            }
            if let Shape::Record(inner) = shape
                && let inner = &self.module.records[inner.index]
                && inner.origin != Origin::SplitArray
            {
                self.assert_members(code, inner, &(path + "."), offset);
            }
        }
    }

    fn definition(&self, code: &mut Code) {
        let (ident, record, names) = (self.ident, self.record, &self.module.names);
        let runtime = names.runtime(0);
        let packed = record.packed.map_or(String::new(), |align| format!(", packed({align})"));
        emit!(code, "/// {}\n#[repr(C{packed})]", self.summary());
        emit!(code, "#[derive(Clone, Copy, PartialEq)]\npub struct {ident} {{");

        let mut ordered: Vec<(&Field, &String)> = record.fields.iter().zip(&self.fields).collect();
        ordered.sort_by_key(|(field, _)| (field.offset, field.shape.size()));
        let mut scope = Scope::reserving(&self.fields.iter().map(|f| unraw(f)).collect::<Vec<_>>());
        // Public, because `..Default::default()` needs every field to be.
        let mut pad = |code: &mut Code, from: u32, to: u32| {
            if from < to {
                let (ident, size) = (scope.claim(&format!("_pad{from}")), to - from);
                emit!(code, "#[doc(hidden)]\npub {ident}: {runtime}::Padding<{size}>,");
            }
        };
        let mut end = 0;
        for &(field, member) in &ordered {
            pad(code, end, field.offset);
            let what = if field.bit_fields.is_empty() { &field.description } else { "Bit-fields" };
            let ty = field.shape.spelling(names, 0);
            emit!(code, "/// {what}, at byte {}.\npub {member}: {ty},", field.offset);
            end = field.offset + field.shape.size();
        }
        pad(code, end, record.size);

        // One assertion for the whole struct costs rustc far less than one for each field.
        emit!(code, "}}\n\nconst _: () = ::core::assert!(");
        emit!(code, "::core::mem::size_of::<{ident}>() == {}", record.size);
        for (Field { offset, .. }, member) in ordered {
            emit!(code, "&& ::core::mem::offset_of!({ident}, {member}) == {offset}");
        }
        code.lines(");\n");
        self.traits(code);
    }

    fn traits(&self, code: &mut Code) {
        let (ident, runtime) = (self.ident, self.module.names.runtime(0));
        if self.record.origin == Origin::SpecConstants {
            let fields = self.fields.join(", ");
            emit!(code, "{runtime}::__pod!({ident} {{ {fields} }}, Self::DEFAULT);");
        } else if self.record.packed.is_some() {
            emit!(code, "{runtime}::__pod!({ident} {{ {} }});", self.fields.join(", "));
        } else {
            // This form prints the fields without copying them, which rustc also checks faster.
            let default = format!("{runtime}::__private::zeroed()");
            let (mut names, mut fields) = (ident.to_owned(), String::new());
            for field in &self.fields {
                names.extend([" ", field]);
                fields.extend([" &self.", field, ","]);
            }
            emit!(code, "{runtime}::__pod!({ident}, {default}, \"{names}\", self,{fields});");
        }
    }

    fn methods(&self, code: &mut Code) -> Result<(), Error> {
        let accessors = self.accessors()?;
        emit!(code, "\nimpl {} {{", self.ident);
        if self.record.origin == Origin::SpecConstants {
            constants::write_spec_constant_items(code, self.module, &self.record.fields);
        }
        self.constructor(code, &accessors);
        for accessor in &accessors {
            self.bit_field_methods(code, accessor);
        }
        code.lines("}");
        Ok(())
    }

    fn constructor(&self, code: &mut Code, accessors: &[Accessor]) {
        let names = &self.module.names;
        let mut scope = names.parameter_scope();
        let mut claim = |name: &str| match unraw(name) {
            name if name.starts_with(LOCAL_PREFIX) => scope.claim(&format!("p{name}")),
            name => scope.claim(name),
        };
        let this = format!("{LOCAL_PREFIX}t");
        let mut parameters = Vec::new();
        // rustc checks a struct expression faster than assignments, so only the rest is assigned.
        let (mut initialisers, mut initialised) = (String::new(), 0);
        let mut body = Code::default();
        for (index, (field, member)) in self.record.fields.iter().zip(&self.fields).enumerate() {
            if field.bit_fields.is_empty() && !matches!(field.shape, Shape::Array(_, 0)) {
                let parameter = claim(member);
                parameters.push(format!("{parameter}: {}", field.shape.plain_spelling(names)));
                if field.shape.has_plain_form() {
                    let to = format!("{this}.{member}");
                    field.shape.write_fill(&mut body, names, &to, &parameter);
                } else {
                    let label = if parameter == *member { ["", ""] } else { [member, ": "] };
                    initialisers.extend([label[0], label[1], &parameter, ", "]);
                    initialised += 1;
                }
            }
            for accessor in accessors.iter().filter(|accessor| accessor.word == index) {
                let parameter = claim(&accessor.getter);
                parameters.push(format!("{parameter}: {}", accessor.ty));
                emit!(body, "{this}.{}({parameter});", accessor.setter);
            }
        }
        let by_id = self.record.origin == Origin::SpecConstants;
        let order = if by_id { "the order of their ids" } else { "declaration order" };
        let covered: u32 = self.record.fields.iter().map(|field| field.shape.size()).sum();
        if initialised < self.fields.len() || covered < self.record.size {
            initialisers += &format!("..{}::__private::zeroed()", names.runtime(0));
        }
        code.gap();
        emit!(code, "/// Takes the members in {order}, without their padding.");
        emit!(code, "pub const fn new({}) -> Self {{", parameters.join(", "));
        let value = format!("Self {{ {} }}", initialisers.trim_end_matches(", "));
        match body.finish() {
            rest if rest.is_empty() => emit!(code, "{value}\n}}"),
            rest => emit!(code, "let mut {this} = {value};\n{rest}{this}\n}}"),
        }
    }

    fn accessors(&self) -> Result<Vec<Accessor<'_>>, Error> {
        let names = &self.module.names;
        let mut scope = Scope::reserving(&["new"]);
        let mut accessors = Vec::new();
        for (word, field) in self.record.fields.iter().enumerate() {
            // A bit-field without a name is only a gap.
            for bits in field.bit_fields.iter().filter(|bits| !bits.name.is_empty()) {
                let typed = match bits.ty {
                    Type::Scalar(Scalar::Bool) => Some(("bool".to_owned(), Scalar::Bool)),
                    Type::Scalar(scalar) => Some((constants::integer_type(names, scalar), scalar)),
                    Type::Enum(index) => self.module.interface.enums.get(index).map(|values| {
                        let integer = constants::integer_type(names, values.scalar);
                        let named = !values.name.is_empty();
                        (if named { names.enums[index].clone() } else { integer }, values.scalar)
                    }),
                    _ => None,
                };
                let end = bits.offset.saturating_add(bits.width);
                let fits = bits.width > 0 && end.div_ceil(8) <= field.shape.size();
                let is_word = matches!(field.shape, Shape::Scalar(_) | Shape::Enum(..));
                let Some((ty, scalar)) = typed.filter(|_| fits && is_word) else {
                    return Err(Error::new(format!("{} is no bit-field", quoted(&bits.name))));
                };
                let getter = scope.claim(&bits.name);
                accessors.push(Accessor { bits, word, getter, setter: String::new(), ty, scalar });
            }
        }
        for accessor in &mut accessors {
            accessor.setter = scope.claim(&format!("set_{}", accessor.bits.name));
        }
        Ok(accessors)
    }

    fn bit_field_methods(&self, code: &mut Code, accessor: &Accessor) {
        let Accessor { bits, getter, setter, ty, .. } = accessor;
        let (offset, width, name) = (bits.offset, bits.width, quoted(&bits.name));
        let mut word = format!("self.{}", self.fields[accessor.word]);
        if !matches!(self.record.fields[accessor.word].shape, Shape::Scalar(s) if s != Scalar::Bool)
        {
            word += ".0";
        }
        let integer = constants::integer_type(&self.module.names, accessor.scalar);
        let wide = if integer.starts_with('i') { "i64" } else { "u64" };
        let (left, right) = (64 - offset - width, 64 - width);
        let number = format!("((({word} as {wide}) << {left}) >> {right}) as {integer}");
        let (read, written) = match ty.as_str() {
            "bool" => (format!("{number} != 0"), "__value"),
            _ if *ty == integer => (number, "__value"),
            _ => (format!("{ty}({number})"), "__value.0"),
        };
        let mask = (u64::MAX >> right) << offset;
        emit!(
            code,
            "
            /// The bit-field {name}: {width} bits from bit {offset}.
            pub const fn {getter}(&self) -> {ty} {{
                {read}
            }}

            /// Sets the bit-field {name} to the low {width} bits of the value.
            pub const fn {setter}(&mut self, __value: {ty}) {{
                {word} = (({word} as u64 & !{mask:#x}) | ((({written} as u64) << {offset}) & {mask:#x})) as _;
            }}"
        );
    }
}
