//! Assignment, and which expressions can be written to.

use super::operator::binary_op;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{Attribute, ExprId, ExprKind, LocalId, Storage};
use crate::sema::flow::FirstUse;
use crate::sema::{Sema, report};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::types::eval::BinaryOp;
use crate::types::{Object, ObjectKind, Scalar, TypeId};

/// How a place is used.
#[derive(Clone, Copy)]
pub enum Use {
    Write,
    /// It is read, then written.
    Update,
    /// It is passed to a function that may write it.
    Pass,
}

impl Sema<'_, '_> {
    pub fn assignment(
        &mut self,
        token: TokenKind,
        place: NodeId,
        value: NodeId,
        loc: Loc,
    ) -> ExprId {
        let place = self.expr(place);
        let ty = self.type_of(place);
        let is_plain = matches!(token, TokenKind::Equal);
        let value = match self.syntax.node(value).kind {
            NodeKind::Braces(_) | NodeKind::Binary(TokenKind::Comma, ..) if is_plain => {
                self.initializer(value, ty)
            }
            _ => self.expr(value),
        };
        if !ty.is_numeric() {
            if matches!(ty, TypeId::ERROR) || matches!(self.type_of(value), TypeId::ERROR) {
                return ExprId::ERROR;
            }
            if let Some(call) = self.overloaded_operator(token.spelling(), &[place, value], loc) {
                return call;
            }
        }
        if !is_plain {
            return self.update(binary_op(token), place, value, false, loc);
        }
        let (first, place) = self.split_place(place);
        if !self.require_writable(place, Use::Write) {
            return ExprId::ERROR;
        }
        let value = self.convert(value, ty);
        let assignment = self.push(ExprKind::Assign { place, value }, ty, loc);
        self.after(first, assignment)
    }

    /// `++` and `--`.
    pub fn step_by_one(
        &mut self,
        token: TokenKind,
        operand: NodeId,
        postfix: bool,
        loc: Loc,
    ) -> ExprId {
        let place = self.expr(operand);
        let one = self.push(ExprKind::Constant(1), TypeId::scalar(Scalar::LiteralInt), loc);
        if !self.type_of(place).is_numeric() {
            let operands = [place, one];
            if let Some(call) =
                self.overloaded_operator(token.spelling(), &operands[..1 + postfix as usize], loc)
            {
                return call;
            }
        }
        let op = if matches!(token, TokenKind::PlusPlus) { BinaryOp::Add } else { BinaryOp::Sub };
        self.update(op, place, one, postfix, loc)
    }

    fn update(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
        postfix: bool,
        loc: Loc,
    ) -> ExprId {
        let ty = self.type_of(place);
        if !ty.is_numeric() && ty != self.type_of(value) {
            self.check_scoped_enum(place);
        }
        let value = match self.type_of(value).is_numeric() {
            true if ty.is_numeric() && ty.element().is_bool() => {
                self.as_truth(value).unwrap_or(value)
            }
            true => value,
            false => {
                self.check_scoped_enum(value);
                self.number_beside(value, ty)
            }
        };
        let held = if ty.is_numeric() { ty } else { self.scalar_of(ty).map_or(ty, TypeId::scalar) };
        let Some(scalar) = self.operation_scalar(op, held, self.type_of(value), loc) else {
            return ExprId::ERROR;
        };
        let (first, place) = self.split_place(place);
        if !self.require_writable(place, Use::Update) {
            return ExprId::ERROR;
        }
        let value =
            self.convert_or_warn(value, held.with_element(scalar), report::OPERAND_TRUNCATION);
        let update = self.push(ExprKind::Update { op, place, value, postfix }, ty, loc);
        self.after(first, update)
    }

    /// In `(a = b) = c`, `++(++a)` and `(f(), a).x`, what is done first and then the place that it
    /// leaves.
    pub fn split_place(&mut self, id: ExprId) -> (Option<ExprId>, ExprId) {
        self.split_effects(id, true)
    }

    /// As `split_place`, for the object of a method. As in DXC, an assignment yields a copy there.
    pub fn split_object(&mut self, id: ExprId) -> (Option<ExprId>, ExprId) {
        self.split_effects(id, false)
    }

    fn split_effects(&mut self, id: ExprId, past_assignments: bool) -> (Option<ExprId>, ExprId) {
        let expr = self.get(id);
        let mut kind = expr.kind;
        match &mut kind {
            ExprKind::Assign { place, .. } | ExprKind::Update { place, postfix: false, .. }
                if past_assignments && self.is_pure(*place) =>
            {
                (Some(id), *place)
            }
            ExprKind::Comma(first, last) => {
                let (second, place) = self.split_effects(*last, past_assignments);
                (Some(second.map_or(*first, |second| self.after(Some(*first), second))), place)
            }
            ExprKind::Field(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::Swizzle { base, .. }
            | ExprKind::Bits { word: base, .. } => {
                let (Some(first), place) = self.split_effects(*base, past_assignments) else {
                    return (None, id);
                };
                *base = place;
                (Some(first), self.push(kind, expr.ty, expr.loc))
            }
            _ => (None, id),
        }
    }

    #[inline(always)]
    pub fn after(&mut self, first: Option<ExprId>, value: ExprId) -> ExprId {
        let Some(first) = first else { return value };
        if matches!(value, ExprId::ERROR) {
            return value;
        }
        let expr = self.get(value);
        self.push(ExprKind::Comma(first, value), expr.ty, expr.loc)
    }

    /// Whether evaluating an expression twice, or not at all, changes nothing.
    pub fn is_pure(&self, id: ExprId) -> bool {
        use ExprKind::*;
        match self.get(id).kind {
            Constant(_) | Local(_) | Global(_) | This => true,
            Contents(inner)
            | Field(inner, _)
            | Convert(inner)
            | Unary(_, inner)
            | Bits { word: inner, .. }
            | Swizzle { base: inner, .. } => self.is_pure(inner),
            Index(a, b) | Binary(_, a, b) => self.is_pure(a) && self.is_pure(b),
            _ => false,
        }
    }

    /// Notes that `id` is not where a local's value is first read.
    pub fn note_write(&mut self, local: LocalId, id: ExprId) {
        let first_use = &mut self.declarations.locals[local.0 as usize].first_use;
        if matches!(*first_use, FirstUse::Read(first, _) if first.0 == id.0) {
            *first_use = FirstUse::Harmless;
        }
    }

    pub fn mark_unread(&mut self, id: ExprId) {
        if let ExprKind::Local(local) = self.get(id).kind {
            self.note_write(local, id);
        }
    }

    /// Whether an expression can be written to. If not, that has been reported.
    pub fn require_writable(&mut self, place: ExprId, how: Use) -> bool {
        let Err(problem) = self.mark_written(place, how) else { return true };
        if self.type_of(place) != TypeId::ERROR {
            let action =
                if matches!(how, Use::Pass) { "pass this as `out`" } else { "assign to this" };
            self.error(self.get(place).loc, format!("cannot {action}: {problem}"));
        }
        false
    }

    /// Marks the local that a place lies in as written, or says why the place cannot be.
    pub fn mark_written(&mut self, id: ExprId, how: Use) -> Result<(), &'static str> {
        let Some((local, id)) = self.written_local(id, how)? else { return Ok(()) };
        if !matches!(how, Use::Update) {
            self.note_write(local, id);
            self.declarations.locals[local.0 as usize].is_assigned = true;
        }
        self.program.locals[local.0 as usize].mutated = true;
        let is_const = self.declarations.locals[local.0 as usize].is_const;
        if is_const { Err("it is `const`") } else { Ok(()) }
    }

    /// Whether an `out` parameter could take this.
    pub fn is_writable(&self, id: ExprId) -> bool {
        self.written_local(id, Use::Pass).is_ok_and(|found| {
            found.is_none_or(|(local, _)| !self.declarations.locals[local.0 as usize].is_const)
        })
    }

    /// The local that a place lies in, and its mention. `None` for another place that can be written.
    fn written_local(
        &self,
        mut id: ExprId,
        how: Use,
    ) -> Result<Option<(LocalId, ExprId)>, &'static str> {
        loop {
            let expr = self.get(id);
            id = match expr.kind {
                ExprKind::Local(local) => return Ok(Some((local, id))),
                ExprKind::Global(global) => return self.global_access(global, how).map(|()| None),
                ExprKind::This => {
                    return match self.frame.function {
                        Some(method) if self.declarations.functions[method.0 as usize].is_const => {
                            Err("this method is `const`")
                        }
                        _ => Ok(None),
                    };
                }
                ExprKind::Field(base, _) | ExprKind::Bits { word: base, .. } => base,
                ExprKind::Swizzle { base, elements, count } => {
                    let used = &elements[..count as usize];
                    if count > 1
                        && (1..used.len()).any(|index| used[..index].contains(&used[index]))
                    {
                        return Err("its swizzle names an element twice");
                    }
                    base
                }
                ExprKind::Index(base, _)
                | ExprKind::Contents(base)
                | ExprKind::Sample { image: base, .. } => {
                    match self.cx.types.as_object(self.type_of(base)) {
                        None
                        | Some(Object {
                            kind: ObjectKind::InputPatch | ObjectKind::OutputPatch,
                            ..
                        }) => base,
                        Some(object) => return object_access(object.kind).map(|()| None),
                    }
                }
                ExprKind::Convert(base) if self.cast_keeps_place(self.type_of(base), expr.ty) => {
                    base
                }
                ExprKind::Constant(_) | ExprKind::String(_) => return Err("it is a constant"),
                _ => return Err("it is a computed value, not a variable"),
            };
        }
    }

    /// A cast of all the elements can be written through, and so can one to a matrix's corner.
    fn cast_keeps_place(&self, from: TypeId, to: TypeId) -> bool {
        let have = self.cx.types.scalar_count(from);
        let kept = self.cx.types.scalar_count(to);
        kept == have || kept < have && from.is_matrix() && to.is_matrix()
    }

    fn global_access(&self, id: crate::hir::GlobalId, how: Use) -> Result<(), &'static str> {
        let global = self.program.global(id);
        let is_input = |attribute: &Attribute| {
            matches!(attribute, Attribute::ExtBuiltinInput(_)).then_some(())
        };
        match global.storage {
            Storage::Resource if matches!(how, Use::Pass) => Ok(()),
            Storage::Resource => {
                Err("the host binds it; only a `static` or local resource can change")
            }
            Storage::SpecConstant => Err("it is a specialisation constant"),
            Storage::Spirv if global.annotations.find(is_input).is_some() => Err("it is an input"),
            _ if global.is_const => Err("it is `const`"),
            _ => Ok(()),
        }
    }
}

fn object_access(kind: ObjectKind) -> Result<(), &'static str> {
    use crate::types::BufferKind::{Constant, Texture};
    match kind {
        ObjectKind::BufferPointer => Ok(()),
        ObjectKind::Image(shape) if shape.access.writable() => Ok(()),
        ObjectKind::Buffer(Constant | Texture, _) => {
            Err("it lies in a constant buffer, as every global does that is not `static`")
        }
        ObjectKind::Buffer(_, access) if access.writable() => Ok(()),
        _ => Err("its resource is read-only; the `RW` types can be written"),
    }
}
