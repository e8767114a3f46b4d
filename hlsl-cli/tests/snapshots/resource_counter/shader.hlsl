// hlslc -T cs_6_0
// A counter is a second binding, derived from its buffer.
AppendStructuredBuffer<float2> sparks;
[numthreads(1, 1, 1)] void main() { sparks.Append(float2(1, 2)); }
