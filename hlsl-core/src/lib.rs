//! An HLSL to SPIR-V compiler, for build scripts, tools and reloading at run time.
//!
//! [`compile`] keeps no global state, never panics, and gives the same bytes on every run.
//!
//! ```
//! use hlsl_core::{FileSystem, Options, Source};
//!
//! let source = Source::text("red.frag", "float4 main() : SV_Target { return float4(R, 0, 0, 1); }");
//! let mut options = Options::default();
//! options.apply_args(&["-D", "R=0.5"])?;
//! let compiled = hlsl_core::compile(&source, &options, &FileSystem)?;
//! assert_eq!(compiled.words[0], 0x0723_0203);
//! assert_eq!(compiled.interface.entry_points[0].outputs[0].location, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod base;
mod builtins;
mod context;
mod emit;
mod finish;
mod hir;
#[cfg(feature = "inspect")]
mod inspect;
mod interface;
mod ir;
mod library;
mod link;
mod lower;
mod model;
mod pipeline;
mod preprocess;
mod sema;
mod specialize;
mod syntax;
mod target;
mod types;
mod wgsl;

pub use api::{Compiled, Prepared, compile, link, prepare};
pub use base::args::{ArgumentError, split_args};
pub use base::diagnostic::{Diagnostic, Error, Location, Note, Severity};
pub use base::files::{FileSystem, Files, Source};
#[doc(hidden)]
pub use base::lists::{CollectVec, order};
pub use base::options::{Entry, HlslVersion, Host, Layout, Options, Output, Stage, Target};
pub use base::report::Subject;
#[cfg(feature = "inspect")]
pub use inspect::{Listing, Phase, inspect};
#[cfg(feature = "reload")]
pub use library::reload;
pub use library::{
    Axis, CompiledLibrary, CompiledShader, Library, Shader, Variant, compile_library,
};
#[doc(hidden)]
pub use library::{Outline, Rebuilt, rebuild_library};
pub use link::Bindings;

/// What a host must know of a module, in HLSL's own names and types.
pub mod reflection {
    pub use crate::model::*;
}
