//! Entry points: their resources, stage variables and wrappers.

use super::Lowerer;
use crate::ir::Value;
use crate::types::TypeId;

/// What an entry point's wrapper leaves for built-ins, and what they declare as they go.
#[derive(Default)]
pub struct State {}

/// An element of a descriptor heap, as the object type `ty`.
pub(super) fn heap_resource(l: &mut Lowerer, ty: TypeId, _index: Value) -> Value {
    l.b.fail(ty, "descriptor heaps are not implemented")
}
