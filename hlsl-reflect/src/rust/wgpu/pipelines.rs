//! A shader's layouts, its compute pipelines, and the function that sets its groups.

use hlsl_core::Stage;
use proc_macro2::TokenStream;
use quote::quote;

use super::groups::{built_name, counts, dynamic_offsets, type_name};
use super::push_constants;
use crate::lists::Mapped;
use crate::rust::bindings::Set;
use crate::rust::module::Module;
use crate::rust::names::Name;
use crate::rust::tokens::{ident, number};

pub(super) fn items(module: &Module, sets: &[Set]) -> TokenStream {
    let mut counts = Vec::new();
    for set in sets {
        counts.append(&mut self::counts(set));
    }
    let label = module.label();
    let layouts = layouts(module, sets);
    let len = number(layouts.len());
    let is_compute = module.interface.entry_points.iter().all(|it| it.stage == Stage::Compute);
    let compute = compute_pipeline(module, &counts);
    let set_groups = set_bind_groups(sets);
    quote! {
        /// Makes the layout of every group, in order.
        pub fn create_bind_group_layouts(
            device: &wgpu::Device #(, #counts: u32)*
        ) -> [wgpu::BindGroupLayout; #len] {
            let _ = device;
            [#(#layouts),*]
        }

        /// Makes the layout that all entry points and variants share.
        pub fn create_pipeline_layout(device: &wgpu::Device #(, #counts: u32)*) -> wgpu::PipelineLayout {
            let groups = create_bind_group_layouts(device #(, #counts)*);
            __create_pipeline_layout(device, #label, &groups, IMMEDIATE_SIZE, #is_compute)
        }

        #compute
        #set_groups
    }
}

fn layouts(module: &Module, sets: &[Set]) -> Vec<TokenStream> {
    let layout = |set: &Set| {
        let name = type_name(set);
        let counts = counts(set);
        quote!(#name::create_layout(device #(, #counts)*))
    };
    let mut layouts: Vec<TokenStream> = sets.mapped(layout);
    if let Some(buffer) = push_constants::buffer(module) {
        layouts.resize(buffer.set as usize, quote!(__create_layout(device, "", &[])));
        let label = buffer.label;
        let size = number(buffer.size);
        layouts.push(quote!(__PushBuffer::layout(device, #label, #size)));
    }
    layouts
}

fn compute_pipeline(module: &Module, counts: &[Name]) -> Option<TokenStream> {
    let kernels = module.interface.entry_points.filtered(&|it| it.stage == Stage::Compute);
    let first = &kernels.first()?.name;
    let mut parameters = Vec::new();
    let variant = module.names.variant.as_ref().map(|key| {
        parameters.push(quote!(variant: super::#key));
        quote!(variant)
    });
    let mut entry_point = quote!(#first);
    if kernels.len() > 1 {
        parameters.push(quote!(entry_point: &str));
        entry_point = quote!(entry_point);
    }
    let mut constants = quote!([]);
    if let Some(record) = module.spec_constants {
        let ty = module.paths(1).record(record);
        parameters.push(quote!(constants: &#ty));
        constants = quote!(overrides(constants));
    }
    let label = module.label();
    Some(quote! {
        /// Makes a compute pipeline, with its module and its layout.
        pub fn create_compute_pipeline(
            device: &wgpu::Device #(, #parameters)* #(, #counts: u32)*
        ) -> wgpu::ComputePipeline {
            let groups = create_bind_group_layouts(device #(, #counts)*);
            let module = create_shader_module(device, #variant);
            __create_compute_pipeline(device, #label, &groups, IMMEDIATE_SIZE, &module, #entry_point, &#constants)
        }
    })
}

fn set_bind_groups(sets: &[Set]) -> Option<TokenStream> {
    let mut parameters = Vec::new();
    let mut statements = Vec::new();
    for set in sets.iter().filter(|set| !set.descriptors.is_empty()) {
        let group = ident(&format!("group{}", set.index));
        let ty = built_name(set);
        parameters.push(quote!(#group: &#ty));
        match dynamic_offsets(set) {
            0 => statements.push(quote!(#group.set(pass);)),
            count => {
                let offsets = ident(&format!("offsets{}", set.index));
                let count = number(count);
                parameters.push(quote!(#offsets: [u32; #count]));
                statements.push(quote!(#group.set_with_offsets(pass, #offsets);));
            }
        }
    }
    (!statements.is_empty()).then(|| {
        quote! {
            /// Sets all of the shader's groups.
            pub fn set_bind_groups(pass: &mut impl Pass #(, #parameters)*) {
                #(#statements)*
            }
        }
    })
}
