//! One device, one layout and one set of groups serve a kernel through all its edits.

use ash::vk;
use headless::{Gpu, compute_pipeline};
use hlsl_tests::Turn;
use include_hlsl::Watcher;
use include_hlsl::bytemuck::{bytes_of, pod_read_unaligned};

use crate::{Shaders, next, on_ash, on_wgpu, settled};

/// `run` makes a pipeline of a variant's last good code and gives its result. Its buffers hold
/// `gain` 2, `lift` 100, `spare` 1000, `base` 3 and `detail` 10.
fn edit_and_run(shaders: &Shaders, mut watcher: Watcher, mut run: impl FnMut(bool) -> f32) {
    assert_eq!([run(false), run(true)], [6.0, 16.0]);
    for (file, old, new, is_taken, results) in [
        // A body, and a helper in the shared header.
        ("sum.hlsl", "+= detail", "-= detail", true, [6.0, -4.0]),
        ("common.hlsli", "x * gain", "x * gain + lift", true, [106.0, 96.0]),
        // A new constant, and a shared resource that nothing used.
        (
            "sum.hlsl",
            "result[0] = ",
            "static const float K = 2; result[0] = K * spare[0] + ",
            true,
            [2106.0, 2096.0],
        ),
        // `base` would move if the numbers were not held.
        (
            "sum.hlsl",
            "RWStructuredBuffer",
            "StructuredBuffer<int> unused : register(space1);\nRWStructuredBuffer",
            false,
            [2106.0, 2096.0],
        ),
        // A resource falls out of use.
        ("sum.hlsl", "base[FIRST]", "5", true, [2110.0, 2100.0]),
        (
            "common.hlsli",
            "float gain; float lift;",
            "float lift; float gain;",
            false,
            [2110.0, 2100.0],
        ),
    ] {
        shaders.edit(file, old, new);
        // What changes no code gives no update, and what is refused names no member.
        let timeout = std::time::Duration::from_millis(300);
        let update = if is_taken { Some(next(&mut watcher)) } else { watcher.wait(timeout) };
        assert_eq!(update.is_some_and(|it| it.changed == ["sum"]), is_taken, "{new}");
        assert_eq!([run(false), run(true)], results, "{new}");
    }
}

#[test]
fn on_wgpu() {
    use on_wgpu::sum::{Variant, host};
    let shaders = Shaders::take();
    let gpu = Gpu::open(host::required_features()).unwrap();
    let Gpu { device, queue } = &gpu;
    let layouts = host::create_bind_group_layouts(device);
    let [spare, base, detail, result] =
        [1000f32, 3.0, 10.0, 0.0].map(|value| host::StorageBuffer::new(device, &[value]));
    let frame = host::UniformBuffer::new(device, &on_wgpu::Frame::new(2.0, 100.0));
    let groups = [
        on_wgpu::host::Group0 { Frame: &frame, spare: &spare }.create(device, &layouts[0]),
        host::Group1 { result: &result, base: &base, detail: &detail }.create(device, &layouts[1]),
    ];
    edit_and_run(&shaders, settled(on_wgpu::watch()), |detailed| {
        let module = host::create_shader_module(device, Variant { DETAIL: detailed });
        let pipeline = compute_pipeline(device, &module, &layouts, 0, &[]);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &groups[0], &[]);
        pass.set_bind_group(1, &groups[1], &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
        gpu.wait(result.read(device, queue)).unwrap()[0]
    });
}

#[test]
fn on_ash() {
    use on_ash::sum::{Variant, host};
    let shaders = Shaders::take();
    let mut turn = Turn::start();
    let device = &turn.gpu.device;
    let frame = turn.buffer(bytes_of(&on_ash::Frame::new(2.0, 100.0)));
    let [spare, base, detail, result] =
        [1000f32, 3.0, 10.0, 0.0].map(|it| turn.buffer(bytes_of(&it)));
    let storage = |buffer: hlsl_tests::Buffer| host::storage_buffer(buffer.handle, 0, 1);
    let first =
        on_ash::host::Set0 { Frame: host::uniform_buffer(frame.handle, 0), spare: storage(spare) };
    let second =
        host::Set1 { result: storage(result), base: storage(base), detail: storage(detail) };

    // SAFETY: each object outlives the commands that use it, and the layers check the rest.
    unsafe {
        let set_layouts =
            [&host::Set0::layout_bindings()[..], &host::Set1::layout_bindings()].map(|it| {
                let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(it);
                device.create_descriptor_set_layout(&info, None).unwrap()
            });
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        let layout = device.create_pipeline_layout(&info, None).unwrap();
        let sizes = host::pool_sizes();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(2).pool_sizes(&sizes);
        let pool = device.create_descriptor_pool(&info, None).unwrap();
        turn.defer(move |device| {
            device.destroy_descriptor_pool(pool, None);
            device.destroy_pipeline_layout(layout, None);
            set_layouts.iter().for_each(|&it| device.destroy_descriptor_set_layout(it, None));
        });
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        let sets = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts)).unwrap();
        device.update_descriptor_sets(&first.writes(sets[0]), &[]);
        device.update_descriptor_sets(&second.writes(sets[1]), &[]);

        edit_and_run(&shaders, settled(on_ash::watch()), |detailed| {
            let info = host::shader_module_create_info(Variant { DETAIL: detailed });
            let module = device.create_shader_module(&info, None).unwrap();
            let info = vk::ComputePipelineCreateInfo::default().stage(host::stages(module)[0]);
            let cache = vk::PipelineCache::null();
            let pipeline =
                device.create_compute_pipelines(cache, &[info.layout(layout)], None).unwrap()[0];
            turn.defer(move |device| {
                device.destroy_pipeline(pipeline, None);
                device.destroy_shader_module(module, None);
            });
            let compute = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(turn.commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(turn.commands, compute, layout, 0, &sets, &[]);
            device.cmd_dispatch(turn.commands, 1, 1, 1);
            turn.flush();
            pod_read_unaligned(&turn.read(result)[..4])
        });
    }
}
