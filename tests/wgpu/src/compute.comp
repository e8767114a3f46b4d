struct Push { float2 bias; };
struct Turn { float2x3 wide; float3x3 square; };

[[vk::constant_id(5)]] const int REPEAT = 1;
[[vk::constant_id(1)]] const bool NEGATE = false;
[[vk::push_constant]] Push push;

cbuffer Scale { float weights[2]; Turn turn; };
StructuredBuffer<float3> window;
ByteAddressBuffer words;
AppendStructuredBuffer<float> result : register(u0, space2);
RWTexture2D<float4> image : register(u1, space2);

[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < REPEAT; i++)
        result.Append(NEGATE ? -weights[1] : weights[1]);
    result.Append(turn.wide[1][2] + turn.square[0][2]);
    result.Append(window[1].z + push.bias.y);
    result.Append(asfloat(words.Load(8)));
    image[uint2(1, 0)] = float4(1, 0, 1, 1);
}
