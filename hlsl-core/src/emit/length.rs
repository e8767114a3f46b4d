//! Arrays that specialisation constants size.

use spirv::{Op as Spv, StorageClass};

use super::{Emitter, Id, operators};
use crate::ir::{Global, Length, LengthOp};
use crate::types::TypeId;
use crate::types::eval::BinaryOp;

impl Emitter<'_> {
    pub(super) fn specialized_variable(&mut self, global: &Global) -> Id {
        let element = global.lengths.iter().fold(global.ty, |ty, _| self.cx.types.part(ty, 0));
        let element = self.ty(element);
        let ty =
            global.lengths.iter().rfold(element, |ty, length| self.specialized_array(ty, length));
        let zero = (global.class == StorageClass::Private).then(|| {
            let id = self.fresh();
            self.out.globals.put_result(Spv::ConstantNull as u32, ty, id, &[]);
            id
        });
        let id = self.new_global(global.class, ty, zero);
        self.name(id, self.cx.names.text(global.name));
        global.decorations.iter().for_each(|decoration| self.apply(id, decoration));
        id
    }

    pub(super) fn specialized_array(&mut self, element: Id, length: &Length) -> Id {
        let length = self.length(length);
        self.simple_type(Spv::TypeArray, &[element, length])
    }

    fn length(&mut self, length: &Length) -> Id {
        let first = length.operands.first().map_or(TypeId::UINT, |it| TypeId::scalar(it.scalar));
        let op = match length.op {
            LengthOp::Constant(bits) => return self.scalar_constant(length.scalar, bits),
            LengthOp::SpecConstant(id) => return self.spec_constant(id),
            LengthOp::Unary(op) => operators::unary(op, first),
            LengthOp::Binary(BinaryOp::Rem) if length.scalar.is_signed() => Spv::SRem,
            LengthOp::Binary(op) => operators::binary(op, first, first),
            LengthOp::Select => Spv::Select,
        };
        let mut words = vec![op as u32];
        words.extend(length.operands.iter().map(|operand| self.length(operand)));
        let ty = self.ty(TypeId::scalar(length.scalar));
        let id = self.fresh();
        self.out.globals.put_result(Spv::SpecConstantOp as u32, ty, id, &words);
        id
    }
}
