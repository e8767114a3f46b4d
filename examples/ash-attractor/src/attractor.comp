// Each thread follows one orbit of Clifford's attractor, and counts where it lands.

static const uint SIZE = 512;

[[vk::constant_id(0)]] const uint STEPS = 100;

struct Shape {
    float a, b, c, d;
};

struct Totals {
    uint points;
    uint peak;
};

[[vk::push_constant]] Shape shape;
RWStructuredBuffer<uint> hits;
RWStructuredBuffer<Totals> totals;

float2 advance(float2 p) {
    return float2(sin(shape.a * p.y) + shape.c * cos(shape.a * p.x),
                  sin(shape.b * p.x) + shape.d * cos(shape.b * p.y));
}

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float2 p = frac(id * float2(0.7548777, 0.5698403));
    for (int settle = 0; settle < 20; settle++)
        p = advance(p);

    float2 reach = 1.05 * (1 + abs(float2(shape.c, shape.d)));
    uint peak = 0;
    for (uint step = 0; step < STEPS; step++) {
        p = advance(p);
        uint2 cell = uint2((p / reach * 0.5 + 0.5) * SIZE);
        uint before;
        InterlockedAdd(hits[cell.y * SIZE + cell.x], 1, before);
        peak = max(peak, before + 1);
    }
    InterlockedAdd(totals[0].points, STEPS);
    InterlockedMax(totals[0].peak, peak);
}
