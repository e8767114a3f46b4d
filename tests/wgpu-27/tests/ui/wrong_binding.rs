include_hlsl::include_hlsl!(mod shader, stage = comp, host = wgpu, source = "
    struct Light { float3 color; float range; };
    ConstantBuffer<Light> light;
    StructuredBuffer<Light> more;
    AppendStructuredBuffer<Light> lights;
    [numthreads(1, 1, 1)] void main() { lights.Append(light); lights.Append(more[0]); }
");

include_hlsl::include_hlsl!(mod typed, stage = frag, host = wgpu, source = "
    Buffer<int4> texels;
    int4 main() : SV_Target { return texels[0]; }
");

use shader::Light;
use shader::host::{Group0, StorageBuffer, UniformBuffer};

fn wrong_element(floats: &StorageBuffer<f32>, right: Group0) {
    let _ = Group0 { more: floats, ..right };
}

fn uniform_for_storage(uniform: &UniformBuffer<Light>, right: Group0) {
    let _ = Group0 { more: uniform, ..right };
}

fn missing_binding(right: Group0) {
    let _ = Group0 { light: right.light, lights: right.lights };
}

fn missing_counter(uncounted: &StorageBuffer<Light>, right: Group0) {
    let _ = Group0 { lights: uncounted, ..right };
}

fn fewer_channels(texels: &StorageBuffer<i32>) {
    let _ = typed::host::Group0 { texels };
}

fn main() {}
