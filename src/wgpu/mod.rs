//! The part of the wgpu glue that is the same for every shader.
//!
//! Code that calls wgpu cannot be compiled here, where wgpu is unknown. So it is in macros, which a
//! call of `include_hlsl!` expands once, with the user's `wgpu`, and only as far as its shaders
//! need. What must hold between two calls is a type or a trait of this crate.

mod bindable;
mod buffers;
mod groups;
mod pipelines;
mod push_constants;
pub mod releases;
mod textures;

pub use bindable::{Binds, Field, Part, Span, Wrapped};
