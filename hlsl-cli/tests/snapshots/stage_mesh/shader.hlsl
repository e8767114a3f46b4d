// hlslc -T ms_6_5 -fspv-target-env=vulkan1.3
// Vertices and indices are written in place.
struct Vertex { float4 place : SV_Position; };
[outputtopology("line")] [numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex, out vertices Vertex ends[2], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 1);
    ends[lane].place = lane;
    lines[0] = uint2(0, 1);
}
