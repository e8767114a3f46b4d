//! The planned records as Rust structs.
//!
//! Every byte of a struct belongs to a field. `__pod!` proves that, and holds each field to the
//! size that the plan gave it; under `repr(C)` the planned offsets follow.

use proc_macro2::TokenStream;
use quote::quote;

use super::bit_fields::Accessor;
use super::derives::Derives;
use super::module::Module;
use super::names::{Name, Scope, quoted};
use super::plan::{Field, Origin, Record};
use super::shape::{LOCAL_PREFIX, Shape};
use super::sharing::Item;
use super::tokens::{Push, copy, doc, documented, ident, number};
use super::{constants, initial, own_types};
use crate::Error;
use crate::lists::{Mapped, order};

pub(super) fn items(module: &Module) -> Result<TokenStream, Error> {
    let mut items = TokenStream::new();
    for &index in &module.used_records {
        if module.defines(Item::Record(index)) {
            items.push(item(module, index)?);
        }
    }
    Ok(items)
}

fn item(module: &Module, index: usize) -> Result<TokenStream, Error> {
    let record = &module.records[index];
    let ident = &module.names.records[&index];
    let summary = documented(&record.about, &summary(record));
    if let Some(path) = module.names.replacement(index) {
        let path = module.paths(0).user(path);
        let assertions = own_types::assertions(module, record, ident);
        return Ok(quote! {
            #summary
            pub type #ident = #path;
            #assertions
        });
    }
    let derives = Derives::of(module, index);
    let writer = Writer { module, record, ident, derives, fields: field_idents(record) };
    let definition = writer.definition();
    let default = writer.default();
    let debug = writer.debug();
    let hash = writer.derives.hash(ident, &writer.fields);
    let methods = writer.methods()?;
    Ok(quote!(#summary #definition #default #debug #hash #methods))
}

fn summary(record: &Record) -> String {
    let name = quoted(&record.name);
    let size = record.size;
    match record.origin {
        Origin::SpecConstants => "The specialisation constants.".to_owned(),
        Origin::SplitArray => format!("{name}, whose padding no Rust array can express."),
        Origin::Vertex => format!("{name} in a vertex buffer: {size} bytes."),
        Origin::Tight => format!("{name} where the next member starts in its padding."),
        _ => format!("{name}: {size} bytes."),
    }
}

/// The identifiers of a record's fields, in declaration order.
pub(super) fn field_idents(record: &Record) -> Vec<Name> {
    // The space makes a word of bit-fields yield to a member that is really called `x_bits`.
    let name = |field: &Field| match field.bit_fields[..] {
        [] => field.name.clone(),
        _ => format!("{} bits", field.name),
    };
    Scope::default().claim_all(&record.fields.mapped(name).mapped(String::as_str))
}

struct Writer<'a> {
    module: &'a Module<'a>,
    record: &'a Record,
    ident: &'a Name,
    derives: Derives<'a>,
    fields: Vec<Name>,
}

/// A field of the Rust struct.
struct Slot<'a> {
    ident: Name,
    size: u32,
    /// `None` for padding.
    field: Option<&'a Field>,
}

impl Writer<'_> {
    /// The fields and the gaps between them, in memory's order.
    fn slots(&self) -> Vec<Slot<'_>> {
        let fields = &self.record.fields;
        let extent = |index: usize| (fields[index].offset, fields[index].shape.size());
        let mut scope = Scope::reserving(&self.fields.mapped(Name::as_str));
        let mut slots = Vec::new();
        let mut add_gap = |slots: &mut Vec<Slot>, from: u32, to: u32| {
            if from < to {
                let ident = scope.claim(&format!("_pad{from}"));
                slots.push(Slot { ident, size: to - from, field: None });
            }
        };
        let mut end = 0;
        for index in order(fields.len(), &|a, b| extent(a).cmp(&extent(b))) {
            let (field, ident) = (&fields[index], &self.fields[index]);
            let size = field.shape.size();
            add_gap(&mut slots, end, field.offset);
            slots.push(Slot { ident: ident.clone(), size, field: Some(field) });
            assert!(end <= field.offset, "planned fields do not overlap");
            end = field.offset + size;
        }
        add_gap(&mut slots, end, self.record.size);
        slots
    }

    fn definition(&self) -> TokenStream {
        let ident = self.ident;
        let paths = self.module.paths(0);
        let runtime = paths.runtime();
        let packed = self.record.packed.map(number).into_iter();
        let slots = self.slots();
        let fields = slots.mapped(|Slot { ident, size, field }| {
            let attributes = self.derives.field_attributes(field.map(|field| &field.shape));
            let Some(field) = field else {
                // Public, because `..Default::default()` needs every field to be.
                let size = number(*size);
                return quote!(#[doc(hidden)] #attributes pub #ident: #runtime::Padding<#size>);
            };
            let what = if field.bit_fields.is_empty() { &field.description } else { "Bit-fields" };
            let doc = documented(&field.about, &format!("{what}, at byte {}.", field.offset));
            let ty = field.shape.ty(paths);
            quote!(#doc #attributes pub #ident: #ty)
        });
        let names = slots.mapped(|slot| &slot.ident);
        let sizes = slots.mapped(|slot| number(slot.size));
        let derives = self.derives.paths();
        let copy = copy(ident);
        quote! {
            #[repr(C #(, packed(#packed))*)]
            #[derive(PartialEq #(, #derives)*)]
            pub struct #ident {
                #(#fields,)*
            }

            #copy
            #runtime::__pod!(#ident { #(#names: #sizes),* });
        }
    }

    fn default(&self) -> TokenStream {
        let ident = self.ident;
        let value = initial::value(self.module, self.record);
        quote! {
            impl ::core::default::Default for #ident {
                #[inline]
                fn default() -> Self {
                    #value
                }
            }
        }
    }

    fn debug(&self) -> TokenStream {
        let ident = self.ident;
        let runtime = self.module.paths(0).runtime();
        let mut names = ident.to_string();
        for field in &self.fields {
            names += " ";
            names += field.as_str();
        }
        // The braces copy a packed field, to which there can be no reference.
        let values = self.fields.mapped(|field| match self.record.packed {
            Some(_) => quote!(&{ self.#field }),
            None => quote!(&self.#field),
        });
        quote! {
            impl ::core::fmt::Debug for #ident {
                #[inline]
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    #runtime::__private::debug(__f, #names, &[#(#values),*])
                }
            }
        }
    }

    fn methods(&self) -> Result<TokenStream, Error> {
        let ident = self.ident;
        let accessors = Accessor::all(self.module, self.record, &self.fields)?;
        let constants = (self.record.origin == Origin::SpecConstants)
            .then(|| constants::spec_constant_items(self.module, &self.record.fields));
        let constructor = self.constructor(&accessors);
        let accessors = accessors.mapped(Accessor::methods);
        Ok(quote! {
            impl #ident {
                #constants
                #constructor
                #(#accessors)*
            }
        })
    }

    fn constructor(&self, accessors: &[Accessor]) -> TokenStream {
        let paths = self.module.paths(0);
        let mut scope = self.module.names.parameter_scope();
        let mut claim = |name: &Name| match name.as_str() {
            name if name.starts_with(LOCAL_PREFIX) => scope.claim(&format!("p{name}")),
            name => scope.claim(name),
        };
        let this = ident(&format!("{LOCAL_PREFIX}t"));
        let mut parameters = Vec::new();
        // rustc checks a struct expression faster than assignments, so only the rest is assigned.
        let mut initialisers = Vec::new();
        let mut assignments = Vec::new();
        let mut covered = 0;
        for (field, member) in self.record.fields.iter().zip(&self.fields) {
            covered += field.shape.size();
            if field.bit_fields.is_empty() && !matches!(field.shape, Shape::Array(_, 0)) {
                let parameter = claim(member);
                let ty = field.shape.plain_ty(paths);
                parameters.push(quote!(#parameter: #ty));
                if field.shape.has_plain_form() {
                    let to = quote!(#this.#member);
                    assignments.push(field.shape.fill(paths, &to, &quote!(#parameter), 0));
                } else if parameter == *member {
                    initialisers.push(quote!(#member));
                } else {
                    initialisers.push(quote!(#member: #parameter));
                }
            }
            for Accessor { getter, setter, ty, .. } in
                accessors.iter().filter(|it| it.word == member)
            {
                let parameter = claim(getter);
                parameters.push(quote!(#parameter: #ty));
                assignments.push(quote!(#this.#setter(#parameter);));
            }
        }

        let is_whole = initialisers.len() == self.fields.len() && covered == self.record.size;
        let runtime = paths.runtime();
        let rest = (!is_whole).then(|| quote!(..#runtime::__private::zeroed()));
        let mut body = quote!(Self { #(#initialisers,)* #rest });
        if assignments.iter().any(|statements| !statements.is_empty()) {
            body = quote! {
                let mut #this = #body;
                #(#assignments)*
                #this
            };
        }
        let doc = doc(match self.record.origin {
            Origin::SpecConstants => "Takes the constants in the order of their ids.",
            _ => "Takes the members in declaration order, without their padding.",
        });
        quote! {
            #doc
            pub const fn new(#(#parameters),*) -> Self {
                #body
            }
        }
    }
}
