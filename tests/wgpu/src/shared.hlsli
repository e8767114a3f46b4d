#pragma once

struct Gain { float value; };

ConstantBuffer<Gain> gain;
StructuredBuffer<float> input;
