// A 13x13 Gaussian blur.
[[vk::binding(0)]] StructuredBuffer<float4> source;
[[vk::binding(1)]] RWStructuredBuffer<float4> result;

static const int SIZE = 1024, RADIUS = 6;
static const float WEIGHTS[RADIUS + 1] = { 0.1633, 0.1506, 0.1180, 0.0786, 0.0446, 0.0215, 0.0088 };

float4 pixel(int2 at) {
    at = clamp(at, 0, SIZE - 1);
    return source[at.y * SIZE + at.x];
}

[numthreads(16, 16, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float4 sum = 0;
    for (int y = -RADIUS; y <= RADIUS; y++)
        [unroll] for (int x = -RADIUS; x <= RADIUS; x++)
            sum += pixel(int2(id.xy) + int2(x, y)) * (WEIGHTS[abs(x)] * WEIGHTS[abs(y)]);
    result[id.y * SIZE + id.x] = sum;
}
