//! The sets and bindings that a host sees.

use hlsl_core::reflection::{Interface, ResourceKind};
use hlsl_core::{FileSystem, Source, Stage};
use hlsl_tests::{Job, compile, compile_error, compile_stages, compile_with, disassemble, options};

/// `name set.binding`, with `+counter`.
fn listing(interface: &Interface) -> String {
    let entries = interface.resources.iter().map(|it| {
        let counter = it.counter_binding.map_or(String::new(), |binding| format!("+{binding}"));
        format!("{} {}.{}{counter}", it.name, it.set, it.binding)
    });
    entries.collect::<Vec<_>>().join(", ")
}

fn shader(declarations: &str, body: &str) -> String {
    format!("{declarations}\n[numthreads(1, 1, 1)] void main() {{ {body} }}")
}

/// Of every declaration, used or not.
fn bindings(declarations: &str, body: &str, flags: &str) -> String {
    let flags = format!("-T cs_6_6 -fspv-preserve-bindings {flags}");
    listing(&compile(&shader(declarations, body), &flags).interface)
}

#[test]
fn attributes_come_before_registers_and_the_rest_fill_gaps() {
    let source = "Texture2D a; float loose; Texture2D b : register(t0); SamplerState c : register(s2, space1);
                  [[vk::binding(2)]] Texture2D d : register(t7, space3); Texture2D e : register(space1);";
    assert_eq!(bindings(source, "", ""), "a 0.1, $Globals 0.3, b 0.0, c 1.2, d 0.2, e 1.0");
    assert_eq!(
        bindings(source, "", "-fvk-t-shift 10 all -fvk-s-shift 20 1 -fvk-bind-globals 4 5"),
        "a 0.0, $Globals 5.4, b 0.10, c 1.22, d 0.2, e 1.0"
    );
    assert_eq!(
        bindings(source, "", "-fvk-t-shift 10 0 -fvk-auto-shift-bindings"),
        "a 0.11, $Globals 0.0, b 0.10, c 1.2, d 0.2, e 1.0"
    );
}

#[test]
fn unused_resources_keep_their_numbers_but_are_not_declared() {
    let source = shader("Texture2D unused; RWByteAddressBuffer used;", "used.Store(0, 1);");
    assert_eq!(listing(&compile(&source, "-T cs_6_0").interface), "used 0.1");
}

#[test]
fn resources_in_a_cbuffer_come_before_it() {
    let source = "cbuffer Mixed { float x; Texture2D a; SamplerState b; };
                  cbuffer NoData : register(b1) { SamplerState c; };";
    assert_eq!(bindings(source, "", ""), "Mixed 0.2, a 0.0, b 0.1, c 0.3");
}

#[test]
fn counters_follow_append_buffers_and_otherwise_come_last() {
    let source = "RWStructuredBuffer<int> a, b, plain; AppendStructuredBuffer<int> c;
                  [[vk::counter_binding(9)]] ConsumeStructuredBuffer<int> d;";
    assert_eq!(
        bindings(source, "b.IncrementCounter(); a.DecrementCounter();", ""),
        "a 0.0+7, b 0.1+6, plain 0.2, c 0.3+4, d 0.5+9"
    );
}

#[test]
fn copying_a_buffer_sets_a_binding_aside_for_its_counter() {
    let source = shader(
        "RWStructuredBuffer<int> copied, counted; void clear(RWStructuredBuffer<int> b) { b[0] = 0; }",
        "clear(copied); counted.IncrementCounter();",
    );
    assert_eq!(listing(&compile(&source, "-T cs_6_0").interface), "copied 0.0, counted 0.1+3");
}

#[test]
fn structs_and_flattened_arrays_take_a_binding_for_each_part() {
    let array = "Texture2D t[2]; SamplerState s;";
    assert_eq!(bindings(array, "", ""), "t 0.0, s 0.1");
    assert_eq!(bindings(array, "", "-fspv-flatten-resource-arrays"), "t[0] 0.0, t[1] 0.1, s 0.2");
    let pairs = "struct Pair { Texture2D t[2]; SamplerState s; }; Pair p[2]; SamplerState last;";
    assert_eq!(bindings(pairs, "", ""), "p[0].t 0.0, p[0].s 0.2, p[1].t 0.3, p[1].s 0.5, last 0.6");
}

#[test]
fn a_struct_of_resources_reaches_the_right_buffers() {
    let source = shader(
        "struct Pair { StructuredBuffer<int> from; RWStructuredBuffer<int> to; }; Pair pairs[2];
         void copy(Pair p) { p.to[0] = p.from[0]; }",
        "copy(pairs[1]);",
    );
    let compiled = compile(&source, "-T cs_6_0");
    let job = Job::new(&compiled).buffer("pairs[1].from", &[7]).buffer("pairs[1].to", &[0]);
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<i32>("pairs[1].to"), [7]);
}

#[test]
fn heaps_take_the_first_free_bindings() {
    let body = "Texture2D t = ResourceDescriptorHeap[0]; SamplerState s = SamplerDescriptorHeap[1];
                RWStructuredBuffer<float4> b = ResourceDescriptorHeap[2];
                b[b.IncrementCounter()] = t.SampleLevel(s, 0, 0);";
    assert_eq!(
        bindings("Texture2D own : register(t1);", body, ""),
        "own 0.1, ResourceDescriptorHeap 0.0, SamplerDescriptorHeap 0.2, ResourceDescriptorHeap 0.0+3"
    );
}

#[test]
fn a_coherent_local_makes_its_heap_coherent() {
    let body = "globallycoherent RWByteAddressBuffer b = ResourceDescriptorHeap[0]; b.Store(0, 1);";
    let text = disassemble(&compile(&shader("", body), "-T cs_6_6").words);
    assert!(text.contains("%ResourceDescriptorHeap Coherent"), "{text}");
}

const COLLIDING: &str = "
    cbuffer Params : register(b0) { float2 uv; };
    Texture2D image : register(t1); SamplerState filter : register(s1);
    AppendStructuredBuffer<float4> results : register(u0);
    RWByteAddressBuffer other : register(u7, space1);
    [numthreads(1, 1, 1)] void main() { results.Append(image.SampleLevel(filter, uv, 0)); other.Store(0, 0); }";

#[test]
fn a_collision_warns_or_fails_but_a_texture_may_share_with_a_sampler() {
    let message = "`Params` and `results` are both at set 0, binding 0";
    let warnings = compile(COLLIDING, "-T cs_6_0").warnings;
    assert_eq!(warnings.iter().map(|it| &it.message).collect::<Vec<_>>(), [message]);
    let mut strict = options("-T cs_6_0");
    strict.deny_binding_collisions = true;
    let result = hlsl_core::compile(&Source::text("x.hlsl", COLLIDING), &strict, &FileSystem);
    assert_eq!(result.unwrap_err().diagnostics[0].message, message);
}

#[test]
fn wgpu_renumbers_colliding_sets_and_auto_renumbers_all() {
    let dense = "Params 0.0, image 0.1, filter 0.2, results 0.3+4";
    let for_wgpu = compile(COLLIDING, "-T cs_6_0 --host wgpu");
    assert_eq!(listing(&for_wgpu.interface), format!("{dense}, other 1.7"));
    let mut auto = options("-T cs_6_0");
    auto.auto_bindings = true;
    assert_eq!(listing(&compile_with(COLLIDING, &auto).interface), format!("{dense}, other 1.0"));
}

#[test]
fn stages_compiled_together_share_resources_and_structs() {
    let source = "
        struct Light { float4 color; };
        ConstantBuffer<Light> both; StructuredBuffer<Light> early; StructuredBuffer<Light> late;
        float4 vs() : SV_Position { return both.color + early[0].color; }
        float4 ps() : SV_Target { return both.color + late[0].color; }";
    let entries = [(Stage::Pixel, "ps"), (Stage::Vertex, "vs")];
    let interface = compile_stages(source, &entries, "").interface;
    assert_eq!(listing(&interface), "both 0.0, early 0.1, late 0.2");
    let stages: Vec<_> = interface.resources.iter().map(|it| &it.stages[..]).collect();
    assert_eq!(stages, [&[Stage::Vertex, Stage::Pixel][..], &[Stage::Vertex], &[Stage::Pixel]]);
    assert_eq!(interface.structs.len(), 1);
}

#[test]
fn namesakes_of_different_types_collide() {
    let source = "
        #if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX
        cbuffer Params : register(b0) { float4 value; };
        #else
        cbuffer Params : register(b0) { float value; };
        #endif
        float4 vs() : SV_Position { return value; }
        float4 ps() : SV_Target { return value; }";
    let entries = [(Stage::Vertex, "vs"), (Stage::Pixel, "ps")];
    let warnings = compile_stages(source, &entries, "").warnings;
    assert_eq!(warnings[0].message, "`Params` and `Params` are both at set 0, binding 0");
    let for_wgpu = compile_stages(source, &entries, "--host wgpu");
    assert_eq!(listing(&for_wgpu.interface), "Params 0.0, Params 0.1");
}

#[test]
fn storage_formats_are_guessed_or_given() {
    let source = shader(
        r#"RWTexture2D<float4> a; RWTexture2D<uint> b; RWTexture2D<float3> c; RWTexture2D<float4> d;
           [[vk::image_format("rg16f")]] RWTexture2D<float2> e;"#,
        "",
    );
    let mut options = options("-T cs_6_0 -fspv-preserve-bindings");
    options.image_formats = vec![("d".into(), "r11g11b10f".into())];
    let resources = compile_with(&source, &options).interface.resources;
    let formats = resources.iter().map(|resource| match &resource.kind {
        ResourceKind::Image(image) => image.format,
        _ => unreachable!(),
    });
    use hlsl_core::reflection::ImageFormat::*;
    let expected = [Some(Rgba32f), Some(R32ui), None, Some(R11fG11fB10f), Some(Rg16f)];
    assert_eq!(formats.collect::<Vec<_>>(), expected);
}

#[test]
fn a_mapped_register_overrules_a_binding_attribute() {
    let source = "[[vk::binding(9, 4)]] Texture2D t : register(t1, space2);";
    assert_eq!(bindings(source, "", "-fvk-bind-register t1 2 5 6"), "t 6.5");
}

#[test]
fn counters_of_a_heap_can_be_in_another_set() {
    let body = "AppendStructuredBuffer<int> list = ResourceDescriptorHeap[1]; list.Append(1);";
    assert_eq!(
        bindings("", body, "-fvk-bind-counter-heap 2 5"),
        "ResourceDescriptorHeap 0.0, ResourceDescriptorHeap@count 5.2"
    );
}

#[test]
fn bindless_arrays_share_a_binding_only_with_each_other() {
    let warnings = |register: &str| {
        let declarations = format!(
            "[[vk::binding(0)]] Buffer<int> a[]; [[vk::binding(0)]] Texture1D<int> b[];
             RWBuffer<int> result : register({register});"
        );
        compile(&shader(&declarations, "result[0] = a[0][0] + b[1][0];"), "-T cs_6_0").warnings
    };
    assert!(warnings("u1").is_empty());
    assert_eq!(warnings("u0")[0].message, "`b` and `result` are both at set 0, binding 0");
}

#[test]
fn a_combined_texture_can_take_another_sampler() {
    let declarations = "RWBuffer<float4> result : register(u3); SamplerState other : register(s2);
        [[vk::combinedImageSampler]] Texture2D t : register(t1);
        [[vk::combinedImageSampler]] SamplerState own : register(s1);";
    let used = |sampler: &str| {
        let body = format!("result[0] = t.SampleLevel({sampler}, 0, 0);");
        listing(&compile(&shader(declarations, &body), "-T cs_6_0").interface)
    };
    assert_eq!(used("own"), "result 0.3, t 0.1");
    assert_eq!(used("other"), "result 0.3, other 0.2, t 0.1");
}

#[test]
fn reflection_decorations_name_types_and_counters() {
    let source = shader(
        "AppendStructuredBuffer<uint2> list; Texture2DMS<float4, 4> t; cbuffer C { uint x; }",
        "list.Append(x + t.Load(0, 0).x);",
    );
    let text = disassemble(&compile(&source, "-T cs_6_0 -fspv-reflect").words);
    for wanted in [
        r#"%list UserTypeGOOGLE "appendstructuredbuffer:<uint2>""#,
        r#"%t UserTypeGOOGLE "texture2dms:<float4,4>""#,
        r#"%C UserTypeGOOGLE "cbuffer""#,
        "%list CounterBuffer %list_count",
    ] {
        assert!(text.contains(wanted), "{wanted}\n{text}");
    }
}

#[test]
fn rasterizer_ordered_views_are_coherent() {
    let source =
        "RasterizerOrderedBuffer<uint> a; globallycoherent RasterizerOrderedBuffer<uint> b;
                  void main() { a[0] += b[0]; }";
    assert_eq!(disassemble(&compile(source, "-T ps_6_0").words).matches("Coherent").count(), 2);
}

#[test]
fn what_cannot_be_bound_is_refused() {
    let blocks = "struct S { int x; }; [[vk::push_constant]] S a; [[vk::push_constant]] S b;";
    for (declarations, value, flags, message) in [
        (blocks, "a.x + b.x", "", "only one push constant block"),
        ("struct S { Buffer<int> b; int x; }; S s;", "s.x", "", "both resources and data"),
        ("struct S { Buffer<int> b[]; }; S s[100000000];", "1", "", "limit of 65536"),
        (
            r#"[[vk::image_format("r32f")]] RWBuffer<int> b;"#,
            "b[0]",
            "",
            "cannot hold `int` texels",
        ),
        ("Buffer<unorm float> b;", "b[0]", "--host wgpu", "wgpu converts no formats"),
        (
            "StructuredBuffer<int> b[2];",
            "b[0][0]",
            "--host wgpu",
            "does not support arrays of buffers; use `output = wgsl`",
        ),
        (r#"[[vk::image_format("r32ui")]] RWBuffer<int> b;"#, "b[0]", "", "cannot hold `int`"),
        (
            r#"[[vk::image_format("r8i")]] RWBuffer<int> b;"#,
            "0; InterlockedOr(b[0], 1)",
            "",
            "another image format",
        ),
        ("[[vk::input_attachment_index(0)]] Texture2D t;", "1", "", "only a `SubpassInput`"),
        ("[[vk::combinedImageSampler]] Buffer<int> b;", "1", "", "can be combined"),
        ("[[vk::shader_record_ext]] cbuffer R { int x; }", "x", "", "only a ray-tracing shader"),
        ("[[vk::constant_id(65536)]] const int x = 1;", "x", "--host wgpu", "no id above 65535"),
        ("", "1", "-fvk-bind-register u1 0 0 0", "needs a `register` on `result`"),
    ] {
        let declarations = format!("{declarations} RWStructuredBuffer<int> result;");
        let source = shader(&declarations, &format!("result[0] = {value};"));
        let error = compile_error(&source, &format!("-T cs_6_0 {flags}")).to_string();
        assert!(error.contains(message), "{source}\n{error}");
    }
}
