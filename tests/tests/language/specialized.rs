//! Arrays that specialisation constants size.

use hlsl_core::reflection::Count;
use hlsl_tests::{Job, compile, compile_error, disassemble};

const CONSTANTS: &str = "[[vk::constant_id(0)]] const int N = 1;
    [[vk::constant_id(1)]] const bool WIDE = false; RWStructuredBuffer<int> result;";

fn shader(declarations: &str, body: &str) -> String {
    format!("{CONSTANTS} {declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}")
}

#[test]
fn an_array_has_the_length_that_the_host_gives() {
    let declarations = "static const uint SIDE = 2 * N + 1;
        groupshared int tile[SIDE][WIDE ? 4 : 1][2]; static int totals[max(N, 2)];";
    let body = "const int last = N * N - 1; int squares[last + 1];
        for (int i = 0; i <= last; i++) squares[i] = i * i;
        for (uint row = 0; row < SIDE; row++) for (int c = 0; c < 4; c++) tile[row][c][1] = row * 4 + c;
        for (int j = 0; j <= last; j++) totals[j % N] += squares[j];
        result[0] = squares[8]; result[1] = tile[6][3][1]; result[2] = tile[1][0][1];
        result[3] = totals[2];";
    for flags in ["-T cs_6_0", "-T cs_6_0 -Od -fspv-target-env=vulkan1.3"] {
        let shader = compile(&shader(declarations, body), flags);
        let job = Job::new(&shader).buffer("result", &[0; 4]).specialize(0, 3).specialize(1, 1);
        assert_eq!(job.dispatch([1, 1, 1]).buffer::<i32>("result"), [64, 27, 4, 4 + 25 + 64]);
    }
}

#[test]
fn the_host_chooses_how_many_resources_it_binds() {
    let source = shader("Texture2D<int> images[N + 1];", "result[0] = images[1][uint2(0, 0)];");
    let shader = compile(&source, "-T cs_6_0");
    let images = shader.interface.resources.iter().find(|it| it.name == "images").unwrap();
    assert_eq!(images.count, Count::Unbounded);
    assert_eq!(shader.interface.spec_constants[0].name, "N");
    let text = disassemble(&shader.words);
    assert!(
        text.contains("OpSpecConstantOp %int IAdd %N") && !text.contains("RuntimeDescriptor"),
        "{text}"
    );
}

#[test]
fn what_needs_a_fixed_length_is_refused() {
    let rows = [
        ("", "int a[N], b[N]; a = b;", "", "can only be indexed"),
        ("", "int a[2][N]; result[0] = ((int2)a).x;", "", "cannot cast"),
        ("", "int a[N] = { 1 };", "", "cannot have an initialiser"),
        ("", "int a[N - 1];", "", "positive integer by default"),
        ("", "int a[N]; InterlockedAdd(a[0], 1);", "", "an atomic operation needs"),
        ("cbuffer C { int a[N]; }", "", "", "cannot lie in a constant buffer"),
        ("struct S { int a[N]; };", "", "", "not a type, a member or a parameter"),
        ("", "int a[N]; result[0] = a[0];", "--host wgpu", "wgpu does not support"),
    ];
    for (declarations, body, flags, text) in rows {
        let error = compile_error(&shader(declarations, body), &format!("-T cs_6_0 {flags}"));
        assert!(error.to_string().contains(text), "{body}: {error}");
    }
}
