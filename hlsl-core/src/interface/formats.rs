//! The formats that the options and the source give to storage images.

use super::Declared;
use crate::base::hash::FastSet;
use crate::base::report::Subject;
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::{Attribute, Program};
use crate::ir::Module;
use crate::model::FormatInfo;
use crate::types::ObjectKind;

/// Applies `Options::image_formats`. A name that fits no image is left for linking to report, since
/// another variant may declare it.
pub fn apply_formats(cx: &mut Context, module: &mut Module) {
    for (name, spelling) in &cx.options.image_formats {
        let Some(info) = FormatInfo::named(spelling) else {
            let report =
                cx.reporter.error(Loc::NONE, format!("`{spelling}` is not an image format"));
            report.subject = Some(Subject::ImageFormat(spelling.clone()));
            continue;
        };
        for index in storage_images_named(cx, module, name) {
            module.resources[index].format = info.format;
        }
    }
}

/// Indices into `Module::resources`.
pub fn storage_images_named(cx: &Context, module: &Module, name: &str) -> Vec<usize> {
    let is_it = |&index: &usize| {
        let resource = &module.resources[index];
        let kind = cx.types.as_object(resource.ty).map(|object| object.kind);
        matches!(kind, Some(ObjectKind::Image(shape)) if shape.access.writable())
            && cx.names.text(resource.name) == name
    };
    (0..module.resources.len()).filter(is_it).collect()
}

/// The resources whose format is no guess.
pub fn stated_formats(
    cx: &Context,
    module: &Module,
    declared: &Declared,
    programs: &[Program],
) -> FastSet<usize> {
    let names = cx.options.image_formats.iter();
    let mut stated: FastSet<usize> =
        names.flat_map(|(name, _)| storage_images_named(cx, module, name)).collect();
    let is_on_a_field = |index: usize| {
        let format = Attribute::ImageFormat(module.resources[index].format);
        programs.iter().flat_map(|it| it.field_annotations.values()).any(|it| it.has(&format))
    };
    for declaration in declared.declarations.iter().filter(|it| it.has_format || it.is_struct) {
        let parts = declaration.parts.iter().map(|part| part.0 as usize);
        stated.extend(parts.filter(|&index| declaration.has_format || is_on_a_field(index)));
    }
    stated
}
