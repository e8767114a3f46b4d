//! The SPIR-V reader gives an interface or an error, and so does the generator that follows it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(words) = hlsl_reflect::spirv_words(bytes)
        && let Ok(interface) = hlsl_reflect::read_interface(&words)
    {
        let _ = hlsl_reflect::rust_module(&words, &interface, &Default::default());
    }
});
