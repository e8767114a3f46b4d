//! Conversions, swizzles and places, by the values that they compute.

use hlsl_tests::check_body;

/// Checks what is folded, and what is computed at run time.
#[track_caller]
fn check(declarations: &str, body: &str, expected: &[f32]) {
    let declarations = format!("void put2(float2 v) {{ put(v.x); put(v.y); }} {declarations}");
    for flags in ["-D KNOWN_ZERO", ""] {
        check_body(flags, &declarations, body, expected);
    }
}

#[test]
fn a_matrix_is_cut_to_its_top_left_corner() {
    let body = "float3x3 m = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9) + zero;
        put2(((float2x2)m)[1]); put2((float2)(float2x1)m); put2((float2)(float1x2)m); put((float)m);
        put2(((float4)(float2x2)m).zw);";
    check("", body, &[4., 5., 1., 4., 1., 2., 1., 4., 5.]);
}

#[test]
fn matrices_of_one_row_or_column_index_like_any_other() {
    let body = "float3x1 column = float3x1(1, 2, 3); float1x3 row = float1x3(4, 5, 6); float1x1 one = 7;
        column[zero + 1] = 20; row[0][zero + 2] = 60; one[zero][zero] += 1; column._m20 = 30;
        put(column[1][0]); put(column[2].x); put2(row[zero].yz); put(one._11); put(mul(row, column)[0][0]);";
    check("", body, &[20., 30., 5., 60., 8., 1904.]);
}

#[test]
fn a_flat_cast_converts_each_element() {
    let types = "struct A { int i; float2 v; bool b; }; struct B { float f[2]; uint u; };";
    let body = "A a = { -3 + zero, 1.5, 2.5, 9 }; B b = (B)a; put(b.f[0]); put(b.f[1]); put(b.u);
        float4 all = (float4)a; put(all.w); a = (A)(2.75 + zero); put(a.i); put(a.v.y); put(a.b);";
    check(types, body, &[-3., 1.5, 2., 1., 2., 2.75, 1.]);
}

#[test]
fn a_cast_to_a_base_class_is_a_place() {
    let types =
        "struct Base { float x; void add() { x += 1; } }; struct Derived : Base { float y; };
        void twice(inout Base base) { base.x *= 2; }";
    let body = "Derived d = { 1 + zero, 5 }; d.add(); twice(d); put(d.x); Base b = { 9 }; (Base)d = b; put(d.x); put(d.y);";
    check(types, body, &[4., 9., 5.]);
}

#[test]
fn overlapping_swizzles_read_before_they_write() {
    let body = "float3 v = float3(1, 2, 3) + zero; v.xy = v.yx; put2(v.xy); v.zxy.yx += v.zx; put2(v.xz);
        float2x2 m = float2x2(1, 2, 3, 4) + zero; m._12_21 = m._21_12; put2(m[0]); v.zy[zero] = 7; put(v.z);";
    check("", body, &[2., 1., 5., 5., 1., 3., 7.]);
}

#[test]
fn an_assignment_yields_what_was_stored() {
    let types = "struct Bits { int small : 3; uint rest : 5; };";
    let body = "Bits b = (Bits)0; int i; put(b.small = 5 + zero); put(i = 2.5 + zero); put(b.rest--); put(b.rest); put(b.small);";
    check(types, body, &[-3., 2., 0., 31., -3.]);
}

#[test]
fn a_compound_assignment_computes_in_the_wider_type() {
    let body = "int i = 5 + zero; i *= 1.5; put(i); uint u = 8 + zero; u /= -2.0 * -1; put(u);
        bool b = true; b += 1 + zero; put(b); float2 v = 1; v += int2(1, 2); put2(v);";
    check("", body, &[7., 4., 1., 2., 3.]);
}

#[test]
fn signed_and_unsigned_meet_as_unsigned() {
    let body = "int i = zero - 1; uint u = 1 + zero; put(i < u); put(i / 2); put((i + u - 2) >> 30); put(i >> u);
        put(float(uint(i))); put(int(-2.9 + zero)); put(-true + zero);";
    check("", body, &[0., 0., 3., -1., 4294967296., -2., -1.]);
}

#[test]
fn a_method_sees_the_memory_that_it_is_called_on() {
    let types = "struct Counter { uint n; void bump() { InterlockedAdd(n, 2); } };
        groupshared Counter counters[2];
        struct Pair { float v[2]; void set(int i) { v[i] = 4; } };
        static Pair pairs[2];";
    let body = "counters[zero].n = 1; counters[zero].bump(); put(counters[0].n);
        pairs[zero + 1].set(zero); put(pairs[1].v[0]); put(pairs[0].v[0]);";
    check(types, body, &[3., 4., 0.]);
}

#[test]
fn an_element_of_a_buffer_is_copied_if_the_callee_can_see_it() {
    let callee = "void change(inout float x) { x = 6; result[1] = result[0]; result[0] = 9; }";
    check(callee, "result[0] = 4 + zero; change(result[0]);", &[6., 4.]);
}

#[test]
fn arguments_are_evaluated_once_and_in_order() {
    let functions = "float digits(float a, float b, float c) { return 100 * a + 10 * b + c; }
        static int n; int next() { return ++n; } struct S { int a, b; };";
    let body = "int i = 1 + zero; put(digits(i, i++, ++i)); float2 v = next(); put2(v);
        S s = (S)next(); put(s.b); float4 w = { next().xx, v }; put(w.y); put(n);";
    check(functions, body, &[113., 1., 1., 2., 3., 3.]);
}
