use include_hlsl::include_hlsl;

include_hlsl!(mod a, "plain.hlsl", host = ash, bindless = [lights]);
include_hlsl!(mod b, "plain.hlsl", host = ash, immutable_samplers = [Scene]);
include_hlsl!(
    mod c, stage = frag, host = ash, bindless = [textures],
    dynamic_offsets = [Frame],
    source = "
        cbuffer Frame { uint index; };
        Texture2D textures[];
        float4 main() : SV_Target { return textures[index].Load(0); }
    "
);

fn main() {}
