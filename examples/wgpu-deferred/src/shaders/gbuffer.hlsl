// Draws each surface's material and normal. TILED and GLOWING select the material.
#include "common.hlsli"

[[vk::push_constant]] Batch batch;
StructuredBuffer<uint> visible : register(space1);

struct Varyings {
    float4 clip : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    nointerpolation uint instance : INSTANCE;
};

struct Surface {
    float4 color_roughness : SV_Target0;
    float4 normal_glow : SV_Target1;
};

Varyings vs_main(Vertex vertex, uint copy : SV_InstanceID) {
    Varyings result;
    result.instance = visible[batch.list_start + copy];
    Instance instance = instances[result.instance];
    result.position = place(instance, vertex.position);
    result.normal = turned(vertex.normal / instance.scale, instance.turn);
    result.clip = project(Camera, result.position);
    return result;
}

Surface ps_main(Varyings input) {
    Instance instance = instances[input.instance];
    Surface surface = { instance.color, instance.roughness, normalize(input.normal), 0 };
#ifdef TILED
    // Rings of flagstones, whose joints fade where they are thinner than a pixel.
    float radius = length(input.position.xz) / 1.1;
    float ring = floor(radius);
    float along = (atan2(input.position.z, input.position.x) / (2 * PI) + 0.5) * (4 * ring + 4);
    float2 within = abs(frac(float2(radius, along)) - 0.5);
    float blur = length(fwidth(input.position.xz));
    float joint = smoothstep(0.48 - blur, 0.48 + blur, max(within.x, within.y)) / (1 + 20 * blur);
    float shade = frac(0.618034 * floor(along) + 0.381966 * ring * ring);
    surface.color_roughness.rgb *= lerp(0.75 + 0.4 * shade, 0.2, joint);
    surface.color_roughness.a += 0.1 * shade + 0.4 * joint;
#endif
#ifdef GLOWING
    surface.normal_glow.w = 14;
#endif
    return surface;
}
