//! Values written through generated structs are the values that a shader reads.

use std::mem::offset_of;

use hlsl_core::Stage;
use hlsl_macro_tests::{names, types, types_dx, types_glam};
use hlsl_tests::{Job, compile_stages};
use include_hlsl::{F16, Padded, include_hlsl};

const ROTATION: [[f32; 3]; 3] = [[0.0; 3], [0.0; 3], [5.0, 0.0, 0.0]];
const WIDE: [[f32; 3]; 2] = [[0.0; 3], [6.0, 0.0, 0.0]];
const TRANSFORM: [[f32; 4]; 4] = [[0.0; 4], [0.0; 4], [0.0; 4], [0.0, 9.0, 0.0, 0.0]];

/// Fills every buffer of types.comp through one of its modules, and checks what it reads.
macro_rules! round_trip {
    ($module:ident, $flags:literal, $mixed:expr, $points:expr) => {{
        use $module::*;
        let flags = concat!("-enable-16bit-types ", $flags);
        let shader =
            compile_stages(include_str!("../src/types.comp"), &[(Stage::Compute, "main")], flags);
        assert_eq!(shader.words, SPIRV, "the macro and the library agree");
        let widths =
            Widths::new(F16::from_f32(20.5), 21.0, [0, 0, -22].into(), Side::Right, 23 << 40);
        let results = Job::new(&shader)
            .buffer("Mixed", &[$mixed])
            .buffer("Placed", &[Placed::new(10.0, [0.0, 11.0].into())])
            .buffer("$Globals", &[Globals::new(12.0)])
            .buffer("bits", &[Bits::default(), Bits::new(7, -13, Mode::Fast, 15.0)])
            .buffer("derived", &[Derived::default(), Derived::new(Base::new(16.0), 17.0)])
            .buffer("smalls", &[[0f32, 0.0], [18.0, 0.0]])
            .buffer("points", bindings::points.bytes(&$points))
            .buffer("widths", &[Widths::default(), widths])
            .buffer("result", &[0f32; 27])
            .dispatch([1, 1, 1]);
        let result = results.buffer::<f32>("result");
        assert_eq!(result[..11], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 0.0, 1.0, 8.0, 9.0]);
        assert_eq!(result[11..18], [10.0, 11.0, 12.0, 7.0, -13.0, 5.0, 15.0]);
        assert_eq!(result[18..], [16.0, 17.0, 18.0, 19.0, 20.5, 21.0, -22.0, 1.0, 23.0]);
    }};
}

#[test]
#[allow(clippy::useless_conversion, reason = "the conversions are for glam")]
fn the_default_layout() {
    const MIXED: types::Mixed = types::Mixed::new(
        [1.0, 2.0, 3.0],
        4.0,
        ROTATION,
        WIDE,
        types::Small::new([0.0, 7.0]),
        [false, true],
        [0.0, 0.0, 0.0, 8.0],
        TRANSFORM,
    );
    assert_eq!((*MIXED.weights[2], MIXED.rotation[2][0]), (3.0, 5.0));
    round_trip!(types, "", MIXED, [[0.0; 3], [0.0, 0.0, 19.0]].map(Padded::new));
}

#[test]
#[allow(clippy::useless_conversion, reason = "the conversions are for glam")]
fn direct3d_tucks_a_member_into_the_last_element_of_an_array() {
    let small = types_dx::Small::new([0.0, 7.0]);
    let color = [0.0, 0.0, 0.0, 8.0];
    let mixed = types_dx::Mixed::new(
        [1.0, 2.0, 3.0],
        4.0,
        ROTATION,
        WIDE,
        small,
        [false, true],
        color,
        TRANSFORM,
    );
    assert_eq!(offset_of!(types_dx::Mixed, tucked), 36);
    assert_eq!((*mixed.weights.head[1], mixed.weights.last), (2.0, 3.0));
    round_trip!(types_dx, "-fvk-use-dx-layout", mixed, [[0.0; 3], [0.0, 0.0, 19.0]]);
}

#[test]
fn glam_types_where_they_fit() {
    use glam::{Mat3A, Mat4, Vec3A, vec2, vec3, vec4};
    let mixed = types_glam::Mixed {
        weights: [1.0, 2.0, 3.0].map(Padded::new),
        tucked: 4.0,
        rotation: Mat3A::from_cols_array_2d(&ROTATION),
        wide: WIDE.map(Vec3A::from),
        small: types_glam::Small::new(vec2(0.0, 7.0)),
        flags: [false.into(), true.into()],
        color: vec4(0.0, 0.0, 0.0, 8.0),
        transform: Mat4::from_translation(vec3(0.0, 9.0, 0.0)),
        ..Default::default()
    };
    round_trip!(types_glam, "", mixed, [Vec3A::ZERO, Vec3A::Z * 19.0]);
}

#[test]
fn one_struct_under_two_layouts_is_two_types() {
    assert_eq!((size_of::<types::Small>(), size_of::<types::Small_storage>()), (16, 8));
    assert_eq!(types::bindings::smalls.bytes(&[types::Small_storage::new([1.0, 2.0])]).len(), 8);
}

#[test]
fn padding_takes_no_part_in_equality_or_printing() {
    let dirty: types::Placed = include_hlsl::bytemuck::cast([1f32; 12]);
    assert_eq!(dirty, types::Placed::new(1.0, [1.0; 2]));
    assert_eq!(format!("{dirty:?}"), "Placed { late: 1.0, early: [1.0, 1.0] }");
}

#[test]
fn bit_fields_leave_their_neighbours_alone() {
    let mut bits = types::Bits::new(7, -1, types::Mode::Slow, 0.0);
    bits.set_middle(-16);
    assert_eq!((bits.low(), bits.middle(), bits.mode()), (7, -16, types::Mode::Slow));
    bits.set_low(8);
    assert_eq!((bits.low(), bits.middle()), (0, -16));
}

#[test]
fn enums_and_constants() {
    use types::constants::*;
    assert_eq!((types::Mode::Fast.0, size_of::<types::Side>()), (5, 2));
    assert_eq!((GOLDEN, ORIGIN, ENABLED, USUAL), (1.618, [-3, 5], true, types::Mode::Slow));
    assert_eq!((ANONYMOUS, limits_HUGE), (7, 1 << 40));
}

#[test]
fn names_that_rust_or_the_generator_uses() {
    let value =
        names::Self_ { r#match: 1.0, self__: 2.0, self_: 3.0, crate_: 4.0, ..Default::default() };
    assert_eq!(include_hlsl::bytemuck::cast_slice::<_, f32>(&[value])[..4], [1.0, 2.0, 3.0, 4.0]);
    assert_eq!((names::Kind::r#type.0, names::Kind::self_.0), (0, 1));
    let all = names::All::default();
    let _: (names::a_b_, names::a_b, names::Pair_int_2) = (all.first, all.second, all.pair);
    let _: (names::f32_, names::Option, names::bindings_) = (all.third, all.fourth, all.fifth);
    let _: (names::Globals, names::Globals_) = (all.sixth, names::Globals_::new(0.0));
    assert_eq!(names::bindings::super_.binding, names::bindings::r#loop.binding + 1);
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Debug)]
struct OwnLight {
    color: glam::Vec3,
    range: f32,
}

// SAFETY: four floats.
unsafe impl include_hlsl::bytemuck::Zeroable for OwnLight {}
// SAFETY: as above.
unsafe impl include_hlsl::bytemuck::Pod for OwnLight {}

macro_rules! lit {
    ($name:ident, $light:ty) => {
        include_hlsl!(mod $name, stage = frag, types = { Light = $light }, source = "
            struct Light { float3 color; float range; };
            cbuffer Scene { float gain; Light lights[2]; };
            float4 main() : SV_Target { return lights[1].range * gain; }
        ");
    };
}

lit!(by_name, OwnLight);
lit!(by_self, self::OwnLight);
lit!(by_module, by_name::Light);

#[test]
fn shaders_share_an_existing_type() {
    lit!(in_a_function, crate::OwnLight);
    let lights = [OwnLight { color: glam::Vec3::ONE, range: 2.0 }; 2];
    assert_eq!(by_name::Scene::new(1.0, lights).lights, by_self::Scene::new(1.0, lights).lights);
    assert_eq!(
        by_module::Scene::new(1.0, lights).lights,
        in_a_function::Scene::new(1.0, lights).lights
    );
}

macro_rules! nested {
    ($name:ident, $($options:tt)*) => {
        include_hlsl!(mod $name, stage = frag, $($options)* source = "
            struct Light { float3 color; float type; };
            struct Room { float gain; Light sun; Light lamps[2][3]; };
            ConstantBuffer<Room> room;
            float4 main() : SV_Target { return room.sun.type; }
        ");
    };
}

nested!(first_room,);
nested!(second_room, types = { Room = first_room::Room },);

#[test]
fn a_shared_type_brings_the_structs_inside_it() {
    let sun = first_room::Light::new([0.0; 3], 2.0);
    let room = second_room::Room::new(1.0, sun, [[sun; 3]; 2]);
    assert_eq!((room.lamps[1][2].r#type, size_of_val(&room)), (2.0, 128));
}

#[test]
fn an_array_of_one_may_lack_its_padding() {
    let single = hlsl_macro_tests::single::Single::new([1.0], 2.0);
    assert_eq!(
        include_hlsl::bytemuck::bytes_of(&single)[..8],
        [1f32, 2.0].map(f32::to_ne_bytes).concat()
    );
}

include_hlsl!(mod packed, stage = frag, layout = dx, source = "
    struct Wide { double type; float narrow; };
    cbuffer Outer { Wide wide; float next; };
    float4 main() : SV_Target { return (float)wide.type + next; }
");

#[test]
fn a_struct_cut_short_of_its_alignment_is_packed() {
    let outer = packed::Outer::new(packed::Wide::new(1.0, 2.0), 3.0);
    assert_eq!((size_of::<packed::Wide>(), offset_of!(packed::Outer, next)), (12, 12));
    assert_eq!(format!("{outer:?}"), "Outer { wide: Wide { type: 1.0, narrow: 2.0 }, next: 3.0 }");
}
