struct Pond {
    float3 color;
    float left; // in clip space
};

[[vk::push_constant]] Pond pond;
Texture2D heights;
SamplerState bilinear;

struct Varyings {
    float4 position : SV_Position;
    float2 uv : UV;
};

Varyings vs_main(uint vertex : SV_VertexID) {
    Varyings result;
    result.uv = float2(vertex & 1, vertex >> 1);
    result.position = float4(pond.left + result.uv.x, 1 - 2 * result.uv.y, 0, 1);
    return result;
}

float4 ps_main(float2 uv : UV) : SV_Target {
    float brightness = 0.15;
    if (distance(uv, 0.5) < 0.45)
        brightness = heights.Sample(bilinear, uv).r;
    return float4(pond.color * brightness, 1);
}
