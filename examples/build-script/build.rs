//! Does what `include_hlsl!` does, with options that a program can compute.

use std::error::Error;
use std::path::PathBuf;

use hlsl_core::{FileSystem, Host, Options, Source};
use hlsl_reflect::RustOptions;

fn main() -> Result<(), Box<dyn Error>> {
    let iterations = if std::env::var("PROFILE")? == "release" { 2000 } else { 200 };
    let mut options = Options::default();
    options.host = Some(Host::Wgpu);
    options.defines.push(("ITERATIONS".into(), iterations.to_string()));

    let source = Source::file("shaders/mandelbrot.comp");
    // `?` would print the `Debug` form of the diagnostics.
    let shader = hlsl_core::compile(&source, &options, &FileSystem).unwrap_or_else(|error| {
        eprintln!("{error}");
        std::process::exit(1)
    });
    for file in &shader.dependencies {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    for warning in &shader.warnings {
        warning.body().lines().for_each(|line| println!("cargo::warning={line}"));
    }

    let mut rust = RustOptions::default();
    rust.host = options.host;
    let code = hlsl_reflect::rust_module(&shader.words, &shader.interface, &rust)?;
    std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("mandelbrot.rs"), code)?;
    Ok(())
}
