//! The C preprocessor.

use crate::preprocess;

/// The output on one line, without `#line`.
fn text_of(files: &[(&str, &str)], args: &str) -> String {
    let listing = preprocess(files, args).unwrap_or_else(|error| panic!("{error}"));
    let lines = listing.text.lines().filter(|line| !line.starts_with("#line"));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn expands(source: &str, expected: &str) {
    assert_eq!(text_of(&[("a.hlsl", source)], ""), expected, "{source}");
}

#[track_caller]
fn refused(source: &str, line: u32, message: &str) {
    let error = preprocess(&[("a.hlsl", source)], "").unwrap_err();
    let first = &error.diagnostics[0];
    assert!(first.message.contains(message), "{error}");
    assert_eq!(first.location.as_ref().unwrap().line, line, "{error}");
}

#[test]
fn a_macro_is_not_expanded_within_itself() {
    expands("#define a a b\n#define b a c\na", "a a c");
    expands("#define f(x) x f(x)\nf(f(1))", "1 f(1) f(1 f(1))");
    expands("#define id(x) x\nid(id)(1)", "id(1)");
    expands("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g");
    expands("#define z z[0]\n#define id(x) x\nid(id(z))", "z[0]");
}

#[test]
fn a_call_may_be_completed_by_later_text() {
    expands("#define f(x) [x]\n#define g f\ng /* gap */\n (1) g;", "[ 1] f;");
    expands("#define f(x) [x]\n#define open f(1 +\nopen 2)", "[1 + 2]");
    expands("#define f(x) [x]\nf\n#define y\n(1)", "f (1)");
    expands("#define f(a, b) b a\nf(1,\n#ifdef f\n2\n#else\n3\n#endif\n)", "2 1");
    expands("#define none()\n#define f(x) [x]\n#define id(x) x\nid(f none() (1))", "[1]");
}

#[test]
fn pasting_takes_arguments_as_written_and_is_rescanned() {
    let cat = "#define N 4\n#define cat(a, b) a##b\n#define xcat(a, b) cat(a, b)\n#define ab 7\n";
    expands(&format!("{cat}cat(float, N) xcat(float, N) cat(a, b)"), "floatN float4 7");
    expands(&format!("{cat}cat(, x) cat(x, ) [cat(,)] cat(<, <=) cat(1., 5f)"), "x x [] <<= 1.5f");
    expands(
        "#define t(a, b, c) q a##b##c\nt(1,,3) t(,,3) t(,,) t(1 2,3,4 5)",
        "q 13 q 3 q q 1 234 5",
    );
    expands("#define get(v, m) v.##m\nget(p, x)", "p.x");
    let legacy = text_of(&[("a.hlsl", &format!("{cat}cat(float, N)"))], "-flegacy-macro-expansion");
    assert_eq!(legacy, "float4");
}

#[test]
fn an_optional_group_is_kept_if_the_rest_expands_to_something() {
    let call = "#define none\n#define f(a, ...) g(a __VA_OPT__(, (__VA_ARGS__)))\n";
    expands(&format!("{call}f(1) f(1,) f(1, none) f(1, 2, 3)"), "g(1) g(1) g(1) g(1 , (2, 3))");
    expands("#define f(a, ...) a##__VA_OPT__(m n)##z\nf(x) f(x, 1)", "xz xm nz");
    expands("#define f(...) q __VA_OPT__(m)##z __VA_OPT__()\nf() f(1)", "q z q mz");
    expands("#define f(a) __VA_OPT__(a)\nf(1)", "__VA_OPT__(1)");
    for body in ["__VA_OPT__", "__VA_OPT__ x ()", "__VA_OPT__((x)", "__VA_OPT__(__VA_OPT__())"] {
        refused(&format!("\n#define f(...) {body}"), 2, "`__VA_OPT__` needs");
    }
}

#[test]
fn one_line_s_pasting_never_changes_another_s() {
    let compile = |declarations: &str, args| {
        let source = format!(
            "#define N 4\n#define cat(a, b) a##b\n{declarations}
             float main() : SV_Target {{ return cat(v, N); }}"
        );
        crate::compile(&[("a.frag", source)], args)
    };
    let error = compile("static const float v4 = 4;", "").unwrap_err();
    assert!(error.diagnostics[0].help.as_ref().unwrap().contains("-flegacy-macro-expansion"));
    let both = "static const float v4 = 4, vN = 5;";
    let legacy = compile(both, "-flegacy-macro-expansion").unwrap();
    assert_ne!(legacy.words, compile(both, "").unwrap().words);
}

#[test]
fn stringizing_keeps_one_space_and_escapes_quotes() {
    expands("#define s(x) #x\ns( a  +b \"c\\n\" ) s()", r#""a +b \"c\\n\"" """#);
    expands("#define s(x) #x\n#define xs(x) s(x)\n#define N 4\ns(N) xs(N)", r#""N" "4""#);
}

#[test]
fn variadic_macros() {
    expands("#define f(a, ...) a(__VA_ARGS__)\nf(g) f(g, 1, (2, 3))", "g() g(1, (2, 3))");
    expands("#define f(a, ...) g(a, ##__VA_ARGS__)\nf(1) f(1,2)", "g(1) g(1,2)");
    expands("#define f(rest...) [rest]\nf(1, 2) f()", "[1, 2] []");
}

#[test]
fn lines_are_spliced_even_within_a_token() {
    expands("#define f\\\n(x) x \\  \r\n + 1\nf(2)", "2 + 1");
    expands("flo\\\nat x +\\\n= 1\\\n2; // \\\nhidden\n\"a\\\nb\"", "float x += 12 ; \"ab\"");
    expands("#define f /* a\nb */ 1\nf \\", "1");
}

#[test]
fn a_stray_backslash_is_a_token_like_any_other() {
    expands("a \\\\ b", "a \\\\ b");
    expands("#define cat(a, b) a##b\ncat(+, \\) cat(\\, \\) _Pragma(\"once \\\\\")", "+\\ \\\\");
}

#[test]
fn numbers_are_single_tokens() {
    expands("#define e 9\n#define xx 9\n1e+e 1.xx 0xe+e 1.#INF", "1e+e 1.xx 0xe +9 1.#INF");
}

#[test]
fn conditions_use_c_arithmetic() {
    let truths = [
        "1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 % 2 == -1 && (1 << 40) > 0 && -8 >> 1 == -4",
        "-1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0 && 0xffffffffffffffff > 0",
        "010 == 8 && 0b11 == 3 && 5ull == 5 && 'a' == 97 && '\\n' == 10 && ~0 == -1",
        "1 || 1 / 0",
        "0 ? 1 / 0 : !unknown && true && !false",
        "defined X && defined(X) && !defined Y && HAS_X && twice(X) == 4",
        "__has_include(\"a.hlsl\") && !__has_include(<no/such.h>) && !__has_feature(x)",
    ];
    for truth in truths {
        let macros = "#define X 2\n#define HAS_X defined(X)\n#define twice(a) (2 * a)";
        expands(&format!("{macros}\n#if {truth}\nyes\n#else\nno\n#endif"), "yes");
    }
}

#[test]
fn inactive_text_is_not_read() {
    expands(
        "#if 0\ndon't\n#bogus\n#if 1/0\n#else\na\n#endif\n#elif 1\nb\n#elif 1/0\nc\n#endif",
        "b",
    );
    expands(
        "#if 0\n/*\n#endif\n*/ x #endif \\\n#endif\n\"/*\"\n// /*\n /**/ # else\na\n#endif",
        "a",
    );
}

#[test]
fn built_in_macros() {
    expands("#define L __LINE__\n\nL __FILE__ __COUNTER__ __COUNTER__", "3 \"a.hlsl\" 0 1");
    expands("#line 40 \"b.fx\"\n__LINE__ __FILE__\n# 7\n__LINE__", "40 \"b.fx\" 7");
    let source = "__HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_TARGET_MINOR \
                  __SPIRV_MINOR_VERSION__ __HLSL_ENABLE_16_BIT A B f(3)";
    let args =
        "-T cs_6_6 -HV 2018 -fspv-target-env=vulkan1.2 -enable-16bit-types -DA -D B= -Df(x)=x";
    assert_eq!(text_of(&[("a.hlsl", source)], args), "2018 5 6 5 1 1 3");
}

#[test]
fn pragmas() {
    expands("a _Pragma(\"pack_matrix(row_major)\") b", "a #pragma pack_matrix(row_major) b");
    expands(
        "#define X 1\n#pragma push_macro(\"X\")\n#undef X\nX\n#pragma pop_macro(\"X\")\nX",
        "X 1",
    );
}

#[test]
fn includes_are_sought_beside_each_includer_and_then_in_the_given_folders() {
    let files = [
        ("top/a.hlsl", "#include \"sub/b.h\"\n#define H <c.h>\n#include H\n#include <d.h>"),
        (
            "top/sub/b.h",
            "#include \"c.h\"\n#include \"d.h\"\n#include \"e.h\"\n#include \"../d.h\"",
        ),
        ("top/sub/c.h", "sub_c"),
        ("top/c.h", "top_c"),
        ("top/d.h", "top_d"),
        ("lib/c.h", "lib_c"),
        ("lib/e.h", "lib_e"),
    ];
    assert_eq!(text_of(&files, "-I lib"), "sub_c top_d lib_e top_d lib_c top_d");
    let read = preprocess(&files, "-I lib").unwrap().dependencies;
    assert_eq!((read.len(), read[0].to_str()), (6, Some("top/a.hlsl")));
}

#[test]
fn only_a_true_guard_keeps_a_file_from_being_read_again() {
    let twice = |between: &str, header: &str| {
        let main = format!("#include \"h.h\"\n{between}\n#include \"x/../h.h\"");
        text_of(&[("a.hlsl", &main), ("h.h", header)], "")
    };
    assert_eq!(twice("", "#pragma once\nx"), "x");
    assert_eq!(twice("", "// h\n#ifndef G\n#define G\nx\n#endif // G\n"), "x");
    assert_eq!(twice("#undef G", "#ifndef G\n#define G\nx\n#endif"), "x x");
    assert_eq!(twice("", "#ifndef G\n#define G\nx\n#endif\ny"), "x y y");
    assert_eq!(twice("", "y\n#ifndef G\n#define G\nx\n#endif"), "y x y");
    assert_eq!(twice("", "#ifndef G\n#define G\nx\n#else\ny\n#endif"), "x y");
}

#[test]
fn preprocessed_text_preprocesses_to_itself() {
    let source = "#define neg -\n#define f(a) a\n-neg f(1)f(2) f(\nx\n)\n\n\n\n\n\n\n\n\n\n\n\nend";
    let once = preprocess(&[("a.hlsl", source)], "").unwrap().text;
    assert_eq!(text_of(&[("b.hlsl", &once)], ""), "- - 1 2 x end");
    assert!(once.ends_with("#line 17 \"a.hlsl\"\nend\n"), "{once}");
}

#[test]
fn mistakes_are_errors_at_their_line() {
    refused("\n#error don't do this", 2, "#error don't do this");
    refused("\n#if 1\n", 2, "no `#endif`");
    refused("\n#endif", 2, "no `#if`");
    refused("#if 0\n#else\n#else\n#endif", 3, "already had its `#else`");
    refused("#if 1 / 0\n#endif", 1, "divides by zero");
    refused("#if 1.5\n#endif", 1, "only integers");
    refused("#if 1 2\n#endif", 1, "expected an operator");
    refused("#if\n#endif", 1, "expected a value");
    refused("#defin x", 1, "unknown directive `#defin`");
    refused("#define f(a, a)", 1, "already has a parameter");
    refused("#define f(a) #b", 1, "`#` must be followed");
    refused("#define f a ##", 1, "`##` needs a token");
    refused("#define f(a, b)\nf(1)", 2, "takes 2 arguments, not 1");
    refused("#define f(a)\nf(1\n\n", 2, "no closing `)`");
    refused("\n#include \"gone.h\"", 2, "cannot find `gone.h`");
    refused("a\n/* b\n", 2, "never closed");
}
