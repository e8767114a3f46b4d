//! A build script can do all that the macro does.
#![cfg(test)]

mod scripted {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

include_hlsl::include_hlsl! {
    mod expanded, bindings = auto, shared = ["../shaders/common.hlsli"],
    mod blur {
        "../shaders/blur.comp",
        variants = { MASKED, TAPS = [3, 9] },
        exclude = [{ MASKED, TAPS = 9 }],
    },
}

#[test]
fn a_library_with_variants_is_the_same_either_way() {
    let scripted = scripted::blur::Variant::ALL.map(|it| (it.MASKED, it.spirv()));
    let expanded = expanded::blur::Variant::ALL.map(|it| (it.MASKED, it.spirv()));
    assert_eq!(scripted, expanded);
    assert_eq!(scripted.map(|it| it.0), [false, false, true]);

    assert_eq!(scripted::blur::bindings::values.binding, 0);
    assert_eq!(scripted::blur::bindings::mask.binding, expanded::blur::bindings::mask.binding);
    assert_eq!(scripted::constants::WIDTH, expanded::constants::WIDTH);
    let frame: scripted::Frame = scripted::blur::Frame::default();
    assert_eq!(frame.gain, expanded::Frame::default().gain);
}
