//! The library of src/lib.rs, through the public interface alone.

use std::error::Error;
use std::path::PathBuf;

use hlsl_core::{Axis, FileSystem, Library, Options, Shader, Source};
use hlsl_reflect::RustOptions;

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::default();
    options.auto_bindings = true;
    let mut blur = Shader::new("blur", Source::file("shaders/blur.comp"), options.clone());
    blur.axes = vec![Axis::flag("MASKED"), Axis::new("TAPS", vec!["3".into(), "9".into()])];
    blur.excluded = vec![vec![("MASKED".into(), "1".into()), ("TAPS".into(), "9".into())]];
    let mut library = Library::new(vec![blur]);
    library.shared.push("shaders/common.hlsli".into());
    library.options = options;

    let compiled = hlsl_core::compile_library(&library, &FileSystem)?;
    for file in &compiled.dependencies {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    let code = hlsl_reflect::rust_library(&compiled, &RustOptions::default())?;
    std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("shaders.rs"), code)?;
    Ok(())
}
