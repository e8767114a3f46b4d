use include_hlsl::include_hlsl;

// A header's error is shown once, and nothing that uses the library fails because of it.
include_hlsl! {
    mod broken, shared = ["broken.hlsli"],
    mod a { "broken.frag", stage = frag },
    mod b { "broken.frag", stage = frag },
}

include_hlsl! {
    mod redefined, shared = ["frame.hlsli"], stage = frag,
    mod more { defines = { LIGHTS = 4 }, source = r#"
        #include "frame.hlsli"
        float4 main() : SV_Target { return frame.lights[3]; }
    "# },
}

include_hlsl! {
    mod crowded, shared = ["frame.hlsli"], stage = frag,
    mod own { source = r#"
        #include "frame.hlsli"
        cbuffer Own : register(b0) { float gain; };
        float4 main() : SV_Target { return gain; }
    "# },
}

include_hlsl! {
    mod one_sided, shared = ["frame.hlsli"], stage = frag,
    mod own { dynamic_offsets = [frame], source = r#"
        #include "frame.hlsli"
        float4 main() : SV_Target { return frame.lights[0]; }
    "# },
}

include_hlsl!(mod clashing, mod host { "plain.hlsl" });
include_hlsl!(mod excluding, "plain.hlsl", variants = { A = [2, 4] }, exclude = [{ A = 3 }]);

fn main() {
    let _ = (broken::a::SPIRV, broken::Light::default());
}
