//! Input past a limit is refused by the limit's name, and input just within it fits the stack.
//!
//! `cargo test` runs these unoptimised, as a macro is run, where frames are largest.

use crate::compile;

/// The parts that `part` makes for 0, 1, … `count - 1`.
pub fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// A compute shader that can read the `int x` and should leave its result there.
pub fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<int> data;\n{declarations}\n\
         [numthreads(1, 1, 1)] void main() {{ int x = data[0];\n{body}\ndata[1] = x; }}"
    )
}

fn nested(depth: usize, open: &str, middle: &str, close: &str) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[track_caller]
fn refused_in(files: &[(&str, String)], reason: &str) {
    let Err(error) = compile(files, "") else { panic!("accepted") };
    let messages: Vec<&str> = error.diagnostics.iter().map(|d| d.message.as_str()).collect();
    assert!(messages.iter().any(|message| message.contains(reason)), "{messages:.200?}");
    assert!(!messages.iter().any(|message| message.contains("internal")), "{messages:.200?}");
}

#[track_caller]
fn refused(declarations: &str, body: &str) {
    refused_in(&[("a.comp", shader(declarations, body))], "limit");
}

#[track_caller]
fn accepted(declarations: &str, body: &str) {
    if let Err(error) = compile(&[("a.comp", shader(declarations, body))], "") {
        panic!("{:.600}", error.to_string());
    }
}

/// Either is right, as long as it ends.
#[track_caller]
fn accepted_or_refused(declarations: &str, body: &str) {
    if compile(&[("a.comp", shader(declarations, body))], "").is_err() {
        refused(declarations, body);
    }
}

#[test]
fn nested_expressions() {
    for (open, close) in [("(", ")"), ("abs(", ")"), ("- ", ""), ("(int)", ""), ("data[", "]")] {
        accepted("", &format!("x = {};", nested(100, open, "x", close)));
        refused("", &format!("x = {};", nested(100_000, open, "x", close)));
    }
    for (open, close) in [("x ? 1 : ", ""), ("x ? ", " : 1"), ("x += ", "")] {
        accepted("", &format!("x = {};", nested(100, open, "x", close)));
        refused("", &format!("x = {};", nested(100_000, open, "x", close)));
    }
    refused("", &format!("int y = {};", nested(100_000, "{", "x", "}")));
}

#[test]
fn nested_statements() {
    for (open, close) in [
        ("{", "}"),
        ("if (x > 1) ", ""),
        ("while (x < 9) ", ""),
        ("do ", " while (x < 9);"),
        ("switch (x) { case 1: ", "}"),
    ] {
        accepted("", &nested(100, open, "x++;", close));
        refused("", &nested(100_000, open, "x++;", close));
    }
}

#[test]
fn nested_declarations() {
    refused(&nested(100_000, "namespace n {", "", "}"), "");
    refused(&(each(100_000, |i| format!("struct S{i} {{")) + &"};".repeat(100_000)), "");
    refused(&format!("static int a{};", "[1]".repeat(100_000)), "x = (int)a;");
    let boxed = "template <typename T> struct B { T t; };";
    refused(boxed, &format!("{} b;", nested(100_000, "B<", "int", " >")));
}

#[test]
fn types_that_each_hold_the_last() {
    for link in ["struct S$ { S# s; };", "struct S$ : S# {};", "typedef S# S$[1];"] {
        let link = |i: usize| link.replace('#', &i.to_string()).replace('$', &(i + 1).to_string());
        let types = format!("struct S0 {{ int i; }};{}", each(50_000, link));
        accepted_or_refused(&(types + "RWStructuredBuffer<S50000> b;"), "b[0] = (S50000)x;");
    }
}

#[test]
fn nested_directives_and_macro_calls() {
    accepted(&nested(256, "#if 1\n", "", "#endif\n"), "");
    refused(&nested(257, "#if 1\n", "", "#endif\n"), "");
    refused(&format!("#if {}\n#endif", nested(100_000, "(", "1", ")")), "");
    accepted("#define f(a) a", &nested(256, "f(", "x++;", ")"));
    refused("#define f(a) a", &nested(300, "f(", "x++;", ")"));
}

#[test]
fn long_chains() {
    for link in [" + x", " && x", ", x", ".x"] {
        accepted("", &format!("x = (x{});", link.repeat(if link == ".x" { 100 } else { 10_000 })));
        accepted_or_refused("", &format!("x = (x{});", link.repeat(200_000)));
    }
    let arms = |count| each(count, |i| format!("if (x == {i}) x = data[{i}]; else ")) + "x = 0;";
    accepted("", &arms(1000));
    refused("", &arms(100_000));
}

#[test]
fn includes_of_themselves_or_that_double() {
    refused_in(&[("a.comp", "#include \"a.comp\"".into())], "limit of 200");
    let names: Vec<String> = (0..40).map(|i| format!("{i}.h")).collect();
    let text = |i| if i < 39 { format!("#include \"{}.h\"\n", i + 1).repeat(2) } else { "".into() };
    let files: Vec<_> = names.iter().enumerate().map(|(i, n)| (n.as_str(), text(i))).collect();
    refused_in(&files, "limit of 64 MB");
}

#[test]
fn huge_files_and_too_many() {
    refused_in(&[("a.comp", " ".repeat((16 << 20) + 1))], "limit of 16 MB");
    refused_in(&[("a.comp", ";".repeat(4_000_001))], "limit of 4000000 tokens");
    let names: Vec<String> = (0..4100).map(|i| format!("{i}.h")).collect();
    let mut files = vec![("a.comp", each(4100, |i| format!("#include \"{i}.h\"\n")))];
    files.extend(names.iter().map(|name| (name.as_str(), format!("// {name}"))));
    refused_in(&files, "limit of 4096 files");
    files[1..].iter_mut().for_each(|file| file.1 = "#pragma once".into());
    refused_in(&files, "limit of 64 MB");
}

#[test]
fn macros_that_double() {
    for first in ["x++;", "", "__LINE__", "__FILE__", "_Pragma(\"x\")"] {
        let macros = each(60, |i| format!("#define M{} M{i} M{i}\n", i + 1));
        refused(&format!("#define M0 {first}\n{macros}"), "M60");
    }
    refused("#define f(a) a a", &nested(60, "f(", "x++;", ")"));
    refused("#define g(a) a##a\n#define f(a) g(a)", &nested(60, "f(", "x", ")"));
    refused("#define g(a) #a\n#define f(a) g(a)", &nested(60, "f(", "x", ")"));
}

#[test]
fn many_warnings_at_the_end_of_a_long_trail_of_macros() {
    let doubling = each(14, |i| format!("#define M{} M{i} M{i}\n", i + 1));
    let trail = each(5000, |i| format!("#define M{} M{}\n", i + 15, i + 14));
    accepted(&format!("#define M0 x += int2(x, __LINE__);\n{doubling}{trail}"), "M5014");
}

#[test]
fn calls_that_double() {
    let functions = each(60, |i| format!("int f{}(int a) {{ return f{i}(f{i}(a)); }}\n", i + 1));
    accepted_or_refused(
        &format!("int f0(int a) {{ return data[a]; }}\n{functions}"),
        "x = f60(x);",
    );
}

#[test]
fn long_chains_of_calls() {
    let functions = |count| {
        let links = each(count, |i| format!("int f{}(int a) {{ return f{i}(a) + a; }}\n", i + 1));
        format!("int f0(int a) {{ return a; }}\n{links}")
    };
    accepted(&functions(10_000), "x = f10000(x);");
    accepted_or_refused(&functions(60_000), "x = f60000(x);");
    refused(&functions(70_000), "");
}

#[test]
fn structs_that_double() {
    let structs = each(60, |i| format!("struct S{} {{ S{i} a, b; }};\n", i + 1));
    for first in ["int i;", ""] {
        let structs = format!("struct S0 {{ {first} }};\n{structs}");
        accepted_or_refused(&structs, "S60 s = (S60)x; S60 t = s;");
        accepted_or_refused(&(structs + "RWStructuredBuffer<S60> b;"), "b[0] = b[1];");
    }
}

#[test]
fn offsets_that_make_a_type_huge() {
    let far = "struct S { [[vk::offset(1000000000)]] float b; };";
    accepted(&format!("{far} RWStructuredBuffer<S> s;"), "x = s[0].b;");
    for declarations in [
        "struct T { [[vk::offset(4294967288)]] float2 b; };",
        "cbuffer C { [[vk::offset(4294967288)]] float2 b; };",
        "struct T { S a, b, c; };",
        "typedef S T[5];",
    ] {
        refused_in(&[("a.comp", shader(&format!("{far}{declarations}"), ""))], "limit of 2 GiB");
    }
}

#[test]
fn recursion() {
    let functions = "int g(int a); int f(int a) { return g(a); } int g(int a) { return f(a); }";
    refused_in(&[("a.comp", shader(functions, "x = f(x);"))], "recurs");
    assert!(compile(&[("a.comp", shader("struct S { S s; };", "S s;"))], "").is_err());
}

#[test]
fn endless_templates() {
    refused("template <int N> int f() { return f<N + 1>(); }", "x = f<0>();");
    refused("template <int N> struct S { S<N + 1> s; };", "S<0> s;");
    let tree = "template <int N, int D> struct S { S<2 * N, D - 1> a; S<2 * N + 1, D - 1> b; };
                template <int N> struct S<N, 0> {};";
    refused(tree, "S<1, 28> s;");
    let pair = "template <typename A, typename B> struct P {};
                template <typename T> int f(T t) { P<T, T> p; return f(p); }";
    refused(pair, "x = f(x);");
}

#[test]
fn huge_arrays() {
    accepted_or_refused("", "int a[1000000000]; a[x] = 1; x = a[2];");
    accepted_or_refused("static int a[1000000000];", "a[x] = 1; x = a[2];");
    refused("struct S { int a[100000][100000][100000]; };", "S s = (S)x; x = s.a[x][x][x];");
    accepted_or_refused(
        "struct S { bool a[100000000]; }; RWStructuredBuffer<S> b;",
        "b[0] = b[1];",
    );
    accepted_or_refused(
        "struct S { int a[100000000]; }; ByteAddressBuffer b;",
        "x = b.Load<S>(0).a[x];",
    );
    let input = "float4 main(float4 a[100000000] : A) : SV_Target { return a[1]; }";
    refused_in(&[("a.frag", input.into())], "limit");
}

#[test]
fn huge_unrolls() {
    accepted_or_refused("", "[unroll] for (int i = 0; i < 1000000000; i++) x += data[i];");
    accepted_or_refused("", "[unroll] for (;;) { x++; if (data[x]) break; }");
    let loops = each(8, |i| format!("[unroll] for (int i{i} = 0; i{i} < 64; i{i}++) "));
    accepted_or_refused("", &(loops + "x += data[x];"));
}
