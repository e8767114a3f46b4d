#include <gain.hlsli>

static const int TAPS_SEEN = TAPS * GAIN;
static const float BIAS_SEEN = BIAS;
static const int FLAG_SEEN = FLAG;
static const int VERSION = __HLSL_VERSION;

cbuffer Settings : register(b4) { float first; float3 second; };
RWStructuredBuffer<ELEMENT> result : register(u4);

[numthreads(2, 3, 4)]
void run() { result[0] = first + second.x; }
