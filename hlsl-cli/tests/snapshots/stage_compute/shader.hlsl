// hlslc -T cs_6_0
// Workgroup memory and a barrier.
RWStructuredBuffer<uint> cells;
groupshared uint row[4];
[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
    row[lane] = cells[lane];
    GroupMemoryBarrierWithGroupSync();
    cells[lane] = row[3 - lane];
}
