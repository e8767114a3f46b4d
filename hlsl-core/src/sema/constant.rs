//! Constant expressions, evaluated over the HIR when something needs their value.

use std::rc::Rc;

use super::Sema;
use crate::base::hash::FastMap;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::builtins::{self, Builtin};
use crate::hir::{ExprId, ExprKind, GlobalId, List};
use crate::syntax::ast::NodeId;
use crate::types::eval::{self, BinaryOp};
use crate::types::{Scalar, Type, TypeId};

pub type Element = (Scalar, u64);

/// The flattened elements of a constant: a run of a list that its parts share.
#[derive(Clone)]
pub struct Value {
    all: Rc<[Element]>,
    start: usize,
    len: usize,
}

impl Value {
    fn new(elements: Vec<Element>) -> Self {
        Value { len: elements.len(), all: elements.into(), start: 0 }
    }

    pub fn elements(&self) -> &[Element] {
        &self.all[self.start..self.start + self.len]
    }

    fn part(self, start: u64, len: u64) -> Option<Value> {
        let start = start as usize;
        let len = len as usize;
        (start + len <= self.len).then(|| Value { start: self.start + start, len, all: self.all })
    }
}

#[derive(Default)]
pub struct Constants {
    /// By the initialiser of a constant variable, and `is_optional`.
    variables: FastMap<(ExprId, bool), Option<Value>>,
    /// The initialisers of loose `const` globals, which glslang takes for constants.
    pub members: FastMap<(GlobalId, u32), ExprId>,
    /// Whether the program is valid without the value. Then `members` are the host's, as in DXC.
    is_optional: bool,
    depth: usize,
}

impl Sema<'_, '_> {
    /// Checks an expression that must be a constant integer, `bool` or enum.
    pub fn integer_constant(&mut self, node: NodeId, what: &str) -> Option<i64> {
        let value = self.expr(node);
        let ty = self.type_of(value);
        let loc = self.syntax.node(node).loc;
        match self.scalar_constant(value) {
            Some((scalar, bits)) if !scalar.is_float() => return Some(eval::to_i64(scalar, bits)),
            _ if ty == TypeId::ERROR || self.depends_on_error(value) => return None,
            None if self.declarations.has_spec_constants && self.is_specialized(node) => self
                .error(loc, format!("{what} cannot be a specialisation constant here"))
                .help("one can size a variable, but not a type, a member or a parameter"),
            None if ty.is_scalar() => self.error(loc, format!("{what} must be a constant")),
            _ => self.error(loc, format!("{what} must be an integer, not `{}`", self.show(ty))),
        };
        None
    }

    /// An argument of an attribute or template that must fit a `uint`.
    pub fn word_constant(&mut self, node: NodeId) -> Option<u32> {
        let value = self.integer_constant(node, "this argument")?;
        let word = u32::try_from(value).ok();
        if word.is_none() {
            self.error(self.syntax.node(node).loc, format!("{value} is out of range here"));
        }
        word
    }

    fn depends_on_error(&self, value: ExprId) -> bool {
        matches!(self.initializer_of(value), Some(ExprId::ERROR))
    }

    pub fn scalar_constant(&mut self, id: ExprId) -> Option<Element> {
        let expr = self.get(id);
        if let ExprKind::Constant(bits) = expr.kind {
            return Some((self.scalar_of(expr.ty)?, bits));
        }
        match self.evaluate(id)?.elements() {
            &[element] if expr.ty.is_numeric() || self.scalar_of(expr.ty).is_some() => {
                Some(element)
            }
            _ => None,
        }
    }

    /// What a constant variable was given.
    pub fn initializer_of(&self, id: ExprId) -> Option<ExprId> {
        match self.get(id).kind {
            ExprKind::Local(local) => self.declarations.locals[local.0 as usize].constant,
            ExprKind::Global(global) => self.declarations.global_constants[global.0 as usize],
            ExprKind::Field(base, index) if !self.constants.is_optional => {
                let ExprKind::Contents(block) = self.get(base).kind else { return None };
                let ExprKind::Global(block) = self.get(block).kind else { return None };
                self.constants.members.get(&(block, index)).copied()
            }
            _ => None,
        }
    }

    /// The value of an expression that need not have one.
    pub fn try_evaluate(&mut self, id: ExprId) -> Option<Value> {
        self.constants.is_optional = true;
        let value = self.evaluate(id);
        self.constants.is_optional = false;
        value
    }

    pub fn evaluate(&mut self, id: ExprId) -> Option<Value> {
        let too_large = self.cx.types.scalar_count(self.type_of(id)) > limits::ELEMENTS as u64;
        if too_large || self.constants.depth > 2 * limits::CHAIN {
            return None;
        }
        self.constants.depth += 1;
        let value = match self.initializer_of(id) {
            Some(initializer) => self.evaluate_once(initializer),
            None => self.evaluate_operation(id),
        };
        self.constants.depth -= 1;
        value
    }

    fn evaluate_once(&mut self, initializer: ExprId) -> Option<Value> {
        let key = (initializer, self.constants.is_optional);
        if let Some(known) = self.constants.variables.get(&key) {
            return known.clone();
        }
        // A variable whose initialiser reads it is no constant.
        self.constants.variables.insert(key, None);
        let value = self.evaluate(initializer);
        self.constants.variables.insert(key, value.clone());
        value
    }

    fn evaluate_operation(&mut self, id: ExprId) -> Option<Value> {
        let expr = self.get(id);
        let count = self.cx.types.scalar_count(expr.ty);
        let elements = match expr.kind {
            ExprKind::Constant(bits) => vec![(self.scalar_of(expr.ty)?, bits)],
            ExprKind::Field(base, index) => {
                return self
                    .evaluate(base)?
                    .part(self.elements_before(self.type_of(base), index, 0)?, count);
            }
            ExprKind::Bits { word, offset, width } => {
                self.evaluate_bits(word, offset, width, expr.ty)?
            }
            ExprKind::Index(base, index) => {
                let (scalar, bits) = self.scalar_constant(index)?;
                let index = u32::try_from(eval::to_i64(scalar, bits)).ok()?;
                return self.evaluate(base)?.part(index as u64 * count, count);
            }
            ExprKind::Swizzle { base, elements, count } => {
                let base = self.evaluate(base)?;
                elements[..count as usize]
                    .iter()
                    .map(|&i| base.elements()[i as usize])
                    .collect_vec()
            }
            ExprKind::Unary(op, operand) => {
                let apply = |&(scalar, bits): &Element| (scalar, eval::unary(op, scalar, bits));
                self.evaluate(operand)?.elements().iter().map(apply).collect_vec()
            }
            ExprKind::Binary(op, left, right) => self.evaluate_binary(op, left, right)?,
            ExprKind::Conditional(condition, then, otherwise)
            | ExprKind::Select(condition, then, otherwise) => {
                return self.evaluate_choice(condition, then, otherwise);
            }
            ExprKind::Comma(left, right) => return self.evaluate(left).and(self.evaluate(right)),
            ExprKind::Convert(operand) => self.evaluate_conversion(operand, expr.ty)?,
            ExprKind::Construct(operands) => {
                let values = self.evaluate_all(operands)?;
                self.elements_as(
                    expr.ty,
                    values.iter().flat_map(Value::elements).copied(),
                    expr.loc,
                )?
            }
            ExprKind::Builtin(builtin, operands) => {
                self.evaluate_builtin(builtin, operands, expr.ty)?
            }
            _ => return None,
        };
        Some(Value::new(elements))
    }

    fn evaluate_all(&mut self, operands: List) -> Option<Vec<Value>> {
        let operands = self.program.expr_list(operands).to_vec();
        operands.into_iter().map(|operand| self.evaluate(operand)).collect()
    }

    fn evaluate_bits(
        &mut self,
        word: ExprId,
        offset: u8,
        width: u8,
        ty: TypeId,
    ) -> Option<Vec<Element>> {
        let ExprKind::Field(base, index) = self.get(word).kind else { return None };
        let value = self
            .evaluate(base)?
            .part(self.elements_before(self.type_of(base), index, offset)?, 1)?;
        let scalar = self.scalar_of(ty)?;
        let unused = 64 - width as u32;
        let high = value.elements()[0].1 << unused;
        let bits = if scalar.is_signed() { (high as i64 >> unused) as u64 } else { high >> unused };
        Some(vec![(scalar, eval::wrap(scalar, bits))])
    }

    fn evaluate_binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    ) -> Option<Vec<Element>> {
        let left = self.evaluate(left)?;
        let right = self.evaluate(right)?;
        let apply = |(&(scalar, x), &(_, y)): (&Element, &Element)| {
            let result = if op.is_comparison() { Scalar::Bool } else { scalar };
            Some((result, eval::binary(op, scalar, x, y)?))
        };
        left.elements().iter().zip(right.elements()).map(apply).collect()
    }

    fn evaluate_choice(&mut self, condition: ExprId, then: ExprId, other: ExprId) -> Option<Value> {
        let condition = self.evaluate(condition)?;
        if let &[(_, holds)] = condition.elements() {
            return self.evaluate(if holds != 0 { then } else { other });
        }
        let sides = [self.evaluate(other)?, self.evaluate(then)?];
        let pick =
            |(index, &(_, holds)): (usize, &Element)| sides[holds as usize].elements()[index];
        Some(Value::new(condition.elements().iter().enumerate().map(pick).collect_vec()))
    }

    fn evaluate_conversion(&mut self, operand: ExprId, to: TypeId) -> Option<Vec<Element>> {
        let from = self.type_of(operand);
        let value = self.evaluate(operand)?;
        let source = |index: usize| match value.len {
            1 => 0,
            _ if from.is_matrix() && to.is_matrix() => {
                let columns = to.columns() as usize;
                index / columns * from.columns() as usize + index % columns
            }
            _ => index,
        };
        let count = self.cx.types.scalar_count(to) as usize;
        let elements = (0..count).map_while(|index| value.elements().get(source(index)).copied());
        self.elements_as(to, elements, self.get(operand).loc)
    }

    fn elements_as(
        &mut self,
        ty: TypeId,
        elements: impl Iterator<Item = Element>,
        loc: Loc,
    ) -> Option<Vec<Element>> {
        if !self.spend(self.cx.types.scalar_count(ty), loc) {
            return None;
        }
        let convert = |(index, (from, bits)): (usize, Element)| {
            let leaf = self.leaf(ty, index as u64);
            let to = self.scalar_of(leaf)?;
            Some((to, eval::convert(from, to, bits)))
        };
        let converted: Vec<_> = elements.enumerate().map(convert).collect::<Option<_>>()?;
        let is_whole = converted.len() as u64 == self.cx.types.scalar_count(ty);
        (is_whole && self.cx.types.get(ty) != Type::Void).then_some(converted)
    }

    fn evaluate_builtin(
        &mut self,
        builtin: Builtin,
        list: List,
        ty: TypeId,
    ) -> Option<Vec<Element>> {
        if !ty.is_numeric() || list.len == 0 {
            return None;
        }
        let operands = self.evaluate_all(list)?;
        let fold = |index: usize| {
            let pick = |operand: &Value| {
                operand.elements().get(if operand.len == 1 { 0 } else { index }).copied()
            };
            let elements = operands.iter().map(pick).collect::<Option<Vec<_>>>()?;
            Some((ty.element(), builtins::fold(builtin, &elements)?))
        };
        (0..ty.components() as usize).map(fold).collect()
    }
}
