#pragma once
#define MAX_LIGHTS 4
static const float WEIGHTS[3] = { 0.25, 0.5, 0.25 };

enum class Falloff : uint { Linear, Square };

/// One lamp, in <world> space.
struct Light { float3 position; Falloff falloff; };
struct Camera { float4x4 view; float exposure; };
struct Vertex { float3 position : POSITION; float3 normal : NORMAL; };
struct Unheld { float a; float4 b; };
struct Tuning { float gain[2]; };

ConstantBuffer<Camera> camera : register(b0);
StructuredBuffer<Light> lights : register(t1);
Texture2D unread : register(t2);
