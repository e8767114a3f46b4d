//! Each form and option of the macro does what it says.

use std::mem::offset_of;

use hlsl_tests::{Job, compile, options, validate};
use include_hlsl::include_hlsl;

include_hlsl!(
    pub(crate) mod configured, "shaders/options.comp", entry = "run", include = ["shaders/lib"],
    defines = { TAPS = 1_000, BIAS = -0.5, ELEMENT = "float2", FLAG },
    hlsl = 2018, vulkan = "1.2", layout = std, bindings = auto,
);

#[test]
fn options_reach_the_compiler() {
    use configured::bindings::{Settings, result};
    use configured::constants::*;
    assert_eq!((TAPS_SEEN, BIAS_SEEN, FLAG_SEEN, VERSION), (3000, -0.5, 1, 2018));
    assert_eq!((configured::ENTRY_POINT, configured::WORKGROUP_SIZE), ("run", [2, 3, 4]));
    assert_eq!(configured::SPIRV[1], 0x0001_0500);
    assert_eq!(offset_of!(configured::Settings, second), 16);
    assert_eq!((Settings.binding, result.binding), (0, 1));
    assert_eq!(result.bytes(&[[1.0, 2.0]]).len(), 8);
}

// This path is beside Cargo.toml, while the folder after -I is beside this file.
include_hlsl!(
    mod flagged, "tests/shaders/options.comp",
    args = "-E run -I shaders/lib -DTAPS=1 -DBIAS=0 -DFLAG=0 -DELEMENT=float -fvk-u-shift 16 all",
);

#[test]
fn flags_reach_the_compiler() {
    assert_eq!((flagged::bindings::Settings.binding, flagged::bindings::result.binding), (4, 20));
}

include_hlsl!(
    mod linked, vert = "main" in "shaders/vertex.hlsl", frag = "main" in "shaders/pixel.hlsl",
    host = ash,
);

#[test]
fn stages_from_two_files_share_their_bindings() {
    validate(linked::SPIRV, &options(""));
    let [shared] = linked::host::Set0::layout_bindings();
    assert_eq!(
        shared.stage_flags,
        ash::vk::ShaderStageFlags::VERTEX | ash::vk::ShaderStageFlags::FRAGMENT
    );
    assert_eq!((linked::entry_points::main, size_of::<linked::VertexInput>()), ("main", 8));
}

#[test]
fn the_expression_form_works_through_other_macros() {
    macro_rules! pixel_shader {
        ($path:expr) => {
            include_hlsl!($path, stage = frag)
        };
    }
    static WORDS: &[u32] = pixel_shader!("shaders/pixel.hlsl");
    assert_eq!(WORDS, compile(include_str!("shaders/pixel.hlsl"), "-T ps_6_0").words);
    assert_eq!(
        WORDS,
        pixel_shader!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders/pixel.hlsl"))
    );
    assert_eq!(hlsl_macro_tests::WORDS, hlsl_macro_tests::types::SPIRV);
}

include_hlsl!(mod aliased, stage = comp, bindings = aliased, warnings = deny, source = r#"
    #include "shaders/lib/gain.hlsli"
    RWStructuredBuffer<float> floats : register(u0);
    RWStructuredBuffer<uint> words : register(u0);
    [numthreads(GAIN, 1, 1)] void main() { floats[0] = words[1]; }
"#);

#[test]
fn resources_may_share_a_binding_on_request() {
    assert_eq!(aliased::bindings::floats.binding, aliased::bindings::words.binding);
    assert_eq!(aliased::WORKGROUP_SIZE, [3, 1, 1]);
}

mod elsewhere {
    pub use {ash as vulkan, glam as math, include_hlsl as runtime};
}

include_hlsl!(
    mod renamed, "shaders/pixel.hlsl", stage = frag, host = ash, math = glam,
    crates = { ash = elsewhere::vulkan, glam = crate::elsewhere::math, include_hlsl = self::elsewhere::runtime },
);

#[test]
fn crates_can_be_found_elsewhere() {
    assert_eq!(renamed::Shared::new(glam::Vec4::X).tint.x, 1.0);
    assert_eq!(renamed::host::Set0::layout_bindings().len(), 1);
}

include_hlsl!(
    mod varied, stage = comp, bindings = auto,
    variants = { BIASED = [1, 0], SCALE = [2, -3, 0.5], OPERATION = ["min", "max"] },
    source = "
        #if !BIASED
        StructuredBuffer<float> limit;
        #else
        cbuffer Bias { float limit[1]; };
        #endif
        RWStructuredBuffer<float> result;
        static const float CHANGES = SCALE;
        static const float STAYS = 1;
        [numthreads(1 + BIASED, 1, 1)] void main() { result[0] = OPERATION(SCALE, limit[0]); }
    ",
);

#[test]
fn every_variant_runs_with_one_set_of_bindings() {
    use varied::variants::{OPERATION, SCALE};
    let first = varied::Variant { BIASED: true, SCALE: SCALE::_2, OPERATION: OPERATION::min };
    assert_eq!((varied::Variant::default(), first.spirv()), (first, varied::SPIRV));
    assert_eq!((varied::Variant::ALL.len(), varied::constants::STAYS), (12, 1.0));

    for (index, variant) in varied::Variant::ALL.into_iter().enumerate() {
        assert_eq!(variant.index(), index);
        assert_eq!(variant.workgroup_size(), [1 + u32::from(variant.BIASED), 1, 1]);
        validate(variant.spirv(), &options(""));

        // The harness binds by the interface, so give it the one that the words declare.
        let mut shader = compile("[numthreads(1, 1, 1)] void main() {}", "-T cs_6_0");
        shader.words = variant.spirv().to_vec();
        shader.interface = hlsl_reflect::read_interface(variant.spirv()).unwrap();
        let bindings = shader.interface.resources.iter().map(|resource| resource.binding);
        let limit = if variant.BIASED {
            varied::bindings::Bias.binding
        } else {
            varied::bindings::limit.binding
        };
        assert_eq!(Vec::from_iter(bindings), [limit, varied::bindings::result.binding]);

        let job =
            Job::new(&shader).buffer("Bias", &[varied::Bias::new([1.0])]).buffer("limit", &[1f32]);
        let scale: f32 = match variant.SCALE {
            SCALE::_2 => 2.0,
            SCALE::minus_3 => -3.0,
            SCALE::_0_5 => 0.5,
        };
        let expected =
            if variant.OPERATION == OPERATION::min { scale.min(1.0) } else { scale.max(1.0) };
        let results = job.buffer("result", &[0f32]).dispatch([1, 1, 1]);
        assert_eq!(results.buffer::<f32>("result"), [expected], "{variant:?}");
    }
}

#[expect(non_camel_case_types, reason = "they hide Rust's own types")]
#[no_implicit_prelude]
mod hostile_scope {
    pub struct u8;
    pub struct u32;
    pub struct str;
    pub struct Option;
    pub mod core {}

    pub const WORDS: &[::core::primitive::u32] = ::include_hlsl::include_hlsl!(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders/pixel.hlsl"),
        stage = frag
    );
    ::include_hlsl::include_hlsl!(pub mod pixel, "shaders/pixel.hlsl", stage = frag, host = ash);
}

#[test]
fn the_names_around_an_invocation_do_not_matter() {
    use hostile_scope as scope;
    let _ = (scope::u8, scope::u32, scope::str, scope::Option);
    assert_eq!(scope::WORDS, scope::pixel::SPIRV);
}

include_hlsl!(
    mod traced, stage = comp, variants = { TRACE = [0, 1] }, storage_formats = { trace = R8Unorm },
    source = "
        #if TRACE
        RWTexture2D<float> trace;
        #endif
        [numthreads(1, 1, 1)] void main() {
        #if TRACE
            trace[uint2(0, 0)] = 1;
        #endif
        }
    ",
);

#[test]
fn a_storage_format_may_be_for_an_image_that_some_variants_lack() {
    let words = traced::Variant { TRACE: true }.spirv();
    let interface = hlsl_reflect::read_interface(words).unwrap();
    let hlsl_core::reflection::ResourceKind::Image(image) = &interface.resources[0].kind else {
        panic!("`trace` is no image")
    };
    assert_eq!(image.format, Some(hlsl_core::reflection::ImageFormat::R8));
}

include_hlsl!(
    mod tuned, stage = comp, variants = { EARLY = [0, 1] }, source = "
        [[vk::constant_id(9)]] const float late = 0.5;
        [[vk::constant_id(1)]] const int early = 3;
        RWStructuredBuffer<float> result;
        [numthreads(1, 1, 1)] void main() { result[0] = EARLY ? early : late; }
    ",
);

#[test]
fn the_specialization_constants_of_all_variants_are_in_the_order_of_their_ids() {
    assert_eq!(tuned::SpecConstants::ENTRIES, [(1, 0, 4), (9, 4, 4)]);
}
