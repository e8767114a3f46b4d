//! What wgpu is told of one resource, and what its field takes.

use hlsl_core::Stage;
use hlsl_core::reflection::{Buffer, Image, Resource, ResourceKind, SamplerPair, Scalar, Type};
use proc_macro2::TokenStream;
use quote::quote;

use crate::Error;
use crate::rust::bindings::Descriptor;
use crate::rust::markers;
use crate::rust::module::Module;
use crate::rust::names::{Name, quoted};
use crate::rust::tokens::{ident, number};

pub(super) struct Entry {
    /// A `BindingType`.
    pub ty: TokenStream,
    /// The variant of `BindingResource`, which with `Array` appended is that of an array.
    pub resource: Name,
    /// What the shader asks of it, as `Binds` names that; an acceleration structure has no kinds.
    pub kind: Option<TokenStream>,
    /// What all that binds comes down to.
    pub plain: TokenStream,
}

impl Entry {
    pub fn new(module: &Module, descriptor: &Descriptor) -> Result<Self, Error> {
        let runtime = module.paths(1).runtime();
        let handle = |name: &str, ty: TokenStream, marker: TokenStream| {
            let resource = ident(name);
            let kind = Some(quote!(#runtime::image::#marker));
            let plain = quote!(wgpu::#resource);
            Entry { ty: quote!(wgpu::BindingType::#ty), resource, kind, plain }
        };
        let sampler = |kind: TokenStream| {
            handle("Sampler", quote!(Sampler(wgpu::SamplerBindingType::#kind)), kind)
        };
        Ok(match &descriptor.resource.kind {
            ResourceKind::Buffer(buffer) => Self::buffer(module, descriptor, buffer),
            ResourceKind::Image(image) => {
                let (ty, marker) = image_type(module, descriptor, image)?;
                handle("TextureView", ty, marker)
            }
            ResourceKind::Sampler if filters(module, descriptor) => sampler(quote!(Filtering)),
            ResourceKind::Sampler => sampler(quote!(NonFiltering)),
            ResourceKind::ComparisonSampler => sampler(quote!(Comparison)),
            _ => Entry {
                ty: quote!(wgpu::BindingType::AccelerationStructure { vertex_return: false }),
                resource: ident("AccelerationStructure"),
                kind: None,
                plain: quote!(wgpu::Tlas),
            },
        })
    }

    fn buffer(module: &Module, descriptor: &Descriptor, buffer: &Buffer) -> Self {
        let runtime = module.paths(1).runtime();
        let element = descriptor.element_type(module.paths(1));
        let read_only = !buffer.writable;
        let (ty, kind) = match descriptor.is_uniform() {
            true => (quote!(Uniform), quote!(Uniform)),
            false => (quote!(Storage { read_only: #read_only }), quote!(Storage)),
        };
        let kind = quote!(#runtime::kind::#kind<#element>);
        let dynamic = descriptor.dynamic_offset;
        let has_minimum = descriptor.is_uniform() || holds_elements(descriptor);
        let min_size = number(if has_minimum { element_size(descriptor) } else { 0 });
        Entry {
            ty: quote!(__buffer_type(wgpu::BufferBindingType::#ty, #dynamic, #min_size)),
            resource: ident("Buffer"),
            plain: quote!(#runtime::Span<#kind, wgpu::Buffer>),
            kind: Some(kind),
        }
    }
}

/// The bytes that a binding needs for a buffer's one struct, or for each element.
pub(super) fn element_size(descriptor: &Descriptor) -> u64 {
    let size = descriptor.element.as_ref().map_or(0, |shape| u64::from(shape.size()));
    if descriptor.is_uniform() { size.next_multiple_of(16) } else { size }
}

/// Whether it is a buffer whose size gives the number of its elements.
pub(super) fn holds_elements(descriptor: &Descriptor) -> bool {
    let kind = &descriptor.resource.kind;
    matches!(kind, ResourceKind::Buffer(Buffer { contents: Type::Array { .. }, .. }))
}

/// Whether a texture may be filtered, or a sampler may filter. WebGPU refuses a filtering sampler
/// that meets any texture but one of filterable floats.
pub(in crate::rust) fn filters(module: &Module, descriptor: &Descriptor) -> bool {
    let is_unfilterable = |it: &Descriptor| match &it.resource.kind {
        ResourceKind::Image(image) if image.compared => true,
        ResourceKind::Image(image) if !matches!(image.scalar, Scalar::F16 | Scalar::F32) => true,
        _ => module.options.unfilterable.iter().any(|name| name == it.ident.as_str()),
    };
    let is_sampled = |it: &Descriptor| {
        let pair = SamplerPair { sampler: descriptor.resource.slot(), image: it.resource.slot() };
        module.interface.sampler_pairs.contains(&pair)
    };
    !is_unfilterable(descriptor)
        && !module.descriptors.iter().any(|it| is_sampled(it) && is_unfilterable(it))
}

pub(super) fn unsupported(resource: &Resource, what: &str) -> Error {
    Error::new(format!("wgpu cannot bind {}, which is {what}", quoted(&resource.name)))
}

pub(super) fn visibility(resource: &Resource) -> TokenStream {
    let mut flags = Vec::new();
    for stage in &resource.stages {
        flags.push(ident(match stage {
            Stage::Vertex => "VERTEX",
            Stage::Pixel => "FRAGMENT",
            Stage::Compute => "COMPUTE",
            Stage::Amplification => "TASK",
            Stage::Mesh => "MESH",
            _ => continue,
        }));
    }
    let [first, others @ ..] = &flags[..] else { return quote!(wgpu::ShaderStages::NONE) };
    quote!(wgpu::ShaderStages::#first #(.union(wgpu::ShaderStages::#others))*)
}

/// A variant of `BindingType`, and its marker in `include_hlsl::image`.
fn image_type(
    module: &Module,
    descriptor: &Descriptor,
    image: &Image,
) -> Result<(TokenStream, TokenStream), Error> {
    let resource = descriptor.resource;
    let runtime = module.paths(1).runtime();
    let dimension = match markers::dimension(image) {
        _ if image.combined => return Err(unsupported(resource, "a combined image sampler")),
        None | Some("D1Array") => {
            return Err(unsupported(resource, "an image of a shape that it lacks"));
        }
        Some(dimension) => dimension,
    };
    let view_dimension = ident(&dimension.replace("Multisampled", ""));
    let dimension = ident(dimension);
    if image.storage {
        let format = markers::format(image).map(ident);
        let format =
            format.ok_or_else(|| unsupported(resource, "in no storage format of wgpu's"))?;
        let access = match (image.readable, image.writable) {
            _ if image.atomic => quote!(Atomic),
            (true, true) => quote!(ReadWrite),
            (true, false) => quote!(ReadOnly),
            (false, _) => quote!(WriteOnly),
        };
        let ty = quote! {
            StorageTexture {
                access: wgpu::StorageTextureAccess::#access,
                format: wgpu::TextureFormat::#format,
                view_dimension: wgpu::TextureViewDimension::#view_dimension,
            }
        };
        return Ok((ty, quote!(Storage<#runtime::image::#dimension, #runtime::image::#format>)));
    }
    let multisampled = image.multisampled;
    // An unfilterable binding accepts more textures, so it serves wherever no sampler does.
    let filterable = filters(module, descriptor) && image.sampled && !multisampled;
    let texel = ident(if filterable { "Filterable" } else { markers::texel(image) });
    let sample_type = match markers::texel(image) {
        "Float" => quote!(Float { filterable: #filterable }),
        _ => quote!(#texel),
    };
    let ty = quote! {
        Texture {
            sample_type: wgpu::TextureSampleType::#sample_type,
            view_dimension: wgpu::TextureViewDimension::#view_dimension,
            multisampled: #multisampled,
        }
    };
    Ok((ty, quote!(Sampled<#runtime::image::#dimension, #runtime::image::#texel>)))
}
