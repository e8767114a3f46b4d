//! Literals, conversions, operators and overloads.

use crate::{check, check_with};

/// Overloads that tell a value's type.
pub const KIND: &str = "int kind(bool x) { return 0; } int kind(int x) { return 1; }
    int kind(uint x) { return 2; } int kind(float x) { return 3; } int kind(half x) { return 4; }
    int kind(double x) { return 5; } int kind(int64_t x) { return 6; }
    int kind(uint64_t x) { return 7; } int kind(min16float x) { return 8; }";

#[test]
fn numbers_are_read_in_every_base_and_with_every_suffix() {
    let body = "put(0x1F); put(017); put(0b101); put('a'); put('\\n'); put(1e2); put(.5f * 4);
        put(kind(1)); put(kind(1u)); put(kind(1.0)); put(kind(1.h)); put(kind(1.0L));
        put(kind(1l)); put(kind(1ull)); put(isinf(1.#INF)); put(dot(2.xxx, 1.5.xxx));
        put(0x1.8p3f); put(0x.ap-1 * 16);";
    check(KIND, body, &[31, 15, 5, 97, 10, 100, 2, 1, 2, 3, 3, 5, 1, 7, 1, 9, 12, 5]);
}

#[test]
fn a_literal_takes_the_type_of_what_it_meets() {
    let body = "half h = zero; min16float m = zero; uint u = zero; bool b = zero;
        put(kind(h * 2.0)); put(kind(m + 1)); put(kind(u + 1)); put(kind(u * 0.5));
        put(kind(b + b)); put(kind(h + 1.0f)); put(kind(zero + u)); put(kind(1 << u));
        put(kind(zero << u)); put(kind(h * zero));";
    check(KIND, body, &[4, 8, 2, 3, 1, 3, 2, 2, 1, 3]);
}

#[test]
fn literals_are_computed_in_64_bits() {
    let body = "put((1 << 40) >> 38); put(4000000000 / 2000000000); put(-1 < 0xFFFFFFFF);
        uint64_t big = zero ? 1 : 0x100000000; put(big >> 32);
        float half_of = (zero ? 1 : 3) / 2; put(half_of * 10); put((zero ? 1 : 3) * 0.5 * 10);";
    check("", body, &[4, 2, 1, 1, 10, 15]);
}

#[test]
fn literals_of_202x_are_those_of_c() {
    let body = "half h = zero; put(kind(h * 2.0)); put(kind(0xFFFFFFFF)); put(kind(4000000000));";
    check_with("-HV 202x", KIND, body, &[3, 2, 6]);
}

#[test]
fn compound_assignment_computes_in_the_common_type() {
    let body = "int i = 7 + zero; i *= 0.5; put(i); uint u = 1; u <<= 33 + zero; put(u);
        bool b = zero; b |= 2; put(b); int2 v = 3; v += float3(0.5, 1.5, 9); put(v.x); put(v.y);";
    check("", body, &[3, 2, 1, 3, 4]);
}

#[test]
fn assignments_and_prefix_steps_can_be_assigned() {
    let body = "int a = zero; ++(++a); put(a); (a = 5) += 2; put(a); twice(++a); put(a);";
    check("void twice(inout int x) { x *= 2; }", body, &[2, 7, 16]);
}

#[test]
fn only_hlsl_2021_short_circuits() {
    let count = "static int calls; bool touch() { calls++; return true; }";
    let body =
        "bool a = zero && touch(); a = !zero || touch(); a = zero ? touch() : a; put(calls);";
    check(count, body, &[0]);
    check_with("-HV 2018", count, body, &[3]);
    let vectors = "int2 v = bool2(true, zero) && int2(2, 2) ? int2(1, 2) : 7; put(v.x); put(v.y);";
    check_with("-HV 2018", "", vectors, &[1, 7]);
}

#[test]
fn a_loop_variable_outlives_its_loop_before_hlsl_2021() {
    let body = "int i = 9; for (int i = 0; i < 3; i++) {} put(i);";
    check("", body, &[9]);
    check_with("-HV 2018", "", body, &[3]);
}

#[test]
fn overloads_prefer_widening_and_never_truncate_needlessly() {
    let overloads = "int f(float3 v) { return 1; } int f(float v) { return 2; }
        int g(float4 v) { return 1; } int g(int v) { return 2; }
        int h(int a, int b) { return 1; } int h(float a, float b) { return 2; }
        int k(half a, half b) { return 1; } int k(float a, float b) { return 2; }
        int m(uint a) { return 1; } int m(float a) { return 2; }";
    let body = "put(f(float4(1, 2, 3, 4))); put(f(int3(1, 2, 3))); put(f(1)); put(g(1.0f));
        put(h(zero, 1.0f)); put(h(1u, zero)); put(k((half)1, 1.0f)); put(k((half)1, 1.0));
        put(m(zero)); put(m(1)); put(m(1.0));";
    check(overloads, body, &[1, 1, 2, 1, 1, 1, 2, 1, 1, 1, 2]);
}

#[test]
fn a_shader_may_overload_an_intrinsic() {
    let overloads =
        "struct Q { int x; }; int abs(Q q) { return 10; } int max(int a, int b) { return 20; }
        namespace n { struct R { int x; }; int length(R r) { return 30; } }";
    let body = "Q q = { 1 }; n::R r = { 1 }; put(abs(q)); put(abs(-3)); put(max(1, 2));
        put(max(1.5, 4.5f)); put(length(r)); float min = min(5, 6); put(min);";
    check(overloads, body, &[10, 3, 20, 4, 30, 5]);
}

#[test]
fn lists_and_casts_flatten() {
    let types = "struct A { int2 a; float b; }; struct B { A inner; uint c[2]; };";
    let body = "B b = { 1, float3(2, 3, 4), { 5 } }; put(b.inner.b); put(b.c[0]);
        int all[] = { b, 6 }; put(all[5]); put(sizeof(all)); A a = (A)all; put(a.a.y);
        b = (B)7; put(b.c[1]); int2x2 m = int2x2(int3(1, 2, 3), 4); put(m._21); put(((int4)m).y);
        put(((int2x2)int3x3(1, 2, 3, 4, 5, 6, 7, 8, 9))._m11);";
    check(types, body, &[3, 4, 6, 24, 2, 7, 3, 2, 5]);
}

#[test]
fn glslang_fills_short_lists_and_compares_structs() {
    let body = "S a[2] = { { 1 }, { 2, 3 } }; put(a[0].v.y); put(a[1].x); put(a[1].v.x);
        S b = S(2, int2(3, zero)); put(b == a[1]); put(b != a[1]); put(b == a[0]);";
    check("struct S { int x; int2 v; };", body, &[0, 2, 3, 1, 0, 0]);
}

#[test]
fn constant_expressions_reach_into_aggregates() {
    let constants = "struct P { int a; uint2 b; int c : 3; }; static const P p = { 1, 2, 3, 7 };
        static const int table[] = { 4, 5, 6 }; static const uint3 size = uint3(2, 3, 4) * 2;
        enum E { first = table[1], second };";
    let body = "int a[p.b.y + size.z]; put(sizeof(a) / 4); const int n = max(table[2], 2);
        float b[n][second]; put(sizeof(b) / 4); _Static_assert(p.c == -1, \"sign\");
        switch (zero + 6) { case size.y: put(1); break; default: put(0); }";
    check(constants, body, &[11, 36, 1]);
}

#[test]
fn conditions_may_declare_and_labels_may_lie_in_blocks() {
    let body = "int left = 3 + zero; while (int now = left--) put(now);
        if (int x = zero) put(9); else put(x + 5);
        switch (zero + 2) { case 1: { put(7); case 2: put(8); } case 3: put(4); }";
    check("", body, &[3, 2, 1, 5, 8, 4]);
}

#[test]
fn a_member_before_less_than_is_no_template() {
    let body = "int2 v = zero; put(v.x < float(1) && v.y + 3 > (2)); put(v.x < n::k && 1 > (2));";
    check("namespace n { static const int k = 1; }", body, &[1, 0]);
}

#[test]
fn a_function_of_literals_is_a_literal() {
    let body = "half h = zero; double d = zero + 1; put(kind(h * sqrt(2.0))); put(kind(sqrt(2.0)));
        put(kind(h * sqrt(2.0f))); put(d * sqrt(2.0) == 1.4142135623730951L); put(pow(10, 2));
        put(log10(1000)); float list[(int)log2(8)]; put(list.Length);";
    check(KIND, body, &[4, 3, 3, 1, 100, 3, 3]);
}

#[test]
fn a_literal_fills_a_struct_with_all_its_digits() {
    let body = "S s = (S)0.1; put(s.d == 0.1L); put(s.f == 0.1f);";
    check("struct S { float f; double d; };", body, &[1, 1]);
}

#[test]
fn a_number_takes_several_swizzles() {
    check("", "put(1.5.xxx.y * 2); put(2.xx.yx.x); put(3u.xx.r); put(4..xx.y);", &[3, 2, 3, 4]);
}

#[test]
fn the_start_of_a_vector_can_be_written_through_a_cast() {
    let body = "int4 v = 1; set((int)v); put(v.x); put(v.y); (int2)v = 7; put(v.y); put(v.z);";
    check("void set(out int x) { x = 4; }", body, &[4, 1, 7, 1]);
}

#[test]
fn a_conversion_operator_serves_wherever_a_number_does() {
    let body = "S s = { 1 }; put(s * 2); float2 both = s; put(both.y * 2); put(!s); if (s) put(9);";
    check("struct S { int v; operator float() { return v + 0.5; } };", body, &[3, 3, 0, 9]);
}

#[test]
fn many_overloads_are_ranked_as_few_are() {
    let many: String = (0..40)
        .map(|n| format!("struct S{n} {{ int x; }}; int f(S{n} s, float y) {{ return {n}; }}"))
        .collect();
    let declarations = format!(
        "{many} struct D : S5 {{}}; int f(S7 s, uint y) {{ return 70; }}
        int f(int n, float y) {{ return 80; }}
        template<typename T> int f(T t, bool y) {{ return 90; }}"
    );
    let body = "put(f((S3)0, 1.0)); put(f((D)0, 1.0)); put(f((S7)0, zero)); put(f((S7)0, true));
        put(f(zero, 1.0));";
    check(&declarations, body, &[3, 5, 70, 90, 80]);
}

#[test]
fn the_corner_of_a_matrix_can_be_written_through_a_cast() {
    let body =
        "float4x4 m = 1; (float3x3)m = 2; add((float2x2)m); put(m._21); put(m._33); put(m._14);";
    check("void add(inout float2x2 m) { m._21 += 3; }", body, &[5, 2, 1]);
}

#[test]
fn a_long_has_32_bits_before_202x() {
    let body = "put(kind(1l)); put(kind(1ul)); put(kind(1LU)); put(kind(0x1L)); put(kind(1ll));
        put((0x80000000u + zero) * 2ul == 0); put(0x100000003u == 3);";
    check(KIND, body, &[1, 2, 2, 2, 6, 1, 1]);
    check_with("-HV 202x", KIND, body, &[6, 7, 7, 6, 6, 0, 0]);
}

#[test]
fn what_follows_a_comma_is_a_place() {
    let declarations = "struct Count { int n; void add() { n++; } void operator()() { n += 10; } };
        struct Outer { Count counts[2]; };
        void set(out int x) { x = 7; }";
    let body = "Count a = { zero }, b = { zero + 100 }; Outer o = (Outer)0; int i = zero;
        (i++, a).add(); put(a.n); (i++, a)(); put(a.n); (a = b).add(); put(a.n);
        (i = 0, o).counts[i++].add(); (i++, (i--, o.counts[i--])).add();
        put(o.counts[0].n); put(o.counts[1].n); put(i);
        (i++, a).n = 3; put(a.n); set((i++, b).n); put(b.n);
        float whole; modf(4.5, (i++, whole)); put(whole); put(i);";
    check(declarations, body, &[1, 11, 100, 1, 1, 0, 3, 7, 4, 3]);
}

#[test]
fn a_float_index_is_unsigned() {
    let source =
        "StructuredBuffer<float> list; cbuffer C { float4 rows[4]; float4x4 m; float at; };
        float4 main() : SV_Target { return list[at] + rows[at] + m[at] + rows[0][at]; }";
    let text = hlsl_tests::disassemble(&hlsl_tests::compile(source, "-T ps_6_0").words);
    assert!(text.contains("OpConvertFToU") && !text.contains("OpConvertFToS"), "{text}");
}

#[test]
fn a_cast_copies_resources_one_by_one() {
    let declarations = "struct Pair { RWStructuredBuffer<int> list; float at; };
        struct Nested { Pair pair; int more; };
        struct Other { RWStructuredBuffer<int> lists[1]; int at; };
        struct Lone { RWStructuredBuffer<int> list; };";
    let body = "put(6); Nested n = { result, zero + 0.5, 1 }; Other o = (Other)n;
        put(o.lists[0][o.at] + 1); put(((Lone)result).list[1] + 1);
        RWStructuredBuffer<int> first = (RWStructuredBuffer<int>)o; put(first[2] + 1);";
    check(declarations, body, &[6, 7, 8, 9]);
    let source = "struct A { Texture2D t; }; struct B { Texture3D t; }; B f(A a) { return (B)a; }";
    let error = hlsl_tests::compile_error(source, "-T cs_6_0").to_string();
    assert!(error.contains("cannot cast `A` to `B`"), "{error}");
}
