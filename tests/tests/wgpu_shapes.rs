//! What `--host wgpu` writes in another way or refuses, because naga would fail on it.

use hlsl_tests::{check_body, compile, compile_error, disassemble, evaluate};

fn listing(declarations: &str, body: &str, flags: &str) -> String {
    let source = format!(
        "RWStructuredBuffer<uint> result; {declarations}
         [numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    disassemble(&compile(&source, &format!("-T cs_6_2 --host wgpu {flags}")).words)
}

#[test]
fn unsigned_numbers_are_negated_by_subtraction() {
    assert!(!listing("", "result[0] = -result[1];", "").contains("OpSNegate"));
    check_body("--host wgpu", "", "put(-uint(zero + 3));", &[-3]);
}

#[test]
fn a_buffer_that_is_never_read_still_has_its_stride_in_its_type() {
    let buffer = "StructuredBuffer<float3x3> frames;";
    let measure = "uint stride; frames.GetDimensions(result[0], stride);";
    for (body, flags) in [(measure, ""), ("", "-fspv-preserve-bindings")] {
        assert!(!listing(buffer, body, flags).contains("RowMajor"), "{flags}");
    }
}

#[test]
fn what_naga_cannot_read_is_refused() {
    for (declarations, value, message) in [
        ("", "WaveGetLaneIndex()", "in a vertex shader"),
        (
            "Texture2D<float> t[2]; SamplerComparisonState c;",
            "t[1].SampleCmpLevelZero(c, 0.5, 0.5)",
            "an element of an array",
        ),
        (
            "Texture2D<float> t; SamplerComparisonState c[2];",
            "t.GatherCmp(c[1], 0.5, 0.5)",
            "an element of an array",
        ),
        (
            "struct Empty {}; StructuredBuffer<Empty> s;
             uint count() { uint n, stride; s.GetDimensions(n, stride); return n; }",
            "count()",
            "take no bytes",
        ),
    ] {
        let source = format!("{declarations} float4 main() : SV_Position {{ return {value}; }}");
        let error = compile_error(&source, "-T vs_6_2 --host wgpu").to_string();
        assert!(error.contains("wgpu") && error.contains(message), "{error}");
    }
}

#[test]
fn a_switch_on_64_bits_becomes_one_on_words() {
    let body = "for (int64_t x = zero - 2; x < 1; x++)
        switch (x) { case 0xFFFFFFFE: put(9); case -2: put(1); default: put(2); break; case 0: put(3); }";
    check_body("--host wgpu", "", body, &[1, 2, 2, 3]);
    let text = listing("", "switch (int64_t(result[0])) { case -2: result[1] = 1; }", "");
    assert!(text.lines().any(|line| line.contains("OpSwitch") && line.contains(" 1 %")), "{text}");
}

#[test]
fn threads_meet_in_groupshared_arrays() {
    // Each thread of a 2x2 group writes before a barrier, and reads after it.
    for (array, write, read, expected) in [
        ("uint a[4]", "a[n] = n + 1", "a[int(n)]", [1, 2, 3, 4]),
        ("uint2 a[2][2]", "a[id.y][id.x] = uint2(7, n)", "a[id.y][id.x][n % 2]", [7, 1, 7, 3]),
        ("uint3 a[4]", "a[n] = 5; a[n].y += n", "a[n].y", [5, 6, 7, 8]),
        ("uint a[4]", "a[n] = n", "a[n ^ 1]", [1, 0, 3, 2]),
        ("uint a[4]", "a[n] = n + 1", "a[0]", [1, 1, 1, 1]),
        ("uint a[4]", "a[n] = n", "a[id.x]", [0, 1, 0, 1]),
        ("uint a[2]", "if (id.y) a[id.x] = n", "a[id.x]", [2, 3, 2, 3]),
        ("uint a[2][2]", "a[id.y][id.x] = n", "a[id.x][id.y]", [0, 2, 1, 3]),
        ("uint2 a[2]", "a[id.y][id.x] = n", "a[id.y][id.x]", [0, 1, 2, 3]),
        ("uint a[4]", "a[n] = n", "last(a)", [3, 3, 3, 3]),
        ("uint a[4]", "a[n] = n; InterlockedAdd(a[n], 2)", "a[n]", [2, 3, 4, 5]),
    ] {
        let source = format!(
            "RWStructuredBuffer<uint> result; groupshared {array};
             uint last(uint all[4]) {{ return all[3]; }}
             [numthreads(2, 2, 1)] void main(uint2 id : SV_GroupThreadID, uint n : SV_GroupIndex) {{
                 {write}; GroupMemoryBarrierWithGroupSync(); result[n] = {read};
             }}"
        );
        let flags = "-T cs_6_0 --host wgpu";
        assert_eq!(evaluate::<u32>(&source, flags, 4), expected, "{source}");
    }
}
