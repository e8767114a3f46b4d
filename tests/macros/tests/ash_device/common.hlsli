struct Frame { float scale; };
struct Draw { float addend; };

[[vk::binding(0, 0)]] ConstantBuffer<Frame> frame;
[[vk::binding(1, 0)]] RWStructuredBuffer<float> values;
[[vk::push_constant]] Draw draw;
