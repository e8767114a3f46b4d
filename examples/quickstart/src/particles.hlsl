struct Particle {
    float3 pos;
    float3 vel;
    float age;
};

cbuffer Params {
    float dt;
    float3 gravity;
};

RWStructuredBuffer<Particle> particles;
AppendStructuredBuffer<float4> sparks;

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Particle p = particles[id.x];
    p.vel += gravity * dt;
    p.pos += p.vel * dt;
    p.age += dt;
    if (p.pos.y < 0) {
        sparks.Append(float4(p.pos, p.age));
        p.vel.y = abs(p.vel.y);
    }
    particles[id.x] = p;
}
