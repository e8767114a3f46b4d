RWStructuredBuffer<uint> words;

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint end = i;
    bool is_odd;
    do {
        is_odd = words[end] & 1;
        end += words[end];
    } while (end < 100);
    words[i] = WaveActiveMax(end) + WavePrefixSum(end) + WaveActiveBallot(is_odd).x
        + WaveActiveAnyTrue(is_odd) + WaveReadLaneAt(end, end & 3) + QuadReadAcrossX(end);
}
