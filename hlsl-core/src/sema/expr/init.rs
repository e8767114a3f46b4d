//! Initialiser lists and constructors. Both flatten their operands, whatever the braces.

use super::literal::is_literal;

use crate::base::limits;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, ExprKind};
use crate::sema::{Sema, report};
use crate::syntax::ast::{NodeId, NodeKind, Nodes};
use crate::types::{Scalar, Type, TypeId};

/// The operands of a list, from `mark` in `Sema::operands`.
struct Gathered {
    mark: usize,
    elements: u64,
    failed: bool,
}

impl Sema<'_, '_> {
    /// A value for something of type `ty`. An array without a length takes that of its value.
    pub fn initializer(&mut self, id: NodeId, ty: TypeId) -> ExprId {
        let node = self.syntax.node(id);
        if let NodeKind::Braces(items) = node.kind {
            return self.list(items, ty, node.loc);
        }
        if let NodeKind::Binary(TokenKind::Comma, ..) = node.kind
            && (ty.is_vector() || ty.is_matrix())
        {
            self.warn_of_comma(id, &self.show(ty));
        }
        let value = self.expr(id);
        if !ty.is_numeric()
            && let (Type::Array(element, 0), Type::Array(given, _)) =
                (self.cx.types.get(ty), self.cx.types.get(self.type_of(value)))
            && element == given
        {
            return value;
        }
        self.convert(value, ty)
    }

    /// For `(a, b, c)` where `float3(a, b, c)` was most likely meant.
    #[cold]
    pub fn warn_of_comma(&mut self, comma: NodeId, ty: &str) {
        let loc = self.syntax.node(comma).loc;
        self.warn(report::COMMA_IN_INITIALIZER, loc, "only the last of these values is used")
            .help(format!("to use them all, write `{ty}(…)`"));
    }

    /// `T(arguments)`.
    pub fn construct(&mut self, ty: TypeId, arguments: Nodes, loc: Loc) -> ExprId {
        if arguments.len == 1
            && !matches!(self.syntax.node(self.syntax.item(arguments, 0)).kind, NodeKind::Braces(_))
        {
            let value = self.expr(self.syntax.item(arguments, 0));
            let from = self.type_of(value);
            let types = &self.cx.types;
            let is_list = match ty.is_numeric() {
                true => {
                    from.is_matrix()
                        && from.components() == ty.components()
                        && from.rows() != ty.rows()
                }
                false => {
                    types.as_object(from).is_some()
                        && types.scalar_count(ty) == 1
                        && types.depth(ty) > 0
                        && self.leaf(ty, 0) == from
                }
            };
            if from.is_numeric() && ty.is_numeric() && from.components() == 1 && ty.components() > 1
            {
                let name = self.show(ty);
                self.warn(
                    report::MISSING_INITIALIZERS,
                    loc,
                    format!("one value fills all of this `{name}`"),
                )
                .help(format!(
                    "DXC refuses this, and glslang does not; the cast `({name})` suits both"
                ));
            }
            if !is_list {
                return self.cast_value(value, ty, loc);
            }
            let mark = self.operands.len;
            self.operands.push(value);
            return self.finish_list(mark, ty, loc);
        }
        if arguments.len == 0 && self.is_query(ty) {
            let zero = self.push(ExprKind::Constant(0), TypeId::INT, loc);
            return self.change_type(zero, ty);
        }
        let gathered = self.gather(arguments, ty);
        if gathered.failed || !self.require_value_type(ty, loc) {
            self.operands.truncate(gathered.mark);
            return ExprId::ERROR;
        }
        match self.sized(ty, gathered.elements, loc) {
            Some(ty) if self.cx.types.scalar_count(ty) == gathered.elements => {
                self.finish_list(gathered.mark, ty, loc)
            }
            _ => self.wrong_count(&gathered, ty, loc),
        }
    }

    fn list(&mut self, items: Nodes, ty: TypeId, loc: Loc) -> ExprId {
        let gathered = self.gather(items, ty);
        if gathered.failed || !self.require_value_type(ty, loc) {
            self.operands.truncate(gathered.mark);
            return ExprId::ERROR;
        }
        let Some(ty) = self.sized(ty, gathered.elements, loc) else {
            return self.wrong_count(&gathered, ty, loc);
        };
        let needed = self.cx.types.scalar_count(ty);
        if gathered.elements == needed {
            return self.finish_list(gathered.mark, ty, loc);
        }
        if gathered.elements > needed || self.cx.types.has_handle(ty) || !self.spend(needed, loc) {
            return self.wrong_count(&gathered, ty, loc);
        }
        let values = self.operands.tail(gathered.mark).to_vec();
        self.operands.truncate(gathered.mark);
        if self.pad(items, ty, &mut values.iter(), loc).is_none() {
            return self.wrong_count(&gathered, ty, loc);
        }
        let message = format!(
            "`{}` has {needed} elements, and this list {}; the rest are zero",
            self.show(ty),
            gathered.elements
        );
        self.warn(report::MISSING_INITIALIZERS, loc, message)
            .help("DXC refuses this, and glslang does not");
        self.finish_list(gathered.mark, ty, loc)
    }

    fn gather(&mut self, items: Nodes, ty: TypeId) -> Gathered {
        let mut gathered = Gathered { mark: self.operands.len, elements: 0, failed: false };
        self.gather_into(&mut gathered, items, ty);
        gathered
    }

    fn gather_into(&mut self, gathered: &mut Gathered, items: Nodes, ty: TypeId) {
        let mut index = 0;
        while index < items.len {
            let item = self.syntax.item(items, index);
            index += 1;
            if let NodeKind::Braces(inner) = self.syntax.node(item).kind {
                self.gather_into(gathered, inner, ty);
                continue;
            }
            let mut value = self.expr(item);
            let mut from = self.type_of(value);
            if from.is_numeric() {
                gathered.elements += from.components() as u64;
            } else {
                let wanted = self.leaf(ty, gathered.elements);
                if wanted != from {
                    self.check_scoped_enum(value);
                }
                if self.held_type(wanted).is_none() {
                    value = self.contents(value);
                    from = self.type_of(value);
                }
                if matches!(self.cx.types.get(from), Type::Void | Type::String | Type::Array(_, 0))
                {
                    value = self.fail(
                        self.get(value).loc,
                        format!("a list cannot hold a `{}`", self.show(from)),
                    );
                }
                gathered.failed |= self.type_of(value) == TypeId::ERROR;
                gathered.elements += self.element_count(from);
            }
            self.operands.push(value);
        }
    }

    fn element_count(&self, ty: TypeId) -> u64 {
        if self.heap_types.contains(&ty) { 1 } else { self.cx.types.scalar_count(ty) }
    }

    /// Gives an array without a length the one that so many elements fill.
    #[inline(always)]
    fn sized(&mut self, ty: TypeId, elements: u64, loc: Loc) -> Option<TypeId> {
        if ty.is_numeric() {
            return Some(ty);
        }
        if elements > limits::ELEMENTS as u64 {
            self.stop(loc, "the number of elements in this list", limits::ELEMENTS);
            return None;
        }
        let Type::Array(element, 0) = self.cx.types.get(ty) else { return Some(ty) };
        let each = self.cx.types.scalar_count(element);
        let length =
            elements.checked_div(each).filter(|&length| length > 0 && length * each == elements)?;
        Some(self.cx.types.array(element, length as u32))
    }

    #[cold]
    fn wrong_count(&mut self, gathered: &Gathered, ty: TypeId, loc: Loc) -> ExprId {
        self.operands.truncate(gathered.mark);
        let name = self.show(ty);
        let given = gathered.elements;
        let needed = match self.cx.types.get(ty) {
            Type::Array(element, 0) => {
                format!("a multiple of {}", self.cx.types.scalar_count(element))
            }
            _ => self.cx.types.scalar_count(ty).to_string(),
        };
        let verb = if given == 1 { "is" } else { "are" };
        self.fail(loc, format!("`{name}` needs {needed} elements, but {given} {verb} given"))
    }

    /// glslang's short lists: braces stand for parts, and each is filled up with zeros.
    fn pad(
        &mut self,
        items: Nodes,
        ty: TypeId,
        values: &mut std::slice::Iter<ExprId>,
        loc: Loc,
    ) -> Option<()> {
        let mut filled = 0;
        for index in 0..items.len {
            if let NodeKind::Braces(inner) = self.syntax.node(self.syntax.item(items, index)).kind {
                let part = self.part_at(ty, filled)?;
                self.pad(inner, part, values, loc)?;
                filled += self.cx.types.scalar_count(part);
            } else {
                let value = *values.next()?;
                self.operands.push(value);
                filled += self.element_count(self.type_of(value));
            }
        }
        let missing = self.cx.types.scalar_count(ty).checked_sub(filled)?;
        let zero = self.push(ExprKind::Constant(0), TypeId::INT, loc);
        (0..missing).for_each(|_| self.operands.push(zero));
        Some(())
    }

    /// The element, row or member that starts at an index of a type's flattened elements.
    fn part_at(&mut self, ty: TypeId, index: u64) -> Option<TypeId> {
        let part = match self.cx.types.get(ty) {
            Type::Array(element, _) => element,
            Type::Matrix(scalar, _, columns) => TypeId::vector(scalar, columns),
            Type::Struct(_) => {
                return self
                    .part_holding(ty, index)
                    .filter(|part| part.start == index)
                    .map(|part| part.ty);
            }
            _ => self.leaf(ty, 0),
        };
        (index.checked_rem(self.cx.types.scalar_count(part))? == 0).then_some(part)
    }

    /// Builds the value from the operands from `mark` on, which have as many elements as `ty`.
    fn finish_list(&mut self, mark: usize, ty: TypeId, loc: Loc) -> ExprId {
        let inner = if ty.is_numeric() { ty } else { self.cx.types.innermost(ty) };
        let mut index = mark;
        let mut element = 0;
        let mut failed = false;
        while index < self.operands.len {
            let value = self.operands[index];
            let from = self.type_of(value);
            let value = match inner.is_numeric() && from.is_numeric() {
                true if is_literal(from) => self.settle(value, inner.element()),
                true => value,
                false => self.list_operand(value, ty, element),
            };
            failed |= matches!(value, ExprId::ERROR);
            self.operands[index] = value;
            element +=
                if from.is_numeric() { from.components() as u64 } else { self.element_count(from) };
            index += 1;
        }
        if failed || (index == mark + 1 && self.type_of(self.operands[mark]).0 == ty.0) {
            let only = self.operands[mark];
            self.operands.truncate(mark);
            return if failed { ExprId::ERROR } else { only };
        }
        let operands = self.close_operands(mark);
        self.push(ExprKind::Construct(operands), ty, loc)
    }

    /// An operand whose first element is the `start`th of a `ty`.
    fn list_operand(&mut self, value: ExprId, ty: TypeId, start: u64) -> ExprId {
        let from = self.type_of(value);
        let first = self.leaf(ty, start);
        if let Some(scalar) = self.scalar_of(first).filter(|_| from.is_scalar()) {
            return if is_literal(from) { self.settle(value, scalar) } else { value };
        }
        let count = self.element_count(from);
        let loc = self.get(value).loc;
        let is_single =
            count == 1 && (self.leaf(from, 0) == from || self.heap_types.contains(&from));
        if is_single && self.scalar_of(first).is_none() {
            return self.convert(value, first);
        }
        for index in 0..if self.spend(count, loc) { count } else { 0 } {
            let given = self.leaf(from, index);
            let wanted = self.leaf(ty, start + index);
            if given != wanted && self.scalar_of(given).and(self.scalar_of(wanted)).is_none() {
                let message =
                    format!("expected `{}`, found `{}`", self.show(wanted), self.show(given));
                return self.fail(loc, message);
            }
        }
        match is_literal(from) {
            true if first == TypeId::scalar(Scalar::F64) => self.settle(value, Scalar::F64),
            _ => self.with_own_type(value),
        }
    }
}
