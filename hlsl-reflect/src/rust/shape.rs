//! The Rust type that lays a shader's type out, and how to fill it from a type without padding.

use hlsl_core::reflection::Scalar;

use super::Names;
use super::code::{Code, emit};

/// A Rust type. It never has implicit padding.
#[derive(Clone, PartialEq, Debug)]
pub(super) enum Shape {
    Scalar(Scalar),
    /// `u8` or `i8`, which only vertex formats have.
    Byte {
        signed: bool,
    },
    /// An index into the interface's enums.
    Enum(usize, Scalar),
    Glam(Glam),
    Array(Box<Shape>, u32),
    /// A scalar, enum or vector, then `extra` more of its `lane` that hold nothing.
    Padded {
        value: Box<Shape>,
        lane: Box<Shape>,
        extra: u32,
    },
    Record(RecordRef),
    /// An array whose last element lacks its padding: a record with the fields `head` and `last`.
    Split {
        record: RecordRef,
        head: Box<Shape>,
        count: u32,
        last: Box<Shape>,
    },
}

/// A generated struct.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) struct RecordRef {
    pub index: usize,
    pub size: u32,
    pub align: u32,
}

/// One of glam's types. `align` is the largest that it has on any target.
#[derive(Clone, PartialEq, Debug)]
pub(super) struct Glam {
    pub name: String,
    pub size: u32,
    pub align: u32,
}

impl Glam {
    /// The type of `count` scalars that takes `size` bytes.
    pub fn vector(scalar: Scalar, count: u32, size: u32) -> Option<Glam> {
        let prefix = match scalar {
            Scalar::F32 if (count, size) == (3, 16) => {
                return Some(Glam { name: "Vec3A".to_owned(), size, align: 16 });
            }
            Scalar::F32 => "",
            Scalar::F64 => "D",
            Scalar::I32 => "I",
            Scalar::U32 => "U",
            Scalar::I16 => "I16",
            Scalar::U16 => "U16",
            Scalar::I64 => "I64",
            Scalar::U64 => "U64",
            _ => return None,
        };
        let align = if (scalar, count) == (Scalar::F32, 4) { 16 } else { scalar.size() };
        ((2..=4).contains(&count) && size == count * scalar.size()).then(|| Glam {
            name: format!("{prefix}Vec{count}"),
            size,
            align,
        })
    }

    /// The square matrix whose columns lie `stride` bytes apart.
    pub fn matrix(scalar: Scalar, order: u32, stride: u32) -> Option<Glam> {
        let (name, align) = match (scalar, order, stride) {
            (Scalar::F32, 2, 8) => ("Mat2", 16),
            (Scalar::F32, 3, 12) => ("Mat3", 4),
            (Scalar::F32, 3, 16) => ("Mat3A", 16),
            (Scalar::F32, 4, 16) => ("Mat4", 16),
            (Scalar::F64, 2, 16) => ("DMat2", 8),
            (Scalar::F64, 3, 24) => ("DMat3", 8),
            (Scalar::F64, 4, 32) => ("DMat4", 8),
            _ => return None,
        };
        Some(Glam { name: name.to_owned(), size: order * stride, align })
    }
}

impl Shape {
    pub fn array(self, count: u32) -> Shape {
        Shape::Array(Box::new(self), count)
    }

    /// In bytes. It saturates, so that an absurd type fails to fit rather than wrapping.
    pub fn size(&self) -> u32 {
        match self {
            Shape::Scalar(scalar) | Shape::Enum(_, scalar) => scalar.size(),
            Shape::Byte { .. } => 1,
            Shape::Glam(glam) => glam.size,
            Shape::Array(element, count) => element.size().saturating_mul(*count),
            Shape::Padded { value, lane, extra } => value.size() + lane.size() * extra,
            Shape::Record(record) | Shape::Split { record, .. } => record.size,
        }
    }

    pub fn align(&self) -> u32 {
        match self {
            Shape::Scalar(_) | Shape::Enum(..) | Shape::Byte { .. } => self.size(),
            Shape::Glam(glam) => glam.align,
            Shape::Array(inner, _) | Shape::Padded { value: inner, .. } => inner.align(),
            Shape::Record(record) | Shape::Split { record, .. } => record.align,
        }
    }

    /// What is left when every array is stripped.
    pub fn innermost(&self) -> &Shape {
        match self {
            Shape::Array(inner, _) => inner.innermost(),
            _ => self,
        }
    }

    /// The type, as seen from a module `depth` levels inside the generated one.
    pub fn spelling(&self, names: &Names, depth: usize) -> String {
        match self {
            Shape::Scalar(scalar) => names.scalar(*scalar, depth),
            Shape::Byte { signed } => if *signed { "i8" } else { "u8" }.to_owned(),
            Shape::Enum(index, _) => "super::".repeat(depth) + &names.enums[*index],
            Shape::Glam(glam) => format!("{}::{}", names.krate("glam", depth), glam.name),
            Shape::Array(element, count) => {
                format!("[{}; {count}]", element.spelling(names, depth))
            }
            Shape::Padded { value, lane, extra } => format!(
                "{}::Padded<{}, [{}; {extra}]>",
                names.runtime(depth),
                value.spelling(names, depth),
                lane.spelling(names, depth),
            ),
            Shape::Record(record) | Shape::Split { record, .. } => {
                "super::".repeat(depth) + &names.records[record.index]
            }
        }
    }

    /// The type that a constructor takes in place of this one.
    pub fn plain_spelling(&self, names: &Names) -> String {
        match self.unpadded() {
            Shape::Scalar(Scalar::Bool) => "bool".to_owned(),
            Shape::Array(element, count) => format!("[{}; {count}]", element.plain_spelling(names)),
            other => other.spelling(names, 0),
        }
    }

    fn unpadded(&self) -> Shape {
        match self {
            Shape::Array(element, count) => element.unpadded().array(*count),
            Shape::Padded { value, .. } => value.unpadded(),
            Shape::Split { head, count, last, .. } => match head.unpadded() {
                element if element == last.unpadded() => element.array(*count),
                _ => self.clone(),
            },
            _ => self.clone(),
        }
    }

    pub fn has_plain_form(&self) -> bool {
        *self.innermost() == Shape::Scalar(Scalar::Bool) || self.unpadded() != *self
    }

    /// Writes `const` statements that fill the place `to` from `from`, of the plain type.
    pub fn write_fill(&self, code: &mut Code, names: &Names, to: &str, from: &str) {
        match self {
            _ if !self.has_plain_form() => emit!(code, "{to} = {from};"),
            Shape::Padded { value, .. } => {
                value.write_fill(code, names, &format!("{to}.value"), from);
            }
            Shape::Array(element, count) => element.write_fill_loop(code, names, to, from, *count),
            Shape::Split { head, count, last, .. } => {
                let end = count - 1;
                head.write_fill_loop(code, names, &format!("{to}.head"), from, end);
                last.write_fill(code, names, &format!("{to}.last"), &format!("{from}[{end}]"));
            }
            _ => emit!(code, "{to} = {}::Bool::new({from});", names.runtime(0)),
        }
    }

    fn write_fill_loop(&self, code: &mut Code, names: &Names, to: &str, from: &str, count: u32) {
        // rustc warns of a loop that compares with zero.
        if count == 0 {
            return;
        }
        let i = format!("{LOCAL_PREFIX}{}", to.matches('[').count());
        emit!(code, "let mut {i} = 0;\nwhile {i} < {count} {{");
        self.write_fill(code, names, &format!("{to}[{i}]"), &format!("{from}[{i}]"));
        emit!(code, "{i} += 1;\n}}");
    }
}

/// Starts the names of a constructor's own variables, and those of no parameter.
pub(super) const LOCAL_PREFIX: &str = "__i";
