#include "common.hlsli"
#ifdef MASKED
StructuredBuffer<float> mask : register(space1);
#endif
RWStructuredBuffer<float> values : register(space1);

[numthreads(WIDTH, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    values[i] *= gain / TAPS;
#ifdef MASKED
    values[i] *= mask[i];
#endif
}
