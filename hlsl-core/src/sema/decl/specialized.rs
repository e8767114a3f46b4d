//! Variables that are arrays with a specialisation constant in a length.
//!
//! Such a length is no part of a type. To the type the dimension is unsized, so nothing folds or
//! copies by its default; the variable has the lengths, and can only be indexed. Every such variable
//! is a global in the HIR, a local too.

use super::variable::Variable;
use crate::base::hash::FastSet;
use crate::base::limits;
use crate::base::source::Loc;
use crate::builtins::operation::{Math, Operation};
use crate::hir::{Attribute, ExprId, ExprKind, Storage};
use crate::sema::Sema;
use crate::sema::scope::Entity;
use crate::sema::ty::Ty;
use crate::syntax::ast::{NodeId, Nodes};
use crate::syntax::names::{self, bit};
use crate::types::eval::{self, BinaryOp};
use crate::types::{Scalar, Type, TypeId};

/// A length as the HIR wants it, and its value under the constants' defaults.
#[derive(Clone, Copy)]
struct Length {
    expr: ExprId,
    default: u64,
}

/// Rewrites one length.
struct Rewrite {
    has_spec_constant: bool,
    /// Constants are written out where they are used, which could double the size at each step.
    nodes_left: usize,
}

impl Sema<'_, '_> {
    /// A variable's type, and the lengths of its dimensions up to the last that is specialised.
    pub fn specialized_type(&mut self, base: Ty, dimensions: Nodes) -> Option<(Ty, Vec<ExprId>)> {
        if !self.declarations.has_spec_constants || dimensions.len == 0 {
            return None;
        }
        let nodes = self.syntax.items(dimensions).to_vec();
        let count = 1 + nodes.iter().rposition(|&node| self.is_specialized(node))?;
        let inner =
            Nodes { start: dimensions.start + count as u32, len: dimensions.len - count as u32 };
        let mut ty = self.with_dimensions(base, inner);
        let loc = self.syntax.node(nodes[0]).loc;
        let lengths: Option<Vec<_>> =
            nodes[..count].iter().map(|&node| self.length(node)).collect();
        let Some(lengths) = lengths.filter(|_| self.require_value_type(ty.id, loc)) else {
            return Some((Ty::ERROR, Vec::new()));
        };
        let is_sized = self.check_storable(ty.id, loc);
        for _ in 0..count {
            ty.id = self.cx.types.array(ty.id, 0);
        }
        Some((if is_sized && self.check_size(ty.id, loc) { ty } else { Ty::ERROR }, lengths))
    }

    /// Whether an expression is made of constants, one of them a specialisation constant.
    pub fn is_specialized(&mut self, node: NodeId) -> bool {
        let (value, _) = self.quietly(|sema| {
            let value = sema.expr(node);
            sema.with_own_type(value)
        });
        let mut rewrite = Rewrite { has_spec_constant: false, nodes_left: limits::NESTING };
        self.rewrite(value, &mut rewrite).is_some() && rewrite.has_spec_constant
    }

    fn length(&mut self, node: NodeId) -> Option<ExprId> {
        let loc = self.syntax.node(node).loc;
        let value = self.expr(node);
        let value = self.as_number(value);
        let value = self.with_own_type(value);
        let ty = self.type_of(value);
        let mut rewrite = Rewrite { has_spec_constant: false, nodes_left: limits::NESTING };
        match self.rewrite(value, &mut rewrite) {
            Some(length) if ty != TypeId::BOOL && (1..1 << 31).contains(&length.default) => {
                return Some(length.expr);
            }
            Some(_) => self.refuse(loc, "this length must be a positive integer by default"),
            None if ty == TypeId::ERROR => {}
            None => self.refuse(loc, "the length of an array must be a constant of 32 bits"),
        }
        None
    }

    /// `None` if SPIR-V cannot compute it when the pipeline is made.
    fn rewrite(&mut self, id: ExprId, state: &mut Rewrite) -> Option<Length> {
        state.nodes_left = state.nodes_left.checked_sub(1)?;
        let expr = self.get(id);
        let scalar = self.scalar_of(expr.ty)?.machine();
        if !matches!(scalar, Scalar::Bool | Scalar::I32 | Scalar::U32) {
            return None;
        }
        if let Some((_, default)) = self.scalar_constant(id) {
            let expr = self.push(ExprKind::Constant(default), TypeId::scalar(scalar), expr.loc);
            return Some(Length { expr, default });
        }
        let (kind, default) = match expr.kind {
            ExprKind::Global(global)
                if self.program.global(global).storage == Storage::SpecConstant =>
            {
                state.has_spec_constant = true;
                (expr.kind, self.scalar_constant(self.program.global(global).init?)?.1)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.rewrite(operand, state)?;
                (ExprKind::Unary(op, operand.expr), eval::unary(op, scalar, operand.default))
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.rewrite(left, state)?, self.rewrite(right, state)?];
                return self.combine(op, operands, expr.loc);
            }
            ExprKind::Convert(operand) => {
                let operand = self.rewrite(operand, state)?;
                let from = self.type_of(operand.expr).element();
                (ExprKind::Convert(operand.expr), eval::convert(from, scalar, operand.default))
            }
            ExprKind::Conditional(test, then, otherwise)
            | ExprKind::Select(test, then, otherwise) => {
                let test = self.rewrite(test, state)?;
                let sides = [self.rewrite(then, state)?, self.rewrite(otherwise, state)?];
                return Some(self.choice(test, sides, expr.loc));
            }
            ExprKind::Builtin(builtin, list) => {
                let op = match builtin.operation() {
                    Operation::Math(Math::Min) => BinaryOp::Lt,
                    Operation::Math(Math::Max) => BinaryOp::Gt,
                    _ => return None,
                };
                let &[left, right] = self.program.expr_list(list) else { return None };
                let compared = [self.rewrite(left, state)?, self.rewrite(right, state)?];
                let sides = [self.rewrite(left, state)?, self.rewrite(right, state)?];
                let test = self.combine(op, compared, expr.loc)?;
                return Some(self.choice(test, sides, expr.loc));
            }
            _ => return self.rewrite(self.initializer_of(id)?, state),
        };
        Some(Length { expr: self.push(kind, TypeId::scalar(scalar), expr.loc), default })
    }

    fn combine(&mut self, op: BinaryOp, [left, right]: [Length; 2], loc: Loc) -> Option<Length> {
        let operands = self.type_of(left.expr);
        let default = eval::binary(op, operands.element(), left.default, right.default)?;
        let ty = if op.is_comparison() { TypeId::BOOL } else { operands };
        Some(Length {
            expr: self.push(ExprKind::Binary(op, left.expr, right.expr), ty, loc),
            default,
        })
    }

    fn choice(&mut self, test: Length, [then, otherwise]: [Length; 2], loc: Loc) -> Length {
        let kind = ExprKind::Select(test.expr, then.expr, otherwise.expr);
        let default = if test.default != 0 { then.default } else { otherwise.default };
        Length { expr: self.push(kind, self.type_of(then.expr), loc), default }
    }

    pub fn specialized_variable(&mut self, variable: Variable, lengths: Vec<ExprId>) {
        let Variable { name, loc, ty, modifiers, .. } = variable;
        let has_handle = self.cx.types.has_handle(ty.id);
        let storage = match () {
            _ if modifiers & bit(names::GROUPSHARED) != 0 => Storage::GroupShared,
            _ if modifiers & bit(names::STATIC) != 0 || self.frame.function.is_some() => {
                Storage::Private
            }
            _ => Storage::Resource,
        };
        let is_list_of_resources = matches!(self.cx.types.get(ty.id), Type::Array(element, _)
            if self.cx.types.as_object(element).is_some_and(|it| it.kind.is_resource()));
        let is_special = |it: &Attribute| {
            use Attribute::*;
            matches!(
                it,
                ConstantId(_)
                    | PushConstant
                    | ShaderRecord
                    | ExtStorageClass(_)
                    | ExtBuiltinInput(_)
                    | ExtBuiltinOutput(_)
            )
            .then_some(())
        };
        let problem = match storage {
            _ if ty.is_error() => return self.declare(name, Entity::Error, loc),
            _ if variable.init.is_some() => "cannot have an initialiser",
            _ if variable.decorations.annotations.find(is_special).is_some() => {
                "cannot have this attribute"
            }
            Storage::Resource if !has_handle => "cannot lie in a constant buffer",
            Storage::Resource if !is_list_of_resources => {
                "can hold resources only directly, and in one dimension"
            }
            Storage::Private | Storage::GroupShared if has_handle => {
                "can hold resources only if the host binds it"
            }
            _ => {
                self.check_global_attributes(&variable, Some(storage));
                let id = self.add_global(variable, storage);
                self.program.globals[id.0 as usize].block =
                    self.open_block_global().filter(|_| has_handle);
                self.program.specialized_lengths.insert(id, lengths);
                return self.declare(name, Entity::Global(id), loc);
            }
        };
        self.error(loc, format!("an array that a specialisation constant sizes {problem}"));
        self.declare(name, Entity::Error, loc);
    }

    /// Runs at the end, and refuses each use of such an array as a whole.
    pub fn check_specialized_uses(&mut self) {
        if self.program.specialized_lengths.is_empty() {
            return;
        }
        let mut whole = FastSet::default();
        for (expr, index) in self.program.exprs.as_slice().iter().zip(0..) {
            let is_part = match expr.kind {
                ExprKind::Global(id) => {
                    self.program.specialized_lengths.contains_key(&id)
                        && !self.cx.types.has_handle(expr.ty)
                }
                ExprKind::Index(base, _) => whole.remove(&base.0),
                _ => false,
            };
            if is_part && matches!(self.cx.types.get(expr.ty), Type::Array(_, 0)) {
                whole.insert(index);
            }
        }
        if let Some(&first) = whole.iter().min() {
            let message = "an array that a specialisation constant sizes can only be indexed";
            self.error(self.get(ExprId(first)).loc, message);
        }
    }
}
