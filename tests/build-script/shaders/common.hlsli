#define WIDTH 64
cbuffer Frame { float gain = 2; };
