//! The traits that `derive = […]` adds to the shader's structs and enums.

use hlsl_core::reflection::Scalar;
use proc_macro2::TokenStream;
use quote::quote;

use super::module::Module;
use super::names::Name;
use super::paths::UserPath;
use super::plan::Record;
use super::shape::Shape;
use super::sharing::Item;
use super::tokens::ident;
use crate::lists::{CollectVec, Mapped, SortedMap};

/// Every struct and enum has these.
const USUAL: &[&str] = &["Clone", "Copy", "PartialEq", "Debug", "Default", "Pod", "Zeroable"];
/// Every enum has these too.
const COMPARISONS: &[&str] = &["Eq", "PartialOrd", "Ord", "Hash"];
/// serde's own arrays are no longer.
const LONGEST_SERDE_ARRAY: u32 = 32;

/// A type that several modules name derives what any of them asks for.
pub(super) fn gather(modules: &mut [Module]) {
    let mut all: SortedMap<Item, Vec<(String, UserPath)>> = SortedMap::default();
    for module in modules.iter().filter(|module| !module.names.derive.is_empty()) {
        for item in module.items() {
            let list = all.or_insert(item, Vec::new());
            for (name, path) in &module.names.derive {
                if !USUAL.contains(&&**name) && list.iter().all(|(known, _)| known != name) {
                    list.push((name.clone(), path.clone()));
                }
            }
        }
    }
    for module in modules {
        for item in module.items() {
            if let Some(list) = all.get(&item) {
                module.derives.or_insert(item, list.clone());
            }
        }
    }
}

/// The derive macros that are not the standard library's.
fn foreign(module: &Module, item: Item) -> Vec<TokenStream> {
    let Some(listed) = module.derives.get(&item) else { return Vec::new() };
    let listed = listed.filtered(&|(name, _)| !COMPARISONS.contains(&&**name));
    listed.mapped(|(_, path)| module.paths(0).user(path))
}

pub(super) fn of_enum(module: &Module, index: usize) -> Vec<TokenStream> {
    foreign(module, Item::Enum(index))
}

/// The extra traits of one struct.
pub(super) struct Derives<'a> {
    module: &'a Module<'a>,
    index: usize,
}

impl<'a> Derives<'a> {
    pub fn of(module: &'a Module<'a>, index: usize) -> Self {
        Derives { module, index }
    }

    fn has(&self, wanted: &str) -> bool {
        let listed = self.module.derives.get(&Item::Record(self.index));
        listed.is_some_and(|listed| listed.iter().any(|(name, _)| name == wanted))
    }

    fn has_serde(&self) -> bool {
        self.has("Serialize") || self.has("Deserialize")
    }

    fn record(&self) -> &'a Record {
        &self.module.records[self.index]
    }

    /// What `#[derive]` lists. Floats have no total order, so a struct with one lacks `Eq` and `Ord`.
    pub fn paths(&self) -> Vec<TokenStream> {
        let is_total = || !holds_floats(self.module, self.record());
        let mut paths = Vec::new();
        for &name in &["Eq", "PartialOrd", "Ord"] {
            if self.has(name) && (name == "PartialOrd" || is_total()) {
                let name = ident(name);
                paths.push(quote!(::core::cmp::#name));
            }
        }
        paths.append(&mut foreign(self.module, Item::Record(self.index)));
        paths
    }

    /// The attributes of a field, or for `None`, of padding.
    pub fn field_attributes(&self, shape: Option<&Shape>) -> Option<TokenStream> {
        match shape {
            _ if !self.has_serde() => None,
            None => Some(quote!(#[serde(skip)])),
            Some(&Shape::Array(_, count)) if count > LONGEST_SERDE_ARRAY => {
                let runtime = self.module.paths(0).runtime();
                let path = quote!(#runtime::__private::long_array);
                let with = path.to_string();
                Some(quote!(#[serde(with = #with)]))
            }
            Some(_) => None,
        }
    }

    /// `Hash` is written out, since floats lack it. It agrees with `==`, and so ignores padding.
    pub fn hash(&self, ident: &Name, fields: &[Name]) -> Option<TokenStream> {
        self.has("Hash").then_some(())?;
        let paths = self.module.paths(0);
        let runtime = paths.runtime();
        let statements = self.record().fields.iter().zip(fields).map(|(field, name)| {
            if !is_float(field.shape.lane()) {
                return quote!(::core::hash::Hash::hash(&{ self.#name }, __f););
            }
            let plain = field.shape.without_glam().ty(paths);
            quote!(#runtime::__private::hash_floats::<#plain, _>(self.#name, __f);)
        });
        let statements = statements.collect_vec();
        Some(quote! {
            impl ::core::hash::Hash for #ident {
                fn hash<__Hasher: ::core::hash::Hasher>(&self, __f: &mut __Hasher) {
                    #(#statements)*
                }
            }
        })
    }
}

fn is_float(lane: &Shape) -> bool {
    matches!(lane, Shape::Scalar(Scalar::F16 | Scalar::F32 | Scalar::F64))
}

fn holds_floats(module: &Module, record: &Record) -> bool {
    let mut pending = vec![record];
    let mut seen = SortedMap::default();
    while let Some(record) = pending.pop() {
        if record.fields.iter().any(|field| is_float(field.shape.lane())) {
            return true;
        }
        for inner in record.inner_records() {
            if !std::mem::replace(seen.or_insert(inner, false), true) {
                pending.push(&module.records[inner]);
            }
        }
    }
    false
}
