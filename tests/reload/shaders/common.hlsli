#pragma once
#define COUNT 2
enum Mode { Plain, Fancy };
cbuffer Frame : register(b0) { float gain; float lift; };
StructuredBuffer<float> spare : register(t1);
float shape(float x) { return x * gain; }
