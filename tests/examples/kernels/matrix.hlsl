// Squares a matrix. A group computes a 64x64 tile, and each thread 4x4 of it.
[[vk::binding(0)]] StructuredBuffer<float> source;
[[vk::binding(1)]] RWStructuredBuffer<float> result;

static const uint SIZE = 2048;
groupshared float left[16][64];
groupshared float right[16][64];

[numthreads(16, 16, 1)]
void main(uint2 tile : SV_GroupID, uint2 thread : SV_GroupThreadID) {
    float sums[4][4];
    [unroll] for (uint cell = 0; cell < 16; cell++)
        sums[cell / 4][cell % 4] = 0;
    for (uint start = 0; start < SIZE; start += 16) {
        [unroll] for (uint n = 0; n < 4; n++) {
            left[thread.x][thread.y + 16 * n] = source[(tile.y * 64 + thread.y + 16 * n) * SIZE + start + thread.x];
            right[thread.y][thread.x + 16 * n] = source[(start + thread.y) * SIZE + tile.x * 64 + thread.x + 16 * n];
        }
        GroupMemoryBarrierWithGroupSync();
        [unroll] for (uint k = 0; k < 16; k++)
            [unroll] for (uint i = 0; i < 4; i++)
                [unroll] for (uint j = 0; j < 4; j++)
                    sums[i][j] += left[k][thread.y + 16 * i] * right[k][thread.x + 16 * j];
        GroupMemoryBarrierWithGroupSync();
    }
    [unroll] for (uint row = 0; row < 4; row++)
        [unroll] for (uint column = 0; column < 4; column++)
            result[(tile.y * 64 + thread.y + 16 * row) * SIZE + tile.x * 64 + thread.x + 16 * column] = sums[row][column];
}
