struct Light {
    float3 direction;
    float3 color;
};

cbuffer Scene : register(b0) {
    float4x4 view_projection;
    float4x4 model;
    float3 eye;
    Light lights[2];
};

// These registers collide with b0, as Direct3D allows. For wgpu they are renumbered.
Texture2D albedo : register(t0);
SamplerState smooth : register(s0);

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

struct Varyings {
    float4 clip : SV_Position;
    float3 world : WORLD;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

Varyings vs_main(Vertex vertex) {
    Varyings result;
    result.world = mul(model, float4(vertex.position, 1)).xyz;
    result.clip = mul(view_projection, float4(result.world, 1));
    result.normal = mul((float3x3)model, vertex.normal);
    result.uv = vertex.uv;
    return result;
}

float4 ps_main(Varyings input) : SV_Target {
#if TEXTURED
    float3 surface = albedo.Sample(smooth, input.uv).rgb;
#else
    float3 surface = 0.5;
#endif
    float3 normal = normalize(input.normal);
    float3 color = surface * 0.03;
    for (int i = 0; i < 2; i++) {
        Light light = lights[i];
        color += surface * light.color * saturate(dot(normal, light.direction));
#if SHININESS > 0
        float3 halfway = normalize(light.direction + normalize(eye - input.world));
        color += 0.6 * light.color * pow(saturate(dot(normal, halfway)), SHININESS);
#endif
    }
    return float4(color, 1);
}
