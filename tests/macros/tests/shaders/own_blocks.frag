[[vk::constant_id(0)]] const bool bright = true;
struct Paint { [[vk::offset(16)]] float4 color; };
[[vk::push_constant]] Paint push;

float4 main() : SV_Target { return bright ? push.color : DIM; }
