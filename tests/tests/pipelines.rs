//! Geometry, tessellation and mesh pipelines, by the pixels that they draw.

use hlsl_core::Stage::{self, *};
use hlsl_core::reflection::Capability;
use hlsl_tests::{Draw, Frame, Job, compile, compile_stages, disassemble, vk};

/// Draws with the stages compiled together and then apart, each with and without `-Od`.
fn draw_every_way(source: &str, entries: &[(Stage, &str)], draw: &Draw, check: impl Fn(&Frame)) {
    for flags in ["", "-Od"] {
        check(&Job::new(&compile_stages(source, entries, flags)).draw(draw));
        let apart: Vec<_> =
            entries.iter().map(|it| compile_stages(source, &[*it], flags)).collect();
        check(&apart[1..].iter().fold(Job::new(&apart[0]), Job::with).draw(draw));
    }
}

fn assert_pixels(frame: &Frame, expected: impl Fn(u32, u32) -> [f32; 4]) {
    for (x, y) in (0..64).map(|at| (at % 8, at / 8)) {
        let (found, wanted) = (frame.pixel(x, y), expected(x, y));
        let is_near = found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(is_near, "pixel ({x}, {y}) is {found:?}, not {wanted:?}");
    }
}

#[test]
fn a_geometry_shader_turns_points_into_quads() {
    let source = "
        struct Point { float2 corner : CORNER; uint id : ID; };
        struct Pixel { float4 position : SV_Position; nointerpolation float3 tag : TAG; };
        Point vs(uint id : SV_VertexID) { Point p = { float2(id - 1.0, -1), id + 5 }; return p; }
        void emit(inout TriangleStream<Pixel> stream, float2 at, float3 tag) {
            Pixel p = { float4(at, 0, 1), tag };
            stream.Append(p);
        }
        [maxvertexcount(8)] [instance(2)]
        void gs(point Point input[1], uint instance : SV_GSInstanceID, uint primitive : SV_PrimitiveID,
                inout TriangleStream<Pixel> stream) {
            // Two strips of a quarter's height, the second drawn right to left.
            for (uint strip = 0; strip < 2; strip++) {
                float2 from = input[0].corner + float2(0, instance + 0.5 * strip);
                for (uint i = 0; i < 4; i++)
                    emit(stream, from + float2((i & 1) ^ strip, 0.5 * (i >> 1)),
                         float3(input[0].id, primitive, 2 * instance + strip));
                stream.RestartStrip();
            }
        }
        float4 ps(Pixel p) : SV_Target { return float4(p.tag, 1); }";
    let draw = Draw { count: 2, topology: vk::PrimitiveTopology::POINT_LIST, ..Draw::default() };
    draw_every_way(source, &[(Vertex, "vs"), (Geometry, "gs"), (Pixel, "ps")], &draw, |frame| {
        assert_pixels(frame, |x, y| [(5 + x / 4) as f32, (x / 4) as f32, (y / 2) as f32, 1.0]);
    });
}

#[test]
fn a_geometry_shader_picks_layers_and_clips() {
    let source = "
        struct Out { float4 position : SV_Position; float clip : SV_ClipDistance; uint layer : SV_RenderTargetArrayIndex; };
        float4 vs(uint id : SV_VertexID, out float2 clip : SV_ClipDistance) : SV_Position {
            clip = float2(id & 1, id >> 1) * 4 - 1;
            return float4(clip, 0, 1);
        }
        [maxvertexcount(6)]
        void gs(triangle float4 positions[3] : SV_Position, triangle float2 clip[3] : SV_ClipDistance,
                inout TriangleStream<Out> stream) {
            for (uint layer = 0; layer < 2; layer++) {
                for (uint i = 0; i < 3; i++) { Out o = { positions[i], clip[i][layer], layer }; stream.Append(o); }
                stream.RestartStrip();
            }
        }
        float4 ps(uint layer : SV_RenderTargetArrayIndex) : SV_Target { return layer + 1; }";
    let draw = Draw { size: [8, 8, 2], ..Draw::default() };
    draw_every_way(source, &[(Vertex, "vs"), (Geometry, "gs"), (Pixel, "ps")], &draw, |frame| {
        let found: Vec<f32> = frame.target::<f32>(0).iter().map(|pixel| pixel[0]).collect();
        let first = (0..64).map(|at| if at % 8 >= 4 { 1.0 } else { 0.0 });
        let second = (0..64).map(|at| if at / 8 >= 4 { 2.0 } else { 0.0 });
        assert_eq!(found, first.chain(second).collect::<Vec<_>>());
    });
}

#[test]
fn the_patch_constant_function_sees_every_control_point() {
    let source = r#"
        struct Corner { float2 at : POSITION; float weight : WEIGHT; };
        struct Constants { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float2 sums : SUMS; };
        struct Pixel { float4 position : SV_Position; float4 color : COLOR; };
        Corner vs(uint id : SV_VertexID) { Corner c = { float2(id & 1, id >> 1) * 2 - 1, id + 1 }; return c; }
        Constants constants(InputPatch<Corner, 4> input, const OutputPatch<Corner, 4> output, uint patch : SV_PrimitiveID) {
            Constants c = { 2, 2, 2, 2, 2, 2, patch, 0 };
            for (uint i = 0; i < 4; i++) c.sums += float2(input[i].weight, output[i].weight);
            return c;
        }
        [domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(4)] [patchconstantfunc("constants")]
        Corner hs(InputPatch<Corner, 4> input, uint i : SV_OutputControlPointID) {
            Corner c = input[i];
            c.weight *= c.weight;
            return c;
        }
        [domain("quad")]
        Pixel ds(Constants c, float2 uv : SV_DomainLocation, const OutputPatch<Corner, 4> patch) {
            float2 at = lerp(lerp(patch[0].at, patch[1].at, uv.x), lerp(patch[2].at, patch[3].at, uv.x), uv.y);
            // A tent, which only vertices that the tessellator adds can raise.
            Pixel p = { float4(at, 0, 1), float4(c.sums, 1 - abs(at.x), c.inside[1] + c.edges[3]) };
            return p;
        }
        float4 ps(Pixel p) : SV_Target { return p.color; }"#;
    let entries = [(Vertex, "vs"), (Hull, "hs"), (Domain, "ds"), (Pixel, "ps")];
    draw_every_way(
        source,
        &entries,
        &Draw { count: 4, patch_size: 4, ..Draw::default() },
        |frame| {
            assert_pixels(frame, |x, _| {
                [10.0, 30.0, 1.0 - ((x as f32 + 0.5) / 4.0 - 1.0).abs(), 4.0]
            });
        },
    );
}

#[test]
fn the_patch_constant_function_has_statics_of_its_own() {
    let source = r#"
        struct Corner { float4 position : SV_Position; };
        struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float4 seen : SEEN; };
        static float given = 2, unset, table[2] = { given, 3 };
        float calls() { static float count = given; return ++count; }
        Corner vs(uint id : SV_VertexID) { Corner c = { float2(id & 1, id >> 1) * 4 - 1, 0, 1 }; return c; }
        Patch constants() { Patch p = { 1, 1, 1, 1, given, unset, table[0], calls() }; return p; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_ccw")]
        [outputcontrolpoints(3)] [patchconstantfunc("constants")]
        Corner hs(InputPatch<Corner, 3> input, uint i : SV_OutputControlPointID) {
            given = unset = table[i & 1] = calls() + 10;
            return input[i];
        }
        [domain("tri")]
        float4 ds(float3 w : SV_DomainLocation, const OutputPatch<Corner, 3> p, Patch patch,
                  out float4 seen : SEEN) : SV_Position {
            seen = patch.seen;
            return p[0].position * w.x + p[1].position * w.y + p[2].position * w.z;
        }
        float4 ps(float4 seen : SEEN) : SV_Target { return seen; }"#;
    let entries = [(Vertex, "vs"), (Hull, "hs"), (Domain, "ds"), (Pixel, "ps")];
    draw_every_way(source, &entries, &Draw::default(), |frame| {
        assert_pixels(frame, |_, _| [2.0, 0.0, 2.0, 3.0]);
    });
}

#[test]
fn a_factor_of_zero_discards_the_patch() {
    let source = r#"
        struct Corner { float4 position : SV_Position; };
        Corner vs(uint id : SV_VertexID) {
            Corner c = { float2(id % 3 & 1, id % 3 >> 1) * 4 - 1, 0, 1 };
            return c;
        }
        void constants(uint patch : SV_PrimitiveID, out float edges[3] : SV_TessFactor, out float inside : SV_InsideTessFactor) {
            edges[0] = edges[1] = inside = 3;
            edges[2] = patch < 2 ? 1 : 0;
        }
        [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
        [outputcontrolpoints(3)] [patchconstantfunc("constants")]
        Corner hs(InputPatch<Corner, 3> input, uint i : SV_OutputControlPointID) { return input[i]; }
        [domain("tri")]
        float4 ds(float3 w : SV_DomainLocation, const OutputPatch<Corner, 3> p, uint patch : SV_PrimitiveID,
                  out uint id : PATCH) : SV_Position {
            id = patch;
            return p[0].position * w.x + p[1].position * w.y + p[2].position * w.z;
        }
        float4 ps(uint id : PATCH) : SV_Target { return id + 1; }"#;
    let entries = [(Vertex, "vs"), (Hull, "hs"), (Domain, "ds"), (Pixel, "ps")];
    draw_every_way(source, &entries, &Draw { count: 9, ..Draw::default() }, |frame| {
        assert_pixels(frame, |_, _| [2.0; 4]);
    });
}

#[test]
fn an_amplification_shader_launches_meshes_with_its_payload() {
    let source = r#"
        struct Payload { float shades[2]; };
        groupshared Payload shared_payload;
        groupshared uint groups;
        [numthreads(64, 1, 1)] void amplify(uint i : SV_GroupIndex) {
            if (i < 2) shared_payload.shades[i] = 10 + i;
            // The call's barrier comes before its counts are read.
            if (i == 63) groups = 2;
            DispatchMesh(groups, 1, 1, shared_payload);
        }
        struct Vertex { float4 position : SV_Position; float shade : SHADE; bool is_right : RIGHT; };
        void place(out Vertex v, uint group, uint i, float shade) {
            v.position.xy = float2(group + (i & 1) - 1.0, (i >> 1) * 2.0 - 1);
            v.position.zw = float2(0, 1);
            v.shade = shade;
            v.is_right = group == 1;
        }
        [outputtopology("triangle")] [numthreads(4, 1, 1)]
        void mesh(uint i : SV_GroupIndex, uint group : SV_GroupID, in payload Payload given,
                  out vertices Vertex corners[4], out indices uint3 triangles[2]) {
            SetMeshOutputCounts(4, 2);
            place(corners[i], group, i, given.shades[group]);
            if (i < 2) triangles[i] = uint3(0, 1, 2) + i;
        }
        float4 ps(Vertex v) : SV_Target { return float4(v.shade, v.is_right, 0, 1); }"#;
    let entries = [(Amplification, "amplify"), (Mesh, "mesh"), (Pixel, "ps")];
    draw_every_way(source, &entries, &Draw { count: 1, ..Draw::default() }, |frame| {
        assert_pixels(frame, |x, _| [(10 + x / 4) as f32, (x / 4) as f32, 0.0, 1.0]);
    });
}

#[test]
fn a_mesh_shader_culls_clips_and_tags_primitives() {
    let source = r#"
        struct Vertex { float4 position : SV_Position; float2 clip : SV_ClipDistance; };
        struct Primitive { float2 tag : TAG; int id : SV_PrimitiveID; bool culled : SV_CullPrimitive; };
        [outputtopology("triangle")] [numthreads(3, 1, 1)]
        void mesh(uint i : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[3],
                  out primitives Primitive extras[3]) {
            SetMeshOutputCounts(3, 3);
            float2 at = float2(i & 1, i >> 1) * 4 - 1;
            Vertex corner = { float4(at, 0, 1), at };
            corners[i] = corner;
            triangles[i] = uint3(0, 1, 2);
            extras[i].tag = float2(i, 7);
            extras[i].id = 40 + i;
            // Lavapipe aborts on a store of a computed value here.
            if (i == 2) extras[i].culled = true; else extras[i].culled = false;
        }
        float4 ps(uint id : SV_PrimitiveID, nointerpolation float2 tag : TAG) : SV_Target { return float4(tag, id, 1); }"#;
    for (flags, rows) in [("", 4..8), ("-fvk-invert-y", 0..4)] {
        let shader = compile_stages(source, &[(Mesh, "mesh"), (Pixel, "ps")], flags);
        let frame = Job::new(&shader).draw(&Draw { count: 1, ..Draw::default() });
        let drawn = |x, y| x >= 4 && rows.contains(&y);
        assert_pixels(&frame, |x, y| if drawn(x, y) { [1.0, 7.0, 41.0, 1.0] } else { [0.0; 4] });
    }
}

#[test]
fn a_library_has_its_marked_functions_and_for_linking_its_exports() {
    let source = r#"
        export float twice(float x) { return x * 2; }
        float4 unmarked() : SV_Target { return 0; }
        [shader("pixel")] float4 shade() : SV_Target { return twice(1); }
        [shader("compute")] [numthreads(1, 1, 1)] void work() {}"#;
    for (flags, links) in [("", false), ("-fspv-target-env=universal1.5", true)] {
        let library = compile(source, &format!("-T lib_6_6 {flags}"));
        let names: Vec<_> = library.interface.entry_points.iter().map(|it| &it.name).collect();
        assert_eq!(names, ["shade", "work"]);
        assert_eq!(disassemble(&library.words).contains(r#""twice" Export"#), links);
    }
}

/// No driver that the tests can count on has SPV_NV_mesh_shader.
#[test]
fn dxcs_default_target_gets_a_valid_nv_mesh_shader() {
    let source = r#"
        struct Vertex { float4 position : SV_Position; };
        [outputtopology("line")] [numthreads(2, 1, 1)]
        void main(uint i : SV_GroupIndex, out vertices Vertex ends[2], out indices uint2 lines[3]) {
            SetMeshOutputCounts(2, 1);
            ends[i].position = i;
            lines[0] = uint2(0, 1);
        }"#;
    let capabilities = |flags| compile(source, flags).interface.capabilities;
    assert!(capabilities("-T ms_6_5").contains(&Capability::MeshShadingNV));
    assert!(
        capabilities("-T ms_6_5 -fspv-target-env=vulkan1.3").contains(&Capability::MeshShadingEXT)
    );
}

#[test]
fn a_mesh_cannot_have_more_vertices_than_it_declares() {
    let source = r#"
        struct Vertex { float4 position : SV_Position; };
        [outputtopology("triangle")] [numthreads(1, 1, 1)]
        void main(out vertices Vertex corners[3], out indices uint3 triangles[1]) {
            uint count = 3;
            SetMeshOutputCounts(++count, 1);
        }"#;
    let error = hlsl_tests::compile_error(source, "-T ms_6_5 -fspv-target-env=vulkan1.3");
    assert!(error.to_string().contains("the shader declares only 3 vertices"), "{error}");
}
