#include "common.hlsli"
#include "tiles.hlsli"

struct Params { uint count; };
ConstantBuffer<Params> params : register(b0, space1);
StructuredBuffer<Tile> tiles : register(t1, space1);
ConstantBuffer<Tuning> tuning : register(b2, space1);

float4 vs(Vertex v) : SV_Position { return mul(camera.view, float4(v.position + v.normal, 1)); }

float4 ps() : SV_Target {
    float4 color = tiles[params.count].count * tuning.gain[1] * TAPS;
#ifdef BRIGHT
    color *= camera.exposure;
#endif
    return color;
}
