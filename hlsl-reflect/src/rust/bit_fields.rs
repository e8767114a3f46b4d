//! The methods that read and write a struct's bit-fields.

use hlsl_core::reflection::{BitField, Scalar, Type};
use proc_macro2::TokenStream;
use quote::quote;

use super::constants::integer;
use super::module::Module;
use super::names::{Name, Scope, quoted};
use super::plan::{Field, Record};
use super::shape::Shape;
use super::tokens::{doc, number};
use crate::Error;

/// A bit-field with its methods' names.
pub(super) struct Accessor<'a> {
    bits: &'a BitField,
    /// The field that holds it.
    pub word: &'a Name,
    /// Whether that field is a tuple struct around its integer.
    word_is_wrapped: bool,
    pub getter: Name,
    pub setter: Name,
    /// The type that the methods take and give.
    pub ty: TokenStream,
    value: Value,
    /// The integer behind `ty`.
    integer: TokenStream,
    is_signed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Bool,
    Integer,
    Enum,
}

impl<'a> Accessor<'a> {
    /// Those of a record whose fields are called `idents`.
    pub fn all(
        module: &Module,
        record: &'a Record,
        idents: &'a [Name],
    ) -> Result<Vec<Self>, Error> {
        let mut scope = Scope::reserving(&["new"]);
        let mut accessors = Vec::new();
        for (field, word) in record.fields.iter().zip(idents) {
            // A bit-field without a name is only a gap.
            for bits in field.bit_fields.iter().filter(|bits| !bits.name.is_empty()) {
                let accessor = Accessor::new(module, field, word, bits, scope.claim(&bits.name));
                let problem = || Error::new(format!("{} is no bit-field", quoted(&bits.name)));
                accessors.push(accessor.ok_or_else(problem)?);
            }
        }
        for accessor in &mut accessors {
            accessor.setter = scope.claim(&format!("set_{}", accessor.bits.name));
        }
        Ok(accessors)
    }

    fn new(
        module: &Module,
        field: &Field,
        word: &'a Name,
        bits: &'a BitField,
        getter: Name,
    ) -> Option<Self> {
        let end = bits.offset.saturating_add(bits.width);
        let fits = bits.width > 0 && end.div_ceil(8) <= field.shape.size();
        if !fits || !matches!(field.shape, Shape::Scalar(_) | Shape::Enum(..)) {
            return None;
        }
        let paths = module.paths(0);
        let scalar = match bits.ty {
            Type::Scalar(scalar) => integer(scalar),
            Type::Enum(index) => integer(module.table.enums.get(index)?.scalar),
            _ => return None,
        };
        let (value, ty) = match bits.ty {
            Type::Scalar(Scalar::Bool) => (Value::Bool, quote!(bool)),
            Type::Enum(index) if module.names.enums.contains_key(&index) => {
                (Value::Enum, paths.enumeration(index))
            }
            _ => (Value::Integer, paths.scalar(scalar)),
        };
        Some(Accessor {
            bits,
            word,
            word_is_wrapped: matches!(field.shape, Shape::Scalar(Scalar::Bool) | Shape::Enum(..)),
            getter,
            setter: Name::default(),
            ty,
            value,
            integer: paths.scalar(scalar),
            is_signed: matches!(scalar, Scalar::I16 | Scalar::I32 | Scalar::I64),
        })
    }

    pub fn methods(&self) -> TokenStream {
        let Accessor { word, getter, setter, ty, integer, .. } = self;
        let &BitField { offset, width, .. } = self.bits;
        let name = quoted(&self.bits.name);
        let get_doc = doc(&format!("The bit-field {name}: {width} bits from bit {offset}."));
        let set_doc = doc(&format!("Sets the bit-field {name} to the value's low {width} bits."));

        let word = if self.word_is_wrapped { quote!(self.#word.0) } else { quote!(self.#word) };
        let wide = if self.is_signed { quote!(i64) } else { quote!(u64) };
        let above = number(64 - offset - width);
        let rest = number(64 - width);
        let bits = quote!((((#word as #wide) << #above) >> #rest) as #integer);
        let read = match self.value {
            Value::Bool => quote!(#bits != 0),
            Value::Integer => bits,
            Value::Enum => quote!(#ty(#bits)),
        };
        let written = if self.value == Value::Enum { quote!(__value.0) } else { quote!(__value) };
        let mask = number((u64::MAX >> (64 - width)) << offset);
        let offset = number(offset);
        quote! {
            #get_doc
            pub const fn #getter(&self) -> #ty {
                #read
            }

            #set_doc
            pub const fn #setter(&mut self, __value: #ty) {
                #word = ((#word as u64 & !#mask) | (((#written as u64) << #offset) & #mask)) as _;
            }
        }
    }
}
