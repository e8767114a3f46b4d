//! What wgpu can do only through WGSL, on devices that have only what the glue asks.

mod common;

use common::dispatch;
use headless::Gpu;
use include_hlsl::include_hlsl;
use wgpu::util::DeviceExt;

include_hlsl!(mod rays, stage = comp, host = wgpu, output = wgsl, source = "
    RaytracingAccelerationStructure scene;
    RWStructuredBuffer<float4> hits;
    [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) {
        RayDesc ray = { float3(10.25 + 2 * (i == 1), 0.5, 0), 0.5, float3(0, 0, 1), 100 };
        RayQuery<RAY_FLAG_NONE> query;
        query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
        float candidates = 0;
        while (query.Proceed()) {
            candidates += query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE;
            if (i != 2) query.CommitNonOpaqueTriangleHit();
        }
        hits[2 * i] = float4(query.CommittedStatus(), candidates, query.RayTMin(), 0);
        if (query.CommittedStatus() != COMMITTED_TRIANGLE_HIT) return;
        hits[2 * i].w = query.CommittedInstanceID() + query.CommittedObjectToWorld3x4()._m03;
        hits[2 * i + 1] = float4(query.CommittedTriangleBarycentrics(), query.CommittedRayT(),
            query.CommittedObjectRayOrigin().x);
    }
");

include_hlsl!(mod strips, host = wgpu, output = wgsl, task = "spread", mesh = "strip", frag = "shade", source = r#"
    struct Payload { float green[2]; };
    struct Vertex { float4 place : SV_Position; nointerpolation float green : GREEN; };
    struct Primitive { float blue : BLUE; };
    groupshared Payload sent;

    // Its group is wider than wgpu's recommended limits allow.
    [numthreads(128, 1, 1)] void spread(uint i : SV_GroupIndex) {
        if (i < 2) sent.green[i] = 0.2 + 0.2 * i;
        DispatchMesh(2, 1, 1, sent);
    }

    // Each group covers half of the target's width with two triangles.
    [outputtopology("triangle")] [numthreads(4, 1, 1)]
    void strip(uint i : SV_GroupIndex, uint group : SV_GroupID, in payload Payload received,
        out vertices Vertex corners[4], out indices uint3 triangles[2], out primitives Primitive faces[2]) {
        SetMeshOutputCounts(4, 2);
        corners[i].place = float4(group + (i & 1) - 1.0, (i & 2) - 1.0, 0, 1);
        corners[i].green = received.green[group];
        if (i >= 2) return;
        triangles[i] = uint3(0, 1, 2) + i;
        faces[i].blue = 0.6 + 0.2 * i;
    }

    float4 shade(nointerpolation float green : GREEN, nointerpolation float blue : BLUE) : SV_Target {
        return float4(0, green, blue, 1);
    }
"#);

include_hlsl!(mod talk, stage = comp, host = wgpu, output = wgsl, source = r#"
    RWStructuredBuffer<float> values;
    [numthreads(1, 1, 1)] void main() { printf("%f and %u", values[0]++, 2u); }
"#);

include_hlsl!(mod scenes, stage = comp, host = wgpu, output = wgsl, source = "
    RaytracingAccelerationStructure scenes[2];
    RWStructuredBuffer<float> distances;
    float trace(RaytracingAccelerationStructure scene, float x) {
        RayDesc ray = { float3(x, 0.5, 0), 0, float3(0, 0, 1), 100 };
        RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
        query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
        query.Proceed();
        return query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : -1;
    }
    [numthreads(1, 1, 1)] void main() {
        distances[0] = trace(scenes[0], 20.25);
        distances[1] = trace(scenes[1], 20.25);
    }
");

fn open(required_features: wgpu::Features, required_limits: wgpu::Limits) -> Gpu {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    let descriptor = wgpu::DeviceDescriptor {
        required_features,
        required_limits,
        // SAFETY: these features may have faults, which is what a test is for.
        experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.unwrap().request_device(&descriptor)).unwrap();
    Gpu { device, queue }
}

/// One triangle that is not opaque, at z = 4, moved along `x`. Its instance's id is 7.
fn scene(Gpu { device, queue }: &Gpu, x: f32) -> wgpu::Tlas {
    let corners = [0f32, 0.0, 4.0, 1.0, 0.0, 4.0, 0.0, 1.0, 4.0].map(f32::to_ne_bytes);
    let vertices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: corners.as_flattened(),
        usage: wgpu::BufferUsages::BLAS_INPUT,
    });
    let size = wgpu::BlasTriangleGeometrySizeDescriptor {
        vertex_format: wgpu::VertexFormat::Float32x3,
        vertex_count: 3,
        index_format: None,
        index_count: None,
        flags: wgpu::AccelerationStructureGeometryFlags::NO_DUPLICATE_ANY_HIT_INVOCATION,
    };
    let flags = wgpu::AccelerationStructureFlags::empty();
    let update_mode = wgpu::AccelerationStructureUpdateMode::Build;
    let blas = device.create_blas(
        &wgpu::CreateBlasDescriptor { label: None, flags, update_mode },
        wgpu::BlasGeometrySizeDescriptors::Triangles { descriptors: vec![size.clone()] },
    );
    let descriptor =
        wgpu::CreateTlasDescriptor { label: None, max_instances: 1, flags, update_mode };
    let mut tlas = device.create_tlas(&descriptor);
    let transform = [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    tlas[0] = Some(wgpu::TlasInstance::new(
        &blas,
        transform,
        7,
        0xFF,
        0,
        wgpu::AccelerationStructureInstanceFlags::empty(),
    ));
    let triangle = wgpu::BlasTriangleGeometry {
        size: &size,
        vertex_buffer: &vertices,
        first_vertex: 0,
        vertex_stride: 12,
        index_buffer: None,
        first_index: None,
        transform_buffer: None,
        transform_buffer_offset: None,
    };
    let geometry = wgpu::BlasGeometries::TriangleGeometries(vec![triangle]);
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder
        .build_acceleration_structures([&wgpu::BlasBuildEntry { blas: &blas, geometry }], [&tlas]);
    queue.submit([encoder.finish()]);
    tlas
}

#[test]
fn printf_evaluates_its_arguments() {
    use talk::host;
    assert_eq!(host::required_features(), wgpu::Features::DEBUG_PRINTF);
    let gpu = open(host::required_features(), host::required_limits());
    let Gpu { device, queue } = &gpu;
    let values = host::StorageBuffer::new(device, &[1.5]);
    let group = host::Group0 { values: &values }.build(device);
    dispatch(&gpu, &host::create_compute_pipeline(device), group.raw());
    assert_eq!(gpu.wait(values.read(device, queue)).unwrap(), [2.5]);
}

#[test]
fn a_ray_query_hits_misses_and_ignores() {
    use rays::host;
    assert_eq!(host::required_features(), wgpu::Features::EXPERIMENTAL_RAY_QUERY);
    let gpu = open(host::required_features(), host::required_limits());
    let Gpu { device, queue } = &gpu;
    let hits = host::StorageBuffer::zeroed(device, 6);
    let group = host::Group0 { scene: &scene(&gpu, 10.0), hits: &hits }.build(device);
    dispatch(&gpu, &host::create_compute_pipeline(device), group.raw());
    let hits = gpu.wait(hits.read(device, queue)).unwrap();
    assert_eq!(hits[..2], [[1.0, 1.0, 0.5, 17.0], [0.25, 0.5, 4.0, 0.25]]);
    assert_eq!(hits[2..4], [[0.0, 0.0, 0.5, 0.0], [0.0; 4]]);
    assert_eq!(hits[4..], [[0.0, 1.0, 0.5, 0.0], [0.0; 4]]);
}

#[test]
fn an_array_of_acceleration_structures_binds() {
    use scenes::host;
    let gpu = open(host::required_features(), host::required_limits());
    let Gpu { device, queue } = &gpu;
    let distances = host::StorageBuffer::zeroed(device, 2);
    let group =
        host::Group0 { scenes: &[&scene(&gpu, 10.0), &scene(&gpu, 20.0)], distances: &distances };
    dispatch(&gpu, &host::create_compute_pipeline(device), group.build(device).raw());
    assert_eq!(gpu.wait(distances.read(device, queue)).unwrap(), [-1.0, 4.0]);
}

#[test]
fn a_mesh_pipeline_passes_on_its_payload_and_its_primitives() {
    use strips::host;
    assert_eq!(host::required_limits().max_task_invocations_per_dimension, 128);
    let gpu = open(host::required_features(), host::required_limits());
    let Gpu { device, queue } = &gpu;
    let module = &host::create_shader_module(device);
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let pipeline = device.create_mesh_pipeline(&wgpu::MeshPipelineDescriptor {
        label: None,
        layout: Some(&host::create_pipeline_layout(device)),
        task: Some(wgpu::TaskState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
        }),
        mesh: wgpu::MeshState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview: None,
        cache: None,
    });
    let target = gpu.texture([64, 64], format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = headless::render_pass(&mut encoder, &target, [1.0, 0.0, 0.0], None);
    pass.set_pipeline(&pipeline);
    pass.draw_mesh_tasks(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
    let picture = gpu.download(&target).unwrap();
    let pixels = [(2, 60), (29, 3), (34, 60), (61, 3)].map(|(x, y)| picture.pixel(x, y));
    assert_eq!(
        pixels,
        [[0, 51, 153, 255], [0, 51, 204, 255], [0, 102, 153, 255], [0, 102, 204, 255]]
    );
}
