//! The Rust type that lays a shader's type out, and how to fill it from a type without padding.

use hlsl_core::reflection::Scalar;
use proc_macro2::TokenStream;
use quote::quote;

use super::paths::Paths;
use super::tokens::{ident, number};

/// A Rust type. It never has implicit padding.
#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    Scalar(Scalar),
    /// `u8` or `i8`, which only vertex formats have.
    Byte {
        signed: bool,
    },
    /// An index into the interface's enums.
    Enum(usize, Scalar),
    /// An index into the plan's pointers.
    Pointer(usize),
    Glam(Glam),
    Array(Box<Shape>, u32),
    /// A scalar, enum, pointer or vector, then `extra` more of its `lane` that hold nothing.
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
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RecordRef {
    pub index: usize,
    pub size: u32,
    pub align: u32,
}

/// One of glam's types. `align` is the largest that it has on any target.
#[derive(Clone, PartialEq)]
pub(super) struct Glam {
    pub name: String,
    pub size: u32,
    pub align: u32,
    /// The arrays that lie in memory as it does.
    pub plain: Box<Shape>,
}

impl Glam {
    /// The type of `count` scalars that takes `size` bytes.
    pub fn vector(scalar: Scalar, count: u32, size: u32) -> Option<Glam> {
        let prefix = match scalar {
            Scalar::F32 if (count, size) == (3, 16) => {
                return Some(Glam {
                    name: "Vec3A".to_owned(),
                    size,
                    align: 16,
                    plain: Box::new(lanes(scalar, count, size)),
                });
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
            plain: Box::new(lanes(scalar, count, size)),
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
        let plain = Box::new(lanes(scalar, order, stride).array(order));
        Some(Glam { name: name.to_owned(), size: order * stride, align, plain })
    }
}

/// `count` scalars, padded to `size` bytes.
fn lanes(scalar: Scalar, count: u32, size: u32) -> Shape {
    let lane = Shape::Scalar(scalar);
    let value = lane.clone().array(count);
    match size / scalar.size() - count {
        0 => value,
        extra => Shape::Padded { value: Box::new(value), lane: Box::new(lane), extra },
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
            Shape::Pointer(_) => 8,
            Shape::Glam(glam) => glam.size,
            Shape::Array(element, count) => element.size().saturating_mul(*count),
            Shape::Padded { value, lane, extra } => value.size() + lane.size() * extra,
            Shape::Record(record) | Shape::Split { record, .. } => record.size,
        }
    }

    pub fn align(&self) -> u32 {
        match self {
            Shape::Scalar(_) | Shape::Enum(..) | Shape::Byte { .. } | Shape::Pointer(_) => {
                self.size()
            }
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

    /// The scalar, enum, pointer or record that it is made of.
    pub fn lane(&self) -> &Shape {
        match self.innermost() {
            Shape::Padded { lane, .. } => lane,
            Shape::Glam(glam) => glam.plain.lane(),
            other => other,
        }
    }

    /// The same bytes without glam's types.
    pub fn without_glam(&self) -> Shape {
        match self {
            Shape::Glam(glam) => (*glam.plain).clone(),
            Shape::Array(element, count) => element.without_glam().array(*count),
            other => other.clone(),
        }
    }

    /// The record that this is, or is an array of.
    pub fn record(&self) -> Option<usize> {
        match self.innermost() {
            Shape::Record(record) | Shape::Split { record, .. } => Some(record.index),
            _ => None,
        }
    }

    /// The type.
    pub fn ty(&self, paths: Paths) -> TokenStream {
        match self {
            Shape::Scalar(scalar) => paths.scalar(*scalar),
            Shape::Byte { signed: true } => quote!(i8),
            Shape::Byte { signed: false } => quote!(u8),
            Shape::Enum(index, _) => paths.enumeration(*index),
            Shape::Pointer(index) => {
                let runtime = paths.runtime();
                let target = paths.names.pointees[*index].as_ref().map(|target| target.ty(paths));
                quote!(#runtime::DevicePtr<#target>)
            }
            Shape::Glam(glam) => {
                let library = paths.krate("glam");
                let name = ident(&glam.name);
                quote!(#library::#name)
            }
            Shape::Array(element, count) => {
                let element = element.ty(paths);
                let count = number(*count);
                quote!([#element; #count])
            }
            Shape::Padded { value, lane, extra } => {
                let runtime = paths.runtime();
                let value = value.ty(paths);
                let lane = lane.ty(paths);
                let extra = number(*extra);
                quote!(#runtime::Padded<#value, [#lane; #extra]>)
            }
            Shape::Record(record) | Shape::Split { record, .. } => paths.record(record.index),
        }
    }

    /// The type that a constructor takes in place of this one.
    pub fn plain_ty(&self, paths: Paths) -> TokenStream {
        match self.unpadded() {
            Shape::Scalar(Scalar::Bool) => quote!(bool),
            Shape::Array(element, count) => {
                let element = element.plain_ty(paths);
                let count = number(count);
                quote!([#element; #count])
            }
            other => other.ty(paths),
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

    /// `const` statements that fill the place `to` from `from`, of the plain type. They stand in
    /// `loops` loops.
    pub fn fill(
        &self,
        paths: Paths,
        to: &TokenStream,
        from: &TokenStream,
        loops: usize,
    ) -> TokenStream {
        let fill_each = |element: &Shape, to: &TokenStream, count: u32| {
            let i = ident(&format!("{LOCAL_PREFIX}{loops}"));
            let body = element.fill(paths, &quote!(#to[#i]), &quote!(#from[#i]), loops + 1);
            // rustc warns of a loop that compares with zero.
            (count > 0).then(|| number(count)).map(|count| {
                quote! {
                    let mut #i = 0;
                    while #i < #count {
                        #body
                        #i += 1;
                    }
                }
            })
        };
        match self {
            _ if !self.has_plain_form() => quote!(#to = #from;),
            Shape::Padded { value, .. } => value.fill(paths, &quote!(#to.value), from, loops),
            Shape::Array(element, count) => fill_each(element, to, *count).unwrap_or_default(),
            Shape::Split { head, count, last, .. } => {
                let head = fill_each(head, &quote!(#to.head), count - 1);
                let end = number(count - 1);
                let last = last.fill(paths, &quote!(#to.last), &quote!(#from[#end]), loops);
                quote!(#head #last)
            }
            _ => {
                let runtime = paths.runtime();
                quote!(#to = #runtime::Bool::new(#from);)
            }
        }
    }
}

/// Starts the names of a constructor's own variables, and those of no parameter.
pub(super) const LOCAL_PREFIX: &str = "__i";
