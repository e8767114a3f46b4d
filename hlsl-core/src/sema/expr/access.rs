//! Members, swizzles and subscripts.

use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::builtins;
use crate::hir::{ExprId, ExprKind};
use crate::sema::lookup::Found;
use crate::sema::scope::{Entity, ScopeId, Want};
use crate::sema::{Frame, Sema, report};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::syntax::{Host, names};
use crate::types::{Access, BufferKind, Dimension, Object, ObjectKind, Scalar, Type, TypeId, eval};

/// In `Slot::swizzle`, four lanes of two bits lie below the count. This marks a name that is none.
const NO_SWIZZLE: u16 = u16::MAX;

fn vector_swizzle(text: &str) -> Option<u16> {
    let letters = if text.starts_with(['r', 'g', 'b', 'a']) { "rgba" } else { "xyzw" };
    let mut packed = (text.len().min(5) as u16) << 8;
    for (index, letter) in text.chars().take(4).enumerate() {
        packed |= (letters.find(letter)? as u16) << (2 * index);
    }
    (1..=4).contains(&text.len()).then_some(packed)
}

/// `_m00_m11`, or `_11_22`, which counts from 1.
fn matrix_swizzle(text: &str, ty: TypeId) -> Option<([u8; 4], u8)> {
    let (mut elements, mut count) = ([0; 4], 0);
    for part in text.strip_prefix('_')?.split('_') {
        let (row, column) = match *part.as_bytes() {
            [b'm', row, column] => (row.checked_sub(b'0')?, column.checked_sub(b'0')?),
            [row, column] => (row.checked_sub(b'1')?, column.checked_sub(b'1')?),
            _ => return None,
        };
        if row as u32 >= ty.rows() || column as u32 >= ty.columns() {
            return None;
        }
        *elements.get_mut(count)? = row * ty.columns() as u8 + column;
        count += 1;
    }
    Some((elements, count as u8))
}

impl Sema<'_, '_> {
    pub(super) fn member(&mut self, base: ExprId, name: Name, loc: Loc) -> ExprId {
        let ty = self.type_of(base);
        if ty.is_numeric() {
            return self.numeric_member(base, name, loc);
        }
        match self.cx.types.get(ty) {
            Type::Error => ExprId::ERROR,
            _ if matches!(name, Name::EMPTY) => ExprId::ERROR,
            Type::Struct(_) => {
                let scope = self.record(ty).scope;
                let binding = self.scopes.find(scope, name, Want::Any);
                match self.scopes.entity(binding) {
                    Entity::None => self.no_member(ty, name, loc),
                    entity @ (Entity::Field(..) | Entity::Bits(..)) => {
                        self.field_of(base, entity, name, loc)
                    }
                    entity => self.static_member(base, entity, name, loc),
                }
            }
            Type::Array(_, count @ 1..)
            | Type::Object(Object {
                kind: ObjectKind::InputPatch | ObjectKind::OutputPatch,
                count,
                ..
            }) if name == names::LENGTH => {
                self.push(ExprKind::Constant(count as u64), TypeId::UINT, loc)
            }
            _ => match self.operand(base) {
                inner if inner != base => self.member(inner, name, loc),
                _ => self.no_member(ty, name, loc),
            },
        }
    }

    fn static_member(&mut self, base: ExprId, entity: Entity, name: Name, loc: Loc) -> ExprId {
        let value = self.value_of(entity, name, loc);
        self.after_effects_of(base, value)
    }

    /// `value`, with an object that it does not need evaluated first.
    pub(super) fn after_effects_of(&mut self, object: ExprId, value: ExprId) -> ExprId {
        if value == ExprId::ERROR || self.is_pure(object) {
            self.mark_unread(object);
            return value;
        }
        self.push(ExprKind::Comma(object, value), self.type_of(value), self.get(value).loc)
    }

    pub(super) fn field_of(
        &mut self,
        object: ExprId,
        entity: Entity,
        name: Name,
        loc: Loc,
    ) -> ExprId {
        let (Entity::Field(owner, index, _) | Entity::Bits(owner, index, _)) = entity else {
            return ExprId::ERROR;
        };
        let Some(object) = self.upcast(object, owner) else { return self.needs_object(name, loc) };
        match (entity, self.cx.types.fields(owner).get(index as usize)) {
            (Entity::Field(.., ty), _) => self.push(ExprKind::Field(object, index), ty, loc),
            (Entity::Bits(.., which), Some(field)) => {
                let bits = field.bit_fields[which as usize];
                let word = self.push(ExprKind::Field(object, index), field.ty, loc);
                self.push(
                    ExprKind::Bits { word, offset: bits.offset, width: bits.width },
                    bits.ty,
                    loc,
                )
            }
            _ => self.needs_object(name, loc),
        }
    }

    /// What the path of `object.path` names.
    pub(super) fn find_member_path(&mut self, object: ExprId, path: NodeId) -> Found {
        let (ty, node) = (self.type_of(object), self.syntax.node(path));
        let ty = self.held_type(ty).unwrap_or(ty);
        let is_struct = matches!(self.cx.types.get(ty), Type::Struct(_));
        let scope = if is_struct { self.record(ty).scope } else { ScopeId::FILE };
        let (name, arguments) = match node.kind {
            NodeKind::Name(name) => (name, None),
            NodeKind::Template(name, arguments) => (name, Some(arguments)),
            // The scope may be named as it is here, or as it is in the object's struct.
            _ => match self.quietly(|sema| sema.find_path(path, Want::Any)) {
                (found, true) => return found,
                _ => {
                    return self.within(Frame { scope, ..self.frame }, |sema| {
                        sema.find_path(path, Want::Any)
                    });
                }
            },
        };
        let binding = if is_struct { self.scopes.find(scope, name, Want::Any) } else { 0 };
        Found {
            entity: self.scopes.entity(binding),
            name,
            arguments,
            scope: Some(scope),
            loc: node.loc,
        }
    }

    pub(super) fn member_value(&mut self, base: ExprId, found: &Found) -> ExprId {
        let base = self.contents(base);
        match found.entity {
            _ if self.type_of(base) == TypeId::ERROR => ExprId::ERROR,
            Entity::None => self.no_member(self.type_of(base), found.name, found.loc),
            Entity::Field(..) | Entity::Bits(..) => {
                self.field_of(base, found.entity, found.name, found.loc)
            }
            entity => self.static_member(base, entity, found.name, found.loc),
        }
    }

    #[cold]
    pub(super) fn no_member(&mut self, ty: TypeId, name: Name, loc: Loc) -> ExprId {
        if name == Name::EMPTY {
            return ExprId::ERROR;
        }
        let text = self.text(name);
        let message = format!("`{}` has no member `{text}`", self.show(ty));
        let help = match self.cx.types.get(ty) {
            _ if self.is_muted() => None,
            Type::Struct(_) => {
                let scope = self.record(ty).scope;
                self.suggest(name, Some(scope), Want::Any)
            }
            Type::Object(_) if name == names::MIPS || name == names::SAMPLE => {
                Some(format!("where it exists, it takes two indices: `.{text}[level][position]`"))
            }
            Type::Object(object) if builtins::method(object.kind, text).is_some() => {
                Some(format!("`{text}` is a method, and must be called"))
            }
            Type::Object(object) => report::nearest(text, builtins::names(Some(object.kind)))
                .map(|other| format!("did you mean `{other}`?")),
            Type::Matrix(_, rows, columns) => {
                Some(format!("its elements are `_m00` to `_m{}{}`", rows - 1, columns - 1))
            }
            Type::Scalar(_) | Type::Vector(..) => {
                let count = ty.columns() as usize;
                Some(format!(
                    "a swizzle is up to four of `{}` or of `{}`",
                    &"xyzw"[..count],
                    &"rgba"[..count]
                ))
            }
            _ => None,
        };
        self.error(loc, message).help = help;
        ExprId::ERROR
    }

    fn numeric_member(&mut self, base: ExprId, name: Name, loc: Loc) -> ExprId {
        let ty = self.type_of(base);
        if ty.is_matrix() {
            return match matrix_swizzle(self.text(name), ty) {
                Some((elements, count)) => self.swizzle(base, elements, count, loc),
                None => self.no_member(ty, name, loc),
            };
        }
        let mut packed = self.scopes.slots[name.0 as usize].swizzle;
        if packed == 0 {
            packed = vector_swizzle(self.text(name)).unwrap_or(NO_SWIZZLE);
            self.scopes.slots[name.0 as usize].swizzle = packed;
        }
        let (lanes, size) = (packed as u8, ty.columns() as u8);
        let elements = [lanes & 3, lanes >> 2 & 3, lanes >> 4 & 3, lanes >> 6];
        let fits =
            elements[0] < size && elements[1] < size && elements[2] < size && elements[3] < size;
        if packed == NO_SWIZZLE || !fits {
            return self.no_member(ty, name, loc);
        }
        self.swizzle(base, elements, (packed >> 8) as u8, loc)
    }

    pub(super) fn swizzle(
        &mut self,
        mut base: ExprId,
        mut elements: [u8; 4],
        count: u8,
        loc: Loc,
    ) -> ExprId {
        let expr = self.get(base);
        if count == 1 && expr.ty.is_scalar() {
            return base;
        }
        if let ExprKind::Swizzle { base: inner, elements: first, .. } = expr.kind {
            let [x, y, z, w] = elements;
            (base, elements) = (
                inner,
                [first[x as usize], first[y as usize], first[z as usize], first[w as usize]],
            );
        }
        let ty = TypeId::lanes(expr.ty.element(), count as u32);
        self.push(ExprKind::Swizzle { base, elements, count }, ty, loc)
    }

    pub(super) fn subscript(&mut self, base: NodeId, index: NodeId, loc: Loc) -> ExprId {
        let base = match self.syntax.node(base).kind {
            NodeKind::Name(name) => match self.lookup(name, Want::Any) {
                Entity::Heap(of_samplers) => return self.heap_element(of_samplers, index, loc),
                _ => self.expr(base),
            },
            NodeKind::Index(inner, level) => match self.syntax.node(inner).kind {
                NodeKind::Member(object, name @ (names::MIPS | names::SAMPLE)) => {
                    let (object, inner_loc) = (self.expr(object), self.syntax.node(inner).loc);
                    if let Some(texel) = self.texel_at_level(object, name, level, index, loc) {
                        return texel;
                    }
                    let (member, level) = (self.member(object, name, inner_loc), self.expr(level));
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

    fn index(&mut self, base: ExprId, index: ExprId, loc: Loc) -> ExprId {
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
            if ty.is_numeric() && self.frame.trail == 0 {
                return self.fail(loc, message);
            }
            self.warn(report::ARRAY_BOUNDS, loc, message);
        }
        self.push(ExprKind::Index(base, index), element, loc)
    }

    fn index_other(&mut self, base: ExprId, index: ExprId, loc: Loc) -> ExprId {
        let (ty, contents) = (self.type_of(base), self.contents(base));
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
            ty if ty.is_numeric() && (ty.element().is_signed() || ty.element().is_float()) => {
                self.convert(index, TypeId::INT)
            }
            _ => {
                let index = self.operand(index);
                self.convert(index, TypeId::UINT)
            }
        }
    }
}
