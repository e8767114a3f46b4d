struct Inner { uint2 counts[2]; };
struct Item { uint4 cell; int4x4 table; Inner inner[1]; float weight; uint index; float2 right; };
StructuredBuffer<Item> items;
float4 main() : SV_Target { return items[0].weight; }
