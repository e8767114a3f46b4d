//! A uniform's initialiser as bytes in its buffer.

use crate::model::{Interface, Member, Scalar, Type};

/// `scalars` are in the order of an initialiser list.
pub fn bytes(interface: &Interface, member: &Member, scalars: &[u64]) -> Option<Vec<u8>> {
    let mut writer = Writer { interface, scalars, bytes: vec![0; member.size as usize] };
    writer.value(&member.ty, 0)?;
    Some(writer.bytes)
}

struct Writer<'a> {
    interface: &'a Interface,
    scalars: &'a [u64],
    bytes: Vec<u8>,
}

impl Writer<'_> {
    fn next(&mut self) -> Option<u64> {
        self.scalars.split_off_first().copied()
    }

    fn put(&mut self, scalar: Scalar, offset: u32, bits: u64) -> Option<()> {
        let size = scalar.size() as usize;
        let target = self.bytes.get_mut(offset as usize..offset as usize + size)?;
        target.copy_from_slice(&bits.to_le_bytes()[..size]);
        Some(())
    }

    fn scalar(&mut self, scalar: Scalar, offset: u32) -> Option<()> {
        let bits = self.next()?;
        self.put(scalar, offset, bits)
    }

    fn value(&mut self, ty: &Type, offset: u32) -> Option<()> {
        match *ty {
            Type::Scalar(scalar) => self.scalar(scalar, offset),
            Type::Enum(index) => self.scalar(self.interface.enums[index].scalar, offset),
            Type::Pointer(_) => self.scalar(Scalar::U64, offset),
            Type::Vector(scalar, count) => {
                (0..count).try_for_each(|lane| self.scalar(scalar, offset + lane * scalar.size()))
            }
            Type::Matrix { scalar, rows, columns, row_major, stride } => {
                let (row_step, column_step) =
                    if row_major { (stride, scalar.size()) } else { (scalar.size(), stride) };
                let place = |index| index / columns * row_step + index % columns * column_step;
                (0..rows * columns).try_for_each(|index| self.scalar(scalar, offset + place(index)))
            }
            Type::Array { ref element, count, stride } => {
                (0..count?).try_for_each(|index| self.value(element, offset + index * stride))
            }
            Type::Struct(index) => {
                let mut members = self.interface.structs[index].members.iter();
                members.try_for_each(|member| self.member(member, offset + member.offset))
            }
        }
    }

    fn member(&mut self, member: &Member, offset: u32) -> Option<()> {
        let (Type::Scalar(scalar), false) = (&member.ty, member.bit_fields.is_empty()) else {
            return self.value(&member.ty, offset);
        };
        let mut word = 0;
        for bits in &member.bit_fields {
            word |= (self.next()? & u64::MAX >> (64 - bits.width)) << bits.offset;
        }
        self.put(*scalar, offset, word)
    }
}
