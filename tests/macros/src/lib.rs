//! Generated code in the strictest crate that a user might write. The tests use these modules.
#![no_std]
#![forbid(unsafe_code, clippy::unwrap_used)]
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
// Names that Rust or the generator has a use for. A module without a doc comment is given one.
include_hlsl!(pub mod names, "names.comp", host = ash);
include_hlsl!(
    /// An array of one element, in whose padding the next member starts.
    pub mod single, stage = frag, layout = dx, source = "
        cbuffer Single { float one[1]; float next; };
        float4 main() : SV_Target { return one[0] + next; }
    "
);
include_hlsl!(
    /// Every kind of descriptor.
    pub mod vulkan, "vulkan.hlsl", vert = "vs", frag = "ps", host = ash,
    dynamic_offsets = [Frame], vertex_formats = { color = Unorm8x4 }, per_instance = [Instance],
);
include_hlsl! {
    /// A library.
    pub mod engine, host = ash, math = glam, shared = ["engine/common.hlsli"],
    dynamic_offsets = [camera], derive = [Hash],
    /// Two kernels.
    mod cull { "engine/cull.hlsl", comp = ["Clear", "Count"] },
    mod draw {
        "engine/draw.hlsl", vert = "vs", frag = "ps",
        variants = { BRIGHT, TAPS = [2, 4] }, exclude = [{ BRIGHT = false, TAPS = 2 }],
    },
    mod alone {
        stage = comp,
        source = "RWStructuredBuffer<float> own; [numthreads(1, 1, 1)] void main() { own[0] = 1; }",
    },
}
include_hlsl!(pub mod headers_only, shared = ["engine/common.hlsli"]);
