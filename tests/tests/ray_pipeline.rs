//! A ray-tracing pipeline with all six stages, and ray queries, by what their rays hit.

use ash::khr::ray_tracing_pipeline;
use hlsl_core::{Compiled, Stage};
use hlsl_tests::{Job, Pipeline, Turn, build_scene, compile, vk};

/// Each ray goes along z from (x, 0.25, 0).
const LIBRARY: &str = r#"
    RaytracingAccelerationStructure scene;
    RWStructuredBuffer<float4> hits;
    struct Record { float tag; };
    [[vk::shader_record_ext]] ConstantBuffer<Record> record;
    struct Payload { float4 hit; };
    struct Sphere { float depth; };
    struct Number { float value; };

    [shader("raygeneration")] void generate() {
        uint i = DispatchRaysIndex().x;
        float xs[] = { 0.5, 1.25, 3, 4.5, 5.5 };
        RayDesc ray = { float3(xs[i], 0.25, 0), 0, float3(0, 0, 1), 100 };
        Payload payload = { 0, 0, 0, 0 };
        TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
        hits[i] = payload.hit;
    }
    [shader("miss")] void miss(inout Payload payload) {
        Number number = { WorldRayOrigin().x };
        CallShader(0, number);
        payload.hit.x = -number.value;
    }
    [shader("callable")] void square(inout Number number) { number.value *= number.value; }
    [shader("anyhit")] void cut_out(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
        if (PrimitiveIndex() == 0 && at.barycentrics.x > 0.5) {
            payload.hit.w = 1;
            IgnoreHit();
        }
    }
    [shader("closesthit")] void on_triangle(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
        payload.hit.xyz = float3(RayTCurrent(), at.barycentrics.x, record.tag + InstanceID());
    }
    [shader("intersection")] void intersect() {
        Sphere sphere = { ObjectRayOrigin().x };
        if (sphere.depth < 5) ReportHit(1.5, 9, sphere);
    }
    [shader("closesthit")] void on_box(inout Payload payload, Sphere sphere) {
        payload.hit = float4(RayTCurrent(), sphere.depth, record.tag + InstanceID(), HitKind());
    }"#;

/// The shader groups, in the order of the binding table.
const GROUPS: [&[&str]; 5] =
    [&["generate"], &["miss"], &["square"], &["cut_out", "on_triangle"], &["intersect", "on_box"]];
const RECORD_BYTES: usize = 64;

#[test]
fn rays_hit_miss_and_call() {
    for flags in ["", "-Od"] {
        let library = compile(LIBRARY, &format!("-T lib_6_3 -fspv-target-env=vulkan1.2 {flags}"));
        assert_eq!(library.interface.shader_records[0].stages, [Stage::ClosestHit]);
        let turn = &mut Turn::start();
        turn.gpu.require(ray_tracing_pipeline::NAME);
        let job = Job::new(&library).acceleration_structure("scene", build_scene(turn));
        let results = job.buffer("hits", &[[0f32; 4]; 5]).run(
            turn,
            vk::PipelineBindPoint::RAY_TRACING_KHR,
            |turn, parts| trace(turn, parts, &library, 5),
        );
        let expected = [
            [2.0, 0.25, 310.0, 0.0],
            [3.0, 0.625, 310.0, 1.0],
            [-9.0, 0.0, 0.0, 0.0],
            [1.5, 4.5, 420.0, 9.0],
            [-30.25, 0.0, 0.0, 0.0],
        ];
        let found = results.buffer::<f32>("hits");
        let is_near = found.iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(is_near, "{found:?}");
    }
}

fn group(library: &Compiled, names: &[&str]) -> vk::RayTracingShaderGroupCreateInfoKHR<'static> {
    use vk::RayTracingShaderGroupTypeKHR as Kind;
    let mut group = vk::RayTracingShaderGroupCreateInfoKHR::default()
        .ty(Kind::TRIANGLES_HIT_GROUP)
        .general_shader(vk::SHADER_UNUSED_KHR)
        .closest_hit_shader(vk::SHADER_UNUSED_KHR)
        .any_hit_shader(vk::SHADER_UNUSED_KHR)
        .intersection_shader(vk::SHADER_UNUSED_KHR);
    for (index, entry) in (0..).zip(&library.interface.entry_points) {
        group = match entry.stage {
            _ if !names.contains(&&*entry.name) => group,
            Stage::ClosestHit => group.closest_hit_shader(index),
            Stage::AnyHit => group.any_hit_shader(index),
            Stage::Intersection => group.intersection_shader(index).ty(Kind::PROCEDURAL_HIT_GROUP),
            _ => group.general_shader(index).ty(Kind::GENERAL),
        };
    }
    group
}

/// Each group's record has a hundred times its index as its tag.
fn trace(turn: &mut Turn, parts: &Pipeline, library: &Compiled, rays: u32) {
    let api = ray_tracing_pipeline::Device::new(&turn.gpu.instance, &turn.gpu.device);
    let groups = GROUPS.map(|names| group(library, names));
    let info = vk::RayTracingPipelineCreateInfoKHR::default()
        .stages(parts.stages)
        .groups(&groups)
        .layout(parts.layout)
        .max_pipeline_ray_recursion_depth(1);
    unsafe {
        let (deferred, cache) = Default::default();
        let made = api.create_ray_tracing_pipelines(deferred, cache, &[info], None);
        let bind_point = vk::PipelineBindPoint::RAY_TRACING_KHR;
        let pipeline = turn.bind_pipeline(bind_point, made.map_err(|failure| failure.1));
        let mut table = Vec::new();
        for index in 0..GROUPS.len() as u32 {
            table.extend(api.get_ray_tracing_shader_group_handles(pipeline, index, 1, 32).unwrap());
            table.extend((100.0 * index as f32).to_ne_bytes());
            table.resize(table.len().next_multiple_of(RECORD_BYTES), 0);
        }
        let (start, stride) = (turn.buffer(&table).address, RECORD_BYTES as u64);
        let [generate, miss, callable, hit] =
            [(0, 1), (1, 1), (2, 1), (3, 2)].map(|(first, count)| {
                let (device_address, size) = (start + first * stride, count * stride);
                vk::StridedDeviceAddressRegionKHR { device_address, stride, size }
            });
        api.cmd_trace_rays(turn.commands, &generate, &miss, &hit, &callable, rays, 1, 1);
    }
}

#[test]
fn ray_queries_walk_the_same_scene() {
    let source = "RaytracingAccelerationStructure scene; RWStructuredBuffer<float4> hits;
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
            float xs[] = { 0.5, 1.25, 3, 4.5 };
            RayDesc ray = { float3(xs[i], 0.25, 0), 0, float3(0, 0, 1), 100 };
            RayQuery<RAY_FLAG_FORCE_NON_OPAQUE> query;
            query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
            while (query.Proceed()) {
                if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE) {
                    if (query.CandidateProceduralPrimitiveNonOpaque() && xs[i] > 4)
                        query.CommitProceduralPrimitiveHit(1.5);
                } else if (query.CandidatePrimitiveIndex() == 1 || query.CandidateTriangleBarycentrics().x < 0.5) {
                    query.CommitNonOpaqueTriangleHit();
                }
            }
            if (query.CommittedStatus() == COMMITTED_NOTHING) return;
            float x = mul(query.CommittedObjectToWorld3x4(), float4(query.CommittedObjectRayOrigin(), 1)).x;
            hits[i] = float4(query.CommittedStatus(), query.CommittedRayT(), query.CommittedInstanceID(), x);
        }";
    let shader = compile(source, "-T cs_6_5 -fspv-target-env=vulkan1.2");
    let turn = &mut Turn::start();
    turn.gpu.require(ash::khr::ray_query::NAME);
    let job = Job::new(&shader).acceleration_structure("scene", build_scene(turn));
    let results = job.buffer("hits", &[[0f32; 4]; 4]).dispatch_in(turn, [1, 1, 1]);
    let expected = [[1.0, 2.0, 10.0, 0.5], [1.0, 3.0, 10.0, 1.25], [0.0; 4], [2.0, 1.5, 20.0, 4.5]];
    let found = results.buffer::<f32>("hits");
    let is_near = found.iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_near, "{found:?}");
}
