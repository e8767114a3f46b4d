//! Buffers whose layouts SPIR-V or wgpu cannot declare as they are, by the bytes that shaders touch.

use hlsl_tests::{Job, WGSL, compile, compile_error};

/// `source` holds 0, 1, 2, …, so each value that `body` writes to `result` is a word's index.
#[track_caller]
fn check(declarations: &str, body: &str, layout: &str, expected: &[f32]) {
    let shader = format!(
        "{declarations} RWStructuredBuffer<float> result;
         [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {{ {body} }}"
    );
    let words: Vec<f32> = (0..64).map(|word| word as f32).collect();
    for host in ["", "--host wgpu", WGSL] {
        let compiled = compile(&shader, &format!("-T cs_6_0 {layout} {host}"));
        let job = Job::new(&compiled)
            .buffer("source", &words)
            .buffer("result", &vec![0f32; expected.len()]);
        assert_eq!(job.dispatch([1, 1, 1]).buffer::<f32>("result"), expected, "{host}");
    }
}

#[test]
fn direct3d_fills_the_last_register_of_a_matrix_or_array() {
    let buffer = "cbuffer source { row_major float2x3 m; float after_matrix; float a[2]; float2 after_array; };";
    let body = "result[0] = m[zero + 1][2]; result[1] = after_matrix; result[2] = a[zero + 1]; result[3] = after_array.y;";
    check(buffer, body, "-fvk-use-dx-layout", &[6., 7., 12., 14.]);
}

#[test]
fn direct3d_gives_each_stored_row_or_column_a_register() {
    let buffer = "cbuffer source { row_major float3x1 column; float1x2 row; };";
    check(
        buffer,
        "result[0] = column[zero + 2][0]; result[1] = row[0].y;",
        "-fvk-use-dx-layout",
        &[8., 16.],
    );
}

#[test]
fn a_vector_may_straddle_16_bytes_through_its_struct() {
    let buffer =
        "struct A { float a; float2 b; }; struct B { float2 p; A a; }; StructuredBuffer<B> source;";
    check(
        buffer,
        "B b = source[zero + 1]; result[0] = b.a.b.x; result[1] = source[0].a.b[zero + 1];",
        "",
        &[9., 4.],
    );
}

#[test]
fn behind_an_address_it_may_not() {
    let source = "struct A { float a; float2 b; }; struct B { float2 p; A a; };
        cbuffer Root { vk::BufferPointer<B> first; };
        [numthreads(1, 1, 1)] void main() { first.Get().a.b = 1; }";
    let error = hlsl_tests::compile_error(source, "-T cs_6_0").to_string();
    assert!(error.contains("a vector in `B` crosses 16 bytes"), "{error}");
    for layout in ["-fvk-use-gl-layout", "-fvk-use-scalar-layout"] {
        hlsl_tests::compile(source, &format!("-T cs_6_0 {layout}"));
    }
}

#[test]
fn an_integer_matrix_is_stored_by_columns() {
    let buffer = "StructuredBuffer<uint2x3> source;";
    let body = "result[0] = asfloat(source[0][zero + 1][2]); result[1] = asfloat(source[1][0].y);";
    check(buffer, body, "", &[5., 8.]);
}

#[test]
fn empty_structs_take_no_bytes() {
    let buffer =
        "struct E {}; struct S { E e; E several[2]; float x; }; StructuredBuffer<S> source;";
    check(buffer, "S s = source[zero + 3]; result[0] = s.x;", "", &[3.]);
}

#[test]
fn overlapping_members_are_refused_at_the_later_one() {
    let source = "cbuffer C { float2x2 m : packoffset(c2);\n float f : packoffset(c3.y); };\nfloat4 main() : SV_Target { return f; }";
    let error = &compile_error(source, "-T ps_6_0").diagnostics[0];
    assert!(error.message.contains("overlap"), "{error}");
    assert_eq!(error.location.as_ref().unwrap().line, 2);
}
