// Spreads bright light: halves the picture again and again, then adds the levels back up.
#include "common.hlsli"

/// The next larger level on the way down, and the next smaller on the way up.
Texture2D<float4> source : register(space1);
/// What the way down left at the size of `result`.
Texture2D<float4> detail : register(space1);
[[vk::image_format("rgba16f")]] RWTexture2D<float4> result : register(space1);

/// A tent filter, as wide as three texels of `result` times `reach`.
float3 blurred(uint2 texel, float reach) {
    float2 center = texel_center(result, texel);
    float2 step = 2 * reach * texel_center(result, 0);
    float3 sum = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++)
            sum += source.SampleLevel(bilinear, center + step * float2(x, y), 0).rgb * (2 - abs(x)) * (2 - abs(y));
    }
    return sum / 16;
}

[numthreads(8, 8, 1)]
void Prefilter(uint2 texel : SV_DispatchThreadID) {
    float3 color = blurred(texel, 0.7);
    float brightness = max(color.r, max(color.g, color.b));
    if (all(texel_center(result, texel) < 1))
        result[texel] = float4(color * smoothstep(0.8, 2.5, brightness), 1);
}

[numthreads(8, 8, 1)]
void Down(uint2 texel : SV_DispatchThreadID) {
    if (all(texel_center(result, texel) < 1))
        result[texel] = float4(blurred(texel, 0.7), 1);
}

[numthreads(8, 8, 1)]
void Up(uint2 texel : SV_DispatchThreadID) {
    if (all(texel_center(result, texel) < 1))
        result[texel] = float4(blurred(texel, 2) + detail[texel].rgb, 1);
}
