#include "particle.hlsli"

static const uint BIRTHS_PER_STEP = 100;

cbuffer Step {
    float2 gravity;
    float dt;
    uint index;
};

// The arguments of the last step's draw. The second is how many particles it left.
StructuredBuffer<uint> draw_arguments;
ConsumeStructuredBuffer<Particle> previous;
AppendStructuredBuffer<Particle> next;

float random(inout uint state) {
    state = state * 747796405u + 2891336453u;
    uint bits = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return (bits >> 8) / 16777216.0;
}

Particle spawn(uint seed) {
    float angle = (random(seed) + random(seed) - 1) * 0.42;
    Particle p;
    p.velocity = float2(sin(angle), cos(angle)) * lerp(2.2, 3.1, random(seed));
    p.position = float2(0, -0.85) + p.velocity * dt * random(seed);
    p.color = 0.55 + 0.45 * cos(angle * 7 + float3(0, 2, 4));
    p.age = 0;
    return p;
}

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    if (id < BIRTHS_PER_STEP)
        next.Append(spawn(index * BIRTHS_PER_STEP + id));
    if (id >= draw_arguments[1])
        return;

    Particle p = previous.Consume();
    p.velocity += gravity * dt;
    p.position += p.velocity * dt;
    if (++p.age < LIFETIME)
        next.Append(p);
}
