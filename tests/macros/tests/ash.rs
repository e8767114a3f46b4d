//! The ash glue describes what the shader declares.

use ash::vk::{self, DescriptorType as Type, Handle, ShaderStageFlags as Stages};
use hlsl_macro_tests::vulkan::{self, host};

#[test]
fn set_layouts_and_pool_sizes() {
    let describe = |binding: vk::DescriptorSetLayoutBinding| {
        (binding.binding, binding.descriptor_type, binding.descriptor_count, binding.stage_flags)
    };
    assert_eq!(
        host::Set0::layout_bindings().map(describe),
        [
            (0, Type::UNIFORM_BUFFER_DYNAMIC, 1, Stages::VERTEX | Stages::FRAGMENT),
            (1, Type::COMBINED_IMAGE_SAMPLER, 1, Stages::FRAGMENT),
            (2, Type::STORAGE_BUFFER, 1, Stages::FRAGMENT),
            (9, Type::STORAGE_BUFFER, 1, Stages::FRAGMENT),
            (3, Type::STORAGE_IMAGE, 2, Stages::FRAGMENT),
            (4, Type::UNIFORM_TEXEL_BUFFER, 1, Stages::FRAGMENT),
            (5, Type::INPUT_ATTACHMENT, 1, Stages::FRAGMENT),
            (6, Type::ACCELERATION_STRUCTURE_KHR, 1, Stages::FRAGMENT),
        ]
    );
    assert!(host::Set1::layout_bindings().is_empty());
    assert_eq!(
        host::Set2::layout_bindings(50).map(describe),
        [(0, Type::SAMPLED_IMAGE, 50, Stages::FRAGMENT)]
    );

    let count =
        |ty| host::pool_sizes(50).iter().find(|size| size.ty == ty).unwrap().descriptor_count;
    assert_eq!((count(Type::STORAGE_BUFFER), count(Type::SAMPLED_IMAGE)), (2, 50));
}

#[test]
fn writes_carry_each_descriptor_to_its_binding() {
    let (buffer, view) = (vk::Buffer::from_raw(1), vk::ImageView::from_raw(2));
    let (sampler, layout) = (vk::Sampler::from_raw(3), vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
    let structures = [vk::AccelerationStructureKHR::from_raw(4)];
    let set = host::Set0 {
        Frame: host::uniform_buffer(buffer, 0),
        albedo: host::combined_image_sampler(view, layout, sampler),
        seen: host::storage_buffer(buffer, 256, 10),
        seen_counter: host::counter(buffer, 512),
        targets: [host::storage_image(view); 2],
        table: host::texel_buffer(vk::BufferView::from_raw(5)),
        behind: host::input_attachment(view, layout),
        world: vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(&structures),
    };
    let writes = set.writes(vk::DescriptorSet::from_raw(6));
    for (write, declared) in writes.iter().zip(host::Set0::layout_bindings()) {
        assert_eq!((write.dst_set.as_raw(), write.dst_binding), (6, declared.binding));
        assert_eq!(write.descriptor_type, declared.descriptor_type);
        assert_eq!(write.descriptor_count, declared.descriptor_count);
    }
    // SAFETY: the writes borrow `set`.
    let (image, seen, counter) =
        unsafe { (*writes[1].p_image_info, *writes[2].p_buffer_info, *writes[3].p_buffer_info) };
    assert_eq!((image.image_view, image.sampler, image.image_layout), (view, sampler, layout));
    assert_eq!((seen.offset, seen.range, counter.offset, counter.range), (256, 40, 512, 4));
    assert_eq!(writes[7].p_next, (&raw const set.world).cast());

    let materials = host::Set2 { materials: &[host::texture(view, layout); 3] };
    assert_eq!(materials.writes(vk::DescriptorSet::null())[0].descriptor_count, 3);
}

#[test]
fn vertex_input() {
    use vk::{Format, VertexInputRate as Rate};
    assert_eq!(
        host::VERTEX_BINDINGS.map(|binding| (binding.stride, binding.input_rate)),
        [(16, Rate::VERTEX), (36, Rate::INSTANCE), (4, Rate::VERTEX)]
    );
    assert_eq!(
        host::VERTEX_ATTRIBUTES.map(|each| (each.location, each.binding, each.offset, each.format)),
        [
            (0, 0, 0, Format::R32G32B32_SFLOAT),
            (1, 0, 12, Format::R8G8B8A8_UNORM),
            (2, 1, 0, Format::R32G32B32A32_SFLOAT),
            (3, 1, 16, Format::R32G32B32A32_SFLOAT),
            (4, 1, 32, Format::R32_UINT),
            (5, 2, 0, Format::R32_SFLOAT),
        ]
    );
    assert_eq!(size_of_val(&vulkan::Vertex::new([0.0; 3], [255; 4])), 16);
    assert_eq!(host::vertex_input_state().vertex_attribute_description_count, 6);
}

#[test]
fn push_and_specialization_constants() {
    let [range] = host::PUSH_CONSTANT_RANGES;
    assert_eq!((range.stage_flags, range.offset, range.size), (Stages::FRAGMENT, 16, 16));
    let pushed = vulkan::Push::new([1.0; 4]);
    assert_eq!(vulkan::bindings::push.bytes(&pushed), 1f32.to_ne_bytes().repeat(4));

    let constants = vulkan::SpecConstants::default();
    assert_eq!(constants, vulkan::SpecConstants::new(0.25, true));
    assert_eq!(vulkan::SpecConstants::ENTRIES, [(2, 0, 4), (7, 4, 4)]);
    let info = host::specialization_info(&constants);
    assert_eq!((info.map_entry_count, info.data_size), (2, 8));
    // SAFETY: there are two entries.
    assert_eq!(unsafe { (*info.p_map_entries.add(1)).constant_id }, 7);
}

#[test]
fn stages_are_in_pipeline_order() {
    let [vertex, pixel] = host::stages(vk::ShaderModule::null());
    assert_eq!((vertex.stage, pixel.stage), (Stages::VERTEX, Stages::FRAGMENT));
    // SAFETY: the name is a C string literal.
    assert_eq!(unsafe { std::ffi::CStr::from_ptr(pixel.p_name) }, c"ps");
}

include_hlsl::include_hlsl!(mod aliased, stage = frag, host = ash, bindings = aliased, source = "
    Texture2D few[2] : register(t0);
    Texture3D many[8] : register(t0);
    float4 main() : SV_Target { return few[1].Load(0) + many[7].Load(0); }
");

#[test]
fn a_shared_binding_is_as_long_as_its_longest_array() {
    let [shared] = aliased::host::Set0::layout_bindings();
    assert_eq!((shared.descriptor_count, aliased::host::pool_sizes()[0].descriptor_count), (8, 8));
}

include_hlsl::include_hlsl!(
    mod own_blocks, host = ash, variants = { DIM = [0, 1] },
    vert = "main" in "shaders/own_blocks.vert", frag = "main" in "shaders/own_blocks.frag",
);

#[test]
fn stages_may_give_one_name_or_id_two_meanings_in_every_variant() {
    let ranges = own_blocks::host::PUSH_CONSTANT_RANGES.map(|it| (it.stage_flags, it.offset));
    assert_eq!(ranges, [(Stages::VERTEX, 0), (Stages::FRAGMENT, 16)]);
    assert_eq!(own_blocks::SpecConstants::ENTRIES, [(0, 0, 4), (0, 4, 4)]);
}

include_hlsl::include_hlsl!(mod pooled, stage = comp, host = ash, source = "
    [[vk::binding(0, 0)]] Texture2D<float> pair[2];
    [[vk::binding(1, 0)]] RWTexture2D<float> targets[];
    [[vk::binding(0, 2)]] SamplerState smooth;
    [[vk::binding(1, 2)]] Texture2D<float> maps[];
    [numthreads(1, 1, 1)] void main() {
        targets[0][uint2(0, 0)] = pair[1].SampleLevel(smooth, 0, 0) + maps[0][uint2(0, 0)];
    }
");

#[test]
fn pool_sizes_add_up_over_sets_and_each_length_goes_to_its_array() {
    const ALL: [vk::DescriptorPoolSize; 3] = pooled::host::pool_sizes(10, 500);
    let describe = |size: vk::DescriptorPoolSize| (size.ty, size.descriptor_count);
    let expected = [(Type::SAMPLED_IMAGE, 502), (Type::SAMPLER, 1), (Type::STORAGE_IMAGE, 10)];
    assert_eq!(ALL.map(describe), expected);
    let expected = [(Type::SAMPLED_IMAGE, 0), (Type::SAMPLER, 1)];
    assert_eq!(pooled::host::Set2::pool_sizes(0).map(describe), expected);
    assert!(pooled::host::Set1::pool_sizes().is_empty());
}
