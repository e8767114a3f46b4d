//! What shaders ask of a device.

use ash::vk;
use include_hlsl::include_hlsl;

use crate::*;

include_hlsl!(
    mod shaders, host = ash, stage = comp, warnings = deny,
    mod plain { source = "[numthreads(1, 1, 1)] void main() {}" },
    mod wide { source = "
        RWStructuredBuffer<uint64_t> sums;
        [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
            sums[0] = uint64_t(WaveActiveSum(1)) << 40;
        }
    " },
    mod mixed { comp = "fill", vert = "place", source = "
        struct Fill { uint value; };
        struct Place { float4 position; };
        [[vk::push_constant]] Fill filling;
        [[vk::push_constant]] Place placing;
        RWStructuredBuffer<uint> values;
        [numthreads(1, 1, 1)] void fill() { values[0] = filling.value; }
        float4 place() : SV_Position { return placing.position; }
    " },
);

include_hlsl!(
    mod sized, host = ash, stage = comp, warnings = deny, source = "
        RWStructuredBuffer<uint> lanes;
        [WaveSize(128)] [numthreads(128, 1, 1)] void main() { lanes[0] = WaveGetLaneCount(); }
    "
);

#[test]
fn a_library_needs_what_any_member_does() {
    let plain = shaders::plain::host::REQUIREMENTS;
    assert_eq!((plain.api_version, plain.features.len()), (vk::API_VERSION_1_0, 0));

    let all = shaders::host::REQUIREMENTS;
    let features = Vec::from_iter(all.features.iter().map(|feature| feature.name()));
    assert!(features.contains(&"PhysicalDeviceFeatures::shader_int64"), "{features:?}");
    let operations = vk::SubgroupFeatureFlags::from_raw(all.subgroup_operations);
    assert!(operations.contains(vk::SubgroupFeatureFlags::ARITHMETIC));
    assert!(!operations.contains(vk::SubgroupFeatureFlags::QUAD));
    assert!(
        all.__operations_beyond(!vk::SubgroupFeatureFlags::ARITHMETIC.as_raw()).eq(["ARITHMETIC"])
    );

    let turn = &mut turn_with(all);
    let layout = pipeline_layout::<shaders::wide::Shader>(turn, &LayoutOptions::default());
    let sums = turn.buffer(&[0; 8]);
    let fields = shaders::wide::host::Set0 { sums: host::storage_buffer(sums.handle, 0, 1) };
    let set = filled(turn, &LayoutOptions::default(), &fields);
    unsafe { set.bind(&turn.gpu.device, turn.commands, &layout) };
    run(turn, &layout, shaders::wide::host::stage::main);
    turn.flush();
    // A wave has at least four lanes.
    assert!([4u64 << 40, 8 << 40].map(|sum| sum.to_ne_bytes().to_vec()).contains(&turn.read(sums)));
}

#[test]
fn blocks_of_two_pipelines_may_overlap() {
    use shaders::mixed;
    let turn = &mut turn_with(mixed::host::REQUIREMENTS);
    let device = &turn.gpu.device;
    let layout = pipeline_layout::<mixed::Shader>(turn, &LayoutOptions::default());
    let values = turn.buffer(&[0; 4]);
    let fields = mixed::host::Set0 { values: host::storage_buffer(values.handle, 0, 1) };
    let set = filled(turn, &LayoutOptions::default(), &fields);
    unsafe {
        set.bind(device, turn.commands, &layout);
        layout.set_push_constants(device, turn.commands, &mixed::Place::new([0.0; 4]));
        layout.set_push_constants(device, turn.commands, &mixed::Fill::new(7));
    }
    run(turn, &layout, mixed::host::stage::fill);
    turn.flush();
    assert_eq!(turn.read(values), 7u32.to_ne_bytes());
}

#[test]
fn a_stage_asks_for_its_wave_size() {
    let [stage] = sized::host::stages(vk::ShaderModule::null());
    let size = stage.p_next.cast::<vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo>();
    assert_eq!(unsafe { size.as_ref() }.map(|it| it.required_subgroup_size), Some(128));
}

#[test]
fn what_a_device_lacks_is_named() {
    let gpu = Gpu::get();
    let mut setup = host::DeviceSetup::new(sized::host::REQUIREMENTS);
    assert_eq!(setup.api_version(), vk::API_VERSION_1_3);
    let mut offered = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
    let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut offered);
    unsafe { gpu.instance.get_physical_device_properties2(gpu.physical, &mut query) };
    let lacking = Vec::from_iter((offered.max_subgroup_size < 128).then_some("subgroup size 128"));
    assert_eq!(unsafe { setup.missing(&gpu.instance, gpu.physical) }.unwrap(), lacking);

    setup.extension(c"VK_NO_such_extension");
    assert_eq!(
        unsafe { setup.missing(&gpu.instance, gpu.physical) }.unwrap(),
        ["VK_NO_such_extension"]
    );
}

#[test]
fn a_lacking_feature_is_named() {
    // No shader needs a feature that lavapipe lacks.
    const FEATURES: &[include_hlsl::vulkan::Feature] = &[
        include_hlsl::__ash_feature!(vk::PhysicalDeviceFeatures, robust_buffer_access),
        include_hlsl::__ash_feature!(vk::PhysicalDeviceVulkan11Features, multiview),
        include_hlsl::__ash_feature!(vk::PhysicalDeviceVulkan11Features, protected_memory),
    ];
    let gpu = Gpu::get();
    let mut offered = vk::PhysicalDeviceVulkan11Features::default();
    let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered);
    unsafe { gpu.instance.get_physical_device_features2(gpu.physical, &mut query) };
    let name = "PhysicalDeviceVulkan11Features::protected_memory";
    let lacking = Vec::from_iter((offered.protected_memory == vk::FALSE).then_some(name));
    let setup = host::DeviceSetup::new(const { &Requirements::__new(2, &[], FEATURES, 0, &[]) });
    assert_eq!(unsafe { setup.missing(&gpu.instance, gpu.physical) }.unwrap(), lacking);
}
