Texture2DArray<uint> layers;
Texture2D<float> depth;
Texture2D<float4> colors[2];
SamplerComparisonState compare;
SamplerState for_depth;
SamplerState for_colors;
[[vk::image_format("r32f")]] RWTexture2D<float> result;

[numthreads(1, 1, 1)]
void main() {
    result[uint2(0, 0)] = layers.Load(int4(0, 0, 0, 0)) + colors[1].SampleLevel(for_colors, 0.5, 0).g
        + depth.SampleCmpLevelZero(compare, 0.5, 0.5) * 100 + depth.SampleLevel(for_depth, 0.5, 0);
}
