// hlslc -T cs_6_0
// Atomics on workgroup memory, an image and a buffer.
groupshared int lowest;
RWTexture1D<uint> visits;
RWStructuredBuffer<uint> owners;
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
    uint before;
    InterlockedMin(lowest, -1);
    InterlockedAdd(visits[0], 1, before);
    InterlockedCompareStore(owners[before], 0, lane);
}
