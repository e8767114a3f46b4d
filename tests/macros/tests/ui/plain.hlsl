struct Light { float3 color; float range; };
cbuffer Scene { Light light; };
AppendStructuredBuffer<Light> lights;
float4 vs(float4 position : POSITION) : SV_Position { return position * light.range; }
[numthreads(1, 1, 1)] void main() { lights.Append(light); }
