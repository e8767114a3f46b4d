cbuffer View {
    float2 center;
    float pixel_size;
};

[[vk::image_format("rgba8")]] RWTexture2D<float4> picture;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint2 size;
    picture.GetDimensions(size.x, size.y);
    float2 c = center + (id - size * 0.5) * pixel_size;

    float2 z = 0;
    for (int i = 0; i < ITERATIONS; i++) {
        z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        if (dot(z, z) > 256) {
            float escape = i + 4 - log2(log2(dot(z, z)));
            picture[id] = float4(0.5 + 0.5 * cos(3 + escape * 0.15 + float3(0, 0.6, 1)), 1);
            return;
        }
    }
    picture[id] = float4(0, 0, 0, 1);
}
