//! A ray-tracing pipeline with all six stages, and ray queries, by what their rays hit.

use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use hlsl_core::{Compiled, Stage};
use hlsl_tests::{Buffer, Job, Pipeline, Turn, compile, vk};

/// Each ray goes along z from (x, 0.25, 0). The scene has a triangle at z = 2 over x from 0 to 2,
/// another behind it at z = 3, and a box over x from 4 to 6.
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

fn address(buffer: Buffer) -> vk::DeviceOrHostAddressConstKHR {
    vk::DeviceOrHostAddressConstKHR { device_address: buffer.address }
}

fn build_scene(turn: &mut Turn) -> vk::AccelerationStructureKHR {
    use vk::{AccelerationStructureGeometryDataKHR as Data, GeometryTypeKHR as Kind};
    let corners = [2f32, 3.0].map(|z| [[0.0, 0.0, z], [2.0, 0.0, z], [0.0, 2.0, z]]);
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(address(turn.buffer(bytemuck::bytes_of(&corners))))
        .vertex_stride(12)
        .max_vertex(5)
        .index_type(vk::IndexType::NONE_KHR);
    let bounds = turn.buffer(bytemuck::bytes_of(&[4f32, 0.0, 1.0, 6.0, 1.0, 2.0]));
    let aabbs =
        vk::AccelerationStructureGeometryAabbsDataKHR::default().data(address(bounds)).stride(24);
    let bottoms = [
        build(turn, Kind::TRIANGLES, Data { triangles }, 2).1,
        build(turn, Kind::AABBS, Data { aabbs }, 1).1,
    ];

    let mut words: Vec<u32> = Vec::new();
    for (index, bottom) in (0..).zip(bottoms) {
        words.extend((0..12).map(|at| if at % 5 == 0 { 1f32.to_bits() } else { 0 }));
        let (id, mask, hit_group) = (10 * (index + 1), 0xff << 24, index);
        words.extend([id | mask, hit_group, bottom as u32, (bottom >> 32) as u32]);
    }
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
        .data(address(turn.buffer(bytemuck::cast_slice(&words))));
    build(turn, Kind::INSTANCES, Data { instances }, 2).0
}

/// Returns the structure and its address.
fn build(
    turn: &mut Turn,
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR,
    count: u32,
) -> (vk::AccelerationStructureKHR, u64) {
    let api = acceleration_structure::Device::new(&turn.gpu.instance, &turn.gpu.device);
    let level = match kind {
        vk::GeometryTypeKHR::INSTANCES => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
    };
    let geometries =
        [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data)];
    let info =
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    unsafe {
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        api.get_acceleration_structure_build_sizes(on_device, &info, &[count], &mut sizes);
        let storage = turn.buffer(&vec![0; sizes.acceleration_structure_size as usize]);
        let scratch = turn.buffer(&vec![0; sizes.build_scratch_size as usize]);
        let create = vk::AccelerationStructureCreateInfoKHR::default()
            .ty(level)
            .buffer(storage.handle)
            .size(sizes.acceleration_structure_size);
        let handle = api.create_acceleration_structure(&create, None).unwrap();
        let info = info
            .dst_acceleration_structure(handle)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch.address });
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        api.cmd_build_acceleration_structures(turn.commands, &[info], &[&[range]]);
        turn.flush();
        let query = vk::AccelerationStructureDeviceAddressInfoKHR::default();
        let address =
            api.get_acceleration_structure_device_address(&query.acceleration_structure(handle));
        turn.defer(move |_| api.destroy_acceleration_structure(handle, None));
        (handle, address)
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
