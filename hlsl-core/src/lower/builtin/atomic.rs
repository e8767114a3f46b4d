//! The `Interlocked` functions and methods. As in Direct3D, they order no other access.

use spirv::{Capability, Op, Scope, StorageClass};

use super::{Call, Lowerer, Place, for_wgpu, math, raw, wgpu_lacks};
use crate::builtins::operation::Atomic;
use crate::ir::{self, Builder, Need, Value};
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
    if ty.element().is_float() {
        if op == Atomic::CompareExchange {
            return Err("Vulkan compares and exchanges only integers: keep the bits in a `uint`, \
                        or use an `RWByteAddressBuffer`"
                .to_owned());
        }
        if for_wgpu(b) {
            return Err(wgpu_lacks("atomics on floats"));
        }
    }
    match *place {
        Place::Pointer(pointer) => Ok(pointer),
        Place::Texel { .. } if for_wgpu(b) => Err(wgpu_lacks("atomics on textures")),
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

fn instruction(op: Atomic, ty: TypeId) -> Op {
    match (op, ty.element().is_signed()) {
        (Atomic::Add, _) => Op::AtomicIAdd,
        (Atomic::And, _) => Op::AtomicAnd,
        (Atomic::Or, _) => Op::AtomicOr,
        (Atomic::Xor, _) => Op::AtomicXor,
        (Atomic::Min, true) => Op::AtomicSMin,
        (Atomic::Min, false) => Op::AtomicUMin,
        (Atomic::Max, true) => Op::AtomicSMax,
        (Atomic::Max, false) => Op::AtomicUMax,
        (Atomic::Exchange, _) => Op::AtomicExchange,
        (Atomic::CompareExchange, _) => Op::AtomicCompareExchange,
    }
}

/// One atomic instruction. Returns the old value.
pub(super) fn update(
    b: &mut Builder,
    op: Op,
    pointer: Value,
    value: Value,
    expected: Option<Value>,
) -> Value {
    let ty = b.ty(value);
    if ty.element().bits() == 64 && ty.element().is_integer() {
        b.need(Need::Capability(Capability::Int64Atomics));
    }
    let root = b.module.inst(b.module.root(pointer));
    let is_shared = root.op == ir::Op::Global
        && b.module.globals[root.imm as usize].class == StorageClass::Workgroup;
    let scope = b.uint(if is_shared { Scope::Workgroup } else { Scope::Device } as u32);
    let relaxed = b.uint(0);
    match expected {
        Some(expected) => b.effect(op, ty, &[pointer, scope, relaxed, relaxed, value, expected]),
        None => b.effect(op, ty, &[pointer, scope, relaxed, value]),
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
    } else if for_wgpu(b) {
        return b.fail(ty, wgpu_lacks("64-bit atomics on a byte-address buffer"));
    } else {
        let (words, index) = (b.long_words(buffer), b.with_bits(BinaryOp::Shr, address, 3));
        b.access(words, index)
    };
    let op = instruction(op, ty);
    let old = if for_wgpu(b) && matches!(op, Op::AtomicSMin | Op::AtomicSMax) {
        signed_extreme(b, op, pointer, value)
    } else {
        let expected = expected.map(|expected| b.bitcast(expected, word_type));
        let word = b.bitcast(value, word_type);
        update(b, op, pointer, word, expected)
    };
    b.bitcast(old, ty)
}

/// wgpu takes an atomic's sign from the memory, which here is unsigned.
fn signed_extreme(b: &mut Builder, op: Op, pointer: Value, value: Value) -> Value {
    let (seen, zero) = (b.variable(TypeId::UINT), b.uint(0));
    b.store(seen, zero);
    let attempts = b.open(ir::Op::Loop, 0, &[]);
    let expected = b.load(seen);
    let signed = b.convert(expected, Scalar::I32);
    let pick = if op == Op::AtomicSMin { math::min } else { math::max };
    let wanted = pick(b, signed, value);
    let wanted = b.convert(wanted, Scalar::U32);
    let old = update(b, Op::AtomicCompareExchange, pointer, wanted, Some(expected));
    b.store(seen, old);
    let changed = b.binary(BinaryOp::Ne, old, expected);
    b.exit_unless(changed, attempts);
    b.end();
    b.load(seen)
}
