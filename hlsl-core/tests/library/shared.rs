//! Libraries with shared headers.

use hlsl_core::reflection::{ResourceKind, Scalar, Type};
use hlsl_core::{Axis, CompiledLibrary, Error, Library, Shader, Source, Stage, compile_library};

use crate::linking::places;
use crate::{Memory, options};

const HEADER: &str = "#pragma once
#ifndef LIGHTS
#define LIGHTS 4
#endif
#ifndef SKY_REGISTER
#define SKY_REGISTER t0
#endif
#define TWICE (LIGHTS * 2)
#define BELOW -1
#define HALF 0.5
#define BROKEN 1 +
#define OPEN CALL(1
#define CALL(x) x
#define NAMED TWICE + undeclared
static const float WEIGHTS[2] = { 0.25, 0.75 };
enum Kind { Spot, Sun };
struct Light { float power; float4 colour; };
struct Spare { float first; float values[2];
#ifdef LONGER
    float last;
#endif
};
struct Held { float values[2]; };
cbuffer Frame : register(b0) { Light lights[LIGHTS]; };
Texture2D sky : register(SKY_REGISTER);
SamplerState smooth : register(s0);
RWStructuredBuffer<uint> log : register(u0);
#ifdef MORE
Texture2D more : register(t5);
#endif
";

/// A compute shader that includes the header, with an `out` of its own in set 1.
fn member(name: &str, declarations: &str, value: &str, args: &str) -> Shader {
    let text = format!(
        "#include \"../common.hlsli\"\n{declarations}
         RWStructuredBuffer<float> result : register(u0, space1);
         [numthreads(1, 1, 1)] void main() {{ result[0] = {value}; }}"
    );
    let source = Source::text(format!("{name}/main.comp"), text);
    Shader::new(name, source, options(&format!("--host wgpu {args}")))
}

fn build_with(header: &str, args: &str, members: Vec<Shader>) -> Result<CompiledLibrary, Error> {
    let mut library = Library::new(members);
    library.shared.push("common.hlsli".into());
    library.options = options(args);
    compile_library(&library, &Memory(&[("common.hlsli", header)]))
}

fn build(members: Vec<Shader>) -> CompiledLibrary {
    build_with(HEADER, "--host wgpu", members).unwrap_or_else(|error| panic!("{error}"))
}

const FRAME_SET: &str = "Frame 0.0, sky 0.1, smooth 0.2, log 0.3";

#[test]
fn headers_alone_give_all_that_they_declare() {
    let library = build(Vec::new());
    assert_eq!(places(&library.interface), FRAME_SET);
    assert_eq!(library.warnings, []);
    let structs = &library.interface.structs;
    let names: Vec<_> = library.shared_structs.iter().map(|&at| &structs[at].name).collect();
    assert_eq!(names, ["Light", "Frame", "Spare", "Held"]);
    assert_eq!(structs[2].size, 12);
    assert_eq!(library.interface.enums[library.shared_enums[0]].name, "Kind");

    let scalar = Type::Scalar;
    let weights = Type::Array { element: Box::new(scalar(Scalar::F32)), count: Some(2), stride: 4 };
    let constants = library.interface.constants.iter();
    assert_eq!(
        constants.map(|it| (&*it.name, it.ty.clone(), &it.bits[..])).collect::<Vec<_>>(),
        [
            ("WEIGHTS", weights, &[0x3E80_0000, 0x3F40_0000][..]),
            ("LIGHTS", scalar(Scalar::U32), &[4]),
            ("TWICE", scalar(Scalar::U32), &[8]),
            ("BELOW", scalar(Scalar::I32), &[0xFFFF_FFFF]),
            ("HALF", scalar(Scalar::F32), &[0x3F00_0000]),
        ]
    );
}

#[test]
fn a_shared_set_is_whole_and_the_same_whatever_each_member_uses() {
    let pixel =
        "#include \"common.hlsli\"\nfloat4 main() : SV_Target { return sky.Sample(smooth, 0); }";
    let vertex = "Texture2D own; float4 main() : SV_Position { return own[uint2(0, 0)]; }";
    let library = build(vec![
        member("a", "", "log.IncrementCounter()", ""),
        member("b", "", "lights[1].power", ""),
        Shader::new("c", Source::text("c.frag", pixel), options("--host wgpu")),
        Shader::new("d", Source::text("d.vert", vertex), options("--host wgpu")),
    ]);
    assert_eq!(library.shared_sets, [0]);
    let top = &library.interface.resources;
    assert_eq!(places(&library.interface), FRAME_SET);
    assert_eq!(top[0].stages, [Stage::Vertex, Stage::Pixel, Stage::Compute]);
    assert!(matches!(&top[1].kind, ResourceKind::Image(image) if image.sampled));
    assert_eq!(top[3].stages, [Stage::Pixel, Stage::Compute]);
    assert_eq!(top[3].counter_binding, Some(4));
    assert_eq!(library.interface.sampler_pairs.len(), 1);
    for member in &library.members[..3] {
        assert_eq!(member.shared_sets, [0]);
        assert_eq!(member.interface.resources[..4], top[..]);
    }
    assert_eq!(library.members[3].shared_sets, []);
    assert_eq!(places(&library.members[3].interface), "own 0.0");
}

#[test]
fn a_member_s_own_resource_ends_the_sharing_and_moves_no_shared_one() {
    let declarations = "#if EXTRA\nTexture2D extra;\n#endif\nTexture2D own : register(t1);";
    let value =
        "own[uint2(0, 0)].x + sky[uint2(0, 0)].x\n#if EXTRA\n+ extra[uint2(0, 0)].x\n#endif\n";
    let mut mixed = member("a", declarations, value, "");
    mixed.axes = vec![Axis::flag("EXTRA")];
    let library = build(vec![mixed, member("b", "", "log[0]", "")]);
    assert_eq!(library.shared_sets, []);
    let used = &library.members[0].interface;
    let binding = |name| used.resources.iter().find(|it| it.name == name).unwrap().binding;
    assert_eq!(binding("sky"), 1);
    assert!(binding("own") > 3 && binding("extra") > 3 && binding("own") != binding("extra"));
    assert_eq!(places(&library.members[1].interface), "log 0.3, result 1.0");
}

#[test]
fn a_struct_is_one_for_each_declaration_and_layout() {
    let own = "struct Own { float x; }; ConstantBuffer<Held> held : register(b1, space1);
               StructuredBuffer<Own> own : register(t2, space1);";
    let value = "held.values[1] + own[0].x";
    let library = build(vec![member("a", own, value, ""), member("b", own, value, "")]);
    let named = |name| library.interface.structs.iter().filter(move |it| it.name == name);
    assert_eq!(named("Held").map(|it| it.size).collect::<Vec<_>>(), [32]);
    assert_eq!(named("Own").count(), 2);
    let [a, b] = [0, 1].map(|at| &library.members[at].structs);
    assert_eq!(a[0], b[0]);
    assert_ne!(a[1], b[1]);
    assert!(library.shared_structs.contains(&a[0]) && !library.shared_structs.contains(&a[1]));
}

#[test]
fn a_member_that_disagrees_is_shown_both_places() {
    let spare = "StructuredBuffer<Spare> spare : register(t1, space1);";
    for (declarations, value, args, problem, own_file) in [
        (
            "",
            "lights[0].power",
            "-DLIGHTS=8",
            "`Frame.lights` is `Light[8]`, not `Light[4]`",
            "common.hlsli",
        ),
        ("", "0", "-DSKY_REGISTER=t7", "`sky` has another register", "common.hlsli"),
        ("", "0", "-DMORE", "set 0 has the further resource `more`", "common.hlsli"),
        (
            spare,
            "spare[0].first",
            "-DLONGER",
            "`Spare` has the further member `last`",
            "common.hlsli",
        ),
        ("Texture2D own : register(t0);", "0", "", "`own` takes the place of `sky`", "a/main.comp"),
    ] {
        let members = vec![member("b", "", "0", ""), member("a", declarations, value, args)];
        let error = build_with(HEADER, "--host wgpu", members).unwrap_err();
        let [diagnostic] = &error.diagnostics[..] else { panic!("{error}") };
        assert_eq!(diagnostic.message, format!("`a` disagrees with the shared headers: {problem}"));
        assert_eq!(diagnostic.member, Some(1));
        assert!(diagnostic.location.as_ref().unwrap().file.ends_with(own_file));
        let other = diagnostic.notes.last().unwrap().location.as_ref().unwrap();
        assert!(other.file.ends_with("common.hlsli"));
        assert!(error.to_string().contains("a/main.comp"), "{error}");
    }
}

#[test]
fn an_error_in_a_header_is_reported_once_and_as_the_header_s() {
    let members = vec![member("a", "", "0", ""), member("b", "", "0", "")];
    let error = build_with("flaot x;", "", members).unwrap_err();
    let [diagnostic] = &error.diagnostics[..] else { panic!("{error}") };
    assert_eq!(diagnostic.member, None);
    assert_eq!(diagnostic.notes, []);

    let error = build_with(HEADER, "-Werror", Vec::new()).unwrap_err();
    assert!(error.to_string().contains("are both at set 0, binding 0"), "{error}");
}

#[test]
fn for_wgpu_every_member_declares_a_shared_image_with_all_their_accesses() {
    let members = vec![
        member("reads", "", "image[uint2(0, 0)]", ""),
        member("writes", "", "image[uint2(0, 0)] = 1", ""),
    ];
    let library = build_with("RWTexture2D<float> image;", "--host wgpu", members).unwrap();
    for member in &library.members {
        let kind = &member.variants[0].compiled.interface.resources[0].kind;
        assert!(matches!(kind, ResourceKind::Image(image) if image.readable && image.writable));
    }
}
