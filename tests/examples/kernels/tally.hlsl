// A histogram of four bins for each invocation, kept in a vector that is indexed dynamically.
[[vk::binding(0)]] StructuredBuffer<float> source;
[[vk::binding(1)]] RWStructuredBuffer<float> result;

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint4 counts = 0;
    for (uint i = 0; i < 64; i++) {
        counts[uint(source[id + 256 * i] * 4)]++;
    }
    for (uint bin = 0; bin < 4; bin++) {
        result[4 * id + bin] = counts[bin];
    }
}
