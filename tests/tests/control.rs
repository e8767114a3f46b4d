//! Control flow, calls and statics, by the values that they compute.

use hlsl_tests::{WGSL, check_body, compile, compile_error, disassemble};

#[track_caller]
fn check(declarations: &str, body: &str, expected: &[i32]) {
    for host in ["", "--host wgpu", WGSL] {
        check_body(host, declarations, body, expected);
    }
}

#[test]
fn a_return_leaves_nested_loops_and_switches() {
    let find = "int find(int wanted) {
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                switch (i) {
                    case 1: continue;
                    default: if (i * j == wanted) return 10 * i + j;
                }
        return -1;
    }";
    check(find, "put(find(zero + 6)); put(find(zero + 3)); put(find(zero + 5));", &[23, 31, -1]);
}

#[test]
fn cases_fall_through_a_default_in_the_middle() {
    let trace = "int trace(int x) {
        int path = 0;
        switch (x) {
            case 0: path = path * 10 + 1;
            case 7: default: int local = 2; path = path * 10 + local;
            case 1: local = 3; path = path * 10 + local; break;
            case 2: path = 4;
        }
        return path;
    }";
    check(trace, "for (int x = zero; x < 4; x++) put(trace(x));", &[123, 3, 4, 23]);
}

#[test]
fn continue_runs_the_test_of_a_do_loop() {
    check("", "int i = zero; do { if (i == 1) continue; put(i); } while (++i < 3);", &[0, 2]);
}

#[test]
fn a_long_else_if_chain_takes_one_arm() {
    let pick = |count| {
        let arms: String = (0..count).map(|n| format!("if (x <= {n}) return {n}; else ")).collect();
        format!("int pick(int x) {{ {arms} return -1; }}")
    };
    // Lavapipe nests early exits, and silently gives up 80 levels deep.
    check(&pick(60), "put(pick(zero + 50));", &[50]);
    // Nested, this one would pass SPIR-V's limit of 1,023 levels.
    let main = "float4 main(int x : X) : SV_Target { return pick(x); }";
    let words = compile(&(pick(2000) + main), "-T ps_6_0").words;
    assert_eq!(disassemble(&words).matches("OpSLessThanEqual").count(), 2000);
}

#[test]
fn inout_is_copied_in_and_out() {
    let declarations = "static int shared_value = 1;
        void bump(inout int x) { x += 10; put(shared_value); }
        void both(inout int a, inout int b) { a += 1; b += 2; }
        void halve(inout float x) { x /= 2; }";
    let body = "bump(shared_value); put(shared_value);
        int v = zero; both(v, v); put(v);
        int odd = 7; halve(odd); put(odd);";
    check(declarations, body, &[1, 11, 2, 3]);
}

#[test]
fn arguments_are_written_back_from_left_to_right() {
    let both = "void both(out int2 a, out int3 b) { b = 2; a = 1; }";
    check(both, "int3 v = zero; both(v.zx, v); put(v.x); put(v.z);", &[2, 2]);
}

#[test]
fn shared_memory_is_copied_if_the_callee_can_see_it() {
    let declarations = "groupshared int cells[2];
        void change(inout int x) { x = 6; put(cells[0]); cells[0] = 9; }
        void swap(inout int a, inout int b) { a ^= b; b ^= a; a ^= b; }
        void count(inout int x) { InterlockedAdd(x, 1); put(cells[0]); }
        void mixed(inout int x) { x = 1; InterlockedAdd(result[5], 7); put(result[4]); }";
    let body = "cells[0] = 4; change(cells[0]); put(cells[0]); count(cells[0]);
        mixed(result[4]); swap(cells[1], cells[zero]);";
    check(declarations, body, &[4, 6, 7, 0, 1, 7]);
}

#[test]
fn a_loop_that_only_waits_for_another_group_is_kept() {
    for (declaration, loops) in [
        ("globallycoherent RWStructuredBuffer<uint>", 1),
        ("globallycoherent RWBuffer<uint>", 1),
        ("RWStructuredBuffer<uint>", 0),
    ] {
        let source = format!(
            "{declaration} ready; [numthreads(1, 1, 1)] void main() {{ while (ready[0] == 0) {{}} }}"
        );
        let text = disassemble(&compile(&source, "-T cs_6_0").words);
        assert_eq!(text.matches("OpLoopMerge").count(), loops, "{declaration}");
    }
}

#[test]
fn a_compound_assignment_evaluates_its_place_once() {
    let next = "static int calls; int next() { return calls++; }";
    check(
        next,
        "int a[3] = { 1, 2, 3 }; a[next() + zero] += 10; a[next()]++; put(a[0]); put(a[1]); put(calls);",
        &[11, 3, 2],
    );
}

#[test]
fn a_static_local_is_initialised_once() {
    let counter =
        "int count(int first) { static int n = first; static int step = 2; return n += step++; }";
    check(counter, "for (int i = zero; i < 3; i++) put(count(100 + i));", &[102, 105, 109]);
}

#[test]
fn an_unused_static_still_runs_its_initialiser() {
    check(
        "int announce() { put(5); return 0; } static int unused = announce();",
        "put(6);",
        &[5, 6],
    );
}

#[test]
fn a_table_keeps_the_value_it_had_when_it_was_read() {
    let body = "int table[2] = { 1, 2 };
        for (int i = zero; i < 2; i++) { int old[2] = table; table[0] += 10; table[1] += 10; put(old[i]); put(table[i]); }";
    check("", body, &[1, 11, 12, 22]);
}

#[test]
fn signed_remainder_and_shifts_do_not_depend_on_the_driver() {
    check(
        "",
        "put((zero - 7) % 3); put(7 % (zero - 3)); put(1 << (zero + 33)); put(-8 >> (zero + 65));",
        &[-1, 1, 2, -4],
    );
}

#[test]
fn recursion_is_refused_at_the_call() {
    let source = "RWBuffer<int> b;\nint f(int x) {\n return x ? f(x - 1) : 0; }\n[numthreads(1, 1, 1)] void main() { b[0] = f(b[1]); }";
    let error = &compile_error(source, "-T cs_6_0").diagnostics[0];
    assert!(error.message.contains("recurs"), "{error}");
    assert_eq!(error.location.as_ref().unwrap().line, 3);
}

#[test]
fn a_mesh_shader_cannot_read_its_outputs() {
    let source = |statement: &str| {
        format!(
            "struct Vertex {{ float4 p : SV_Position; }};
             void fill(out Vertex a, out Vertex b) {{ a.p = 1; b.p = 2; }}
             [outputtopology(\"line\")] [numthreads(1, 1, 1)]
             void main(out vertices Vertex v[2], out indices uint2 lines[1]) {{
                 SetMeshOutputCounts(2, 1); lines[0] = uint2(0, 1); {statement}
             }}"
        )
    };
    for flags in ["-T ms_6_5", "-T ms_6_5 -Od"] {
        let flags =
            format!("{flags} -fspv-target-env=vulkan1.3 -fspv-extension=SPV_EXT_mesh_shader");
        compile(&source("fill(v[0], v[1]);"), &flags);
        let error = compile_error(&source("v[1].p.y += 1;"), &flags).to_string();
        assert!(error.contains("cannot read its outputs"), "{error}");
    }
}
