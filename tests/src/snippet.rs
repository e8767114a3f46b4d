//! Tests of a few statements, by the values that they hand to `put`.

use std::fmt::Debug;

use bytemuck::Pod;

use crate::job::evaluate;

/// A type that `put` can take.
pub trait Element: Pod + PartialEq + Debug {
    const HLSL_NAME: &str;
}

impl Element for i32 {
    const HLSL_NAME: &str = "int";
}

impl Element for f32 {
    const HLSL_NAME: &str = "float";
}

/// Runs `body` once, and holds the values that it hands to `put` against `expected`.
///
/// `zero` is the `int` 0, which the compiler does not know unless `flags` has `-D KNOWN_ZERO`.
#[track_caller]
pub fn check_body<T: Element>(flags: &str, declarations: &str, body: &str, expected: &[T]) {
    let element = T::HLSL_NAME;
    let source = format!(
        "RWStructuredBuffer<{element}> result;
         static uint written;
         #ifdef KNOWN_ZERO
         static const int zero = 0;
         #else
         static int zero = int(result[0]);
         #endif
         void put({element} value) {{ result[written++] = value; }}
         {declarations}
         [numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    let flags = format!("-T cs_6_2 {flags}");
    assert_eq!(evaluate::<T>(&source, &flags, expected.len()), expected, "with {flags}");
}
