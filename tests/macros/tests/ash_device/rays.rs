//! A ray-tracing pipeline whose groups are named, from two members.

use ash::khr::ray_tracing_pipeline;
use ash::vk::{self, ShaderStageFlags as Stages};
use include_hlsl::include_hlsl;

use crate::*;

include_hlsl!(
    mod shaders, host = ash, bindless = [scenes],
    mod trace {
        rgen = "generate", rint = "intersect", rahit = "cut_out", rchit = ["on_triangle", "on_box"],
        source = r#"
            RWStructuredBuffer<float> hits;
            RaytracingAccelerationStructure scenes[4];
            struct Payload { float value; };
            struct Box { float unused; };
            struct Near { float factor; };
            struct Far { [[vk::offset(8)]] float addend; };
            [[vk::push_constant]] Near near;
            [[vk::push_constant]] Far far;

            [shader("raygeneration")] void generate() {
                uint i = DispatchRaysIndex().x;
                RayDesc ray = { float3(0.5 + 2 * i, 0.25, 0), 0, float3(0, 0, 1), 100 };
                Payload payload = { 0 };
                TraceRay(scenes[2], RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
                hits[i] = payload.value;
            }
            [shader("anyhit")] void cut_out(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
                if (PrimitiveIndex() == 0) IgnoreHit();
            }
            [shader("closesthit")] void on_triangle(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
                payload.value = round(RayTCurrent()) * near.factor;
            }
            [shader("intersection")] void intersect() { ReportHit(1.5, 0, (Box)0); }
            [shader("closesthit")] void on_box(inout Payload payload, Box box) {
                payload.value = RayTCurrent() + far.addend;
            }
        "#
    },
    mod sky { rmiss = "miss", source = r#"
        struct Payload { float value; };
        [shader("miss")] void miss(inout Payload payload) { payload.value = -1; }
    "# },
);

use shaders::trace::host::{Set0, stage};
use shaders::{sky, trace};

const RECORD_BYTES: usize = 64;

#[test]
fn blocks_of_one_stage_share_a_range() {
    let ranges = trace::host::PUSH_CONSTANT_RANGES.map(|it| (it.stage_flags, it.offset, it.size));
    assert_eq!(ranges, [(Stages::CLOSEST_HIT_KHR, 0, 12)]);
}

#[test]
fn a_stage_knows_its_index() {
    let stages = trace::host::stages(vk::ShaderModule::null());
    let on_box = stages[stage::on_box.index() as usize];
    assert_eq!(unsafe { on_box.name_as_c_str() }, Some(c"on_box"));
    assert_eq!(stages[stage::cut_out.index() as usize].stage, Stages::ANY_HIT_KHR);
}

#[test]
fn groups_by_name() {
    let turn = &mut turn_with(shaders::host::REQUIREMENTS);
    let device = &turn.gpu.device;
    let api = ray_tracing_pipeline::Device::new(&turn.gpu.instance, device);
    let infos = [trace::host::shader_module_create_info(), sky::host::shader_module_create_info()];
    let [module, sky_module] = infos.map(|info| {
        let module = unsafe { device.create_shader_module(&info, None) }.unwrap();
        turn.defer(move |device| unsafe { device.destroy_shader_module(module, None) });
        module
    });
    let mut groups = host::ShaderGroups::default();
    let miss = groups.general(sky_module, sky::host::stage::miss);
    let triangles = groups
        .hit()
        .closest_hit(module, stage::on_triangle)
        .any_hit(module, stage::cut_out)
        .index();
    groups.hit().intersection(module, stage::intersect).closest_hit(module, stage::on_box);
    let generate = groups.general(module, stage::generate);

    let options = LayoutOptions::default();
    let layout = pipeline_layout::<trace::Shader>(turn, &options);
    let hits = turn.buffer(&[0; 12]);
    let set = filled(turn, &options, &Set0 { hits: host::storage_buffer(hits.handle, 0, 3) });
    let scene = hlsl_tests::build_scene(turn);
    let info = groups.create_info().layout(layout.raw()).max_pipeline_ray_recursion_depth(1);
    unsafe {
        let made =
            api.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None);
        let pipeline = made.unwrap()[0];
        turn.defer(move |device| device.destroy_pipeline(pipeline, None));
        let mut table = Vec::new();
        for group in 0..groups.groups.len() as u32 {
            table.extend(api.get_ray_tracing_shader_group_handles(pipeline, group, 1, 32).unwrap());
            table.resize(table.len().next_multiple_of(RECORD_BYTES), 0);
        }
        let start = turn.buffer(&table).address;
        let stride = RECORD_BYTES as u64;
        let [generate, miss, hit] =
            [(generate, 1), (miss, 1), (triangles, 2)].map(|(first, count)| {
                let device_address = start + u64::from(first) * stride;
                vk::StridedDeviceAddressRegionKHR { device_address, stride, size: count * stride }
            });

        set.write(device, Set0::scenes, 2, &[host::acceleration_structure(scene)]);
        set.bind(device, turn.commands, &layout);
        layout.set_push_constants(device, turn.commands, &trace::Near::new(10.0));
        layout.set_push_constants(device, turn.commands, &trace::Far::new(100.0));
        device.cmd_bind_pipeline(turn.commands, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline);
        api.cmd_trace_rays(turn.commands, &generate, &miss, &hit, &Default::default(), 3, 1, 1);
    }
    turn.flush();
    assert_eq!(floats(turn, hits), [30.0, -1.0, 101.5]);
}
