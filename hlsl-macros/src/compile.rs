//! Compiles every variant of an invocation, on all cores.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use hlsl_core::{Compiled, Diagnostic, FileSystem, Options, Severity, Source};
use hlsl_reflect::__private::Axis;

#[derive(Default)]
pub struct Outcome {
    /// One for each variant, unless there are errors.
    pub modules: Vec<Compiled>,
    /// Those of the first variant that fails.
    pub errors: Vec<Failure>,
    pub warnings: Vec<String>,
    pub dependencies: BTreeSet<PathBuf>,
}

pub struct Failure {
    pub text: String,
    /// The name that it quotes, if an option is at fault rather than the source.
    pub name: Option<String>,
}

/// What one variant gave.
struct Attempt {
    index: usize,
    result: Result<Compiled, hlsl_core::Error>,
    /// The errors for storage formats whose images it lacks. It was compiled without those.
    absent_images: Vec<Diagnostic>,
}

pub fn compile(source: &Source, options: &Options, axes: &[Axis]) -> Outcome {
    let mut outcome = Outcome::default();
    let attempts = compile_each(source, options, axes);
    let mut absent_everywhere = attempts[0].absent_images.clone();
    for Attempt { index, result, absent_images } in attempts {
        absent_everywhere
            .retain(|error| absent_images.iter().any(|it| it.message == error.message));
        let (diagnostics, dependencies) = match &result {
            Ok(compiled) => (&compiled.warnings, &compiled.dependencies),
            Err(error) => (&error.diagnostics, &error.dependencies),
        };
        outcome.dependencies.extend(dependencies.iter().cloned());
        for diagnostic in diagnostics {
            let mut failure = Failure::new(diagnostic);
            if diagnostic.severity != Severity::Warning {
                if !axes.is_empty() {
                    failure.text +=
                        &format!("\nnote: in the variant {}", Axis::describe(axes, index));
                }
                outcome.errors.push(failure);
            } else if !outcome.warnings.contains(&failure.text) {
                outcome.warnings.push(failure.text);
            }
        }
        match result {
            Ok(compiled) => outcome.modules.push(compiled),
            Err(_) => return outcome,
        }
    }
    outcome.errors.extend(absent_everywhere.iter().map(Failure::new));
    outcome
}

impl Failure {
    fn new(diagnostic: &Diagnostic) -> Self {
        let name = option_name(diagnostic).map(str::to_owned);
        Failure { text: diagnostic.body().trim_end().to_owned(), name }
    }
}

fn option_name(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.message.split('`').nth(1).filter(|_| diagnostic.location.is_none())
}

fn compile_variant(source: &Source, options: &Options, axes: &[Axis], index: usize) -> Attempt {
    let mut options = options.clone();
    for (axis, position) in axes.iter().zip(Axis::positions(axes, index)) {
        options.defines.push((axis.name.clone(), axis.values[position].clone()));
    }
    let mut result = hlsl_core::compile(source, &options, &FileSystem);
    // An image may be declared in only some of the variants.
    let mut absent_images = Vec::new();
    for error in result.as_ref().err().into_iter().flat_map(|error| &error.diagnostics) {
        let mut formats = options.image_formats.iter();
        if let Some(at) = formats.position(|(image, _)| Some(&**image) == option_name(error)) {
            options.image_formats.remove(at);
            absent_images.push(error.clone());
        }
    }
    if !absent_images.is_empty() {
        result = hlsl_core::compile(source, &options, &FileSystem);
    }
    Attempt { index, result, absent_images }
}

/// The attempts in order. Those after a failure may be missing.
fn compile_each(source: &Source, options: &Options, axes: &[Axis]) -> Vec<Attempt> {
    let count: usize = axes.iter().map(|axis| axis.values.len()).product();
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                break;
            }
            let attempt = compile_variant(source, options, axes, index);
            if attempt.result.is_err() {
                next.fetch_max(count, Ordering::Relaxed);
            }
            results.lock().expect("no thread panics with the lock").push(attempt);
        }
    };
    std::thread::scope(|scope| {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        for _ in 1..if count > 1 { cores().min(count) } else { 1 } {
            // If no thread can start, this one does all the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let mut results = results.into_inner().expect("no thread panics with the lock");
    results.sort_by_key(|attempt| attempt.index);
    results
}
