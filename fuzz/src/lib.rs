//! What the fuzz targets share.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use hlsl_core::{Error, Files, Options, Source};

/// The fuzzer's bytes as the main file, beside the header that the seed shaders include.
pub struct Input<'a>(pub &'a [u8]);

impl Files for Input<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path.to_str() {
            Some("main.hlsl") => Ok(self.0.to_vec()),
            Some("common.hlsli") => {
                Ok(include_bytes!("../../hlsl-core/tests/shaders/common.hlsli").into())
            }
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl Input<'_> {
    pub fn source(&self) -> Source {
        Source::file("main.hlsl")
    }

    /// The first line may be a comment that holds flags, so that they are fuzzed too. The IR
    /// verifier is always on.
    pub fn options(&self) -> Options {
        let line = self.0.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let flags = String::from_utf8_lossy(line.strip_prefix(b"//").unwrap_or_default());
        let mut options = Options::default();
        options.apply_args(&["-verify-ir"]).unwrap();
        let _ = options.apply_args(&hlsl_core::split_args(&flags));
        options
    }
}

/// An error must be the shader's fault, and must be fit to show.
pub fn check<T>(result: Result<T, Error>) -> Option<T> {
    let Err(error) = &result else { return result.ok() };
    let shown = error.to_string();
    let is_ours = |message: &str| message.starts_with("internal compiler error");
    assert!(!error.diagnostics.iter().any(|d| is_ours(&d.message)), "{shown}");
    None
}

/// Panics unless `spirv-val` accepts the module.
pub fn validate(words: &[u32]) {
    let mut validator = Command::new("spirv-val")
        .args(["--target-env", "vulkan1.3", "--scalar-block-layout", "-"])
        .stdin(Stdio::piped())
        .spawn()
        .expect("spirv-val must be on PATH");
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    validator.stdin.take().unwrap().write_all(&bytes).unwrap();
    assert!(validator.wait().unwrap().success(), "invalid SPIR-V");
}
