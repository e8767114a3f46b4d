//! Enums as operands.
//!
//! As in DXC, an enum has no width or sign of its own beside a number, and what is computed from
//! one enum alone is of that enum.

use crate::hir::ExprId;
use crate::sema::{Sema, report};
use crate::types::{Scalar, Type, TypeId};

impl Sema<'_, '_> {
    fn is_enum(&self, ty: TypeId) -> bool {
        matches!(self.cx.types.get(ty), Type::Enum(_))
    }

    fn is_scoped_enum(&self, ty: TypeId) -> bool {
        matches!(self.cx.types.get(ty), Type::Enum(id) if self.cx.types.enumeration(id).scoped)
    }

    /// Whether this is an enum that takes the type of the number it meets. One of 64 bits does not,
    /// since it would lose half of them.
    pub(super) fn is_yielding_enum(&self, ty: TypeId) -> bool {
        self.is_enum(ty) && self.scalar_of(ty).is_some_and(|held| held.bits() < 64)
    }

    /// The scalar that an operand of type `ty` becomes beside `other`, if it is an enum that yields.
    pub(super) fn yielded_type(&self, ty: TypeId, other: TypeId) -> Option<TypeId> {
        (other.is_numeric() && self.is_yielding_enum(ty)).then(|| {
            TypeId::scalar(match other.element() {
                Scalar::Bool | Scalar::LiteralInt => Scalar::I32,
                Scalar::LiteralFloat => Scalar::F32,
                scalar => scalar,
            })
        })
    }

    /// As `as_number`, for an operand that meets one of type `other`.
    pub(super) fn number_beside(&mut self, value: ExprId, other: TypeId) -> ExprId {
        match self.yielded_type(self.type_of(value), other) {
            Some(ty) => self.change_type(value, ty),
            None => self.as_number(value),
        }
    }

    /// Gives what was computed from operands of type `ty` alone that type, if it is a plain enum.
    pub(super) fn keep_enum(&mut self, result: ExprId, ty: TypeId) -> ExprId {
        let is_held = self.scalar_of(ty).map(TypeId::scalar) == Some(self.type_of(result));
        if is_held && self.is_enum(ty) && !self.is_scoped_enum(ty) {
            self.change_type(result, ty)
        } else {
            result
        }
    }

    /// For a value that is about to be used as a number.
    pub(super) fn check_scoped_enum(&mut self, value: ExprId) {
        let ty = self.type_of(value);
        if self.is_scoped_enum(ty) {
            let message =
                format!("`{}` is an `enum class`, and is used as a number", self.show(ty));
            self.warn_of_enum(value, message);
        }
    }

    /// For the operands of an operator, other than a comparison within one type.
    pub(super) fn check_enum_operands(&mut self, left: ExprId, right: ExprId) {
        let a = self.type_of(left);
        let b = self.type_of(right);
        if self.is_scoped_enum(a) {
            self.check_scoped_enum(left);
        } else if self.is_scoped_enum(b) {
            self.check_scoped_enum(right);
        } else if a != b && self.is_enum(a) && self.is_enum(b) {
            let message = format!("`{}` and `{}` are different enums", self.show(a), self.show(b));
            self.warn_of_enum(right, message);
        }
    }

    /// For an implicit conversion.
    pub(super) fn check_number_as_enum(&mut self, value: ExprId, to: TypeId) {
        if self.is_enum(to) && self.type_of(value).is_numeric() {
            self.warn_of_enum(value, format!("a number is used as the enum `{}`", self.show(to)));
        }
    }

    #[cold]
    fn warn_of_enum(&mut self, value: ExprId, message: String) {
        self.warn(report::ENUM_CONVERSION, self.get(value).loc, message)
            .help("DXC refuses this; cast it");
    }
}
