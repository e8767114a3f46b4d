//! The methods of structured and byte-address buffers.

use super::{Call, Lowerer, atomic, raw};
use crate::builtins::operation::Buffer;
use crate::ir::{AtomicOp, Builder, Value};
use crate::types::eval::BinaryOp;
use crate::types::layout::Rule;

pub(super) fn lower(l: &mut Lowerer, op: Buffer, call: &Call) -> Value {
    let [buffer, x, y, ..] = call.values;
    let b = &mut l.b;
    let row_major = call.builtin.row_major;
    match op {
        Buffer::Element => {
            let pointer = element(b, buffer, x);
            b.load(pointer)
        }
        Buffer::Dimensions => dimensions(l, call),
        Buffer::Increment => step_counter(b, AtomicOp::Add, buffer),
        Buffer::Decrement => decrement(b, buffer),
        Buffer::Append => {
            let index = step_counter(b, AtomicOp::Add, buffer);
            let pointer = element(b, buffer, index);
            b.store(pointer, x);
            Value::NONE
        }
        Buffer::Consume => {
            let index = decrement(b, buffer);
            let pointer = element(b, buffer, index);
            b.load(pointer)
        }
        Buffer::RawLoad => raw::load(b, buffer, x, call.ty, row_major),
        Buffer::RawStore => raw::store(b, buffer, x, y, row_major),
    }
}

pub(super) fn element(b: &mut Builder, buffer: Value, index: Value) -> Value {
    let elements = b.contents(buffer);
    b.access(elements, index)
}

/// Returns the old count.
fn step_counter(b: &mut Builder, op: AtomicOp, buffer: Value) -> Value {
    let counter = b.counter(buffer);
    let one = b.uint(1);
    atomic::update(b, op, counter, one, None)
}

/// Returns the new count.
fn decrement(b: &mut Builder, buffer: Value) -> Value {
    let old = step_counter(b, AtomicOp::Subtract, buffer);
    b.with_bits(BinaryOp::Sub, old, 1)
}

/// A structured buffer has a count and a stride, and a byte-address buffer just its size.
fn dimensions(l: &mut Lowerer, call: &Call) -> Value {
    let buffer = call.values[0];
    let Some(object) = l.b.cx.types.as_object(l.b.ty(buffer)) else { return Value::NONE };
    let elements = l.b.cx.types.array(object.element, 0);
    let rule = Rule::storage(l.b.cx.options.layout);
    let stride = l.b.cx.types.layout(elements, rule, object.row_major).stride;
    let count = l.b.array_length(buffer);
    let stride = l.b.uint(stride);
    let first = if call.places.len() == 1 { l.b.mul(count, stride) } else { count };
    call.write(l, 0, first);
    call.write(l, 1, stride);
    Value::NONE
}
