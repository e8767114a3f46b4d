#ifndef LIGHTS
#define LIGHTS 2
#endif
struct Frame { float4 lights[LIGHTS]; };
ConstantBuffer<Frame> frame : register(b0);
