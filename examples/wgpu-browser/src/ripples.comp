struct Ripples {
    float2 source; // The second source is opposite this one.
    float phase;
};

[[vk::push_constant]] Ripples ripples;
[[vk::image_format("rgba8")]] RWTexture2D<float4> heights;

static const uint SIZE = 256;

float wave(float2 uv, float2 source) {
    return cos(60 * distance(uv, source) - ripples.phase);
}

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    float2 uv = (id + 0.5) / SIZE;
    heights[id] = 0.5 + 0.25 * (wave(uv, ripples.source) + wave(uv, 1 - ripples.source));
}
