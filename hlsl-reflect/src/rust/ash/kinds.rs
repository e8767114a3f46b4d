//! The Rust types that say what a slot takes.

use hlsl_core::reflection::{Image, ResourceKind};
use proc_macro2::TokenStream;
use quote::quote;

use super::slots::{DescriptorType, Slot};
use crate::lists::Mapped;
use crate::rust::bindings::Descriptor;
use crate::rust::markers;
use crate::rust::module::Module;
use crate::rust::names::Name;
use crate::rust::tokens::ident;

/// ash's type for one descriptor.
pub(super) fn info_struct(ty: DescriptorType) -> Name {
    use DescriptorType::*;
    ident(match ty {
        UniformTexelBuffer | StorageTexelBuffer => "BufferView",
        UniformBuffer | UniformBufferDynamic | StorageBuffer | StorageBufferDynamic => {
            "DescriptorBufferInfo"
        }
        _ => "DescriptorImageInfo",
    })
}

/// The type that a slot has for one of the resources that share it.
fn type_for(slot: &Slot, sharer: &Descriptor) -> DescriptorType {
    let own = DescriptorType::of(sharer);
    if slot.types.contains(&own) { own } else { DescriptorType::CombinedImageSampler }
}

/// The marker of the descriptors that raw handles give.
pub(super) fn raw_kind(module: &Module, slot: &Slot, sharer: &Descriptor) -> TokenStream {
    use DescriptorType::*;
    if slot.is_counter {
        return quote!(kind::Counter);
    }
    let name = ident(match type_for(slot, sharer) {
        UniformBuffer | UniformBufferDynamic => "Uniform",
        StorageBuffer | StorageBufferDynamic => "Storage",
        SampledImage => "Texture",
        StorageImage => "StorageImage",
        CombinedImageSampler => "CombinedImageSampler",
        UniformTexelBuffer => "TexelBuffer",
        StorageTexelBuffer => "StorageTexelBuffer",
        InputAttachment => "InputAttachment",
        AccelerationStructure => "AccelerationStructure",
        Sampler | Mutable => "Sampler",
    });
    let element = sharer.element.as_slice().mapped(|element| element.ty(module.paths(1)));
    quote!(kind::#name #(<#element>)*)
}

/// What one of a slot's resources asks of a view or a sampler, in `include_hlsl::image`'s markers.
pub(super) fn image_binding(slot: &Slot, sharer: &Descriptor) -> Option<TokenStream> {
    let sampler =
        |compares| if compares { quote!(image::Comparison) } else { quote!(image::Filtering) };
    let compares = |it: &Descriptor| match it.resource.kind {
        ResourceKind::Sampler => Some(false),
        ResourceKind::ComparisonSampler => Some(true),
        _ => None,
    };
    let ty = type_for(slot, sharer);
    let ResourceKind::Image(image) = &sharer.resource.kind else {
        return compares(sharer).filter(|_| ty == DescriptorType::Sampler).map(sampler);
    };
    let dimension = markers::dimension(image)?;
    let texel = markers::texel(image);
    let is_usual = (dimension, texel) == ("D2", "Float");
    let dimension = ident(dimension);
    let texel = ident(texel);
    let sampled = if is_usual {
        quote!(Texture2D)
    } else {
        quote!(image::Sampled<image::#dimension, image::#texel>)
    };
    Some(match (image, markers::format(image).map(ident)) {
        (Image { storage: true, .. }, Some(format)) => {
            quote!(image::Storage<image::#dimension, image::#format>)
        }
        (Image { storage: true, .. }, None) if is_usual => quote!(RWTexture2D),
        (Image { storage: true, .. }, None) => {
            quote!(vulkan::AnyFormat<image::#dimension, image::#texel>)
        }
        _ if ty == DescriptorType::CombinedImageSampler => {
            let declared = slot.sharers.iter().find_map(|it| compares(it));
            let sampler = sampler(declared.unwrap_or(image.compared));
            quote!(vulkan::Combined<#sampled, #sampler>)
        }
        _ => sampled,
    })
}

/// The same for a whole slot. Resources that ask for different views take raw descriptors only.
pub(super) fn common_image_binding(slot: &Slot) -> Option<TokenStream> {
    let mut common: Option<TokenStream> = None;
    for sharer in &slot.sharers {
        match (&common, image_binding(slot, sharer)) {
            (None, own) => common = own,
            (Some(common), Some(own)) if common.to_string() != own.to_string() => return None,
            _ => {}
        }
    }
    common
}
