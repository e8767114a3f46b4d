// hlslc -T ps_6_0
// Sampling with a bias, a gather and a comparison.
Texture2D paint;
Texture2D<float> shadow;
SamplerState smooth;
SamplerComparisonState nearer;
float4 main(float2 uv : UV) : SV_Target {
    float4 color = paint.SampleBias(smooth, uv, -1) + paint.GatherGreen(smooth, uv);
    return color * shadow.SampleCmpLevelZero(nearer, uv, 0.5);
}
