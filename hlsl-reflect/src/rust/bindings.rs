//! The resources with their Rust names and element types, and the module `bindings`.

use hlsl_core::reflection::{
    Buffer, BufferKind, Count, Dimension, Image, Interface, PushConstants, Resource, ResourceKind,
    Type,
};

use super::code::{Code, emit};
use super::names::{Scope, quoted, unraw};
use super::plan::{Origin, Place, Plan};
use super::shape::Shape;
use super::{Module, Names};
use crate::{Error, RustOptions};

/// Far above any device's limit. Hosts want a layout for every set below the highest.
const MAX_SETS: u32 = 256;

pub(super) struct Descriptor<'a> {
    pub resource: &'a Resource,
    pub ident: String,
    /// What a buffer holds: its one struct, or each element of its array.
    pub element: Option<Shape>,
    pub dynamic_offset: bool,
}

pub(super) struct PushBlock<'a> {
    pub block: &'a PushConstants,
    pub ident: String,
    pub contents: Shape,
    /// The bytes that hold members, widened to whole words.
    pub range: std::ops::Range<u32>,
}

pub(super) fn plan<'a>(
    plan: &mut Plan,
    interface: &'a Interface,
    options: &RustOptions,
) -> Result<(Vec<Descriptor<'a>>, Vec<PushBlock<'a>>), Error> {
    let mut names: Vec<&str> = interface.resources.iter().map(|resource| &*resource.name).collect();
    names.extend(interface.push_constants.iter().map(|block| &*block.name));
    let mut idents = Scope::default().claim_all(&names).into_iter();

    let mut descriptors = Vec::new();
    for (resource, ident) in interface.resources.iter().zip(idents.by_ref()) {
        let element = match &resource.kind {
            ResourceKind::Buffer(buffer) => Some(plan_element(plan, buffer, &resource.name)?),
            _ => None,
        };
        let dynamic_offset = options.dynamic_offsets.iter().any(|name| name == unraw(&ident));
        descriptors.push(Descriptor { resource, ident, element, dynamic_offset });
    }
    check_options(&descriptors, options)?;

    plan.origin = Origin::Storage;
    for record in &interface.shader_records {
        plan.shape(&Type::Struct(record.contents), Place::whole(&record.name))?;
    }

    plan.origin = Origin::Push;
    let mut push_blocks = Vec::new();
    for (block, ident) in interface.push_constants.iter().zip(idents) {
        let layout = plan.layout(block.contents, Place::whole(&block.name))?;
        let size = layout.size.checked_next_multiple_of(layout.align.max(4)).unwrap_or(layout.size);
        let contents =
            plan.element(&Type::Struct(block.contents), size, Place::whole(&block.name))?;
        let members = &layout.members;
        let start = members.iter().map(|member| member.offset).min().unwrap_or(0);
        let end = members.iter().map(|member| member.offset.saturating_add(member.size)).max();
        let range = start & !3..(end.unwrap_or(0).saturating_add(3) & !3).min(size);
        push_blocks.push(PushBlock { block, ident, contents, range });
    }
    Ok((descriptors, push_blocks))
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

fn check_options(descriptors: &[Descriptor], options: &RustOptions) -> Result<(), Error> {
    let choices = |wanted: fn(&ResourceKind) -> bool| -> Vec<&str> {
        let matching = descriptors.iter().filter(|descriptor| wanted(&descriptor.resource.kind));
        matching.map(|descriptor| unraw(&descriptor.ident)).collect()
    };
    for name in &options.dynamic_offsets {
        let buffers = choices(|kind| matches!(kind, ResourceKind::Buffer(_)));
        Error::check_choice("dynamic_offsets", name, "buffer", &buffers)?;
    }
    for name in &options.unfilterable {
        let sampled = choices(|kind| {
            matches!(
                kind,
                ResourceKind::Sampler | ResourceKind::Image(Image { storage: false, .. })
            )
        });
        Error::check_choice("unfilterable", name, "texture or sampler", &sampled)?;
    }
    Ok(())
}

impl Descriptor<'_> {
    /// The type of a buffer's element, as seen from a submodule.
    pub fn element_type(&self, names: &Names) -> String {
        self.element.as_ref().map_or(String::new(), |element| element.spelling(names, 1))
    }

    pub fn is_uniform(&self) -> bool {
        matches!(
            self.resource.kind,
            ResourceKind::Buffer(Buffer { kind: BufferKind::Constant, .. })
        )
    }

    /// Its marker in `include_hlsl::kind`.
    pub fn kind(&self, names: &Names) -> String {
        let generic = |name: &str| format!("{name}<{}>", self.element_type(names));
        match &self.resource.kind {
            ResourceKind::Buffer(buffer) => generic(match buffer.kind {
                BufferKind::Constant => "Uniform",
                BufferKind::Append => "Append",
                BufferKind::Consume => "Consume",
                _ if buffer.writable => "RwStorage",
                _ => "Storage",
            }),
            ResourceKind::Image(image) => image_kind(image).to_owned(),
            ResourceKind::ComparisonSampler => "ComparisonSampler".to_owned(),
            ResourceKind::AccelerationStructure => "AccelerationStructure".to_owned(),
            _ => "Sampler".to_owned(),
        }
    }

    /// The parameter through which the user sizes an unbounded array.
    pub fn count_parameter(&self) -> Option<String> {
        (self.resource.count == Count::Unbounded).then(|| format!("{}_count", unraw(&self.ident)))
    }

    pub fn doc(&self) -> String {
        let Resource { name, set, binding, .. } = self.resource;
        format!("/// {}: set {set}, binding {binding}.", quoted(name))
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

/// The descriptors of each set from 0 to the highest, by binding.
pub(super) fn by_set<'a>(module: &'a Module) -> Result<Vec<Vec<&'a Descriptor<'a>>>, Error> {
    let mut sets: Vec<Vec<&Descriptor>> = Vec::new();
    for descriptor in &module.descriptors {
        let Resource { name, set, .. } = descriptor.resource;
        if *set >= MAX_SETS {
            return Err(Error::new(format!(
                "{} is in set {set}, which no device has",
                quoted(name)
            )));
        }
        sets.resize(sets.len().max(*set as usize + 1), Vec::new());
        sets[*set as usize].push(descriptor);
    }
    for set in &mut sets {
        set.sort_by_key(|descriptor| descriptor.resource.binding);
    }
    Ok(sets)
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

pub(super) fn write(code: &mut Code, module: &Module) {
    let runtime = module.names.runtime(1);
    code.gap();
    code.lines("/// Where each resource is bound.\npub mod bindings {");
    for descriptor in &module.descriptors {
        let Resource { set, binding, count, counter_binding, .. } = descriptor.resource;
        let (ident, kind) = (&descriptor.ident, descriptor.kind(&module.names));
        let count = match count {
            Count::Unbounded => "::core::option::Option::None".to_owned(),
            Count::Array(count) => format!("::core::option::Option::Some({count})"),
            _ => "::core::option::Option::Some(1)".to_owned(),
        };
        let (ty, counter) = match counter_binding {
            Some(counter) => ("CountedBinding", format!(", {counter}")),
            None => ("Binding", String::new()),
        };
        emit!(
            code,
            "{}\npub const {ident}: {runtime}::{ty}<{runtime}::kind::{kind}> = \
                {runtime}::{ty}::__new({set}, {binding}, {count}{counter});",
            descriptor.doc(),
        );
    }
    for PushBlock { block, ident, contents, range } in &module.push_blocks {
        emit!(
            code,
            "/// The push constants {}.
            pub const {ident}: {runtime}::PushConstants<{}> = {runtime}::PushConstants::__new({}, {});",
            quoted(&block.name),
            contents.spelling(&module.names, 1),
            range.start,
            range.len(),
        );
    }
    code.lines("}");
}
