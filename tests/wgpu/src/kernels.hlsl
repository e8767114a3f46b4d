#include "shared.hlsli"

struct Target { uint index; };

[[vk::push_constant]] Target target;
RWStructuredBuffer<float> output : register(space1);

[numthreads(1, 1, 1)]
void Sum() {
    uint count, stride;
    input.GetDimensions(count, stride);
    output[target.index] = 0;
    for (uint i = 0; i < count; i++)
        output[target.index] += gain.value * input[i];
}

[numthreads(1, 1, 1)]
void Count() {
    output[target.index] += target.index;
}
