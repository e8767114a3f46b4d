//! Typed groups, views, samplers and push constants, on devices that have only what the glue asks.

use headless::Gpu;
use hlsl_wgpu_tests::{beyond, greedy, images, spirv};
use include_hlsl::image::{
    D2, D2Array, D2Multisampled, Depth16Unorm, R32Float, R32Uint, Rgba8Unorm,
};
use wgpu::{TextureFormat as Format, TextureUsages as Usage};

fn dispatch(gpu: &Gpu, record: impl FnOnce(&mut wgpu::ComputePass)) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    record(&mut encoder.begin_compute_pass(&Default::default()));
    gpu.queue.submit([encoder.finish()]);
}

fn texture(gpu: &Gpu, format: Format, texel: [u8; 4]) -> wgpu::Texture {
    let view = gpu.texture([1, 1], format, Usage::TEXTURE_BINDING);
    gpu.upload(&view, &texel);
    view.texture().clone()
}

fn plain_gpu() -> Gpu {
    Gpu::with_limits(Default::default(), Default::default()).unwrap()
}

/// The same calls, for each output.
macro_rules! library_tests {
    ($($library:ident)*) => {$(mod $library {
        use hlsl_wgpu_tests::$library::{Gain, blocks, host, kernels};
        use host::{StorageBuffer, UniformBuffer};
        use super::*;

        fn gpu() -> Gpu {
            Gpu::with_limits(host::required_features(), host::required_limits()).unwrap()
        }

        #[test]
        fn parts_of_buffers_and_empty_buffers_bind() {
            let gpu = gpu();
            let Gpu { device, queue } = &gpu;
            let gains = UniformBuffer::from_slice(device, &[Gain::new(1.0), Gain::new(10.0)]);
            let (inputs, ranges) = StorageBuffer::from_slices(device, &[&[1.0, 2.0, 3.0], &[], &[4.0]]);
            assert_eq!(ranges, [0..3, 64..65, 128..129]);
            let parts = Vec::from_iter(ranges.into_iter().map(|range| inputs.slice(range)));
            let groups = [
                host::Group0 { gain: &gains, input: &parts[0] },
                host::Group0 { gain: &gains.at(1), input: &parts[1] },
                host::Group0 { gain: &gains.at(1), input: &parts[2] },
                host::Group0 { gain: &gains, input: &StorageBuffer::new(device, &[]) },
                host::Group0 { gain: &gains, input: &StorageBuffer::zeroed(device, 0) },
                host::Group0 { gain: &gains, input: &inputs },
            ];
            let output = StorageBuffer::new(device, &[-1.0; 6]);
            let own = kernels::host::Group1 { output: &output }.build(device);
            let push = kernels::host::PushConstants::new(device, queue);
            dispatch(&gpu, |pass| {
                pass.set_pipeline(&kernels::host::create_compute_pipeline(device, kernels::entry_points::Sum));
                own.set(pass);
                for (index, group) in (0..).zip(groups) {
                    group.build(device).set(pass);
                    push.set(pass, &kernels::Target { index });
                    pass.dispatch_workgroups(1, 1, 1);
                }
            });
            assert_eq!(gpu.wait(output.read(device, queue)).unwrap(), [6.0, 0.0, 40.0, 0.0, 0.0, 10.0]);
        }

        #[test]
        fn each_of_many_dispatches_keeps_its_push_constants() {
            let gpu = gpu();
            let Gpu { device, queue } = &gpu;
            let output = StorageBuffer::zeroed(device, 600);
            let gain = UniformBuffer::new(device, &Gain::default());
            let shared = host::Group0 { gain: &gain, input: &StorageBuffer::zeroed(device, 1) }.build(device);
            let own = kernels::host::Group1 { output: &output }.build(device);
            let push = kernels::host::PushConstants::new(device, queue);
            dispatch(&gpu, |pass| {
                pass.set_pipeline(&kernels::host::create_compute_pipeline(device, kernels::entry_points::Count));
                kernels::host::set_bind_groups(pass, &shared, &own);
                for index in 0..600 {
                    push.set(pass, &kernels::Target { index });
                    pass.dispatch_workgroups(1, 1, 1);
                }
            });
            let expected = Vec::from_iter((0..600u16).map(f32::from));
            assert_eq!(gpu.wait(output.read(device, queue)).unwrap(), expected);
        }

        #[test]
        fn the_blocks_of_two_stages_leave_each_other_alone() {
            let gpu = gpu();
            let Gpu { device, queue } = &gpu;
            let module = &blocks::host::create_shader_module(device);
            let pipeline = pipeline(device, module, &blocks::host::create_pipeline_layout(device));
            let push = blocks::host::PushConstants::new(device, queue);
            let target = gpu.texture([64, 1], Format::Rgba8Unorm, Usage::RENDER_ATTACHMENT);
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = headless::render_pass(&mut encoder, &target, [0.0; 3], None);
            pass.set_pipeline(&pipeline);
            push.set(&mut pass, &blocks::Red::new(0.2));
            push.set(&mut pass, &blocks::Green::new(0.4));
            pass.draw(0..3, 0..1);
            drop(pass);
            queue.submit([encoder.finish()]);
            assert_eq!(gpu.download(&target).unwrap().pixel(0, 0), [51, 102, 0, 255]);
        }
    })*};
}

mod outputs {
    use super::*;

    library_tests!(spirv wgsl webgpu);

    fn pipeline(
        device: &wgpu::Device,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
    ) -> wgpu::RenderPipeline {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(Format::Rgba8Unorm.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    #[test]
    fn webgpu_needs_no_feature_for_push_constants() {
        use hlsl_wgpu_tests::webgpu::host;
        assert_eq!(host::required_features(), wgpu::Features::empty());
        assert_eq!(host::required_limits(), wgpu::Limits::default());
    }
}

#[test]
fn a_buffer_reads_back_the_elements_that_it_was_made_with() {
    use spirv::host::StorageBuffer;
    let gpu = plain_gpu();
    let Gpu { device, queue } = &gpu;
    let odd = StorageBuffer::new(device, &[1u16, 2, 3]);
    assert_eq!(gpu.wait(odd.read(device, queue)).unwrap(), [1, 2, 3]);
    odd.write(queue, 2, &[9]);
    assert_eq!(gpu.wait(odd.read(device, queue)).unwrap(), [1, 2, 9]);
    assert_eq!(StorageBuffer::<u8>::zeroed(device, 5).capacity(), 5);
    let empty = StorageBuffer::<[f32; 3]>::new(device, &[]);
    assert!(gpu.wait(empty.read(device, queue)).unwrap().is_empty());
    let counted = hlsl_wgpu_tests::compute::host::CountedBuffer::new(device, &[7u16]);
    assert_eq!(gpu.wait(counted.read(device, queue)).unwrap(), [7]);
}

#[test]
#[should_panic = "cannot bind 1..2 of 100 elements: a part starts at a multiple of 32"]
fn a_misaligned_part_is_refused() {
    spirv::host::StorageBuffer::<[f32; 6]>::zeroed(&plain_gpu().device, 100).slice(1..2);
}

#[test]
fn typed_views_and_samplers_bind_beside_raw_ones() {
    use images::host::{self, ComparisonSampler, FilteringSampler, NonFilteringSampler, View};
    let gpu = Gpu::with_limits(host::required_features(), host::required_limits()).unwrap();
    let device = &gpu.device;
    let green = View::<D2, Rgba8Unorm>::new(&texture(&gpu, Format::Rgba8Unorm, [0, 255, 0, 0]));
    let depth = gpu.texture([1, 1], Format::Depth16Unorm, Usage::TEXTURE_BINDING);
    let result = gpu.texture([64, 1], Format::R32Float, Usage::STORAGE_BINDING);
    let linear =
        wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
    let greater =
        wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::Greater), ..linear };
    let typed = host::Group0 {
        layers: &View::<D2Array, R32Uint>::new(&texture(&gpu, Format::R32Uint, [20, 0, 0, 0])),
        depth: &View::<D2, Depth16Unorm>::new(depth.texture()),
        colors: &[&green, &green],
        compare: &ComparisonSampler::new(device, &greater),
        for_depth: &NonFilteringSampler::new(device, &Default::default()),
        for_colors: &FilteringSampler::new(device, &linear),
        result: &View::<D2, R32Float>::mip(result.texture(), 0),
    };
    let host::Group0 { layers, colors, compare, for_depth, for_colors, .. } = typed;
    let mixed = host::Group0 {
        layers,
        depth: &depth,
        colors,
        compare,
        for_depth,
        for_colors,
        result: &result,
    };
    for group in [typed.build(device), mixed.build(device)] {
        gpu.upload(&result, &[0; 256]);
        dispatch(&gpu, |pass| {
            pass.set_pipeline(&host::create_compute_pipeline(device));
            group.set(pass);
            pass.dispatch_workgroups(1, 1, 1);
        });
        assert_eq!(f32::from_le_bytes(gpu.download(&result).unwrap().pixel(0, 0)), 121.0);
    }
}

#[test]
fn a_sampler_that_meets_a_depth_texture_does_not_filter() {
    use wgpu::SamplerBindingType::{Comparison, Filtering, NonFiltering};
    let samplers = images::host::Group0::layout_entries().map(|entry| entry.ty);
    assert_eq!(
        samplers[3..6],
        [Comparison, NonFiltering, Filtering].map(wgpu::BindingType::Sampler)
    );
}

#[test]
#[should_panic = "this describes no `NonFilteringSampler`"]
fn a_sampler_of_another_kind_is_refused() {
    let linear =
        wgpu::SamplerDescriptor { min_filter: wgpu::FilterMode::Linear, ..Default::default() };
    images::host::NonFilteringSampler::new(&plain_gpu().device, &linear);
}

#[test]
#[should_panic = "a texture whose sample count is 1 has no view"]
fn a_view_of_another_sample_count_is_refused() {
    let single = texture(&plain_gpu(), Format::Rgba8Unorm, [0; 4]);
    images::host::View::<D2Multisampled, Rgba8Unorm>::new(&single);
}

#[test]
fn a_library_runs_within_the_limits_that_it_asks_for() {
    use greedy::kernel::host;
    let limits = greedy::host::required_limits(2);
    let expected = wgpu::Limits {
        max_bind_groups: 5,
        max_storage_buffers_per_shader_stage: 9,
        max_binding_array_elements_per_shader_stage: 2,
        max_immediate_size: 4,
        max_compute_workgroup_storage_size: 20480,
        max_compute_workgroup_size_x: 512,
        max_compute_workgroup_size_z: 128,
        max_compute_invocations_per_workgroup: 512,
        ..Default::default()
    };
    assert_eq!(limits, expected);
    assert_eq!(host::required_limits(2).max_compute_workgroup_size_z, 64);

    let gpu = Gpu::with_limits(greedy::host::required_features(), limits).unwrap();
    let Gpu { device, queue } = &gpu;
    greedy::modest::host::create_compute_pipeline(device);
    let one = &host::StorageBuffer::new(device, &[1.0]);
    let view =
        texture(&gpu, Format::R32Float, 0.5f32.to_le_bytes()).create_view(&Default::default());
    let result = host::StorageBuffer::zeroed(device, 1);
    let buffers = host::Group0 { a: one, b: one, c: one, d: one, e: one, f: one, g: one, h: one };
    let views: Vec<&wgpu::TextureView> = std::iter::repeat_n(&view, 2).collect();
    dispatch(&gpu, |pass| {
        pass.set_pipeline(&host::create_compute_pipeline(device, 2));
        set_any(device, pass, buffers);
        set_any(device, pass, host::Group1 { textures: &views });
        set_any(device, pass, host::Group4 { result: &result });
        host::PushConstants::new(device, queue).set(pass, &greedy::kernel::Push::new(511));
        pass.dispatch_workgroups(1, 1, 1);
    });
    assert_eq!(gpu.wait(result.read(device, queue)).unwrap(), [8.5]);
}

fn set_any<G>(device: &wgpu::Device, pass: &mut wgpu::ComputePass, group: G)
where
    G: greedy::host::Group<Offsets = [u32; 0]>,
{
    group.build(device).set(pass);
}

#[test]
fn what_only_wgsl_can_bind() {
    use beyond::host::{self, StorageBuffer, View};
    let gpu = Gpu::with_limits(host::required_features(), host::required_limits()).unwrap();
    let device = &gpu.device;
    let usage = Usage::STORAGE_BINDING | Usage::STORAGE_ATOMIC;
    let [tally, unused, copy] = [(); 3]
        .map(|()| View::<D2, R32Uint>::from_raw(gpu.texture([64, 1], Format::R32Uint, usage)));
    let (all, ranges) = StorageBuffer::from_slices(device, &[&[1], &[20]]);
    let group = host::Group0 {
        typed: &StorageBuffer::new(device, &[[0; 3], [0, 0, 300]]),
        parts: &[&all.slice(ranges[0].clone()), &all.slice(ranges[1].clone())],
        tally: &tally,
        copies: &[&unused, &copy],
    };
    dispatch(&gpu, |pass| {
        pass.set_pipeline(&host::create_compute_pipeline(device));
        group.build(device).set(pass);
        pass.dispatch_workgroups(1, 1, 1);
    });
    let first = |view| u32::from_le_bytes(gpu.download(view).unwrap().pixel(0, 0));
    assert_eq!([first(tally.raw()), first(copy.raw())], [21, 300]);
}

#[test]
fn labels_name_the_file_and_the_resources() {
    assert_eq!(spirv::host::Group0::LABEL, "shared.hlsli, group 0 (0: gain, 1: input)");
    assert_eq!(spirv::kernels::host::Group1::LABEL, "kernels.hlsl, group 1 (0: output)");
    assert_eq!(spirv::kernels::host::shader_module_descriptor().label, Some("kernels.hlsl"));
}
