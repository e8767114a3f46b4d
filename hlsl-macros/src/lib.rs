//! The `include_hlsl!` macro. Use it through the `include-hlsl` crate, which generated modules name.
//!
//! `parse` reads a call into `ast`, `validate` turns that into a request for the compiler, and
//! `expand` runs it and wraps what `hlsl-reflect` generates.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod ast;
mod expand;
mod imports;
mod parse;
mod paths;
mod store;
mod validate;
mod watch;

use proc_macro::TokenStream;

/// Compiles HLSL shaders to SPIR-V or WGSL while the crate builds.
///
/// As an expression it gives the words, a `&'static [u32]`:
///
/// ```
/// # use hlsl_macros::include_hlsl;
/// const RED: &[u32] = include_hlsl!(
///     stage = frag,
///     source = "float4 main() : SV_Target { return float4(1, 0, 0, 1); }",
/// );
/// assert_eq!(RED[0], 0x0723_0203);
/// ```
///
/// With `mod NAME` first, it declares a module with the words (`SPIRV`), a `#[repr(C)]` struct for
/// each struct that the host shares with the shader, and a typed constant for each resource
/// (`bindings`):
///
/// ```text
/// include_hlsl!(pub mod particles, "particles.hlsl", stage = comp);
/// include_hlsl!(pub mod lit, "lit.hlsl", vert = "vs_main", frag = "ps_main", host = wgpu);
/// ```
///
/// With more `mod`s inside, it declares a library. The outer options apply to every member, and
/// what the `shared` headers declare exists once, at the top:
///
/// ```text
/// include_hlsl! {
///     pub mod shaders, host = wgpu, shared = ["common.hlsli"],
///     mod sky { "sky.hlsl", vert = "vs_main", frag = "ps_main" },
///     mod bloom { "bloom.hlsl", comp = ["Down", "Up"] },
/// }
/// ```
///
/// A relative path is looked up beside the Rust file that holds it, then beside the crate's
/// `Cargo.toml`. Editing the shader or anything it includes rebuilds the crate.
///
/// # Options
///
/// | Option | Meaning |
/// |---|---|
/// | `stage = frag` | One of `vert frag comp geom tesc tese task mesh rgen rint rahit rchit rmiss rcall`. The file's extension or the entry point's attributes can settle it instead. |
/// | `entry = "main"` | The entry point. |
/// | `vert = "f"`, `frag = "g" in "other.hlsl"`, … | Several entry points in one module, linked by semantic. |
/// | `comp = ["A", "B"]` | Several of one stage. |
/// | `source = r"…"` | Inline text, in place of the path. |
/// | `defines = { TAPS = 8, MODE = "fast", SHADOWS }` | As `-D`. |
/// | `include = ["shaders/lib"]` | As `-I`. |
/// | `hlsl = 2018` | The language's version; 2021 by default. |
/// | `vulkan = "1.2"` | By default, the lowest version that the shader needs. |
/// | `layout = std` | `relaxed` (the default), `std`, `dx` or `scalar`. |
/// | `bindings = auto` | Numbers each set densely. `aliased` instead lets resources share a binding. |
/// | `host = wgpu`, `host = ash` | Adds the module `host`. `wgpu` also selects SPIR-V that wgpu reads correctly. |
/// | `output = wgsl` | With `host = wgpu`: `WGSL` in place of `SPIRV`, and a `&'static str` as the expression. |
/// | `host = webgpu` | The same, in the standard's WGSL, which browsers take. |
/// | `debug = true` | Adds debug information. |
/// | `storage_formats = { image = Rgba8Unorm }` | The format of a storage image. |
/// | `warnings = deny` | `allow`, `warn` (the default) or `deny`. |
/// | `args = "-fvk-t-shift 16 all"` | Any flag of `hlslc`. |
///
/// These need the module form:
///
/// | Option | Meaning |
/// |---|---|
/// | `shared = ["common.hlsli"]` | The headers of a library. |
/// | `variants = { SHADOWS, TAPS = [4, 16] }` | Compiles every combination; the struct `Variant` picks one. A bare name is undefined or 1. |
/// | `exclude = [{ SHADOWS, TAPS = 4 }]` | Variants to leave out. |
/// | `derive = [Hash, serde::Serialize]` | More traits for the structs and enums. |
/// | `types = { Light = crate::Light }` | Uses an existing type, whose size, offsets and scalars are asserted. |
/// | `math = glam` | Uses glam's types wherever they fit. |
/// | `dynamic_offsets = [Params]` | Buffers that are bound with a dynamic offset. |
/// | `unfilterable = [heights]` | Textures and samplers that do not filter, for wgpu. |
/// | `vertex_formats = { color = Unorm8x4 }` | How a vertex buffer stores an input. |
/// | `per_instance = [Instance]` | Vertex structs that advance once an instance. |
/// | `bindless = [textures]` | Arrays whose descriptors an ash host writes one by one. |
/// | `immutable_samplers = [linear]` | Samplers that an ash host builds into the layout. |
/// | `crates = { wgpu = eframe::wgpu }` | Where to find `wgpu`, `ash`, `glam` or `include_hlsl`. |
#[proc_macro]
pub fn include_hlsl(input: TokenStream) -> TokenStream {
    expand::expand(input.into()).into()
}
