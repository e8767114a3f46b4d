// Draws depth as the sun sees it.
#include "common.hlsli"

[[vk::push_constant]] Batch batch;
StructuredBuffer<uint> visible : register(space1);

float4 vs_main(Vertex vertex, uint copy : SV_InstanceID) : SV_Position {
    return project(Sun, place(instances[visible[batch.list_start + copy]], vertex.position));
}
