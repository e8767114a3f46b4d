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
            u = 0xF000000000 + u; // does not fit in `uint`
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

#[test]
fn what_dxc_finds_ambiguous_is_pointed_out() {
    check(
        "struct Root { int id; }; struct A : Root { int f() { return 1; } int g() { return 1; } };
        struct B : Root { int f() { return 2; } int g() { return 2; } };
        struct C : A, B { int g() { return A::g(); }
            int own() { return f(); } }; // it goes to `A::f`
        int pick(int x) { return 1; } int pick(uint x) { return 2; }
        void test(C c, float x, uint n) {
            c.f(); // `f` is ambiguous
            c.g(); c.B::f(); n = ((B)c).id;
            n = c.id; // has the base `Root` twice
            pick(x); // it goes to `pick(int)`
            pick(1); // is ambiguous
            pick(n); pick(int(x));
            n = 1 << n; // this one becomes `uint`
            n = 0xFF >> int(x); // this one becomes `int`
            n = (1u << n) + (1 << 3) + (n << 1);
            n = 0x100000000ul; // ends in `ll` or `ull`
        }",
    );
}

#[test]
fn a_tie_that_only_cpp_settles_is_pointed_out() {
    check(
        "template<typename T> void each(T x) {} void each(int x) {}
        template<typename T> void part(T x) {} template<typename T> void part(vector<T, 2> x) {}
        template<typename T> void twice(T x); template<typename T> void twice(T x) {}
        template<> void twice<int>(int x) {}
        struct A { int a; }; struct B : A { int b; }; void base(A x) {} void base(B x) {}
        void test(int n, B b) {
            each(n); // is ambiguous
            part(n.xx); // is ambiguous
            base(b); // it goes to `base(B)`
            each(1u); each<int>(n); part(n); twice(n); twice(1u); base((A)b);
        }",
    );
}

#[test]
fn an_argument_that_changes_on_its_way_is_pointed_out() {
    check(
        "void set(out int x) { x = 1; }
        void f(int2 v, double d, bool b, min16float small) {
            set(v); // `int2` is passed for an `out` parameter of type `int`
            set(v.x); set(d);
            v.x = asint(int64_t(d)); // after it has become `int`
            v.x = asint(b); // after it has become `uint`
            v.x = asint(small) + asint(1.0) + asfloat(0x80000000);
        }",
    );
}

#[test]
fn an_enum_class_that_is_used_as_a_number_is_pointed_out() {
    check(
        "enum class E { A, B }; enum Plain { P }; enum Other { Q };
        void f(E e, int n, int list[2]) {
            n = e + 1; // is used as a number
            n = E::A | e; // is used as a number
            n = -e; // is used as a number
            n = list[e]; // is used as a number
            n = max(e, 1); // is used as a number
            e++; // is used as a number
            e = n; // a number is used as the enum `E`
            int2 v = int2(e, 1); // is used as a number
            Plain p = n; // a number is used as the enum `Plain`
            n = p == Q; // `Plain` and `Other` are different enums
            p = P | ~p; E pair[2] = { e, e };
            e = (E)n; n = (int)e + P + (e == E::A) + (e < E::B);
            switch (e) { case E::A: break; }
        }",
    );
}

#[test]
fn a_function_that_hides_an_intrinsic_is_pointed_out_once() {
    check(
        "struct S { float v; float abs(float x) { return x; } float get() { return abs(v); } };
        float saturate(float x) { return saturate(x); } S saturate(S s) { return s; }
        float noise(float x) { return x; }
        void f(float x, S s) {
            saturate(s); noise(x);
            saturate(x); // where DXC calls the intrinsic
            saturate(x);
        }",
    );
}

#[test]
fn members_that_are_not_what_they_seem_are_pointed_out() {
    check(
        "template<typename T> struct S { static T never, later, zero, unused; };
        template<typename T> T S<T>::later = 2; template<typename T> T S<T>::zero;
        cbuffer C { groupshared float tile; }; // takes room in this buffer
        int f() { return S<int>::later + S<int>::zero; }
        cbuffer D { [[vk::constant_id(0)]] const int size = 1; }; // takes room in this buffer
        struct Plain { static int count; };
        int h() { return Plain::count; } // is never defined
        int g() { return S<int>::never; } // `S<int>::never` is never defined",
    );
}

#[test]
fn a_comment_that_takes_in_the_next_line_is_pointed_out() {
    let lines = |text: &str| -> Vec<u32> {
        let warnings = compile(&format!("{text}\n{MAIN}"), "-T cs_6_0").warnings;
        assert!(warnings.iter().all(|it| it.warning_name == Some("backslash-newline-escape")));
        warnings.iter().map(|it| it.location.as_ref().unwrap().line).collect()
    };
    assert_eq!(lines("static int a; // in C:\\data\\ \nstatic int b;"), [1]);
    assert_eq!(lines("\r\n// \\\r\nstatic int b;\r\n#define A 1 // \\\n + 2"), [2, 4]);
    assert_eq!(lines("// /\\\n// \\/ \\\n\n/* // \\\n b */\n#define A \"//\" \\\n 1"), [0; 0]);
    // In an inactive region it matters only if it hides a directive.
    assert_eq!(lines("#if 0\n// \\\nint a;\n// \\\n#else\n#endif"), [4]);
    assert_eq!(lines("#define F(x)\nF // \\\n a\n(1)\n# // \\\n b"), [2, 5]);
    let error = compile_error("#define F(x)\nF(1 // \\\n)", "-T cs_6_0").to_string();
    assert!(error.contains("no closing `)`") && error.contains("this backslash"), "{error}");
}

#[test]
fn a_wave_size_warns_unless_the_glue_asks_for_it() {
    for (sizes, host, required, warning) in [
        ("32", "--host ash", Some(32), None),
        ("32, 32", "--host ash", Some(32), None),
        ("16, 64, 32", "--host ash", None, Some("picks no size from a range")),
        ("32", "", Some(32), Some("the host must ask for it")),
        ("32", "--host wgpu", Some(32), Some("wgpu cannot ask")),
        ("32", "--host webgpu", Some(32), Some("WebGPU cannot ask")),
    ] {
        let shader = compile(&format!("[WaveSize({sizes})] {MAIN}"), &format!("-T cs_6_8 {host}"));
        assert_eq!(shader.interface.entry_points[0].subgroup_size, required);
        assert_eq!(shader.warnings.len(), usize::from(warning.is_some()), "{sizes} {host}");
        assert!(shader.warnings.iter().zip(warning).all(|(it, text)| it.message.contains(text)));
    }
}
