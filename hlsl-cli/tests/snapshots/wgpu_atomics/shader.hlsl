// hlslc -T cs_6_0 --host wgpu
// An atomic on a vector's lane, and the negation of an unsigned number.
RWStructuredBuffer<uint2> tallies;
[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) { InterlockedAdd(tallies[0].y, -lane); }
