Buffer<uint3> typed;
StructuredBuffer<uint> parts[2];
RWTexture2D<uint> tally;
RWTexture2D<uint> copies[2];

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    InterlockedAdd(tally[uint2(0, 0)], parts[NonUniformResourceIndex(i)][0]);
    copies[NonUniformResourceIndex(i)][uint2(0, 0)] = typed[i].z;
}
