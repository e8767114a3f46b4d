//! Pipelines made from the generated glue alone pass wgpu's validation and give the right values.

use headless::{Gpu, Shaders, compute_pipeline};
use hlsl_wgpu_tests::{arrays, blend, compute, gather, render, skins};
use include_hlsl::bytemuck::{bytes_of, cast_slice};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{TextureFormat as Format, TextureUsages as Usage};

#[test]
fn compute_with_dynamic_offsets_immediates_and_overrides() {
    use compute::host::{self, CountedBuffer, StorageBuffer, UniformBuffer};
    let gpu = Gpu::open(host::required_features()).unwrap();
    let Gpu { device, queue } = &gpu;
    let layouts = host::create_bind_group_layouts(device);
    let module = host::create_shader_module(device);
    let constants = host::overrides(&compute::SpecConstants { REPEAT: 2, NEGATE: true.into() });
    let pipeline = compute_pipeline(device, &module, &layouts, host::IMMEDIATE_SIZE, &constants);

    let turn = compute::Turn::new(
        [[0.0; 2], [0.0; 2], [0.0, 20.0]],
        [[0.0; 3], [0.0; 3], [3.0, 0.0, 0.0]],
    );
    let scales = UniformBuffer::from_slice(device, &[compute::Scale::default(); 2]);
    scales.write_at(queue, 1, &compute::Scale::new([0.0, 7.0], turn));
    let points = StorageBuffer::zeroed(device, 32);
    points.write(queue, 17, &[[0.0, 0.0, 40.0].into()]);
    let floats = StorageBuffer::new(device, &[0.0, 0.0, 9f32]);
    let result = CountedBuffer::with_capacity(device, 11);
    result.write_counter(queue, 1);
    let image = gpu.texture([64, 1], Format::Rgba8Unorm, Usage::STORAGE_BINDING);
    let inputs = host::Group0 {
        Scale: &scales,
        window: &points,
        window_len: 2,
        words: floats.reinterpret(),
    };
    let outputs = host::Group2 { result: &result, image: &image };

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &inputs.create(device, &layouts[0]), &[scales.offset(1), 16 * 16]);
    pass.set_bind_group(host::Group2::INDEX, &outputs.create(device, &layouts[2]), &[]);
    pass.set_immediates(0, bytes_of(&compute::Push::new([0.0, 5.0])));
    pass.dispatch_workgroups(1, 1, 1);

    // The same through the typed calls, from the start of each buffer.
    let once = compute::SpecConstants::DEFAULT;
    pass.set_pipeline(&host::create_compute_pipeline(device, &once));
    host::set_bind_groups(&mut pass, &inputs.build(device), [0, 0], &outputs.build(device));
    host::PushConstants::new(device, queue).set(&mut pass, &compute::Push::new([0.0, 6.0]));
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    assert_eq!(
        gpu.wait(result.read(device, queue)).unwrap(),
        [0.0, -7.0, -7.0, 23.0, 45.0, 9.0, 0.0, 0.0, 6.0, 9.0, 0.0]
    );
    assert_eq!(
        (gpu.wait(result.read_counter(device, queue)).unwrap(), result.capacity()),
        (10, 11)
    );
    assert_eq!(gpu.download(&image).unwrap().pixel(1, 0), [255, 0, 255, 255]);
}

#[test]
fn render_with_packed_vertices_instances_and_each_kind_of_texture() {
    let gpu = Gpu::open(render::host::required_features()).unwrap();
    let device = &gpu.device;
    let texture = |format| gpu.texture([1, 1], format, Usage::TEXTURE_BINDING);
    let (heights, labels) = (texture(Format::R32Float), texture(Format::Rgba8Uint));
    gpu.upload(&heights, bytes_of(&0.2f32));
    gpu.upload(&labels, &[0, 30, 0, 0]);
    let less = wgpu::SamplerDescriptor {
        compare: Some(wgpu::CompareFunction::Less),
        ..Default::default()
    };
    let layout = render::host::Group0::create_layout(device);
    let group = render::host::Group0 {
        heights: &heights,
        nearest: &device.create_sampler(&Default::default()),
        labels: &labels,
        shadow: &texture(Format::Depth16Unorm),
        compare: &device.create_sampler(&less),
    };

    // The matrix shears this triangle over the whole target. Its transpose would not.
    let vertices =
        [[3.0, -1.0], [7.0, -1.0], [-13.0, 3.0]].map(|at| render::Vertex::new(at, [77, 0, 0, 0]));
    let instances =
        [render::Instance::default(), render::Instance::new([[1.0, 4.0], [0.0, 1.0]], 4)];
    let [vertices, instances] = [cast_slice(&vertices), cast_slice(&instances)].map(|contents| {
        let usage = wgpu::BufferUsages::VERTEX;
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    });
    for (variant, lit) in render::Variant::ALL.into_iter().zip([255, 0]) {
        let target = gpu.texture([64, 64], Format::Rgba8Unorm, Usage::RENDER_ATTACHMENT);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = headless::render_pass(&mut encoder, &target, [0.0; 3], None);
        let shaders = Shaders {
            module: &render::host::create_shader_module(device, variant),
            vertex: render::entry_points::vs,
            fragment: render::entry_points::ps,
            layout: &layout,
            buffers: &render::host::VERTEX_BUFFERS,
        };
        pass.set_pipeline(&shaders.pipeline(device, Format::Rgba8Unorm, false));
        pass.set_bind_group(0, &group.create(device, &layout), &[]);
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_vertex_buffer(1, instances.slice(..));
        pass.draw(0..3, 0..2);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        assert_eq!(gpu.download(&target).unwrap().pixels, [[77, 51, 34, lit]; 64 * 64]);
    }
}

#[test]
fn each_variant_draws_from_the_vertex_buffers_that_it_declares() {
    let gpu = Gpu::open(skins::host::required_features()).unwrap();
    let device = &gpu.device;
    let buffer = |floats: &[f32]| {
        let (contents, usage) = (cast_slice(floats), wgpu::BufferUsages::VERTEX);
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
    let flat = buffer(corners.map(|[x, y]| [x, y, 0.2]).as_flattened());
    let solid = buffer(corners.map(|[x, y]| [x, y, 1.0, 0.2]).as_flattened());
    let layout = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[] });
    for variant in skins::Variant::ALL {
        let shaders = Shaders {
            module: &skins::host::create_shader_module(device, variant),
            vertex: skins::entry_points::vs,
            fragment: skins::entry_points::ps,
            layout: &layout,
            buffers: skins::host::vertex_buffers(variant),
        };
        let target = gpu.texture([64, 1], Format::Rgba8Unorm, Usage::RENDER_ATTACHMENT);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = headless::render_pass(&mut encoder, &target, [0.0; 3], None);
        pass.set_pipeline(&shaders.pipeline(device, Format::Rgba8Unorm, false));
        pass.set_vertex_buffer(0, if variant.FLAT { &flat } else { &solid }.slice(..));
        if variant.TINTED {
            pass.set_vertex_buffer(1, buffer(&[0.4; 3]).slice(..));
        }
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        let green = if variant.TINTED { 102 } else { 0 };
        assert_eq!(gpu.download(&target).unwrap().pixels, [[51, green, 0, 255]; 64], "{variant:?}");
    }
}

#[test]
fn gathered_integers_a_varying_index_and_overrides_that_a_variant_lacks() {
    use gather::host;
    let gpu = Gpu::open(host::required_features()).unwrap();
    let Gpu { device, queue } = &gpu;
    let texture = |format, texel: &[u8]| {
        let texture = gpu.texture([1, 1], format, Usage::TEXTURE_BINDING);
        gpu.upload(&texture, texel);
        texture
    };
    let nearest = &device.create_sampler(&Default::default());
    let linear =
        wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
    let result = host::StorageBuffer::zeroed(device, 2);
    let group = host::Group0 {
        labels: &texture(Format::R32Uint, bytes_of(&20u32)),
        heights: &texture(Format::R32Float, bytes_of(&0.5f32)),
        colors: &[&texture(Format::Rgba8Unorm, &[0; 4]), &texture(Format::Rgba8Unorm, &[255; 4])],
        for_labels: nearest,
        for_heights: nearest,
        for_colors: &device.create_sampler(&linear),
        result: &result,
    };

    let layouts = host::create_bind_group_layouts(device);
    let constants = host::overrides(&gather::SpecConstants::new(2, 100.0));
    for (variant, expected) in gather::Variant::ALL.into_iter().zip([[120.5, 121.5], [41.0, 43.0]])
    {
        let module = host::create_shader_module(device, variant);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&compute_pipeline(device, &module, &layouts, 0, &constants));
        pass.set_bind_group(0, &group.create(device, &layouts[0]), &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
        assert_eq!(gpu.wait(result.read(device, queue)).unwrap(), expected);
    }
}

#[test]
fn each_module_asks_for_its_features() {
    use wgpu::Features;
    let needed = Features::TEXTURE_BINDING_ARRAY | Features::SHADER_EARLY_DEPTH_TEST;
    assert_eq!(arrays::host::required_features(), needed);
    assert_eq!(compute::host::required_features(), Features::IMMEDIATES);
    assert_eq!(blend::host::required_features(), Features::DUAL_SOURCE_BLENDING);
    let counts = arrays::host::Group0::layout_entries(9).map(|entry| entry.count.map(u32::from));
    assert_eq!(counts, [Some(2), Some(9), None]);
}
