#include "broken.hlsli"

struct Light { float3 color; };
ConstantBuffer<Light> light;

float4 main() : SV_Target {
    return float4(light.colour, fade());
}
