// Each stage has its own block of push constants, with a gap between them.
struct Red { float red; };
struct Green { [[vk::offset(16)]] float green; };

[[vk::push_constant]] Red for_vertices;
[[vk::push_constant]] Green for_pixels;

float4 vs(uint corner : SV_VertexID, out float red : RED) : SV_Position {
    red = for_vertices.red;
    return float4(4 * float2(corner & 1, corner >> 1) - 1, 0, 1);
}

float4 ps(float red : RED) : SV_Target {
    return float4(red, for_pixels.green, 0, 1);
}
