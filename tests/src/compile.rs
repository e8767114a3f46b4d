//! Compiles source text, and holds every module against `spirv-val`, and naga if it is for wgpu.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use hlsl_core::{Compiled, Entry, FileSystem, Host, Layout, Options, Source, Stage, Target};

use crate::{INSTALL, wgpu};

/// The flags for WGSL with wgpu's extensions.
pub const WGSL: &str = "--host wgpu --emit wgsl";
const EMIT_WGSL: &str = "--emit wgsl";

/// The options that `flags` give, as `hlslc` reads them, with the IR verifier on.
#[track_caller]
pub fn options(flags: &str) -> Options {
    let mut options = Options::default();
    if flags.contains(EMIT_WGSL) {
        options.output = hlsl_core::Output::Wgsl;
    }
    let flags = hlsl_core::split_args(&format!("-verify-ir {}", flags.replace(EMIT_WGSL, "")));
    if let Err(error) = options.apply_args(&flags) {
        panic!("{error}");
    }
    options
}

/// Compiles and validates a shader.
#[track_caller]
pub fn compile(source: &str, flags: &str) -> Compiled {
    compile_with(source, &options(flags))
}

/// Compiles several entry points into one module, and validates it.
#[track_caller]
pub fn compile_stages(source: &str, entries: &[(Stage, &str)], flags: &str) -> Compiled {
    let mut options = options(flags);
    options.entries = entries.iter().map(|&(stage, name)| Entry::new(name, Some(stage))).collect();
    compile_with(source, &options)
}

/// Compiles and validates a shader.
#[track_caller]
pub fn compile_with(source: &str, options: &Options) -> Compiled {
    match hlsl_core::compile(&Source::text("test.hlsl", source), options, &FileSystem) {
        Ok(compiled) => {
            match &compiled.wgsl {
                Some(text) => validate_wgsl(text),
                None => validate(&compiled.words, options),
            }
            compiled
        }
        Err(error) => panic!("the shader does not compile:\n{error}"),
    }
}

/// The error of a shader that must be refused.
#[track_caller]
pub fn compile_error(source: &str, flags: &str) -> hlsl_core::Error {
    let result =
        hlsl_core::compile(&Source::text("test.hlsl", source), &options(flags), &FileSystem);
    let Err(error) = result else { panic!("the shader compiles:\n{source}") };
    assert!(!error.to_string().contains("internal compiler error"), "{error}");
    error
}

/// Runs `spirv-val` for the oldest Vulkan that takes the module's version, and naga if the
/// options name wgpu.
#[track_caller]
pub fn validate(words: &[u32], options: &Options) {
    let environment = match words[1] >> 8 & 0xff {
        _ if options.target == Some(Target::Universal1_5) => "spv1.5",
        0 => "vulkan1.0",
        1..=3 => "vulkan1.1",
        4 => "vulkan1.1spv1.4",
        5 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    let mut arguments = vec!["--target-env", environment];
    match options.layout {
        Layout::Std => {}
        Layout::Relaxed => arguments.push("--relax-block-layout"),
        _ => arguments.push("--scalar-block-layout"),
    }
    let output = run("spirv-val", &arguments, words);
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}\nspirv-val: {complaint}", disassemble(words));
    if options.host == Some(Host::Wgpu) {
        wgpu::accept(words);
    }
}

/// Takes the text through naga, as wgpu would.
#[track_caller]
pub fn validate_wgsl(text: &str) {
    wgpu::translate_text(text, &Default::default());
}

/// The module as `spirv-dis` shows it.
pub fn disassemble(words: &[u32]) -> String {
    String::from_utf8_lossy(&run("spirv-dis", &[], words).stdout).into_owned()
}

fn run(tool: &str, arguments: &[&str], words: &[u32]) -> Output {
    let mut command = Command::new(tool);
    command.args(arguments).arg("-");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{tool}: {error}. {INSTALL}"));
    // The tools read all their input before they write, so this cannot block for ever.
    child.stdin.take().unwrap().write_all(bytemuck::cast_slice(words)).unwrap();
    child.wait_with_output().unwrap()
}
