//! One struct for each bind group, with a typed field for each binding.

use hlsl_core::Stage;
use hlsl_core::reflection::{Count, Dimension, Image, Resource, ResourceKind, Scalar, Type};

use super::super::Module;
use super::super::bindings::{Descriptor, shared_binding_error};
use super::super::code::{Code, emit};
use super::super::names::{Scope, quoted, unraw};
use super::handles::Handles;
use crate::Error;

/// wgpu has no more on any device.
const MAX_GROUPS: u32 = 8;

/// One binding, as the pieces of code that mention it.
struct Entry {
    binding: u32,
    visibility: String,
    ty: String,
    count: String,
    resource: String,
}

#[derive(Default)]
struct Group {
    /// Declarations, with their comments.
    fields: Vec<String>,
    entries: Vec<Entry>,
    /// The sizes of unbounded arrays, which the user gives.
    counts: Vec<String>,
}

pub(super) fn write(
    code: &mut Code,
    module: &Module,
    handles: &Handles,
    sets: &[Vec<&Descriptor>],
) -> Result<(), Error> {
    let mut resources = module.interface.resources.iter();
    if let Some(resource) = resources.find(|resource| resource.set >= MAX_GROUPS) {
        let place = format!("in set {}, past its limit of {MAX_GROUPS} groups", resource.set);
        return Err(unsupported(resource, &place));
    }
    let (mut parameters, mut layouts) = (String::new(), Vec::new());
    for (index, descriptors) in sets.iter().enumerate() {
        let group = Group::new(module, handles, descriptors)?;
        group.write(code, index);
        parameters += &group.count_parameters();
        layouts.push(format!("Group{index}::create_layout(device, {})", group.counts.join(", ")));
    }
    emit!(
        code,
        "
        /// Makes the layout of every group, in order.
        pub fn create_bind_group_layouts(device: &wgpu::Device, {parameters}) -> [wgpu::BindGroupLayout; {}] {{
            let _ = device;
            [{}]
        }}",
        layouts.len(),
        layouts.join(", "),
    );
    Ok(())
}

impl Group {
    fn new(module: &Module, handles: &Handles, descriptors: &[&Descriptor]) -> Result<Self, Error> {
        check_group(descriptors)?;
        let idents: Vec<&str> = descriptors.iter().map(|each| unraw(&each.ident)).collect();
        let mut scope = Scope::reserving(&idents);
        let mut group = Group::default();
        for descriptor in descriptors {
            match &descriptor.resource.kind {
                ResourceKind::Buffer(_) => group.add_buffer(module, descriptor, &mut scope)?,
                _ => group.add_handle(descriptor, filters(module, handles, descriptor))?,
            }
        }
        Ok(group)
    }

    fn add_buffer(
        &mut self,
        module: &Module,
        descriptor: &Descriptor,
        scope: &mut Scope,
    ) -> Result<(), Error> {
        let Descriptor { resource, ident, dynamic_offset, .. } = descriptor;
        let (ResourceKind::Buffer(buffer), Some(shape), Count::One) =
            (&resource.kind, &descriptor.element, resource.count)
        else {
            return Err(unsupported(resource, "an array of buffers"));
        };
        let (runtime, element) = (module.names.runtime(1), descriptor.element_type(&module.names));
        let field_type = match resource.counter_binding {
            Some(_) => format!("Counted<{element}, wgpu::Buffer>"),
            None if descriptor.is_uniform() => {
                format!("Typed<{runtime}::kind::Uniform<{element}>, wgpu::Buffer>")
            }
            None => format!("Typed<{runtime}::kind::Storage<{element}>, wgpu::Buffer>"),
        };
        self.fields
            .push(format!("{}\npub {ident}: &'a {runtime}::{field_type},", descriptor.doc()));

        let size = u64::from(shape.size());
        let storage = format!("Storage {{ read_only: {} }}", !buffer.writable);
        // A size of zero stands for none: no minimum, or the whole buffer.
        let (ty, minimum, bound) = if descriptor.is_uniform() {
            let size = size.next_multiple_of(16);
            ("Uniform", size, size.to_string())
        } else if !matches!(buffer.contents, Type::Array { .. }) {
            (&*storage, 0, if *dynamic_offset { size } else { 0 }.to_string())
        } else if *dynamic_offset {
            let len = scope.claim(&format!("{}_len", unraw(ident)));
            let name = quoted(&resource.name);
            self.fields
                .push(format!("/// The elements of {name} from each offset.\npub {len}: u64,"));
            (&*storage, size, format!("{size} * self.{len}"))
        } else {
            (&*storage, size, "0".to_owned())
        };
        let entry =
            |binding, ty: &str, dynamic: bool, minimum: u64, buffer: &str, bound: &str| Entry {
                binding,
                visibility: visibility(resource),
                ty: format!(
                    "Buffer {{ ty: wgpu::BufferBindingType::{ty}, has_dynamic_offset: {dynamic}, \
                    min_binding_size: ::core::num::NonZeroU64::new({minimum}) }}"
                ),
                count: "None".to_owned(),
                resource: format!(
                    "Buffer(wgpu::BufferBinding {{ buffer: self.{ident}{buffer}.raw(), offset: 0, \
                    size: ::core::num::NonZeroU64::new({bound}).map(Into::into) }})"
                ),
            };
        self.entries.push(entry(resource.binding, ty, *dynamic_offset, minimum, "", &bound));
        if let Some(binding) = resource.counter_binding {
            self.entries.push(entry(
                binding,
                "Storage { read_only: false }",
                false,
                4,
                ".counter",
                "0",
            ));
        }
        Ok(())
    }

    fn add_handle(&mut self, descriptor: &Descriptor, filters: bool) -> Result<(), Error> {
        let Descriptor { resource, ident, .. } = descriptor;
        let sampler = |kind| ("Sampler", format!("Sampler(wgpu::SamplerBindingType::{kind})"));
        let (handle, ty) = match &resource.kind {
            ResourceKind::Image(image) => ("TextureView", image_type(resource, image, filters)?),
            ResourceKind::Sampler => sampler(if filters { "Filtering" } else { "NonFiltering" }),
            ResourceKind::ComparisonSampler => sampler("Comparison"),
            _ => return Err(unsupported(resource, "an acceleration structure")),
        };
        let (field_type, count) = match (resource.count, descriptor.count_parameter()) {
            (_, Some(parameter)) => {
                self.counts.push(parameter.clone());
                (format!("[&'a wgpu::{handle}]"), Some(parameter))
            }
            (Count::Array(count), _) => {
                (format!("[&'a wgpu::{handle}; {count}]"), Some(count.to_string()))
            }
            _ => (format!("wgpu::{handle}"), None),
        };
        self.fields.push(format!("{}\npub {ident}: &'a {field_type},", descriptor.doc()));
        self.entries.push(Entry {
            binding: resource.binding,
            visibility: visibility(resource),
            ty,
            resource: format!(
                "{handle}{}(self.{ident})",
                if count.is_some() { "Array" } else { "" }
            ),
            count: count
                .map_or("None".to_owned(), |n| format!("::core::num::NonZeroU32::new({n})")),
        });
        Ok(())
    }

    fn count_parameters(&self) -> String {
        self.counts.iter().map(|count| format!("{count}: u32, ")).collect()
    }

    fn write(&self, code: &mut Code, index: usize) {
        let (declared, elided) = if self.fields.is_empty() { ("", "") } else { ("<'a>", "<'_>") };
        let (parameters, arguments) = (self.count_parameters(), self.counts.join(", "));
        emit!(code, "\n/// What bind group {index} binds.\n#[derive(Clone, Copy)]");
        emit!(code, "pub struct Group{index}{declared} {{");
        self.fields.iter().for_each(|field| code.lines(field));
        emit!(
            code,
            "}}

            impl Group{index}{elided} {{
                /// The group's index, for `set_bind_group`.
                pub const INDEX: u32 = {index};

                /// The entries of the group's layout.
                pub const fn layout_entries({parameters}) -> [wgpu::BindGroupLayoutEntry; {}] {{
                    [",
            self.entries.len(),
        );
        for Entry { binding, visibility, ty, count, .. } in &self.entries {
            emit!(
                code,
                "wgpu::BindGroupLayoutEntry {{
                    binding: {binding},
                    visibility: {visibility},
                    ty: wgpu::BindingType::{ty},
                    count: {count},
                }},"
            );
        }
        emit!(
            code,
            "]
            }}

            /// Makes the group's layout.
            pub fn create_layout(device: &wgpu::Device, {parameters}) -> wgpu::BindGroupLayout {{
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {{
                    label: Some(::core::any::type_name::<Self>()),
                    entries: &Self::layout_entries({arguments}),
                }})
            }}

            /// Makes the bind group.
            pub fn create(&self, device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {{
                device.create_bind_group(&wgpu::BindGroupDescriptor {{
                    label: Some(::core::any::type_name::<Self>()),
                    layout,
                    entries: &["
        );
        for Entry { binding, resource, .. } in &self.entries {
            emit!(
                code,
                "wgpu::BindGroupEntry {{ binding: {binding}, resource: wgpu::BindingResource::{resource} }},"
            );
        }
        code.lines("],\n})\n}\n}");
    }
}

fn check_group(descriptors: &[&Descriptor]) -> Result<(), Error> {
    for pair in descriptors.windows(2) {
        if pair[0].resource.binding == pair[1].resource.binding {
            return Err(shared_binding_error(pair[0].resource, pair[1].resource));
        }
    }
    let array =
        descriptors.iter().find(|it| it.element.is_none() && it.resource.count != Count::One);
    let buffer = descriptors.iter().find(|it| it.is_uniform() || it.dynamic_offset);
    let Some((array, buffer)) = array.zip(buffer) else { return Ok(()) };
    let what = if buffer.is_uniform() { "is a uniform buffer" } else { "has a dynamic offset" };
    Err(Error::new(format!(
        "wgpu cannot have the array {} in one group with {}, which {what}; \
         move one of them to another register space",
        quoted(&array.resource.name),
        quoted(&buffer.resource.name),
    )))
}

/// Whether a texture may be filtered, or a sampler may filter. wgpu refuses a filtering sampler
/// that meets a texture which may not be.
fn filters(module: &Module, handles: &Handles, descriptor: &Descriptor) -> bool {
    let slot = |it: &Descriptor| (it.resource.set, it.resource.binding);
    let is_unfilterable = |it: &Descriptor| match &it.resource.kind {
        ResourceKind::Image(image) if !matches!(image.scalar, Scalar::F16 | Scalar::F32) => true,
        _ => module.options.unfilterable.iter().any(|name| name == unraw(&it.ident)),
    };
    let is_sampled = |it: &&Descriptor| handles.pairs.contains(&(slot(descriptor), slot(it)));
    !is_unfilterable(descriptor)
        && !module.descriptors.iter().filter(is_sampled).any(is_unfilterable)
}

fn unsupported(resource: &Resource, what: &str) -> Error {
    Error::new(format!("wgpu cannot bind {}, which is {what}", quoted(&resource.name)))
}

fn visibility(resource: &Resource) -> String {
    let flags = resource.stages.iter().filter_map(|stage| match stage {
        Stage::Vertex => Some("VERTEX"),
        Stage::Pixel => Some("FRAGMENT"),
        Stage::Compute => Some("COMPUTE"),
        _ => None,
    });
    let flags = flags.map(|flag| format!("wgpu::ShaderStages::{flag}"));
    let union = flags.reduce(|all, flag| format!("{all}.union({flag})"));
    union.unwrap_or("wgpu::ShaderStages::NONE".to_owned())
}

fn image_type(resource: &Resource, image: &Image, filters: bool) -> Result<String, Error> {
    let dimension = match (image.dimension, image.arrayed) {
        _ if image.combined => return Err(unsupported(resource, "a combined image sampler")),
        (Dimension::D1, false) => "D1",
        (Dimension::D2, false) => "D2",
        (Dimension::D2, true) => "D2Array",
        (Dimension::D3, false) => "D3",
        (Dimension::Cube, false) => "Cube",
        (Dimension::Cube, true) => "CubeArray",
        _ => return Err(unsupported(resource, "an image of a shape that it lacks")),
    };
    let view = format!("view_dimension: wgpu::TextureViewDimension::{dimension}");
    if image.storage {
        let format =
            image.format.and_then(|it| hlsl_core::reflection::FormatInfo::of(it).texture_format);
        let format =
            format.ok_or_else(|| unsupported(resource, "in no storage format of wgpu's"))?;
        let access = match (image.readable, image.writable) {
            (true, true) => "ReadWrite",
            (true, false) => "ReadOnly",
            (false, _) => "WriteOnly",
        };
        return Ok(format!(
            "StorageTexture {{ access: wgpu::StorageTextureAccess::{access}, \
                format: wgpu::TextureFormat::{format}, {view} }}"
        ));
    }
    let multisampled = image.multisampled;
    let sample_type = match image.scalar {
        _ if image.compared => "Depth".to_owned(),
        Scalar::I16 | Scalar::I32 | Scalar::I64 => "Sint".to_owned(),
        Scalar::U16 | Scalar::U32 | Scalar::U64 => "Uint".to_owned(),
        // An unfilterable binding accepts more textures, so it serves wherever no sampler does.
        _ => format!("Float {{ filterable: {} }}", filters && image.sampled && !multisampled),
    };
    Ok(format!(
        "Texture {{ sample_type: wgpu::TextureSampleType::{sample_type}, {view}, \
            multisampled: {multisampled} }}"
    ))
}
