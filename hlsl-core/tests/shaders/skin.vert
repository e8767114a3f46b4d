#include "common.hlsli"

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
    uint4 joints : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
};

struct Draw { float4x4 model; uint first_joint; };
[[vk::push_constant]] Draw draw;
[[vk::constant_id(1)]] const bool sway = false;
StructuredBuffer<float3x4> joints : register(t1);

void blend(Vertex vertex, out float3x4 skin) {
    skin = (float3x4)0;
    [unroll] for (int i = 0; i < 4; i++)
        skin += joints[draw.first_joint + vertex.joints[i]] * vertex.weights[i];
}

Surface main(Vertex vertex, uint instance : SV_InstanceID) {
    float3x4 skin;
    blend(vertex, skin);
    float3 local = mul(skin, float4(vertex.position, 1));
    if (sway) local.xz += sin(time + local.y).xx * 0.1;

    Surface surface = (Surface)0;
    surface.world = mul(draw.model, float4(local, 1)).xyz;
    surface.position = mul(float4(surface.world, 1), view_projection);
    surface.normal = normalize(mul((float3x3)skin, vertex.normal));
    surface.uv = vertex.uv + float2(skin._m00, skin[1][2]);
    surface.material = util::hash(instance) % 7;
    return surface;
}
