//! Which overload a call reaches, and the types of results.

use crate::expressions::KIND;
use crate::{check, check_with};

/// Each row is an argument's type, the parameter that must win, and one that must lose.
#[track_caller]
fn check_ranking(flags: &str, rows: &[(&str, &str, &str)]) {
    let mut declarations = String::new();
    let mut body = String::new();
    for (index, (argument, winner, loser)) in rows.iter().enumerate() {
        declarations += &format!(
            "int a{index}({winner} x) {{ return 1; }} int a{index}({loser} x) {{ return 2; }}
             int b{index}({loser} x) {{ return 2; }} int b{index}({winner} x) {{ return 1; }}"
        );
        body += &format!("put(a{index}(({argument})zero)); put(b{index}(({argument})zero));");
    }
    let flags = format!("{flags} -Werror=ambiguous-call");
    check_with(&flags, &declarations, &body, &vec![1; 2 * rows.len()]);
}

#[test]
fn a_conversion_is_ranked_by_the_type_that_both_ends_meet_in() {
    check_ranking(
        "",
        &[
            ("int", "uint64_t", "uint"),
            ("int", "bool", "float"),
            ("uint", "int", "float"),
            ("int", "uint", "min16int"),
            ("int64_t", "int", "float"),
            ("float", "double", "half"),
            ("half", "float", "int"),
            ("min16uint", "uint", "int"),
            ("int", "float", "half"),
        ],
    );
    check_ranking(
        "-enable-16bit-types",
        &[
            ("int16_t", "uint", "uint16_t"),
            ("half", "double", "int16_t"),
            ("uint16_t", "int16_t", "half"),
        ],
    );
}

#[test]
fn a_splat_costs_least_and_a_truncation_most() {
    check_ranking(
        "",
        &[("float", "float4", "double"), ("float3", "int3", "float2"), ("int", "float", "float2")],
    );
}

#[test]
fn the_worst_conversions_of_all_arguments_decide() {
    let declarations = "int f(float a, float b) { return 1; } int f(int a, int b) { return 2; }
        int g(inout int x) { return 1; } int g(inout double x) { return 2; }
        int h(out int x) { x = 0; return 1; } int h(float x) { return 2; }";
    let body = "float x = zero; int64_t wide = zero;
        put(f(x, zero)); put(f(x, x)); put(g(wide)); put(h(zero + 1));";
    check(declarations, body, &[2, 1, 1, 2]);
}

#[test]
fn intrinsics_meet_in_the_type_that_operators_do() {
    let body = "uint u = zero + 3; int64_t wide = zero - 3; half h = zero; min16int small = zero;
        put(kind(min(u, wide))); put(min(u, wide)); put(kind(mul(wide, u))); put(kind(max(h, zero)));
        put(kind(lerp(h, 1, 0.5))); put(kind(abs(u > 0))); put(kind(reversebits(small)));
        put(max(wide, 0x80000000) >> 31); put(kind(h * max(1, 2))); put(kind(refract(h, h, 1.f)));";
    check(KIND, body, &[7, 3, 7, 3, 4, 3, 1, 1, 4, 3]);
}

#[test]
fn a_function_can_wrap_the_intrinsic_of_its_name() {
    let declarations = "float sqrt(float x) { return sqrt(abs(x)); }
        template<typename T> T max(T a, T b) { return max(a, b) + 1; }
        float noise(float x) { return 5; }";
    let body = "put(sqrt(zero - 16.f)); put(max(zero, zero + 2)); put(noise(half(zero)));";
    check(declarations, body, &[4, 3, 5]);
}

#[test]
fn a_choice_between_literals_is_a_literal() {
    let body = "half h = zero; double tenth = select(zero == 0, 0.1, 2);
        double2 both = select(int2(zero, 1), 0.1, 0.2);
        put(tenth == 0.1l); put(both.x == 0.2l); put(kind(h * select(zero, 1, 2)));
        put(select(bool2(zero, 1), 3, 4).y); put(kind(select(zero, 1, 2)));";
    check(KIND, body, &[1, 1, 4, 3, 1]);
}

#[test]
fn a_struct_is_ranked_against_its_base_by_the_members_of_each() {
    let declarations =
        "struct A { int a; }; struct Wide : A { int2 b; }; struct Same : A { int b; };
        struct Empty : A {}; struct Leaf : Empty {}; struct Float : A { float b; };
        struct Last : Float { float c; };
        int f(A x, int y) { return 1; } int f(Wide x, float y) { return 2; }
        int g(A x, int y) { return 1; } int g(Same x, float y) { return 2; }
        int h(A x) { return 1; } int h(Empty x) { return 2; } int h(Float x) { return 3; }";
    let body =
        "Leaf leaf; put(f((Wide)0, zero)); put(g((Same)0, zero)); put(h(leaf)); put(h((Last)0));";
    check_with("-Werror=ambiguous-call", declarations, body, &[2, 1, 2, 3]);
}

#[test]
fn what_cannot_be_written_goes_to_no_out_parameter() {
    let declarations = "int f(float x) { return 1; } int f(inout int x) { return 2; }
        int g(int x) { return 1; } int g(out int x) { x = 0; return 2; } struct S { int a; };";
    let body = "const int fixed = zero; const S s = { zero }; int2 v = zero;
        put(f(fixed)); put(f(s.a)); put(f(v.x)); put(g(fixed)); put(g(zero ? v.x : v.y));";
    check(declarations, body, &[1, 1, 2, 1, 1]);
}

#[test]
fn an_enum_takes_the_type_of_the_number_that_it_meets() {
    let declarations = format!(
        "{KIND} enum U : uint {{ One = 1 }}; enum Wide : uint64_t {{ High = 1ull << 40 }};"
    );
    let body = "U u = (U)(zero + 1); half h = zero; int n = zero - 6;
        put(kind(u + 1)); put(u - 2 < 0); put(kind(u * h)); put(kind(u + 1u)); put(n < u);
        put(kind(zero ? u : n)); put(max(u, n)); n /= u; put(n); put(kind(High | zero));";
    check(&declarations, body, &[1, 1, 4, 2, 1, 1, 1, -6, 7]);
}

#[test]
fn what_is_computed_from_one_enum_is_of_that_enum() {
    let declarations =
        "enum E { A = 1, B = 2 }; int f(E x) { return 1; } int f(int x) { return 2; }
        static const E both = A | B; static int list[A + B];";
    let body = "E e = (E)zero; put(f(A | B)); put(f(e & ~A)); put(f(-e)); put(f(A + 1));
        e = e | B; put(e); put(both); put(sizeof(list)); switch (e | A) { case A | B: put(9); }";
    check_with("-Werror=enum-conversion", declarations, body, &[1, 1, 1, 2, 2, 3, 12, 9]);
}

#[test]
fn bitwise_operators_make_an_int_of_bools() {
    let body = "bool yes = zero == 0, no = !yes; put(kind(yes & no)); put(kind(yes | no | yes));
        put(yes ^ no); put(abs(yes | no) / 2 * 2); put((bool2(yes, no) & yes).x); put(kind(yes && no));
        no |= yes & yes; put(no); put(~(yes & yes));";
    check(KIND, body, &[1, 1, 1, 0, 1, 0, 1, -2]);
}

#[test]
fn a_vector_that_is_built_from_wide_halves_is_of_floats() {
    let declarations = "int f(half3 x) { return 1; } int f(float3 x) { return 2; }
        int g(half x) { return 1; } int g(float x) { return 2; } void set(out half2 x) { x = 7; }";
    let body = "half3 h = zero; half s = zero; half3x3 m = zero;
        put(f(h * h)); put(f(s * h)); put(f(-h)); put(f(m[0])); put(g(h.x)); put(g(dot(h, h)));
        put(f(abs(h))); put(f(zero ? h : h)); put(f(h.zyx)); put(f(s * (h > 0)));
        h.zy = half2(3, 4); set(h.xy); put(h.y + h.z);
        half4 four = zero; put(f((half3)four)); put(f((half3)h));";
    check(declarations, body, &[1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 10, 1, 1]);
    let loads = "Texture2D<half3> image; ByteAddressBuffer raw;
        template<typename T> void same(T a, T b) {} half3 load(half3 h) {
            same(h, image.Load(0)); same(h, raw.Load<half3>(0)); return h; }
        [numthreads(1, 1, 1)] void main() {}";
    hlsl_tests::compile(loads, "-T cs_6_0");
    let body = "half3 h = zero; put(f(abs(h))); put(f(h.zyx));";
    check_with("-enable-16bit-types", declarations, body, &[1, 1]);
}

#[test]
fn an_intrinsic_cuts_its_arguments_to_a_vector_of_one() {
    let body = "float1 one = zero + 2; float3 v = { 1, 5, 7 }; float3 cut = max(one, v);
        put(cut.z); put(dot(one, v)); put(mul(one, v)); put(max(one.x, v).z); put((one * v).z);";
    check("", body, &[2, 2, 2, 7, 14]);
}

#[test]
fn an_intrinsic_is_as_precise_as_its_outputs() {
    let body = "half h = zero + 1; float whole, s, c; put(sizeof(modf(h, whole)));
        sincos(h, s, c); put(s * 100000);";
    check_with("-enable-16bit-types", "", body, &[4, 84147]);
}

#[test]
fn a_long_literal_takes_the_type_that_it_meets() {
    let declarations =
        format!("{KIND} template<typename T> int deduced(T x) {{ return kind(x); }}");
    let body = "uint u = zero; half h = zero; put(kind(min(u, 0x100000000)));
        put(kind(max(h, 3000000000))); put(deduced(0xFFFFFFFF)); put(kind(0l)); put(kind(1l));";
    check(&declarations, body, &[2, 4, 1, 2, 1]);
}
