//! Compiles every variant of an invocation, on all cores.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use hlsl_core::{Compiled, FileSystem, Options, Severity, Source};
use hlsl_reflect::__private::Axis;

#[derive(Default)]
pub struct Outcome {
    /// One for each variant, unless there are errors.
    pub modules: Vec<Compiled>,
    /// Those of the first variant that fails.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub dependencies: BTreeSet<PathBuf>,
}

type CompileResult = Result<Compiled, hlsl_core::Error>;

pub fn compile(source: &Source, options: &Options, axes: &[Axis]) -> Outcome {
    let mut outcome = Outcome::default();
    for (index, result) in compile_each(source, options, axes) {
        let (diagnostics, dependencies) = match &result {
            Ok(compiled) => (&compiled.warnings, &compiled.dependencies),
            Err(error) => (&error.diagnostics, &error.dependencies),
        };
        outcome.dependencies.extend(dependencies.iter().cloned());
        for diagnostic in diagnostics {
            let text = diagnostic.body().trim_end().to_owned();
            if diagnostic.severity == Severity::Warning {
                if !outcome.warnings.contains(&text) {
                    outcome.warnings.push(text);
                }
            } else if axes.is_empty() {
                outcome.errors.push(text);
            } else {
                let variant = Axis::describe(axes, index);
                outcome.errors.push(format!("{text}\nnote: in the variant {variant}"));
            }
        }
        match result {
            Ok(compiled) => outcome.modules.push(compiled),
            Err(_) => break,
        }
    }
    outcome
}

/// The results in order. Those after a failure may be missing.
fn compile_each(source: &Source, options: &Options, axes: &[Axis]) -> Vec<(usize, CompileResult)> {
    let count: usize = axes.iter().map(|axis| axis.values.len()).product();
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                break;
            }
            let mut options = options.clone();
            for (axis, position) in axes.iter().zip(Axis::positions(axes, index)) {
                options.defines.push((axis.name.clone(), axis.values[position].clone()));
            }
            let result = hlsl_core::compile(source, &options, &FileSystem);
            if result.is_err() {
                next.fetch_max(count, Ordering::Relaxed);
            }
            results.lock().expect("no thread panics with the lock").push((index, result));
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
    results.sort_by_key(|(index, _)| *index);
    results
}
