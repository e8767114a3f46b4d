//! The identifiers at the top of a module, and the paths to them and out of it.

use hlsl_core::reflection::Scalar;
use proc_macro2::TokenStream;
use quote::quote;

use super::input::{Input, Part};
use super::names::{Name, Scope};
use super::plan::{Origin, Plan, Record};
use super::repeats;
use super::shape::Shape;
use super::tokens::{ident, supers};
use super::usage::Usage;
use crate::Error;
use crate::lists::{Mapped, SortedMap, Strings};

/// What a generated type must not be called, because generated code uses the name.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "bool", "str", "usize", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f32", "f64",
    "bindings", "constants", "entry_points", "host", "variants", "__outer", repeats::MODULE,
    "SPIRV", "WGSL", "WORKGROUP_SIZE", "ENTRY_POINT", "__f", "__it", "__value", "__Hasher",
];

pub(super) struct Names {
    /// By index in the plan.
    pub records: SortedMap<usize, Name>,
    /// By index in the table. An enum without a name has none.
    pub enums: SortedMap<usize, Name>,
    /// The type of the key, if there are variants.
    pub variant: Option<Name>,
    /// The type that implements `include_hlsl::Shader`, except at a library's top.
    pub shader: Option<Name>,
    /// The target of each of the plan's pointers.
    pub pointees: Vec<Option<Shape>>,
    pub derive: Vec<(String, UserPath)>,
    crates: Vec<(String, UserPath)>,
    types: Vec<(String, UserPath)>,
    /// How far inside the root the module is.
    level: usize,
}

/// A path from the options, in which `self::` means the root.
#[derive(Clone)]
pub(super) struct UserPath {
    is_from_root: bool,
    tokens: TokenStream,
}

/// How to name things from `depth` levels inside a module.
#[derive(Clone, Copy)]
pub(super) struct Paths<'a> {
    pub names: &'a Names,
    pub depth: usize,
}

impl Names {
    /// A type of the root's has one name everywhere. The shader's own names come next, and one that
    /// we make up yields to them.
    pub fn choose(
        input: &Input,
        part: &Part,
        plan: &Plan,
        usage: &Usage,
        root: Option<&Names>,
    ) -> Result<Self, Error> {
        let records = &plan.records;
        let mut enums = part.enums.clone();
        for index in &usage.enums {
            if !part.enums.contains(index) {
                enums.push(*index);
            }
        }
        let mut names = Names {
            records: SortedMap::default(),
            enums: SortedMap::default(),
            variant: None,
            shader: None,
            pointees: plan.pointers.mapped(|pointer| pointer.target.clone()),
            derive: UserPath::parse_all("derive", &part.options.derive)?,
            crates: UserPath::parse_all("crates", &part.options.crates)?,
            types: UserPath::parse_all("types", &part.options.types)?,
            level: usize::from(root.is_some()),
        };
        let mut scope = Scope::reserving(RESERVED);
        match root {
            Some(root) => names.inherit(root, &usage.records, &enums, &mut scope),
            None => reserve_members(input, &mut scope)?,
        }

        let (own, made_up) = names.sort_records(records, usage);
        let mut wanted = own.mapped(|&index| &*records[index].name);
        let mut new_enums = Vec::new();
        for &index in &enums {
            let name = input.table.enums.get(index).map_or("", |it| &it.name);
            if !name.is_empty() && !names.enums.contains_key(&index) {
                wanted.push(name);
                new_enums.push(index);
            }
        }
        for (position, name) in scope.claim_all(&wanted).into_iter().enumerate() {
            match position.checked_sub(own.len()) {
                Some(position) => names.enums.or_insert(new_enums[position], name),
                None => names.records.or_insert(own[position], name),
            };
        }
        for index in made_up {
            let Record { name, qualifier, .. } = &records[index];
            let suffix = qualifier.as_deref().unwrap_or(suffix(usage.origins[&index]));
            let name = format!("{}{suffix}", name.trim_end_matches('>'));
            names.records.or_insert(index, scope.claim(&name));
        }
        let has_variants = part.shader.as_ref().is_some_and(|shader| !shader.axes.is_empty());
        names.variant = has_variants.then(|| scope.claim("Variant"));
        names.shader = part.shader.as_ref().map(|_| scope.claim("Shader"));
        Ok(names)
    }

    fn inherit(&mut self, root: &Names, records: &[usize], enums: &[usize], scope: &mut Scope) {
        let mut copy = |from: &SortedMap<usize, Name>, indices: &[usize]| {
            let mut names = SortedMap::default();
            for index in indices {
                if let Some(name) = from.get(index) {
                    names.or_insert(*index, scope.claim(name.as_str()));
                }
            }
            names
        };
        self.records = copy(&root.records, records);
        self.enums = copy(&root.enums, enums);
    }

    /// Of the records still to name, those that keep their struct's name, and the others.
    fn sort_records(&self, records: &[Record], usage: &Usage) -> (Vec<usize>, Vec<usize>) {
        let mut seen = Strings::default();
        for (index, _) in self.records.entries() {
            seen.insert(&records[*index].name);
        }
        let rank = |index: &usize| match usage.origins[index] {
            Origin::Raw => 2,
            Origin::Tight => 1,
            _ => 0,
        };
        let (mut own, mut made_up) = (Vec::new(), Vec::new());
        for &index in usage.records.sorted(&|a, b| rank(a).cmp(&rank(b))) {
            let record = &records[index];
            if !self.records.contains_key(&index) {
                let is_first = !suffix(record.origin).is_empty() && seen.insert(&record.name);
                if is_first { own.push(index) } else { made_up.push(index) }
            }
        }
        (own, made_up)
    }

    /// The user's type that stands for a record.
    pub fn replacement(&self, record: usize) -> Option<&UserPath> {
        let name = self.records[&record].as_str();
        self.types.iter().find(|(key, _)| key == name).map(|(_, path)| path)
    }

    /// A scope for parameters, which may not hide a constant or a tuple struct.
    pub fn parameter_scope(&self) -> Scope {
        let mut names =
            vec!["SPIRV", "WGSL", "WORKGROUP_SIZE", "ENTRY_POINT", "Some", "None", "Ok", "Err"];
        for (_, name) in self.enums.entries() {
            names.push(name.as_str());
        }
        if let Some(shader) = &self.shader {
            names.push(shader.as_str());
        }
        Scope::reserving(&names)
    }
}

/// What tells a later layout of a struct from the first. A record that is no struct has none.
fn suffix(origin: Origin) -> &'static str {
    match origin {
        Origin::SplitArray | Origin::SpecConstants => "",
        Origin::Uniform => "_uniform",
        Origin::Storage => "_storage",
        Origin::Push => "_push",
        Origin::Raw => "_raw",
        Origin::Vertex => "_vertex",
        Origin::Tight => "_tight",
    }
}

fn reserve_members(input: &Input, scope: &mut Scope) -> Result<(), Error> {
    for part in &input.parts {
        let Some(module) = part.module else { continue };
        let name = module.ident.strip_prefix("r#").unwrap_or(&module.ident);
        if RESERVED.contains(&name) {
            let message =
                format!("generated code uses the name `{name}`; call the member otherwise");
            return Err(Error::about("mod", "", message).in_member(part.member));
        }
        scope.claim(name);
    }
    Ok(())
}

impl UserPath {
    fn parse(option: &'static str, name: &str, path: &str) -> Result<Self, Error> {
        let from_root = path.strip_prefix("self::");
        match from_root.unwrap_or(path).parse() {
            Ok(tokens) => Ok(UserPath { is_from_root: from_root.is_some(), tokens }),
            Err(_) => Err(Error::about(option, name, format!("`{path}` is no Rust path"))),
        }
    }

    fn parse_all(
        option: &'static str,
        pairs: &[(String, String)],
    ) -> Result<Vec<(String, Self)>, Error> {
        let parse =
            |(name, path): &(String, String)| Ok((name.clone(), Self::parse(option, name, path)?));
        pairs.try_mapped(parse)
    }
}

impl Paths<'_> {
    /// The way up to the root, ending in `::`.
    pub fn root(self) -> TokenStream {
        match self.depth + self.names.level {
            0 => quote!(self::),
            levels => supers(levels),
        }
    }

    pub fn user(self, path: &UserPath) -> TokenStream {
        let root = path.is_from_root.then(|| self.root());
        let tokens = &path.tokens;
        quote!(#root #tokens)
    }

    pub fn krate(self, name: &str) -> TokenStream {
        match self.names.crates.iter().find(|(key, _)| key == name) {
            Some((_, path)) => self.user(path),
            None => {
                let name = ident(name);
                quote!(::#name)
            }
        }
    }

    /// The crate `include-hlsl`.
    pub fn runtime(self) -> TokenStream {
        self.krate("include_hlsl")
    }

    /// An item at the top of the module.
    pub fn item(self, name: &Name) -> TokenStream {
        let up = supers(self.depth);
        quote!(#up #name)
    }

    pub fn record(self, index: usize) -> TokenStream {
        self.item(&self.names.records[&index])
    }

    pub fn enumeration(self, index: usize) -> TokenStream {
        self.item(&self.names.enums[&index])
    }

    /// A scalar as a buffer holds it.
    pub fn scalar(self, scalar: Scalar) -> TokenStream {
        let of_runtime = |name| {
            let runtime = self.runtime();
            quote!(#runtime::#name)
        };
        match scalar {
            Scalar::Bool => of_runtime(quote!(Bool)),
            Scalar::F16 => of_runtime(quote!(F16)),
            Scalar::I16 => quote!(i16),
            Scalar::U16 => quote!(u16),
            Scalar::I32 => quote!(i32),
            Scalar::U32 => quote!(u32),
            Scalar::I64 => quote!(i64),
            Scalar::U64 => quote!(u64),
            Scalar::F64 => quote!(f64),
            _ => quote!(f32),
        }
    }
}
