struct Vertex { float2 position : POSITION; float4 color : COLOR; };
struct Instance { float2x2 placement : PLACEMENT; uint level : LEVEL; };

Texture2D<float> heights;
SamplerState nearest;
Texture2D<uint4> labels;
Texture2D<float> shadow;
SamplerComparisonState compare;

struct Varyings {
    float4 position : SV_Position;
    uint level : LEVEL;
    float4 color : COLOR;
};

Varyings vs(Vertex vertex, Instance instance) {
    Varyings result = { mul(instance.placement, vertex.position), 0, 1, instance.level, vertex.color };
    return result;
}

float4 ps(float color : COLOR, uint level : LEVEL) : SV_Target {
    float lit = 1;
#if SHADOWED
    lit = shadow.SampleCmpLevelZero(compare, 0.5, 0.5);
#endif
    return float4(color, heights.Sample(nearest, 0), (level + labels.Load(0).y) / 255.0, lit);
}
