//! Vertex buffers: their matrices, and their layouts in each variant and entry point.

use glam::{Mat3, Mat4, Vec3, vec2, vec3};
use hlsl_core::{Compiled, Entry, Stage};
use hlsl_tests::{Draw, Job, compile, compile_with, options};
use include_hlsl::include_hlsl;

/// Declares the module `matrices`, and its source.
macro_rules! with_source {
    ($source:literal) => {
        const MATRICES: &str = $source;
        include_hlsl!(mod matrices, stage = vert, math = glam, source = $source);
    };
}

with_source!(
    "
    struct Instance { float4x4 model : A; row_major float3x3 spin : B; float2x3 wide : C; };
    float4 main(Instance i, float2x2 turns[2] : D, uint id : SV_VertexID, out float4 c : COLOR) : SV_Position {
        c = float4(mul(i.model, float4(0, 0, 0, 1)).x, mul(float3(0, 0, 1), i.spin).x, i.wide[1][2], turns[1][0][1]);
        return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1);
    }"
);

fn compile_matrices(flags: &str, is_ordered: bool) -> Compiled {
    let mut options = options(flags);
    options.entries.push(Entry::new("main", Some(Stage::Vertex)));
    options.ordered_vertex_matrices = is_ordered;
    compile_with(MATRICES, &options)
}

#[test]
fn a_glam_matrix_means_what_it_means_in_any_buffer() {
    use include_hlsl::bytemuck::bytes_of;
    let model = Mat4::from_translation(vec3(5.0, 0.0, 0.0));
    let spin = Mat3::from_cols(Vec3::ZERO, Vec3::ZERO, vec3(6.0, 0.0, 0.0));
    let wide = [vec2(0.0, 0.0), vec2(0.0, 0.0), vec2(0.0, 7.0)];
    // Its stride is 124 bytes, which `Mat4`'s alignment does not divide.
    let instance = matrices::Instance::new(model.to_cols_array_2d(), spin, wide);
    let turns = matrices::VertexInput::new([glam::Mat2::from_cols_array(&[0.0, 0.0, 8.0, 0.0]); 2]);
    let vertex_data = [bytes_of(&instance), bytes_of(&turns)].concat().repeat(3);
    let draw = Draw { size: [1, 1, 1], vertex_data, ..Draw::default() };

    assert_eq!(compile_matrices("", true).words, matrices::SPIRV);
    for flags in ["", "--host wgpu"] {
        let pixel = "float4 main(float4 c : COLOR) : SV_Target { return c; }";
        let pixel = compile(pixel, &format!("-T ps_6_0 {flags}"));
        let frame = Job::new(&compile_matrices(flags, true)).with(&pixel).draw(&draw);
        assert_eq!(frame.pixel(0, 0).map(f32::round), [5.0, 6.0, 7.0, 8.0], "{flags}");
    }
}

#[test]
fn a_build_script_cannot_pair_glam_with_rows() {
    let mut rust = hlsl_reflect::RustOptions::default();
    rust.math = hlsl_reflect::Math::Glam;
    let error = hlsl_reflect::rust_shader(&compile_matrices("", false), &rust).unwrap_err();
    assert!(error.to_string().contains("ordered_vertex_matrices"), "{error}");
}

include_hlsl!(mod varied, stage = vert, host = ash, variants = { SKINNED, FLAT }, source = "
    struct Vertex {
    #ifdef FLAT
        float2 position : POSITION;
    #else
        float3 position : POSITION;
    #endif
    };
    float4 main(Vertex v
    #ifdef SKINNED
        , float4 weights : WEIGHTS
    #endif
    ) : SV_Position {
        float4 position = v.position.xyxy;
    #ifdef SKINNED
        position *= weights;
    #endif
        return position;
    }
");

/// The stride of each buffer.
fn strides(state: ash::vk::PipelineVertexInputStateCreateInfo) -> Vec<u32> {
    let count = state.vertex_binding_description_count as usize;
    // SAFETY: the state points at that many constant descriptions.
    let bindings =
        unsafe { std::slice::from_raw_parts(state.p_vertex_binding_descriptions, count) };
    bindings.iter().map(|binding| binding.stride).collect()
}

#[test]
fn each_variant_has_the_layout_that_it_declares() {
    let all = varied::Variant::ALL.map(|it| strides(varied::host::vertex_input_state_for(it)));
    assert_eq!(all, [vec![12], vec![8], vec![12, 16], vec![8, 16]]);
    assert_eq!((size_of::<varied::Vertex>(), size_of::<varied::Vertex_FLAT_1>()), (12, 8));
}

include_hlsl!(mod passes, vert = ["depth", "lit"], host = ash, per_instance = [Place], source = "
    struct Place { float4 offset : OFFSET; };
    StructuredBuffer<Place> places;
    float4 depth(float3 p : P, Place place) : SV_Position { return p.xyzz + place.offset; }
    float4 lit(float3 p : P, float3 n : N, Place place) : SV_Position {
        return (p + n).xyzz + place.offset + places[0].offset;
    }
");

#[test]
fn each_entry_point_has_its_own_layout() {
    use passes::host::*;
    assert_eq!(strides(depth_vertex_input_state()), [12, 16]);
    assert_eq!(strides(lit_vertex_input_state()), [24, 16]);
    assert_eq!((depth_VERTEX_ATTRIBUTES[1].location, lit_VERTEX_ATTRIBUTES[2].location), (1, 2));
    assert_eq!(lit_VERTEX_BINDINGS[1].input_rate, ash::vk::VertexInputRate::INSTANCE);
    assert_eq!((size_of::<passes::VertexInput_lit>(), size_of::<passes::Place_vertex>()), (24, 16));
}
