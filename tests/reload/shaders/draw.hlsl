struct Vertex { float2 place : PLACE; float2 uv : UV; };
struct Push { float2 shift; };
struct Raw { float first; float second; };
[[vk::push_constant]] Push push;
[[vk::constant_id(3)]] const float dim = 1;
cbuffer Look { float4 tint; };
Texture2D picture, heights;
SamplerState smooth;
ByteAddressBuffer bytes;

float4 vs(Vertex vertex, out float2 uv : UV) : SV_Position {
    uv = vertex.uv;
    return float4(vertex.place + push.shift, 0, 1);
}

float4 ps(float2 uv : UV) : SV_Target {
    return picture.Sample(smooth, uv) * tint * dim + heights.Load(0) + bytes.Load<Raw>(0).second;
}
