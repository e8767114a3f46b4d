// hlslc -T cs_6_0 -fspv-target-env=vulkan1.1
// A wave operation stays in the branch that it was written in.
RWStructuredBuffer<uint> totals;
[numthreads(32, 1, 1)] void main() {
    uint lane = WaveGetLaneIndex();
    uint total = WaveActiveSum(lane);
    if (lane & 1) totals[lane] = total + WavePrefixSum(lane);
}
