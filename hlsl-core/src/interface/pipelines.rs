//! What must hold between the entry points of one module, for a host to make pipelines of them.

use std::ops::Range;

use super::layout::is_same_type;
use crate::base::hash::FastSet;
use crate::base::lists::CollectVec;
use crate::base::options::Stage;
use crate::context::Context;
use crate::ir::{EntryPoint, Module, Resource, ResourceClass};
use crate::types::Field;

/// A host names an entry point by its stage and name, so a second `main` becomes `main_1`.
pub fn name_apart(entries: &mut [EntryPoint]) {
    let mut taken: FastSet<String> = entries.iter().map(|entry| entry.name.clone()).collect();
    let mut seen = FastSet::default();
    for entry in entries {
        if !seen.insert((entry.stage, entry.name.clone())) {
            let mut names = (1..).map(|number| format!("{}_{number}", entry.name));
            entry.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        }
    }
}

/// The stages of a pipeline read their push constants from the same bytes, so two blocks may overlap
/// only where they declare the same member.
pub fn check_push_constants(cx: &mut Context, module: &Module) {
    let block_of = |entry: &EntryPoint| {
        let mut used = entry.resources.iter().map(|&index| &module.resources[index as usize]);
        Some((entry.stage, used.find(|it| it.class == ResourceClass::PushConstant)?))
    };
    let blocks = module.entries.iter().filter_map(block_of).collect_vec();
    for (at, &(stage, block)) in blocks.iter().enumerate() {
        let mut earlier = blocks[..at].iter().filter(|other| share_a_pipeline(other.0, stage));
        let Some((other, own, theirs, end)) = earlier.find_map(|&(_, other)| {
            let (own, theirs) = overlap(cx, block, other)?;
            Some((other, own, theirs, members(cx, other).iter().map(|it| it.1.end).max()?))
        }) else {
            continue;
        };
        let [own_name, their_name] = [(block, &own), (other, &theirs)].map(|(block, field)| {
            format!("`{}.{}`", cx.names.text(block.name), cx.names.text(field.name))
        });
        cx.reporter
            .error(own.loc, format!("the push constants {own_name} and {their_name} overlap"))
            .note(theirs.loc, "another stage of the pipeline reads this from the same bytes")
            .help(format!(
                "use one block in both stages, or start this one after the other with \
                 `[[vk::offset({})]]` on its first member",
                end.next_multiple_of(16)
            ));
    }
}

fn share_a_pipeline(a: Stage, b: Stage) -> bool {
    a != b && (a.max(b) < Stage::Compute || a.min(b) > Stage::Compute)
}

fn members<'a>(cx: &'a Context, block: &Resource) -> Vec<(&'a Field, Range<u32>)> {
    let types = &cx.types;
    let rule = block.rule(types, cx.options);
    let placed = types.fields(block.contents).iter().zip(types.offsets(block.contents, rule));
    let size = |field: &Field| types.layout(field.ty, rule, field.row_major).size;
    placed.map(|(field, at)| (field, at..at.saturating_add(size(field)))).collect_vec()
}

/// A member of each block, where the two share a byte and are not declared alike.
fn overlap(cx: &Context, a: &Resource, b: &Resource) -> Option<(Field, Field)> {
    let others = members(cx, b);
    members(cx, a).into_iter().find_map(|(own, bytes)| {
        let (other, _) = others.iter().find(|(other, theirs)| {
            let is_alike = bytes == *theirs
                && own.name == other.name
                && own.row_major == other.row_major
                && is_same_type(&cx.types, own.ty, other.ty);
            bytes.start < theirs.end && theirs.start < bytes.end && !is_alike
        })?;
        Some((own.clone(), (*other).clone()))
    })
}
