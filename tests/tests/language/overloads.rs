//! Which overload a call reaches, and the types of results.

use crate::expressions::KIND;
use crate::{check, check_with};

/// Each row is an argument's type, the parameter that must win, and one that must lose.
#[track_caller]
fn check_ranking(flags: &str, rows: &[(&str, &str, &str)]) {
    let mut declarations = String::new();
    let mut body = String::new();
    for (index, (argument, winner, loser)) in rows.iter().enumerate() {
        declarations += &format!(
            "int a{index}({winner} x) {{ return 1; }} int a{index}({loser} x) {{ return 2; }}
             int b{index}({loser} x) {{ return 2; }} int b{index}({winner} x) {{ return 1; }}"
        );
        body += &format!("put(a{index}(({argument})zero)); put(b{index}(({argument})zero));");
    }
    let flags = format!("{flags} -Werror=ambiguous-call");
    check_with(&flags, &declarations, &body, &vec![1; 2 * rows.len()]);
}

#[test]
fn a_conversion_is_ranked_by_the_type_that_both_ends_meet_in() {
    check_ranking(
        "",
        &[
            ("int", "uint64_t", "uint"),
            ("int", "bool", "float"),
            ("uint", "int", "float"),
            ("int", "uint", "min16int"),
            ("int64_t", "int", "float"),
            ("float", "double", "half"),
            ("half", "float", "int"),
            ("min16uint", "uint", "int"),
            ("int", "float", "half"),
        ],
    );
    check_ranking(
        "-enable-16bit-types",
        &[
            ("int16_t", "uint", "uint16_t"),
            ("half", "double", "int16_t"),
            ("uint16_t", "int16_t", "half"),
        ],
    );
}

#[test]
fn a_splat_costs_least_and_a_truncation_most() {
    check_ranking(
        "",
        &[("float", "float4", "double"), ("float3", "int3", "float2"), ("int", "float", "float2")],
    );
}

#[test]
fn the_worst_conversions_of_all_arguments_decide() {
    let declarations = "int f(float a, float b) { return 1; } int f(int a, int b) { return 2; }
        int g(inout int x) { return 1; } int g(inout double x) { return 2; }
        int h(out int x) { x = 0; return 1; } int h(float x) { return 2; }";
    let body = "float x = zero; int64_t wide = zero;
        put(f(x, zero)); put(f(x, x)); put(g(wide)); put(h(zero + 1));";
    check(declarations, body, &[2, 1, 1, 2]);
}

#[test]
fn intrinsics_meet_in_the_type_that_operators_do() {
    let body = "uint u = zero + 3; int64_t wide = zero - 3; half h = zero; min16int small = zero;
        put(kind(min(u, wide))); put(min(u, wide)); put(kind(mul(wide, u))); put(kind(max(h, zero)));
        put(kind(lerp(h, 1, 0.5))); put(kind(abs(u > 0))); put(kind(reversebits(small)));
        put(max(wide, 0x80000000) >> 31); put(kind(h * max(1, 2))); put(kind(refract(h, h, 1.f)));";
    check(KIND, body, &[7, 3, 7, 3, 4, 3, 1, 1, 4, 3]);
}

#[test]
fn a_function_can_wrap_the_intrinsic_of_its_name() {
    let declarations = "float sqrt(float x) { return sqrt(abs(x)); }
        template<typename T> T max(T a, T b) { return max(a, b) + 1; }
        float noise(float x) { return 5; }";
    let body = "put(sqrt(zero - 16.f)); put(max(zero, zero + 2)); put(noise(half(zero)));";
    check(declarations, body, &[4, 3, 5]);
}

#[test]
fn a_choice_between_literals_is_a_literal() {
    let body = "half h = zero; double tenth = select(zero == 0, 0.1, 2);
        double2 both = select(int2(zero, 1), 0.1, 0.2);
        put(tenth == 0.1l); put(both.x == 0.2l); put(kind(h * select(zero, 1, 2)));
        put(select(bool2(zero, 1), 3, 4).y); put(kind(select(zero, 1, 2)));";
    check(KIND, body, &[1, 1, 4, 3, 1]);
}
