// Every kind of type and resource that the JSON describes.
enum Mode : int { Back = -1, Forth };
struct Base { float3 position; };
struct Item : Base { row_major float2x3 turn; uint low : 4; Mode mode; uint64_t id; };
struct Push { vk::BufferPointer<Base> base; };
static const uint2 SIZE = uint2(3, 4);
[[vk::constant_id(7)]] const float gain = 2;
[[vk::push_constant]] Push push;
cbuffer Uniforms { float4 tints[2]; };
tbuffer Texels { float bias; };
StructuredBuffer<Item> items;
AppendStructuredBuffer<uint> found;
ConsumeStructuredBuffer<uint> wanted;
RWByteAddressBuffer bytes;
Texture1D ramp;
Texture2DArray<float> shadows[2];
Texture3D volumes[];
TextureCube sky;
Buffer<int> indices;
[[vk::image_format("rgba8snorm")]] RWTexture2D<float4> normals;
[[vk::input_attachment_index(1)]] SubpassInputMS before;
SamplerState smooth;
SamplerComparisonState nearer;
RaytracingAccelerationStructure scene;

float4 main(float2 uv : TEXCOORD1) : SV_Target {
    return push.base.Get().position.x * gain + shadows[1].SampleCmp(nearer, uv.xyx, 0);
}
