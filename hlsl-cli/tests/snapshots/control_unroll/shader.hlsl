// hlslc -T ps_6_0
// A texel offset must be a constant, so this loop is unrolled.
Texture2D<float> field;
SamplerState nearest;
float main(float2 uv : UV) : SV_Target {
    float sum = 0;
    [unroll] for (int x = 0; x < 2; x++) sum += field.SampleLevel(nearest, uv, 0, int2(x, 0));
    return sum;
}
