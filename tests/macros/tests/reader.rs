//! The interface that is read back from a module, sound or not.

use hlsl_core::reflection::{Interface, Resource, ResourceKind};
use hlsl_core::{Compiled, Host, Stage};
use hlsl_reflect::{RustOptions, read_interface, rust_module, spirv_words};
use hlsl_tests::{Random, compile, compile_stages};

fn shaders() -> [Compiled; 3] {
    let stages = [(Stage::Vertex, "vs"), (Stage::Pixel, "ps")];
    [
        compile_stages(include_str!("../src/vulkan.hlsl"), &stages, ""),
        compile(include_str!("../src/types.comp"), "-T cs_6_6 -enable-16bit-types"),
        compile(include_str!("../src/names.comp"), "-T cs_6_6"),
    ]
}

/// The resources, without what SPIR-V forgets.
fn resources(interface: &Interface) -> Vec<Resource> {
    let mut resources = interface.resources.clone();
    for resource in &mut resources {
        match &mut resource.kind {
            ResourceKind::Buffer(buffer) => (buffer.kind, buffer.contents) = Default::default(),
            ResourceKind::Image(image) => image.format_is_guessed = false,
            _ => {}
        }
    }
    resources.sort_by_key(|resource| resource.name.clone());
    resources
}

#[test]
fn the_module_says_what_the_compiler_says() {
    for Compiled { words, interface, .. } in shaders() {
        let read = read_interface(&words).unwrap();
        assert_eq!(resources(&read), resources(&interface));
        assert_eq!(read.capabilities, interface.capabilities);
        assert_eq!(read.sampler_pairs, interface.sampler_pairs);
        assert_eq!(read.push_constants.len(), interface.push_constants.len());
        assert!(interface.spec_constants.iter().all(|each| read.spec_constants.contains(each)));
        for (read, known) in read.entry_points.iter().zip(&interface.entry_points) {
            assert_eq!((&read.name, read.stage), (&known.name, known.stage));
            assert_eq!(read.workgroup_size, known.workgroup_size);
        }
    }
}

#[test]
fn either_byte_order_is_read() {
    let [Compiled { words, .. }, ..] = shaders();
    for encode in [u32::to_le_bytes, u32::to_be_bytes] {
        let bytes: Vec<u8> = words.iter().copied().flat_map(encode).collect();
        assert_eq!(spirv_words(&bytes).unwrap(), words);
        assert!(spirv_words(&bytes[..bytes.len() - 1]).is_err());
    }
    assert!(spirv_words(b"float4 main();  ").is_err());
}

#[test]
fn a_damaged_module_is_an_error_or_code() {
    let mut random = Random(1);
    let mut written = 0;
    for Compiled { words, .. } in shaders() {
        for round in 0..400 {
            let mut words = words.clone();
            for _ in 0..1 + random.below(3) {
                let at = random.below(words.len());
                let choices =
                    [0, u32::MAX, words[at] ^ 1 << random.below(32), random.below(99) as u32];
                words[at] = random.pick(&choices);
            }
            let mut options = RustOptions::default();
            options.host = [None, Some(Host::Wgpu), Some(Host::Ash)][round % 3];
            let code = read_interface(&words).and_then(|read| rust_module(&words, &read, &options));
            written += usize::from(code.is_ok());
        }
    }
    assert!((100..1100).contains(&written), "{written} of 1200 damaged modules gave code");
}

#[test]
fn a_name_never_becomes_code() {
    const NAME: &str = "x\"; }\n*/ fn escaped() {} /* \u{202e}`";
    let [Compiled { words, mut interface, .. }, ..] = shaders();
    interface.entry_points.iter_mut().for_each(|entry| {
        entry.name = NAME.into();
        entry
            .inputs
            .iter_mut()
            .for_each(|input| (input.name, input.semantic) = (NAME.into(), NAME.into()));
    });
    interface.resources.iter_mut().for_each(|resource| resource.name = NAME.into());
    interface.spec_constants.iter_mut().for_each(|constant| constant.name = NAME.into());
    for layout in &mut interface.structs {
        layout.name = NAME.into();
        layout.members.iter_mut().for_each(|member| member.name = NAME.into());
    }
    let mut options = RustOptions::default();
    options.host = Some(Host::Ash);
    let inside_a_string = NAME.escape_debug().to_string();
    let code = rust_module(&words, &interface, &options).unwrap().replace(&inside_a_string, "");
    assert!(code.is_ascii() && code.contains("pub x_fn_escaped"));
    let mut statements = code.lines().filter(|line| !line.trim_start().starts_with("///"));
    assert_eq!(statements.find(|line| line.contains("fn escaped")), None);
}

#[test]
fn types_nest_up_to_a_limit() {
    for (depth, fits) in [(60, true), (70, false)] {
        let structs: String =
            (0..depth).map(|i| format!("struct S{} {{ S{i} m; }};", i + 1)).collect();
        let source = format!(
            "struct S0 {{ float x; }}; {structs} RWStructuredBuffer<S{depth}> b;
             [numthreads(1, 1, 1)] void main() {{ b[0] = b[1]; }}"
        );
        let Compiled { words, interface, .. } = compile(&source, "-T cs_6_0");
        let written = rust_module(&words, &interface, &RustOptions::default());
        for error in [read_interface(&words).err(), written.err()] {
            assert_eq!(
                error.as_ref().map(|e| e.to_string().contains("limit of 64")),
                (!fits).then_some(true)
            );
        }
    }
}
