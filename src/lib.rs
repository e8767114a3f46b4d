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
mod derives;
pub mod image;
pub mod kind;
mod padding;
mod pod;
mod pointer;
#[doc(hidden)]
pub mod probe;
#[cfg(feature = "reload")]
mod reload;
mod scalars;
#[cfg(feature = "serde")]
mod serialize;
mod shader;
mod typed;
pub mod vulkan;
mod wgpu;

pub use binding::{Binding, CountedBinding, PushConstants};
pub use bytemuck;
pub use hlsl_macros::include_hlsl;
pub use padding::{Padded, Padding};
pub use pointer::DevicePtr;
#[cfg(feature = "reload")]
pub use reload::{ReloadError, Reloaded, Update, Watcher};
pub use scalars::{Bool, F16};
pub use shader::{Code, EntryPoint, Shader, Stage};
pub use typed::{Counted, Typed};
pub use wgpu::{Binds, Field, Part, Span, Wrapped};

/// For generated code. Not a public interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::derives::hash_floats;
    pub use crate::pod::{assert_size, debug, field_size, initialized, pod_field, words, zeroed};
    pub use crate::probe;
    #[cfg(feature = "reload")]
    pub use crate::reload::Embedded;
    #[cfg(feature = "serde")]
    pub use crate::serialize::long_array;
    pub use crate::shader::{ShaderData, wgsl_for_wgpu};
    pub use crate::vulkan::sets::pool_sizes;
    pub use crate::wgpu::releases;

    /// What a generated `host` gets by a glob. rustc's messages spell such a name with its whole path,
    /// so the types that they often mention are not among them.
    pub mod ash {
        pub use core::prelude::v1::{Clone, Copy, Default};

        pub use crate::vulkan::{
            DescriptorType as Type, Descriptors, Requirements, SetInfo, ShaderInfo, StageInfo,
        };
        pub use crate::{image, kind, vulkan};

        /// The commonest bindings, which each set's struct and impls would spell four times.
        pub type Texture2D = image::Sampled<image::D2, image::Float>;
        pub type RWTexture2D = vulkan::AnyFormat<image::D2, image::Float>;
    }
}
