//! The device limits that shaders need.
//!
//! Only a limit that must exceed wgpu's default is named, so most shaders name none.

use hlsl_core::Stage;
use hlsl_core::reflection::{Count, EntryPoint, ResourceKind, StageVariable, Type};
use proc_macro2::TokenStream;
use quote::quote;

use super::entries::element_size;
use super::{is_sampler, push_constants};
use crate::lists::{CollectVec, Mapped, SortedMap, Strings};
use crate::rust::bindings::{Descriptor, by_slot};
use crate::rust::module::Module;
use crate::rust::names::Name;
use crate::rust::tokens::{ident, number};

/// A field of `Limits`, its default, and the releases that have it if not all do.
type Limit = (&'static str, u64, &'static str);

/// How much of a limit a resource takes, or whether it takes any.
type Counts<T> = fn(&Descriptor) -> T;

/// Limits on the bindings that one stage sees, but for arrays.
#[rustfmt::skip]
const PER_STAGE: &[(Limit, Counts<u64>)] = &[
    (("max_sampled_textures_per_shader_stage", 16, ""), |it| is_image(it, false).into()),
    (("max_storage_textures_per_shader_stage", 4, ""), |it| is_image(it, true).into()),
    (("max_samplers_per_shader_stage", 16, ""), |it| is_sampler(it).into()),
    (("max_storage_buffers_per_shader_stage", 8, ""), storage_buffers),
    (UNIFORM_BUFFERS, |it| it.is_uniform().into()),
    (("max_acceleration_structures_per_shader_stage", 0, ""), |it| is_tlas(it).into()),
    (ALL_BUFFERS, |it| storage_buffers(it) + u64::from(it.is_uniform() || is_tlas(it))),
];

/// Limits on the elements of the arrays that one stage sees.
#[rustfmt::skip]
const ARRAYS: &[(Limit, Counts<bool>)] = &[
    (("max_binding_array_elements_per_shader_stage", 0, ""), |_| true),
    (("max_binding_array_sampler_elements_per_shader_stage", 0, ""), is_sampler),
    (("max_binding_array_acceleration_structure_elements_per_shader_stage", 0, "since 29"), is_tlas),
];

/// The two stages that have limits of their own on storage buffers and storage textures.
const STAGE_STORAGE: [(Stage, &str, &str); 2] = [
    (Stage::Vertex, "max_storage_buffers_in_vertex_stage", "max_storage_textures_in_vertex_stage"),
    (
        Stage::Pixel,
        "max_storage_buffers_in_fragment_stage",
        "max_storage_textures_in_fragment_stage",
    ),
];

const UNIFORM_BUFFERS: Limit = ("max_uniform_buffers_per_shader_stage", 12, "");
const ALL_BUFFERS: Limit =
    ("max_buffers_and_acceleration_structures_per_shader_stage", 28, "since 30");

/// The least value of each limit: a number, plus the lengths of some unbounded arrays.
#[derive(Default)]
struct Needs(SortedMap<(Limit, Vec<Name>), u64>);

/// The function of `module` that gives what all of `shaders` need.
pub(super) fn required_limits(module: &Module, shaders: &[&Module]) -> TokenStream {
    let mut needs = Needs::default();
    // The top's own groups are made even where no member binds them all.
    let mut modules = vec![module];
    modules.extend_from_slice(shaders);
    for module in &modules {
        needs.of_layout(module);
    }
    let mut entries = Vec::new();
    for module in shaders {
        for variant in module.variants() {
            entries.append(&mut variant.interface.entry_points.iter().collect_vec());
        }
        needs.of_vertex_buffers(module);
    }
    for entry in &entries {
        needs.of_entry_point(entry);
    }

    let mut base = quote!(wgpu::Limits::default());
    if entries.iter().any(|entry| matches!(entry.stage, Stage::Mesh | Stage::Amplification)) {
        base.extend(quote!(.using_recommended_minimum_mesh_shader_values()));
    }
    if shaders.iter().any(|it| it.descriptors.iter().any(is_tlas)) {
        base.extend(quote!(.using_minimum_supported_acceleration_structure_values()));
    }
    let runtime = module.paths(1).runtime();
    let statements = needs.0.entries().mapped(|(((field, _, releases), counts), least)| {
        let field = ident(field);
        let least = number((*least).min(u32::MAX.into()));
        let releases = releases.split_once(' ').map(|(when, release)| {
            let when = ident(when);
            let release = number(release.parse().unwrap_or(0u32));
            quote!(, #when #release)
        });
        quote!(#runtime::__wgpu_limit!(wgpu, limits.#field, #least #(+ #counts)* #releases);)
    });
    let body = match statements.is_empty() {
        true => base,
        false => quote!(let mut limits = #base; #(#statements)* limits),
    };
    let counts = unbounded_arrays(&modules);
    quote! {
        /// wgpu's default limits, raised where the shaders need more.
        pub fn required_limits(#(#counts: u32),*) -> wgpu::Limits {
            #body
        }
    }
}

/// In the order of groups and bindings. Members' arrays of one name have one parameter.
fn unbounded_arrays(modules: &[&Module]) -> Vec<Name> {
    let mut seen = Strings::default();
    let mut counts = Vec::new();
    for module in modules {
        for descriptor in by_slot(&module.descriptors.iter().collect_vec()) {
            if let Some(count) = descriptor.count_parameter()
                && seen.insert(count.as_str())
            {
                counts.push(count);
            }
        }
    }
    counts
}

impl Needs {
    fn raise(&mut self, limit: Limit, least: u64) {
        self.raise_with(limit, least, Vec::new());
    }

    fn raise_with(&mut self, limit: Limit, least: u64, counts: Vec<Name>) {
        if least > limit.1 || !counts.is_empty() {
            let known = self.0.or_insert((limit, counts), 0);
            *known = least.max(*known);
        }
    }

    fn of_layout(&mut self, module: &Module) {
        let descriptors = &module.descriptors;
        let push_buffer = push_constants::buffer(module);
        let pushed = u64::from(push_buffer.is_some());
        let mut groups = push_buffer.map_or(0, |it| u64::from(it.set) + 1);
        let mut stages = Vec::new();
        for Descriptor { resource, .. } in descriptors {
            groups = groups.max(u64::from(resource.set) + 1);
            for &stage in &resource.stages {
                if !stages.contains(&stage) {
                    stages.push(stage);
                }
            }
        }
        self.raise(("max_bind_groups", 4, ""), groups);

        let dynamic = |is_uniform: bool| {
            descriptors.filtered(&|it| it.dynamic_offset && it.is_uniform() == is_uniform).len()
                as u64
        };
        self.raise(
            ("max_dynamic_uniform_buffers_per_pipeline_layout", 8, ""),
            dynamic(true) + pushed,
        );
        self.raise(("max_dynamic_storage_buffers_per_pipeline_layout", 4, ""), dynamic(false));
        for uniform in descriptors.filtered(&Descriptor::is_uniform) {
            self.raise(("max_uniform_buffer_binding_size", 64 << 10, ""), element_size(uniform));
        }
        if module.shader.is_some() {
            let size = push_constants::immediate_size(module).into();
            self.raise(("max_immediate_size", 0, "since 28"), size);
            self.raise(("max_push_constant_size", 0, "before 28"), size);
        }

        for stage in &stages {
            let seen = |is_single: bool| {
                descriptors.filtered(&|it| {
                    it.resource.stages.contains(stage)
                        && (it.resource.count == Count::One) == is_single
                })
            };
            self.of_single_bindings(*stage, &seen(true), pushed);
            self.of_arrays(&seen(false));
        }
    }

    /// `pushed` is 1 if a uniform buffer holds the push constants.
    fn of_single_bindings(&mut self, stage: Stage, descriptors: &[&Descriptor], pushed: u64) {
        let total =
            |count: fn(&Descriptor) -> u64| descriptors.iter().map(|it| count(it)).sum::<u64>();
        for &(limit, count) in PER_STAGE {
            let more = if [UNIFORM_BUFFERS, ALL_BUFFERS].contains(&limit) { pushed } else { 0 };
            self.raise(limit, total(count) + more);
        }
        if let Some(&(_, buffers, textures)) = STAGE_STORAGE.iter().find(|it| it.0 == stage) {
            self.raise((buffers, 8, "since 31"), total(storage_buffers));
            self.raise((textures, 4, "since 31"), total(|it| is_image(it, true).into()));
        }
    }

    fn of_arrays(&mut self, descriptors: &[&Descriptor]) {
        for &(limit, counts) in ARRAYS {
            let mut sized = 0;
            let mut parameters = Vec::new();
            for array in descriptors.filtered(&|it| counts(it)) {
                // An array of counters has the length of its array of buffers.
                for _ in 0..1 + usize::from(array.resource.counter_binding.is_some()) {
                    if let Count::Array(count) = array.resource.count {
                        sized += u64::from(count);
                    }
                    if let Some(parameter) = array.count_parameter() {
                        parameters.push(parameter);
                    }
                }
            }
            self.raise_with(limit, sized, parameters);
        }
    }

    fn of_entry_point(&mut self, entry: &EntryPoint) {
        let shared = entry.shared_memory.into();
        self.raise(("max_compute_workgroup_storage_size", 16 << 10, ""), shared);
        let [x, y, z] = entry.workgroup_size.unwrap_or_default();
        let (x, y, z) = (u64::from(x), u64::from(y), u64::from(z));
        let invocations = x.saturating_mul(y).saturating_mul(z);
        match entry.stage {
            Stage::Compute => {
                self.raise(("max_compute_workgroup_size_x", 256, ""), x);
                self.raise(("max_compute_workgroup_size_y", 256, ""), y);
                self.raise(("max_compute_workgroup_size_z", 64, ""), z);
                self.raise(("max_compute_invocations_per_workgroup", 256, ""), invocations);
            }
            Stage::Vertex => {
                self.raise(("max_vertex_attributes", 16, ""), locations(&entry.inputs));
                self.of_varyings(&entry.outputs);
            }
            // The defaults here are wgpu's recommended minimums.
            Stage::Amplification => {
                self.raise(("max_task_invocations_per_dimension", 64, "since 28"), x.max(y).max(z));
                self.raise(("max_task_invocations_per_workgroup", 128, "since 28"), invocations);
            }
            Stage::Mesh => {
                self.raise(
                    ("max_mesh_invocations_per_dimension", 128, "since 28"),
                    x.max(y).max(z),
                );
                self.raise(("max_mesh_invocations_per_workgroup", 128, "since 28"), invocations);
                self.of_varyings(&entry.outputs);
            }
            Stage::Pixel => self.of_varyings(&entry.inputs),
            _ => {}
        }
    }

    fn of_varyings(&mut self, variables: &[StageVariable]) {
        let count = locations(variables);
        self.raise(("max_inter_stage_shader_variables", 16, "since 29"), count);
        self.raise(("max_inter_stage_shader_components", 60, "before 29"), count * 4);
    }

    fn of_vertex_buffers(&mut self, module: &Module) {
        for buffer in &module.vertex_buffers {
            self.raise(("max_vertex_buffer_array_stride", 2048, ""), buffer.stride.into());
        }
        for inputs in &module.vertex_inputs {
            let mut most = inputs.common.as_ref().map_or(0, Vec::len);
            for list in &inputs.by_variant {
                most = most.max(list.len());
            }
            self.raise(("max_vertex_buffers", 8, ""), most as u64);
        }
    }
}

/// One more than the highest location.
fn locations(variables: &[StageVariable]) -> u64 {
    fn span(ty: &Type) -> u64 {
        match ty {
            Type::Matrix { rows, .. } => (*rows).into(),
            Type::Array { element, count, .. } => span(element) * u64::from(count.unwrap_or(1)),
            _ => 1,
        }
    }
    let mut end = 0;
    for variable in variables {
        end = end.max(u64::from(variable.location) + span(&variable.ty));
    }
    end
}

fn is_image(descriptor: &Descriptor, storage: bool) -> bool {
    matches!(&descriptor.resource.kind, ResourceKind::Image(image) if image.storage == storage)
}

fn is_tlas(descriptor: &Descriptor) -> bool {
    descriptor.resource.kind == ResourceKind::AccelerationStructure
}

fn storage_buffers(descriptor: &Descriptor) -> u64 {
    let is_storage = descriptor.element.is_some() && !descriptor.is_uniform();
    u64::from(is_storage) + u64::from(descriptor.resource.counter_binding.is_some())
}
