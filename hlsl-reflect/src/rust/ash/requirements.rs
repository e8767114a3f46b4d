//! The constant `REQUIREMENTS`: what the code asks of a device, and what its layouts do.

use hlsl_core::reflection::{Capability, Count, Interface};
use proc_macro2::TokenStream;
use quote::quote;

use super::sets::{self, Layout};
use super::slots::{DescriptorType, Slot};
use super::{c_string, members};
use crate::Error;
use crate::rust::Library;
use crate::rust::module::Module;
use crate::rust::tokens::{ident, number};
use crate::vulkan::tables::{ACCELERATION, MUTABLE, V1_2};
use crate::vulkan::{Feature, Requirements};

/// `layouts` are the module's.
pub(super) fn items(
    library: &Library,
    module: &Module,
    layouts: &[Layout],
) -> Result<TokenStream, Error> {
    let is_top = module.shader.is_none();
    let modules: Vec<&Module> = members(library).filter(|_| is_top).chain([module]).collect();
    // A variant's own interface says which stages really use a shared resource.
    let variants = modules.iter().filter_map(|it| it.shader).flat_map(|shader| &shader.variants);
    let interfaces: Vec<&Interface> = variants.map(|variant| variant.interface).collect();
    let mut all = Requirements::of_all(interfaces.iter().copied());
    add_layouts(&mut all, layouts);
    for member in members(library).filter(|_| is_top) {
        let layouts = sets::layouts(library, member);
        add_layouts(&mut all, &layouts.map_err(|error| error.in_member(member.member))?);
    }
    all.sort();

    let runtime = module.paths(1).runtime();
    let version = number(all.api_version.1);
    let extensions = all.extensions.iter().map(|name| c_string(name));
    let features = all.features.iter().map(|Feature { structure, field }| {
        let structure = ident(structure);
        let field = ident(field);
        quote!(#runtime::__ash_feature!(vk::#structure, #field))
    });
    let operations = number(subgroup_operations(&interfaces));
    let entries = interfaces.iter().flat_map(|interface| &interface.entry_points);
    let mut sizes: Vec<u32> = entries.filter_map(|entry| entry.subgroup_size).collect();
    sizes.sort_unstable();
    sizes.dedup();
    Ok(quote! {
        /// What a device needs for this. `DeviceSetup` turns it on.
        pub const REQUIREMENTS: &vulkan::Requirements = &vulkan::Requirements::__new(
            #version, &[#(#extensions),*], &[#(#features),*], #operations, &[#(#sizes),*]
        );
    })
}

/// `VkSubgroupFeatureFlags` has a bit for each of these capabilities, in their order.
fn subgroup_operations(interfaces: &[&Interface]) -> u32 {
    let first = Capability::GroupNonUniform as u32;
    let numbers = interfaces.iter().flat_map(|it| &it.capabilities).map(|&it| it as u32);
    let numbers =
        numbers.filter(|it| (first..=Capability::GroupNonUniformQuad as u32).contains(it));
    numbers.fold(0, |all, number| all | 1 << (number - first))
}

fn add_layouts(all: &mut Requirements, layouts: &[Layout]) {
    for layout in layouts {
        layout.slots.iter().for_each(|slot| add_slot(all, slot));
        let last = layout.slots.iter().max_by_key(|slot| slot.binding);
        if last.is_some_and(|slot| slot.is_bindless && slot.count == Count::Unbounded) {
            all.feature(&V1_2, "descriptor_binding_variable_descriptor_count");
        }
    }
}

fn add_slot(all: &mut Requirements, slot: &Slot) {
    use DescriptorType::*;
    if slot.types.contains(&AccelerationStructure) && !all.extensions.contains(&"VK_NV_ray_tracing")
    {
        all.acceleration_structures();
    }
    if slot.descriptor_type() == Mutable {
        all.feature(&MUTABLE, "mutable_descriptor_type");
    }
    if !slot.is_bindless {
        return;
    }
    all.feature(&V1_2, "descriptor_binding_partially_bound");
    all.feature(&V1_2, "descriptor_binding_update_unused_while_pending");
    for &ty in &slot.types {
        let field = match ty {
            AccelerationStructure => "descriptor_binding_acceleration_structure_update_after_bind",
            StorageImage => "descriptor_binding_storage_image_update_after_bind",
            UniformBuffer => "descriptor_binding_uniform_buffer_update_after_bind",
            StorageBuffer => "descriptor_binding_storage_buffer_update_after_bind",
            UniformTexelBuffer => "descriptor_binding_uniform_texel_buffer_update_after_bind",
            StorageTexelBuffer => "descriptor_binding_storage_texel_buffer_update_after_bind",
            _ => "descriptor_binding_sampled_image_update_after_bind",
        };
        all.feature(if ty == AccelerationStructure { &ACCELERATION } else { &V1_2 }, field);
    }
}
