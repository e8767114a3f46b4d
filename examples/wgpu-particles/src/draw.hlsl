#include "particle.hlsli"

StructuredBuffer<Particle> particles;

struct Varyings {
    float4 position : SV_Position;
    float2 corner : CORNER;
    float3 color : COLOR;
};

Varyings vs_main(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    Particle p = particles[instance];
    Varyings result;
    result.corner = float2(vertex & 1, vertex >> 1) * 2 - 1;
    result.position = float4(p.position + result.corner * 0.014, 0, 1);
    result.color = p.color * (1 - float(p.age) / LIFETIME);
    return result;
}

// Stages are linked by semantic, so this one names only what it needs, in any order.
float4 ps_main(float3 color : COLOR, float2 corner : CORNER) : SV_Target {
    float glow = saturate(1 - dot(corner, corner));
    return float4(color * glow * glow * 0.6, 0);
}
