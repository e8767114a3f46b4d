//! WGSL's rule for barriers.

use hlsl_tests::*;

use crate::{WEB, web};

fn shader(body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> data; StructuredBuffer<uint> table; groupshared uint2 count;
        #define SYNC GroupMemoryBarrierWithGroupSync()
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {{
            {body}
        }}"
    )
}

#[test]
fn what_the_whole_group_shares_may_lead_to_a_barrier() {
    for body in [
        "if (group > table[0]) return; SYNC;",
        "if (i == 0) data[0] = 1; SYNC;",
        "for (uint n = 0; n < i; n++) { if (data[n]) break; data[n] = 1; } SYNC;",
        "for (uint n = 0; n < 4; n++) { SYNC; if (i == n) continue; data[i]++; }",
        "uint a[2] = { 0, 0 }; a[group] = 1; if (a[0]) SYNC;",
    ] {
        assert!(web(&shader(body), "-T cs_6_0").contains("workgroupBarrier()"), "{body}");
    }
}

#[test]
fn anything_else_is_an_error_at_the_barrier_with_its_cause() {
    for (body, cause) in [
        ("if (i > 2) return; SYNC;", "this input"),
        ("for (uint n = 0; n < 4; n++) { SYNC; if (n == i) break; }", "this input"),
        ("uint n = 0; if (i == 0) { data[0] = 1; n = 1; } if (n) SYNC;", "this input"),
        ("uint a[2] = { 0, 0 }; a[i] = 1; if (a[0]) SYNC;", "this input"),
        ("if (count[i]) SYNC;", "this input"),
        ("if (data[0]) SYNC;", "a writable buffer"),
        ("uint old; InterlockedAdd(count.x, 1, old); if (old) SYNC;", "atomic"),
        ("if (WaveActiveAnyTrue(group)) SYNC;", "wave"),
    ] {
        let error = compile_error(&shader(body), &format!("-T cs_6_0 {WEB}")).to_string();
        assert!(error.contains("WebGPU needs to see that every thread"), "{body}: {error}");
        assert!(error.contains("test.hlsl:4:") && error.contains(cause), "{body}: {error}");
        compile(&shader(body), &format!("-T cs_6_0 {WGSL}"));
    }
}

#[test]
fn groupshared_memory_is_loaded_uniformly_where_a_barrier_depends_on_it() {
    let body = "if (i == 0) count = uint2(3, 10); SYNC;
        for (uint n = 0; n < count.x; n++) { data[i] += count.y; SYNC; }";
    let shader = compile(&shader(body), &format!("-T cs_6_0 {WEB}"));
    assert_eq!(shader.wgsl.as_ref().unwrap().matches("workgroupUniformLoad").count(), 1);
    let results = Job::new(&shader).buffer("data", &[0u32, 1, 2, 3]).dispatch([1, 1, 1]);
    assert_eq!(results.buffer::<u32>("data"), [30, 31, 32, 33]);
}
