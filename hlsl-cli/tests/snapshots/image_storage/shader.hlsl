// hlslc -T cs_6_0
// A storage image's format, size, read and write.
[[vk::image_format("rg16f")]] RWTexture2D<float2> flow;
[numthreads(8, 8, 1)] void main(uint2 at : SV_DispatchThreadID) {
    uint2 size;
    flow.GetDimensions(size.x, size.y);
    flow[at] /= size;
}
