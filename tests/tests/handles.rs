//! Resources that travel through locals, structs, parameters and results.

use hlsl_core::reflection::Capability;
use hlsl_tests::{Job, compile, compile_error, disassemble};

#[test]
fn a_counted_buffer_is_returned_in_a_struct_from_a_loop_in_a_template() {
    let source = "
        RWStructuredBuffer<uint> bins[2];
        StructuredBuffer<uint> keys;
        struct Sink {
            RWStructuredBuffer<uint> buffer;
            uint tag;
            void push(uint value) { buffer[buffer.IncrementCounter()] = tag + value; }
        };
        template <typename T, uint N> T find(uint key) {
            T found;
            for (uint i = 0; i < N; i++) {
                found.buffer = bins[i];
                found.tag = 100 * (i + 1);
                if (keys[i] == key) return found;
            }
            found.buffer = bins[0];
            found.tag = 900;
            return found;
        }
        [numthreads(1, 1, 1)] void main() { find<Sink, 2>(8).push(1); find<Sink, 2>(8).push(2); find<Sink, 2>(9).push(3); }";
    for flags in ["-T cs_6_0", "-T cs_6_0 -Od"] {
        let shader = compile(source, flags);
        let job = Job::new(&shader)
            .buffer("keys", &[7u32, 8])
            .buffer("bins", &[0u32; 2])
            .buffer("bins", &[0u32; 2]);
        let results = job.dispatch([1, 1, 1]);
        assert_eq!(results.buffer::<u32>("bins"), [903, 0, 201, 202]);
        assert_eq!(results.buffer::<u32>("bins@count"), [1, 2]);
    }
}

#[test]
fn a_loop_is_unrolled_when_a_resource_depends_on_it() {
    let source = "
        RWStructuredBuffer<uint> first, second;
        [numthreads(1, 1, 1)] void main() {
            RWStructuredBuffer<uint> target = first;
            for (uint i = 0; i < 2; i++) { target[0] = i + 5; target = second; }
        }";
    let shader = compile(source, "-T cs_6_0");
    let results =
        Job::new(&shader).buffer("first", &[0u32]).buffer("second", &[0u32]).dispatch([1, 1, 1]);
    assert_eq!([results.buffer::<u32>("first"), results.buffer("second")], [[5], [6]]);
}

#[test]
fn a_loop_is_unrolled_when_a_texel_offset_depends_on_it() {
    let source = "
        Texture2D image; SamplerState nearest;
        float4 main(float2 uv : UV) : SV_Target {
            float4 sum = 0;
            [unroll] for (int x = -1; x <= 1; x++) sum += image.Sample(nearest, uv, int2(x, 1));
            return sum;
        }";
    assert_eq!(disassemble(&compile(source, "-T ps_6_0").words).matches("ConstOffset").count(), 3);
}

#[test]
fn an_offset_folds_through_intrinsics_and_partly_dynamic_loops() {
    for (repeated, taps) in [
        ("for (int k = 0; k < 3; k++) TAP(int2(exp2(k), pow(2, k)) + sign(k))", 3),
        ("for (int k = 0; k < 2; k++) TAP(int2(mul(float2(k, 1), float2x2(0, 1, 1, 0))))", 2),
        ("[unroll] for (int k = 0; k < 4 && sum.x < 1; k++) TAP(k)", 4),
        ("[unroll] for (int k = 0; ; k++) { if (k == 5) break; TAP(k) }", 5),
    ] {
        let source = format!(
            "Texture2D image; SamplerState nearest;
             #define TAP(offset) sum += image.Sample(nearest, uv, offset);
             float4 main(float2 uv : UV) : SV_Target {{ float4 sum = 0; {repeated} return sum; }}"
        );
        let text = disassemble(&compile(&source, "-T ps_6_0").words);
        assert_eq!(text.matches("ConstOffset").count(), taps, "{repeated}");
    }
}

#[test]
fn writing_part_of_a_local_array_keeps_its_other_resources_known() {
    let source = "RWStructuredBuffer<uint> left, right, pair[2];
        struct Scaled { RWStructuredBuffer<uint> buffer; uint scale; };
        [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
            Scaled all[2] = { left, 2, right, 3 };
            all[zero + 1].scale = 7;
            all[0].buffer[0] = all[0].scale;
            all[1].buffer[0] = all[1].scale;
            RWStructuredBuffer<uint> copy[2] = pair;
            if (zero == 0) copy[1] = pair[0];
            copy[1][0] = 5;
            copy = pair;
            for (uint i = zero; i < 1; i++) copy[0] = pair[1];
            copy[0][0] = 6;
        }";
    let shader = compile(source, "-T cs_6_0");
    let job = ["left", "right", "pair", "pair"]
        .iter()
        .fold(Job::new(&shader), |job, name| job.buffer(name, &[0u32]));
    let results = job.dispatch([1, 1, 1]);
    let found = ["left", "right", "pair"].map(|name| results.buffer::<u32>(name));
    assert_eq!(found.concat(), [2, 7, 5, 6]);
}

#[test]
fn a_loop_may_set_a_resource_for_itself_and_for_what_follows() {
    let source = |body: &str| {
        format!(
            "RWStructuredBuffer<uint> left, right, pair[2];
             [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {{
                 RWStructuredBuffer<uint> target;
                 left[0] = right[0] = pair[0][0] = 0;
                 {body}
             }}"
        )
    };
    for (body, name, expected) in [
        ("for (uint i = 0; i < zero + 2; i++) target = right; target[0] = 1;", "right", &[1][..]),
        (
            "target = left; for (uint i = zero; i < 2; i++) { target = right; target[0]++; }",
            "right",
            &[2],
        ),
        (
            "for (uint i = zero; i < 3; i++) { if (i) target[0] = i; target = pair[i & 1]; }",
            "pair",
            &[1, 2],
        ),
    ] {
        let shader = compile(&source(body), "-T cs_6_0");
        let job = ["left", "right", "pair", "pair"]
            .iter()
            .fold(Job::new(&shader), |job, name| job.buffer(name, &[0u32]));
        assert_eq!(job.dispatch([1, 1, 1]).buffer::<u32>(name), expected, "{body}");
    }
}

#[test]
fn non_uniformity_follows_an_index_through_arithmetic_and_calls() {
    let source = "
        Texture2D images[]; SamplerState nearest : register(s0, space1);
        Texture2D pick(uint index) { return images[index + 1]; }
        float4 main(float2 uv : UV, nointerpolation uint i : I) : SV_Target {
            return pick(NonUniformResourceIndex(i)).Sample(nearest, uv);
        }";
    let shader = compile(source, "-T ps_6_0");
    assert!(
        shader.interface.capabilities.contains(&Capability::SampledImageArrayNonUniformIndexing)
    );
    let text = disassemble(&shader.words);
    let sampled = text
        .lines()
        .find(|line| line.contains("= OpSampledImage"))
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap();
    assert!(text.contains(&format!("OpDecorate {sampled} NonUniform")), "{text}");
}

#[test]
fn non_uniformity_follows_an_index_around_loops_and_through_memory() {
    for body in [
        "uint at = 0; for (uint n = 0; n < i; n++) { sum += images[at][0]; at = NonUniformResourceIndex(i); }",
        "uint all[2] = { 0, 0 }; all[i & 1] = NonUniformResourceIndex(i); sum = images[all[1]][0];",
    ] {
        let source = format!(
            "Texture1D images[];
             float4 main(nointerpolation uint i : I) : SV_Target {{ float4 sum = 0; {body} return sum; }}"
        );
        for flags in ["-T ps_6_0", "-T ps_6_0 -Od"] {
            let text = disassemble(&compile(&source, flags).words);
            let fetch = text.lines().find(|line| line.contains("OpImageFetch")).unwrap();
            let image = fetch.split_whitespace().nth(4).unwrap();
            assert!(text.contains(&format!("OpDecorate {image} NonUniform")), "{text}");
        }
    }
}

#[test]
fn precise_covers_arguments_intrinsics_and_branches() {
    for (body, count) in [
        ("precise float x; product(b[0], x);", 1),
        ("precise float x = mad(b[0], b[1], b[2]);", 1),
        ("precise float x = 0; if (b[0] * b[1] > 1) x = b[2];", 1),
    ] {
        let source = format!(
            "RWStructuredBuffer<float> b;
             void product(float x, out float y) {{ y = x * x; }}
             [numthreads(1, 1, 1)] void main() {{ {body} b[3] = x * 3; }}"
        );
        for flags in ["-T cs_6_0", "-T cs_6_0 -Od"] {
            let text = disassemble(&compile(&source, flags).words);
            assert_eq!(text.matches("NoContraction").count(), count, "{body} {flags}");
        }
    }
}

#[test]
fn dead_code_declares_no_capability() {
    let source = "RWStructuredBuffer<float> b;
        [numthreads(1, 1, 1)] void main() { double unused = b[1]; if (false) b[0] = WaveActiveSum(b[0]); b[0] = 1; }";
    assert_eq!(compile(source, "-T cs_6_0").interface.capabilities, [Capability::Shader]);
}

#[test]
fn precise_covers_what_a_value_depends_on_and_nothing_else() {
    let source = "RWStructuredBuffer<float> b;
        float product(float x, float y) { return x * y; }
        [numthreads(1, 1, 1)] void main() { precise float sum = product(b[0], b[1]) + b[2]; b[3] = sum; b[4] = b[5] * b[6]; }";
    assert_eq!(
        disassemble(&compile(source, "-T cs_6_0").words).matches("NoContraction").count(),
        2
    );
}

#[test]
fn a_dynamic_index_into_separate_declarations_branches_at_each_use() {
    let source = "
        RWStructuredBuffer<uint> first, second, third;
        [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) {
            RWStructuredBuffer<uint> all[3] = { first, second, third };
            RWStructuredBuffer<uint> own = all[i];
            InterlockedAdd(own[1], own[0] + i);
        }";
    for flags in ["-T cs_6_0", "-T cs_6_0 --host wgpu", "-T cs_6_0 --host webgpu"] {
        let shader = compile(source, flags);
        let job = Job::new(&shader).buffer("first", &[10u32, 0]).buffer("second", &[20u32, 0]);
        let results = job.buffer("third", &[30u32, 0]).dispatch([1, 1, 1]);
        let sums = ["first", "second", "third"].map(|name| results.buffer::<u32>(name)[1]);
        assert_eq!(sums, [10, 21, 32]);
    }
}

#[test]
fn unrolling_names_its_limit() {
    let source = |count: u32| {
        format!(
            "Texture1D t; SamplerState s;
            float4 main() : SV_Target {{
                float4 sum = 0;
                [unroll] for (int n = 0; n < {count}; n++) sum = t.Sample(s, sum.x, n % 3);
                return sum;
            }}"
        )
    };
    compile(&source(4096), "-T ps_6_0");
    assert!(compile_error(&source(5000), "-T ps_6_0").to_string().contains("limit of 4096"));
}

#[test]
fn a_dynamic_index_declares_its_capability() {
    for (declaration, value, capability) in [
        ("Texture1D all[2]", "all[i][0]", "SampledImage"),
        ("SamplerState all[2]; Texture1D t", "t.Sample(all[i], 0)", "SampledImage"),
        ("RWTexture1D<float4> all[2]", "all[i][0]", "StorageImage"),
        ("Buffer<float4> all[2]", "all[i][0]", "UniformTexelBuffer"),
        ("RWBuffer<float4> all[2]", "all[i][0]", "StorageTexelBuffer"),
        ("StructuredBuffer<float4> all[2]", "all[i][0]", "StorageBuffer"),
        ("struct S { float4 v; }; ConstantBuffer<S> all[2]", "all[i].v", "UniformBuffer"),
    ] {
        for (index, is_declared) in [("uint i", true), ("static const uint i = 1", false)] {
            let source =
                format!("{declaration}; {index}; float4 main() : SV_Target {{ return {value}; }}");
            let text = disassemble(&compile(&source, "-T ps_6_0").words);
            let wanted = format!("OpCapability {capability}ArrayDynamicIndexing");
            assert_eq!(text.contains(&wanted), is_declared, "{source}");
        }
    }
}
