//! A resource that is chosen at run time among several declarations.

use hlsl_core::Stage::{Pixel, Vertex};
use hlsl_tests::vk::Format;
use hlsl_tests::{Draw, Image, Job, compile, compile_error, compile_stages, disassemble};

/// Runs `body` in two threads `i`, and checks the buffers `a`, `b` and `c`, of two elements each.
/// They start as tens, twenties and thirties. `two` is 2, but only at run time.
#[track_caller]
fn check(declarations: &str, body: &str, expected: [[u32; 2]; 3]) {
    let source = format!(
        "typedef RWStructuredBuffer<uint> Words;
         Words a, b, c; uint two; {declarations}
         [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {{
             if (two == 0) a[0] = b[0] = c[0] = 0;
             {body}
         }}"
    );
    for flags in ["", "-Od", "--host wgpu"] {
        let shader = compile(&source, &format!("-T cs_6_0 {flags}"));
        let job = Job::new(&shader).buffer("$Globals", &[2u32, 0, 0, 0]);
        let job = job.buffer("a", &[10u32; 2]).buffer("b", &[20u32; 2]).buffer("c", &[30u32; 2]);
        let results = job.dispatch([1, 1, 1]);
        assert_eq!(["a", "b", "c"].map(|it| results.buffer::<u32>(it)), expected, "{body} {flags}");
    }
}

#[test]
fn a_condition_chooses() {
    for body in [
        "(i ? a : b)[i] += 1;",
        "Words w = b; if (i) w = a; w[i] += 1;",
        "Words w; if (i) { w = a; c[i] = 30; } else w = b; InterlockedAdd(w[i], 1);",
        "Words w = c; switch (i) { case 0: w = b; break; case 1: w = a; } w[i]++;",
        "Words w[2] = { b, b }; if (i) w[1] = a; w[i][i]++;",
        "uint n, stride; (i ? a : b).GetDimensions(n, stride); (i ? a : b)[i] += n - 1;",
    ] {
        check("", body, [[10, 11], [21, 20], [30, 30]]);
    }
}

#[test]
fn a_choice_passes_through_calls_and_structs() {
    let declarations = "
        struct Pair { Words words; uint step; };
        Pair pick(uint i) { if (i) { Pair p = { a, 1 }; return p; } Pair q = { c, 2 }; return q; }
        void swap(inout Words x, inout Words y) { Words t = x; x = y; y = t; }
        void bump(inout uint x, uint step) { x += step; }
        void twice(inout uint x, uint i) { x += 1; x += a[i]; }";
    check(
        declarations,
        "Pair p = pick(i); bump(p.words[i], p.step);",
        [[10, 11], [20; 2], [32, 30]],
    );
    check(declarations, "twice(pick(i).words[i], i);", [[10, 21], [20; 2], [41, 30]]);
    let body = "Words x = a, y = b; if (i) swap(x, y); x[i] = y[i] + 1;";
    check(declarations, body, [[21, 10], [20, 11], [30; 2]]);
}

#[test]
fn a_choice_goes_around_a_loop() {
    let rotate = "Words x = a, y = b, z = c;
        for (uint k = 0; k < two + i; k++) { x[i] += k + 1; Words t = x; x = y; y = z; z = t; }
        x[i] += 100;";
    check("", rotate, [[11, 111], [22, 22], [130, 33]]);
    let late = "Words w;
        for (uint k = 0; k < two; k++) { if (k) w[i]++; if (k == i) { w = b; if (i) break; } else w = c; }
        w[i] += 100;";
    check("", late, [[10, 10], [21, 120], [130, 31]]);
}

#[test]
fn arrays_and_their_elements_are_chosen() {
    let source = "
        RWStructuredBuffer<uint> result; StructuredBuffer<uint> one, row[2], grid[2][2];
        uint second(StructuredBuffer<uint> pair[2]) { return pair[1][0]; }
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            result[i] = (i ? one : row[NonUniformResourceIndex(1 - i)])[0];
            StructuredBuffer<uint> pair[2] = row;
            if (i) pair = grid[1];
            result[2 + i] = second(pair);
        }";
    let shader = compile(source, "-T cs_6_0");
    let names = ["one", "row", "row", "grid", "grid", "grid", "grid"];
    let job = Job::new(&shader).buffer("result", &[0u32; 4]);
    let job = (1u32..).zip(names).fold(job, |job, (value, name)| job.buffer(name, &[value]));
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<u32>("result"), [3, 1, 3, 7]);
}

#[test]
fn a_counter_follows_its_buffer() {
    let source = "AppendStructuredBuffer<uint> odd, even;
        [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) { (i & 1 ? odd : even).Append(7); }";
    let shader = compile(source, "-T cs_6_0");
    let results =
        Job::new(&shader).buffer("odd", &[0u32; 2]).buffer("even", &[0u32; 2]).dispatch([1, 1, 1]);
    assert_eq!([results.counter("odd"), results.counter("even")], [1, 2]);
    assert_eq!(results.buffer::<u32>("odd"), [7, 0]);
}

#[test]
fn neighbouring_pixels_that_choose_apart_keep_their_level() {
    let source = "
        Texture2D<float> a, b; SamplerState s; uint uniformly;
        float4 vs(uint id : SV_VertexID) : SV_Position { return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1); }
        float4 ps(float4 p : SV_Position) : SV_Target {
            Texture2D<float> t = (uint(p.x) + uint(p.y)) & 1 ? a : b;
            return float4(t.Sample(s, p.xy), t.Sample(s, p.xy / 2), t.SampleBias(s, p.xy / 2, 1), 0);
        }
        float4 same(float2 at : AT) : SV_Target { return (uniformly ? a : b).Sample(s, at); }";
    let image =
        |base: f32| Image::new(Format::R32_SFLOAT, [2, 2, 1], &[base; 4]).mip(&[base + 1.0]);
    for flags in ["", "--host wgpu"] {
        let shader = compile_stages(source, &[(Vertex, "vs"), (Pixel, "ps")], flags);
        let job = Job::new(&shader).image("a", image(10.0)).image("b", image(20.0));
        let frame = job.draw(&Draw::default());
        assert_eq!(frame.pixel(2, 2), [21.0, 20.0, 21.0, 0.0]);
        assert_eq!(frame.pixel(3, 2), [11.0, 10.0, 11.0, 0.0]);
    }
    assert!(!disassemble(&compile(source, "-T ps_6_0 -E same").words).contains("OpDPdx"));
}

#[test]
fn a_declaration_that_unrolling_rules_out_is_not_bound() {
    let source = "RWStructuredBuffer<uint> used, unused;
        [numthreads(1, 1, 1)] void main() { for (int k = 0; k < 2; k++) (k < 2 ? used : unused)[k] = 1; }";
    assert_eq!(compile(source, "-T cs_6_0").interface.resources.len(), 1);
}

#[test]
fn a_ray_query_cannot_be_chosen() {
    let source = "RWStructuredBuffer<uint> result;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
            RayQuery<0> queries[2];
            result[i] = queries[i].Proceed();
        }";
    assert!(compile_error(source, "-T cs_6_5").to_string().contains("known at compile time"));
}
