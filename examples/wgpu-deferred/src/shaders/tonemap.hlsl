// Adds the bloom, and maps radiance to what a display can show.
#include "common.hlsli"

struct Grading {
    float exposure;
    float bloom;
};

[[vk::push_constant]] Grading grading;
Texture2D<float4> radiance : register(space1);
Texture2D<float4> bloom : register(space1);

struct Varyings {
    float4 clip : SV_Position;
    float2 uv : TEXCOORD;
};

/// One triangle that covers the target.
Varyings vs_main(uint corner : SV_VertexID) {
    float2 uv = 2 * float2(corner & 1, corner >> 1);
    Varyings result = { 2 * uv.x - 1, 1 - 2 * uv.y, 0, 1, uv };
    return result;
}

/// Narkowicz's fit of the ACES curve.
float3 filmic(float3 x) {
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

float4 ps_main(Varyings input) : SV_Target {
    float3 color = radiance.Sample(bilinear, input.uv).rgb;
    color += grading.bloom * bloom.Sample(bilinear, input.uv).rgb;
    float vignette = 1 - 0.8 * dot(input.uv - 0.5, input.uv - 0.5);
    return float4(filmic(color * grading.exposure * vignette), 1);
}
