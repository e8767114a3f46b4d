//! Where local arrays are kept, and the shapes of copies and writes that a driver's code depends on.

use hlsl_tests::{WGSL, check_body, compile, disassemble};

fn listing(declarations: &str, body: &str) -> String {
    let source = format!(
        "RWStructuredBuffer<uint> result; {declarations}
         [numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {{ {body} }}"
    );
    disassemble(&compile(&source, "-T cs_6_0").words)
}

fn locals(declarations: &str, body: &str) -> usize {
    let is_local = |line: &&str| line.contains("OpVariable") && line.contains("Function");
    listing(declarations, body).lines().filter(is_local).count()
}

#[test]
fn a_dynamic_index_reaches_one_element_at_any_length() {
    let declarations = "struct Pair { int x; int2 v; }; void bump(inout Pair pair) { pair.x++; }";
    for length in [2, 4, 5, 70] {
        let body = format!(
            "Pair pairs[{length}] = (Pair[{length}])1;
             pairs[zero + 1].v[zero + 1] = 7;
             bump(pairs[zero]);
             for (int i = zero; i < 2; i++) {{ put(pairs[i].x); put(pairs[i].v.x); put(pairs[i].v.y); }}"
        );
        for flags in ["", "-Od", "--host wgpu", WGSL] {
            check_body(flags, declarations, &body, &[2, 1, 1, 1, 1, 7]);
        }
    }
}

#[test]
fn a_write_into_a_short_array_needs_no_memory() {
    let body =
        |length| format!("uint a[{length}] = (uint[{length}])id; a[id] = 5; result[0] = a[2];");
    assert_eq!([4, 5].map(|length| locals("", &body(length))), [0, 1]);
}

#[test]
fn only_the_variable_that_is_written_by_index_is_in_memory() {
    let body = "uint a[8] = (uint[8])id, b[8] = (uint[8])1;
        set(a, id); b[2] = id; result[0] = a[1] + b[2];";
    assert_eq!(locals("void set(inout uint a[8], uint i) { a[i] = 5; }", body), 1);
}

#[test]
fn a_copy_of_a_read_only_struct_loads_only_what_is_used() {
    let declarations = "struct Face { uint bits; uint first() { return bits & 255; } };
        struct Cluster { uint vertices[64]; Face faces[124]; };
        StructuredBuffer<Cluster> clusters;";
    let body = "Cluster it = clusters[id]; result[0] = it.vertices[it.faces[id].first()];";
    assert_eq!(locals(declarations, body), 0);
    assert_eq!(listing(declarations, body).matches("OpLoad").count(), 3);
}

#[test]
fn a_marked_loop_over_a_table_is_unrolled_if_its_length_is_known() {
    let table = "static const uint weights[6] = { 1, 2, 3, 5, 8, 13 };";
    let body = |mark, end| {
        format!("{mark} for (uint i = 0; i < {end}; i++) result[i] = weights[i % 6] + id;")
    };
    let loops = |mark, end| listing(table, &body(mark, end)).matches("OpLoopMerge").count();
    assert_eq!([loops("[unroll]", "6"), loops("[unroll]", "id"), loops("", "6")], [0, 1, 1]);

    let long = "uint sum = 0; [unroll] for (uint i = 0; i < 6000; i++) sum += weights[i % 6];";
    check_body("", table, &format!("{long} put(sum);"), &[32_000]);
}

#[test]
fn a_texel_is_padded_only_to_its_format() {
    let is_padded = |declaration: &str| {
        listing(&format!("{declaration} image;"), "image[uint2(0, 0)] = id;")
            .contains("OpCompositeConstruct")
    };
    assert!(!is_padded("RWTexture2D<uint>"));
    assert!(is_padded(r#"[[vk::image_format("rgba8ui")]] RWTexture2D<uint>"#));
}
