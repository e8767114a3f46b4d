//! Direct3D 9's samplers, which have a texture only if they are used so.

use hlsl_core::Stage;
use hlsl_core::reflection::{Dimension, Interface, ResourceKind};
use hlsl_tests::{compile, compile_error, compile_stages};

/// The dimension of the texture that `s` has, if it has one.
fn texture_of(interface: &Interface) -> Option<Dimension> {
    let mut named = interface.resources.iter().filter(|it| it.name == "s");
    let (Some(resource), None) = (named.next(), named.next()) else { panic!("{interface:?}") };
    match &resource.kind {
        ResourceKind::Image(image) if image.combined => Some(image.dimension),
        ResourceKind::Sampler => None,
        other => panic!("{other:?}"),
    }
}

fn shader(declaration: &str, value: &str) -> String {
    format!(
        "{declaration}; Texture2D t;
        float4 old(sampler2D p) {{ return tex2D(p, 0); }}
        float4 cube(sampler p) {{ return texCUBE(p, 1); }}
        float4 split(sampler2D p) {{ return t.Sample(p, 0); }}
        float4 main(uint i : I) : SV_Target {{ return {value}; }}"
    )
}

#[test]
fn the_uses_that_run_decide_what_a_sampler_is() {
    let rows = [
        ("sampler s", "tex2D(s, 0)", Some(Dimension::D2)),
        ("sampler s", "old(s)", Some(Dimension::D2)),
        ("sampler s", "cube(s)", Some(Dimension::Cube)),
        ("sampler s[2]", "tex3Dlod(s[i], 0)", Some(Dimension::D3)),
        ("sampler s", "split(s)", None),
        ("sampler2D s", "old(s)", Some(Dimension::D2)),
        ("sampler2D s", "t.Sample(s, 0)", None),
        ("sampler2D s[2]", "false ? old(s[0]) : split(s[i])", None),
    ];
    for (declaration, value, expected) in rows {
        for flags in ["-T ps_6_0", "-T ps_6_0 -Od"] {
            let shader = compile(&shader(declaration, value), flags);
            assert_eq!(texture_of(&shader.interface), expected, "{declaration}: {value}");
        }
    }
}

#[test]
fn stages_agree_on_what_a_sampler_is() {
    let source = shader("sampler s", "tex2D(s, 0)")
        + "float4 vs(out uint i : I) : SV_Position { return i = 0; }";
    let entries = [(Stage::Vertex, "vs"), (Stage::Pixel, "main")];
    let shader = compile_stages(&source, &entries, "");
    assert_eq!(texture_of(&shader.interface), Some(Dimension::D2));
    assert_eq!(shader.interface.resources[0].binding, 0);
}

#[test]
fn one_sampler_cannot_have_two_roles() {
    for value in ["old(s) + split(s)", "old(s) + cube(s)"] {
        let error = compile_error(&shader("sampler s", value), "-T ps_6_0").to_string();
        assert!(error.contains("`s` is used as a") && error.contains("and here as"), "{error}");
    }
}
