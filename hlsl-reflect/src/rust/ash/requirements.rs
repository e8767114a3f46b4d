//! The constant `REQUIREMENTS`: what the code asks of a device, and what its layouts do.

use hlsl_core::reflection::{Capability, Count, Interface};
use proc_macro2::TokenStream;
use quote::quote;

use super::layouts::Layout;
use super::slots::{DescriptorType, Slot};
use super::{Hosts, c_string};
use crate::lists::{Mapped, insert_sorted};
use crate::rust::module::Module;
use crate::rust::paths::Paths;
use crate::rust::repeats::Constant;
use crate::rust::tokens::{ident, number};
use crate::vulkan::Requirements;
use crate::vulkan::tables::{ACCELERATION, MUTABLE, V1_2};

/// What some modules ask of a device, together.
#[derive(Clone, Debug)]
pub(super) struct Needs {
    all: Requirements,
    subgroup_operations: u32,
    subgroup_sizes: Vec<u32>,
}

impl Needs {
    pub fn of(modules: &[&Module], hosts: &Hosts) -> Self {
        let all = Requirements { api_version: (1, 0), extensions: vec![], features: vec![] };
        let mut needs = Needs { all, subgroup_operations: 0, subgroup_sizes: Vec::new() };
        for module in modules {
            // A variant's own interface says which stages really use a shared resource.
            for variant in module.variants() {
                needs.add(variant.interface);
            }
        }
        for module in modules {
            add_layouts(&mut needs.all, hosts.layouts_of(module));
        }
        needs
    }

    fn add(&mut self, interface: &Interface) {
        self.all.add(interface);
        for entry in &interface.entry_points {
            if let Some(size) = entry.subgroup_size {
                insert_sorted(&mut self.subgroup_sizes, size);
            }
        }
        // `VkSubgroupFeatureFlags` has a bit for each of these capabilities, in their order.
        let subgroups = Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32;
        for &capability in &interface.capabilities {
            if subgroups.contains(&(capability as u32)) {
                self.subgroup_operations |= 1 << (capability as u32 - subgroups.start());
            }
        }
    }
}

pub(super) fn constant<'s>(module: &Module, hosts: &'s Hosts) -> Constant<'s> {
    let needs = match (&hosts.top_needs, module.member) {
        (Some(top), None) => top.clone(),
        _ => Needs::of(&[module], hosts),
    };
    let of_top = hosts.top_needs.as_ref().filter(|_| module.inherits_host);
    let key = module.inherits_host.then(|| format!("{needs:?}"));
    Constant::new(key, move |paths| definition(paths, &needs, of_top))
}

/// A member takes its features from the list `of_top`.
fn definition(paths: Paths, needs: &Needs, of_top: Option<&Needs>) -> TokenStream {
    let features = needs.all.features.mapped(|feature| {
        if let Some(position) = of_top.and_then(|top| top.all.features.binary_search(feature).ok())
        {
            let root = paths.root();
            let position = number(position);
            return quote!(#root host::REQUIREMENTS.__feature(#position));
        }
        let runtime = paths.runtime();
        let structure = ident(feature.structure);
        let field = ident(feature.field);
        quote!(#runtime::__ash_feature!(vk::#structure, #field))
    });
    let version = number(needs.all.api_version.1);
    let extensions = needs.all.extensions.mapped(|name| c_string(name));
    let operations = number(needs.subgroup_operations);
    let sizes = needs.subgroup_sizes.mapped(|&size| number(size));
    quote! {
        /// What a device needs for this. `DeviceSetup` turns it on.
        pub const REQUIREMENTS: &Requirements = &Requirements::__new(
            #version, &[#(#extensions),*], &[#(#features),*], #operations, &[#(#sizes),*]
        );
    }
}

fn add_layouts(all: &mut Requirements, layouts: &[Layout]) {
    for layout in layouts {
        let mut last: Option<&Slot> = None;
        for slot in &*layout.slots {
            add_slot(all, slot);
            last = last.filter(|last| last.binding > slot.binding).or(Some(slot));
        }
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
