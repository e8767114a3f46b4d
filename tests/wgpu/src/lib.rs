//! The wgpu glue in the strictest crate that a user might write.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs)]

mod shaders;

pub use shaders::*;
