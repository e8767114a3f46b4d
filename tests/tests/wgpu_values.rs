//! Results that wgpu's translation would change, had `--host wgpu` not written them another way.

use hlsl_core::Stage::{Pixel, Vertex};
use hlsl_tests::{
    Draw, Job, WGSL, check_body, compile, compile_error, compile_stages, disassemble,
};

const HOSTS: [&str; 3] = ["--host wgpu", WGSL, "--host webgpu"];

#[test]
fn a_specialization_constant_may_rule_out_what_it_would_break() {
    let source = "
        RWStructuredBuffer<int> result;
        [[vk::constant_id(0)]] const int steps = 0;
        [[vk::constant_id(1)]] const float scale = 0;
        [[vk::constant_id(2)]] const double wide = 3.5;
        static const int table[2] = { 5, 6 };
        [numthreads(1, 1, 1)] void main(int zero : SV_GroupIndex) {
            int list[2] = { steps, 9 };
            if (steps > 0) result[0] = 12 / steps + 13 % steps + table[steps - 1];
            if (scale > 0) result[1] = round(log2(scale) + 8 / scale + rsqrt(scale) * 2);
            result[2] = int3(1, steps, 3)[zero + 1] + list[zero] + int(wide) + int3(0, 2, 3)[zero];
            result[3] = 0x7FFFFFFF + steps + (1u << (steps + 31));
            if (zero) result[4] = sqrt(-1.0) + 0.0 / 0.0 + 1 / 0.0 + pow(-2.0, 0.5);
        }";
    for host in ["--host wgpu", WGSL] {
        let shader = compile(source, &format!("-T cs_6_0 {host}"));
        let job = || Job::new(&shader).buffer("result", &[0; 5]);
        assert_eq!(job().dispatch([1, 1, 1]).buffer::<i32>("result"), [0, 0, 3, -1, 0]);
        let results = job().specialize(0, 2).specialize(1, 4f32).dispatch([1, 1, 1]);
        assert_eq!(results.buffer::<i32>("result"), [13, 5, 7, i32::MIN + 3, 0]);
    }
}

#[test]
fn a_specialization_constant_that_wgpu_cannot_hold_is_refused() {
    for (constant, message) in [("int64_t c = 1", "64-bit"), ("float c = -1.#INF", "finite")] {
        let source = format!(
            "[[vk::constant_id(0)]] const {constant}; float4 main() : SV_Target {{ return c; }}"
        );
        let error = compile_error(&source, "-T ps_6_0 --host wgpu").to_string();
        assert!(error.contains("wgpu") && error.contains(message), "{error}");
    }
}

#[test]
fn precise_arithmetic_is_neither_reordered_nor_fused() {
    let lost = |ty: &str, large: &str| {
        format!(
            "{{ {ty} a = {large} + zero, b = 1 + zero;
                precise {ty} sum = a + b; precise {ty} lost = (sum - a) - b; put(float(lost)); }}"
        )
    };
    let types = [("float", "1e9"), ("float3", "1e9"), ("float2x2", "1e9"), ("double", "1e30l")];
    let body = types.map(|(ty, large)| lost(ty, large)).concat() + &lost("half", "4096");
    for host in ["--host wgpu", WGSL] {
        check_body(&format!("{host} -enable-16bit-types"), "", &body, &[-1.0; 5]);
        let body = "float a = 4097 + zero; precise float rest = a * a - 16785408; put(rest);";
        check_body(host, "", body, &[0.0]);
        let body = "float a = 1e9 + zero, b = 1 + zero; put((a + b - a) - b);";
        check_body(&format!("{host} -Gis"), "", body, &[-1.0]);
    }
}

#[test]
fn a_nan_loses_to_any_number() {
    let body = "float nan = asfloat(0x7FC00000 + zero), two = 2 + zero;
        put(saturate(nan)); put(clamp(nan, two, 3)); put(min(nan, two)); put(min(two, nan));
        put(max(nan, 1)); put(max(1, nan)); put(min(two, 1)); put(max(two, two + 1)); put(saturate(two));";
    for host in HOSTS {
        check_body(host, "", body, &[0.0, 2.0, 2.0, 2.0, 1.0, 1.0, 1.0, 3.0, 1.0]);
    }
}

#[test]
fn nothing_lies_past_the_end_of_a_buffer() {
    let source = "
        struct Item { uint3 key; float2x2 turn; uint list[2]; };
        RWStructuredBuffer<uint> result, words; RWByteAddressBuffer raw; RWStructuredBuffer<Item> items;
        StructuredBuffer<uint2> pairs; AppendStructuredBuffer<uint> queue;
        void set(inout uint word) { word += words[0]; }
        [numthreads(1, 1, 1)] void main(int zero : SV_GroupIndex) {
            words[2 + zero] = 1; words[zero - 1] = 2; words[9] = 3; set(words[2]);
            InterlockedAdd(words[2 + zero], 4, result[0]);
            raw.Store2(4 + zero, 5); raw.InterlockedMin(8, -1);
            items[1 + zero] = (Item)0; items[1].turn[zero] = 0; items[1].list[zero] = 0;
            result[1] = words[2 + zero] + raw.Load(8) + pairs[1 + zero].y + items[1].list[zero];
            result[2] = words[1 + zero] + pairs[zero].y;
            queue.Append(1); queue.Append(2);
        }";
    for host in HOSTS {
        let shader = compile(source, &format!("-T cs_6_0 {host}"));
        let job = Job::new(&shader).buffer("result", &[9u32; 3]).buffer("items", &[7u32; 12]);
        let job =
            ["words", "raw", "pairs"].iter().fold(job, |job, name| job.buffer(name, &[7u32; 2]));
        let results = job.buffer("queue", &[0u32]).dispatch([1, 1, 1]);
        assert_eq!(results.buffer::<u32>("result"), [0, 0, 14]);
        assert_eq!(results.buffer::<u32>("words"), [7, 7]);
        assert_eq!(results.buffer::<u32>("raw"), [7, 5]);
        assert_eq!(results.buffer::<u32>("items"), [7; 12]);
        assert_eq!(results.buffer::<u32>("queue"), [1]);
    }
}

#[test]
fn a_narrow_target_fills_four_channels() {
    let source = "
        float4 vs(uint id : SV_VertexID) : SV_Position { return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1); }
        float3 ps(out float rest[2] : SV_Target1) : SV_Target { rest[0] = 4; rest[1] = 5; return 3; }";
    for host in HOSTS {
        let shader = compile_stages(source, &[(Vertex, "vs"), (Pixel, "ps")], host);
        let frame = Job::new(&shader).draw(&Draw::default());
        let firsts = [0, 1, 2].map(|index| frame.target::<f32>(index)[0]);
        assert_eq!(firsts, [[3.0, 3.0, 3.0, 1.0], [4.0, 0.0, 0.0, 1.0], [5.0, 0.0, 0.0, 1.0]]);
    }
}

#[test]
fn a_memory_barrier_must_be_one_that_all_threads_reach() {
    let source = |body: &str| {
        format!(
            "RWStructuredBuffer<uint> result; uint count;
            [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {{
                result[i] = 1; {body} result[i + 4] = 2;
            }}"
        )
    };
    for body in [
        "DeviceMemoryBarrier(); if (i) return;",
        "if (group < count) AllMemoryBarrier();",
        "if (i) result[9] = 1; GroupMemoryBarrier();",
    ] {
        compile(&source(body), "-T cs_6_0 --host wgpu");
    }
    for body in [
        "if (i) DeviceMemoryBarrier();",
        "if (i) return; AllMemoryBarrier();",
        "for (uint k = 0; k < i; k++) GroupMemoryBarrier();",
    ] {
        let error = compile_error(&source(body), "-T cs_6_0 --host wgpu").to_string();
        assert!(error.contains("wgpu has only barriers that wait"), "{error}");
    }
    for (profile, semantic) in [("vs", "SV_Position"), ("ps", "SV_Target")] {
        let source = format!("float4 main() : {semantic} {{ AllMemoryBarrier(); return 0; }}");
        let error = compile_error(&source, &format!("-T {profile}_6_0 --host wgpu")).to_string();
        assert!(error.contains("wgpu has no memory barriers"), "{error}");
    }
}

#[test]
fn a_texture_index_may_be_non_uniform() {
    let source = "Texture2D all[4]; SamplerState s;
        float4 main(uint i : I) : SV_Target { return all[NonUniformResourceIndex(i)].Sample(s, 0); }";
    let needs = compile(source, "-T ps_6_0 --host wgpu").interface.needs;
    assert!(needs.contains(&hlsl_core::reflection::Need::DynamicHandleIndexing));
}

/// Only other versions and devices than the harness's fail on these shapes.
#[test]
fn wave_operands_are_copied_and_texel_coordinates_signed() {
    let source = "RWStructuredBuffer<uint> result; Texture2D<uint> t;
        [numthreads(2, 1, 1)] void main(uint2 id : SV_DispatchThreadID) {
            uint sum = 0;
            while (sum < result[0]) sum += t[id + sum];
            result[id.x] = WaveActiveMax(sum);
        }";
    let text = disassemble(&compile(source, "-T cs_6_0 --host wgpu").words);
    let operand = |opcode: &str, at: usize| {
        let line = text.lines().find(|line| line.contains(opcode)).unwrap();
        let id = line.split_whitespace().nth(at).unwrap();
        text.lines().find(|line| line.trim_start().starts_with(&format!("{id} ="))).unwrap()
    };
    assert!(operand("OpGroupNonUniformUMax", 6).contains("OpCopyObject"), "{text}");
    assert!(operand("OpImageFetch", 5).contains("%v2int"), "{text}");
}
