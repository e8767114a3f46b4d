//! The resources with their Rust names and element types, and the module `bindings`.

use hlsl_core::reflection::{
    About, Buffer, BufferKind, Count, Dimension, Image, PushConstants, Resource, ResourceKind, Type,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::input::Part;
use super::module::Module;
use super::names::{Name, Scope, quoted};
use super::paths::Paths;
use super::plan::{Origin, Place, Plan};
use super::repeats::{self, Constant};
use super::shape::Shape;
use super::tokens::{documented, ident, number};
use crate::Error;
use crate::lists::Mapped;

/// Far above any device's limit. Hosts want a layout for every set below the highest.
const MAX_SETS: u32 = 256;

pub(super) struct Descriptor<'a> {
    pub resource: &'a Resource,
    pub ident: Name,
    /// What a buffer holds: its one struct, or each element of its array.
    pub element: Option<Shape>,
    pub dynamic_offset: bool,
    /// In a member, its name at the library's top, if it is in a shared set.
    pub shared_as: Option<Name>,
}

pub(super) struct PushBlock<'a> {
    pub block: &'a PushConstants,
    pub ident: Name,
    pub contents: Shape,
    /// The bytes that hold members, widened to whole words.
    pub range: std::ops::Range<u32>,
}

/// A descriptor set, or bind group.
pub(super) struct Set<'a> {
    pub index: u32,
    /// By binding.
    pub descriptors: Vec<&'a Descriptor<'a>>,
    /// Whether the root's `host` defines its type, which this module's re-exports.
    pub is_imported: bool,
}

/// `shared` are the root's descriptors, if `part` is a member.
pub(super) fn plan<'a>(
    plan: &mut Plan,
    part: &Part<'a>,
    shared: &[Descriptor],
) -> Result<(Vec<Descriptor<'a>>, Vec<PushBlock<'a>>), Error> {
    let interface = part.interface;
    let mut names: Vec<&str> = interface.resources.mapped(|resource| &*resource.name);
    names.append(&mut interface.push_constants.mapped(|block| &*block.name));
    let idents = Scope::default().claim_all(&names);

    let mut descriptors = Vec::new();
    for resource in &interface.resources {
        let ident = idents[descriptors.len()].clone();
        let candidates = if part.shared_sets.contains(&resource.set) { shared } else { &[] };
        let original = candidates.iter().find(|it| it.is(resource));
        let element = match (original, &resource.kind) {
            (Some(original), _) => original.element.clone(),
            (None, ResourceKind::Buffer(buffer)) => {
                Some(plan_element(plan, buffer, &resource.name)?)
            }
            _ => None,
        };
        if let Some(element) = &element {
            plan.mark_used(element);
        }
        let dynamic_offset = part.options.dynamic_offsets.iter().any(|name| name == ident.as_str());
        let shared_as = original.map(|original| original.ident.clone());
        descriptors.push(Descriptor { resource, ident, element, dynamic_offset, shared_as });
    }

    plan.origin = Origin::Storage;
    for record in &interface.shader_records {
        plan.add_struct(record.contents)?;
    }

    plan.origin = Origin::Push;
    let mut blocks = Vec::new();
    for block in &interface.push_constants {
        blocks.push(plan_push_block(
            plan,
            block,
            idents[descriptors.len() + blocks.len()].clone(),
        )?);
    }
    Ok((descriptors, blocks))
}

fn plan_element(plan: &mut Plan, buffer: &Buffer, name: &str) -> Result<Shape, Error> {
    plan.origin =
        if buffer.kind == BufferKind::Constant { Origin::Uniform } else { Origin::Storage };
    match &buffer.contents {
        Type::Array { element, count: None, stride } => {
            plan.element(element, *stride, Place::whole(name))
        }
        contents => plan.shape(contents, Place::whole(name)),
    }
}

fn plan_push_block<'a>(
    plan: &mut Plan,
    block: &'a PushConstants,
    ident: Name,
) -> Result<PushBlock<'a>, Error> {
    let layout = plan.layout(block.contents, Place::whole(&block.name))?;
    let size = layout.size.checked_next_multiple_of(layout.align.max(4)).unwrap_or(layout.size);
    let contents = plan.element(&Type::Struct(block.contents), size, Place::whole(&block.name))?;
    plan.mark_used(&contents);
    let mut start = layout.members.first().map_or(0, |member| member.offset);
    let mut end = 0;
    for member in &layout.members {
        start = member.offset.min(start);
        end = member.offset.saturating_add(member.size).max(end);
    }
    let range = start & !3..(end.saturating_add(3) & !3).min(size);
    Ok(PushBlock { block, ident, contents, range })
}

impl Descriptor<'_> {
    /// Whether this is `other`. A heap has one resource of its name and binding for each type.
    fn is(&self, other: &Resource) -> bool {
        let own = self.resource;
        (own.set, own.binding) == (other.set, other.binding)
            && own.name == other.name
            && own.kind == other.kind
    }

    /// The type of a buffer's element; nothing for any other resource.
    pub fn element_type(&self, paths: Paths) -> TokenStream {
        self.element.as_ref().map(|element| element.ty(paths)).unwrap_or_default()
    }

    pub fn is_uniform(&self) -> bool {
        matches!(
            self.resource.kind,
            ResourceKind::Buffer(Buffer { kind: BufferKind::Constant, .. })
        )
    }

    /// Its marker in `include_hlsl::kind`.
    pub fn kind(&self, paths: Paths) -> TokenStream {
        let name = ident(self.kind_name());
        let element = self.element.as_slice().mapped(|element| element.ty(paths));
        quote!(#name #(<#element>)*)
    }

    fn kind_name(&self) -> &'static str {
        match &self.resource.kind {
            ResourceKind::Buffer(buffer) => match buffer.kind {
                BufferKind::Constant => "Uniform",
                BufferKind::Append => "Append",
                BufferKind::Consume => "Consume",
                _ if buffer.writable => "RwStorage",
                _ => "Storage",
            },
            ResourceKind::Image(image) => image_kind(image),
            ResourceKind::ComparisonSampler => "ComparisonSampler",
            ResourceKind::AccelerationStructure => "AccelerationStructure",
            _ => "Sampler",
        }
    }

    /// The parameter through which the user sizes an unbounded array.
    pub fn count_parameter(&self) -> Option<Name> {
        let name = self.ident.as_str();
        (self.resource.count == Count::Unbounded).then(|| ident(&format!("{name}_count")))
    }

    pub fn doc(&self) -> TokenStream {
        let Resource { name, set, binding, about, .. } = self.resource;
        let declaration = quoted(format!("{} {name}", about.hlsl_type).trim_start());
        documented(about, &format!("{declaration}: set {set}, binding {binding}."))
    }
}

pub(super) fn image_kind(image: &Image) -> &'static str {
    match image.dimension {
        Dimension::Subpass => "InputAttachment",
        Dimension::Buffer if image.storage => "StorageTexelBuffer",
        Dimension::Buffer => "TexelBuffer",
        _ if image.storage => "StorageImage",
        _ if image.combined => "CombinedImageSampler",
        _ => "Texture",
    }
}

/// A shader's sets from 0 to the highest, or at a library's top, the shared sets.
pub(super) fn sets<'a>(module: &'a Module) -> Result<Vec<Set<'a>>, Error> {
    let mut sets: Vec<Set> = Vec::new();
    for descriptor in &module.descriptors {
        let Resource { name, set, .. } = descriptor.resource;
        if *set >= MAX_SETS {
            let name = quoted(name);
            return Err(Error::new(format!("{name} is in set {set}, which no device has")));
        }
        for index in sets.len() as u32..=*set {
            let is_imported = module.inherits_host && module.shared_sets.contains(&index);
            sets.push(Set { index, descriptors: Vec::new(), is_imported });
        }
        sets[*set as usize].descriptors.push(descriptor);
    }
    let mut kept = Vec::new();
    for mut set in sets {
        if module.shader.is_some() || module.shared_sets.contains(&set.index) {
            set.descriptors = by_slot(&set.descriptors);
            kept.push(set);
        }
    }
    Ok(kept)
}

/// In the order of sets and bindings.
pub(super) fn by_slot<'s, 'a>(descriptors: &[&'s Descriptor<'a>]) -> Vec<&'s Descriptor<'a>> {
    descriptors.sorted(&|a, b| a.resource.slot().cmp(&b.resource.slot())).mapped(|&&it| it)
}

pub(super) fn shared_binding_error(first: &Resource, second: &Resource) -> Error {
    Error::new(format!(
        "{} and {} are both at set {}, binding {}; give them different bindings",
        quoted(&first.name),
        quoted(&second.name),
        second.set,
        second.binding
    ))
}

pub(super) const PLACE: repeats::Place =
    repeats::Place { depth: 1, imports: |_| TokenStream::new() };

pub(super) fn list<'s>(module: &'s Module) -> Vec<Constant<'s>> {
    let mut constants = module.descriptors.mapped(|descriptor| {
        let Descriptor { resource, ident, element, shared_as, .. } = descriptor;
        if let Some(original) = shared_as {
            return Constant::new(Some(format!("{original} as {ident}")), move |paths| {
                let root = paths.root();
                let renaming = (original != ident).then(|| quote!(as #ident));
                quote!(pub use #root bindings::#original #renaming;)
            });
        }
        let Resource { name, set, binding: number, count, about, .. } = resource;
        let key = element.is_none().then(|| {
            let kind = descriptor.kind_name();
            let About { hlsl_type, doc, .. } = about;
            format!("{ident} {kind} {set} {number} {count:?} {hlsl_type} {name}\n{doc}")
        });
        Constant::new(key, |paths| binding(paths, descriptor))
    });
    for block in &module.push_blocks {
        constants.push(Constant::new(None, |paths| push_constants(paths, block)));
    }
    constants
}

pub(super) fn items(constants: &TokenStream) -> TokenStream {
    quote! {
        /// Where each resource is bound.
        pub mod bindings {
            #constants
        }
    }
}

fn binding(paths: Paths, descriptor: &Descriptor) -> TokenStream {
    let Descriptor { resource, ident, .. } = descriptor;
    let doc = descriptor.doc();
    let runtime = paths.runtime();
    let kind = descriptor.kind(paths);
    let kind = quote!(#runtime::kind::#kind);
    let set = number(resource.set);
    let binding = number(resource.binding);
    if resource.count == Count::One && resource.counter_binding.is_none() {
        return quote!(#doc pub const #ident: #runtime::Binding<#kind> = #runtime::Binding::__one(#set, #binding););
    }
    let count = match resource.count {
        Count::Unbounded => quote!(::core::option::Option::None),
        Count::Array(count) => {
            let count = number(count);
            quote!(::core::option::Option::Some(#count))
        }
        _ => quote!(::core::option::Option::Some(1)),
    };
    let counter = resource.counter_binding.map(number);
    let ty = if counter.is_some() {
        quote!(#runtime::CountedBinding)
    } else {
        quote!(#runtime::Binding)
    };
    quote!(#doc pub const #ident: #ty<#kind> = #ty::__new(#set, #binding, #count, #counter);)
}

fn push_constants(paths: Paths, block: &PushBlock) -> TokenStream {
    let PushBlock { block, ident, contents, range } = block;
    let doc = documented(&block.about, &format!("The push constants {}.", quoted(&block.name)));
    let contents = contents.ty(paths);
    let offset = number(range.start);
    let size = number(range.len());
    let runtime = paths.runtime();
    quote! {
        #doc
        pub const #ident: #runtime::PushConstants<#contents> =
            #runtime::PushConstants::__new(#offset, #size);
    }
}
