// Needs more than wgpu's default limits in several ways.
struct Push { uint index; };

[[vk::push_constant]] Push push;
StructuredBuffer<float> a, b, c, d, e, f, g, h;
Texture2D<float> textures[] : register(space1);
RWStructuredBuffer<float> result : register(space4);

groupshared float3 scratch[1280];

[numthreads(512, 1, 1)]
void main(uint i : SV_GroupIndex) {
    scratch[i] = a[0] + b[0] + c[0] + d[0] + e[0] + f[0] + g[0] + h[0] + textures[1].Load(0);
    GroupMemoryBarrierWithGroupSync();
    if (i == 0)
        result[0] = scratch[push.index].z;
}
