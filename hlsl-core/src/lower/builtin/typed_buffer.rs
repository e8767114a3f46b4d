//! `Buffer<T>` and `RWBuffer<T>` under `Rewrite::TypedBuffersInStorage`.
//!
//! The resource is declared as a storage buffer of tightly packed `T`s, which are the bytes of the
//! format that matches `T`. Values keep the type that the shader gave them.

use super::{Call, Lowerer, buffer, using};
use crate::builtins::operation::Image as Method;
use crate::ir::{Builder, Value};
use crate::target::{Feature, Rewrite};

pub(super) fn is_in_storage(b: &Builder, image: Value) -> bool {
    b.cx.target.rewrites(Rewrite::TypedBuffersInStorage)
        && b.cx.types.as_object(b.ty(image)).is_some_and(|it| it.as_typed_buffer().is_some())
}

pub(super) fn lower(l: &mut Lowerer, method: Method, call: &Call) -> Value {
    let [buffer, index, ..] = call.values;
    if let Method::Dimensions = method {
        let count = l.b.array_length(buffer);
        call.write(l, 0, count);
        return Value::NONE;
    }
    if !call.places.is_empty() {
        let status = l.b.uint(0);
        let status = using(&mut l.b, status, Feature::Residency);
        call.write(l, 0, status);
    }
    read(&mut l.b, buffer, index)
}

pub(super) fn read(b: &mut Builder, buffer: Value, index: Value) -> Value {
    let pointer = buffer::element(b, buffer, index);
    b.load(pointer)
}
