//! Shapes whose code or work could grow faster than their source, and calls that stay calls.

use std::time::Instant;

use hlsl_tests::{compile, compile_error, disassemble, evaluate};

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> result; {declarations}
         [numthreads(1, 1, 1)] void main() {{ uint zero = result[0]; {body} }}"
    )
}

fn each(count: u32, text: impl Fn(u32) -> String) -> String {
    (0..count).map(text).collect()
}

fn count_of(opcode: &str, source: &str, flags: &str) -> usize {
    disassemble(&compile(source, &format!("-T cs_6_0 {flags}")).words).matches(opcode).count()
}

#[test]
fn nested_loops_that_assign_resources_are_not_copied_twice_a_level() {
    let level = |i| {
        format!(
            "RWStructuredBuffer<uint> b{i};
             for (uint k{i} = zero; k{i} < 1; k{i}++) {{ b{i} = result; sum += b{i}[0] + 1;"
        )
    };
    let body = format!("uint sum = 0; {} {} result[0] = sum;", each(28, level), "}".repeat(28));
    assert_eq!(evaluate::<u32>(&shader("", &body), "-T cs_6_0", 1), [28]);
}

#[test]
fn what_one_call_teaches_of_a_loop_is_not_applied_to_another() {
    let declarations = "RWStructuredBuffer<uint> other;
        uint read(RWStructuredBuffer<uint> from, uint count) {
            RWStructuredBuffer<uint> held;
            for (uint i = 0; i < count; i++) held = from;
            return held[1];
        }";
    let source = shader(declarations, "result[0] = read(result, zero) + read(other, zero);");
    assert_eq!(count_of("OpSelectionMerge", &source, "") + count_of("OpSwitch", &source, ""), 0);
}

/// Each of `count` ways out of `pick` leaves another set of `count` variables changed.
fn many_exits(count: u32, by_cases: bool) -> String {
    let exits = match by_cases {
        true => {
            format!("switch (n) {{ {} }}", each(count, |i| format!("case {i}: v{i} = {i}; break;")))
        }
        false => each(count, |i| format!("v{i} = {i}; if (n == {i}) return;")),
    };
    let declarations = format!(
        "{} void pick(uint n) {{ {exits} }}",
        each(count, |i| format!("static uint v{i};"))
    );
    let sum = each(count, |i| format!("sum += v{i};"));
    shader(&declarations, &format!("pick(zero + 70); uint sum = 0; {sum} result[0] = sum;"))
}

#[test]
fn many_exits_over_many_variables_give_linear_code() {
    for (by_cases, expected) in [(false, 70 * 71 / 2), (true, 70)] {
        let size = |count| compile(&many_exits(count, by_cases), "-T cs_6_0").words.len();
        assert!(size(400) < 5 * size(100), "{} against {}", size(400), size(100));
        assert_eq!(evaluate::<u32>(&many_exits(100, by_cases), "-T cs_6_0", 1), [expected]);
    }
}

#[test]
fn a_noinline_function_is_called_with_its_arguments_and_statics() {
    let declarations = "struct Pair { uint a; uint2 b;
            [noinline] void grow(uint by) { a += by; } };
        static uint calls = 10; groupshared uint tile[2];
        [noinline] uint pick(uint values[3], uint at) { calls++; return values[at]; }
        [noinline] uint mix(inout Pair pair, out uint low, uint at) {
            uint values[3] = { pair.a, pair.b };
            low = pair.b.x; tile[1] = 5;
            if (at > 1) return 0;
            pair.b.y += result[7] + 1;
            return pick(values, at + 1);
        }";
    let body = "Pair pair = { 1, 2, 3 }; uint low; pair.grow(6);
        result[0] = mix(pair, low, zero); result[1] = mix(pair, low, zero + 1);
        result[2] = mix(pair, low, zero + 2);
        result[3] = pair.a; result[4] = pair.b.y; result[5] = low; result[6] = calls + tile[1];";
    let source = shader(declarations, body);
    for flags in ["", "-fspv-debug=vulkan-with-source", "--host wgpu"] {
        let found = evaluate::<u32>(&source, &format!("-T cs_6_0 {flags}"), 8);
        assert_eq!(found, [2, 4, 0, 7, 5, 2, 17, 0], "{flags}");
    }
    assert_eq!(count_of("DontInline", &source, ""), 3);
    assert_eq!(count_of("OpFunctionCall", &source, ""), 5);
}

#[test]
fn a_call_is_inlined_if_a_resource_memory_or_a_needed_constant_crosses_it() {
    for (declaration, call) in [
        ("uint f(RWStructuredBuffer<uint> b) { return b[1]; }", "f(result)"),
        ("uint f(inout uint x) { InterlockedAdd(x, 1); return 2; }", "f(result[1])"),
        ("uint f(int2 at) { return image.SampleLevel(state, 0, 0, at).x; }", "f(int2(1, 2))"),
    ] {
        let declarations = format!("Texture2D image; SamplerState state; [noinline] {declaration}");
        let source = shader(&declarations, &format!("result[0] = {call};"));
        assert_eq!(count_of("OpFunctionCall", &source, ""), 0, "{declaration}");
    }
}

#[test]
fn precise_reaches_across_a_call() {
    let declarations = "[noinline] float twice(float x) { return x * 2 + 1; }";
    let source = shader(declarations, "precise float y = twice(zero * 3.0); result[0] = y;");
    assert_eq!(count_of("NoContraction", &source, ""), 3);
}

#[test]
fn recursion_is_refused_though_the_call_could_stay() {
    let source =
        shader("[noinline] uint f(uint n) { return n ? f(n - 1) : 0; }", "result[0] = f(zero);");
    assert!(compile_error(&source, "-T cs_6_0").to_string().contains("recursive call"));
}

#[test]
fn calls_stay_where_inlining_would_pass_the_limit() {
    let branches =
        each(50, |i| format!("if (x % 53 == {i}) x = x * 3 + result[{i}] + (x >> 3 ^ {i});"));
    let source = shader(
        &format!("uint f(uint x) {{ {branches} return x; }}"),
        &format!("{} result[0] = zero;", "zero = f(zero);".repeat(5000)),
    );
    let compiled = compile(&source, "-T cs_6_0");
    assert!(compiled.words.len() < 40_000, "{}", compiled.words.len());
}

#[test]
fn groupshared_memory_that_is_never_read_is_dropped() {
    let declarations = "groupshared uint unread[4], read[4], counted;";
    let body = "unread[zero] = 1; read[zero] = 2; counted = 3; uint old;
        InterlockedAdd(counted, 1, old); result[0] = read[0] + old;";
    let source = shader(declarations, body);
    assert_eq!(evaluate::<u32>(&source, "-T cs_6_0", 1), [5]);
    assert_eq!(count_of("%unread", &source, ""), 0);
}

/// Eight times the source must take far less than 64 times as long. A busy machine can slow any one
/// run, so the best of several counts.
fn assert_linear(count: u32, flags: &str, source: impl Fn(u32) -> String) {
    let time = |count| {
        let text = source(count);
        let start = Instant::now();
        let mut options = hlsl_core::Options::default();
        options.apply_args(&hlsl_core::split_args(flags)).unwrap();
        let source = hlsl_core::Source::text("a.hlsl", text);
        hlsl_core::compile(&source, &options, &hlsl_core::FileSystem).unwrap();
        start.elapsed()
    };
    assert!((0..5).any(|_| time(8 * count) < 13 * time(count)), "{}", source(2));
}

#[test]
fn nested_loops_that_assign_resources_take_linear_time() {
    let level = |i| {
        format!(
            "RWStructuredBuffer<uint> b{i};
             for (uint k{i} = zero; k{i} < 1; k{i}++) {{ b{i} = result; sum += b{i}[0];"
        )
    };
    assert_linear(30, "-T cs_6_0", |depth| {
        let nest = each(depth, level) + &"}".repeat(depth as usize);
        shader("", &format!("uint sum = 0; {nest} result[0] = sum;"))
    });
}

#[test]
fn a_resource_passes_out_through_nested_loops() {
    let level =
        |i| format!("RWStructuredBuffer<uint> b{i}; for (uint k{i} = zero; k{i} < 2; k{i}++) {{");
    let closing: String = (0..6).rev().map(|i| format!("b{i} = b{}; }}", i + 1)).collect();
    let body =
        format!("{} RWStructuredBuffer<uint> b6 = result; {closing} b0[0] = 7;", each(6, level));
    assert_eq!(evaluate::<u32>(&shader("", &body), "-T cs_6_0", 1), [7]);
}

/// Trying each template at each use would pass the limit on tries.
#[test]
fn thousands_of_templates_of_one_name_are_not_each_tried() {
    const COUNT: u32 = 1500;
    let common = "template <int N, class T> struct Box { T held; };
        template <class A, class B, class C> struct Choice { static const uint value = 0; };";
    for (declaration, usage) in [
        (
            "struct S$ { uint a; }; template <class T> T f(S$ s, T x) { return x + $; }",
            "f((S$)0, 0u)",
        ),
        (
            "template <class T> struct B$ { T a; }; struct D$ : B$<uint> {};
             template <class T> T f(B$<T> b) { return $; }",
            "f((D$)0)",
        ),
        ("template <class T> T f(Box<$, T> box) { return $; }", "f((Box<$, uint>)0)"),
        (
            "struct S$ {}; template <class T> struct Choice<int, S$, T> { static const uint value = $; };",
            "Choice<int, S$, int>::value",
        ),
        (
            "template <class T> struct Choice<T, T, Box<$, T> > { static const uint value = $; };",
            "Choice<int, int, Box<$, int> >::value",
        ),
    ] {
        let numbered = |text: &str| each(COUNT, |i| text.replace('$', &i.to_string()));
        let sum = numbered(&format!("sum += {usage};"));
        let source = shader(
            &(common.to_owned() + &numbered(declaration)),
            &format!("uint sum = 0; {sum} result[0] = sum;"),
        );
        assert_eq!(evaluate::<u32>(&source, "-T cs_6_0", 1), [COUNT * (COUNT - 1) / 2], "{usage}");
    }
}

#[test]
fn among_many_templates_a_general_one_is_still_tried() {
    let declarations = each(40, |i| {
        format!(
            "struct S{i} {{ uint a; }}; template <class T> uint f(S{i} s, T x) {{ return {i}; }}"
        )
    }) + "struct Other { uint a; }; template <class A, class T> uint f(A a, T x) { return 100; }";
    let source = shader(&declarations, "result[0] = f((Other)0, 1); result[1] = f((S7)0, 1);");
    assert_eq!(evaluate::<u32>(&source, "-T cs_6_0", 2), [100, 7]);
}

#[test]
fn thousands_of_entry_points_in_one_library_take_linear_time() {
    for entry in [
        "RWStructuredBuffer<uint> b$; static uint s$ = 1;
         [shader(\"compute\")] [numthreads(1, 1, 1)] void e$(uint i : SV_GroupIndex) { b$[i] = s$; }",
        "export uint e$(uint a) { return a + $; }",
    ] {
        assert_linear(1000, "-T lib_6_3 -fspv-target-env=universal1.5", |count| {
            each(count, |i| entry.replace('$', &i.to_string()) + "\n")
        });
    }
}
