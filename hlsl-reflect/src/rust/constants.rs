//! Enums, constants and specialisation constants.

use std::borrow::Cow;

use hlsl_core::reflection::{About, Constant, Interface, Scalar, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::derives;
use super::module::Module;
use super::names::{Name, Scope, quoted};
use super::paths::Paths;
use super::plan::{Declaration, Field, Origin, Plan};
use super::repeats::{self, Place};
use super::shape::Shape;
use super::sharing::Item;
use super::spelling::hlsl_spelling;
use super::tokens::{doc, documented, number};
use crate::lists::Mapped;

/// Lays the specialisation constants out one after another, as the data that Vulkan takes.
pub(super) fn plan_spec_constants(plan: &mut Plan, interface: &Interface) -> Option<usize> {
    interface.spec_constants.first()?;
    let mut align = 0;
    let mut fields = Vec::new();
    let mut end = 0u32;
    for constant in &interface.spec_constants {
        let size = constant.scalar.size();
        align = size.max(align);
        let offset = end.next_multiple_of(size);
        let description = format!("`constant_id({})`", constant.id);
        let field = Field::new(&constant.name, Shape::Scalar(constant.scalar), offset, description);
        let initial = constant.default.to_le_bytes()[..size as usize].to_vec();
        fields.push(Field { initial: Some(initial), about: constant.about.clone(), ..field });
        end = offset + size;
    }
    let size = end.next_multiple_of(align);
    let about = &About::default();
    let declaration = Declaration { name: "SpecConstants", origin: Origin::SpecConstants, about };
    let record = plan.add(declaration, fields, size, align).index;
    plan.mark_record(record);
    Some(record)
}

/// The associated constants of `SpecConstants`, whose fields are `fields`.
pub(super) fn spec_constant_items(module: &Module, fields: &[Field]) -> TokenStream {
    let constants = &module.interface.spec_constants;
    let defaults = constants.mapped(|it| literal(module.paths(0), it.scalar, it.default));
    let count = number(constants.len());
    let ids = constants.mapped(|constant| number(constant.id));
    let offsets = fields.mapped(|field| number(field.offset));
    let sizes = fields.mapped(|field| number(field.shape.size()));
    quote! {
        /// The values that the shader declares.
        pub const DEFAULT: Self = Self::new(#(#defaults),*);

        /// Each constant's id, offset and size.
        pub const ENTRIES: [(u32, u32, usize); #count] = [#((#ids, #offsets, #sizes)),*];
    }
}

pub(super) const PLACE: Place = Place { depth: 1, imports: |_| TokenStream::new() };

pub(super) fn items(module: &Module, constants: &TokenStream) -> TokenStream {
    let mut enums = Vec::new();
    for (index, ident) in module.names.enums.entries() {
        if module.defines(Item::Enum(*index)) {
            enums.push(enumeration(module, *index, ident));
        }
    }
    quote! {
        #(#enums)*

        /// The `static const` values.
        pub mod constants {
            #constants
        }
    }
}

pub(super) fn list<'s>(module: &'s Module) -> Vec<repeats::Constant<'s>> {
    let mut constants = module.interface.constants.mapped(Cow::Borrowed);
    add_unnamed_enumerators(module, &mut constants);
    let names: Vec<&str> = constants.mapped(|constant| &*constant.name);
    let idents = Scope::default().claim_all(&names);
    let mut placeable = Vec::new();
    for constant in constants {
        let ident = idents[placeable.len()].clone();
        let Constant { name, ty, bits, about, .. } = &*constant;
        let is_plain = !matches!(ty.innermost(), Type::Enum(_));
        let key = is_plain.then(|| format!("{ident} {ty:?} {bits:?} {name}\n{}", about.doc));
        placeable.push(repeats::Constant::new(key, move |paths| {
            definition(module, paths, &constant, &ident).unwrap_or_default()
        }));
    }
    placeable
}

fn definition(
    module: &Module,
    paths: Paths,
    constant: &Constant,
    ident: &Name,
) -> Option<TokenStream> {
    let ty = constant_type(module, paths, &constant.ty)?;
    let value = constant_value(module, paths, &constant.ty, &mut &constant.bits[..])?;
    let declaration = hlsl_spelling(module.table, &constant.ty) + " " + &constant.name;
    let doc = documented(&constant.about, &format!("{}.", quoted(&declaration)));
    Some(quote!(#doc pub const #ident: #ty = #value;))
}

fn add_unnamed_enumerators(module: &Module, constants: &mut Vec<Cow<Constant>>) {
    for &index in module.enums {
        let values = &module.table.enums[index];
        if !values.name.is_empty() {
            continue;
        }
        for (name, value) in &values.variants {
            let mut constant = Constant::default();
            constant.name = name.clone();
            constant.ty = Type::Scalar(values.scalar);
            constant.bits = vec![*value as u64];
            constants.push(Cow::Owned(constant));
        }
    }
}

/// A GPU can write any number into an enum, so it is a wrapped integer rather than a Rust enum.
fn enumeration(module: &Module, index: usize, ident: &Name) -> TokenStream {
    let values = &module.table.enums[index];
    let paths = module.paths(0);
    let runtime = paths.runtime();
    let derives = derives::of_enum(module, index);
    let summary = documented(&values.about, &format!("The enum {}.", quoted(&values.name)));
    let scalar = integer(values.scalar);
    let ty = paths.scalar(scalar);
    let size = number(scalar.size());
    let names: Vec<&str> = values.variants.mapped(|(name, _)| name.as_str());
    let docs = names.mapped(|name| doc(&format!("{}.", quoted(name))));
    let cases = Scope::default().claim_all(&names);
    let numbers = values.variants.mapped(|(_, value)| literal(paths, scalar, *value as u64));
    quote! {
        #summary
        #[repr(transparent)]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default #(, #derives)*)]
        pub struct #ident(pub #ty);

        #runtime::__pod!(#ident { 0: #size });

        impl #ident {
            #(#docs pub const #cases: Self = Self(#numbers);)*
        }
    }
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

/// A constant is in no buffer, so its type has no padding.
fn constant_type(module: &Module, paths: Paths, ty: &Type) -> Option<TokenStream> {
    if let Some((element, count)) = elements(ty) {
        let element = constant_type(module, paths, &element)?;
        let count = number(count);
        return Some(quote!([#element; #count]));
    }
    match *ty {
        Type::Scalar(Scalar::Bool) => Some(quote!(bool)),
        Type::Scalar(scalar) => Some(paths.scalar(scalar)),
        Type::Enum(index) if module.names.enums.contains_key(&index) => {
            Some(paths.enumeration(index))
        }
        Type::Enum(index) => Some(paths.scalar(integer(module.table.enums.get(index)?.scalar))),
        _ => None,
    }
}

fn constant_value(
    module: &Module,
    paths: Paths,
    ty: &Type,
    bits: &mut &[u64],
) -> Option<TokenStream> {
    if let Some((element, count)) = elements(ty) {
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(constant_value(module, paths, &element, bits)?);
        }
        return Some(quote!([#(#values),*]));
    }
    match *ty {
        Type::Scalar(scalar) => Some(literal(paths, scalar, *bits.split_off_first()?)),
        Type::Enum(index) => {
            let value = literal(
                paths,
                integer(module.table.enums.get(index)?.scalar),
                *bits.split_off_first()?,
            );
            Some(match module.names.enums.get(&index) {
                Some(name) => quote!(super::#name(#value)),
                None => value,
            })
        }
        _ => None,
    }
}

/// The element and the length of a vector or an array.
fn elements(ty: &Type) -> Option<(Type, u32)> {
    match ty {
        Type::Vector(scalar, count) => Some((Type::Scalar(*scalar), *count)),
        Type::Array { element, count, .. } => Some(((**element).clone(), (*count)?)),
        _ => None,
    }
}

/// An expression with exactly these bits.
fn literal(paths: Paths, scalar: Scalar, bits: u64) -> TokenStream {
    let single = f32::from_bits(bits as u32);
    let double = f64::from_bits(bits);
    let signed = |value: i64| Literal::i64_unsuffixed(value).into_token_stream();
    let from_bits = |bits: u64| {
        let ty = paths.scalar(scalar);
        let bits = number(bits);
        quote!(#ty::from_bits(#bits))
    };
    match scalar {
        Scalar::Bool => (bits != 0).into_token_stream(),
        Scalar::I16 => signed((bits as i16).into()),
        Scalar::U16 => signed((bits as u16).into()),
        Scalar::I32 => signed((bits as i32).into()),
        Scalar::U32 => signed((bits as u32).into()),
        Scalar::I64 => signed(bits as i64),
        Scalar::F16 => from_bits(bits & 0xffff),
        Scalar::F32 if single.is_finite() => Literal::f32_unsuffixed(single).into_token_stream(),
        Scalar::F32 => from_bits(bits & 0xffff_ffff),
        Scalar::F64 if double.is_finite() => Literal::f64_unsuffixed(double).into_token_stream(),
        Scalar::F64 => from_bits(bits),
        _ => number(bits).into_token_stream(),
    }
}
