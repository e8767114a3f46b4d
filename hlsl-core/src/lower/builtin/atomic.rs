//! The `Interlocked` functions and methods. As in Direct3D, they order no other access.

use spirv::{Capability, StorageClass};

use super::{Call, Lowerer, Place, buffer, math, raw, typed_buffer};
use crate::builtins::operation::Atomic;
use crate::ir::{self, AtomicOp, Builder, Hint, Need, Op, Scope, Value};
use crate::target::Rewrite;
use crate::types::eval::BinaryOp;
use crate::types::{Scalar, TypeId};

pub(super) fn lower(l: &mut Lowerer, op: Atomic, call: &Call) -> Value {
    let is_method = !call.values[0].is_none();
    let operands = &call.values[1 + is_method as usize..];
    let (value, expected) = match op {
        Atomic::CompareExchange => (operands[1], Some(operands[0])),
        _ => (operands[0], None),
    };
    let b = &mut l.b;
    let old = if is_method {
        on_raw_buffer(b, op, call.values[0], call.values[1], value, expected)
    } else {
        match destination(b, op, &call.places[0].0, b.ty(value)) {
            Ok(pointer) => update(b, instruction(op, b.ty(value)), pointer, value, expected),
            Err(message) => b.fail(b.ty(value), message),
        }
    };
    call.write(l, !is_method as usize, old);
    Value::NONE
}

fn destination(b: &mut Builder, op: Atomic, place: &Place, ty: TypeId) -> Result<Value, String> {
    if ty.element().is_float() && op == Atomic::CompareExchange {
        return Err("Vulkan compares and exchanges only integers: keep the bits in a `uint`, \
                    or use an `RWByteAddressBuffer`"
            .to_owned());
    }
    match *place {
        Place::Pointer(pointer) => Ok(pointer),
        Place::Texel { image, position, .. } if typed_buffer::is_in_storage(b, image) => {
            Ok(buffer::element(b, image, position))
        }
        Place::Texel { image, position, level } => {
            let sample = level.unwrap_or_else(|| b.uint(0));
            Ok(b.texel(ty, image, position, sample))
        }
        Place::Part(ref base, _) if matches!(**base, Place::Texel { .. }) => {
            Err("an atomic needs a texture or typed buffer whose element is a scalar".to_owned())
        }
        _ => {
            Err("an atomic needs a whole scalar in `groupshared` memory or in a writable resource"
                .to_owned())
        }
    }
}

fn instruction(op: Atomic, ty: TypeId) -> AtomicOp {
    match (op, ty.element().is_signed()) {
        (Atomic::Add, _) => AtomicOp::Add,
        (Atomic::And, _) => AtomicOp::And,
        (Atomic::Or, _) => AtomicOp::Or,
        (Atomic::Xor, _) => AtomicOp::Xor,
        (Atomic::Min, true) => AtomicOp::SignedMin,
        (Atomic::Min, false) => AtomicOp::UnsignedMin,
        (Atomic::Max, true) => AtomicOp::SignedMax,
        (Atomic::Max, false) => AtomicOp::UnsignedMax,
        (Atomic::Exchange, _) => AtomicOp::Exchange,
        (Atomic::CompareExchange, _) => AtomicOp::CompareExchange,
    }
}

/// One atomic instruction. Returns the old value.
pub(super) fn update(
    b: &mut Builder,
    op: AtomicOp,
    pointer: Value,
    value: Value,
    expected: Option<Value>,
) -> Value {
    let ty = b.ty(value);
    if ty.element().bits() == 64 && ty.element().is_integer() {
        b.need(Need::Capability(Capability::Int64Atomics));
    }
    let global = b.module.global_of(pointer);
    let is_shared = global.is_some_and(|id| b.module[id].class == StorageClass::Workgroup);
    let op =
        Op::Atomic(ir::Atomic { op, scope: if is_shared { Scope::Group } else { Scope::Device } });
    match expected {
        Some(expected) => b.effect(op, ty, &[pointer, value, expected]),
        None => b.effect(op, ty, &[pointer, value]),
    }
}

fn on_raw_buffer(
    b: &mut Builder,
    op: Atomic,
    buffer: Value,
    address: Value,
    value: Value,
    expected: Option<Value>,
) -> Value {
    let ty = b.ty(value);
    let word_type = TypeId::scalar(Scalar::integer(ty.element().bits(), false));
    let pointer = if word_type == TypeId::UINT {
        raw::word_at(b, buffer, address)
    } else {
        let words = b.long_words(buffer);
        let index = b.with_bits(BinaryOp::Shr, address, 3);
        b.access(words, index)
    };
    let op = instruction(op, ty);
    let old = if b.cx.target.rewrites(Rewrite::SignedAtomicsByExchange)
        && matches!(op, AtomicOp::SignedMin | AtomicOp::SignedMax)
    {
        signed_extreme(b, op, pointer, value)
    } else {
        let expected = expected.map(|expected| b.bitcast(expected, word_type));
        let word = b.bitcast(value, word_type);
        update(b, op, pointer, word, expected)
    };
    b.bitcast(old, ty)
}

/// A signed `min` or `max` of unsigned memory.
fn signed_extreme(b: &mut Builder, op: AtomicOp, pointer: Value, value: Value) -> Value {
    let seen = b.variable(TypeId::UINT);
    let zero = b.uint(0);
    b.store(seen, zero);
    let attempts = b.open(Op::Loop, Hint::None, &[]);
    let expected = b.load(seen);
    let signed = b.convert(expected, Scalar::I32);
    let pick = if op == AtomicOp::SignedMin { math::min } else { math::max };
    let wanted = pick(b, signed, value);
    let wanted = b.convert(wanted, Scalar::U32);
    let old = update(b, AtomicOp::CompareExchange, pointer, wanted, Some(expected));
    b.store(seen, old);
    let changed = b.binary(BinaryOp::Ne, old, expected);
    b.exit_unless(changed, attempts);
    b.end();
    b.load(seen)
}
