use include_hlsl::include_hlsl;

#[repr(C)]
struct Swapped {
    range: f32,
    color: [f32; 3],
}

#[repr(C)]
struct Long {
    color: [f32; 3],
    range: f32,
    more: f32,
}

macro_rules! lit {
    ($name:ident, $light:ty) => {
        include_hlsl!(mod $name, stage = frag, types = { Light = $light }, source = "
            struct Light { float3 color; float range; };
            StructuredBuffer<Light> lights;
            float4 main() : SV_Target { return lights[0].range; }
        ");
    };
}

lit!(swapped, Swapped);
lit!(long, Long);

#[repr(C)]
struct Scene {
    sun: Swapped,
    lamps: [Swapped; 2],
}

include_hlsl!(mod nested, stage = frag, types = { Scene = Scene }, source = "
    struct Light { float3 color; float range; };
    cbuffer Scene { Light sun; Light lamps[2]; };
    float4 main() : SV_Target { return sun.range; }
");

fn main() {}
