//! What is particular to WGSL. The tests of control flow, intrinsics, methods, buffers and stage
//! variables, and the random programs, run as WGSL too.

mod refusals;
mod resources;
mod text;
mod uniformity;
mod values;

const WEB: &str = "--host webgpu";

/// The standard's WGSL for a shader, which naga has accepted.
#[track_caller]
fn web(source: &str, flags: &str) -> String {
    hlsl_tests::compile(source, &format!("{WEB} {flags}")).wgsl.unwrap()
}
