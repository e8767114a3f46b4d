// hlslc -T vs_6_0
// Inputs from a struct, a system value and a matrix.
cbuffer Camera { float4x4 to_clip; };
struct Corner { float3 place : POSITION; float2 uv : TEXCOORD0; };
float4 main(Corner corner, uint copy : SV_InstanceID, out float2 uv : TEXCOORD0) : SV_Position {
    uv = corner.uv + copy;
    return mul(to_clip, float4(corner.place, 1));
}
