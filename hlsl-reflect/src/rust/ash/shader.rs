//! The glue that only a shader has: its pipeline layout, module, stages and specialisation.

use hlsl_core::Stage;
use hlsl_core::reflection::EntryPoint;
use proc_macro2::TokenStream;
use quote::quote;

use super::layouts::Layout;
use super::{c_string, push, stage_flags, vertex};
use crate::Error;
use crate::lists::Mapped;
use crate::rust::Library;
use crate::rust::module::Module;
use crate::rust::names::{Scope, quoted};
use crate::rust::tokens::{doc, number};

/// `layouts` are the module's.
pub(super) fn items(
    library: &Library,
    module: &Module,
    layouts: &[Layout],
) -> Result<TokenStream, Error> {
    let name = &module.names.shader;
    let shader = quote!(super::#name);
    let label = c_string(&module.label());
    let sets: Vec<TokenStream> = layouts.mapped(Layout::ty);
    let names = layouts.mapped(Layout::name);
    let ranges = push::ranges(library, module);
    let entries = &module.interface.entry_points;
    let stage_infos = entries.try_mapped(stage_info)?;

    let has_variants = module.names.variant.is_some();
    let parameter = has_variants.then(|| quote!(variant: #shader));
    let value = if has_variants { quote!(variant) } else { shader.clone() };
    let stages = stages(entries, &shader);
    let push_constants = push::items(module, &shader, &ranges);
    let specialization = specialization(module);
    let vertex_input = vertex::items(module);
    Ok(quote! {
        /// This shader's pipeline layout.
        pub type Layout = PipelineLayout<#shader>;

        impl VulkanShader for #shader {
            const INFO: &'static ShaderInfo = &ShaderInfo::__new(
                #label,
                &[#(#stage_infos),*],
                &[#(#names::INFO),*],
                &[#(#ranges),*],
                REQUIREMENTS,
            );
        }

        #(impl vulkan::Uses<#sets> for #shader {})*

        /// Describes the shader module.
        pub fn shader_module_create_info(#parameter) -> vk::ShaderModuleCreateInfo<'static> {
            __module_info(#value)
        }

        #stages
        #push_constants
        #specialization
        #vertex_input
    })
}

fn stage_info(entry: &EntryPoint) -> Result<TokenStream, Error> {
    if let Some(size) = entry.subgroup_size.filter(|it| ![4, 8, 16, 32, 64, 128].contains(it)) {
        let name = quoted(&entry.name);
        return Err(Error::new(format!(
            "{name} has `[WaveSize({size})]`; a wave's size is a power of two from 4 to 128"
        )));
    }
    let name = c_string(&entry.name);
    let stage = number(stage_flags(&[entry.stage]));
    let subgroup_size = number(entry.subgroup_size.unwrap_or(0));
    Ok(quote!(StageInfo::__new(#name, #stage, #subgroup_size)))
}

fn stages(entries: &[EntryPoint], shader: &TokenStream) -> TokenStream {
    let names: Vec<&str> = entries.mapped(|entry| &*entry.name);
    let idents = Scope::default().claim_all(&names);
    let docs = names.mapped(|name| doc(&format!("The entry point {}.", quoted(name))));
    let roles = entries.mapped(|entry| match entry.stage {
        Stage::Compute => quote!(Compute),
        Stage::RayGeneration | Stage::Miss | Stage::Callable => quote!(General),
        Stage::ClosestHit => quote!(ClosestHit),
        Stage::AnyHit => quote!(AnyHit),
        Stage::Intersection => quote!(Intersection),
        _ => quote!(Graphics),
    });
    let indices = (0..entries.len()).map(number);
    let count = number(entries.len());
    quote! {
        /// Describes each entry point of the module, in pipeline order.
        pub fn stages(module: vk::ShaderModule) -> [vk::PipelineShaderStageCreateInfo<'static>; #count] {
            __stages(module, #shader::INFO)
        }

        /// The entry points, to make pipelines and shader groups of.
        pub mod stage {
            #(
                #docs
                pub const #idents: super::vulkan::Entry<super::#shader, super::vulkan::role::#roles> =
                    super::vulkan::Entry::__new(#indices);
            )*
        }
    }
}

fn specialization(module: &Module) -> Option<TokenStream> {
    let record = module.spec_constants?;
    let constants = &module.interface.spec_constants;
    // Stages from different files may give one id two meanings, which one map cannot hold.
    if (1..constants.len()).any(|at| constants[at - 1].id == constants[at].id) {
        return None;
    }
    let runtime = module.paths(1).runtime();
    let ty = module.paths(1).record(record);
    let ids = constants.mapped(|constant| number(constant.id));
    let offsets = module.records[record].fields.mapped(|field| number(field.offset));
    let sizes = constants.mapped(|constant| number(constant.scalar.size()));
    Some(quote! {
        /// Gives the specialisation constants these values.
        pub fn specialization_info(values: &#ty) -> vk::SpecializationInfo<'_> {
            const ENTRIES: &[vk::SpecializationMapEntry] =
                &[#(vk::SpecializationMapEntry { constant_id: #ids, offset: #offsets, size: #sizes }),*];
            vk::SpecializationInfo::default()
                .map_entries(ENTRIES)
                .data(#runtime::bytemuck::bytes_of(values))
        }
    })
}
