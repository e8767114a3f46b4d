//! Input that would make checking endless, or its time grow faster than its size.

use hlsl_tests::{compile, compile_error};

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn shader(declarations: &str, body: &str) -> String {
    format!("{declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}")
}

#[track_caller]
fn assert_refused(declarations: &str, body: &str, what: &str) {
    let error = compile_error(&shader(declarations, body), "-T cs_6_0");
    let message = &error.diagnostics.last().expect("there is an error").message;
    assert!(message.contains(what) && message.contains("limit"), "{message}");
}

#[test]
fn every_kind_of_template_ends() {
    let record = "template<int N> struct S { static const int v = S<N + 1>::v; };";
    assert_refused(record, "S<0> s;", "depth of templates");
    assert_refused("template<int N> void f() { f<N + 1>(); }", "f<0>();", "depth of templates");
    assert_refused("template<int N> static const int v = v<N + 1>;", "v<0>;", "depth of templates");
    let doubling = "template<int N> void f() { f<2 * N>(); f<2 * N + 1>(); }";
    assert_refused(doubling, "f<1>();", "number of instances");
}

#[test]
fn long_chains_do_not_add_up_across_templates() {
    let chain = " + 1".repeat(10_000);
    let variable = format!("template<int N> static const int v = v<N + 1>{chain};");
    assert_refused(&variable, "v<0>;", "operators across templates");
}

#[test]
fn large_constants_and_short_lists_have_a_budget() {
    assert_refused(
        "",
        &repeat(8, |n| format!("int a{n}[1000000] = {{ 1 }};")),
        "number of elements",
    );
}

#[test]
fn directives_are_limited() {
    let spaces = repeat(300, |n| format!("namespace n{n} {{}} using namespace n{n};"));
    assert_refused(&spaces, "", "`using namespace`");
}

#[test]
fn nested_paths_are_resolved_once() {
    let path = format!("{}7{}", "S<".repeat(60), ">::v".repeat(60));
    let source = shader(
        "template<int N> struct S { static const int v = N; };",
        &format!("_Static_assert({path} == 7, \"\");"),
    );
    assert!(compile(&source, "-T cs_6_0").warnings.is_empty());
}

#[test]
fn calls_among_many_overloads_stay_cheap_or_are_refused() {
    let overloads = repeat(3000, |n| format!("struct S{n} {{}}; void f(S{n} s, float x) {{}}"));
    let calls = repeat(3000, |n| format!("f((S{n})0, 1);"));
    compile(&shader(&overloads, &calls), "-T cs_6_0");
    let arrays = repeat(3000, |n| format!("void f(int list[{n} + 1], float x) {{}}"));
    assert_refused(&arrays, &format!("int a[1]; {}", "f(a, 1);".repeat(3000)), "overloads");
}
