//! Compiles HLSL to SPIR-V while your crate builds, in pure Rust, and generates the structs and
//! bindings that go with it.
//!
//! ```
//! use include_hlsl::include_hlsl;
//!
//! include_hlsl!(pub mod particles, stage = comp, source = r"
//!     struct Particle { float3 pos; float3 vel; float age; };
//!     cbuffer Params { float dt; };
//!     RWStructuredBuffer<Particle> particles;
//!
//!     [numthreads(64, 1, 1)]
//!     void main(uint i : SV_DispatchThreadID) { particles[i].pos += particles[i].vel * dt; }
//! ");
//!
//! let words: &[u32] = particles::SPIRV;
//! assert_eq!(particles::WORKGROUP_SIZE, [64, 1, 1]);
//! assert_eq!(particles::bindings::particles.binding, 1);
//!
//! let particle = particles::Particle::new([0.0; 3], [1.0; 3], 0.0);
//! assert_eq!(include_hlsl::bytemuck::bytes_of(&particle).len(), 32);
//! ```
//!
//! [`include_hlsl!`] lists the options. The rest of this crate is the few types that generated code
//! names.
#![no_std]
#![warn(missing_docs)]

#[cfg(feature = "reload")]
extern crate std;

mod ash;
mod binding;
pub mod image;
pub mod kind;
mod padding;
mod pod;
#[cfg(feature = "reload")]
mod reload;
mod scalars;
mod typed;
mod wgpu;

pub use binding::{Binding, CountedBinding, PushConstants};
pub use bytemuck;
pub use hlsl_macros::include_hlsl;
pub use padding::{Padded, Padding};
#[cfg(feature = "reload")]
pub use reload::{ReloadError, Reloaded, Update, Watcher};
pub use scalars::{Bool, F16};
pub use typed::{Counted, Typed};

/// For generated code. Not a public interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::pod::{assert_size, debug, field_size, pod_field, words, zeroed};
    #[cfg(feature = "reload")]
    pub use crate::reload::Embedded;
}
