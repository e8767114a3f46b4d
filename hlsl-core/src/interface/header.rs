//! Shared headers, all of whose declarations count, used or not.

use super::Declared;
use super::layout::Collector;
use crate::base::source::Loc;
use crate::context::Context;
use crate::hir::Program;
use crate::ir::{Module, ResourceClass};
use crate::model::Interface;
use crate::types::layout::Rule;
use crate::types::{BufferKind, ObjectKind, Struct, Type};

/// Has every resource numbered, checked and described as if the one entry point used it, and sets a
/// number aside for every counter that a member might use.
pub fn keep_everything(cx: &Context, module: &mut Module, declared: &Declared) {
    for &(index, _) in declared.declarations.iter().flat_map(|it| &it.parts) {
        let resource = &mut module.resources[index as usize];
        resource.keep = true;
        resource.usage.counter = matches!(cx.types.as_object(resource.ty).map(|it| it.kind),
            Some(ObjectKind::Buffer(BufferKind::Structured, access)) if access.writable());
        module.entries[0].resources.push(index);
    }
    for block in module.resources.iter_mut().filter(|it| it.class != ResourceClass::Descriptor) {
        block.keep = true;
    }
}

/// Those of the program's own structs that `wanted` accepts and memory can hold, each as a
/// structured buffer lays it out.
pub fn declared_structs(
    cx: &Context,
    programs: &[Program],
    wanted: &dyn Fn(&str, Loc) -> bool,
) -> Interface {
    let mut collector = Collector::new(cx, programs);
    for &ty in programs.iter().flat_map(|program| &program.structs) {
        let Type::Struct(id) = cx.types.get(ty) else { continue };
        let Struct { name, loc, ref fields } = *cx.types.record(id);
        if !fields.is_empty() && !cx.types.has_handle(ty) && wanted(cx.names.text(name), loc) {
            collector.record(ty, Rule::storage(cx.options.layout));
        }
    }
    collector.pointees();
    collector.interface
}
