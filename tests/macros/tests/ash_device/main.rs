//! The ash glue at work, under the validation layers, on devices that have only what it asks for.

mod bindless;
mod images;
mod library;
mod rays;
mod requirements;

use std::rc::Rc;

use ash::vk;
use hlsl_tests::{Gpu, Turn};
use include_hlsl::include_hlsl;
use include_hlsl::vulkan::{Entry, Requirements, Set, VulkanShader, role};

// The helpers of one call serve the sets and shaders of any other.
include_hlsl!(mod any, stage = comp, host = ash, source = "[numthreads(1, 1, 1)] void main() {}");
use any::host::{self, DescriptorSet, LayoutOptions, PipelineLayout, SetLayout};

fn turn_with(requirements: &'static Requirements) -> Turn {
    let mut setup = host::DeviceSetup::new(requirements);
    setup.features::<vk::PhysicalDeviceVulkan12Features>().buffer_device_address = vk::TRUE;
    setup.features::<vk::PhysicalDeviceVulkan13Features>().synchronization2 = vk::TRUE;
    Turn::on(|| unsafe {
        let gpu = Gpu::get();
        assert_eq!(setup.missing(&gpu.instance, gpu.physical).unwrap(), [""; 0]);
        Gpu::with_device(setup.create_info())
    })
}

/// A layout, and a pool for two such sets.
fn set_layout<S: Set>(
    turn: &mut Turn,
    options: &LayoutOptions,
) -> (SetLayout<S>, vk::DescriptorPool) {
    let device = &turn.gpu.device;
    let layout = unsafe { SetLayout::new(device, options) }.unwrap();
    let pool = unsafe { layout.create_pool(device, 2) }.unwrap();
    let raw = layout.raw();
    turn.defer(move |device| unsafe {
        device.destroy_descriptor_pool(pool, None);
        device.destroy_descriptor_set_layout(raw, None);
    });
    (layout, pool)
}

fn filled<S: Set>(
    turn: &mut Turn,
    options: &LayoutOptions,
    fields: &S,
) -> DescriptorSet<S::Layout> {
    let (layout, pool) = set_layout(turn, options);
    let set = unsafe { layout.allocate(&turn.gpu.device, pool) }.unwrap();
    unsafe { set.update(&turn.gpu.device, fields) };
    set
}

fn pipeline_layout<P: VulkanShader>(
    turn: &mut Turn,
    options: &LayoutOptions,
) -> Rc<PipelineLayout<P>> {
    let layout = Rc::new(unsafe { PipelineLayout::new(&turn.gpu.device, options) }.unwrap());
    let kept = Rc::clone(&layout);
    turn.defer(move |device| unsafe { kept.destroy(device) });
    layout
}

/// Runs one workgroup.
fn run<P: VulkanShader>(
    turn: &mut Turn,
    layout: &PipelineLayout<P>,
    kernel: Entry<P, role::Compute>,
) {
    let device = &turn.gpu.device;
    unsafe {
        let made = layout.create_compute_pipeline(device, vk::PipelineCache::null(), kernel, None);
        let pipeline = made.unwrap();
        turn.defer(move |device| device.destroy_pipeline(pipeline, None));
        turn.barrier();
        device.cmd_bind_pipeline(turn.commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        device.cmd_dispatch(turn.commands, 1, 1, 1);
    }
}

fn sampler(turn: &mut Turn, filter: vk::Filter) -> host::Sampler<include_hlsl::image::Filtering> {
    let info = vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter);
    let sampler = unsafe { host::Sampler::filtering(&turn.gpu.device, &info) }.unwrap();
    turn.defer(move |device| unsafe { device.destroy_sampler(sampler.raw(), None) });
    sampler
}

fn view<D, F>(turn: &mut Turn, image: &hlsl_tests::DeviceImage) -> host::View<D, F>
where
    D: include_hlsl::image::Dimension,
    F: include_hlsl::image::Format,
{
    let view = unsafe { host::View::new(&turn.gpu.device, image.handle) }.unwrap();
    let raw = view.raw();
    turn.defer(move |device| unsafe { device.destroy_image_view(raw, None) });
    view
}

/// An image of one row, to be sampled.
fn row<T: include_hlsl::bytemuck::Pod>(
    turn: &mut Turn,
    format: vk::Format,
    texels: &[T],
) -> hlsl_tests::DeviceImage {
    let image = hlsl_tests::Image::new(format, [texels.len() as u32, 1, 1], texels);
    turn.image(&image, vk::ImageViewType::TYPE_2D, vk::ImageUsageFlags::SAMPLED)
}

fn floats(turn: &Turn, buffer: hlsl_tests::Buffer) -> Vec<f32> {
    turn.read(buffer).chunks(4).map(include_hlsl::bytemuck::pod_read_unaligned).collect()
}
