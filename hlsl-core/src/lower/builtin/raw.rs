//! Values of any type in a byte-address buffer, which is an array of words. They are packed as
//! `sizeof` says. An address is a multiple of 4, or of 2 if the type has only 16-bit scalars.

use super::{atomic, bits, buffer};
use crate::base::limits;
use crate::base::lists::{CollectVec, sort_by_key};
use crate::ir::{AtomicOp, Builder, Value};
use crate::target::Rewrite;
use crate::types::eval::BinaryOp::*;
use crate::types::layout::Rule;
use crate::types::{Scalar, Type, TypeId};

const HALVES: TypeId = TypeId::vector(Scalar::F16, 2);

/// A pointer to the word that holds the byte at `address`.
pub(super) fn word_at(b: &mut Builder, buffer: Value, address: Value) -> Value {
    let index = b.with_bits(Shr, address, 2);
    buffer::element(b, buffer, index)
}

/// Where a value or a part of it lies.
#[derive(Clone, Copy)]
struct Position {
    /// In bytes, from the start of the whole value.
    offset: u32,
    row_major: bool,
}

/// Gives the position of each part of an aggregate, and of each element of a vector or matrix.
fn positions(b: &Builder, ty: TypeId, at: Position) -> Vec<Position> {
    let types = &b.cx.types;
    let after = |bytes: u32| Position { offset: at.offset.wrapping_add(bytes), ..at };
    match types.get(ty) {
        Type::Struct(_) => (types.offsets(ty, Rule::Scalar).into_iter().zip(types.fields(ty)))
            .map(|(offset, field)| Position { row_major: field.row_major, ..after(offset) })
            .collect_vec(),
        Type::Array(_, count) => {
            let stride = types.layout(ty, Rule::Scalar, at.row_major).stride;
            (0..count).map(|index| after(index.wrapping_mul(stride))).collect_vec()
        }
        _ => {
            let by_rows = at.row_major || b.cx.options.legacy_buffer_matrix_order;
            let rows = ty.rows();
            let columns = ty.columns();
            let size = ty.element().bits() / 8;
            let stored =
                |index| if by_rows { index } else { index % columns * rows + index / columns };
            (0..rows * columns).map(|index| after(stored(index) * size)).collect_vec()
        }
    }
}

fn check(b: &Builder, ty: TypeId) -> Result<(), String> {
    fn is_plain(b: &Builder, ty: TypeId) -> bool {
        let ty = b.cx.types.innermost(ty);
        !matches!(b.cx.types.get(ty), Type::Spirv(_))
            && b.cx.types.fields(ty).iter().all(|field| is_plain(b, field.ty))
    }
    if b.cx.types.scalar_count(ty) > limits::ELEMENTS as u64 {
        Err(format!("this value has more elements than the limit of {}", limits::ELEMENTS))
    } else if is_plain(b, ty) {
        Ok(())
    } else {
        Err("a byte-address buffer cannot hold an inline SPIR-V type".to_owned())
    }
}

fn may_be_misaligned(b: &Builder, ty: TypeId) -> bool {
    b.cx.types.layout(ty, Rule::Scalar, false).align == 2
}

/// The words from the one that holds a value's first byte.
#[derive(Clone, Copy)]
struct Words {
    array: Value,
    first: Value,
}

impl Words {
    fn new(b: &mut Builder, buffer: Value, address: Value) -> Self {
        Words { array: b.contents(buffer), first: b.with_bits(Shr, address, 2) }
    }

    fn pointer(self, b: &mut Builder, offset: u32) -> Value {
        let index = b.with_bits(Add, self.first, offset as u64 / 4);
        b.access(self.array, index)
    }

    fn load(self, b: &mut Builder, offset: u32) -> Value {
        let pointer = self.pointer(b, offset);
        b.load(pointer)
    }
}

struct Reader {
    words: Words,
    /// The value's address, if that may lie in the middle of a word.
    misaligned: Option<Value>,
}

pub(super) fn load(
    b: &mut Builder,
    buffer: Value,
    address: Value,
    ty: TypeId,
    row_major: bool,
) -> Value {
    if let Err(message) = check(b, ty) {
        return b.fail(ty, message);
    }
    let misaligned = may_be_misaligned(b, ty).then_some(address);
    let reader = Reader { words: Words::new(b, buffer, address), misaligned };
    reader.value(b, ty, Position { offset: 0, row_major })
}

impl Reader {
    fn value(&self, b: &mut Builder, ty: TypeId, at: Position) -> Value {
        let all = positions(b, ty, at);
        if !ty.is_numeric() {
            return b.map_parts(ty, &mut |b, index| {
                self.value(b, b.cx.types.part(ty, index), all[index as usize])
            });
        }
        let rows = all.chunks(ty.columns() as usize);
        let rows = rows.map(|row| self.vector(b, ty.element(), row)).collect_vec();
        b.construct(ty, &rows)
    }

    fn vector(&self, b: &mut Builder, scalar: Scalar, lanes: &[Position]) -> Value {
        let lane = |at: &Position| match scalar.bits() {
            16 => (self.short(b, scalar, at.offset), 0),
            32 => (self.words.load(b, at.offset), 0),
            _ => {
                let [low, high] = [0, 4].map(|half| self.words.load(b, at.offset + half));
                (bits::join(b, low, high, scalar), 0)
            }
        };
        let lanes = lanes.iter().map(lane).collect_vec();
        let vector = b.gather(&lanes);
        if scalar.is_bool() {
            return b.convert(vector, scalar);
        }
        b.bitcast(vector, b.ty(vector).with_element(scalar))
    }

    fn short(&self, b: &mut Builder, scalar: Scalar, offset: u32) -> Value {
        let (word, shift) = match self.misaligned {
            Some(address) => {
                let address = b.with_bits(Add, address, offset as u64);
                let first = b.with_bits(Shr, address, 2);
                let byte = b.with_bits(And, address, 2);
                (Words { first, ..self.words }.load(b, 0), b.with_bits(Shl, byte, 3))
            }
            None => (self.words.load(b, offset), b.uint(offset % 4 * 8)),
        };
        let low = b.binary(Shr, word, shift);
        if scalar.is_integer() {
            return b.convert(low, scalar);
        }

        let pair = if b.cx.target.rewrites(Rewrite::SameWidthBitcasts) {
            bits::unpack_halves(b, low)
        } else {
            b.bitcast(low, HALVES)
        };
        let first = b.extract(pair, 0);
        b.convert(first, scalar)
    }
}

/// A word, or a 16-bit scalar in the low half of one.
struct Piece {
    offset: u32,
    bits: Value,
    is_short: bool,
}

pub(super) fn store(
    b: &mut Builder,
    buffer: Value,
    address: Value,
    value: Value,
    row_major: bool,
) -> Value {
    if let Err(message) = check(b, b.ty(value)) {
        return b.fail(TypeId::VOID, message);
    }
    let mut pieces = Vec::new();
    take_apart(b, value, Position { offset: 0, row_major }, &mut pieces);
    sort_by_key(&mut pieces, |piece| piece.offset);
    let words = Words::new(b, buffer, address);
    if may_be_misaligned(b, b.ty(value)) {
        let byte = b.with_bits(And, address, 2);
        let is_aligned = b.with_bits(Eq, byte, 0);
        b.begin_if(is_aligned);
        write(b, words, &pieces, 0);
        b.begin_else();
        write(b, words, &pieces, 2);
        b.end();
    } else {
        write(b, words, &pieces, 0);
    }
    Value::NONE
}

fn take_apart(b: &mut Builder, mut value: Value, at: Position, pieces: &mut Vec<Piece>) {
    let ty = b.ty(value);
    let all = positions(b, ty, at);
    if !ty.is_numeric() {
        for (index, at) in (0..).zip(all) {
            let part = b.extract(value, index);
            take_apart(b, part, at, pieces);
        }
        return;
    }
    let scalar = ty.element();
    if scalar.is_bool() {
        value = b.convert(value, Scalar::U32);
    } else if scalar.bits() == 32 {
        value = b.bitcast(value, ty.with_element(Scalar::U32));
    }
    for (index, Position { offset, .. }) in (0..).zip(all) {
        let row = if ty.is_matrix() { b.extract(value, index / ty.columns()) } else { value };
        let element = b.extract(row, index % ty.columns());
        match scalar.bits() {
            16 => pieces.push(Piece { offset, bits: short_bits(b, element), is_short: true }),
            32 => pieces.push(Piece { offset, bits: element, is_short: false }),
            _ => {
                let [low, high] = bits::split(b, element);
                pieces.push(Piece { offset, bits: low, is_short: false });
                pieces.push(Piece { offset: offset + 4, bits: high, is_short: false });
            }
        }
    }
}

fn short_bits(b: &mut Builder, short: Value) -> Value {
    if b.ty(short).element().is_integer() {
        return bits::widen(b, short);
    }
    if b.cx.target.rewrites(Rewrite::SameWidthBitcasts) {
        let single = b.convert(short, Scalar::F32);
        return bits::pack_half(b, single);
    }
    let zero = b.zero(b.ty(short));
    let pair = b.construct(HALVES, &[short, zero]);
    b.bitcast(pair, TypeId::UINT)
}

/// Stores the pieces, `skip` bytes into the first word.
fn write(b: &mut Builder, words: Words, pieces: &[Piece], skip: u32) {
    for in_word in pieces.chunk_by(|x, y| (x.offset + skip) / 4 == (y.offset + skip) / 4) {
        let shift = |piece: &Piece| (piece.offset + skip) as u64 % 4 * 8;
        let word = in_word.iter().fold(b.uint(0), |word, piece| {
            let placed = b.with_bits(Shl, piece.bits, shift(piece));
            b.binary(Or, word, placed)
        });
        let pointer = words.pointer(b, in_word[0].offset + skip);
        match in_word {
            // Another invocation may be writing the word's other half.
            [only] if only.is_short => {
                let kept = b.uint(!(0xFFFF << shift(only)));
                atomic::update(b, AtomicOp::And, pointer, kept, None);
                atomic::update(b, AtomicOp::Or, pointer, word, None);
            }
            _ => b.store(pointer, word),
        }
    }
}
