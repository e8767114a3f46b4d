//! A library has one of each shared type and set, and its members are whole shaders.

use std::any::TypeId;
use std::mem::offset_of;

use ash::vk::{DescriptorType, ShaderStageFlags};
use hlsl_macro_tests::engine::{self, alone, cull, draw};
use hlsl_macro_tests::headers_only;
use hlsl_tests::{options, validate};
use include_hlsl::{Code, Shader, Stage, include_hlsl};

fn same<A: 'static, B: 'static>() -> bool {
    TypeId::of::<A>() == TypeId::of::<B>()
}

#[test]
fn a_struct_from_one_declaration_is_one_type() {
    assert!(same::<engine::Camera, draw::Camera>() && same::<engine::Camera, cull::Camera>());
    assert!(same::<engine::Falloff, cull::Falloff>());
    assert!(same::<cull::Tile, draw::Tile>(), "its header need not be shared");
    assert!(!same::<cull::Params, draw::Params>(), "these only look alike");
}

#[test]
fn a_shared_struct_has_the_layout_of_the_buffer_that_holds_it() {
    assert!(same::<engine::Vertex, draw::Vertex>() && same::<engine::Tuning, draw::Tuning>());
    assert_eq!((size_of::<engine::Vertex>(), size_of::<engine::Tuning>()), (24, 32));
    assert_eq!((size_of::<headers_only::Vertex>(), size_of::<headers_only::Tuning>()), (32, 8));
    assert_eq!(offset_of!(engine::Unheld, b), 16);
}

#[test]
fn the_headers_constants_and_bindings_are_at_the_top() {
    assert_eq!((engine::constants::MAX_LIGHTS, engine::constants::WEIGHTS), (4, [0.25, 0.5, 0.25]));
    assert_eq!(engine::bindings::unread, draw::bindings::unread);
    assert_eq!(headers_only::bindings::unread.binding, 2);
}

#[test]
fn a_shared_set_is_whole_and_visible_to_every_stage() {
    assert!(same::<engine::host::Set0, cull::host::Set0>());
    assert!(same::<engine::host::Set0, draw::host::Set0>());
    assert!(!same::<engine::host::Set0, alone::host::Set0>(), "it lacks the header");
    let [camera, _, unread] = engine::host::Set0::layout_bindings();
    assert_eq!(camera.descriptor_type, DescriptorType::UNIFORM_BUFFER_DYNAMIC);
    let stages = ShaderStageFlags::VERTEX | ShaderStageFlags::FRAGMENT | ShaderStageFlags::COMPUTE;
    assert_eq!((camera.stage_flags, unread.stage_flags), (stages, stages));
}

#[test]
fn several_kernels_share_a_module() {
    use cull::entry_points::{Clear, Clear_WORKGROUP_SIZE, Count_WORKGROUP_SIZE};
    assert_eq!(
        (Clear, Clear_WORKGROUP_SIZE, Count_WORKGROUP_SIZE),
        ("Clear", [64, 1, 1], [8, 8, 1])
    );
}

#[test]
fn an_excluded_variant_is_not_compiled() {
    use draw::variants::TAPS;
    let key = |bright, taps| draw::Variant { BRIGHT: bright, TAPS: taps };
    assert_eq!(
        draw::Variant::ALL,
        [key(false, TAPS::_4), key(true, TAPS::_2), key(true, TAPS::_4)]
    );
    assert_eq!(draw::Variant::ALL.map(draw::Variant::index), [0, 1, 2]);
    assert_eq!(draw::Variant::default().spirv(), draw::SPIRV);
    assert_ne!(key(false, TAPS::_4).spirv(), key(true, TAPS::_4).spirv());
    assert_eq!(key(false, TAPS::_2).try_index(), None);
    assert!(std::panic::catch_unwind(|| key(false, TAPS::_2).spirv()).is_err());
}

#[test]
fn generic_code_takes_any_shader() {
    fn stages<S: Shader>() -> Vec<Stage> {
        for variant in S::ALL {
            let Code::Spirv(words) = variant.code() else { panic!("{} is WGSL", S::NAME) };
            validate(words, &options(""));
        }
        S::ALL[0].entry_points().iter().map(|entry| entry.stage()).collect()
    }
    assert_eq!(stages::<cull::Shader>(), [Stage::Compute; 2]);
    assert_eq!(stages::<draw::Shader>(), [Stage::Vertex, Stage::Pixel]);
    assert_eq!(cull::Shader.entry_points()[1].workgroup_size(), Some([8, 8, 1]));
    assert_eq!(cull::Shader::NAME, "hlsl_macro_tests::engine::cull");
}

include_hlsl! {
    mod mixed, stage = comp, unfilterable = [spare], source = "
        struct Cell { float4 value; }; RWStructuredBuffer<Cell> cells; Texture2D spare;
        [numthreads(1, 1, 1)] void main() { cells[0].value = 1; }
    ",
    #[cfg(any())]
    mod absent {},
    mod arrays {},
    mod again {},
    mod with_glam { math = glam },
    mod own { types = { Cell = crate::mixed::with_glam::Cell } },
}

#[test]
fn a_member_s_own_options_give_it_its_own_types() {
    assert!(same::<mixed::arrays::Cell, mixed::again::Cell>());
    assert_eq!(
        mixed::with_glam::Cell::new(glam::Vec4::ONE),
        mixed::own::Cell::new(glam::Vec4::ONE)
    );
    assert_eq!(mixed::arrays::Cell::default().value, [0.0; 4]);
}

include_hlsl!(
    mod misses, rmiss = "main" in "shaders/sky.rmiss", rmiss = "main" in "shaders/shadow.rmiss",
);

#[test]
fn two_entry_points_called_main_get_a_name_each() {
    validate(misses::SPIRV, &options("-fspv-target-env=vulkan1.2"));
    assert_eq!((misses::entry_points::main, misses::entry_points::main_1), ("main", "main_1"));
}

include_hlsl! {
    mod alike, stage = comp, host = ash, bindings = auto, source = "
        enum Mode { Slow, Fast };
        static const uint TAPS = 4;
        static const float GAIN = LEVEL;
        static const Mode MODE = Fast;
        #if LEVEL == 2
        RWTexture2D<uint> Binding;
        #else
        RWTexture2D<float> Binding;
        #endif
        Texture2D<float> Texture;
        SamplerState Sampler;
        [numthreads(LEVEL, 1, 1)] void main() {
            Binding[uint2(TAPS, MODE)] = Texture.SampleLevel(Sampler, 0, GAIN) + BIG(1);
        }
    ",
    #[cfg(any())]
    mod absent { defines = { LEVEL = 1, BIG = "uint" } },
    mod first { defines = { LEVEL = 1, BIG = "uint" } },
    mod second { defines = { LEVEL = 1, BIG = "WaveActiveSum" } },
    mod third { defines = { LEVEL = 2, BIG = "uint" } },
}

#[test]
fn members_share_only_the_constants_that_are_alike() {
    use alike::{first, second, third};
    assert_eq!([first::constants::TAPS, second::constants::TAPS, third::constants::TAPS], [4; 3]);
    let gains = [first::constants::GAIN, second::constants::GAIN, third::constants::GAIN];
    assert_eq!(gains, [1.0, 1.0, 2.0]);
    assert_eq!([first::constants::MODE, third::constants::MODE], [second::Mode::Fast; 2]);
    let sizes = [first::WORKGROUP_SIZE, second::WORKGROUP_SIZE, third::WORKGROUP_SIZE];
    assert_eq!(sizes.map(|size| size[0]), [1, 1, 2]);
    assert_eq!([first::ENTRY_POINT, third::entry_points::main], ["main"; 2]);

    // These are also the names of types that `bindings` uses.
    use first::bindings::{Binding, Sampler, Texture};
    assert_eq!((Binding.binding, Texture.binding, Sampler.binding), (0, 1, 2));
    assert_eq!((second::bindings::Binding, third::bindings::Texture), (Binding, Texture));

    let needs = [first::host::REQUIREMENTS, second::host::REQUIREMENTS, third::host::REQUIREMENTS];
    assert_eq!(needs.map(|it| it.subgroup_operations != 0), [false, true, false]);
    assert!(third::host::PUSH_CONSTANT_RANGES.is_empty());
}

include_hlsl! {
    mod many, stage = comp, source = "
        static const uint EVERYWHERE = 7;
        static const uint LEVEL = OWN;
        [numthreads(1, 1, 1)] void main() {}
    ",
    defines = { OWN = 1 },
    mod a {}, mod b {}, mod c {}, mod d {}, mod other { defines = { OWN = 2 } },
}

#[test]
fn many_alike_members_have_all_their_constants() {
    use many::{a, d, other};
    assert_eq!(
        [a::constants::EVERYWHERE, d::constants::EVERYWHERE, other::constants::EVERYWHERE],
        [7; 3]
    );
    assert_eq!([a::constants::LEVEL, d::constants::LEVEL, other::constants::LEVEL], [1, 1, 2]);
}

include_hlsl!(
    mod gaps, host = ash, stage = comp,
    mod one { source = "RWBuffer<int> a : register(u0, space1); [numthreads(1, 1, 1)] void main() { a[0] = 1; }" },
    mod two { source = "RWBuffer<int> b : register(u0, space2); [numthreads(1, 1, 1)] void main() { b[0] = 2; }" },
);

#[test]
fn an_empty_ash_set_is_written_once() {
    let _: gaps::one::host::Set0 = gaps::two::host::Set0 {};
    assert_eq!(gaps::one::host::Set1::INFO.bindings.len(), 1);
    let empty = gaps::two::host::Set1::INFO;
    assert_eq!((empty.index, empty.label, empty.bindings.len()), (1, c"empty set 1", 0));
}
