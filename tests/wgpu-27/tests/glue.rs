//! This wgpu has no back end and builds quickly, so the glue's compile errors are pinned here too.

#[path = "../../wgpu/src/shaders.rs"]
mod shaders;

#[test]
fn a_renamed_feature_is_found_by_its_old_name() {
    let features = shaders::compute::host::required_features();
    assert_eq!(features, wgpu::Features::PUSH_CONSTANTS);
}

#[test]
fn a_wrong_binding_does_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
