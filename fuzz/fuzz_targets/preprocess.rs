//! The preprocessor gives text or an error.
#![no_main]

use hlsl_core::Phase;
use hlsl_fuzz::{Input, check};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input(bytes);
    check(hlsl_core::inspect(&input.source(), &input.options(), &input, Phase::Preprocessed));
});
