#include "common.hlsli"
#include "tiles.hlsli"

struct Params { uint count; };
ConstantBuffer<Params> params : register(b0, space1);
RWStructuredBuffer<Tile> tiles : register(u1, space1);

[numthreads(64, 1, 1)] void Clear(uint id : SV_DispatchThreadID) { tiles[id].count = 0; }
[numthreads(8, 8, 1)] void Count() { tiles[0].count = params.count + (uint)lights[0].position.x; }
