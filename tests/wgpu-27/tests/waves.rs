//! Up to version 30, naga panics on some shapes of wave operations.

use wgpu::naga;

include_hlsl::include_hlsl!(mod waves, "waves.comp", host = wgpu);

#[test]
fn a_wave_operation_may_take_a_value_from_a_loop() {
    let reader = naga::front::spv::Frontend::new(waves::SPIRV.iter().copied(), &Default::default());
    let module = reader.parse().unwrap();
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    validator.subgroup_stages(naga::valid::ShaderStages::all());
    validator.subgroup_operations(naga::valid::SubgroupOperationSet::all());
    validator.validate(&module).unwrap();
}
