#include "common.hlsli"
static const uint FIRST = 0;
RWStructuredBuffer<float> result : register(space1);
#ifdef DETAIL
StructuredBuffer<float> detail : register(space1);
#endif
StructuredBuffer<float> base : register(space1);

[numthreads(1, 1, 1)]
void main() {
    result[0] = shape(base[FIRST]);
#ifdef DETAIL
    result[0] += detail[0];
#endif
}
