#include "common.hlsli"

Texture2D<float4> albedos[8] : register(t1);
TextureCube sky : register(t2);
Texture2DArray<float> shadows : register(t3);
SamplerState smooth : register(s4);
SamplerComparisonState nearer : register(s5);
float roughness;

struct Material {
    Texture2D<float4> albedo;
    float4 read(float2 uv) { return albedo.Sample(smooth, uv); }
};

float shadow(float3 at, int layer) {
    float lit = 0;
    [unroll] for (int y = -1; y <= 1; ++y)
        [unroll] for (int x = -1; x <= 1; ++x)
            lit += shadows.SampleCmpLevelZero(nearer, float3(at.xy, layer), at.z, int2(x, y));
    return lit / 9.0f;
}

float highlight(float3 normal, float3 halfway) {
    float a = SQUARE(roughness), d = SQUARE(dot(normal, halfway)) * (a - 1) + 1;
    return a / (PI * d * d);
}

float4 main(Surface surface, bool front : SV_IsFrontFace, out float depth : SV_Depth) : SV_Target {
    Material material = { albedos[surface.material & 7] };
    float4 color = material.read(surface.uv);
    clip(color.a - 0.5);
    float3 normal = front ? surface.normal : -surface.normal;
    float3 view = normalize(eye - surface.world);
    float3 sum = sky.SampleLevel(smooth, reflect(-view, normal), roughness * 8).rgb;
    for (int i = 0; i < LIGHTS; i++) {
        Light light = lights[i];
        float3 toward = normalize(light.position - surface.world);
        if (dot(normal, toward) <= 0 || light.range == 0) continue;
        float shine = highlight(normal, normalize(view + toward));
        sum += (color.rgb + shine) * light.color * light.strength(surface.world) * shadow(surface.world, i);
    }
#if LIGHTS > 2 && !defined(NO_FOG)
    if (fog) sum = lerp(sum, 0.5.xxx, util::remap(length(eye - surface.world), 10.0f, 90.0f));
#endif
    depth = surface.position.z + fwidth(surface.uv.x);
    return float4(pow(abs(sum), 1 / 2.2), 1);
}
