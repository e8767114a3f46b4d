//! `ResourceDescriptorHeap` and `SamplerDescriptorHeap`.

use super::resource::{describe, make_coherent};
use crate::ir::Value;
use crate::lower::Lowerer;
use crate::model::Count;
use crate::types::{ObjectKind, TypeId};

/// An element of a descriptor heap, as the object type `ty`. Each type has an array of its own, and
/// they all share the heap's binding.
pub fn heap_resource(l: &mut Lowerer, ty: TypeId, index: Value) -> Value {
    let heap = match l.entry.heaps.iter().find(|heap| heap.0 == ty) {
        Some(heap) => heap.1,
        None => declare_heap(l, ty),
    };
    l.b.index(heap, index)
}

fn declare_heap(l: &mut Lowerer, ty: TypeId) -> Value {
    let name = l.b.cx.names.intern(match l.b.cx.types.as_object(ty).map(|object| object.kind) {
        Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler) => "SamplerDescriptorHeap",
        _ => "ResourceDescriptorHeap",
    });
    let known = l.b.module.resources.iter().position(|other| other.name == name && other.ty == ty);
    let index = known.unwrap_or_else(|| {
        let resource = describe(l, name, ty, Count::Unbounded, l.b.loc);
        l.b.module.resources.push(resource);
        l.b.module.resources.len() - 1
    });
    if l.hir.coherent_types.contains(&ty) {
        make_coherent(&mut l.b.module.resources[index]);
    }
    let array = l.b.cx.types.array(ty, 0);
    let heap = l.b.resource(index as u32, array);
    l.entry.heaps.push((ty, heap));
    heap
}
