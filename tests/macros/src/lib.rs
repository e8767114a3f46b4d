//! Generated code in the strictest crate that a user might write. The tests use these modules.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, missing_copy_implementations)]
#![deny(unused_qualifications, trivial_casts, trivial_numeric_casts, unreachable_pub)]
#![warn(clippy::pedantic, clippy::nursery)]

use include_hlsl::include_hlsl;

/// The expression form needs no other crate.
pub const WORDS: &[u32] = hlsl_macros::include_hlsl!("types.comp", args = "-enable-16bit-types");

include_hlsl!(
    /// Every kind of member.
    pub mod types, "types.comp", args = "-enable-16bit-types"
);
include_hlsl!(
    /// The same, as Direct3D packs it.
    pub mod types_dx, "types.comp", layout = dx, args = "-enable-16bit-types"
);
include_hlsl!(
    /// The same, with glam's types.
    pub mod types_glam, "types.comp", math = glam, args = "-enable-16bit-types"
);
include_hlsl!(
    /// Names that Rust or the generator has a use for.
    pub mod names, "names.comp", host = ash
);
include_hlsl!(
    /// Every kind of descriptor.
    pub mod vulkan, "vulkan.hlsl", vert = "vs", frag = "ps", host = ash,
    dynamic_offsets = [Frame], vertex_formats = { color = Unorm8x4 }, per_instance = [Instance],
);
