//! Runs the first phases only, and shows their result.

use std::fmt::Write;

use super::{bind, check_all, emit, lower, specialize};
use crate::base::files::{Files, Source};
use crate::context::Context;
use crate::model::{Interface, Scalar, StageVariable, Type};
use crate::{hir, ir};

/// How far [`show`] goes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stop {
    Ast,
    Lowered,
    Ir,
}

/// The shader as one phase leaves it.
pub fn show(cx: &mut Context, source: &Source, files: &dyn Files, stop: Stop) -> Option<String> {
    let programs = check_all(cx, source, files)?;
    if stop == Stop::Ast {
        return Some(listing(cx, programs));
    }
    let (mut module, _) = lower(cx, &programs, true)?;
    if stop == Stop::Lowered {
        return Some(ir::print::lowered(cx, &module));
    }
    specialize(cx, &mut module)?;
    Some(ir::print::specialized(cx, &module))
}

/// The typed tree is worth seeing even if no module can be made of it.
fn listing(cx: &mut Context, programs: Vec<hir::Program>) -> String {
    let tree: String = programs.iter().map(|program| hir::print::print(cx, program)).collect();
    let reported = cx.reporter.reports.len();
    let interface = match bind(cx, programs).and_then(|finished| emit(cx, &finished)) {
        Some((_, interface)) => summary(&interface),
        None => {
            let error =
                cx.reporter.reports[reported..].iter().find(|report| report.warning.is_none());
            error.map_or(String::new(), |error| format!("\nno entry point: {}\n", error.message))
        }
    };
    cx.reporter.truncate(reported);
    tree + &interface
}

/// The entry points and bindings.
fn summary(interface: &Interface) -> String {
    let mut text = String::new();
    for entry in &interface.entry_points {
        let size =
            entry.workgroup_size.map_or(String::new(), |size| format!(", workgroups of {size:?}"));
        let _ = writeln!(text, "\nentry point {} ({:?}{size})", entry.name, entry.stage);
        for (way, variables) in [("in", &entry.inputs), ("out", &entry.outputs)] {
            for StageVariable { location, name, ty, semantic, .. } in variables {
                let _ = writeln!(
                    text,
                    "  {way} location {location}: {} {name} : {semantic}",
                    type_name(ty)
                );
            }
        }
        for resource in
            interface.resources.iter().filter(|resource| resource.stages.contains(&entry.stage))
        {
            let set = resource.set;
            let name = &resource.name;
            let _ = writeln!(text, "  set {set} binding {}: {name}", resource.binding);
            if let Some(counter) = resource.counter_binding {
                let _ = writeln!(text, "  set {set} binding {counter}: {name}@count");
            }
        }
        for block in
            interface.push_constants.iter().filter(|block| block.stages.contains(&entry.stage))
        {
            let _ = writeln!(text, "  push constants: {}", block.name);
        }
    }
    text
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Scalar(scalar) => scalar_name(*scalar).to_owned(),
        Type::Vector(scalar, count) => format!("{}{count}", scalar_name(*scalar)),
        Type::Matrix { scalar, rows, columns, .. } => {
            format!("{}{rows}x{columns}", scalar_name(*scalar))
        }
        Type::Array { element, count, .. } => {
            format!("{}[{}]", type_name(element), count.unwrap_or(0))
        }
        Type::Struct(_) => "struct".to_owned(),
        Type::Enum(_) => "enum".to_owned(),
        Type::Pointer(_) => "pointer".to_owned(),
    }
}

fn scalar_name(scalar: Scalar) -> &'static str {
    ["bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float", "double"]
        [scalar as usize]
}
