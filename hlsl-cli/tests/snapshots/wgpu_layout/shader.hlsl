// hlslc -T ps_6_0 --host wgpu
// Types whose natural WGSL layout gives HLSL's offsets.
cbuffer Look { float alpha; float3 tint; float2x2 spin; };
float4 main() : SV_Target { return float4(tint, alpha) * spin[1][0]; }
