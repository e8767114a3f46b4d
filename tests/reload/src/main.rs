//! A program whose binary the tests search for the compiler and for paths.

include_hlsl::include_hlsl! {
    mod shaders, bindings = auto, shared = ["../shaders/common.hlsli"],
    mod sum { "../shaders/sum.hlsl", variants = { DETAIL } },
}

fn main() {
    for variant in shaders::sum::Variant::ALL {
        println!("{:?}", variant.spirv());
        #[cfg(feature = "reload")]
        assert_eq!(shaders::sum::reload(variant).unwrap().spirv(), variant.spirv());
    }
}
