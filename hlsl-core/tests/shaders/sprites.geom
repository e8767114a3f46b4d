#include "common.hlsli"

struct Point { float3 center : POSITION; float size : SIZE; };

[maxvertexcount(4)]
void main(point Point sprite[1], uint id : SV_PrimitiveID, inout TriangleStream<Surface> corners) {
    for (uint i = 0; i < 4; i++) {
        Surface corner;
        corner.uv = float2(i & 1, i >> 1);
        corner.world = sprite[0].center + float3(corner.uv - 0.5, 0) * sprite[0].size;
        corner.position = mul(float4(corner.world, 1), view_projection);
        corner.normal = normalize(eye - corner.world);
        corner.material = id;
        corners.Append(corner);
    }
    corners.RestartStrip();
}
