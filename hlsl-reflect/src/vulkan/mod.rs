//! What a Vulkan device must have to run a shader.

pub(crate) mod tables;

use hlsl_core::Stage;
use hlsl_core::reflection::{
    BufferKind, Capability, Count, Dimension, ImageFormat, Interface, Need, Resource, ResourceKind,
};

use crate::lists::insert_sorted;
use tables::*;

/// A member of one of Vulkan's structs of features, as ash spells both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Feature {
    /// Such as `PhysicalDeviceVulkan12Features`. No two of the structs in use exclude each other.
    pub structure: &'static str,
    /// Such as `shader_float16`.
    pub field: &'static str,
}

/// A version, extensions and features that suffice. The lists are sorted.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// Major and minor.
    pub api_version: (u32, u32),
    /// Of the device.
    pub extensions: Vec<&'static str>,
    /// To be turned on.
    pub features: Vec<Feature>,
}

impl Requirements {
    /// Those of one shader.
    pub fn of(interface: &Interface) -> Self {
        Self::of_all([interface])
    }

    /// Those of several, such as the members of a library.
    pub fn of_all<'a>(interfaces: impl IntoIterator<Item = &'a Interface>) -> Self {
        let mut all = Requirements { api_version: (1, 0), extensions: vec![], features: vec![] };
        for interface in interfaces {
            all.add(interface);
        }
        all
    }

    pub(crate) fn add(&mut self, interface: &Interface) {
        self.add_module(interface);
        self.add_capabilities(interface);
        self.add_stages(interface);
        for &need in &interface.needs {
            self.add_need(need, interface);
        }
        for resource in &interface.resources {
            self.add_resource(resource, interface);
        }
    }

    fn add_extensions(&mut self, extensions: &[&'static str]) {
        for name in extensions {
            insert_sorted(&mut self.extensions, name);
        }
    }

    fn version(&mut self, minor: u32) {
        self.api_version = self.api_version.max((1, minor));
    }

    pub(crate) fn feature(&mut self, provider: &Provider, field: &'static str) {
        self.version(provider.minor_version);
        self.add_extensions(provider.extensions);
        insert_sorted(&mut self.features, Feature { structure: provider.structure, field });
    }

    fn add_module(&mut self, interface: &Interface) {
        self.version(interface.vulkan_minor_version());
        for name in &interface.extensions {
            if let Some((_, minor, extensions)) = EXTENSIONS.iter().find(|row| row.0 == name) {
                self.version(*minor);
                self.add_extensions(extensions);
            }
            match name.as_str() {
                "SPV_KHR_maximal_reconvergence" => {
                    self.feature(&RECONVERGENCE, "shader_maximal_reconvergence")
                }
                "SPV_AMD_shader_early_and_late_fragment_tests" => {
                    self.feature(&EARLY_AND_LATE, "shader_early_and_late_fragment_tests")
                }
                _ => {}
            }
        }
    }

    fn add_capabilities(&mut self, interface: &Interface) {
        let has = |capability| interface.capabilities.contains(&capability);
        for (capability, provider, field) in FEATURES {
            if has(*capability) {
                self.feature(provider, field);
            }
        }
        if has(Capability::RayQueryKHR) || has(Capability::RayTracingKHR) {
            self.acceleration_structures();
        }
        // With ray queries alone, their own feature covers it.
        if has(Capability::RayTraversalPrimitiveCullingKHR) && has(Capability::RayTracingKHR) {
            self.feature(&RAY_PIPELINE, "ray_traversal_primitive_culling");
        }
        if has(Capability::DenormPreserve) || has(Capability::DenormFlushToZero) {
            self.version(2);
        }
        // The capability does not say which memory an atomic is in.
        let has_workgroups = interface.entry_points.iter().any(|it| it.workgroup_size.is_some());
        if has(Capability::Int64Atomics) && has_workgroups {
            self.feature(&V1_2, "shader_shared_int64_atomics");
        }
        if has(Capability::AtomicFloat32AddEXT) && has_workgroups {
            self.feature(&ATOMIC_FLOAT, "shader_shared_float32_atomic_add");
        }
    }

    pub(crate) fn acceleration_structures(&mut self) {
        self.feature(&ACCELERATION, "acceleration_structure");
        self.feature(&V1_2, "buffer_device_address");
    }

    fn add_stages(&mut self, interface: &Interface) {
        let is_nvidia = interface.capabilities.contains(&Capability::MeshShadingNV);
        for entry in &interface.entry_points {
            if entry.stage == Stage::Amplification {
                self.feature(if is_nvidia { &MESH_NV } else { &MESH }, "task_shader");
            }
            if entry.subgroup_size.is_some() {
                self.feature(&V1_3, "subgroup_size_control");
            }
        }
    }

    fn add_need(&mut self, need: Need, interface: &Interface) {
        let extended =
            [Capability::Float16, Capability::Int16, Capability::Int64, Capability::Int8];
        match need {
            Need::DualSourceBlending => self.feature(&V1_0, "dual_src_blend"),
            Need::RelaxedBlockLayout => self.version(1),
            Need::ScalarBlockLayout => self.feature(&V1_2, "scalar_block_layout"),
            Need::SpecializedWorkgroupSize => self.feature(&V1_3, "maintenance4"),
            Need::Subgroups if extended.iter().any(|it| interface.capabilities.contains(it)) => {
                self.feature(&V1_2, "shader_subgroup_extended_types")
            }
            _ => {}
        }
    }

    fn add_resource(&mut self, resource: &Resource, interface: &Interface) {
        let is_writable = match &resource.kind {
            ResourceKind::Buffer(buffer) => buffer.writable,
            ResourceKind::Image(image) => image.writable,
            _ => false,
        };
        for stage in resource.stages.iter().filter(|_| is_writable) {
            match stage {
                Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => {
                    self.feature(&V1_0, "vertex_pipeline_stores_and_atomics")
                }
                Stage::Pixel => self.feature(&V1_0, "fragment_stores_and_atomics"),
                _ => {}
            }
        }
        let is_nvidia = interface.capabilities.contains(&Capability::RayTracingNV);
        match &resource.kind {
            ResourceKind::AccelerationStructure if !is_nvidia => self.acceleration_structures(),
            ResourceKind::Image(image)
                if image.format == Some(ImageFormat::R32f)
                    && interface.capabilities.contains(&Capability::AtomicFloat32AddEXT) =>
            {
                self.feature(&ATOMIC_FLOAT, "shader_image_float32_atomic_add")
            }
            _ => {}
        }
        let is_mixed_with = |other: &Resource| {
            other.slot() == resource.slot()
                && other.count == Count::Unbounded
                && descriptor_class(other)
                    .zip(descriptor_class(resource))
                    .is_some_and(|(a, b)| a != b)
        };
        if resource.count == Count::Unbounded && interface.resources.iter().any(is_mixed_with) {
            self.feature(&MUTABLE, "mutable_descriptor_type");
        }
    }
}

/// Equal for the resources of one descriptor type. A sampler has none: on a texture's binding, it
/// makes a combined image sampler.
fn descriptor_class(resource: &Resource) -> Option<(u8, bool)> {
    match &resource.kind {
        ResourceKind::Buffer(buffer) => Some((0, buffer.kind == BufferKind::Constant)),
        ResourceKind::Image(image) if image.dimension == Dimension::Buffer => {
            Some((1, image.storage))
        }
        ResourceKind::Image(image) => Some((2, image.storage)),
        ResourceKind::AccelerationStructure => Some((3, false)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use hlsl_core::{FileSystem, Options, Source, split_args};

    use super::*;

    /// The minor version, then the extensions and fields.
    fn needs(declarations: &str, body: &str, args: &str) -> String {
        let text = format!(
            "RWStructuredBuffer<uint> o; {declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}"
        );
        let mut options = Options::default();
        options.apply_args(&split_args(args)).unwrap();
        let compiled = hlsl_core::compile(&Source::text("a.comp", text), &options, &FileSystem);
        let all = Requirements::of(&compiled.unwrap().interface);
        let fields = all.features.iter().map(|feature| feature.field);
        let names: Vec<_> = all.extensions.iter().copied().chain(fields).collect();
        format!("1.{} {}", all.api_version.1, names.join(" "))
    }

    #[test]
    fn a_shader_asks_for_what_it_uses() {
        assert_eq!(needs("", "o[0] = 1;", ""), "1.0 ");
        assert_eq!(needs("cbuffer C { uint a; uint2 b; };", "o[0] = b.x;", ""), "1.1 ");
        assert_eq!(needs("", "o[0] = 1;", "-fvk-use-scalar-layout"), "1.2 scalar_block_layout");
        assert_eq!(
            needs("[WaveSize(32)]", "o[0] = WaveActiveSum(o[1]);", ""),
            "1.3 subgroup_size_control"
        );
        assert_eq!(
            needs("", "o[0] = vk::RawBufferLoad<uint>(o[1]);", ""),
            "1.2 shader_int64 buffer_device_address"
        );
        let heap = "Texture2D<uint> t = ResourceDescriptorHeap[0];
                    RWByteAddressBuffer b = ResourceDescriptorHeap[1]; b.Store(0, t[uint2(0, 0)]);";
        assert_eq!(
            needs("", heap, ""),
            "1.2 VK_EXT_mutable_descriptor_type mutable_descriptor_type runtime_descriptor_array"
        );
    }
}
