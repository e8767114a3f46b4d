//! A shader's interface as Rust code.
//!
//! [`rust_shader`] and [`rust_library`] write what `include_hlsl!` generates, as the text of a file,
//! for build scripts and tools. The text names the `include-hlsl` crate, so whoever compiles it depends on that.
//!
//! ```
//! use hlsl_core::{FileSystem, Options, Source};
//!
//! let source = Source::text(
//!     "double.comp",
//!     "RWStructuredBuffer<float> values;
//!      [numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) { values[id] *= 2; }",
//! );
//! let shader = hlsl_core::compile(&source, &Options::default(), &FileSystem)?;
//! let code = hlsl_reflect::rust_shader(&shader, &Default::default())?;
//! assert!(code.contains("pub const WORKGROUP_SIZE: [u32; 3] = [64, 1, 1];"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the `rspirv` feature, `read_interface` gives the interface of a module that any compiler
//! made.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod error;
mod lists;
mod options;
mod rust;
#[cfg(feature = "rspirv")]
mod spirv;
#[cfg(feature = "text")]
mod text;
pub mod vulkan;

pub use error::Error;
pub use options::{Math, RustOptions};
#[cfg(feature = "rspirv")]
pub use spirv::{read_interface, spirv_words};
#[cfg(feature = "text")]
pub use text::{rust_library, rust_module, rust_shader};

/// How deeply structs and arrays may nest. rustc gives up not far beyond this, and it keeps the
/// walks over types, even one that contains itself, within a small stack.
const MAX_TYPE_DEPTH: u32 = 64;

/// Shared with `hlsl-macros`, which pins this crate's version. Not a public interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::error::{Blame, Subject, blame};
    pub use crate::lists::{CollectVec, Mapped};
    pub use crate::rust::{
        Code, Declarations, Input, Items, MemberModule, allowed_clippy_lints, items, word_bytes,
    };
}
