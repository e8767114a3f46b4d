//! Several entry points in one module.

use hlsl_core::Stage::{self, *};
use hlsl_core::{Compiled, Entry, FileSystem, Source};
use hlsl_tests::{Draw, Job, compile, compile_stages, disassemble, options};

const CORNER: &str =
    "float4 corner(uint id) { return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1); }";

/// The harness runs all the entry points that an interface lists.
fn only(module: &Compiled, names: &[&str]) -> Compiled {
    let mut module = module.clone();
    module.interface.entry_points.retain(|entry| names.contains(&entry.name.as_str()));
    module
}

#[test]
fn kernels_share_their_bindings_and_get_names_of_their_own() {
    let source = "RWStructuredBuffer<uint> unused, values;
        [numthreads(1, 1, 1)] void main() { values[0] += 1; }
        [numthreads(2, 1, 1)] void main_1(uint i : SV_GroupIndex) { values[i] *= 3; }";
    let entries = [(Compute, "main"), (Compute, "main_1"), (Compute, "main")];
    for flags in ["", "--host wgpu"] {
        let module = compile_stages(source, &entries, flags);
        assert_eq!(module.interface.resources.len(), 1);
        for (name, expected) in [("main", [3, 5]), ("main_1", [6, 15]), ("main_2", [3, 5])] {
            let kernel = only(&module, &[name]);
            let results = Job::new(&kernel).buffer("values", &[2u32, 5]).dispatch([1, 1, 1]);
            assert_eq!(results.buffer::<u32>("values"), expected);
        }
    }
}

#[test]
fn a_pixel_shader_follows_any_vertex_shader_that_writes_its_inputs() {
    let source = format!(
        "{CORNER}
        float4 full(uint id : SV_VertexID, out float a : A, out float2 b : B) : SV_Position {{
            a = 1; b = 2; return corner(id);
        }}
        float4 turned(uint id : SV_VertexID, out float c : C, out float2 b : B, out float a : A) : SV_Position {{
            a = 3; b = 4; c = 5; return corner(id);
        }}
        float4 bare(uint id : SV_VertexID) : SV_Position {{ return corner(id); }}
        float4 ps(float2 b : B, nointerpolation float a : A) : SV_Target {{ return float4(a, b, 0); }}"
    );
    let entries = [(Vertex, "full"), (Vertex, "turned"), (Vertex, "bare"), (Pixel, "ps")];
    for flags in ["", "--host wgpu"] {
        let module = compile_stages(&source, &entries, flags);
        for (vertex, expected) in [("full", [1.0, 2.0, 2.0, 0.0]), ("turned", [3.0, 4.0, 4.0, 0.0])]
        {
            let pair = only(&module, &[vertex, "ps"]);
            assert_eq!(Job::new(&pair).draw(&Draw::default()).pixel(1, 1), expected);
        }
    }
}

#[test]
fn the_push_constants_of_one_pipeline_overlap_only_where_they_agree() {
    let source = |second: &str| {
        format!(
            "{CORNER} struct First {{ float4 shift; }}; struct Second {{ {second} }};
            [[vk::push_constant]] First first; [[vk::push_constant]] Second second;
            float4 vs(uint id : SV_VertexID) : SV_Position {{ return corner(id) + first.shift; }}
            float4 ps() : SV_Target {{ return second.colour; }}
            RWBuffer<float4> result;
            [numthreads(1, 1, 1)] void cs() {{ result[0] = second.colour; }}"
        )
    };
    let pipeline = [(Vertex, "vs"), (Pixel, "ps")];
    for members in ["[[vk::offset(16)]] float4 colour;", "float4 shift; float4 colour;"] {
        let module = compile_stages(&source(members), &pipeline, "");
        let job = Job::new(&module).push(&[0f32, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0]);
        assert_eq!(job.draw(&Draw::default()).pixel(1, 1), [1.0, 2.0, 3.0, 4.0]);
    }
    let overlapping = |entries: &[(Stage, &str)]| {
        let mut options = options("");
        options.entries.extend(entries.iter().map(|it| Entry::new(it.1, Some(it.0))));
        hlsl_core::compile(&Source::text("a.hlsl", source("float4 colour;")), &options, &FileSystem)
    };
    let error = overlapping(&pipeline).unwrap_err().to_string();
    assert!(error.contains("`second.colour` and `first.shift` overlap"), "{error}");
    assert!(error.contains("vk::offset(16)"), "{error}");
    assert!(overlapping(&[(Vertex, "vs"), (Compute, "cs")]).is_ok());
}

#[test]
fn from_spirv_1_4_an_entry_point_lists_the_resources_that_are_preserved() {
    let source = "Texture2D picture; AppendStructuredBuffer<uint> list;
        [numthreads(1, 1, 1)] void main() {}";
    for (flag, target, declared, listed) in [
        ("bindings", "1.3", 3, 3),
        ("interface", "1.3", 3, 3),
        ("bindings", "1.1", 3, 0),
        ("interface", "1.1", 0, 0),
    ] {
        let flags = format!("-T cs_6_0 -fspv-preserve-{flag} -fspv-target-env=vulkan{target}");
        let text = disassemble(&compile(source, &flags).words);
        let entry = text.lines().find(|line| line.contains("OpEntryPoint")).unwrap();
        assert_eq!(text.matches(" Binding ").count(), declared, "{flags}");
        assert_eq!(entry.matches('%').count() - 1, listed, "{flags}");
    }
}
