[[vk::constant_id(7)]] const float BIAS = 0;
[[vk::constant_id(2)]] const int SCALE = 1;

Texture2D<uint> labels;
Texture2D<float> heights;
Texture2D<float> colors[2];
SamplerState for_labels;
SamplerState for_heights;
SamplerState for_colors;
RWStructuredBuffer<float> result;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float sum = labels.GatherRed(for_labels, 0.5).x + heights.SampleLevel(for_heights, 0.5, 0)
        + colors[id].SampleLevel(for_colors, 0.5, 0);
    result[id] = BIASED ? sum + BIAS : sum * SCALE;
}
