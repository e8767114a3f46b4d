use include_hlsl::include_hlsl;

include_hlsl!(mod colliding, stage = frag, source = "
    cbuffer Scene : register(b0) { float gain; };
    Texture2D albedo : register(t0);
    float4 main() : SV_Target { return albedo.Load(0) * gain; }
");

include_hlsl!(mod unlinked, vert = "vs", frag = "ps", source = "
    float4 vs() : SV_Position { return 0; }
    float4 ps(float4 color : COLOR) : SV_Target { return color; }
");

include_hlsl!(mod beyond_wgpu, stage = frag, host = wgpu, source = "
    Buffer<unorm float4> table;
    float4 main() : SV_Target { return table[0]; }
");

include_hlsl!(mod ninth_group, stage = frag, host = wgpu, source = "
    Texture2D albedo : register(t0, space8);
    float4 main() : SV_Target { return albedo.Load(0); }
");

include_hlsl!(mod two_layouts, stage = frag, variants = { TAPS = [2, 4] }, source = "
    cbuffer Filter { float4 taps[TAPS]; };
    float4 main() : SV_Target { return taps[1]; }
");

include_hlsl!(mod one_bad_variant, stage = frag, variants = { TAPS = [4, 0] }, source = "
    #if TAPS == 0
    #error no taps
    #endif
    float4 main() : SV_Target { return TAPS; }
");

include_hlsl!(mod array_beside_uniform, stage = frag, host = wgpu, source = "
    Texture2D layers[2];
    SamplerState smooth;
    cbuffer Scene { float gain; };
    float4 main() : SV_Target { return layers[1].Sample(smooth, 0) * gain; }
");

fn main() {}
