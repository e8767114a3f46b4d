//! Calls of built-in functions and methods. `builtins` says what they take.

use super::cost::Cost;
use super::literal::is_literal;
use super::place::Use;
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::builtins::operation::{Bits, Buffer, Math, Operation};
use crate::builtins::{self, Builtin, Call, Direction, Family, Mismatch, TemplateArgument};
use crate::hir::{Expr, ExprId, ExprKind};
use crate::sema::lookup::Found;
use crate::sema::scope::Entity;
use crate::sema::template::Argument;
use crate::sema::{Sema, report};
use crate::types::{Object, ObjectKind, Scalar, TypeId, eval};

/// The operation, result and parameters of a call with at most three arguments.
pub type Resolved = (Builtin, TypeId, [(TypeId, Direction); 3]);

impl Sema<'_, '_> {
    pub fn method_named(&mut self, ty: TypeId, kind: ObjectKind, name: Name) -> Entity {
        if let Some(known) = self.spellings.methods.get(ty.0, name.0) {
            return known;
        }
        let entity =
            builtins::method(kind, self.text(name)).map_or(Entity::None, Entity::Intrinsic);
        self.spellings.methods.insert(ty.0, name.0, entity)
    }

    /// Fills `Sema::signature` for the operands from `mark` on.
    fn resolve_intrinsic(
        &mut self,
        family: Family,
        template_arguments: &[TemplateArgument],
        mark: usize,
    ) -> Result<(Builtin, TypeId), Mismatch> {
        self.argument_types.clear();
        let count = self.operands.len - mark;
        let mut is_usual = template_arguments.is_empty() && count <= 3;
        // Ten bits for each argument, which hold any numeric type.
        let mut key = 1;
        let mut index = mark;
        while index < self.operands.len {
            let value = self.operands[index];
            let mut ty = self.type_of(value);
            if !ty.is_numeric() {
                ty = self.intrinsic_view(ty);
                if self.is_yielding_enum(ty) && self.meets(family, mark, TypeId::is_numeric) {
                    ty = TypeId::scalar(Scalar::LiteralInt);
                }
            } else if is_literal(ty) && !ty.element().is_float() {
                // A number that fits no `int` must not pass for one, unless it meets a type.
                let is_int = |&other: &ExprId| {
                    let ty = self.type_of(other);
                    ty.is_numeric() && matches!(ty.element(), Scalar::I32 | Scalar::I64)
                };
                match self.default_scalar(value) {
                    Scalar::I32 if family.takes_words() && self.literal_range(value).0 >= 0 => {
                        ty = ty.with_element(Scalar::U32)
                    }
                    Scalar::I32 => {}
                    _ if self.meets(family, mark, |ty| ty.is_numeric() && !is_literal(ty)) => {}
                    Scalar::U32
                        if !family.takes_words() && self.operands.tail(mark).iter().any(is_int) => {
                    }
                    scalar => ty = ty.with_element(scalar),
                }
            }
            self.argument_types.push(ty);
            is_usual = is_usual && ty.is_numeric();
            key = key << 10 | ty.0;
            index += 1;
        }
        if is_usual
            && let Some((builtin, result, params)) = self.spellings.calls.get(family.number(), key)
        {
            self.signature.params.clear();
            index = 0;
            while index < count {
                self.signature.params.push(params[index]);
                index += 1;
            }
            return Ok((builtin, result));
        }
        let call = Call { family, template_arguments, arguments: &self.argument_types };
        let (builtin, result) = builtins::resolve(self.cx, &call, &mut self.signature)?;
        if is_usual {
            let params = match self.signature.params[..] {
                [a] => [a; 3],
                [a, b] => [a, b, b],
                [a, b, c] => [a, b, c],
                _ => return Ok((builtin, result)),
            };
            self.spellings.calls.insert(family.number(), key, (builtin, result, params));
        }
        Ok((builtin, result))
    }

    /// Whether the arguments are converted to one type, and one of them has a type that passes `test`.
    fn meets(&self, family: Family, mark: usize, test: fn(TypeId) -> bool) -> bool {
        family.first_operand().is_some_and(|first| {
            (mark + first..self.operands.len).any(|at| test(self.type_of(self.operands[at])))
        })
    }

    fn intrinsic_view(&mut self, ty: TypeId) -> TypeId {
        if ty.0 == self.heap_types[1].0 {
            return self.cx.types.object(Object::new(ObjectKind::Sampler, TypeId::VOID));
        }
        self.held_type(ty).unwrap_or(ty)
    }

    /// As for an overload; `None` if the intrinsic does not take these arguments.
    pub fn intrinsic_cost(&mut self, family: Family, mark: usize) -> Option<Cost> {
        self.resolve_intrinsic(family, &[], mark).ok()?;
        (0..self.signature.params.len()).try_fold(Cost::FREE, |total, index| {
            let (to, direction) = self.signature.params[index];
            let from = self.type_of(self.operands[mark + index]);
            Some(total.and(self.argument_cost(from, to, direction)?))
        })
    }

    fn intrinsic_template_arguments(&mut self, found: &Found) -> Option<Vec<TemplateArgument>> {
        let arguments = self.loose_arguments(found.arguments?)?;
        let is_pointer_cast = self.text(found.name).ends_with("pointer_cast");
        for argument in &arguments {
            if let Argument::Type(ty) = argument
                && !is_pointer_cast
                && !self.require_value_type(ty.id, found.loc)
            {
                return None;
            }
        }
        Some(self.for_builtins(&arguments))
    }

    pub fn call_intrinsic(&mut self, family: Family, found: &Found, mark: usize) -> ExprId {
        let resolved = match found.arguments {
            None => self.resolve_intrinsic(family, &[], mark),
            Some(_) => match self.intrinsic_template_arguments(found) {
                Some(arguments) => self.resolve_intrinsic(family, &arguments, mark),
                None => return self.drop_arguments(mark),
            },
        };
        let (builtin, result) = match resolved {
            Ok(resolved) => resolved,
            Err(Mismatch { message, argument, help }) => {
                let argument = argument.and_then(|index| self.operands.tail(mark).get(index));
                let loc = argument.map_or(found.loc, |&argument| self.get(argument).loc);
                self.error(loc, message).help = help;
                return self.drop_arguments(mark);
            }
        };
        let operation = builtin.operation();
        self.program.has_raw_accesses |= matches!(
            operation,
            Operation::Buffer(Buffer::RawLoad | Buffer::RawStore) | Operation::Vulkan(_)
        );
        if matches!(operation, Operation::Math(Math::Select))
            && let Some(choice) = self.select_literals(result, mark, found.loc)
        {
            self.operands.truncate(mark);
            return choice;
        }
        if let Some((scalar, bits)) = self.fold_literals(builtin, result, mark) {
            self.operands.truncate(mark);
            return self.push(ExprKind::Constant(bits), TypeId::scalar(scalar), found.loc);
        }
        if matches!(builtin.operation(), Operation::Bits(Bits::Reinterpret)) {
            self.check_bit_cast(builtin, self.operands[mark]);
        }
        let mut index = 0;
        let mut failed = false;
        let mut effects = None;
        while mark + index < self.operands.len {
            let value = self.operands[mark + index];
            let (ty, direction) = self.signature.params[index];
            let value = match direction {
                Direction::In if ty.is_numeric() => {
                    let value = self.operand(value);
                    self.convert_or_warn(value, ty, report::OPERAND_TRUNCATION)
                }
                Direction::In if !self.is_query(ty) => {
                    self.pass(value, ty, direction, report::OPERAND_TRUNCATION)
                }
                _ => {
                    let (first, place) = self.split_place(value);
                    effects = first.map(|first| self.after(effects, first)).or(effects);
                    self.pass_to_intrinsic(place, ty, direction)
                }
            };
            failed |= matches!(value, ExprId::ERROR);
            self.operands[mark + index] = value;
            index += 1;
        }
        if failed {
            return self.drop_arguments(mark);
        }
        let arguments = self.close_operands(mark);
        let call = self.push(ExprKind::Builtin(builtin, arguments), result, found.loc);
        self.after(effects, call)
    }

    /// For `asuint` and its kin, which take only numbers of their result's width as they are.
    fn check_bit_cast(&mut self, builtin: Builtin, value: ExprId) {
        let Expr { ty: given, loc, .. } = self.get(value);
        let wanted = self.signature.params[0].0;
        if given.is_numeric()
            && !is_literal(given)
            && (given.element().is_bool() || given.element().bits() != wanted.element().bits())
        {
            let message = format!(
                "`{}` reads the bits of this `{}` after it has become `{}`",
                builtin.name(),
                self.show(given),
                self.show(wanted)
            );
            self.warn(report::BIT_CAST_CONVERSION, loc, message).help("DXC refuses this; cast it");
        }
    }

    /// A function of literals alone is a literal: `h * sqrt(2.0)` has the type of `h`.
    fn fold_literals(
        &self,
        builtin: Builtin,
        result: TypeId,
        mark: usize,
    ) -> Option<(Scalar, u64)> {
        use Math::{Abs, Clamp, Mad, Max, Min};
        let literal = match result {
            TypeId::FLOAT => Scalar::LiteralFloat,
            TypeId::INT
                if matches!(
                    builtin.operation(),
                    Operation::Math(Abs | Clamp | Mad | Max | Min)
                ) =>
            {
                Scalar::LiteralInt
            }
            _ => return None,
        };
        let mut values = Vec::new();
        while let Some(&operand) = self.operands.tail(mark).get(values.len()) {
            let Expr { kind: ExprKind::Constant(bits), ty, .. } = self.get(operand) else {
                return None;
            };
            if !is_literal(ty) || self.signature.params[values.len()].0 != result {
                return None;
            }
            values.push((literal.machine(), eval::convert(ty.element(), literal, bits)));
        }
        Some((literal, builtins::fold(builtin, &values)?))
    }

    /// `select(c, 0.1, 0.2)` is as much a literal as `c ? 0.1 : 0.2`.
    fn select_literals(&mut self, result: TypeId, mark: usize, loc: Loc) -> Option<ExprId> {
        let [test, then, otherwise] = *self.operands.tail(mark) else { return None };
        let types = [self.type_of(then), self.type_of(otherwise)];
        if !types.iter().all(|&ty| is_literal(ty) && ty.is_scalar()) {
            return None;
        }
        let ty = result.with_element(types[0].element().meet(types[1].element()));
        let test = self.operand(test);
        let test = self.convert(test, result.with_element(Scalar::Bool));
        let kind =
            ExprKind::Select(test, self.change_type(then, ty), self.change_type(otherwise, ty));
        Some(self.push(kind, ty, loc))
    }

    fn pass_to_intrinsic(&mut self, value: ExprId, ty: TypeId, direction: Direction) -> ExprId {
        // A query changes in place, whatever its methods' signatures say and even if it is `const`.
        if let Some(Object { kind: ObjectKind::RayQuery, .. }) = self.cx.types.as_object(ty) {
            _ = self.mark_written(value, Use::Pass);
            return self.convert(value, ty);
        }
        self.pass(value, ty, direction, report::OPERAND_TRUNCATION)
    }
}
