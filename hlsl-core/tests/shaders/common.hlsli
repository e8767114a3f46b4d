#pragma once

#ifndef LIGHTS
#define LIGHTS 4
#endif
#define SQUARE(x) ((x) * (x))
#define VECTOR(type, n) type##n

static const float PI = 3.14159265;

enum class Falloff : uint { None, Linear, Quadratic };

struct Light {
    float3 position;
    float range;
    VECTOR(float, 3) color;
    Falloff falloff;

    float strength(float3 at) {
        float near = saturate(1 - distance(at, position) / range);
        switch (falloff) {
        case Falloff::Linear: return near;
        case Falloff::Quadratic: return SQUARE(near);
        default: break;
        }
        return 1;
    }
};

cbuffer Frame : register(b0) {
    row_major float4x4 view_projection;
    float3 eye;
    float time;
    Light lights[LIGHTS];
    bool fog;
};

struct Surface {
    float4 position : SV_Position;
    float3 world : POSITION1;
    float3 normal : NORMAL;
    centroid float2 uv : TEXCOORD0;
    nointerpolation uint material : MATERIAL;
};

namespace util {
template <typename T> T remap(T value, T low, T high) { return (value - low) / (high - low); }

uint hash(uint seed, uint rounds = 2) {
    for (uint i = 0; i < rounds; ++i) {
        seed ^= seed >> 15;
        seed *= 0x2c1b3c6dU;
    }
    return seed;
}
}
