//! Resources that take another form, or that only WGSL has.

use ash::vk::Format;
use hlsl_core::reflection::{BufferKind, Need, ResourceKind, Slot, Type};
use hlsl_core::{Options, Stage};
use hlsl_tests::*;

use crate::{WEB, web};

#[test]
fn typed_buffers_are_storage_buffers_of_their_elements() {
    let source = "Buffer<float3> points; RWBuffer<uint> counts; RWBuffer<int2> pairs;
        float3 read(Buffer<float3> from, int at) { return from.Load(at); }
        [numthreads(1, 1, 1)] void main(int zero : SV_GroupIndex) {
            uint length;
            points.GetDimensions(length);
            counts[0] = length;
            InterlockedAdd(counts[1], 5);
            pairs[0] = read(points, zero + 1).xz;
            pairs[1].y = points[zero + 2].x + points[zero - 1].y;
        }";
    for host in ["--host wgpu", WGSL, WEB] {
        let shader = compile(source, &format!("-T cs_6_0 {host}"));
        let ResourceKind::Buffer(points) = &shader.interface.resources[0].kind else { panic!() };
        assert_eq!((points.kind, points.writable), (BufferKind::Typed, false));
        assert!(matches!(points.contents, Type::Array { stride: 12, .. }));
        let results = Job::new(&shader)
            .buffer("points", &[1f32, 2.0, 3.0, 4.0, 5.0, 6.0])
            .buffer("counts", &[0u32, 1])
            .buffer("pairs", &[9i32; 4])
            .dispatch([1, 1, 1]);
        assert_eq!(results.buffer::<u32>("counts"), [2, 6], "{host}");
        assert_eq!(results.buffer::<i32>("pairs"), [4, 6, 9, 0], "{host}");
    }
}

#[test]
fn push_constants_are_a_uniform_buffer_in_the_next_set() {
    let source = "struct P { float2 scale; uint n[2]; }; [[vk::push_constant]] P p;
        RWStructuredBuffer<float> b : register(u3, space1);
        [numthreads(1, 1, 1)] void main() { b[p.n[1]] = p.scale.y; }";
    let for_web = compile(source, &format!("-T cs_6_0 {WEB}"));
    assert_eq!(for_web.interface.push_constants[0].slot, Some(Slot { set: 2, binding: 0 }));
    assert!(for_web.wgsl.unwrap().contains("@group(2) @binding(0) var<uniform> p:"));

    let native = compile(source, &format!("-T cs_6_0 {WGSL}"));
    assert_eq!(native.interface.push_constants[0].slot, None);
    let job = Job::new(&native).buffer("b", &[0f32; 2]).push(&[0, 3f32.to_bits(), 0, 1]);
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<f32>("b"), [0.0, 3.0]);
}

#[test]
fn a_coherent_buffer_is_all_atomics_in_a_browser() {
    let source = "struct S { float2 v; bool done; int n; };
        globallycoherent RWStructuredBuffer<S> b;
        [numthreads(1, 1, 1)] void main() { S s = b[0]; s.v = s.v.yx; s.done = !s.done; b[1] = s; }";
    let shader = compile(source, &format!("-T cs_6_0 {WEB}"));
    assert!(shader.wgsl.as_ref().unwrap().contains("atomicLoad(&b[0].v[1])"));
    assert!(!shader.interface.needs.contains(&Need::CoherentMemory));
    let job = Job::new(&shader).buffer("b", &[1u32 << 30, 1 << 29, 0, 7, 0, 0, 0, 0]);
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<u32>("b")[4..], [1 << 29, 1 << 30, 1, 7]);
}

#[test]
fn arrays_of_buffers_and_textures_have_every_operation() {
    let source = "RWStructuredBuffer<uint> buffers[2]; Texture2D<uint> textures[2];
        RWTexture2D<uint> images[2], sum;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            uint at = NonUniformResourceIndex(i), width, height;
            textures[at].GetDimensions(width, height);
            buffers[at][buffers[at].IncrementCounter()] = textures[at][uint2(0, 0)] + width;
            images[at][uint2(0, 0)] += i + 1;
            InterlockedAdd(sum[uint2(0, 0)], i + 1);
        }";
    let shader = compile(source, &format!("-T cs_6_0 {WGSL}"));
    assert!(shader.interface.needs.contains(&Need::TextureAtomics));
    let image = |texels: &[u32]| Image::new(Format::R32_UINT, [texels.len() as u32, 1, 1], texels);
    let results = Job::new(&shader)
        .buffer("buffers", &[0u32; 2])
        .buffer("buffers", &[0u32; 2])
        .image("textures", image(&[10]))
        .image("textures", image(&[20, 0]))
        .image("images", image(&[0]))
        .image("images", image(&[100]))
        .image("sum", image(&[5]))
        .dispatch([1, 1, 1]);
    assert_eq!(results.buffer::<u32>("buffers"), [11, 0, 22, 0]);
    assert_eq!(results.buffer::<u32>("images"), [1, 102]);
    assert_eq!(results.buffer::<u32>("sum"), [8]);
}

#[test]
fn a_depth_texture_is_also_read_as_a_colour() {
    let source = "Texture2D<float> depth; SamplerComparisonState less; SamplerState plain;
        RWStructuredBuffer<float4> result;
        [numthreads(1, 1, 1)] void main() {
            result[0] = float4(depth.SampleCmpLevelZero(less, 0.25, 0.1), depth[uint2(1, 0)],
                depth.SampleLevel(plain, 0.75, 0), 0);
            result[1] = depth.Gather(plain, 0.5);
        }";
    let shader = compile(source, &format!("-T cs_6_0 {WEB}"));
    let less =
        vk::SamplerCreateInfo::default().compare_enable(true).compare_op(vk::CompareOp::LESS);
    let results = Job::new(&shader)
        .image("depth", Image::new(Format::D32_SFLOAT, [2, 2, 1], &[0.25f32, 0.5, 0.75, 1.0]))
        .sampler("less", less)
        .buffer("result", &[0f32; 8])
        .dispatch([1, 1, 1]);
    assert_eq!(results.buffer::<f32>("result"), [1.0, 0.5, 1.0, 0.0, 0.75, 1.0, 0.5, 0.25]);
}

#[test]
fn stages_share_what_they_both_declare() {
    let source = "cbuffer Frame { float4 tint; };
        float4 vs() : SV_Position { return tint; } float4 ps() : SV_Target { return tint; }";
    let shader = compile_stages(source, &[(Stage::Vertex, "vs"), (Stage::Pixel, "ps")], WEB);
    assert_eq!(shader.wgsl.unwrap().matches("var<uniform>").count(), 1);
}

#[test]
fn early_tests_are_dropped_only_where_nothing_shows_them() {
    let source = "[earlydepthstencil] float4 main(float x : X) : SV_Target { BODY; return x; }";
    assert!(!web(source, "-T ps_6_0 -D BODY=").contains("early"));
    let error = compile_error(source, &format!("-T ps_6_0 -D BODY=clip(x) {WEB}"));
    assert!(error.to_string().contains("WebGPU does not support `[earlydepthstencil]`"));
    let native = compile(source, &format!("-T ps_6_0 -D BODY=clip(x) {WGSL}"));
    assert!(native.interface.needs.contains(&Need::EarlyDepthTest));
}

#[test]
fn wgsl_needs_a_host_that_reads_it() {
    let mut options = Options::default();
    options.output = hlsl_core::Output::Wgsl;
    let source = hlsl_core::Source::text("a.frag", "void main() {}");
    let error = hlsl_core::compile(&source, &options, &hlsl_core::FileSystem).unwrap_err();
    assert!(error.to_string().contains("`webgpu`"), "{error}");
}
