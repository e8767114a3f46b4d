//! The traits that `derive = […]` adds to the shader's structs and enums.

use std::collections::BTreeMap;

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

/// Every struct and enum has these.
const USUAL: &[&str] = &["Clone", "Copy", "PartialEq", "Debug", "Default", "Pod", "Zeroable"];
/// Every enum has these too.
const COMPARISONS: &[&str] = &["Eq", "PartialOrd", "Ord", "Hash"];
/// serde's own arrays are no longer.
const LONGEST_SERDE_ARRAY: u32 = 32;

/// A type that several modules name derives what any of them asks for.
pub(super) fn gather(modules: &mut [Module]) {
    let mut all: BTreeMap<Item, Vec<(String, UserPath)>> = BTreeMap::new();
    for module in modules.iter().filter(|module| !module.names.derive.is_empty()) {
        for item in module.items() {
            let list = all.entry(item).or_default();
            for (name, path) in &module.names.derive {
                if !USUAL.contains(&&**name) && list.iter().all(|(known, _)| known != name) {
                    list.push((name.clone(), path.clone()));
                }
            }
        }
    }
    for module in modules.iter_mut().filter(|_| !all.is_empty()) {
        let own =
            module.items().into_iter().filter_map(|item| Some((item, all.get(&item)?.clone())));
        module.derives = own.collect();
    }
}

/// The derive macros that are not the standard library's.
fn foreign(module: &Module, item: Item) -> Vec<TokenStream> {
    let listed = module.derives.get(&item).into_iter().flatten();
    let listed = listed.filter(|(name, _)| !COMPARISONS.contains(&&**name));
    listed.map(|(_, path)| module.paths(0).user(path)).collect()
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
        let standard = ["Eq", "PartialOrd", "Ord"].into_iter().filter(|name| self.has(name));
        let standard = standard.filter(|name| *name == "PartialOrd" || is_total()).map(ident);
        let standard = standard.map(|name| quote!(::core::cmp::#name));
        standard.chain(foreign(self.module, Item::Record(self.index))).collect()
    }

    /// The attributes of a field, or for `None`, of padding.
    pub fn field_attributes(&self, shape: Option<&Shape>) -> Option<TokenStream> {
        match shape {
            _ if !self.has_serde() => None,
            None => Some(quote!(#[serde(skip)])),
            Some(&Shape::Array(_, count)) if count > LONGEST_SERDE_ARRAY => {
                let runtime = self.module.paths(0).runtime();
                let with = quote!(#runtime::__private::long_array).to_string();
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
    let mut seen = std::collections::BTreeSet::new();
    while let Some(record) = pending.pop() {
        if record.fields.iter().any(|field| is_float(field.shape.lane())) {
            return true;
        }
        let inner = record.inner_records().into_iter().filter(|&inner| seen.insert(inner));
        pending.extend(inner.map(|inner| &module.records[inner]));
    }
    false
}
