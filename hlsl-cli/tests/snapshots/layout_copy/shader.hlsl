// hlslc -T cs_6_0 -fvk-use-scalar-layout
// A struct with bit-fields and an enum, copied between buffers.
enum Kind { Dust, Spark };
struct Mote { float3 place; Kind kind; uint age : 12; uint seed : 20; };
ConstantBuffer<Mote> pattern;
RWStructuredBuffer<Mote> motes;
[numthreads(1, 1, 1)] void main() {
    motes[0] = pattern;
    motes[0].seed = 5;
}
