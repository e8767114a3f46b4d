//! Heaps, bindless arrays and pointers.

use ash::vk::{self, ImageLayout};
use include_hlsl::bytemuck::bytes_of;
use include_hlsl::image::{D2, R32Float};
use include_hlsl::{DevicePtr, include_hlsl};

use crate::*;

include_hlsl!(
    mod heaps, host = ash, stage = comp,
    args = "-fvk-bind-resource-heap 0 0 -fvk-bind-sampler-heap 1 0",
    mod shade { source = "
        struct Node { float3 weights; vk::BufferPointer<Node> next; };
        struct Material { uint texture; float3 tint; };
        struct Job { vk::BufferPointer<Node> first; uint materials; uint results; };
        [[vk::push_constant]] Job job;

        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            ByteAddressBuffer materials = ResourceDescriptorHeap[job.materials];
            Material material = materials.Load<Material>(i * sizeof(Material));
            Texture2D<float> texture = ResourceDescriptorHeap[NonUniformResourceIndex(material.texture)];
            SamplerState blend = SamplerDescriptorHeap[3];
            float3 weights = job.first.Get().weights + job.first.Get().next.Get().weights;
            RWStructuredBuffer<float> results = ResourceDescriptorHeap[job.results];
            results[i] = texture.SampleLevel(blend, 0.5, 0) + dot(material.tint, weights);
        }
    " },
    // By itself this would need a plain array of storage buffers.
    mod double { source = "
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            RWStructuredBuffer<float> results = ResourceDescriptorHeap[90];
            results[i] *= 2;
        }
    " },
);

#[test]
fn a_mutable_heap_serves_a_whole_library() {
    use heaps::host::Set0;
    use heaps::{double, shade};
    let turn = &mut turn_with(heaps::host::REQUIREMENTS);
    let device = &turn.gpu.device;
    let options = LayoutOptions::default()
        .count("ResourceDescriptorHeap", 100)
        .count("SamplerDescriptorHeap", 8);
    let heap = filled(turn, &options, &Set0 {});
    let layout = pipeline_layout::<shade::Shader>(turn, &options);
    let second_layout = pipeline_layout::<double::Shader>(turn, &options);

    let last = turn.buffer(bytes_of(&shade::Node::new([10.0, 20.0, 30.0], DevicePtr::new(0))));
    let first =
        turn.buffer(bytes_of(&shade::Node::new([1.0, 2.0, 3.0], DevicePtr::new(last.address))));
    let materials =
        [shade::Material::new(41, [1.0, 0.0, 0.0]), shade::Material::new(40, [0.0, 1.0, 2.0])];
    let materials = turn.buffer(bytes_of(&materials));
    let results = turn.buffer(&[0; 8]);
    let textures = [[100f32, 300.0], [1000.0, 3000.0]].map(|texels| {
        let image = row(turn, vk::Format::R32_SFLOAT, &texels);
        view::<D2, R32Float>(turn, &image).texture(ImageLayout::GENERAL)
    });
    let blend = sampler(turn, vk::Filter::LINEAR);
    unsafe {
        heap.bind(device, turn.commands, &layout);
        layout.set_push_constants(
            device,
            turn.commands,
            &shade::Job::new(DevicePtr::new(first.address), 7, 90),
        );
        run(turn, &layout, shade::host::stage::main);
        heap.bind(device, turn.commands, &second_layout);
        run(turn, &second_layout, double::host::stage::main);

        // The set is bound already, and most of it stays empty.
        let resources = Set0::ResourceDescriptorHeap;
        heap.write(
            device,
            resources,
            7,
            &[host::storage_buffer::<shade::Material>(materials.handle, 0, 2)],
        );
        heap.write(device, resources, 40, &textures);
        heap.write(device, resources, 90, &[host::storage_buffer::<f32>(results.handle, 0, 2)]);
        heap.write(device, Set0::SamplerDescriptorHeap, 3, &[blend.descriptor()]);
    }
    turn.flush();
    assert_eq!(floats(turn, results), [2.0 * (2000.0 + 11.0), 2.0 * (200.0 + 22.0 + 66.0)]);
}

include_hlsl!(
    mod arrays, host = ash, stage = comp, bindless = [textures], immutable_samplers = [blend, paired_sampler],
    source = "
        [[vk::binding(0)]] RWStructuredBuffer<float> results;
        [[vk::binding(1)]] SamplerState blend;
        [[vk::binding(2)]] Texture2D<float> paired;
        [[vk::binding(2)]] SamplerState paired_sampler;
        [[vk::binding(3)]] Texture2D<float> textures[];
        [numthreads(1, 1, 1)] void main() {
            results[0] = textures[5].SampleLevel(blend, 0.5, 0);
            results[1] = paired.SampleLevel(paired_sampler, 0.6, 0);
        }
    "
);

#[test]
fn variable_counts_and_immutable_samplers() {
    use arrays::host::Set0;
    let turn = &mut turn_with(arrays::host::REQUIREMENTS);
    let device = &turn.gpu.device;
    let options = LayoutOptions::default()
        .count("textures", 1000)
        .immutable_samplers("blend", &[sampler(turn, vk::Filter::LINEAR).raw()])
        .immutable_samplers("paired_sampler", &[sampler(turn, vk::Filter::NEAREST).raw()]);
    let (set_layout, pool) = set_layout::<Set0>(turn, &options);
    let layout = pipeline_layout::<arrays::Shader>(turn, &options);
    let image = row(turn, vk::Format::R32_SFLOAT, &[2f32, 4.0]);
    let results = turn.buffer(&[0; 8]);
    let fields = Set0 {
        results: host::storage_buffer(results.handle, 0, 2),
        paired: host::combined_image_sampler(image.view, ImageLayout::GENERAL, vk::Sampler::null()),
    };
    unsafe {
        let set = set_layout.allocate_with_count(device, pool, 6).unwrap();
        set.update(device, &fields);
        set.write(device, Set0::textures, 5, &[host::texture(image.view, ImageLayout::GENERAL)]);
        set.bind(device, turn.commands, &layout);
    }
    run(turn, &layout, arrays::host::stage::main);
    turn.flush();
    assert_eq!(floats(turn, results), [3.0, 4.0]);
}

#[test]
#[should_panic = "`textures` needs a length from `LayoutOptions::count`"]
fn an_unbounded_array_needs_its_length() {
    let options = LayoutOptions::default()
        .immutable_samplers("blend", &[vk::Sampler::null()])
        .immutable_samplers("paired_sampler", &[vk::Sampler::null()]);
    options.describe(arrays::host::Set0::INFO, |_| ());
}

#[test]
#[should_panic = "no shader reads a StorageImage from `ResourceDescriptorHeap`"]
fn a_heap_takes_only_the_types_that_are_read_from_it() {
    let heap = DescriptorSet::from_raw(vk::DescriptorSet::null());
    let image = host::storage_image(vk::ImageView::null());
    unsafe {
        heap.write(&Gpu::get().device, heaps::host::Set0::ResourceDescriptorHeap, 0, &[image])
    };
}

include_hlsl!(
    mod aliased, host = ash, stage = comp, source = "
        struct Item { float2 pair; };
        [[vk::binding(0)]] Texture2D<float> textures[];
        [[vk::binding(0), vk::counter_binding(1)]] RWStructuredBuffer<Item> lists[];
        [numthreads(1, 1, 1)] void main() {
            lists[2][lists[2].IncrementCounter()].pair = textures[1][uint2(0, 0)];
        }
    "
);

#[test]
fn arrays_on_one_binding_keep_their_types_and_counters() {
    use aliased::host::Set0;
    let turn = &mut turn_with(aliased::host::REQUIREMENTS);
    let device = &turn.gpu.device;
    let options = LayoutOptions::default().count("textures", 4);
    let set = filled(turn, &options, &Set0 {});
    let layout = pipeline_layout::<aliased::Shader>(turn, &options);
    let image = row(turn, vk::Format::R32_SFLOAT, &[6f32]);
    let texture = view::<D2, R32Float>(turn, &image).texture(ImageLayout::GENERAL);
    let items = turn.buffer(&[0; 16]);
    let counter = turn.buffer(bytes_of(&1u32));
    unsafe {
        set.write(device, Set0::textures, 1, &[texture]);
        set.write(
            device,
            Set0::lists,
            2,
            &[host::storage_buffer::<aliased::Item>(items.handle, 0, 2)],
        );
        set.write(device, Set0::lists_counter, 2, &[host::counter(counter.handle, 0)]);
        set.bind(device, turn.commands, &layout);
    }
    run(turn, &layout, aliased::host::stage::main);
    turn.flush();
    assert_eq!(floats(turn, items), [0.0, 0.0, 6.0, 6.0]);
}
