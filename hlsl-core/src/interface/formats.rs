//! The formats that the options and the source give to storage images.

use super::Declared;
use crate::base::hash::FastSet;
use crate::base::lists::CollectVec;
use crate::base::report::{Subject, Warning};
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::{Attribute, Program};
use crate::ir::Module;
use crate::model::FormatInfo;
use crate::types::{Norm, ObjectKind};

const GUESSED_FORMAT: Warning = Warning { name: "guessed-format", shared_with_dxc: false };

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
    (0..module.resources.len()).filter(is_it).collect_vec()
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

/// DXC's guess for a `unorm` or `snorm` image is a float format, which no such image can have.
pub fn warn_of_guesses(
    cx: &mut Context,
    module: &Module,
    declared: &Declared,
    programs: &[Program],
) {
    let is_normalized = |&index: &usize| {
        let resource = &module.resources[index];
        resource.usage.live
            && resource.format != spirv::ImageFormat::Unknown
            && cx.types.as_object(resource.ty).is_some_and(|object| object.norm != Norm::None)
    };
    let mut guessed = (0..module.resources.len()).filter(is_normalized).collect_vec();
    if guessed.is_empty() {
        return;
    }
    let stated = stated_formats(cx, module, declared, programs);
    guessed.retain(|index| !stated.contains(index));
    for resource in guessed.into_iter().map(|index| &module.resources[index]) {
        let name = cx.names.text(resource.name);
        let format = FormatInfo::of(resource.format).hlsl;
        let message = format!("`{name}` is normalised, but without a format it gets `{format}`");
        let report = cx.reporter.warning(GUESSED_FORMAT, resource.loc, message);
        report.help(
            "name the format of the image that you bind, as in `[[vk::image_format(\"rgba8\")]]`",
        );
    }
}
