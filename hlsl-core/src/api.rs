//! The library's entry points. They shield the caller from the compiler: it runs on a stack of its
//! own, and a panic in it comes back as an error.

use std::any::Any;
use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use crate::base::diagnostic::{self, Diagnostic, Error, Severity};
use crate::base::files::{Files, Source};
use crate::base::hash::FastSet;
use crate::base::lists::CollectVec;
use crate::base::options::{Entry, Options, Stage};
use crate::base::report::Report;
use crate::base::source::{Loc, Place, SourceMap};
use crate::base::stack::{catching, on_large_stack};
use crate::context::{Context, Tables};
use crate::interface;
use crate::link::{self, Bindings, Request};
use crate::model::Interface;
use crate::pipeline::{self, Code, Finished};
use crate::syntax::names::KNOWN;

/// A compiled module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The SPIR-V. Empty if the output is WGSL.
    pub words: Vec<u32>,
    /// The WGSL, if that is the output.
    pub wgsl: Option<String>,
    /// Its resources, layouts and stage variables.
    pub interface: Interface,
    /// The warnings.
    pub warnings: Vec<Diagnostic>,
    /// Every file that was read, the main one first.
    pub dependencies: Vec<PathBuf>,
    /// The time that each phase took. Empty without `-ftime-report`.
    pub timings: Vec<(&'static str, Duration)>,
}

impl Compiled {
    pub(crate) fn has_code_of(&self, other: &Compiled) -> bool {
        self.words == other.words && self.wgsl == other.wgsl
    }
}

/// A shader that is checked and optimised, and whose bindings can still move. It borrows nothing,
/// and can be sent to another thread.
pub struct Prepared {
    options: Options,
    tables: Tables,
    finished: Finished,
    warnings: Vec<Diagnostic>,
    pub(crate) request: Request,
}

/// Compiles a shader: [`prepare`], [`link`] and [`Prepared::emit`] in one call. Its includes, and
/// the shader itself if it is a file, come from `files`.
pub fn compile(source: &Source, options: &Options, files: &dyn Files) -> Result<Compiled, Error> {
    shielded(|| {
        let mut prepared = prepare_here(source, options, files)?;
        let bindings = link(std::slice::from_ref(&prepared), None)?;
        prepared.emit_here(&bindings)
    })
}

/// Compiles a shader up to where its bindings are settled.
pub fn prepare(source: &Source, options: &Options, files: &dyn Files) -> Result<Prepared, Error> {
    shielded(|| prepare_here(source, options, files))
}

/// Gives each resource of `programs` one binding in all of them, so that one layout serves them all.
///
/// They keep their own numbers where those agree. Otherwise each set is numbered anew, if
/// `auto_bindings` or the host allows that. With `given`, each resource is put where that has it,
/// and one that it lacks is an error.
pub fn link(programs: &[Prepared], given: Option<&Bindings>) -> Result<Bindings, Error> {
    let requests = programs.iter().map(|program| &program.request).collect_vec();
    let mut errors = link::unused_formats(&requests);
    match link::settle(&requests, given) {
        Ok(bindings) if errors.is_empty() => return Ok(bindings),
        Ok(_) => {}
        Err(conflict) => errors.push(Diagnostic::error(conflict.problem)),
    }
    let mut error = Error { diagnostics: Vec::new(), dependencies: Vec::new() };
    for program in programs {
        error.diagnostics.extend_from_slice(&program.warnings);
        error.dependencies.extend(program.dependencies());
    }
    error.diagnostics.append(&mut errors);
    Err(error)
}

impl Prepared {
    /// The warnings so far. [`Compiled::warnings`] has them too.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Every file that was read, the main one first.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.tables.sources.dependencies()
    }

    /// Writes the module with the bindings that [`link`] gave.
    pub fn emit(mut self, bindings: &Bindings) -> Result<Compiled, Error> {
        shielded(|| self.emit_here(bindings))
    }

    /// It can be called once. What is left serves to show where things are declared.
    pub(crate) fn emit_here(&mut self, bindings: &Bindings) -> Result<Compiled, Error> {
        let Prepared { options, tables, finished, warnings, request } = self;
        let (code, interface) = step(options, tables, warnings, |cx| {
            link::apply(cx, finished, request, bindings);
            pipeline::emit(cx, finished)
        })?;
        let (words, wgsl) = match code {
            Code::Spirv(words) => (words, None),
            Code::Wgsl(text) => (Vec::new(), Some(text)),
        };
        Ok(Compiled {
            words,
            wgsl,
            interface,
            warnings: warnings.clone(),
            dependencies: tables.sources.dependencies(),
            timings: std::mem::take(&mut tables.timings),
        })
    }

    /// Its interface with the numbers that it has alone.
    pub(crate) fn describe(&mut self) -> Result<Interface, Error> {
        let Prepared { options, tables, finished, warnings, .. } = self;
        step(options, tables, warnings, |cx| pipeline::describe(cx, finished))
    }

    /// The structs that `wanted` accepts by name and place, as a structured buffer lays them out.
    pub(crate) fn declared_structs(&mut self, wanted: &dyn Fn(&str, Place) -> bool) -> Interface {
        let cx = Context::new(&self.options, std::mem::take(&mut self.tables));
        let wanted = |name: &str, loc| wanted(name, cx.sources.place(loc));
        let structs = interface::declared_structs(&cx, &self.finished.programs, &wanted);
        self.tables = cx.into_tables();
        structs
    }

    pub(crate) fn sources(&self) -> &SourceMap {
        &self.tables.sources
    }

    pub(crate) fn error_at(&self, loc: Loc, message: String) -> Diagnostic {
        let report = Report { loc, message, ..Report::default() };
        diagnostic::convert(report, Severity::Error, &self.tables.sources, &self.tables.names)
    }

    pub(crate) fn failure(&self, error: Diagnostic) -> Error {
        let diagnostics = self.warnings.iter().cloned().chain([error]).collect_vec();
        Error { diagnostics, dependencies: self.dependencies() }
    }
}

impl std::fmt::Debug for Prepared {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Prepared").field("entries", &self.options.entries).finish_non_exhaustive()
    }
}

/// [`prepare`], for a caller that is on a large stack already.
pub(crate) fn prepare_here(
    source: &Source,
    options: &Options,
    files: &dyn Files,
) -> Result<Prepared, Error> {
    let options = with_stages_from_paths(source, options).into_owned();
    let mut tables = Tables::new(&KNOWN);
    let mut warnings = Vec::new();
    let (finished, request) = step(&options, &mut tables, &mut warnings, |cx| {
        let finished = pipeline::prepare(cx, source, files)?;
        let request = Request::new(cx, &finished);
        Some((finished, request))
    })?;
    Ok(Prepared { options, tables, finished, warnings, request })
}

pub(crate) fn shielded<T: Send>(
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    on_large_stack(work).unwrap_or_else(|panic| Err(from_panic(&*panic).into()))
}

/// Runs phases, which give `None` after an error, and adds what they report to `diagnostics`.
pub(crate) fn step<T>(
    options: &Options,
    tables: &mut Tables,
    diagnostics: &mut Vec<Diagnostic>,
    phases: impl FnOnce(&mut Context) -> Option<T>,
) -> Result<T, Error> {
    let mut cx = Context::new(options, std::mem::take(tables));
    let outcome = catching(|| phases(&mut cx));
    explain_pasting(&mut cx);
    let reports = std::mem::take(&mut cx.reporter.reports);
    diagnostics.extend(diagnostic::resolve(reports, &cx.sources, &cx.names, options));
    *tables = cx.into_tables();
    match outcome {
        Ok(_) if diagnostics.iter().any(Diagnostic::is_error) => {}
        Ok(Some(product)) => return Ok(product),
        Ok(None) => diagnostics.push(internal("compilation stopped without a reason")),
        Err(panic) => diagnostics.push(from_panic(&*panic)),
    }
    Err(Error {
        diagnostics: std::mem::take(diagnostics),
        dependencies: tables.sources.dependencies(),
    })
}

/// An error on a line where `##` met a macro's name may come of another compiler's way of pasting.
fn explain_pasting(cx: &mut Context) {
    if cx.reporter.error_count() == 0 {
        return;
    }
    let line = |loc| cx.sources.position(loc).map(|position| (position.file, position.line));
    let lines: FastSet<_> = cx.pasted_macros.iter().filter_map(|&loc| line(loc)).collect();
    for report in cx.reporter.reports.iter_mut().filter(|report| report.warning.is_none()) {
        if line(report.loc).is_some_and(|line| lines.contains(&line)) {
            let advice = "`##` pastes a macro's name here, as in DXC; with \
                          `-flegacy-macro-expansion` it pastes its value, as in FXC and glslang";
            report.help = Some(match report.help.take() {
                Some(help) => format!("{help}\n{advice}"),
                None => advice.to_owned(),
            });
        }
    }
}

/// Gives each entry point that has no stage the one that its file's extension implies.
pub(crate) fn with_stages_from_paths<'a>(
    source: &Source,
    options: &'a Options,
) -> Cow<'a, Options> {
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

pub(crate) fn from_panic(panic: &(dyn Any + Send)) -> Diagnostic {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    internal(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
}

fn internal(what: &str) -> Diagnostic {
    Diagnostic {
        help: Some("this is a fault of the compiler; please report it with the shader".into()),
        ..Diagnostic::error(format!("internal compiler error: {what}"))
    }
}
