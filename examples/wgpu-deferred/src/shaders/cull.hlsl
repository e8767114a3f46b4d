// Lists the instances that a viewer can see, batch by batch, and counts them into the draws.
#include "common.hlsli"

struct Culling {
    Viewer viewer;
};

[[vk::push_constant]] Culling culling;
RWStructuredBuffer<Draw> draws : register(space1);
RWStructuredBuffer<uint> visible : register(space1);

bool is_in_frustum(float4x4 m, float3 center, float radius) {
    float4 planes[6] = { m[3] + m[0], m[3] - m[0], m[3] + m[1], m[3] - m[1], m[2], m[3] - m[2] };
    for (int i = 0; i < 6; i++) {
        if (dot(planes[i], float4(center, 1)) < -radius * length(planes[i].xyz))
            return false;
    }
    return true;
}

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    if (index >= frame.instance_count)
        return;
    Instance instance = instances[index];
    if (!is_in_frustum(frame.view_projections[culling.viewer], instance.position, length(instance.scale)))
        return;
    uint slot;
    InterlockedAdd(draws[instance.batch].instance_count, 1, slot);
    visible[draws[instance.batch].list_start + slot] = index;
}
