// The pull of all bodies on each. A body is a position and a mass.
[[vk::binding(0)]] StructuredBuffer<float4> source;
[[vk::binding(1)]] RWStructuredBuffer<float4> result;

static const uint BODIES = 65536;
groupshared float4 batch[256];

void attract(inout float3 pull, float3 position, float4 other) {
    float3 offset = other.xyz - position;
    float inverse = rsqrt(dot(offset, offset) + 0.01);
    pull += offset * (other.w * inverse * inverse * inverse);
}

[numthreads(256, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    float3 position = source[id.x].xyz, pull = 0;
    for (uint start = 0; start < BODIES; start += 256) {
        batch[lane] = source[start + lane];
        GroupMemoryBarrierWithGroupSync();
        for (uint i = 0; i < 256; i++)
            attract(pull, position, batch[i]);
        GroupMemoryBarrierWithGroupSync();
    }
    result[id.x] = float4(pull, 0);
}
