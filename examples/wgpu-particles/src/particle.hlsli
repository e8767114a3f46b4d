#pragma once

struct Particle {
    float2 position;
    float2 velocity;
    float3 color;
    uint age; // in steps
};

static const uint LIFETIME = 120;
