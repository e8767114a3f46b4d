//! Shapes that a driver makes less code of, each with the values that it must still compute.

use hlsl_tests::{WGSL, check_body, compile, disassemble};

#[track_caller]
fn check(declarations: &str, body: &str, expected: &[i32]) {
    for host in ["", "--host wgpu", WGSL] {
        check_body(host, declarations, body, expected);
    }
}

fn listing(declarations: &str, body: &str) -> String {
    let source = format!(
        "RWStructuredBuffer<int> result; static int zero = result[0], written;
         void put(int value) {{ result[written++] = value; }}
         {declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    disassemble(&compile(&source, "-T cs_6_0").words)
}

#[test]
fn a_result_is_undefined_only_on_edges_that_never_read_it() {
    let find = "bool find(int key, inout int found) {
        if (key < 0) return false;
        found = 7;
        if (key > 9) return false;
        found = key * key;
        return true;
    }";
    for (uses, is_unread, expected) in [
        ("if (ok) put(found);", true, &[9][..]),
        ("if (!ok) continue; put(found);", true, &[9]),
        ("if (!ok) put(found);", true, &[5, 7]),
        ("if (ok) put(0); else put(found);", true, &[5, 0, 7]),
        ("if (ok) put(found); else put(-found);", false, &[-5, 9, -7]),
        ("if (!ok) { put(found); continue; } put(found);", false, &[5, 9, 7]),
        ("if (ok) put(found); put(found);", false, &[5, 9, 9, 7]),
        ("if (key > 0) { if (!ok) continue; } put(found);", false, &[5, 9]),
    ] {
        let body = format!(
            "for (int key = zero - 4; key < 11; key += 7) {{
                int found = 5; bool ok = find(key, found); {uses}
            }} put(-1);"
        );
        check(find, &body, &[expected, &[-1]].concat());
        assert_eq!(listing(find, &body).contains("OpUndef"), is_unread, "{uses}");
    }
}

#[test]
fn a_loop_with_continue_and_break_needs_no_flag() {
    let body = |step| {
        format!(
            "int sum = 0, i = zero;
             for (; i < 9; {step}) {{ if (i == 2) continue; if (sum > 7) break; sum += i; }}
             put(sum); put(i);"
        )
    };
    let next = "int next(int i) { for (int j = i; j < 20; j++) if (j > i) return j; return 99; }";
    check("", &body("i++"), &[8, 5]);
    check(next, &body("i = next(i)"), &[8, 5]);
    assert!(!listing("", &body("i++")).contains("OpPhi %bool"));
}

#[test]
fn a_vector_is_indexed_by_selections() {
    let body = "int4 v = int4(1, 2, 3, 4); bool2 b = false;
        for (int i = zero; i < 4; i++) { v[i] += 10 * v[3 - i]; b[i & 1] = !b[~i & 1]; }
        put(v.x); put(v.y); put(v.z); put(v.w); put(b.x); put(b.y);";
    check("", body, &[41, 32, 323, 414, 1, 0]);
    assert!(!listing("", body).contains("Dynamic"));

    // Outside a loop, the vector is no variable.
    let body = "int4 v = int4(1, 2, 3, 4); v[zero + 1] += v[3 - zero]; put(v.x); put(v.y);";
    check("", body, &[1, 6]);
    let text = listing("", body);
    assert!(text.contains("OpSelect ") && !text.contains("Dynamic"), "{text}");
}

#[test]
fn a_vector_that_a_loop_writes_by_index_is_in_memory() {
    let twice = "void twice(inout int4 v) { v *= 2; }";
    for (body, is_in_memory, expected) in [
        ("v[zero + 1] = 9;", false, [1, 9, 3, 4]),
        ("for (int i = zero; i < 2; i++) v[1] += i + 1;", false, [1, 5, 3, 4]),
        (
            "for (int i = zero; i < 2; i++) { int4 w = v; w[i] = 0; v = w.yzwx; }",
            false,
            [0, 4, 0, 2],
        ),
        ("for (int i = zero; i < 6; i++) v[i & 3] += 10;", true, [21, 22, 13, 14]),
        (
            "for (int i = zero; i < 4; i++) { if (i == 1) twice(v); else v[i]++; v.xw = v.wx; }",
            true,
            [5, 4, 7, 8],
        ),
    ] {
        let body =
            format!("int4 v = int4(1, 2, 3, 4); {body} put(v.x); put(v.y); put(v.z); put(v.w);");
        check(twice, &body, &expected);
        assert_eq!(listing(twice, &body).contains("_ptr_Function"), is_in_memory, "{body}");
    }
    let unread = "int4 v = 0; for (int i = zero; i < 4; i++) v[i] = inputs[i]; put(1);";
    assert!(!listing("StructuredBuffer<int> inputs;", unread).contains("inputs"));
}

#[test]
fn a_swizzle_of_every_lane_in_order_is_one_store() {
    let stores = |lanes| {
        let body = format!("pairs[0].{lanes} = int2(zero, 1);");
        listing("RWStructuredBuffer<int2> pairs;", &body).matches("OpStore").count()
    };
    assert_eq!([stores("xy"), stores("yx")], [1, 2]);
}

#[test]
fn the_fields_of_a_copied_element_are_loaded_once_and_together() {
    let declarations = "struct Item { int a, b, unused; }; StructuredBuffer<Item> items;
        void fetch(inout Item it) {
            if (zero < 0) return;
            it = items[1];
            if (zero == 1) return;
            put(0);
        }";
    for body in [
        "Item it = (Item)0; fetch(it); put(it.a + it.b);",
        "Item it = items[1]; if (it.a > 0) put(it.b);",
    ] {
        let text = listing(declarations, body);
        let is_read = |line: &str| line.contains("OpAccessChain") && line.contains("%items");
        let lines = text.lines().enumerate();
        let reads: Vec<usize> = lines.filter(|it| is_read(it.1)).map(|it| it.0).collect();
        assert!(matches!(reads[..], [a, b] if b == a + 2), "{text}");
    }
}

#[test]
fn minimum_precision_reaches_texels_comparisons_and_choices() {
    let is_relaxed = |body: &str, op: &str| {
        let source = format!(
            "Texture2D<min16float4> low; Texture2D<float4> high; SamplerState near;
             float4 main(float2 uv : UV) : SV_Target {{
                 min16float h = low.Load(0).x; float4 r = 0; {body}; return r;
             }}"
        );
        let text = disassemble(&compile(&source, "-T ps_6_0").words);
        let line = text.lines().rfind(|line| line.contains(op)).unwrap();
        let id = line.split_whitespace().next().unwrap();
        text.contains(&format!("OpDecorate {id} RelaxedPrecision"))
    };
    assert!(is_relaxed("r = low.Gather(near, uv)", "OpImageGather"));
    assert!(is_relaxed("r = low[uint2(uv)]", "OpImageFetch"));
    assert!(!is_relaxed("r = high.Gather(near, uv)", "OpImageGather"));
    assert!(is_relaxed("r = h < 1", "OpFOrdLessThan"));
    assert!(!is_relaxed("r = float(h) < 0.1f", "OpFOrdLessThan"));
    // A choice is relaxed only if that loses nothing of either value.
    for (other, expected) in [("0.5", true), ("0.1", false), ("65536", false), ("uv.y", false)] {
        let phi = format!("float x = {other}; if (uv.x > 0) x = h * h; r = x");
        assert_eq!(is_relaxed(&phi, "OpPhi"), expected, "{other}");
        let select = format!("float x = {other}; r = uv.x > 0 ? float(h) : x");
        assert_eq!(is_relaxed(&select, "OpSelect"), expected, "{other}");
    }
}

#[test]
fn one_lane_of_a_vector_in_memory_is_loaded_alone() {
    let declarations = "struct Item { int4 v[2]; }; RWStructuredBuffer<Item> items;
        cbuffer Sizes { int4 size; }; groupshared int4 tile[2];";
    let text = listing(declarations, "tile[0].w = size.y; put(items[zero].v[1].z + tile[zero].w);");
    let vector = text.lines().find(|line| line.contains("OpTypeVector")).unwrap();
    let vector = vector.split_whitespace().next().unwrap();
    let loads_vector = |line: &str| line.split_whitespace().skip(2).take(2).eq(["OpLoad", vector]);
    assert!(!text.lines().any(loads_vector), "{text}");

    let body = "tile[zero + 1] = int4(1, 2, 3, 4); put(tile[1].z); put(tile[1].wy.y);";
    check("groupshared int4 tile[2];", body, &[3, 2]);
}
