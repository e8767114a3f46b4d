//! The library's entry points. They shield the caller from the compiler: it runs on a stack of its
//! own, and a panic in it comes back as an error.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, thread};

use crate::base::diagnostic::{self, Diagnostic, Severity};
use crate::base::files::{Files, Source};
use crate::base::options::{Entry, Options, Stage};
use crate::base::report::Warning;
use crate::base::stack::{catching, on_large_stack};
use crate::context::Context;
use crate::interface::model::Interface;
use crate::pipeline::{self, Product, Stop};
use crate::preprocess::preprocess_to_text;

/// A compiled module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The SPIR-V.
    pub words: Vec<u32>,
    /// Its resources, layouts and stage variables.
    pub interface: Interface,
    /// The warnings.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read, the main one first.
    pub dependencies: Vec<PathBuf>,
    /// The time that each phase took. Empty without `-ftime-report`.
    pub timings: Vec<(&'static str, Duration)>,
}

/// What [`inspect`] shows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Phase {
    /// The source after preprocessing for the first entry point, which is HLSL again.
    Preprocessed,
    /// The typed tree. It is for people, and its form may change.
    Ast,
    /// The intermediate code. It is for people, and its form may change.
    Ir,
}

/// A shader as one phase leaves it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The text.
    pub text: String,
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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Compiles a shader. Its includes, and the shader itself if it is a file, come from `files`.
pub fn compile(source: &Source, options: &Options, files: &dyn Files) -> Result<Compiled, Error> {
    let Run { product, warnings, dependencies, timings } = run(source, options, files, None)?;
    match product {
        Product::Module { words, interface } => {
            Ok(Compiled { words, interface, warnings, dependencies, timings })
        }
        Product::Text(_) => Err(Error { diagnostics: vec![internal("no module")], dependencies }),
    }
}

/// Compiles a shader as far as `phase`, and shows the result as text.
pub fn inspect(
    source: &Source,
    options: &Options,
    files: &dyn Files,
    phase: Phase,
) -> Result<Listing, Error> {
    let Run { product, warnings, dependencies, .. } = run(source, options, files, Some(phase))?;
    match product {
        Product::Text(text) => Ok(Listing { text, warnings, dependencies }),
        Product::Module { .. } => {
            Err(Error { diagnostics: vec![internal("no text")], dependencies })
        }
    }
}

struct Run {
    product: Product,
    warnings: Vec<Diagnostic>,
    dependencies: Vec<PathBuf>,
    timings: Vec<(&'static str, Duration)>,
}

fn run(
    source: &Source,
    options: &Options,
    files: &dyn Files,
    phase: Option<Phase>,
) -> Result<Run, Error> {
    let options = with_stages_from_paths(source, options);
    on_large_stack(|| run_here(source, &options, files, phase)).unwrap_or_else(|panic| {
        Err(Error { diagnostics: vec![from_panic(&*panic)], dependencies: Vec::new() })
    })
}

/// A shader that is valid only with glslang's and FXC's way of pasting gets that way, and a warning.
fn run_here(
    source: &Source,
    options: &Options,
    files: &dyn Files,
    phase: Option<Phase>,
) -> Result<Run, Error> {
    let (result, pasted_macro) = attempt(source, options, files, phase, false);
    if result.is_ok() || !pasted_macro || options.legacy_macro_expansion {
        return result;
    }
    let legacy = Options { legacy_macro_expansion: true, ..options.clone() };
    attempt(source, &legacy, files, phase, true).0.or(result)
}

const LEGACY_PASTE: Warning = Warning { name: "legacy-macro-expansion", shared_with_dxc: false };

/// Also says whether an operand of `##` named a macro.
fn attempt(
    source: &Source,
    options: &Options,
    files: &dyn Files,
    phase: Option<Phase>,
    warn_of_pasting: bool,
) -> (Result<Run, Error>, bool) {
    let mut cx = Context::new(options);
    let outcome = catching(|| match phase {
        Some(Phase::Preprocessed) => {
            let stage = options.entries.first().and_then(|entry| entry.stage);
            Some(Product::Text(preprocess_to_text(&mut cx, source, stage, files)))
        }
        Some(Phase::Ast) => pipeline::run(&mut cx, source, files, Stop::Ast),
        Some(Phase::Ir) => pipeline::run(&mut cx, source, files, Stop::Ir),
        None => pipeline::run(&mut cx, source, files, Stop::Module),
    });
    if let Some(loc) = cx.pasted_macro.filter(|_| warn_of_pasting) {
        let message = "the shader compiles only if the operands of `##` are expanded first";
        let help =
            "glslang and FXC do that, and DXC does not; `-flegacy-macro-expansion` asks for it";
        cx.reporter.warning(LEGACY_PASTE, loc, message).help(help);
    }
    let pasted_macro = cx.pasted_macro.is_some();
    (conclude(cx, outcome), pasted_macro)
}

fn conclude(cx: Context, outcome: thread::Result<Option<Product>>) -> Result<Run, Error> {
    let options = cx.options;
    let mut diagnostics = diagnostic::resolve(cx.reporter.reports, &cx.sources, &cx.names, options);
    let dependencies = cx.sources.into_dependencies();
    let failed = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    match outcome {
        Ok(_) if failed => {}
        Ok(Some(product)) => {
            return Ok(Run { product, warnings: diagnostics, dependencies, timings: cx.timings });
        }
        Ok(None) => diagnostics.push(internal("compilation stopped without a reason")),
        Err(panic) => diagnostics.push(from_panic(&*panic)),
    }
    Err(Error { diagnostics, dependencies })
}

/// Gives each entry point that has no stage the one that its file's extension implies.
fn with_stages_from_paths<'a>(source: &Source, options: &'a Options) -> Cow<'a, Options> {
    let has_stage = |entry: &Entry| entry.stage.is_some();
    if options.library || !options.entries.is_empty() && options.entries.iter().all(has_stage) {
        return Cow::Borrowed(options);
    }
    let mut options = options.clone();
    if options.entries.is_empty() {
        options.entries.push(Entry::new("main", None));
    }
    for entry in options.entries.iter_mut().filter(|entry| !has_stage(entry)) {
        entry.stage = Stage::from_path(entry.file.as_ref().unwrap_or(&source.path));
    }
    Cow::Owned(options)
}

fn from_panic(panic: &(dyn std::any::Any + Send)) -> Diagnostic {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    internal(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
}

fn internal(what: &str) -> Diagnostic {
    Diagnostic {
        help: Some("this is a fault of the compiler; please report it with the shader".into()),
        ..Diagnostic::error(format!("internal compiler error: {what}"))
    }
}
