// Inclusive prefix sums within blocks of 1024.
[[vk::binding(0)]] StructuredBuffer<float4> source;
[[vk::binding(1)]] RWStructuredBuffer<float4> result;

groupshared float totals[2][256];

[numthreads(256, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    float4 own = source[id.x];
    own.y += own.x;
    own.z += own.y;
    own.w += own.z;
    uint side = 0;
    totals[side][lane] = own.w;
    GroupMemoryBarrierWithGroupSync();
    [unroll] for (uint reach = 1; reach < 256; reach <<= 1) {
        float sum = totals[side][lane];
        if (lane >= reach)
            sum += totals[side][lane - reach];
        side ^= 1;
        totals[side][lane] = sum;
        GroupMemoryBarrierWithGroupSync();
    }
    result[id.x] = own + (totals[side][lane] - own.w);
}
