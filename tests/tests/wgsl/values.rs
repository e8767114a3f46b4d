//! Values that WGSL's own rules would change or refuse.

use hlsl_core::Stage;
use hlsl_tests::*;

use crate::{WEB, web};

fn check(declarations: &str, body: &str, expected: &[i32]) {
    for flags in [WEB, WGSL] {
        check_body(flags, declarations, body, expected);
    }
}

#[test]
fn numbers_at_the_ends_of_their_ranges_keep_their_bits() {
    let body = "put(zero + int(0x80000000)); put(zero + 0xFFFFFFFFu);
        float pick[5] = { 3.402823466e+38, 1.#INF, -1.#INF, asfloat(0x15ae43fd), -0.0 };
        for (int i = zero; i < 5; i++) put(asint(pick[i]));
        put(isnan(zero + asfloat(0x7fc00000)));";
    let floats = [f32::MAX, f32::INFINITY, f32::NEG_INFINITY, 7.038531e-26, -0.0];
    let bits = floats.map(|float| float.to_bits() as i32);
    check("", body, &[&[i32::MIN, -1], &bits[..], &[1]].concat());
}

#[test]
fn a_branch_that_never_runs_may_hold_what_has_no_value() {
    let body = "if (zero != 0) {
            put(zero / 0); put(7 % 0); put((int2(zero, 1) / int2(zero, 0)).y);
            put(sqrt(-1.0)); put(normalize(float2(0, 0)).x); put(f32tof16(1e30));
        }
        put(3);";
    check("", body, &[3]);
}

#[test]
fn shifts_mask_their_counts_and_remainders_keep_the_sign() {
    let body = "put(1u << (zero + 33)); put(-8 >> (zero + 33)); put((zero + 3) << 31);
        put((zero - 7) % 3); put((zero - 7) / 2); put(-uint(zero + 3));";
    check("", body, &[2, -4, i32::MIN, -1, -3, -3]);
}

#[test]
fn overrides_are_not_evaluated_early() {
    let source = "RWStructuredBuffer<int> result; [[vk::constant_id(4)]] const int N = 0;
        [[vk::constant_id(5)]] const uint THREADS = 1;
        [numthreads(THREADS, 1, 1)] void main(uint i : SV_GroupIndex) {
            int table[2] = { 5, 6 };
            result[i] = N != 0 ? 12 / N + table[N - 3] : -1;
        }";
    let shader = compile(source, &format!("-T cs_6_0 {WEB}"));
    let job = || Job::new(&shader).buffer("result", &[0i32; 2]);
    assert_eq!(job().dispatch([1, 1, 1]).buffer::<i32>("result"), [-1, 0]);
    let job = job().specialize(4, 4i32).specialize(5, 2u32);
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<i32>("result"), [9, 9]);
}

#[test]
fn a_loop_passes_on_its_variables_all_at_once() {
    let body = "int a = 1, b = 2, c = 3;
        for (int i = zero; i < 4; i++) { int t = a; a = b; b = c + a; c = t * i; }
        put(a); put(b); put(c);";
    check("", body, &[7, 17, 15]);
}

#[test]
fn a_value_outlives_the_braces_that_compute_it() {
    let body = "int found, i = zero;
        while (true) { found = i * 10; if (++i > 3) break; }
        put(found); put(i);";
    check("", body, &[30, 4]);
}

#[test]
fn a_load_stays_before_a_store() {
    let body = "cell = zero + 1; int before = cell * 2; cell = 5; put(before + cell);";
    check("groupshared int cell;", body, &[7]);
}

#[test]
fn comparisons_among_arguments_are_no_template() {
    check("", "bool2 b = bool2(zero < 1, zero > 1); put(any(b) + 2 * all(b));", &[1]);
}

#[test]
fn what_holds_an_atomic_is_copied_by_parts() {
    let declarations = "struct S { uint2 pair; float f; int n[2]; }; groupshared S s;";
    let body = "S first = { 1, 2, 0.5, 3, 4 }; s = first;
        float old; uint seen;
        InterlockedAdd(s.pair.y, 10); InterlockedMin(s.n[zero + 1], -4);
        InterlockedExchange(s.f, 8.0, old); InterlockedCompareExchange(s.pair.x, 1, 6, seen);
        InterlockedCompareStore(s.pair.x, 1, 7);
        S last = s;
        put(last.pair.x); put(last.pair.y); put(last.f); put(last.n[1]); put(old * 2); put(seen);";
    check(declarations, body, &[6, 12, 8, -4, 1, 1]);
}

#[test]
fn a_sample_under_a_branch_and_behind_a_discard_has_its_derivatives() {
    let source = "float4 vs(uint id : SV_VertexID) : SV_Position {
            return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);
        }
        float4 ps(float4 at : SV_Position, uint mask : SV_Coverage) : SV_Target {
            if (at.x < 1) discard;
            return at.y < 2 ? float4(ddx(at.x), ddy(at.y), mask, 1) : 9;
        }";
    let shader = compile_stages(source, &[(Stage::Vertex, "vs"), (Stage::Pixel, "ps")], WEB);
    assert!(shader.wgsl.as_ref().unwrap().contains("diagnostic(off, derivative_uniformity);"));
    let frame = Job::new(&shader).draw(&Draw { size: [4, 4, 1], ..Draw::default() });
    assert_eq!([frame.pixel(0, 0), frame.pixel(3, 0)], [[0.0; 4], [1.0; 4]]);
}

#[test]
fn a_loop_that_nothing_leaves_is_still_wgsl() {
    let source =
        "RWStructuredBuffer<int> b; [numthreads(1, 1, 1)] void main() { for (;;) b[0]++; }";
    assert!(web(source, "-T cs_6_0").contains("false"));
}
