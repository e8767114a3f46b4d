#include "common.hlsli"
#define GROUP 64

struct Key { uint bucket : 8; uint rank : 24; };
struct Base { float3 position; };
struct Particle : Base { float age; int2 cell; Key key; };

template <typename T, int N> struct Stack {
    T items[N];
    uint count;
    void push(T item) { items[count++ % N] = item; }
    T operator[](uint index) { return items[index % N]; }
};

RWStructuredBuffer<Particle> particles : register(u1);
AppendStructuredBuffer<float4> sparks : register(u2);
RWByteAddressBuffer totals : register(u3);
RWTexture2D<float4> picture : register(u4);
groupshared uint sums[GROUP];
static uint visits = 1;
static const int2 STEPS[] = { int2(1, 0), { 0, 1 }, -1, 0 };

bool age(inout Particle particle, RWByteAddressBuffer log) {
    uint steps = 0;
    do {
        particle.age += 0.25;
        particle.cell += STEPS[steps % 3];
        if (any(particle.cell < 0)) return false;
    } while (++steps < particle.key.bucket);
    log.Store2(16, uint2(asuint(particle.age), visits++));
    return true;
}

[numthreads(GROUP, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    Particle particle = particles[id.x];
    sums[lane] = age(particle, totals);
    for (uint reach = 1; reach < GROUP; reach <<= 1) {
        GroupMemoryBarrierWithGroupSync();
        uint left = lane >= reach ? sums[lane - reach] : 0;
        GroupMemoryBarrierWithGroupSync();
        sums[lane] += left;
    }
    uint before;
    totals.InterlockedAdd(0, WaveActiveSum(sums[lane]), before);
    particle.key.rank = before + sizeof(Base);

    Stack<float3, 4> trail = (Stack<float3, 4>)0;
    while (trail.count < countbits(before)) trail.push(particle.position * time);
    if (particle.age > 1) sparks.Append(float4(trail[lane], totals.Load<float>(8)));
    picture[id.xy] = float4(particle.cell % 5, f16tof32(before), 1);
    particles[id.x] = particle;
}
