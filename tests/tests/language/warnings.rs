//! Warnings, and the likely code that must not get them.

use hlsl_tests::{compile, compile_error};

const MAIN: &str = "[numthreads(1, 1, 1)] void main() {}";

#[track_caller]
fn check(source: &str) {
    crate::assert_marked(source, &compile(&format!("{source}\n{MAIN}"), "-T cs_6_0").warnings);
}

#[test]
fn lost_values_are_pointed_out() {
    check(
        "const float scale = 2; // its initialiser is ignored
        groupshared int counter = 0; // is ignored
        static const int width = 3; struct S { uint bits : width; }; // write `(width)`
        void f(float4 v, int list[2]) {
            float3 a = v; // `float4` is truncated to `float3`
            a = (float3)v + v.xyz;
            int i = 1.5; // loses its fraction
            i = 2.0;
            float2 b = (1, 2); // only the last
            float3 c = { 1, 2 }; // the rest are zero
            c = float3(i); // one value fills
            i = list[2]; // outside
            i = i / 0; // by zero
            [unrol] for (;;) {} // means nothing
        }",
    );
}

#[test]
fn a_read_before_any_write_is_pointed_out() {
    check(
        "void set(out float x) { x = 1; }
        float f(bool c) {
            float a, b, d, e, previous, total; float2 parts; RayQuery<0> query;
            b = a; // `a` is read before it is written
            set(d); parts.x = sizeof(e); query.Abort();
            for (int i = 0; i < 2; i++) { if (i > 0) b += previous; previous = i; }
            total += b; // `total` is read
            return d + parts.x + total;
        }",
    );
}

#[test]
fn a_missing_result_is_pointed_out() {
    check(
        "int a(bool c) { if (c) return 1; } // without returning
        int b(bool c) { if (c) return 1; else return 2; }
        int d(int x) { switch (x) { case 0: return 1; default: return 2; } }
        int e(int x) { switch (x) { case 0: break; default: return 2; } } // without returning
        int f(int x) { while (true) { if (x++ > 3) return x; } }
        void g(out int x) {} // never set
        void h(out int2 x) { x.y = 1; }",
    );
}

#[test]
fn only_warnings_that_dxc_has_become_errors() {
    let ours = format!("float f() {{ float x; return x; }} {MAIN}");
    assert_eq!(compile(&ours, "-T cs_6_0 -WX").warnings.len(), 1);
    let shared = format!("float2 f(float3 v) {{ return v; }} {MAIN}");
    assert_eq!(
        compile_error(&shared, "-T cs_6_0 -WX").diagnostics[0].warning_name,
        Some("conversion")
    );
    assert!(compile(&shared, "-T cs_6_0 -WX -Wno-conversion").warnings.is_empty());
}

#[test]
fn likely_slips_are_pointed_out() {
    check(
        "struct S { float x : packoffset(c1); }; // outside a `cbuffer`
        [[vk::push_constant]] struct Constants { int x; }; // no variable is declared
        [[vk::offset(4)]] static int own; // lies in no buffer
        cbuffer C { float; } // declares nothing
        void f(uint u, float3 v) {
            u = -1; u = ~0xFF; u = 0xFFFFFFFF;
            u = 0x100000000; // does not fit in `uint`
            u = 0xF000000000 >> u; // does not fit in `uint`
            u = u << 32; // modulo 32
            u == 2; // `=` assigns
            v = normalize((0, 1, 0)); // only the last
        }",
    );
}

#[test]
fn sums_and_outputs_need_a_first_value() {
    check(
        "void f(out float sum, out float set) {
            float own = own + 1; // `own` is read
            float total;
            for (int i = 0; i < 2; i++) total += i; // `total` is read
            sum += total; // `sum` is read
            set = own; set += 1;
        }",
    );
}
