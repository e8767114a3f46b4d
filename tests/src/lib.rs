//! What the end-to-end tests share: compiling and validating a shader, and running it on the
//! Vulkan driver that the loader selects.
//!
//! Every function panics on failure. A missing tool or driver is a failure too, never a skip.
//! A module for wgpu must also pass naga, and what runs is naga's translation of it.
//!
//! ```no_run
//! use hlsl_tests::{Job, compile};
//!
//! let shader = compile(
//!     "RWStructuredBuffer<uint> values;
//!      [numthreads(2, 1, 1)] void main(uint i : SV_DispatchThreadID) { values[i] *= 2; }",
//!     "-T cs_6_0",
//! );
//! let results = Job::new(&shader).buffer("values", &[3u32, 4]).dispatch([1, 1, 1]);
//! assert_eq!(results.buffer::<u32>("values"), [6, 8]);
//! ```

mod compile;
mod descriptors;
mod draw;
mod gpu;
mod image;
mod job;
mod random;
mod scene;
mod snippet;
mod turn;
mod wgpu;

pub use ash::vk;
pub use compile::{
    WGSL, compile, compile_error, compile_stages, compile_with, disassemble, options, validate,
    validate_wgsl,
};
pub use draw::{Draw, Frame};
pub use gpu::Gpu;
pub use image::{DeviceImage, Image};
pub use job::{Job, Pipeline, Results, evaluate};
pub use random::Random;
pub use scene::build_scene;
pub use snippet::{Element, check_body};
pub use turn::{Buffer, Turn};

/// Ends the message of a test that lacks a tool, a driver or a feature.
const INSTALL: &str = "`scripts/test` installs what the tests need and runs them; \
    after `source scripts/test-tools.sh`, `cargo test` finds the tools too";
