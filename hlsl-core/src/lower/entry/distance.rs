//! Clip and cull distances, which SPIR-V has as one array each.

use spirv::{BuiltIn, StorageClass};

use super::link::Link;
use super::port::Port;
use super::semantic::Meaning;
use super::signature::Signature;
use super::{builtin, error};
use crate::base::lists::{CollectVec, sort_by_key};
use crate::lower::Lowerer;
use crate::types::TypeId;

/// Packs the distances tightly, in the order of their semantics' indices.
pub fn declare(l: &mut Lowerer, signature: &mut Signature, link: Link) {
    for (kind, builtin) in [BuiltIn::ClipDistance, BuiltIn::CullDistance].into_iter().enumerate() {
        let elements = &mut signature.elements;
        let mut members = (0..elements.len()).collect_vec();
        members.retain(|&at| elements[at].meaning == Meaning::Distance(builtin));
        sort_by_key(&mut members, |&at| elements[at].key.index);
        let Some(&first) = members.first() else { continue };

        let previous = link.previous.filter(|_| !signature.is_output);
        let written = previous.map(|previous| &previous.distances[kind]);
        let mut length = written.and_then(|all| all.last()).map_or(0, |last| last.2);
        let mut starts = Vec::new();
        for &at in &members {
            let element = &elements[at];
            let mut start = length;
            let count = l.b.cx.types.scalar_count(element.ty) as u32;
            let source = written.into_iter().flatten().find(|it| it.0 == element.key.index);
            match (previous, source) {
                (_, Some(source)) if source.1 + count <= source.2 => start = source.1,
                (Some(previous), _) => previous.report_unwritten(l, element),
                (None, _) => {}
            }
            length = length.max(start + count);
            starts.push(start);
            signature.exports.distances[kind].push((element.key.index, start, start + count));
        }

        let most = l.b.cx.target.limits.distances;
        if length > most {
            let message = l.b.cx.target.says(&format!("supports at most {most} distances"));
            error(l, elements[first].loc, message);
        }
        let vertices = elements[first].role.count();
        let mut ty = l.b.cx.types.array(TypeId::FLOAT, length);
        if let Some(count) = vertices {
            ty = l.b.cx.types.array(ty, count);
        }
        l.b.loc = elements[first].loc;
        let class = if signature.is_output { StorageClass::Output } else { StorageClass::Input };
        let pointer = builtin::declared(l, builtin, class, ty);
        for (at, start) in members.into_iter().zip(starts) {
            elements[at].port = Port::Floats { pointer, arrayed: vertices.is_some(), start };
        }
    }
}
