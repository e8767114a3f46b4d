// What every shader shares. Its structs and constants are those of the Rust side too.
#pragma once

/// The side of the sun's shadow map, in texels.
#define SHADOW_SIZE 2048

/// Who looks at the scene: an index into `Frame::view_projections`.
enum Viewer { Camera, Sun };

struct Frame {
    float4x4 view_projections[2];
    /// From the camera's clip space to the world.
    float4x4 unprojection;
    float3 eye;
    uint light_count;
    float3 to_sun;
    uint instance_count;
};

/// A copy of a mesh. Every mesh fits in the cube from -1 to 1.
struct Instance {
    float3 position;
    /// Radians around the vertical.
    float turn;
    float3 scale;
    /// Which `Draw` draws it.
    uint batch;
    float3 color;
    float roughness;
};

struct Light {
    float3 position;
    float3 color;
};

/// The arguments of an indirect draw, and where its visible instances are listed.
struct Draw {
    uint index_count;
    uint instance_count;
    uint first_index;
    int base_vertex;
    uint first_instance;
    uint list_start;
};

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
};

/// What a draw of one batch is pushed.
struct Batch {
    uint list_start;
};

ConstantBuffer<Frame> frame;
StructuredBuffer<Instance> instances;
StructuredBuffer<Light> lights;
SamplerState bilinear;

static const float PI = 3.14159265;

float3 turned(float3 v, float angle) {
    float s, c;
    sincos(angle, s, c);
    return float3(c * v.x + s * v.z, v.y, c * v.z - s * v.x);
}

float3 place(Instance instance, float3 position) {
    return instance.position + turned(position * instance.scale, instance.turn);
}

float4 project(Viewer viewer, float3 position) {
    return mul(frame.view_projections[viewer], float4(position, 1));
}

/// The centre of a texel of `image`, from 0 to 1.
float2 texel_center(RWTexture2D<float4> image, uint2 texel) {
    float2 size;
    image.GetDimensions(size.x, size.y);
    return (texel + 0.5) / size;
}
