//! Names and strings. The snapshots in hlsl-cli show how whole shaders read.

use hlsl_tests::*;

use crate::{WEB, web};

#[test]
fn resources_members_and_variables_keep_their_names() {
    let source = "struct Light { float3 color; float range; };
        cbuffer Scene { Light sun; float2x2 turn; }; StructuredBuffer<Light> lights;
        float4 main(float2 uv : TEXCOORD, uint count : COUNT) : SV_Target {
            float total = sun.range;
            for (uint i = 0; i < count; i++) total += lights[i].range;
            float2 turned = mul(turn, uv);
            return float4(turned, turned.x * total, 1);
        }";
    let text = web(source, "-T ps_6_0");
    for part in [
        "struct Light {",
        "var total = Scene.sun_range;",
        "for (var i = 0u; i < count; i++) {",
        "lights[i].range",
        "Scene.turn_1",
        "let turned = uv *",
    ] {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

#[test]
fn no_name_is_a_keyword_or_hides_what_wgsl_declares() {
    let source = "namespace a { struct loop { int let; int __x; int _; }; groupshared loop f32; }
        RWStructuredBuffer<a::loop> array; groupshared int a_f32, vec2f, r32uint, select;
        [numthreads(1, 1, 1)] void filter(uint u32 : SV_GroupIndex) {
            a::f32 = array[u32]; a_f32 = 1; vec2f = 2; r32uint = 3; select = 4;
            int bitcast = asint(u32) + a::f32.let, fn = u32 ? a_f32 : vec2f;
            array[1]._ = bitcast * bitcast + fn * fn + r32uint + select + a::f32.__x;
        }";
    let shader = compile(source, &format!("-T cs_6_0 -E filter {WEB}"));
    assert_eq!(shader.interface.entry_points[0].name, "filter_");
    let job = Job::new(&shader).buffer("array", &[5i32, 100, 0, 0, 0, 0]);
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<i32>("array")[5], 25 + 4 + 3 + 4 + 100);
}

#[test]
fn no_name_is_that_of_a_temporary_or_of_a_namesake() {
    let source = "RWStructuredBuffer<int> _1; groupshared int x_1;
        int twice(int v) { int x = v * v; return x + x; }
        [numthreads(1, 1, 1)] void main() {
            x_1 = 7;
            int _2 = twice(_1[0]) * twice(_1[0] + 1), x_2 = twice(_2);
            _1[1] = (_2 + 1) * (_2 + 1) + x_2 * x_2 / x_2 + x_1;
        }";
    let shader = compile(source, &format!("-T cs_6_0 {WEB}"));
    let job = Job::new(&shader).buffer("_1", &[1i32, 0]);
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<i32>("_1")[1], 17 * 17 + 512 + 7);
}

#[test]
fn an_entry_points_given_name_cannot_become_code() {
    let mut options = options(&format!("-T ps_6_0 {WEB}"));
    options.apply_args(&["-fspv-entrypoint-name=a(){} fn b"]).unwrap();
    let shader = compile_with("void main() {}", &options);
    assert_eq!(shader.interface.entry_points[0].name, "a_fn_b");
    assert_eq!(shader.wgsl.unwrap(), "@fragment\nfn a_fn_b() {}\n");
}

#[test]
fn a_format_cannot_end_its_string() {
    let source = r#"[numthreads(1, 1, 1)] void main(uint2 id : SV_GroupID) {
        printf("\"); evil(\\\n100%% %v2d %5.1f\n", id, id.x); }"#;
    let text = compile(source, &format!("-T cs_6_0 {WGSL}")).wgsl.unwrap();
    assert!(text.contains(r#"debugPrintf("'); evil(/ 100%% %d, %d %5.1f", "#), "{text}");
    let error = compile_error(&source.replace(", id.x", ""), &format!("-T cs_6_0 {WGSL}"));
    assert!(error.to_string().contains("does not fit its arguments"));
}

#[test]
fn the_directive_that_only_browsers_want_is_the_first_line() {
    let source = "half4 main(half x : X) : SV_Target { return WaveActiveSum(x); }";
    let flags = "-T ps_6_2 -enable-16bit-types";
    assert!(web(source, flags).starts_with("enable subgroups;\nenable f16;\n"));
    assert!(
        compile(source, &format!("{flags} {WGSL}")).wgsl.unwrap().starts_with("enable f16;\n\n")
    );
}

/// It is not run. naga copies the output from a variable, and lavapipe 26.2 aborts on any value but a
/// constant there: `emit_store_mesh_chan` casts its one bit to a `float`, which LLVM does not allow.
#[test]
fn a_primitive_can_be_culled() {
    let source = r#"
        struct Vertex { float4 place : SV_Position; };
        struct Primitive { bool culled : SV_CullPrimitive; };
        [outputtopology("triangle")] [numthreads(3, 1, 1)]
        void main(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[3],
                  out primitives Primitive faces[3]) {
            SetMeshOutputCounts(3, 3);
            corners[i].place = i;
            triangles[i] = uint3(0, 1, 2);
            faces[i].culled = i == 1;
        }"#;
    let text = compile(source, &format!("-T ms_6_5 {WGSL}")).wgsl.unwrap();
    assert!(text.contains("@builtin(cull_primitive) cull_primitive: bool"), "{text}");
    assert!(text.contains(".cull_primitive = local_invocation_index == 1u;"), "{text}");
}
