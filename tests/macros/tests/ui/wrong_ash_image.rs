use ash::vk::{self, ImageLayout};
use include_hlsl::image::{D2, D3, Filtering, R32Float, R32Uint, Rgba8Unorm};
use include_hlsl::include_hlsl;

include_hlsl!(mod shader, stage = comp, host = ash, bindless = [ids], source = "
    struct Fade { float amount; };
    [[vk::push_constant]] Fade fade;
    [[vk::binding(0, 0)]] Texture2D<float> shadow;
    [[vk::binding(0, 1)]] SamplerComparisonState nearer;
    [[vk::binding(0, 2)]] RWTexture2D<float> target;
    [[vk::binding(0, 3)]] Texture2D<uint> ids[];
    [numthreads(1, 1, 1)] void main() {
        target[ids[0][uint2(0, 0)].xx] = shadow.SampleCmpLevelZero(nearer, 0, fade.amount);
    }
");
include_hlsl!(mod other, stage = comp, host = ash, source = "
    RWStructuredBuffer<uint> values;
    [numthreads(1, 1, 1)] void main() { values[0] = 1; }
");

use shader::host::{DescriptorSet, Layout, Sampler, Set0, Set1, Set2, Set3, View};

fn color_for_depth(view: View<D2, R32Float>) {
    let _ = Set0 { shadow: view.texture(ImageLayout::GENERAL) };
}

fn sampler_that_does_not_compare(sampler: Sampler<Filtering>) {
    let _ = Set1 { nearer: sampler.descriptor() };
}

fn wrong_storage_format(view: View<D2, Rgba8Unorm>) {
    let _ = Set2 { target: view.storage_image() };
}

unsafe fn wrong_dimension(device: &ash::Device, set: DescriptorSet<Set3>, view: View<D3, R32Uint>) {
    unsafe { set.write(device, Set3::ids, 0, &[view.texture(ImageLayout::GENERAL)]) };
}

unsafe fn wrong_block(device: &ash::Device, commands: vk::CommandBuffer, layout: &Layout) {
    unsafe { layout.set_push_constants(device, commands, &1f32) };
}

unsafe fn wrong_set(device: &ash::Device, set: DescriptorSet<other::host::Set0>, layout: &Layout) {
    unsafe { set.bind(device, vk::CommandBuffer::null(), layout) };
}

fn main() {}
