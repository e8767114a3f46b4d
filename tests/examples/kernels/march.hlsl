// Marches rays through a field of blended spheres, with shadows.
[[vk::binding(0)]] StructuredBuffer<float4> source;
[[vk::binding(1)]] RWStructuredBuffer<float4> result;

struct Hit { bool found; float distance; uint steps; };

float blend(float a, float b) {
    float h = saturate(0.5 + 2.0 * (b - a));
    return lerp(b, a, h) - 0.25 * h * (1.0 - h);
}

float scene(float3 p) {
    float nearest = p.y + 1.0;
    for (uint i = 0; i < 12; i++) {
        float4 sphere = source[i];
        nearest = blend(nearest, length(p - (sphere.xyz * 4.0 - 2.0)) - 0.2 - 0.4 * sphere.w);
    }
    return nearest;
}

Hit march(float3 origin, float3 direction) {
    Hit hit = { false, 0.02, 0 };
    for (; hit.steps < 96; hit.steps++) {
        float clearance = scene(origin + direction * hit.distance);
        if (clearance < 0.001) {
            hit.found = true;
            return hit;
        }
        hit.distance += clearance;
        if (hit.distance > 30.0)
            break;
    }
    return hit;
}

float3 shade(float3 origin, float3 direction) {
    Hit hit = march(origin, direction);
    if (!hit.found)
        return float3(0.4, 0.6, 0.9);
    float3 p = origin + direction * hit.distance, light = float3(0.48, 0.8, -0.36);
    float2 e = float2(0.01, 0.0);
    float3 normal = normalize(float3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
    return 0.1 + saturate(dot(normal, light)) * (march(p + 0.01 * normal, light).found ? 0.2 : 0.9);
}

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float2 uv = float2(id.xy) / 512.0 - 1.0;
#ifdef FIXED_CAMERA
    // spirv-opt reassociates this constant into `scene`, and so draws another picture.
    float3 camera = float3(0, 0, -6);
#else
    float3 camera = source[12].xyz * float3(1, 1, 0) - float3(0, 0, 6) * ceil(source[12].w);
#endif
    result[id.y * 1024 + id.x] = float4(shade(camera, normalize(float3(uv, 1.6))), 1);
}
