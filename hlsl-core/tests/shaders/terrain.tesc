#include "common.hlsli"

struct Corner { float3 world : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors(InputPatch<Corner, 3> patch) {
    Factors result;
    for (int i = 0; i < 3; ++i) result.edges[i] = clamp(100 / distance(eye, patch[i].world), 1, 16);
    result.inside = max(result.edges[0], result.edges[1]);
    return result;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Corner main(InputPatch<Corner, 3> patch, uint index : SV_OutputControlPointID) {
    return patch[index];
}
