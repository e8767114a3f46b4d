//! The names of types, and the declarations of structs.
//!
//! A row of HLSL's is a column of WGSL's, as of SPIR-V's. Structs that are spelled alike are one.

use spirv::Capability;

use super::Writer;
use super::atomics::Path;
use super::names::Names;
use crate::base::lists::CollectVec;
use crate::target::Feature;
use crate::types::{Scalar, Type, TypeId};

/// How memory differs from the values that it holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(super) struct Form {
    /// A `bool` is a word there.
    pub is_in_buffer: bool,
    /// Set if an atomic changes it or a part of it.
    pub atomic: Option<Path>,
}

impl Writer<'_> {
    pub(super) fn ty(&mut self, ty: TypeId) -> String {
        self.ty_in(ty, Form::default())
    }

    pub(super) fn ty_in(&mut self, ty: TypeId, form: Form) -> String {
        if let Some(name) = self.type_names.get(&(ty, form)) {
            return name.clone();
        }
        let name = self.spell(self.cx.types.machine(ty), form);
        self.type_names.insert((ty, form), name.clone());
        name
    }

    /// The form of the part at `index` of a `ty`.
    pub(super) fn form_of_part(&self, ty: TypeId, form: Form, index: u32) -> Form {
        let atomic = form.atomic.and_then(|path| self.atomics.step(self.cx, path, ty, index));
        Form { atomic, ..form }
    }

    fn spell(&mut self, ty: TypeId, form: Form) -> String {
        let is_plain = form.atomic.is_none();
        match self.cx.types.get(ty) {
            Type::Scalar(scalar) if is_plain => self.scalar(scalar, form).to_owned(),
            // WGSL has no atomic float, so the word holds its bits.
            Type::Scalar(Scalar::F32) => "atomic<u32>".to_owned(),
            Type::Scalar(scalar) if scalar.bits() == 16 || scalar.is_float() => {
                let name = scalar.name();
                self.refuse(&format!("has no atomic or `globallycoherent` memory of `{name}`")).text
            }
            Type::Scalar(scalar) => format!("atomic<{}>", self.scalar(scalar, form)),
            Type::Vector(scalar, count) if is_plain => {
                self.of(&format!("vec{count}"), scalar, form)
            }
            Type::Matrix(scalar, rows, columns) if is_plain && scalar.is_float() => {
                self.of(&format!("mat{rows}x{columns}"), scalar, form)
            }
            Type::Vector(_, count) | Type::Matrix(_, count, _) | Type::Array(_, count) => {
                let part = self.ty_in(self.cx.types.part(ty, 0), self.form_of_part(ty, form, 0));
                match count {
                    0 if form.is_in_buffer => format!("array<{part}>"),
                    _ => format!("array<{part}, {}>", count.max(1)),
                }
            }
            Type::Struct(id) => {
                let mut members = Vec::new();
                for index in 0..self.cx.types.part_count(ty) {
                    let form = self.form_of_part(ty, form, index);
                    let member = self.ty_in(self.cx.types.part(ty, index), form);
                    let name = &self.members(ty)[index as usize];
                    members.push(format!("{name}: {member}"));
                }
                self.record(self.cx.names.text(self.cx.types.record(id).name), &members)
            }
            Type::Spirv(_) => self.refuse("takes no inline SPIR-V in WGSL").text,
            // A resource within a struct, which nothing reads from there.
            _ => "u32".to_owned(),
        }
    }

    fn of(&mut self, generator: &str, scalar: Scalar, form: Form) -> String {
        match self.scalar(scalar, form) {
            word @ ("f32" | "i32" | "u32") => format!("{generator}{}", &word[..1]),
            "f16" => format!("{generator}h"),
            other => format!("{generator}<{other}>"),
        }
    }

    pub(super) fn scalar(&mut self, scalar: Scalar, form: Form) -> &'static str {
        match scalar {
            Scalar::Bool if form.is_in_buffer => "u32",
            Scalar::Bool => "bool",
            Scalar::I32 => "i32",
            Scalar::U32 => "u32",
            Scalar::F16 => {
                self.enable("f16");
                self.capability(Capability::Float16);
                "f16"
            }
            Scalar::I16 | Scalar::U16 => {
                self.require(Feature::ShortIntegers, "");
                self.enable("wgpu_int16");
                self.capability(Capability::Int16);
                if scalar.is_signed() { "i16" } else { "u16" }
            }
            Scalar::I64 | Scalar::U64 => {
                self.require(Feature::LongIntegers, "");
                self.capability(Capability::Int64);
                if scalar.is_signed() { "i64" } else { "u64" }
            }
            Scalar::F64 => {
                self.require(Feature::Doubles, "");
                self.enable("wgpu_f64");
                self.capability(Capability::Float64);
                "f64"
            }
            _ => "f32",
        }
    }

    pub(super) fn members(&mut self, ty: TypeId) -> &[String] {
        self.members.get_or_insert_with(ty, || {
            let mut siblings = Names::default();
            let wanted = self.cx.types.fields(ty).iter().map(|it| self.cx.names.text(it.name));
            wanted.map(|wanted| siblings.member(wanted)).collect_vec()
        })
    }

    /// The name of a struct with these declarations of members.
    pub(super) fn record(&mut self, wanted: &str, members: &[String]) -> String {
        let body =
            if members.is_empty() { "empty: u32".to_owned() } else { members.join(",\n    ") };
        let (name, is_new) = self.share(format!("struct {wanted}\n{body}"), wanted);
        if is_new {
            self.out.structs += &format!("struct {name} {{\n    {body},\n}}\n\n");
        }
        name
    }
}
