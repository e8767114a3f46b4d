// A bitonic sort within blocks of 1024.
[[vk::binding(0)]] StructuredBuffer<float> source;
[[vk::binding(1)]] RWStructuredBuffer<float> result;

groupshared float keys[1024];

void order(uint low, uint high, bool rising) {
    float a = keys[low], b = keys[high];
    if ((a > b) == rising) {
        keys[low] = b;
        keys[high] = a;
    }
}

[numthreads(512, 1, 1)]
void main(uint3 block : SV_GroupID, uint lane : SV_GroupIndex) {
    uint first = block.x * 1024 + lane;
    keys[lane] = source[first];
    keys[lane + 512] = source[first + 512];
    for (uint run = 2; run <= 1024; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            GroupMemoryBarrierWithGroupSync();
            uint low = 2 * lane - (lane & (gap - 1));
            order(low, low + gap, (low & run) == 0);
        }
    }
    GroupMemoryBarrierWithGroupSync();
    result[first] = keys[lane];
    result[first + 512] = keys[lane + 512];
}
