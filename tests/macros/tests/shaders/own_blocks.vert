[[vk::constant_id(0)]] const float scale = 2;
struct Placement { float4 offset; };
[[vk::push_constant]] Placement push;

float4 main() : SV_Position { return push.offset * scale; }
