//! One struct for each descriptor set, with a typed field for each binding.

use hlsl_core::Stage;
use hlsl_core::reflection::{Count, ResourceKind};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::stage_flags;
use crate::Error;
use crate::rust::bindings::{Descriptor, Set, image_kind, shared_binding_error};
use crate::rust::module::Module;
use crate::rust::names::{Name, Scope, quoted};
use crate::rust::shape::Shape;
use crate::rust::tokens::{doc, ident, number};

const ACCELERATION_STRUCTURE: &str = "ACCELERATION_STRUCTURE_KHR";

/// One binding of a set layout.
struct Slot<'a> {
    /// The resource that it is, or counts the elements of.
    descriptor: &'a Descriptor<'a>,
    is_counter: bool,
    ident: Name,
    binding: u32,
    /// A constant of `vk::DescriptorType`.
    descriptor_type: &'static str,
    /// The marker in `include_hlsl::kind`.
    kind: &'static str,
    element: Option<&'a Shape>,
    count: Count,
    /// The parameter that gives the length of an unbounded array.
    count_parameter: Option<Ident>,
    stages: Vec<Stage>,
}

pub(super) fn items(module: &Module, sets: &[Set]) -> Result<TokenStream, Error> {
    let mut items = TokenStream::new();
    let mut all = Vec::new();
    for set in sets {
        let slots = slots(&set.descriptors)?;
        let name = format_ident!("Set{}", set.index);
        items.extend(if set.is_imported {
            let root = module.paths(1).root();
            quote!(pub use #root host::#name;)
        } else {
            definition(module, &name, set.index, &slots)
        });
        all.extend(slots);
    }
    items.extend(module.shader.map(|_| pool_sizes("one of each set", &all)));
    Ok(items)
}

fn slots<'a>(descriptors: &[&'a Descriptor<'a>]) -> Result<Vec<Slot<'a>>, Error> {
    let mut scope = Scope::reserving(descriptors.iter().map(|it| it.ident.as_str()));
    let mut slots = Vec::new();
    for sharing in descriptors.chunk_by(|a, b| a.resource.binding == b.resource.binding) {
        let mut slot = Slot::new(sharing[0]);
        for other in &sharing[1..] {
            slot = (slot.share(Slot::new(other)))
                .ok_or_else(|| shared_binding_error(sharing[0].resource, other.resource))?;
        }
        slots.push(slot);
        for descriptor in sharing {
            let Some(binding) = descriptor.resource.counter_binding else { continue };
            slots.push(Slot {
                is_counter: true,
                ident: scope.claim(&format!("{}_counter", descriptor.ident)),
                binding,
                descriptor_type: "STORAGE_BUFFER",
                kind: "Counter",
                element: None,
                ..Slot::new(descriptor)
            });
        }
    }
    Ok(slots)
}

impl<'a> Slot<'a> {
    fn new(descriptor: &'a Descriptor<'a>) -> Self {
        let resource = descriptor.resource;
        let (descriptor_type, kind) = match &resource.kind {
            ResourceKind::Buffer(_) => match (descriptor.is_uniform(), descriptor.dynamic_offset) {
                (true, false) => ("UNIFORM_BUFFER", "Uniform"),
                (true, true) => ("UNIFORM_BUFFER_DYNAMIC", "Uniform"),
                (false, false) => ("STORAGE_BUFFER", "Storage"),
                (false, true) => ("STORAGE_BUFFER_DYNAMIC", "Storage"),
            },
            ResourceKind::Image(image) => match image_kind(image) {
                kind @ "InputAttachment" => ("INPUT_ATTACHMENT", kind),
                kind @ "StorageTexelBuffer" => ("STORAGE_TEXEL_BUFFER", kind),
                kind @ "TexelBuffer" => ("UNIFORM_TEXEL_BUFFER", kind),
                kind @ "StorageImage" => ("STORAGE_IMAGE", kind),
                kind @ "CombinedImageSampler" => ("COMBINED_IMAGE_SAMPLER", kind),
                kind => ("SAMPLED_IMAGE", kind),
            },
            ResourceKind::AccelerationStructure => {
                (ACCELERATION_STRUCTURE, "AccelerationStructure")
            }
            _ => ("SAMPLER", "Sampler"),
        };
        Slot {
            descriptor,
            is_counter: false,
            ident: descriptor.ident.clone(),
            binding: resource.binding,
            descriptor_type,
            kind,
            element: descriptor.element.as_ref(),
            count: resource.count,
            count_parameter: descriptor.count_parameter(),
            stages: resource.stages.clone(),
        }
    }

    /// The one descriptor that serves both, if Vulkan has one. It is named after the image, and
    /// is as long as the longer.
    fn share(self, other: Self) -> Option<Self> {
        let is_image = |slot: &Slot| matches!(slot.kind, "Texture" | "CombinedImageSampler");
        let (mut kept, other) =
            if is_image(&other) && !is_image(&self) { (other, self) } else { (self, other) };
        if kept.descriptor_type != other.descriptor_type {
            if !is_image(&kept) || !(is_image(&other) || other.kind == "Sampler") {
                return None;
            }
            kept.descriptor_type = "COMBINED_IMAGE_SAMPLER";
            kept.kind = "CombinedImageSampler";
        }
        if other.length() > kept.length() {
            kept.count = other.count;
            kept.count_parameter = other.count_parameter;
        }
        kept.stages.extend(other.stages);
        kept.stages.sort_unstable();
        kept.stages.dedup();
        Some(kept)
    }

    fn length(&self) -> u32 {
        match self.count {
            Count::Unbounded => u32::MAX,
            Count::Array(count) => count,
            _ => 1,
        }
    }

    /// The number of descriptors, or the parameter that gives it.
    fn count_expression(&self) -> TokenStream {
        match &self.count_parameter {
            Some(parameter) => parameter.to_token_stream(),
            None => number(self.length()).into_token_stream(),
        }
    }

    /// ash's type for one descriptor, and the setter of `WriteDescriptorSet` that takes it.
    fn info(&self) -> (TokenStream, TokenStream) {
        if self.descriptor_type.ends_with("TEXEL_BUFFER") {
            (quote!(vk::BufferView), quote!(texel_buffer_view))
        } else if self.descriptor_type.contains("BUFFER") {
            (quote!(vk::DescriptorBufferInfo), quote!(buffer_info))
        } else {
            (quote!(vk::DescriptorImageInfo), quote!(image_info))
        }
    }

    fn borrows(&self) -> bool {
        self.descriptor_type == ACCELERATION_STRUCTURE || self.count == Count::Unbounded
    }

    fn field(&self, module: &Module) -> TokenStream {
        let paths = module.paths(1);
        let runtime = paths.runtime();
        let kind = ident(self.kind);
        let element = self.element.iter().map(|element| element.ty(paths));
        let (info, _) = self.info();
        let one = quote!(#runtime::Typed<#runtime::kind::#kind #(<#element>)*, #info>);
        let ty = match self.count {
            _ if self.descriptor_type == ACCELERATION_STRUCTURE => {
                quote!(vk::WriteDescriptorSetAccelerationStructureKHR<'a>)
            }
            Count::Array(count) => {
                let count = number(count);
                quote!([#one; #count])
            }
            Count::Unbounded => quote!(&'a [#one]),
            _ => one,
        };
        let doc = if self.is_counter {
            let name = quoted(&self.descriptor.resource.name);
            doc(&format!("The counter of {name}: binding {}.", self.binding))
        } else {
            self.descriptor.doc()
        };
        let field = &self.ident;
        quote!(#doc pub #field: #ty)
    }

    fn layout_binding(&self) -> TokenStream {
        let binding = number(self.binding);
        let ty = ident(self.descriptor_type);
        let count = self.count_expression();
        let stages = stage_flags(&self.stages);
        quote! {
            vk::DescriptorSetLayoutBinding::default()
                .binding(#binding)
                .descriptor_type(vk::DescriptorType::#ty)
                .descriptor_count(#count)
                .stage_flags(#stages)
        }
    }

    fn write(&self, module: &Module) -> TokenStream {
        let field = &self.ident;
        let binding = number(self.binding);
        let ty = ident(self.descriptor_type);
        let write = quote!(write(#binding, vk::DescriptorType::#ty));
        if self.descriptor_type == ACCELERATION_STRUCTURE {
            // `push_next` would borrow the field mutably.
            return quote! {
                vk::WriteDescriptorSet {
                    p_next: ::core::ptr::from_ref(&self.#field).cast(),
                    descriptor_count: self.#field.acceleration_structure_count,
                    ..#write
                }
            };
        }
        let descriptors = match self.count {
            Count::One => quote!(::core::slice::from_ref(&self.#field)),
            _ => quote!(&self.#field[..]),
        };
        let runtime = module.paths(1).runtime();
        let (_, setter) = self.info();
        quote!(#write.#setter(#runtime::Typed::raw_slice(#descriptors)))
    }
}

/// The parameters that size the unbounded arrays. A counter shares its buffer's.
fn count_parameters<'s>(slots: &'s [Slot]) -> Vec<&'s Ident> {
    let mut names: Vec<_> = slots.iter().filter_map(|slot| slot.count_parameter.as_ref()).collect();
    names.dedup();
    names
}

fn definition(module: &Module, name: &Ident, index: u32, slots: &[Slot]) -> TokenStream {
    let index = number(index);
    let summary = doc(&format!("What descriptor set {index} binds."));
    let borrows = slots.iter().any(Slot::borrows);
    let declared = borrows.then(|| quote!(<'a>));
    let elided = borrows.then(|| quote!(<'_>));
    let fields = slots.iter().map(|slot| slot.field(module));
    let counts = count_parameters(slots);
    let len = number(slots.len());
    let layout_bindings = slots.iter().map(Slot::layout_binding);
    let pool_sizes = pool_sizes("one such set", slots);
    let writes = slots.iter().map(|slot| slot.write(module));
    quote! {
        #summary
        #[derive(Clone, Copy)]
        pub struct #name #declared {
            #(#fields,)*
        }

        impl #name #elided {
            /// The set's number.
            pub const INDEX: u32 = #index;

            /// The bindings of the set's layout.
            pub fn layout_bindings(#(#counts: u32),*) -> [vk::DescriptorSetLayoutBinding<'static>; #len] {
                [#(#layout_bindings),*]
            }

            #pool_sizes

            /// The writes that put these descriptors into `set`.
            pub fn writes(&self, set: vk::DescriptorSet) -> [vk::WriteDescriptorSet<'_>; #len] {
                let write = |binding: u32, ty: vk::DescriptorType| {
                    vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding).descriptor_type(ty)
                };
                [#(#writes),*]
            }
        }
    }
}

fn pool_sizes(what: &str, slots: &[Slot]) -> TokenStream {
    let mut types: Vec<&str> = slots.iter().map(|slot| slot.descriptor_type).collect();
    types.sort_unstable();
    types.dedup();
    let doc = doc(&format!("What a descriptor pool needs for {what}."));
    let parameters = count_parameters(slots);
    let len = number(types.len());
    let sizes = types.iter().map(|&ty| {
        let of_type = slots.iter().filter(|slot| slot.descriptor_type == ty);
        let counts = of_type.map(Slot::count_expression);
        let ty = ident(ty);
        quote!(vk::DescriptorPoolSize { ty: vk::DescriptorType::#ty, descriptor_count: #(#counts)+* })
    });
    quote! {
        #doc
        pub const fn pool_sizes(#(#parameters: u32),*) -> [vk::DescriptorPoolSize; #len] {
            [#(#sizes),*]
        }
    }
}
