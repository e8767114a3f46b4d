//! What passes into, between and out of vertex and pixel shaders.

use hlsl_core::Stage::{Pixel, Vertex};
use hlsl_core::reflection::Capability;
use hlsl_core::reflection::StageVariable;
use hlsl_core::{Compiled, Entry, FileSystem, Source};
use hlsl_tests::{
    Draw, Frame, Job, WGSL, compile, compile_error, compile_stages, disassemble, options,
};

/// Covers the target.
const CORNER: &str =
    "float4 corner(uint id) { return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1); }";

fn pair(source: &str, flags: &str) -> Compiled {
    compile_stages(&format!("{CORNER}\n{source}"), &[(Vertex, "vs"), (Pixel, "ps")], flags)
}

fn draw(source: &str, flags: &str) -> Frame {
    Job::new(&pair(source, flags)).draw(&Draw::default())
}

fn locations(variables: &[StageVariable]) -> Vec<(&str, u32)> {
    variables.iter().map(|variable| (&*variable.semantic, variable.location)).collect()
}

#[test]
fn stages_link_by_semantic_in_any_order_and_narrower() {
    let source = "
        struct Out { float4 p : SV_Position; float3 a : Alpha; float2x2 m : TEXCOORD0; bool b : FLAG; int2 unused : N; };
        Out vs(uint id : SV_VertexID) { Out o = { corner(id), 1, 2, 3, 4, 5, 6, 7, true, 8, 9 }; return o; }
        float4 ps(bool b : flag0, float2 row : TEXCOORD1, nointerpolation float a : ALPHA) : SV_Target {
            return float4(b, row, a);
        }";
    for flags in ["", "--host wgpu", WGSL] {
        assert_eq!(draw(source, flags).pixel(3, 3), [1.0, 6.0, 7.0, 1.0]);
        let inputs = &pair(source, flags).interface.entry_points[1].inputs;
        assert_eq!(locations(inputs), [("flag0", 3), ("TEXCOORD1", 2), ("ALPHA", 0)]);
    }
}

#[test]
fn overlapping_semantics_link_as_they_are_declared() {
    let vertex = "
        struct V { float4 p : SV_Position; float a[2] : T2; float b : T3; float c : C; float d : C; };
        V vs(uint id : SV_VertexID) { V v = { corner(id), 1, 2, 3, 4, 5 }; return v; }";
    for (pixel, expected) in [
        ("ps(V v) : SV_Target { return float4(v.a[1], v.b, v.c, v.d); }", [2.0, 3.0, 4.0, 5.0]),
        ("ps(float b : T3) : SV_Target { return b; }", [3.0; 4]),
    ] {
        let frame = draw(&format!("{vertex} float4 {pixel}"), "");
        assert_eq!(frame.pixel(3, 3).map(f32::round), expected);
    }
}

#[test]
fn an_input_must_be_written_and_fit() {
    let error = |input: &str| {
        let source = format!(
            "float4 vs(out float2 uv : UV) : SV_Position {{ uv = 0; return 0; }}\n\
             float4 ps({input}) : SV_Target {{ return 0; }}"
        );
        let mut options = options("");
        options.entries = vec![Entry::new("ps", Some(Pixel)), Entry::new("vs", Some(Vertex))];
        let result = hlsl_core::compile(&Source::text("x.hlsl", source), &options, &FileSystem);
        let first = result.unwrap_err().diagnostics.pop().unwrap();
        assert_eq!(first.location.unwrap().line, 2);
        first.message
    };
    assert_eq!(error("float2 uv : UV1"), "no earlier stage writes the input `UV1`");
    assert_eq!(error("float3 uv : UV"), "`UV` is read as a `float3`, but written as a `float2`");
    assert_eq!(error("int uv : UV"), "`UV` is read as a `int`, but written as a `float2`");
    assert_eq!(error("float a : UV, float b : UV0"), "`UV0` is an output that another input reads");
    assert!(error("float c : SV_ClipDistance").starts_with("no earlier stage writes"));
}

#[test]
fn locations_follow_declarations_with_the_result_first() {
    let source = "
        struct Inner { float a; float3x3 b : IGNORED; };
        struct Base { double4 d : D; };
        struct In : Base { Inner inner : I2; uint id : SV_VertexID; float last[2] : A; };
        float main(In i, out float2 second : B, out float4 p : SV_Position) : C { second = 0; p = 0; return 0; }";
    let entry = compile(source, "-T vs_6_0").interface.entry_points.remove(0);
    assert_eq!(locations(&entry.inputs), [("D", 0), ("I2", 2), ("I3", 3), ("A", 6)]);
    assert_eq!(locations(&entry.outputs), [("C", 0), ("B", 1)]);
    let entry =
        compile(source, "-T vs_6_0 -fvk-stage-io-order=alpha").interface.entry_points.remove(0);
    assert_eq!(locations(&entry.inputs), [("D", 2), ("I2", 4), ("I3", 5), ("A", 0)]);
}

#[test]
fn a_location_on_a_struct_passes_over_built_ins() {
    let source = r#"
        struct Out { float4 p : SV_Position; float2x2 a : A; [[vk::builtin("PointSize")]] float s : S; float b : B; };
        [[vk::location(3)]] Out main() { return (Out)0; }"#;
    let entry = compile(source, "-T vs_6_0").interface.entry_points.remove(0);
    assert_eq!(locations(&entry.outputs), [("A", 3), ("B", 5)]);
}

#[test]
fn locations_and_components_of_inline_spirv_are_respected() {
    let source = "
        float4 main([[vk::ext_decorate(30, 0)]] float a : A, float b : B,
                    [[vk::location(1), vk::ext_decorate(31, 2)]] float2 c : C,
                    [[vk::location(1)]] float2 d : D) : SV_Target { return float4(c + a, d + b); }";
    let entry = compile(source, "-T ps_6_0").interface.entry_points.remove(0);
    assert_eq!(locations(&entry.inputs), [("A", 0), ("B", 2), ("C", 1), ("D", 1)]);
}

#[test]
fn packed_variables_share_locations() {
    let source = "
        struct Out { float4 p : SV_Position; float a : A; float2 b[2] : B; float2 c : C; float d[2] : D; };
        Out vs(uint id : SV_VertexID) { Out o = { corner(id), 1, 2, 3, 4, 5, 6, 7, 8, 9 }; return o; }
        float4 ps(float d : D1, float2 c : C, float2 b[2] : B) : SV_Target {
            return float4(d, c, b[1].y);
        }";
    let pixel = draw(source, "-pack-optimized").pixel(3, 3);
    assert_eq!(pixel.map(f32::round), [9.0, 6.0, 7.0, 5.0]);
    let outputs = &pair(source, "-pack-optimized").interface.entry_points[0].outputs;
    assert_eq!(locations(outputs), [("A", 0), ("B", 1), ("C", 0), ("D", 0)]);
}

#[test]
fn tessellation_factors_can_be_declared_one_by_one() {
    let source = r#"[domain("quad")] float4 main(float a : SV_TessFactor2, float b : SV_InsideTessFactor1)
                    : SV_Position { return a + b; }"#;
    let text = disassemble(&compile(source, "-T ds_6_0").words);
    assert!(text.contains("%TessLevelOuter %uint_2") && text.contains("%TessLevelInner %uint_1"));
}

#[test]
fn namespaces_tell_entry_points_apart() {
    let source = "namespace n { void main(float a : INNER) {} void other(float a : OTHER) {} }
                  void main(float a : OUTER) {}";
    for (entry, semantic) in [("main", "OUTER"), ("n::main", "INNER"), ("other", "OTHER")] {
        let interface = compile(source, &format!("-T vs_6_0 -E {entry}")).interface;
        assert_eq!(locations(&interface.entry_points[0].inputs), [(semantic, 0)]);
    }
}

#[test]
fn wgpu_gets_no_promise_about_depth() {
    let source = "float main() : SV_DepthLessEqual { return 0; }";
    let promises = |flags| disassemble(&compile(source, flags).words).contains("DepthLess");
    assert!(promises("-T ps_6_0") && !promises("-T ps_6_0 --host wgpu"));
}

#[test]
fn vertex_inputs_of_every_shape_arrive() {
    let source = "
        struct In { float2x2 m : M; bool b : B; int n[2] : N; };
        float4 vs(In i, uint id : SV_VertexID, out float4 v : V) : SV_Position {
            v = float4(i.m[0][1], i.m[1][0], i.b, i.n[1]);
            return corner(id);
        }
        float4 ps(nointerpolation float4 v : V) : SV_Target { return v; }";
    let [a, b, c, d] = [1f32, 2.0, 3.0, 4.0].map(f32::to_bits);
    for flags in ["", "--host wgpu", WGSL] {
        let frame =
            Job::new(&pair(source, flags)).draw(&Draw::vertices(&[[a, b, c, d, 8, 5, 6]; 3]));
        assert_eq!(frame.pixel(0, 0), [2.0, 3.0, 1.0, 6.0]);
    }
}

#[test]
fn sixteen_bit_variables_are_widened_for_wgpu() {
    let source = "
        float4 vs(uint id : SV_VertexID, out half2 h : H, out int16_t n : N) : SV_Position {
            h = half2(0.5, 2); n = -3;
            return corner(id);
        }
        half4 ps(nointerpolation half2 h : H, int16_t n : N) : SV_Target { return half4(h, n, 1); }";
    let shader = pair(source, "-enable-16bit-types --host wgpu");
    assert!(!shader.interface.capabilities.contains(&Capability::StorageInputOutput16));
    assert_eq!(Job::new(&shader).draw(&Draw::default()).pixel(0, 0), [0.5, 2.0, -3.0, 1.0]);
}

#[test]
fn each_position_in_an_array_of_structs_is_the_fragments() {
    let vertex = compile(
        &format!(
            "{CORNER} float4 main(uint id : SV_VertexID, out float f[2] : F) : SV_Position {{ f[0] = 5; f[1] = 6; return corner(id); }}"
        ),
        "-T vs_6_0 --host wgpu",
    );
    let pixel = compile(
        "struct S { nointerpolation float f; float4 p : SV_Position; };
         float4 main(S s[2]) : COLOR0 { return float4(s[0].p.x, s[1].p.y, s[0].f, s[1].f); }",
        "-T ps_6_0",
    );
    let frame = Job::new(&vertex).with(&pixel).draw(&Draw::default());
    assert_eq!(frame.pixel(2, 5), [2.5, 5.5, 5.0, 6.0]);
}

#[test]
fn flags_give_direct3ds_conventions() {
    let source = "
        float4 vs(uint id : SV_VertexID, uint instance : SV_InstanceID, out float3 v : V) : SV_Position {
            v = float3(corner(id % 3).y, id / 3, instance);
            return corner(id % 3) * 4;
        }
        float4 ps(float4 p : SV_Position, float3 v : V) : SV_Target { return float4(v, p.w); }";
    let top_left = |flags| {
        let draw = Draw { first_vertex: 6, first_instance: 5, ..Draw::default() };
        // Interpolation is not exact on every GPU.
        Job::new(&pair(source, flags))
            .draw(&draw)
            .pixel(0, 0)
            .map(|x| (x * 1024.0).round() / 1024.0)
    };
    assert_eq!(top_left(""), [-0.875, 2.0, 5.0, 0.25]);
    assert_eq!(top_left("--host wgpu"), [-0.875, 2.0, 5.0, 4.0]);
    let all = "-fvk-invert-y -fvk-use-dx-position-w -fvk-support-nonzero-base-instance \
               -fvk-support-nonzero-base-vertex";
    assert_eq!(top_left(all), [0.875, 0.0, 0.0, 4.0]);
}

#[test]
fn clip_distances_are_packed_by_index() {
    let source = "
        float4 vs(uint id : SV_VertexID, out float late : SV_ClipDistance1, out float2 early : SV_ClipDistance0) : SV_Position {
            early = float2(3, corner(id).x);
            late = 7;
            return corner(id);
        }
        float4 ps(float late : SV_ClipDistance1) : SV_Target { return late; }";
    let frame = draw(source, "");
    assert_eq!([frame.pixel(3, 0), frame.pixel(4, 0)], [[0.0; 4], [7.0; 4]]);
}

#[test]
fn a_pixel_shader_writes_targets_and_depth() {
    let source = "
        float4 vs(uint id : SV_VertexID) : SV_Position { return corner(id); }
        struct Out { uint2 second : SV_Target1; float depth : SV_DepthGreaterEqual; float4 first : SV_Target0; };
        Out ps(uint front : SV_IsFrontFace, uint coverage : SV_Coverage) {
            Out o = { front + 8, coverage, 0.5, 1, 2, 3, 4 };
            return o;
        }";
    let frame = draw(source, "");
    assert_eq!((frame.pixel(0, 0), frame.depth[0]), ([1.0, 2.0, 3.0, 4.0], 0.5));
    assert_eq!(frame.target::<u32>(1)[0][..2], [8, 1]);
}

#[test]
fn direct3d_9_semantics_draw() {
    let source = "
        float4 vs(uint id : SV_VertexID, uniform float scale, out float4 c : COLOR0) : POSITION { c = scale; return corner(id); }
        float4 ps(float4 c : COLOR0, float2 at : VPOS, float face : VFACE, out float depth : DEPTH) : COLOR {
            depth = 0.25;
            return float4(c.x, floor(at), face);
        }";
    let frame = Job::new(&pair(source, "")).buffer("$Params", &[3f32; 4]).draw(&Draw::default());
    assert_eq!((frame.pixel(1, 2), frame.depth[0]), ([3.0, 1.0, 2.0, -1.0], 0.25));
}

#[test]
fn rasterizer_ordered_views_see_primitives_in_order() {
    let source = "
        RasterizerOrderedStructuredBuffer<uint> digits;
        float4 vs(uint id : SV_VertexID, out uint digit : D) : SV_Position { digit = id / 3 + 1; return corner(id % 3); }
        float4 ps(float4 p : SV_Position, uint digit : D) : SV_Target {
            uint at = uint(p.y) * 8 + uint(p.x);
            digits[at] = digits[at] * 10 + digit;
            return 0;
        }";
    let shader = pair(source, "");
    assert!(shader.interface.capabilities.contains(&Capability::FragmentShaderPixelInterlockEXT));
    let job = Job::new(&shader).buffer("digits", &[0u32; 64]);
    let frame = job.draw(&Draw { count: 12, ..Draw::default() });
    assert_eq!(frame.resources.buffer::<u32>("digits"), [1234; 64]);
}

#[test]
fn reading_one_attribute_by_vertex_makes_every_uninterpolated_one_an_array() {
    let source = "float main(nointerpolation float a : A, nointerpolation float b : B, float c : C, uint d : D) : SV_Target {
        return GetAttributeAtVertex(a, 2) + b + c + d;
    }";
    let text = disassemble(&compile(source, "-T ps_6_1").words);
    let is_per_vertex = |name| text.contains(&format!("%in_var_{name} PerVertexKHR"));
    assert_eq!(["A", "B", "C", "D"].map(is_per_vertex), [true, true, false, false]);
}

#[test]
fn leniencies_warn_without_failing_under_wx() {
    for (flags, source, warning) in [
        ("-T ps_6_0", "float4 main(float4 c) : SV_Target { return c; }", "`c` has no semantic"),
        ("-T ps_6_0", "float4 main() : SV_Position { return 0; }", "no output of a pixel shader"),
        ("-T vs_6_0", "void main(uint i : SV_VertexIndex) {}", "no system value here"),
        ("-T cs_6_0", "void main() {}", "there is no `[numthreads]`"),
        ("-T vs_6_0", "float main(float a : A, float b : a0) : B { return a + b; }", "used twice"),
    ] {
        let warnings = compile(source, &format!("{flags} -WX")).warnings;
        assert!(warnings.iter().any(|it| it.message.contains(warning)), "{source}: {warnings:?}");
    }
}

#[test]
fn wrong_interfaces_are_refused() {
    for (flags, source, message) in [
        (
            "-T as_6_5",
            "[numthreads(1, 1, 1)] void main(uint i : SV_VertexID) {}",
            "cannot be an input",
        ),
        (
            "-T ps_6_0",
            "float main(out float b : SV_Target0) : SV_Target { b = 0; return 0; }",
            "location 0 is used twice",
        ),
        (
            "-T vs_6_0",
            "void main([[vk::location(1)]] float2x2 a : A, [[vk::location(2)]] float b : B) {}",
            "location 2 is used twice",
        ),
        ("-T vs_6_0", "void main(float a[100000] : A) {}", "limit of 4096"),
        ("-T vs_6_0", "void main([[vk::location(4095)]] float2x2 a : A) {}", "limit of 4096"),
        ("-T vs_6_0", "[[vk::index(1)]] float main() : A { return 0; }", "`vk::index` is only"),
        ("-T vs_6_0 -pack-optimized", "void main(float a : A, float b : B) {}", "would pack `B`"),
        ("-T ps_6_0", "void main(float a : SV_InnerCoverage) {}", "not `float`"),
        (
            "-T ps_6_1",
            "void main(float3 a : SV_Barycentrics0, sample float3 b : SV_Barycentrics1) {}",
            "exactly one must be `noperspective`",
        ),
        (
            "-T ps_6_0",
            "[[vk::depth_unchanged]] float main() : SV_DepthLessEqual { return 0; }",
            "`DepthLess` contradicts `DepthUnchanged`",
        ),
        ("-T ds_6_0", "void main(float a[2] : SV_TessFactor3) {}", "past the last factor"),
        (
            "-T cs_6_0",
            "RWBuffer<uint> b; [numthreads(1, 1, 1)] void main(uint i : I) { b[0] = i; }",
            "nothing provides the input `I`",
        ),
        (
            "-T ps_6_1",
            "float main(float a : A) : SV_Target { return GetAttributeAtVertex(a, 1); }",
            "needs a `nointerpolation` input",
        ),
        (
            "-T ps_6_0",
            "groupshared float a; float main() : SV_Target { return a; }",
            "have `groupshared` memory",
        ),
        ("-T vs_6_0", "int2 main() : SV_ClipDistance { return 0; }", "cannot be a `int2`"),
        (
            "-T vs_6_0",
            r#"struct S { int a : A; }; void main([[vk::builtin("DrawIndex")]] S s) {}"#,
            "belongs on a member",
        ),
        ("-T vs_6_0 -E a::main", "void main() {}", "`a::main` is not defined"),
        ("-T vs_6_0", "namespace a { void main() {} } namespace b { void main() {} }", "ambiguous"),
        ("-T gs_6_0", "void main(point float a[1] : A) {}", "maxvertexcount"),
        ("-T gs_6_0", "[maxvertexcount(1)] void main(line float a[1] : A) {}", "2 vertices, not 1"),
        ("-T vs_6_0 --host wgpu", "void main(out float3 c[3] : SV_ClipDistance) {}", "at most 8"),
        (
            "-T ps_6_0 --host wgpu",
            "[[vk::index(1)]] float4 main() : SV_Target { return 0; }",
            "exactly two sources",
        ),
        ("-T ms_6_5", "[numthreads(1, 1, 1)] void main() {}", "outputtopology"),
        ("-T vs_6_0 -E vs", "float main() : A { return 0; }", "`vs` is not defined"),
        (
            "-T gs_6_0 --host wgpu",
            "[maxvertexcount(1)] void main(point float a[1] : A) {}",
            "wgpu cannot run",
        ),
        (
            "-T ps_6_0 --host wgpu",
            "float main(uint c : SV_Coverage) : SV_Target { return c; }",
            "does not support `SV_Coverage`; use `output = wgsl`",
        ),
    ] {
        let error = compile_error(source, flags).to_string();
        assert!(error.contains(message), "{source}\n{error}");
    }
}
