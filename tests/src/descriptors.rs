//! Makes a job's resources and binds them where the shaders' interfaces say.

use std::collections::BTreeMap;

use ash::vk;
use hlsl_core::reflection::{self, BufferKind, Count, Dimension, Resource, ResourceKind};

use crate::image::{DeviceImage, GENERAL, Image};
use crate::job::{Input, Job};
use crate::turn::{Buffer, Turn};

/// Where a resource's contents are after a run.
pub(crate) enum Output {
    Buffer(Buffer),
    Image(DeviceImage),
}

/// The descriptors of one binding. Only the list that suits its type is filled.
#[derive(Default)]
struct Binding {
    ty: vk::DescriptorType,
    buffers: Vec<vk::DescriptorBufferInfo>,
    images: Vec<vk::DescriptorImageInfo>,
    texel_buffers: Vec<vk::BufferView>,
    structures: Vec<vk::AccelerationStructureKHR>,
}

#[derive(Default)]
pub(crate) struct Descriptors {
    /// By set and binding.
    bindings: BTreeMap<(u32, u32), Binding>,
    pub outputs: Vec<(String, Output)>,
}

impl Descriptors {
    pub fn new(turn: &mut Turn, job: &Job) -> Self {
        let mut resources: Vec<&Resource> = Vec::new();
        for resource in job.modules.iter().flat_map(|module| &module.interface.resources) {
            let place = (resource.set, resource.binding, &resource.name);
            if !resources.iter().any(|known| (known.set, known.binding, &known.name) == place) {
                resources.push(resource);
            }
        }
        // A sampler may join the texture that shares its binding, so samplers come last.
        resources.sort_by_key(|resource| is_sampler(resource));
        let mut descriptors = Descriptors::default();
        for resource in resources {
            descriptors.add(turn, job, resource);
        }
        descriptors
    }

    fn add(&mut self, turn: &mut Turn, job: &Job, resource: &Resource) {
        let Resource { name, set, kind, .. } = resource;
        let inputs = job.inputs(name);
        let binding = self.bindings.entry((*set, resource.binding)).or_default();
        if is_sampler(resource) {
            return add_samplers(turn, binding, resource, &inputs);
        }
        if binding.len() > 0 {
            return assert!(inputs.is_empty(), "`{name}` shares its binding with another resource");
        }
        assert!(!inputs.is_empty(), "the job gives nothing for `{name}`");
        for input in &inputs {
            let output = match (kind, input) {
                (ResourceKind::Buffer(buffer), Input::Bytes(bytes)) => {
                    add_buffer(turn, binding, buffer.kind == BufferKind::Constant, bytes)
                }
                (ResourceKind::Image(shape), Input::Image(image)) => {
                    add_image(turn, binding, shape, image)
                }
                (ResourceKind::AccelerationStructure, Input::AccelerationStructure(handle)) => {
                    binding.ty = vk::DescriptorType::ACCELERATION_STRUCTURE_KHR;
                    binding.structures.push(*handle);
                    continue;
                }
                _ => panic!("the job gives the wrong kind of resource for `{name}`"),
            };
            self.outputs.push((name.clone(), output));
        }
        if matches!(kind, ResourceKind::Image(image) if image.combined) {
            add_samplers(turn, binding, resource, &job.inputs(&format!("{name}@sampler")));
        }
        if let Some(counter_binding) = resource.counter_binding {
            let name = format!("{name}@count");
            let binding = self.bindings.entry((*set, counter_binding)).or_default();
            for index in 0..inputs.len() {
                let bytes = match job.inputs(&name).get(index) {
                    Some(Input::Bytes(bytes)) => &bytes[..],
                    _ => &[0; 4],
                };
                self.outputs.push((name.clone(), add_buffer(turn, binding, false, bytes)));
            }
        }
    }

    /// The layouts and the filled sets, from set 0 to the highest.
    pub fn sets(&self, turn: &mut Turn) -> Vec<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let Some((&(last, _), _)) = self.bindings.last_key_value() else { return Vec::new() };
        let device = &turn.gpu.device;
        let size =
            |each: &Binding| vk::DescriptorPoolSize { ty: each.ty, descriptor_count: each.len() };
        let sizes: Vec<_> = self.bindings.values().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(last + 1).pool_sizes(&sizes);
        let pool = unsafe { device.create_descriptor_pool(&info, None).unwrap() };
        turn.defer(move |device| unsafe { device.destroy_descriptor_pool(pool, None) });
        let fill = |index| {
            let members = self.bindings.range((index, 0)..=(index, u32::MAX));
            let describe = |(&(_, number), binding): (&(u32, u32), &Binding)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(number)
                    .descriptor_type(binding.ty)
                    .descriptor_count(binding.len())
                    .stage_flags(vk::ShaderStageFlags::ALL)
            };
            let entries: Vec<_> = members.clone().map(describe).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
            let layouts = [unsafe { device.create_descriptor_set_layout(&info, None).unwrap() }];
            turn.defer(move |device| unsafe {
                device.destroy_descriptor_set_layout(layouts[0], None)
            });
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set =
                unsafe { device.allocate_descriptor_sets(&info.set_layouts(&layouts)).unwrap()[0] };
            members.for_each(|(&(_, number), binding)| binding.write(device, set, number));
            (layouts[0], set)
        };
        (0..=last).map(fill).collect()
    }
}

impl Binding {
    fn len(&self) -> u32 {
        (self.buffers.len() + self.images.len() + self.texel_buffers.len() + self.structures.len())
            as u32
    }

    fn write(&self, device: &ash::Device, set: vk::DescriptorSet, number: u32) {
        let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(&self.structures);
        let mut write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(number)
            .descriptor_type(self.ty)
            .buffer_info(&self.buffers)
            .image_info(&self.images)
            .texel_buffer_view(&self.texel_buffers)
            .descriptor_count(self.len());
        if !self.structures.is_empty() {
            write = write.push_next(&mut structures);
        }
        unsafe { device.update_descriptor_sets(&[write], &[]) };
    }
}

fn is_sampler(resource: &Resource) -> bool {
    matches!(resource.kind, ResourceKind::Sampler | ResourceKind::ComparisonSampler)
}

fn add_buffer(turn: &mut Turn, binding: &mut Binding, uniform: bool, bytes: &[u8]) -> Output {
    use vk::DescriptorType as Type;
    let buffer = turn.buffer(bytes);
    binding.ty = if uniform { Type::UNIFORM_BUFFER } else { Type::STORAGE_BUFFER };
    let info = vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(vk::WHOLE_SIZE);
    binding.buffers.push(info);
    Output::Buffer(buffer)
}

fn add_image(
    turn: &mut Turn,
    binding: &mut Binding,
    shape: &reflection::Image,
    image: &Image,
) -> Output {
    use vk::{DescriptorType as Type, ImageUsageFlags as Usage, ImageViewType as View};
    let view_type = match (shape.dimension, shape.arrayed) {
        (Dimension::D1, false) => View::TYPE_1D,
        (Dimension::D1, true) => View::TYPE_1D_ARRAY,
        (Dimension::D3, _) => View::TYPE_3D,
        (Dimension::Cube, false) => View::CUBE,
        (Dimension::Cube, true) => View::CUBE_ARRAY,
        (Dimension::Buffer, _) => {
            let buffer = turn.buffer(&image.levels[0]);
            let info = vk::BufferViewCreateInfo::default().buffer(buffer.handle);
            let info = info.format(image.format).range(vk::WHOLE_SIZE);
            let view = unsafe { turn.gpu.device.create_buffer_view(&info, None).unwrap() };
            turn.defer(move |device| unsafe { device.destroy_buffer_view(view, None) });
            binding.ty =
                if shape.storage { Type::STORAGE_TEXEL_BUFFER } else { Type::UNIFORM_TEXEL_BUFFER };
            binding.texel_buffers.push(view);
            return Output::Buffer(buffer);
        }
        (_, false) => View::TYPE_2D,
        (_, true) => View::TYPE_2D_ARRAY,
    };
    let usage;
    (binding.ty, usage) = match shape.storage {
        true => (Type::STORAGE_IMAGE, Usage::STORAGE),
        false => (Type::SAMPLED_IMAGE, Usage::SAMPLED),
    };
    let image = turn.image(image, view_type, usage);
    let info = vk::DescriptorImageInfo::default().image_view(image.view).image_layout(GENERAL);
    binding.images.push(info);
    Output::Image(image)
}

fn add_samplers(turn: &mut Turn, binding: &mut Binding, resource: &Resource, inputs: &[&Input]) {
    if binding.images.is_empty() {
        let count = if let Count::Array(count) = resource.count { count as usize } else { 1 };
        binding.images.resize(count.max(inputs.len()), Default::default());
    } else if binding.ty == vk::DescriptorType::SAMPLED_IMAGE {
        binding.ty = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
    }
    let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
    let nearest = vk::SamplerCreateInfo::default()
        .address_mode_u(clamp)
        .address_mode_v(clamp)
        .address_mode_w(clamp)
        .max_lod(vk::LOD_CLAMP_NONE)
        .compare_enable(resource.kind == ResourceKind::ComparisonSampler)
        .compare_op(vk::CompareOp::LESS);
    for (index, descriptor) in binding.images.iter_mut().enumerate() {
        let info = if let Some(Input::Sampler(info)) = inputs.get(index) { info } else { &nearest };
        let sampler = unsafe { turn.gpu.device.create_sampler(info, None).unwrap() };
        turn.defer(move |device| unsafe { device.destroy_sampler(sampler, None) });
        descriptor.sampler = sampler;
    }
}
