//! The whole compiler, phase by phase. Each function returns `None` if an error was reported.

#[cfg(feature = "inspect")]
pub mod listing;

use spirv::Capability;

use crate::base::files::{Files, Source};
use crate::base::lists::CollectVec;
use crate::base::options::{Entry, Options, Output};
use crate::base::report::Subject;
use crate::base::source::Loc;
use crate::context::Context;
use crate::interface::Declared;
use crate::lower::entry::{Unit, lower_all};
use crate::model::Interface;
use crate::target::{Profile, Rewrite};
use crate::{emit, finish, hir, interface, ir, preprocess, sema, wgsl};

/// A shader whose code is final, with the bindings that it would have alone.
pub struct Finished {
    /// One for each entry point, since the predefined macros depend on the stage.
    pub programs: Vec<hir::Program>,
    pub module: ir::Module,
    pub declared: Declared,
}

pub enum Code {
    Spirv(Vec<u32>),
    Wgsl(String),
}

/// All that comes before linking.
pub fn prepare(cx: &mut Context, source: &Source, files: &dyn Files) -> Option<Finished> {
    if cx.options.output == Output::Wgsl && cx.target.output != Output::Wgsl {
        let report = cx.reporter.error(Loc::NONE, "WGSL needs a host that reads it");
        report.help(Profile::WGSL_HOSTS);
        return None;
    }
    let programs = check_all(cx, source, files)?;
    bind(cx, programs)
}

/// The interface, but for what only writing the module shows.
pub fn describe(cx: &mut Context, finished: &Finished) -> Option<Interface> {
    let Finished { programs, module, declared } = finished;
    let interface = interface::build(cx, module, declared, programs);
    passed(cx, "interface").map(|()| interface)
}

/// All that comes after linking.
pub fn emit(cx: &mut Context, finished: &Finished) -> Option<(Code, Interface)> {
    let mut interface = describe(cx, finished)?;
    if cx.target.output == Output::Wgsl {
        let text = wgsl::write(cx, &finished.module, &mut interface)?;
        passed(cx, "emit")?;
        return Some((Code::Wgsl(text), interface));
    }
    let emitted = emit::emit(cx, &finished.module)?;
    passed(cx, "emit")?;
    for number in emitted.capabilities {
        match Capability::from_u32(number) {
            Some(capability) => interface.capabilities.push(capability),
            None => interface.unknown_capabilities.push(number),
        }
    }
    interface.extensions = emitted.extensions;
    Some((Code::Spirv(emitted.words), interface))
}

fn entries(options: &Options) -> Vec<Option<&Entry>> {
    if options.entries.is_empty() {
        vec![None]
    } else {
        options.entries.iter().map(Some).collect_vec()
    }
}

fn check_all(cx: &mut Context, source: &Source, files: &dyn Files) -> Option<Vec<hir::Program>> {
    let entries = entries(cx.options).into_iter();
    let programs = entries.map(|entry| check(cx, source, entry, files)).collect_vec();
    passed(cx, "check")?;
    Some(programs)
}

fn check(
    cx: &mut Context,
    main: &Source,
    entry: Option<&Entry>,
    files: &dyn Files,
) -> hir::Program {
    if cx.options.is_shared_header {
        return check_header(cx, main, files);
    }
    let own = entry.and_then(|entry| entry.file.as_ref()).map(Source::file);
    let source = own.as_ref().unwrap_or(main);
    let reported = cx.reporter.reports.len();
    let tokens = preprocess::preprocess(cx, source, entry.and_then(|entry| entry.stage), files);
    for report in cx.reporter.reports[reported..].iter_mut().filter(|it| it.loc == Loc::NONE) {
        report.subject = Some(Subject::File(source.path.clone()));
    }
    cx.end_phase("preprocess");
    let program = sema::check(cx, tokens);
    cx.end_phase("check");
    program
}

fn check_header(cx: &mut Context, source: &Source, files: &dyn Files) -> hir::Program {
    let (tokens, macros) = preprocess::preprocess_header(cx, source, files);
    let mut program = sema::check(cx, tokens);
    for preprocess::Replacement { name, tokens } in macros {
        let number = sema::number(cx, tokens);
        program.numbers.extend(number.map(|(ty, bits)| (name.name, name.loc, ty, bits)));
    }
    program
}

fn lower(
    cx: &mut Context,
    programs: &[hir::Program],
    keeps_names: bool,
) -> Option<(ir::Module, Declared)> {
    let units = programs.iter().zip(entries(cx.options));
    let units = units.map(|(program, entry)| Unit { program, entry }).collect_vec();
    let mut module = ir::Module::default();
    module.keeps_names = keeps_names || cx.options.debug_variables;
    if cx.options.debug_variables && !cx.target.rewrites(Rewrite::NoToolDecorations) {
        module.debug = Some(Box::default());
    }
    let declared = lower_all(cx, &mut module, &units);
    interface::apply_formats(cx, &mut module);
    passed(cx, "lower")?;
    Some((module, declared))
}

fn specialize(cx: &mut Context, module: &mut ir::Module) -> Option<()> {
    #[cfg(feature = "inspect")]
    verified(cx, module, ir::verify::Form::Lowered)?;
    finish::finish(cx, module);
    #[cfg(feature = "inspect")]
    verified(cx, module, ir::verify::Form::Specialized)?;
    passed(cx, "specialize")
}

#[cfg(feature = "inspect")]
fn verified(cx: &mut Context, module: &ir::Module, form: ir::verify::Form) -> Option<()> {
    if cx.options.verify_ir && cx.reporter.error_count() == 0 {
        ir::verify::verify(cx, module, form);
    }
    (cx.reporter.error_count() == 0).then_some(())
}

fn bind(cx: &mut Context, programs: Vec<hir::Program>) -> Option<Finished> {
    let keeps_names = cx.options.debug_info || cx.target.output == Output::Wgsl;
    let (mut module, declared) = lower(cx, &programs, keeps_names)?;
    specialize(cx, &mut module)?;
    if cx.options.is_shared_header {
        interface::keep_everything(cx, &mut module, &declared);
    }
    interface::complete(cx, &mut module, &declared);
    passed(cx, "interface")?;
    Some(Finished { programs, module, declared })
}

/// Ends a phase; `None` if it or an earlier one found an error.
fn passed(cx: &mut Context, phase: &'static str) -> Option<()> {
    cx.end_phase(phase);
    (cx.reporter.error_count() == 0).then_some(())
}
