//! Inline SPIR-V, and the memory model that it can ask for.

use hlsl_core::reflection::Capability;
use hlsl_tests::{Job, compile, compile_error, disassemble};

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> result; {declarations}
         [numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{ {body} }}"
    )
}

#[test]
fn a_built_in_is_shared_with_its_semantic() {
    let source = shader(
        "[[vk::ext_builtin_input(28)]] static const int3 global;
         [[vk::ext_builtin_input(24)]] static const uint3 groups;",
        "result[id.x] = groups.x * 10 + (global.x - 2 < 0);",
    );
    let compiled = compile(&source, "-T cs_6_0");
    let job = Job::new(&compiled).buffer("result", &[0u32; 4]);
    assert_eq!(job.dispatch([1, 1, 1]).buffer::<u32>("result"), [11, 11, 10, 10]);
}

#[test]
fn built_ins_and_capabilities_bring_what_they_need() {
    let depth = "[[vk::ext_builtin_output(22)]] static float depth; void main() { depth = 1; }";
    assert!(disassemble(&compile(depth, "-T ps_6_0").words).contains("DepthReplacing"));
    let mask = "[[vk::ext_builtin_input(4416)]] static const uint4 mask;";
    let compiled = compile(&shader(mask, "result[0] = mask.x;"), "-T cs_6_0");
    assert!(compiled.interface.capabilities.contains(&Capability::GroupNonUniformBallot));
    let compiled = compile(&shader("[[vk::ext_capability(61)]]", ""), "-T cs_6_0");
    assert_eq!(compiled.words[1], 0x1_0300);
}

#[test]
fn a_reference_can_be_a_ray_query_or_a_texel() {
    let declarations = "RaytracingAccelerationStructure scene; RWTexture1D<uint> image;
        [[vk::ext_instruction(4477)]] bool proceed([[vk::ext_reference]] RayQuery<0> query);
        [[vk::ext_instruction(232)]] uint increment([[vk::ext_reference]] uint x, uint scope, uint order);";
    let body = "RayQuery<0> query; query.TraceRayInline(scene, 0, 0, (RayDesc)0);
                if (proceed(query)) result[0] = increment(image[1], 1, 0);";
    let text = disassemble(&compile(&shader(declarations, body), "-T cs_6_5").words);
    assert!(text.contains("OpImageTexelPointer") && text.contains("OpRayQueryProceedKHR"));
}

#[test]
fn what_is_known_to_be_wrong_is_refused() {
    for (declarations, body, message) in [
        ("[[vk::ext_instruction(70000)]] void f();", "f();", "past 16 bits"),
        ("[[vk::ext_instruction(253)]] void f();", "f();", "`OpReturn` cannot be written"),
        ("[[vk::ext_instruction(128)]] void f(int a, int b);", "f(1, 2);", "has a result"),
        ("[[vk::ext_instruction(225)]] int f(int a, int b);", "f(1, 2);", "has no result"),
        (r#"[[vk::ext_instruction(99, "GLSL.std.450")]] int f();"#, "f();", "no instruction 99"),
        ("[[vk::ext_instruction(1)]] vk::SpirvOpaqueType<128> f();", "f();", "declares no type"),
        ("[[vk::ext_instruction(1)]] vk::ext_type<3> f();", "f();", "is undefined"),
        ("[[vk::ext_decorate(33)]] Buffer<int> b;", "", "`Binding` has 1 operand, not 0"),
        ("", "vk::ext_execution_mode(9);", "`EarlyFragmentTests` is not for this stage"),
        ("", "vk::ext_execution_mode(4459);", "`DenormPreserve` has 1 operand, not 0"),
        ("[[vk::spvexecutionmode(4459, 32, 1)]]", "", "`DenormPreserve` has 1 operand, not 2"),
        ("", "vk::ext_execution_mode(38, 1, 1, 1);", "needs `vk::ext_execution_mode_id`"),
        ("", "vk::ext_execution_mode(17, 8, 1, 1);", "`LocalSize` is given two values"),
    ] {
        let error = compile_error(&shader(declarations, body), "-T cs_6_0").to_string();
        assert!(error.contains(message), "{declarations} {body}\n{error}");
    }
}

#[test]
fn an_unknown_number_warns_once() {
    let source = shader("[[vk::ext_instruction(64000)]] void f();", "f(); f();");
    let error = compile_error(&source, "-T cs_6_0 -Werror=unknown-spirv");
    let messages: Vec<_> = error.diagnostics.iter().map(|it| &it.message).collect();
    assert_eq!(messages, ["the opcode 64000 is unknown, and is not checked"]);
}

#[test]
fn maximal_reconvergence_spares_a_shader_that_calls_another() {
    let source = r#"struct Data { int x; };
        [shader("raygeneration")] void calls() { Data data = { 1 }; CallShader(0, data); }
        [shader("raygeneration")] void alone() {}"#;
    let text = disassemble(&compile(source, "-T lib_6_3 -fspv-enable-maximal-reconvergence").words);
    assert!(text.contains("%alone MaximallyReconvergesKHR") && !text.contains("%calls Maximally"));
}

#[test]
fn the_vulkan_memory_model_keeps_barriers_and_coherence() {
    let declarations = "groupshared uint near[4]; globallycoherent RWStructuredBuffer<uint> far;
                        globallycoherent RWTexture1D<uint> image;";
    let body = "near[id.x] = id.x; AllMemoryBarrierWithGroupSync();
                far[0] = far[1]; image[0] = image[1]; InterlockedAdd(result[0], near[0]);";
    for (attribute, flag) in
        [("[[vk::ext_capability(5345)]]", ""), ("", "-fspv-use-vulkan-memory-model")]
    {
        let source = shader(&format!("{declarations} {attribute}"), body);
        let text = disassemble(&compile(&source, &format!("-T cs_6_0 {flag}")).words);
        for wanted in [
            "Logical Vulkan",
            "VulkanMemoryModelDeviceScope",
            " NonPrivatePointer\n",
            "MakePointerVisible|NonPrivatePointer %uint_5",
            "MakePointerAvailable|NonPrivatePointer %uint_5",
            "MakeTexelVisible|NonPrivateTexel %uint_5",
            "MakeTexelAvailable|NonPrivateTexel %uint_5",
            // Acquire and release, of three kinds of memory, made available and visible.
            "OpControlBarrier %uint_2 %uint_1 %uint_26952",
        ] {
            assert!(text.contains(wanted), "{wanted}\n{text}");
        }
    }
}
