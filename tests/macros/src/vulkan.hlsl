struct Vertex { float3 position : POSITION; float4 color : COLOR; };
struct Instance { float2x4 placement : PLACEMENT; uint material : MATERIAL; };
struct Push { [[vk::offset(16)]] float4 tint; };

[[vk::constant_id(7)]] const bool FOG = true;
[[vk::constant_id(2)]] const float DENSITY = 0.25;
[[vk::push_constant]] Push push;

[[vk::binding(0, 0)]] cbuffer Frame { float time; };
[[vk::binding(1, 0)]] Texture2D albedo;
[[vk::binding(1, 0)]] SamplerState albedo_sampler;
[[vk::binding(2, 0), vk::counter_binding(9)]] AppendStructuredBuffer<uint> seen;
[[vk::binding(3, 0)]] RWTexture2D<float4> targets[2];
[[vk::binding(4, 0)]] Buffer<float4> table;
[[vk::binding(5, 0), vk::input_attachment_index(0)]] SubpassInput behind;
[[vk::binding(6, 0)]] RaytracingAccelerationStructure world;
[[vk::binding(0, 2)]] Texture2D materials[];

float4 vs(Vertex vertex, Instance instance, float lift : LIFT, out float4 color : COLOR) : SV_Position {
    color = vertex.color * instance.material;
    return float4(mul(instance.placement, float4(vertex.position, time)), lift, 1);
}

float4 ps(float4 color : COLOR) : SV_Target {
    seen.Append(1);
    targets[1][uint2(0, 0)] = color;
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(world, 0, 0xff, (RayDesc)0);
    query.Proceed();
    color += albedo.Sample(albedo_sampler, color.xy) + table[0] + behind.SubpassLoad();
    color += materials[query.CommittedStatus()].Load(0) * push.tint * time;
    return FOG ? color * DENSITY : color;
}
