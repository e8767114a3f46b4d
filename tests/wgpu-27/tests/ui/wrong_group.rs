include_hlsl::include_hlsl! {
    mod shaders, host = wgpu, stage = comp,
    mod fill { source = "
        struct Fill { float value; };
        [[vk::push_constant]] Fill fill;
        RWStructuredBuffer<float> values;
        [numthreads(1, 1, 1)] void main() { values[0] = fill.value; }
    " },
    mod scale { dynamic_offsets = [values], source = "
        struct Scale { float factor; };
        [[vk::push_constant]] Scale scale;
        RWStructuredBuffer<float> values;
        [numthreads(1, 1, 1)] void main() { values[0] *= scale.factor; }
    " },
}

use shaders::{fill, scale};

fn wrong_group(pass: &mut wgpu::ComputePass, group: &scale::host::BindGroup0) {
    fill::host::set_bind_groups(pass, group);
}

fn missing_offset(pass: &mut wgpu::ComputePass, group: &scale::host::BindGroup0) {
    group.set(pass);
}

fn wrong_push_block(pass: &mut wgpu::ComputePass, push: &fill::host::PushConstants) {
    push.set(pass, &scale::Scale::new(2.0));
}

fn main() {}
