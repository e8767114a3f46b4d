//! An HLSL to SPIR-V compiler.
#![allow(dead_code, unused_imports)]

mod base;
mod builtins;
mod context;
mod emit;
mod finish;
mod hir;
mod interface;
mod ir;
mod lower;
mod pipeline;
mod preprocess;
mod sema;
mod specialize;
mod syntax;
mod types;

use std::path::PathBuf;

pub use base::diagnostic::{Diagnostic, Location, Severity};
pub use base::files::{FileSystem, Files, Source};
pub use base::options::{Entry, HlslVersion, Host, Layout, Options, Stage, Target};

/// What a host must know of a module, in HLSL's own names and types.
pub mod reflection {
    pub use crate::interface::model::*;
}

/// A compiled module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The SPIR-V.
    pub words: Vec<u32>,
    /// Its resources, layouts and stage variables.
    pub interface: reflection::Interface,
    /// The warnings.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read, the main one first.
    pub dependencies: Vec<PathBuf>,
}

/// Why there is no module. `Display` shows every diagnostic.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// The errors and warnings, in the order they were found. At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read, so that a build can be repeated when one is mended.
    pub dependencies: Vec<PathBuf>,
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}

impl std::error::Error for Error {}

/// Compiles a shader.
pub fn compile(source: &Source, options: &Options, files: &dyn Files) -> Result<Compiled, Error> {
    let mut cx = context::Context {
        options,
        names: base::intern::Interner::new(syntax::names::KNOWN),
        sources: Default::default(),
        types: Default::default(),
        reporter: Default::default(),
    };
    let stage = options.entries.first().and_then(|entry| entry.stage);
    let tokens = preprocess::preprocess(&mut cx, source, stage, files);
    sema::check(&mut cx, tokens);
    if cx.reporter.error_count() == 0 {
        cx.reporter.error(base::source::Loc::NONE, "code generation is not implemented");
    }
    let diagnostics = base::diagnostic::resolve(cx.reporter.reports, &cx.sources, options);
    Err(Error { diagnostics, dependencies: Vec::new() })
}
