//! The sizes past which input is refused. They keep time, memory and stack bounded, since the
//! compiler runs inside the user's rustc. docs/limits.md lists them for users.

pub const FILE_BYTES: usize = 16 << 20;
pub const FILES: usize = 4096;
pub const INCLUDE_DEPTH: usize = 200;
pub const TOKENS: usize = 4_000_000;
/// Tokens made or read by macros and directives. Shaders that use Boost.Preprocessor need 10 million.
pub const MACRO_TOKENS: usize = 16_000_000;
/// Of `#if`, braces, parentheses, macro calls and types.
pub const NESTING: usize = 256;
/// Of operators in one `a + b + …`, and of arms in one `else if` chain.
pub const CHAIN: usize = 16_384;
pub const TEMPLATE_DEPTH: usize = 128;
pub const TEMPLATE_INSTANCES: usize = 16_384;
pub const FUNCTIONS: usize = 65_536;
/// Scalars in one initialiser, or in one value that is copied piece by piece.
pub const ELEMENTS: usize = 1 << 20;
pub const CALL_DEPTH: usize = 16_384;
/// Instructions visited while inlining and unrolling one module.
pub const INSTRUCTIONS: usize = 3_000_000;
/// Of a function whose calls are kept, once a driver has inlined them after all.
pub const INLINED_BY_DRIVER: usize = 48_000_000;
pub const UNROLLED_ITERATIONS: usize = 4096;
/// SPIR-V's own limit on nested branches and loops.
pub const CONTROL_DEPTH: usize = 1023;
pub const ERRORS: usize = 100;
/// The stack that the compiler runs on. The limits above must fit it at opt-level 0.
pub const STACK_BYTES: usize = 256 << 20;
/// The variants of one shader.
pub const VARIANTS: usize = 4096;
