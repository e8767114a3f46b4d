//! A refusal blames only the one that cannot.

use hlsl_tests::*;

use crate::WEB;

fn pixel_shader(declarations: &str, value: &str) -> String {
    format!("{declarations}\nfloat4 main(float2 uv : UV) : SV_Target {{ return {value}; }}")
}

fn refusal(source: &str, flags: &str) -> String {
    compile_error(source, &format!("-T ps_6_5 -enable-16bit-types {flags}")).to_string()
}

#[test]
fn what_only_the_reader_of_spirv_lacks_names_the_other_output() {
    for (declarations, value) in [
        ("Texture2D t[4];", "t[uv.x][uv]"),
        ("StructuredBuffer<float> b[2];", "b[uv.x][0]"),
        ("RWTexture2D<uint> t; int f() { InterlockedOr(t[int2(0, 0)], 1); return 0; }", "f()"),
        (
            "Texture2DArray t; int f() { uint3 n; t.GetDimensions(n.x, n.y, n.z); return n.z; }",
            "f()",
        ),
        ("int f(float2 v) { printf(\"%v2f\", v); return 0; }", "f(uv)"),
    ] {
        let source = pixel_shader(declarations, value);
        let error = refusal(&source, "--host wgpu");
        assert!(error.contains("reader of SPIR-V") && error.contains("`output = wgsl`"), "{error}");
        compile(&source, &format!("-T ps_6_5 {WGSL}"));
    }
}

#[test]
fn what_only_a_browser_lacks_blames_webgpu() {
    for (declarations, value, what) in [
        ("Texture2D t[4];", "t[uv.x][uv]", "arrays of textures"),
        ("", "uint64_t(uv.x) * 3", "64-bit integers"),
        ("", "int16_t(uv.x) * int16_t(uv.y)", "16-bit integers"),
        ("", "double(uv.x) * uv.y", "`double`"),
        ("RWTexture2D<float2> t; int f() { t[int2(0, 0)] += 1; return 0; }", "f()", "`rg32f`"),
    ] {
        let source = pixel_shader(declarations, value);
        let error = refusal(&source, WEB);
        assert!(error.contains("WebGPU") && error.contains(what), "{error}");
        assert!(error.contains("test.hlsl:") && !error.contains("wgpu"), "{error}");
        compile(&source, &format!("-T ps_6_5 -enable-16bit-types {WGSL}"));
    }
}

#[test]
fn what_no_output_has_names_none() {
    for (declarations, value, what) in [
        ("Texture2D t; SamplerState s;", "t.CalculateLevelOfDetail(s, uv)", "LevelOfDetail"),
        ("Buffer<unorm float4> b;", "b[0]", "converts no formats"),
        ("[[vk::image_format(\"r16f\")]] RWBuffer<float> b;", "b[0]", "converts no formats"),
        ("struct S { float x; }; ConstantBuffer<S> c[2];", "c[1].x", "arrays of constant buffers"),
        (
            "RWTexture2D<int> t; int f() { int n; InterlockedOr(t[int2(0, 0)], 1, n); return n; }",
            "f()",
            "result is used",
        ),
    ] {
        for (flags, host) in [("--host wgpu", "wgpu "), (WGSL, "wgpu "), (WEB, "WebGPU ")] {
            let error = refusal(&pixel_shader(declarations, value), flags);
            assert!(error.contains(host) && error.contains(what), "{error}");
            assert!(!error.contains("output = wgsl"), "{error}");
        }
    }
}

#[test]
fn an_array_with_a_size_can_be_flattened_instead() {
    const FLATTEN: &str = "-fspv-flatten-resource-arrays";
    for (declaration, value) in [
        ("Texture2D t[N];", "t[uv.x][uv]"),
        ("StructuredBuffer<float> b[N];", "b[uv.x][0]"),
        ("struct S { float x; }; ConstantBuffer<S> c[N];", "c[uv.x].x"),
    ] {
        let source = pixel_shader(declaration, value);
        assert!(refusal(&source, &format!("{WEB} -DN=2")).contains(FLATTEN));
        assert!(!refusal(&source, &format!("{WEB} -DN=")).contains(FLATTEN));
        let flat = compile(&source, &format!("-T ps_6_0 {WEB} -DN=2 {FLATTEN}"));
        assert_eq!(flat.interface.resources.len(), 2);
    }
}

#[test]
fn a_browser_lets_a_vertex_shader_neither_write_nor_use_waves() {
    for (value, what) in [("b[0]", "writable resource `b`"), ("WaveActiveSum(1.0)", "wave")] {
        let source =
            format!("RWBuffer<float> b; float4 main() : SV_Position {{ return {value}; }}");
        let error = compile_error(&source, &format!("-T vs_6_0 {WEB}")).to_string();
        assert!(error.contains("WebGPU") && error.contains(what), "{error}");
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let nest = |depth: usize| {
        let open: String = (0..depth).map(|n| format!("if (b[{n}]) {{ b[0]++;")).collect();
        format!("RWBuffer<int> b; void main() {{ {open} {} }}", "}".repeat(depth))
    };
    compile(&nest(40), &format!("-T ps_6_0 {WEB}"));
    assert!(refusal(&nest(70), WEB).contains("nest deeper than 127"));
}
