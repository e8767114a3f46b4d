//! Typed views and samplers, beside raw ones.

use ash::vk::{self, ImageLayout};
use hlsl_tests::Image;
use include_hlsl::image::{D2, D2Array, Depth32Float, R32Uint, Rg32Float};
use include_hlsl::{Typed, include_hlsl, kind};

use crate::*;

include_hlsl!(mod shader, host = ash, stage = comp, source = "
    Texture2D<float> depth;
    Texture2DArray<uint> ids;
    Texture2D<uint> raw_ids;
    Texture2D<float> raw_depth;
    SamplerComparisonState nearer;
    SamplerState nearest;
    RWTexture2D<float2> target;
    [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
        float2 uv = 0.25 + 0.5 * i;
        float lit = depth.SampleCmpLevelZero(nearer, uv, 0.5) + raw_depth.SampleLevel(nearest, uv, 0);
        target[uint2(i, 0)] = float2(lit, ids[uint3(i, 0, 0)] * raw_ids[uint2(0, 0)]);
    }
");

#[test]
fn typed_and_raw_descriptors_share_a_set() {
    let turn = &mut turn_with(shader::host::REQUIREMENTS);
    let device = &turn.gpu.device;
    let depth = row(turn, host::View::<D2, Depth32Float>::FORMAT, &[0.25f32, 0.75]);
    let ids = row(turn, vk::Format::R32_UINT, &[3u32, 5]);
    let target = Image::new(vk::Format::R32G32_SFLOAT, [2, 1, 1], &[0f32; 4]);
    let target = turn.image(&target, vk::ImageViewType::TYPE_2D, vk::ImageUsageFlags::STORAGE);
    let nearer =
        unsafe { host::Sampler::comparison(device, &Default::default(), vk::CompareOp::LESS) }
            .unwrap();
    turn.defer(move |device| unsafe { device.destroy_sampler(nearer.raw(), None) });

    let raw = [ids.view, depth.view].map(|view| host::texture(view, ImageLayout::GENERAL));
    let [raw_ids, raw_depth]: [Typed<kind::Texture, vk::DescriptorImageInfo>; 2] = raw;
    let fields = shader::host::Set0 {
        depth: view::<D2, Depth32Float>(turn, &depth).texture(ImageLayout::GENERAL),
        ids: view::<D2Array, R32Uint>(turn, &ids).texture(ImageLayout::GENERAL),
        raw_ids,
        raw_depth,
        nearer: nearer.descriptor(),
        nearest: sampler(turn, vk::Filter::NEAREST).descriptor(),
        target: view::<D2, Rg32Float>(turn, &target).storage_image(),
    };
    assert_eq!(shader::host::Writes::writes(&fields, vk::DescriptorSet::null()).len(), 7);
    let options = LayoutOptions::default();
    let layout = pipeline_layout::<shader::Shader>(turn, &options);
    let set = filled(turn, &options, &fields);
    unsafe { set.bind(device, turn.commands, &layout) };
    run(turn, &layout, shader::host::stage::main);
    let texels = turn.download(&target);
    turn.flush();
    assert_eq!(floats(turn, texels), [0.25, 9.0, 1.75, 15.0]);
}

include_hlsl!(mod one, host = ash, stage = frag, source = "
    Texture2D color;
    float4 main() : SV_Target { return color.Load(0); }
");

#[test]
fn a_descriptor_of_no_stated_kind_is_raw() {
    let fields = one::host::Set0 { color: Typed::from_raw(vk::DescriptorImageInfo::default()) };
    let [write] = fields.writes(vk::DescriptorSet::null());
    assert_eq!(write.descriptor_type, vk::DescriptorType::SAMPLED_IMAGE);
}
