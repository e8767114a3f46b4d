//! The compiler gives an error or a valid module.
#![no_main]

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use hlsl_fuzz::{Input, check, validate};

/// Most mutations leave the module as it was, and the validator is far slower than the compiler.
static VALIDATED: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input(bytes);
    if let Some(compiled) = check(hlsl_core::compile(&input.source(), &input.options(), &input)) {
        let mut hasher = DefaultHasher::new();
        compiled.words.hash(&mut hasher);
        if VALIDATED.lock().unwrap().insert(hasher.finish()) {
            validate(&compiled.words);
        }
    }
});
