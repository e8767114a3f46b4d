//! Finds the entry points of a program, and their stages.

use super::Unit;
use crate::base::hash::FastSet;
use crate::base::lists::CollectVec;
use crate::base::options::{Stage, Target};
use crate::base::report::Subject;
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::{Attribute, Function, FunctionId, Program};

pub struct Chosen {
    pub function: FunctionId,
    /// Its name in the module.
    pub name: String,
    pub stage: Stage,
}

pub fn entry_points(cx: &mut Context, unit: &Unit) -> Vec<Chosen> {
    match unit.entry {
        None if cx.options.library => library(cx, unit),
        None => named(cx, unit.program, "main", None).into_iter().collect_vec(),
        Some(entry) => named(cx, unit.program, &entry.name, entry.stage).into_iter().collect_vec(),
    }
}

/// The `export` functions that go into the module. Only a module that is linked later has any.
pub fn exports(cx: &Context, unit: &Unit) -> Vec<FunctionId> {
    if !cx.options.library || cx.options.target != Some(Target::Universal1_5) {
        return Vec::new();
    }
    let is_exported =
        |it: &Function| it.is_export && it.body.is_some() && declared_stage(it).is_none();
    let all = (0..).zip(&unit.program.functions);
    all.filter(|(_, function)| is_exported(function))
        .map(|(index, _)| FunctionId(index))
        .collect_vec()
}

fn library(cx: &mut Context, unit: &Unit) -> Vec<Chosen> {
    let program = unit.program;
    let mut chosen = Vec::new();
    let mut taken = FastSet::default();
    for (index, function) in (0..).zip(&program.functions) {
        let Some(stage) = declared_stage(function).filter(|_| function.body.is_some()) else {
            continue;
        };
        let name = cx.names.text(function.name).to_owned();
        if !taken.insert((stage, function.name)) {
            cx.reporter.error(function.loc, format!("two entry points are named `{name}`"));
        }
        chosen.push(Chosen { function: FunctionId(index), name, stage });
    }
    if chosen.is_empty() && exports(cx, unit).is_empty() {
        let export = program.functions.iter().find(|function| function.is_export);
        cx.reporter
            .error(export.map_or(Loc::NONE, |export| export.loc), "the library has no entry point")
            .help("mark one with `[shader(\"…\")]`; `export` needs the target `universal1.5`");
    }
    chosen
}

fn named(cx: &mut Context, program: &Program, name: &str, stage: Option<Stage>) -> Option<Chosen> {
    let qualified = cx.names.intern(name.trim_start_matches("::"));
    let bare = cx.names.intern(name);
    let find = |is_it: &dyn Fn(&Function) -> bool| -> Vec<(u32, &Function)> {
        let all = (0..).zip(&program.functions);
        all.filter(|(_, it)| is_it(it) && it.is_free && it.body.is_some()).take(2).collect_vec()
    };
    // The namespace may be left out, unless a function outside any has the name.
    let mut found = find(&|function| function.qualified.0 == qualified.0);
    if found.is_empty() {
        found = find(&|function| function.name.0 == bare.0);
    }
    let (id, function) = match found[..] {
        [(index, function)] => (FunctionId(index), function),
        [(_, first), (_, second), ..] => {
            let message = format!("the entry point `{name}` is ambiguous");
            cx.reporter.error(second.loc, message).note(first.loc, "this has the same name");
            return None;
        }
        [] => {
            report_missing(cx, program, name);
            return None;
        }
    };
    let Some(stage) = stage.or_else(|| implied_stage(function)) else {
        cx.reporter
            .error(function.loc, format!("cannot tell which stage `{name}` is for"))
            .help("give `stage = …` to the macro or `-T` to hlslc, or add `[shader(\"…\")]`")
            .subject = Some(Subject::EntryPoint(name.to_owned()));
        return None;
    };
    let name = cx.options.renamed_entry.as_deref().unwrap_or(name).to_owned();
    Some(Chosen { function: id, name, stage })
}

fn report_missing(cx: &mut Context, program: &Program, name: &str) {
    let likely = |function: &&Function| {
        let has_semantic = function.annotations.semantic.is_some()
            || program.params(function).iter().any(|param| param.annotations.semantic.is_some());
        function.is_free && (has_semantic || implied_stage(function).is_some())
    };
    let candidates = program.functions.iter().filter(likely).take(8);
    let names = candidates.map(|function| cx.names.text(function.qualified)).collect_vec();
    let report = cx.reporter.error(Loc::NONE, format!("the entry point `{name}` is not defined"));
    report.subject = Some(Subject::EntryPoint(name.to_owned()));
    if !names.is_empty() {
        report.help(format!("these look like entry points: `{}`", names.join("`, `")));
    }
}

fn declared_stage(function: &Function) -> Option<Stage> {
    function.annotations.find(|attribute| match attribute {
        Attribute::Shader(stage) => Some(*stage),
        _ => None,
    })
}

/// The stage that the function's attributes leave no doubt about.
fn implied_stage(function: &Function) -> Option<Stage> {
    let has = |test: fn(&Attribute) -> bool| {
        function.annotations.attributes.iter().any(|(attribute, _)| test(attribute))
    };
    declared_stage(function).or(if has(|a| matches!(a, Attribute::NumThreads(_))) {
        let is_mesh = has(|a| matches!(a, Attribute::OutputTopology(_)));
        Some(if is_mesh { Stage::Mesh } else { Stage::Compute })
    } else if has(|a| matches!(a, Attribute::MaxVertexCount(_))) {
        Some(Stage::Geometry)
    } else if has(|a| matches!(a, Attribute::PatchConstantFunction(_))) {
        Some(Stage::Hull)
    } else if has(|a| matches!(a, Attribute::Domain(_))) {
        Some(Stage::Domain)
    } else {
        has(|a| matches!(a, Attribute::EarlyDepthStencil)).then_some(Stage::Pixel)
    })
}
