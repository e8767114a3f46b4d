//! The values of the methods of buffers and textures, and of atomics.

use ash::vk::{Format, PrimitiveTopology};
use hlsl_core::Stage;
use hlsl_tests::*;

const HOSTS: [&str; 3] = ["", "--host wgpu", WGSL];

/// Runs `body` in each of `threads` invocations on `raw`, and returns `raw` and `result`.
fn on_raw(types: &str, threads: u32, body: &str, flags: &str, raw: &[u32]) -> (Vec<u32>, Vec<i32>) {
    let source = format!(
        "RWByteAddressBuffer raw; RWStructuredBuffer<int> result; {types}
        [numthreads({threads}, 1, 1)] void main(uint i : SV_GroupIndex) {{ result[7] = 0; {body} }}"
    );
    let [plain, wgpu, wgsl] = HOSTS.map(|host| {
        let shader = compile(&source, &format!("-T cs_6_6 -enable-16bit-types {flags} {host}"));
        let job = Job::new(&shader).buffer("raw", raw).buffer("result", &[0i32; 8]);
        let results = job.dispatch([1, 1, 1]);
        (results.buffer("raw"), results.buffer("result"))
    });
    assert_eq!([&wgpu, &wgsl], [&plain; 2]);
    plain
}

#[test]
fn raw_structs_are_packed_tightly() {
    let types =
        "struct S { bool flag; uint16_t a; half b; int16_t c; uint64_t long; int64_t last; };";
    let body = "S s = raw.Load<S>(8 + i);
        result[0] = s.flag; result[1] = s.a; result[2] = s.b; result[3] = s.c;
        result[4] = s.long >> 32; result[5] = s.last;
        raw.Store(40 + i, s);";
    let record = [7, 0x4200_FFFF, 0xAAAA_FFFE, 9, 1, 2, 5, !0];
    let raw = [&[0, 0], &record[..], &[0x5555_5555; 8]].concat();
    let (raw, result) = on_raw(types, 1, body, "", &raw);
    assert_eq!(result[..6], [1, 65535, 3, -2, 2, 5]);
    assert_eq!(raw[10..], [1, 0x4200_FFFF, 0x5555_FFFE, 0x5555_5555, 1, 2, 5, !0]);
}

#[test]
fn raw_shorts_share_words_between_invocations() {
    let body = "uint16_t3 v = raw.Load<uint16_t3>(2 * i);
        result[i] = v.x + 10 * v.y + 100 * v.z;
        raw.Store<uint16_t3>(12 + 6 * i, v + 16);";
    let raw = [0x2_0001, 0x4_0003, 0x6_0005, !0, !0, !0, !0, !0];
    let (raw, result) = on_raw("", 3, body, "", &raw);
    assert_eq!(result[..3], [321, 432, 543]);
    assert_eq!(raw[3..], [0x12_0011, 0x12_0013, 0x14_0013, 0x14_0013, 0xFFFF_0015]);
}

#[test]
fn raw_matrices_follow_their_order() {
    let types = "struct S { row_major int2x3 rows; column_major int2x3 columns; };";
    let body = "result[0] = raw.Load<int2x3>(i)._m01;
        S s = raw.Load<S>(i); result[1] = s.rows._m01; result[2] = s.columns._m01;
        raw.Store(48, int2x2(1, 2, 3, 4));";
    let words: Vec<u32> = (0..16).collect();
    let (raw, result) = on_raw(types, 1, body, "", &words);
    assert_eq!((&result[..3], &raw[12..]), (&[2, 1, 8][..], &[1, 3, 2, 4][..]));
    let (raw, result) = on_raw(types, 1, body, "-Zpr", &words);
    assert_eq!((&result[..3], &raw[12..]), (&[1, 1, 8][..], &[1, 2, 3, 4][..]));
}

#[test]
fn raw_atomics_take_their_sign_from_the_value() {
    let body = "int old; float real;
        raw.InterlockedMin(0, -5, old); result[0] = old;
        raw.InterlockedMin(4, 0xFFFFFFFBu, old); result[1] = old;
        raw.InterlockedMax(8, 3); raw.InterlockedMin(8, 9); raw.InterlockedMax(8, int(7));
        raw.InterlockedCompareExchange(12, 4, 40, old); result[2] = old;
        raw.InterlockedCompareStore(16, 4, 40);
        raw.InterlockedExchangeFloat(20, 2.0, real); result[3] = real;
        raw.InterlockedCompareStoreFloatBitwise(24, 1.0, 2.0);
        uint size; raw.GetDimensions(size); result[4] = size;";
    let (one, two) = (1f32.to_bits(), 2f32.to_bits());
    let (raw, result) = on_raw("", 1, body, "", &[1, 2, !0, 4, 5, one, one]);
    assert_eq!(raw, [-5i32 as u32, 2, 9, 40, 5, two, two]);
    assert_eq!(result[..5], [1, 2, 4, 1, 28]);
}

#[test]
fn atomics_reach_groupshared_memory_buffers_and_images() {
    let source =
        "RWStructuredBuffer<int64_t> result; RWTexture2D<uint> image; groupshared int least;
        void lower(inout int place, int value) { InterlockedMin(place, value); }
        [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
            if (i == 0) least = 0;
            GroupMemoryBarrierWithGroupSync();
            lower(least, 3 - i);
            InterlockedAdd(result[0], 1ll << 32);
            InterlockedOr(image[uint2(i & 1, 0)], 1u << i);
            Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
            result[1] = least;
        }";
    let shader = compile(source, "-T cs_6_8");
    let image = Image::new(Format::R32_UINT, [2, 1, 1], &[0u32; 2]);
    let results =
        Job::new(&shader).buffer("result", &[0i64; 2]).image("image", image).dispatch([1, 1, 1]);
    assert_eq!(results.buffer::<i64>("result"), [8 << 32, -4]);
    assert_eq!(results.buffer::<u32>("image"), [0x55, 0xAA]);
}

/// Evaluates `float4` expressions on `tex`, a 4 by 4 texture of two layers whose texels are
/// `100 * layer + 10 * y + x`. Its second level is all -1. `at(x, y)` is a place in the first layer.
fn on_texture(cases: &[(&str, [f32; 4])], host: &str) {
    let mut body = String::new();
    for (index, (case, _)) in cases.iter().enumerate() {
        let (setup, value) = case.rsplit_once(';').unwrap_or(("", case));
        body += &format!("{{ {setup}; result[{index}] = {value}; }}\n");
    }
    let source = format!(
        "RWStructuredBuffer<float4> result; Texture2DArray<float> tex; SamplerState s;
        float3 at(float x, float y) {{ return float3(x / 4, y / 4, 0); }}
        [numthreads(1, 1, 1)] void main(int zero : SV_GroupIndex) {{\n{body}}}"
    );
    let shader = compile(&source, &format!("-T cs_6_7 {host}"));
    let texels: Vec<f32> =
        (0..32).map(|n| (n / 16 * 100 + n / 4 % 4 * 10 + n % 4) as f32).collect();
    let job = Job::new(&shader)
        .buffer("result", &vec![[0f32; 4]; cases.len()])
        .image("tex", Image::new(Format::R32_SFLOAT, [4, 4, 2], &texels).mip(&[-1f32; 8]));
    let results = job.dispatch([1, 1, 1]).buffer::<[f32; 4]>("result");
    for ((case, expected), got) in cases.iter().zip(results) {
        assert_eq!(got, *expected, "{case} {host}");
    }
}

#[test]
fn textures_are_read_with_levels_and_offsets() {
    let cases = [
        ("tex[uint3(1, 2, 1)]", [121.0; 4]),
        ("tex.mips[1][uint3(1, 1, 0)]", [-1.0; 4]),
        ("tex.Load(int4(2, 2, 1, 0), int2(1, zero - 1))", [113.0; 4]),
        ("tex.SampleLevel(s, at(1.5, 1.5), 0, int2(1, 2))", [32.0; 4]),
        ("tex.SampleLevel(s, float3(0, 0, 0.75), 0)", [100.0; 4]),
        ("tex.SampleGrad(s, at(1, 1), float2(0.5, 0), float2(0, 0.5))", [-1.0; 4]),
        ("tex.Gather(s, at(1, 1))", [10.0, 11.0, 1.0, 0.0]),
        ("tex.GatherRed(s, at(1, 1), int2(1, 1))", [21.0, 22.0, 12.0, 11.0]),
        (
            "tex.GatherRed(s, at(1, 1), int2(0, 0), int2(1, 0), int2(0, 1), int2(2, 2))",
            [10.0, 12.0, 11.0, 22.0],
        ),
        (
            "float w, h, n, levels; tex.GetDimensions(1, w, h, n, levels); float4(w, h, 0, levels)",
            [2.0, 2.0, 0.0, 2.0],
        ),
    ];
    HOSTS.iter().for_each(|host| on_texture(&cases, host));
}

#[test]
fn gathers_take_variable_offsets() {
    let cases = [
        ("tex.GatherRed(s, at(1, 1), int2(1, 1) + zero)", [21.0, 22.0, 12.0, 11.0]),
        ("int2 o = zero; tex.GatherRed(s, at(1, 1), o, o + 1, o, o + 2)", [10.0, 22.0, 1.0, 22.0]),
        (
            "uint3 size; tex.GetDimensions(size.x, size.y, size.z); float4(size, 0)",
            [4.0, 4.0, 2.0, 0.0],
        ),
    ];
    on_texture(&cases, "");
    on_texture(&cases, WGSL);
}

#[test]
fn a_struct_is_a_texel() {
    let source = "struct Texel { float r; float2 gb; };
        Texture2D<Texel> source; RWTexture2D<float4> target;
        [numthreads(1, 1, 1)] void main() {
            Texel texel = source[uint2(0, 0)];
            target[uint2(0, 0)].wx = float2(texel.r, texel.gb.y);
        }";
    let shader = compile(source, "-T cs_6_0");
    let image = |texel: [f32; 4]| Image::new(Format::R32G32B32A32_SFLOAT, [1, 1, 1], &texel);
    let job = Job::new(&shader)
        .image("source", image([1.0, 2.0, 3.0, 4.0]))
        .image("target", image([9.0; 4]));
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<f32>("target"), [3.0, 9.0, 9.0, 1.0]);
}

#[test]
fn direct3d_9_samplers_carry_their_texture() {
    let source = "sampler2D tex; RWStructuredBuffer<float> result;
        [numthreads(1, 1, 1)] void main() {
            result[0] = tex2Dlod(tex, float4(0.75, 0, 0, 1)).x;
            result[1] = tex2Dproj(tex, float4(1.5, 0.5, 0, 4)).x;
            result[2] = tex2D(tex, float2(0.75, 0.75)).x;
        }";
    let shader = compile(source, "-T cs_6_6 -HV 2018");
    assert!(shader.warnings[0].to_string().contains("reads level 0"));
    let image = Image::new(Format::R32_SFLOAT, [2, 2, 1], &[1f32, 2.0, 3.0, 4.0]).mip(&[5f32]);
    let job = Job::new(&shader).image("tex", image).buffer("result", &[0f32; 3]);
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<f32>("result"), [5.0, 1.0, 4.0]);
}

#[test]
fn inline_instructions_take_literals_and_references() {
    let source = r#"RWStructuredBuffer<uint> result;
        [[vk::ext_instruction(38, "GLSL.std.450")]] uint least(uint a, uint b);
        [[vk::ext_instruction(81)]] uint lane(uint3 v, [[vk::ext_literal]] uint index);
        [[vk::ext_instruction(62)]] void store([[vk::ext_reference]] uint place, uint value);
        static uint kept;
        void set(inout uint place) { store(place, 6); }
        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
            uint local = 1, lent = 1;
            store(local, least(zero + 9, 4));
            store(kept, lane(uint3(1, 2, 3) + zero, 2));
            set(lent);
            store(result[0], 100 * lent + 10 * local + kept);
        }"#;
    assert_eq!(evaluate::<u32>(source, "-T cs_6_0", 1), [643]);
}

#[test]
fn tessellation_factors_follow_the_partitioning() {
    let source = r#"struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
        RWStructuredBuffer<float4> result;
        float4 vs() : SV_Position { return 0; }
        Factors constants() {
            float3 edges; float inside, unrounded;
            ProcessTriTessFactorsMax(float3(0.5, 4.5, 70), 0.3, edges, inside, unrounded);
            result[0] = float4(edges, inside);
            float4 four; float2 two, raw;
            Process2DQuadTessFactorsAvg(float4(2, 10, 4, 20), float2(0.5, 1), four, two, raw);
            result[1] = float4(two, raw);
            return (Factors)1;
        }
        [domain("tri")] [partitioning(MODE)] [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)] [patchconstantfunc("constants")]
        float4 hs(InputPatch<float4, 3> patch : SV_Position) : SV_Position { return patch[0]; }
        [domain("tri")]
        float4 ds(Factors f, OutputPatch<float4, 3> patch : SV_Position) : SV_Position { return patch[0]; }
        float4 ps() : SV_Target { return 0; }"#;
    let entries =
        [(Stage::Vertex, "vs"), (Stage::Hull, "hs"), (Stage::Domain, "ds"), (Stage::Pixel, "ps")];
    for (mode, expected) in [
        ("integer", [1.0, 5.0, 64.0, 20.0, 8.0, 3.0, 7.5, 3.0]),
        ("fractional_even", [2.0, 4.5, 64.0, 19.2, 7.5, 3.0, 7.5, 3.0]),
    ] {
        let shader = compile_stages(&source.replace("MODE", &format!("{mode:?}")), &entries, "");
        let draw =
            Draw { topology: PrimitiveTopology::PATCH_LIST, patch_size: 3, ..Draw::default() };
        let frame = Job::new(&shader).buffer("result", &[0f32; 8]).draw(&draw);
        assert_eq!(frame.resources.buffer::<f32>("result"), expected, "{mode}");
    }
}

#[test]
fn attributes_are_evaluated_at_sixteenths_of_a_pixel() {
    let source = "float4 vs(uint id : SV_VertexID, out float2 uv : UV) : SV_Position {
            uv = float2(id & 1, id >> 1) * 2;
            return float4(uv * 2 - 1, 0, 1);
        }
        float4 ps(float2 uv : UV) : SV_Target {
            float2 moved = EvaluateAttributeSnapped(uv, int2(4, 8));
            clip(uv.x - 0.5);
            return float4((moved - uv) / float2(ddx(uv.x), ddy(uv.y)), IsHelperLane(), 1);
        }";
    let shader = compile_stages(source, &[(Stage::Vertex, "vs"), (Stage::Pixel, "ps")], "");
    let frame = Job::new(&shader).draw(&Draw { size: [4, 4, 1], ..Draw::default() });
    assert_eq!(frame.pixel(3, 1), [0.25, -0.5, 0.0, 1.0]);
    assert_eq!(frame.pixel(0, 1), [0.0; 4]);
}

#[test]
fn device_addresses_reach_unbound_memory() {
    let source = "struct Base { uint value; };
        struct Node : Base { bool flag; float2 pair; };
        struct Push { uint64_t address; }; [[vk::push_constant]] Push push;
        [numthreads(1, 1, 1)] void main() {
            Node node = vk::RawBufferLoad<Node>(push.address, 16);
            vk::RawBufferStore(push.address + 16, node.value + node.flag + (uint)node.pair.y);
            vk::BufferPointer<Node> pointer = vk::BufferPointer<Node>(push.address);
            InterlockedAdd(vk::static_pointer_cast<Base>(pointer).Get().value, 5);
            vk::reinterpret_pointer_cast<uint4>(pointer).Get().z = 9;
        }";
    let shader = compile(source, "-T cs_6_6 -fspv-target-env=vulkan1.2");
    let turn = &mut Turn::start();
    let memory = turn.buffer(bytemuck::bytes_of(&[100, 7, 0, 20f32.to_bits(), 0]));
    Job::new(&shader).push(&memory.address).dispatch_in(turn, [1, 1, 1]);
    let expected = [105, 7, 9, 20f32.to_bits(), 121];
    assert_eq!(turn.read(memory), bytemuck::bytes_of(&expected));
}

#[test]
fn a_raw_buffer_has_64_bit_atomics_beside_its_words() {
    let source = "
        RWByteAddressBuffer result;
        [numthreads(1, 1, 1)] void main() {
            result.Store(8, 0xFFFFFFFF);
            uint64_t old;
            result.InterlockedAdd64(8, 2ull, old);
            result.Store<uint64_t>(0, old);
            result.InterlockedMin64(16, int64_t(-5));
        }";
    let found = hlsl_tests::evaluate::<u64>(source, "-T cs_6_6", 3);
    assert_eq!(found, [0xFFFF_FFFF, 0x1_0000_0001, -5i64 as u64]);
}

#[test]
fn an_atomic_on_an_enum_in_a_buffer_is_refused() {
    let source = "enum E : uint { A }; RWStructuredBuffer<E> b;
        [numthreads(1, 1, 1)] void main() { InterlockedAdd((uint)b[0], 1); }";
    assert!(compile_error(source, "-T cs_6_0").to_string().contains("declare it as a `uint`"));
}

#[test]
fn only_an_input_can_be_evaluated_again() {
    let source = "RWStructuredBuffer<float2x2> b;
        float2 main() : SV_Target { return EvaluateAttributeCentroid(b[0])[1]; }";
    assert!(compile_error(source, "-T ps_6_0").to_string().contains("unchanged input"));
}

#[test]
fn a_sample_offset_has_four_bits() {
    let source = |offset: &str| {
        format!(
            "Texture2D t; SamplerState s; float4 at(int2 o) {{ return t.Sample(s, 0, o); }}
            float4 main() : SV_Target {{ return at({offset}); }}"
        )
    };
    compile(&source("int2(-8, 7)"), "-T ps_6_0");
    for offset in ["int2(0, 8)", "-9"] {
        assert!(compile_error(&source(offset), "-T ps_6_0").to_string().contains("-8 to 7"));
    }
}

#[test]
fn a_half_image_has_16_bits_a_channel_whatever_a_half_is() {
    let source =
        "RWTexture2D<half2> image; [numthreads(1, 1, 1)] void main() { image[int2(0, 0)] = 1; }";
    assert!(hlsl_tests::disassemble(&compile(source, "-T cs_6_0").words).contains(" Rg16f"));
}

#[test]
fn the_origin_has_the_angle_zero() {
    let body = "put(atan2(0.0, 0.0)); put(atan2(zero, zero)); put(atan2(float2(zero, 1), zero).x);
        put(round(atan2(zero, zero - 1))); put(round(atan2(zero - 1, zero)));";
    for flags in ["", "-D KNOWN_ZERO", "--host wgpu", WGSL] {
        hlsl_tests::check_body(flags, "", body, &[0.0, 0.0, 0.0, 3.0, -2.0]);
    }
}

#[test]
fn a_normalised_image_without_a_format_warns() {
    for (attribute, count) in [("", 1), ("[[vk::image_format(\"r8\")]]", 0)] {
        let source = format!(
            "{attribute} RWTexture1D<unorm float> image; [numthreads(1, 1, 1)] void main() {{ image[0] = 1; }}"
        );
        assert_eq!(compile(&source, "-T cs_6_0").warnings.len(), count, "{source}");
    }
}
