//! One struct for each bind group, with a typed field for each binding.

use hlsl_core::Stage;
use hlsl_core::reflection::{
    Count, Image, Resource, ResourceKind, SamplerPair, Scalar, Slot, Type,
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::Error;
use crate::rust::bindings::{Descriptor, Set, shared_binding_error};
use crate::rust::markers;
use crate::rust::module::Module;
use crate::rust::names::{Scope, quoted};
use crate::rust::tokens::{doc, ident, number};

/// wgpu has no more on any device.
const MAX_GROUPS: u32 = 8;

#[derive(Default)]
struct Group {
    /// Declarations, with their comments.
    fields: Vec<TokenStream>,
    /// A `BindGroupLayoutEntry` for each binding.
    layout_entries: Vec<TokenStream>,
    /// A `BindGroupEntry` for each binding.
    entries: Vec<TokenStream>,
}

/// One buffer binding.
struct BufferEntry {
    binding: u32,
    /// A variant of `BufferBindingType`.
    ty: TokenStream,
    has_dynamic_offset: bool,
    /// Zero is no minimum.
    min_size: u64,
    /// The typed buffer.
    buffer: TokenStream,
    /// Zero is the whole buffer.
    bound_size: TokenStream,
}

pub(super) fn items(module: &Module, sets: &[Set]) -> Result<TokenStream, Error> {
    let mut resources = module.interface.resources.iter();
    if let Some(resource) = resources.find(|resource| resource.set >= MAX_GROUPS) {
        let place = format!("in set {}, past its limit of {MAX_GROUPS} groups", resource.set);
        return Err(unsupported(resource, &place));
    }
    let mut items = TokenStream::new();
    for set in sets {
        items.extend(if set.is_imported {
            let root = module.paths(1).root();
            let name = type_name(set);
            quote!(pub use #root host::#name;)
        } else {
            Group::new(module, &set.descriptors)?.definition(set)
        });
    }
    items.extend(module.shader.map(|_| all_layouts(sets)));
    Ok(items)
}

fn type_name(set: &Set) -> Ident {
    format_ident!("Group{}", set.index)
}

/// The lengths of the unbounded arrays, which the user gives.
fn counts(set: &Set) -> Vec<Ident> {
    set.descriptors.iter().filter_map(|descriptor| descriptor.count_parameter()).collect()
}

fn all_layouts(sets: &[Set]) -> TokenStream {
    let count = number(sets.len());
    let parameters = sets.iter().flat_map(counts);
    let layouts = sets.iter().map(|set| {
        let name = type_name(set);
        let counts = counts(set);
        quote!(#name::create_layout(device #(, #counts)*))
    });
    quote! {
        /// Makes the layout of every group, in order.
        pub fn create_bind_group_layouts(
            device: &wgpu::Device #(, #parameters: u32)*
        ) -> [wgpu::BindGroupLayout; #count] {
            let _ = device;
            [#(#layouts),*]
        }
    }
}

impl Group {
    fn new(module: &Module, descriptors: &[&Descriptor]) -> Result<Self, Error> {
        check_group(descriptors)?;
        let mut scope = Scope::reserving(descriptors.iter().map(|it| it.ident.as_str()));
        let mut group = Group::default();
        for descriptor in descriptors {
            match &descriptor.resource.kind {
                ResourceKind::Buffer(_) => group.add_buffer(module, descriptor, &mut scope)?,
                _ => group.add_handle(descriptor, filters(module, descriptor))?,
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
        let runtime = module.paths(1).runtime();
        let element = descriptor.element_type(module.paths(1));
        let field_type = match resource.counter_binding {
            Some(_) => quote!(#runtime::Counted<#element, wgpu::Buffer>),
            None if descriptor.is_uniform() => {
                quote!(#runtime::Typed<#runtime::kind::Uniform<#element>, wgpu::Buffer>)
            }
            None => quote!(#runtime::Typed<#runtime::kind::Storage<#element>, wgpu::Buffer>),
        };
        let field_doc = descriptor.doc();
        self.fields.push(quote!(#field_doc pub #ident: &'a #field_type));

        let size = u64::from(shape.size());
        let read_only = !buffer.writable;
        let mut entry = BufferEntry {
            binding: resource.binding,
            ty: quote!(Storage { read_only: #read_only }),
            has_dynamic_offset: *dynamic_offset,
            min_size: size,
            buffer: quote!(self.#ident),
            bound_size: quote!(0),
        };
        if descriptor.is_uniform() {
            entry.ty = quote!(Uniform);
            entry.min_size = size.next_multiple_of(16);
            entry.bound_size = number(entry.min_size).into_token_stream();
        } else if !matches!(buffer.contents, Type::Array { .. }) {
            entry.min_size = 0;
            entry.bound_size = number(if *dynamic_offset { size } else { 0 }).into_token_stream();
        } else if *dynamic_offset {
            let len = scope.claim(&format!("{ident}_len"));
            let doc = doc(&format!("The elements of {} from each offset.", quoted(&resource.name)));
            self.fields.push(quote!(#doc pub #len: u64));
            let size = number(size);
            entry.bound_size = quote!(#size * self.#len);
        }
        self.add_buffer_entry(resource, entry);
        if let Some(binding) = resource.counter_binding {
            let counter = BufferEntry {
                binding,
                ty: quote!(Storage { read_only: false }),
                has_dynamic_offset: false,
                min_size: 4,
                buffer: quote!(self.#ident.counter),
                bound_size: quote!(0),
            };
            self.add_buffer_entry(resource, counter);
        }
        Ok(())
    }

    fn add_buffer_entry(&mut self, resource: &Resource, entry: BufferEntry) {
        let BufferEntry { ty, has_dynamic_offset, buffer, bound_size, .. } = entry;
        let binding = number(entry.binding);
        let min_size = number(entry.min_size);
        let visibility = visibility(resource);
        self.layout_entries.push(quote! {
            wgpu::BindGroupLayoutEntry {
                binding: #binding,
                visibility: #visibility,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::#ty,
                    has_dynamic_offset: #has_dynamic_offset,
                    min_binding_size: ::core::num::NonZeroU64::new(#min_size),
                },
                count: None,
            }
        });
        self.entries.push(quote! {
            wgpu::BindGroupEntry {
                binding: #binding,
                resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                    buffer: #buffer.raw(),
                    offset: 0,
                    size: ::core::num::NonZeroU64::new(#bound_size).map(Into::into),
                }),
            }
        });
    }

    fn add_handle(&mut self, descriptor: &Descriptor, filters: bool) -> Result<(), Error> {
        let Descriptor { resource, ident: field, .. } = descriptor;
        let sampler = |kind| (ident("Sampler"), quote!(Sampler(wgpu::SamplerBindingType::#kind)));
        let (handle, ty) = match &resource.kind {
            ResourceKind::Image(image) => {
                (ident("TextureView"), image_type(resource, image, filters)?)
            }
            ResourceKind::Sampler if filters => sampler(quote!(Filtering)),
            ResourceKind::Sampler => sampler(quote!(NonFiltering)),
            ResourceKind::ComparisonSampler => sampler(quote!(Comparison)),
            _ => return Err(unsupported(resource, "an acceleration structure")),
        };
        let (field_type, count) = match (resource.count, descriptor.count_parameter()) {
            (_, Some(count)) => {
                (quote!([&'a wgpu::#handle]), quote!(::core::num::NonZeroU32::new(#count)))
            }
            (Count::Array(count), _) => {
                let count = number(count);
                (quote!([&'a wgpu::#handle; #count]), quote!(::core::num::NonZeroU32::new(#count)))
            }
            _ => (quote!(wgpu::#handle), quote!(None)),
        };
        let variant =
            if resource.count == Count::One { handle } else { format_ident!("{handle}Array") };
        let doc = descriptor.doc();
        let binding = number(resource.binding);
        let visibility = visibility(resource);
        self.fields.push(quote!(#doc pub #field: &'a #field_type));
        self.layout_entries.push(quote! {
            wgpu::BindGroupLayoutEntry {
                binding: #binding,
                visibility: #visibility,
                ty: wgpu::BindingType::#ty,
                count: #count,
            }
        });
        self.entries.push(quote! {
            wgpu::BindGroupEntry {
                binding: #binding,
                resource: wgpu::BindingResource::#variant(self.#field),
            }
        });
        Ok(())
    }

    fn definition(&self, set: &Set) -> TokenStream {
        let Group { fields, layout_entries, entries } = self;
        let name = type_name(set);
        let index = number(set.index);
        let summary = doc(&format!("What bind group {index} binds."));
        let declared = (!fields.is_empty()).then(|| quote!(<'a>));
        let elided = (!fields.is_empty()).then(|| quote!(<'_>));
        let counts = counts(set);
        let len = number(entries.len());
        quote! {
            #summary
            #[derive(Clone, Copy)]
            pub struct #name #declared {
                #(#fields,)*
            }

            impl #name #elided {
                /// The group's index, for `set_bind_group`.
                pub const INDEX: u32 = #index;

                /// The entries of the group's layout.
                pub const fn layout_entries(#(#counts: u32),*) -> [wgpu::BindGroupLayoutEntry; #len] {
                    [#(#layout_entries),*]
                }

                /// Makes the group's layout.
                pub fn create_layout(device: &wgpu::Device #(, #counts: u32)*) -> wgpu::BindGroupLayout {
                    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                        label: Some(::core::any::type_name::<Self>()),
                        entries: &Self::layout_entries(#(#counts),*),
                    })
                }

                /// Makes the bind group.
                pub fn create(&self, device: &wgpu::Device, layout: &wgpu::BindGroupLayout) -> wgpu::BindGroup {
                    device.create_bind_group(&wgpu::BindGroupDescriptor {
                        label: Some(::core::any::type_name::<Self>()),
                        layout,
                        entries: &[#(#entries),*],
                    })
                }
            }
        }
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
pub(in crate::rust) fn filters(module: &Module, descriptor: &Descriptor) -> bool {
    let slot = |it: &Descriptor| Slot { set: it.resource.set, binding: it.resource.binding };
    let is_unfilterable = |it: &Descriptor| match &it.resource.kind {
        ResourceKind::Image(image) if !matches!(image.scalar, Scalar::F16 | Scalar::F32) => true,
        _ => module.options.unfilterable.iter().any(|name| name == it.ident.as_str()),
    };
    let is_sampled = |it: &&Descriptor| {
        let pair = SamplerPair { sampler: slot(descriptor), image: slot(it) };
        module.interface.sampler_pairs.contains(&pair)
    };
    !is_unfilterable(descriptor)
        && !module.descriptors.iter().filter(is_sampled).any(is_unfilterable)
}

fn unsupported(resource: &Resource, what: &str) -> Error {
    Error::new(format!("wgpu cannot bind {}, which is {what}", quoted(&resource.name)))
}

fn visibility(resource: &Resource) -> TokenStream {
    let mut flags = resource.stages.iter().filter_map(|stage| match stage {
        Stage::Vertex => Some(quote!(VERTEX)),
        Stage::Pixel => Some(quote!(FRAGMENT)),
        Stage::Compute => Some(quote!(COMPUTE)),
        _ => None,
    });
    let first = flags.next().unwrap_or_else(|| quote!(NONE));
    quote!(wgpu::ShaderStages::#first #(.union(wgpu::ShaderStages::#flags))*)
}

/// A variant of `BindingType`.
fn image_type(resource: &Resource, image: &Image, filters: bool) -> Result<TokenStream, Error> {
    let dimension = match markers::dimension(image) {
        _ if image.combined => return Err(unsupported(resource, "a combined image sampler")),
        None | Some("D1Array") => {
            return Err(unsupported(resource, "an image of a shape that it lacks"));
        }
        Some(dimension) => ident(&dimension.replace("Multisampled", "")),
    };
    if image.storage {
        let format = markers::format(image).map(ident);
        let format =
            format.ok_or_else(|| unsupported(resource, "in no storage format of wgpu's"))?;
        let access = match (image.readable, image.writable) {
            (true, true) => quote!(ReadWrite),
            (true, false) => quote!(ReadOnly),
            (false, _) => quote!(WriteOnly),
        };
        return Ok(quote! {
            StorageTexture {
                access: wgpu::StorageTextureAccess::#access,
                format: wgpu::TextureFormat::#format,
                view_dimension: wgpu::TextureViewDimension::#dimension,
            }
        });
    }
    let multisampled = image.multisampled;
    // An unfilterable binding accepts more textures, so it serves wherever no sampler does.
    let filterable = filters && image.sampled && !multisampled;
    let sample_type = match markers::texel(image) {
        "Float" => quote!(Float { filterable: #filterable }),
        other => ident(other).into_token_stream(),
    };
    Ok(quote! {
        Texture {
            sample_type: wgpu::TextureSampleType::#sample_type,
            view_dimension: wgpu::TextureViewDimension::#dimension,
            multisampled: #multisampled,
        }
    })
}
