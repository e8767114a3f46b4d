//! How a declaration differs from the one that a host was built for, in words.
//!
//! Only what the host can tell counts: names of members, types, offsets and values. How the code
//! uses a resource is for the caller to judge.

use super::{Enum, Image, Interface, Member, Resource, ResourceKind, Struct, Type};
use crate::base::hash::FastSet;

/// Each side's types index its own interface.
pub(crate) struct Comparison<'a> {
    expected: &'a Interface,
    found: &'a Interface,
    /// The pairs of structs that are equal, or are being compared.
    visited: FastSet<(usize, usize)>,
}

type Difference = Result<(), String>;

fn require(holds: bool, difference: impl FnOnce() -> String) -> Difference {
    if holds { Ok(()) } else { Err(difference()) }
}

impl<'a> Comparison<'a> {
    pub fn new(expected: &'a Interface, found: &'a Interface) -> Self {
        Comparison { expected, found, visited: FastSet::default() }
    }

    pub fn resources(&mut self, expected: &Resource, found: &Resource) -> Difference {
        let name = &found.name;
        let retyped = || retyped(name, &expected.about.hlsl_type, &found.about.hlsl_type);
        require(expected.count == found.count, retyped)?;
        match (&expected.kind, &found.kind) {
            (ResourceKind::Buffer(a), ResourceKind::Buffer(b)) => {
                require(a.kind == b.kind && a.writable == b.writable, retyped)?;
                require(self.types(&a.contents, &b.contents)?, retyped)
            }
            (ResourceKind::Image(a), ResourceKind::Image(b)) => {
                let shape = |it: &Image| {
                    (it.dimension, it.arrayed, it.multisampled, it.scalar, it.storage, it.combined)
                };
                require(shape(a) == shape(b), retyped)?;
                require(a.input_attachment == b.input_attachment, || {
                    format!("`{name}` has another attachment index")
                })?;
                require(a.format == b.format, || {
                    let [a, b] = [a, b].map(|it| it.format.map_or("unknown", format_name));
                    format!("`{name}` has the format `{b}`, not `{a}`")
                })
            }
            (a, b) => require(a == b, retyped),
        }
    }

    /// `false` if they differ themselves, which the caller can best describe, and an error if a
    /// struct or enum within them does.
    pub fn types(&mut self, expected: &Type, found: &Type) -> Result<bool, String> {
        match (expected, found) {
            (&Type::Struct(a), &Type::Struct(b)) => self.structs(a, b).map(|()| true),
            (&Type::Enum(a), &Type::Enum(b)) => {
                enums(&self.expected.enums[a], &self.found.enums[b]).map(|()| true)
            }
            (
                Type::Array { element: a, count: a_count, stride: a_stride },
                Type::Array { element: b, count: b_count, stride: b_stride },
            ) => Ok(self.types(a, b)? && a_count == b_count && a_stride == b_stride),
            (Type::Pointer(a), Type::Pointer(b)) => {
                match (self.expected.pointee(a), self.found.pointee(b)) {
                    (Some(a), Some(b)) => self.types(a, b),
                    _ => Ok(false),
                }
            }
            _ => Ok(expected == found),
        }
    }

    pub fn structs(&mut self, expected: usize, found: usize) -> Difference {
        if !self.visited.insert((expected, found)) {
            return Ok(());
        }
        let expected = &self.expected.structs[expected];
        let found = &self.found.structs[found];
        same_names(expected, found)?;
        for member in &found.members {
            let Some(known) = expected.member(&member.name) else { continue };
            self.members(&format!("{}.{}", found.name, member.name), known, member)?;
        }
        require(expected.size == found.size, || {
            format!("`{}` has {} bytes, not {}", found.name, found.size, expected.size)
        })
    }

    fn members(&mut self, name: &str, expected: &Member, found: &Member) -> Difference {
        require(self.types(&expected.ty, &found.ty)?, || {
            retyped(name, &expected.about.hlsl_type, &found.about.hlsl_type)
        })?;
        require(expected.offset == found.offset, || {
            format!("`{name}` is at byte {}, not {}", found.offset, expected.offset)
        })?;
        let mut same_bits = expected.bit_fields.len() == found.bit_fields.len();
        for (a, b) in expected.bit_fields.iter().zip(&found.bit_fields) {
            same_bits &= a.name == b.name && a.offset == b.offset && a.width == b.width;
            same_bits &= self.types(&a.ty, &b.ty)?;
        }
        require(same_bits, || format!("the bit-fields from `{name}` on differ"))?;
        require(expected.initial == found.initial, || format!("`{name}` has another initialiser"))
    }
}

/// Whether two structs have the same members, in whatever layout.
pub(crate) fn declarations(expected: &Struct, found: &Struct) -> Difference {
    same_names(expected, found)?;
    for (a, b) in expected.members.iter().zip(&found.members) {
        let name = format!("{}.{}", found.name, b.name);
        require(a.name == b.name, || format!("`{name}` is in the place of `{}`", a.name))?;
        let [a, b] = [a, b].map(|member| &member.about.hlsl_type);
        require(a == b, || retyped(&name, a, b))?;
    }
    Ok(())
}

/// An enum may gain values.
pub(crate) fn enums(expected: &Enum, found: &Enum) -> Difference {
    let name = &found.name;
    require(expected.scalar == found.scalar, || format!("`{name}` is held in another integer"))?;
    for (variant, old) in &expected.variants {
        match found.variants.iter().find(|it| it.0 == *variant) {
            Some((_, new)) => require(old == new, || format!("`{variant}` is {new}, not {old}"))?,
            None => return Err(format!("the enum `{name}` lacks `{variant}`")),
        }
    }
    Ok(())
}

fn same_names(expected: &Struct, found: &Struct) -> Difference {
    if let Some(new) = found.members.iter().find(|it| expected.member(&it.name).is_none()) {
        return Err(format!("`{}` has the further member `{}`", found.name, new.name));
    }
    match expected.members.iter().find(|it| found.member(&it.name).is_none()) {
        Some(lost) => Err(format!("`{}` lacks the member `{}`", found.name, lost.name)),
        None => Ok(()),
    }
}

fn retyped(name: &str, expected: &str, found: &str) -> String {
    match expected == found {
        true => format!("`{name}` has another layout"),
        false => format!("`{name}` is `{found}`, not `{expected}`"),
    }
}

fn format_name(format: super::ImageFormat) -> &'static str {
    super::FormatInfo::of(format).hlsl
}

impl Struct {
    fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }
}
