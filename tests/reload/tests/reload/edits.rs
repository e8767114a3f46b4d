//! Which edits `reload()` takes, and what it says of the others.

use include_hlsl::{ReloadError, Reloaded};

use crate::{Shaders, alone, on_ash, on_wgpu};

/// The member that a file belongs to, for wgpu and for ash.
fn reload(file: &str) -> [Result<Reloaded, ReloadError>; 2] {
    match file {
        "draw.hlsl" => [on_wgpu::draw::reload(), on_ash::draw::reload()],
        _ => [
            on_wgpu::sum::reload(on_wgpu::sum::Variant { DETAIL: true }),
            on_ash::sum::reload(on_ash::sum::Variant { DETAIL: true }),
        ],
    }
}

#[test]
fn unchanged_files_give_the_embedded_bytes() {
    let _shaders = Shaders::take();
    for variant in on_wgpu::sum::Variant::ALL {
        assert_eq!(on_wgpu::sum::reload(variant).unwrap().spirv(), variant.spirv());
    }
    for variant in on_ash::sum::Variant::ALL {
        assert_eq!(on_ash::sum::reload(variant).unwrap().spirv(), variant.spirv());
    }
    assert_eq!(on_wgpu::draw::reload().unwrap().spirv(), on_wgpu::draw::SPIRV);
    assert_eq!(on_ash::draw::reload().unwrap().spirv(), on_ash::draw::SPIRV);
    assert_eq!(alone::reload().unwrap().wgsl(), alone::WGSL);
}

#[test]
fn an_edit_that_keeps_the_rust_true_is_taken() {
    let shaders = Shaders::take();
    for (file, old, new) in [
        ("common.hlsli", "Fancy", "Fancy, Fancier"),
        ("common.hlsli", "float shape", "#define MORE 3\nstatic const int N = 4;\nfloat shape"),
        ("sum.hlsl", "[numthreads", "Texture2D unused : register(t9, space1);\n[numthreads"),
        ("draw.hlsl", "picture.Sample(smooth, uv) * ", ""),
        ("draw.hlsl", " + push.shift", ""),
        ("draw.hlsl", "* dim", "* ddx_fine(uv.x)"),
        (
            "draw.hlsl",
            "    return picture",
            "uint w, h; picture.GetDimensions(w, h);\nreturn w * picture",
        ),
    ] {
        shaders.restore().unwrap();
        shaders.edit(file, old, new);
        for result in reload(file) {
            result.unwrap_or_else(|error| panic!("{new:?} is refused:\n{error}"));
        }
    }
}

#[test]
fn any_other_edit_is_refused_by_name() {
    let shaders = Shaders::take();
    for (file, old, new, problem) in [
        (
            "common.hlsli",
            "float gain; float lift;",
            "float lift; float gain;",
            "`Frame.lift` is at byte 0, not 4",
        ),
        ("common.hlsli", "float lift;", "uint lift;", "`Frame.lift` is `uint`, not `float`"),
        (
            "common.hlsli",
            "float lift;",
            "float lift, more;",
            "`Frame` has the further member `more`",
        ),
        ("common.hlsli", "float lift;", "float lift = 1;", "`Frame.lift` has another initialiser"),
        (
            "common.hlsli",
            "COUNT 2",
            "COUNT 3",
            "`COUNT`, which is a constant in Rust too, has changed",
        ),
        ("common.hlsli", "Plain, Fancy", "Fancy, Plain", "`Plain` is 1, not 0"),
        ("sum.hlsl", "FIRST = 0", "FIRST = 1", "`FIRST`, which is a constant in Rust too"),
        (
            "sum.hlsl",
            "<float> base",
            "<int> base",
            "`base` is `StructuredBuffer<int>`, not `StructuredBuffer<float>`",
        ),
        (
            "sum.hlsl",
            "[numthreads(1, 1, 1)]\nvoid main() {",
            "RWByteAddressBuffer fresh : register(space1);\n[numthreads(1, 1, 1)] void main() { fresh.Store(0, 1);",
            "`fresh` is not in the layout",
        ),
        ("sum.hlsl", "base[FIRST]", "result.IncrementCounter()", "is not in the layout"),
        (
            "sum.hlsl",
            "numthreads(1",
            "numthreads(2",
            "the `WORKGROUP_SIZE` of `main` is [2, 1, 1], not [1, 1, 1]",
        ),
        (
            "sum.hlsl",
            "base[FIRST]",
            "float(double(base[0]) * base[1])",
            "needs the capability `Float64`",
        ),
        ("sum.hlsl", "base[FIRST]", "WaveActiveSum(base[0])", "which the device was not asked for"),
        (
            "draw.hlsl",
            "uv : UV; }",
            "uv : UV; float more : MORE; }",
            "the vertex input `more` is new",
        ),
        (
            "draw.hlsl",
            "float2 place : PLACE; float2 uv : UV;",
            "float2 uv : UV; float2 place : PLACE;",
            "the vertex input `uv` has another type or location",
        ),
        (
            "sum.hlsl",
            "[numthreads(1, 1, 1)]\nvoid main() {",
            "groupshared uint big[5000];\n[numthreads(1, 1, 1)] void main() { big[base[1]] = 1; result[1] = big[base[2]];",
            "20000 bytes of `groupshared` memory",
        ),
        ("draw.hlsl", "float4 ps", "uint4 ps", "render target 0"),
        ("draw.hlsl", "0, 1);", "tint.x, 1);", "`Look` is not visible to the `vert` stage"),
        ("draw.hlsl", "* dim", "* push.shift.x", "`push` is not visible to the `frag` stage"),
        (
            "draw.hlsl",
            "{ float2 shift;",
            "{ float2 first, shift;",
            "`Push` has the further member `first`",
        ),
        ("draw.hlsl", "dim = 1", "dim = 2", "the specialisation constant `dim` differs"),
        (
            "draw.hlsl",
            "float first; float second;",
            "float second; float first;",
            "`Raw.second` is at byte 0, not 4",
        ),
        (
            "draw.hlsl",
            "Texture2D picture, heights",
            "Texture2D picture; Texture3D heights",
            "`heights` is `Texture3D",
        ),
    ] {
        shaders.restore().unwrap();
        shaders.edit(file, old, new);
        for result in reload(file) {
            let error = result.err().unwrap_or_else(|| panic!("{new:?} is taken"));
            let text = error.to_string();
            assert!(error.needs_rebuild() && text.contains("a rebuild is needed"), "{text}");
            assert!(text.contains(problem), "{text}");
            assert!(text.contains(".hlsl"), "no place is shown: {text}");
        }
    }
}

#[test]
fn only_a_wgpu_layout_says_what_may_be_filtered() {
    let shaders = Shaders::take();
    shaders.edit("draw.hlsl", "heights.Load(0)", "heights.Sample(smooth, uv)");
    let [for_wgpu, for_ash] = reload("draw.hlsl");
    assert!(for_wgpu.unwrap_err().to_string().contains("`smooth` now filters `heights`"));
    for_ash.unwrap();
}

#[test]
fn a_shader_s_own_errors_and_warnings_are_shown() {
    let shaders = Shaders::take();
    shaders.edit("draw.hlsl", "uv = vertex.uv", "uv = vertex.uv.xyx");
    assert!(alone::reload().unwrap().warnings()[0].contains("draw.hlsl:12"));
    shaders.edit("draw.hlsl", "vertex.place", "vertex.plaec");
    let error = alone::reload().unwrap_err();
    assert!(!error.needs_rebuild() && error.to_string().contains("draw.hlsl:13"), "{error}");
}
