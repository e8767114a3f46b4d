// Lights each pixel of the G-buffer with the sun, the sky and the lamps.
#include "common.hlsli"

Texture2D<float4> color_roughness : register(space1);
Texture2D<float4> normal_glow : register(space1);
Texture2D<float> depth : register(space1);
Texture2D<float> shadow_map : register(space1);
SamplerComparisonState is_nearer : register(space1);
[[vk::image_format("rgba16f")]] RWTexture2D<float4> radiance : register(space1);

static const float3 SUN_COLOR = float3(5.0, 2.5, 1.1);

float3 sky(float3 direction) {
    float height = saturate(direction.y);
    float sunward = saturate(dot(direction, frame.to_sun));
    float3 horizon = lerp(float3(0.20, 0.13, 0.22), float3(1.0, 0.40, 0.16), pow(sunward, 5));
    float3 zenith = float3(0.03, 0.07, 0.20);
    return lerp(zenith, horizon, exp(-5 * height)) + SUN_COLOR * 0.25 * pow(sunward, 150);
}

float sunlit(float3 position, float3 normal) {
    float3 at = project(Sun, position + 0.06 * normal).xyz;
    if (any(abs(at.xy) > 1) || at.z > 1)
        return 1;
    float2 uv = at.xy * float2(0.5, -0.5) + 0.5;
    float sum = 0;
    for (int i = 0; i < 9; i++)
        sum += shadow_map.SampleCmpLevelZero(is_nearer, uv + float2(i % 3 - 1, i / 3 - 1) / SHADOW_SIZE, at.z);
    return sum / 9;
}

float fresnel(float cosine) {
    return 0.04 + 0.96 * pow(1 - saturate(cosine), 5);
}

/// Lambert's diffuse term and a GGX highlight.
float3 reflected(float4 material, float3 normal, float3 to_eye, float3 to_light) {
    float3 halfway = normalize(to_eye + to_light);
    float alpha2 = pow(material.a, 4);
    float alignment = saturate(dot(normal, halfway));
    float spread = alignment * alignment * (alpha2 - 1) + 1;
    float incidence = max(dot(to_light, halfway), 0.3);
    float highlight = alpha2 / (spread * spread) * fresnel(incidence) / (4 * incidence * incidence);
    return (material.rgb + highlight) / PI * saturate(dot(normal, to_light));
}

float3 shade(uint2 pixel, float3 position, float3 to_eye) {
    float4 material = color_roughness[pixel];
    float3 normal = normal_glow[pixel].xyz;
    float3 sum = material.rgb * normal_glow[pixel].w;
    sum += material.rgb * lerp(float3(0.05, 0.03, 0.03), float3(0.11, 0.13, 0.24), 0.5 + 0.5 * normal.y);
    sum += sky(reflect(-to_eye, normal)) * fresnel(dot(normal, to_eye)) * 0.5 * saturate(1 - 1.5 * material.a);
    sum += SUN_COLOR * reflected(material, normal, to_eye, frame.to_sun) * sunlit(position, normal);
    for (uint i = 0; i < frame.light_count; i++) {
        float3 offset = lights[i].position - position;
        sum += lights[i].color * reflected(material, normal, to_eye, normalize(offset)) / (0.1 + dot(offset, offset));
    }
    return sum;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float2 uv = texel_center(radiance, pixel);
    if (any(uv > 1))
        return;
    float4 world = mul(frame.unprojection, float4(2 * uv.x - 1, 1 - 2 * uv.y, depth[pixel], 1));
    float3 position = world.xyz / world.w;
    float3 ray = normalize(position - frame.eye);
    float3 color = sky(ray);
    if (depth[pixel] < 1) {
        float clearness = exp(-pow(distance(position, frame.eye) / 60, 2));
        color = lerp(color, shade(pixel, position, -ray), clearness);
    } else {
        color += 6 * SUN_COLOR * smoothstep(0.9996, 0.9997, dot(ray, frame.to_sun));
    }
    radiance[pixel] = float4(color, 1);
}
