//! Subscripts: of arrays, vectors, matrices, resources and descriptor heaps.

use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::hir::{ExprId, ExprKind};
use crate::sema::scope::{Entity, Want};
use crate::sema::{Sema, report};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::syntax::{Host, names};
use crate::types::{Access, BufferKind, Dimension, Object, ObjectKind, Scalar, Type, TypeId, eval};

impl Sema<'_, '_> {
    pub fn subscript(&mut self, base: NodeId, index: NodeId, loc: Loc) -> ExprId {
        let base = match self.syntax.node(base).kind {
            NodeKind::Name(name) => match self.lookup(name, Want::Any) {
                Entity::Heap(of_samplers) => return self.heap_element(of_samplers, index, loc),
                _ => self.expr(base),
            },
            NodeKind::Index(inner, level) => match self.syntax.node(inner).kind {
                NodeKind::Member(object, name @ (names::MIPS | names::SAMPLE)) => {
                    let object = self.expr(object);
                    let inner_loc = self.syntax.node(inner).loc;
                    if let Some(texel) = self.texel_at_level(object, name, level, index, loc) {
                        return texel;
                    }
                    let member = self.member(object, name, inner_loc);
                    let level = self.expr(level);
                    self.index(member, level, loc)
                }
                _ => self.expr(base),
            },
            _ => self.expr(base),
        };
        let index = self.expr(index);
        self.index(base, index, loc)
    }

    fn heap_element(&mut self, of_samplers: bool, index: NodeId, loc: Loc) -> ExprId {
        if self.heap_types[0] == TypeId::ERROR {
            self.heap_types =
                ["ResourceDescriptorHeap[…]", "SamplerDescriptorHeap[…]"].map(|name| {
                    let name = self.intern(name);
                    self.cx.types.new_struct(name, loc).1
                });
        }
        let index = self.expr(index);
        match self.convert(index, TypeId::UINT) {
            ExprId::ERROR => ExprId::ERROR,
            index => self.push(ExprKind::Heap(index), self.heap_types[of_samplers as usize], loc),
        }
    }

    /// `image.mips[level][position]` or `image.sample[level][position]`, if the object has it.
    fn texel_at_level(
        &mut self,
        image: ExprId,
        name: Name,
        level: NodeId,
        position: NodeId,
        loc: Loc,
    ) -> Option<ExprId> {
        let object = self.cx.types.as_object(self.type_of(image))?;
        let ObjectKind::Image(shape) = object.kind else { return None };
        let is_flat = matches!(shape.dimension, Dimension::D1 | Dimension::D2 | Dimension::D3);
        let has_levels = shape.access == Access::Read && !shape.multisampled;
        if !is_flat || !(if name == names::MIPS { has_levels } else { shape.multisampled }) {
            return None;
        }
        let level = self.initializer(level, TypeId::UINT);
        let position = self.initializer(position, TypeId::lanes(Scalar::U32, shape.coordinates()));
        Some(self.push(ExprKind::Sample { image, level, position }, object.element, loc))
    }

    pub fn index(&mut self, base: ExprId, index: ExprId, loc: Loc) -> ExprId {
        use BufferKind::Structured;
        let ty = self.type_of(base);
        let (element, count) = match self.cx.types.get(ty) {
            Type::Error => return ExprId::ERROR,
            _ if matches!(self.type_of(index), TypeId::ERROR) => return ExprId::ERROR,
            Type::Array(element, count) => (element, count),
            Type::Vector(scalar, count) => (TypeId::scalar(scalar), count),
            Type::Matrix(scalar, rows, columns) => (TypeId::vector(scalar, columns), rows),
            Type::Object(Object { kind: ObjectKind::Buffer(Structured, _), element, .. }) => {
                (element, 0)
            }
            Type::Object(Object {
                kind: ObjectKind::InputPatch | ObjectKind::OutputPatch,
                element,
                count,
                ..
            }) => (element, count),
            Type::Object(Object { kind: ObjectKind::Image(shape), element, .. })
                if !matches!(shape.dimension, Dimension::Cube | Dimension::Subpass) =>
            {
                let position = self.convert(index, TypeId::lanes(Scalar::U32, shape.coordinates()));
                return self.push(ExprKind::Index(base, position), element, loc);
            }
            _ => return self.index_other(base, index, loc),
        };
        let index = self.as_index(index);
        if let ExprKind::Constant(bits) = self.get(index).kind
            && count != 0
            && bits >= count as u64
        {
            let value = eval::to_i64(self.type_of(index).element(), bits);
            let message = format!("the index {value} is outside `{}`", self.show(ty));
            if ty.is_numeric() && !self.is_in_instance() {
                return self.fail(loc, message);
            }
            self.warn(report::ARRAY_BOUNDS, loc, message);
        }
        self.push(ExprKind::Index(base, index), element, loc)
    }

    fn index_other(&mut self, base: ExprId, index: ExprId, loc: Loc) -> ExprId {
        let ty = self.type_of(base);
        let contents = self.contents(base);
        if contents != base {
            return self.index(contents, index, loc);
        }
        self.overloaded_operator("[]", &[base, index], loc)
            .unwrap_or_else(|| self.fail(loc, format!("`{}` cannot be indexed", self.show(ty))))
    }

    #[inline(always)]
    fn as_index(&mut self, index: ExprId) -> ExprId {
        match self.type_of(index) {
            TypeId::INT | TypeId::UINT => index,
            ty if ty.is_numeric() && ty.element().is_signed() => self.convert(index, TypeId::INT),
            _ => {
                let index = self.operand(index);
                self.convert(index, TypeId::UINT)
            }
        }
    }
}
