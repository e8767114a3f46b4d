// hlslc -T cs_6_0 --host ash
// The glue for ash.
StructuredBuffer<float> heights;
RWTexture1D<float> map;
[numthreads(1, 1, 1)] void main() { map[0] = heights[0]; }
