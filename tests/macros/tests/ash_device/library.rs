//! Shared sets, push constants, parts of a buffer and labels.

use ash::ext::debug_utils;
use ash::vk;
use include_hlsl::include_hlsl;

use crate::*;

include_hlsl!(
    mod shaders, host = ash, shared = ["common.hlsli"], dynamic_offsets = [frame],
    mod add { stage = comp, variants = { TWICE }, source = r#"
        #include "common.hlsli"
        [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) {
            values[i] += draw.addend;
            #ifdef TWICE
            values[i] += draw.addend;
            #endif
        }
    "# },
    mod sum { comp = ["Scale", "Sum"], source = r#"
        #include "common.hlsli"
        [[vk::binding(0, 2)]] RWStructuredBuffer<float> total;
        [numthreads(3, 1, 1)] void Scale(uint i : SV_GroupIndex) { values[i] *= frame.scale; }
        [numthreads(1, 1, 1)] void Sum() { total[0] = values[0] + values[1] + values[2]; }
    "# },
    mod apart { stage = comp, source = "[numthreads(1, 1, 1)] void main() {}" },
);

use shaders::{add, apart, sum};

#[test]
fn a_shared_set_is_bound_once_for_all_members() {
    let turn = &mut turn_with(shaders::host::REQUIREMENTS);
    let Gpu { instance, physical, device, .. } = turn.gpu;
    let mut plan =
        host::buffer_plan(&unsafe { instance.get_physical_device_properties(*physical) }.limits);
    let values = plan.storage::<f32>(3);
    let frames = plan.uniforms::<shaders::Frame>(2);
    let total = plan.storage::<f32>(1);
    let mut bytes = vec![0; plan.size() as usize];
    values.write(&mut bytes, &[1.0, 2.0, 3.0]);
    frames.write(&mut bytes, &[shaders::Frame::new(-1.0), shaders::Frame::new(10.0)]);
    let buffer = turn.buffer(&bytes);

    let options = LayoutOptions::default().labels(&debug_utils::Device::new(instance, device));
    let shared = shaders::host::Set0 {
        frame: host::part(buffer.handle, frames),
        values: host::part(buffer.handle, values),
    };
    let shared = filled(turn, &options, &shared);
    let own = filled(turn, &options, &sum::host::Set2 { total: host::part(buffer.handle, total) });
    let first_layout = pipeline_layout::<apart::Shader>(turn, &options);
    let add_layout = pipeline_layout::<add::Shader>(turn, &options);
    let sum_layout = pipeline_layout::<sum::Shader>(turn, &options);
    unsafe {
        shared.bind_with_offsets(device, turn.commands, &first_layout, [frames.dynamic_offset(1)]);
        add_layout.set_push_constants(device, turn.commands, &shaders::Draw::new(0.5));
        own.bind(device, turn.commands, &sum_layout);
    }
    run(turn, &add_layout, add::host::stage::main.variant(add::Variant { TWICE: true }));
    Entry::kernels(sum::Shader).for_each(|kernel| run(turn, &sum_layout, kernel));
    turn.flush();
    let bytes = turn.read(buffer);
    assert_eq!(Vec::from_iter(values.read(&bytes)), [20.0, 30.0, 40.0]);
    assert_eq!(total.read(&bytes).next(), Some(90.0));
}

#[test]
#[should_panic = "common.hlsli, set 0 (frame, values)"]
fn the_validation_layers_name_a_set_by_its_label() {
    let turn = &mut turn_with(shaders::host::REQUIREMENTS);
    let Gpu { instance, device, .. } = turn.gpu;
    let options = LayoutOptions::default().labels(&debug_utils::Device::new(instance, device));
    let (layout, pool) = set_layout::<shaders::host::Set0>(turn, &options);
    let add_layout = pipeline_layout::<add::Shader>(turn, &options);
    unsafe {
        let unwritten = layout.allocate(device, pool).unwrap();
        unwritten.bind_with_offsets(device, turn.commands, &add_layout, [0]);
        add_layout.set_push_constants(device, turn.commands, &shaders::Draw::new(0.5));
    }
    run(turn, &add_layout, add::host::stage::main);
    turn.check();
}

#[test]
fn parts_keep_to_the_alignments() {
    let mut plan = host::BufferPlan::new(256, 64);
    let bytes = plan.storage::<u16>(3);
    let counter = plan.counter();
    let frames = plan.uniforms::<shaders::Frame>(3);
    assert_eq!([bytes.offset(), counter.offset(), frames.at(2).offset()], [0, 64, 768]);
    assert_eq!(plan.size(), 1024);
    assert_eq!(host::part(vk::Buffer::null(), bytes).raw().range, 6);
    assert_eq!(
        host::part(vk::Buffer::null(), frames).raw().range,
        size_of::<shaders::Frame>() as u64
    );
}
