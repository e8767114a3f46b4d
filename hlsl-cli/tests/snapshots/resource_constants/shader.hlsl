// hlslc -T ps_6_0
// Push constants, a specialisation constant and a loose global.
struct Pushed { float gain; };
[[vk::push_constant]] Pushed pushed;
[[vk::constant_id(7)]] const bool MUTED = false;
float bias;
float main() : SV_Target { return MUTED ? 0 : pushed.gain + bias; }
