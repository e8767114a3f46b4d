//! Members and swizzles.

use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::builtins;
use crate::hir::{ExprId, ExprKind};
use crate::sema::lookup::Found;
use crate::sema::scope::{Entity, ScopeId, Want};
use crate::sema::{Frame, Sema, suggest};
use crate::syntax::ast::{NodeId, NodeKind};
use crate::syntax::names;
use crate::types::{Object, ObjectKind, Type, TypeId};

/// Four lanes of two bits each, below the count.
fn vector_swizzle(text: &str) -> Option<u16> {
    let bytes @ ([_] | [_, _] | [_, _, _] | [_, _, _, _]) = text.as_bytes() else { return None };
    let is_colour = matches!(bytes[0], b'r' | b'g' | b'b' | b'a');
    let mut packed = (bytes.len() as u16) << 8;
    for (index, letter) in bytes.iter().enumerate() {
        let lane = match (is_colour, letter) {
            (false, b'x') | (true, b'r') => 0,
            (false, b'y') | (true, b'g') => 1,
            (false, b'z') | (true, b'b') => 2,
            (false, b'w') | (true, b'a') => 3,
            _ => return None,
        };
        packed |= lane << (2 * index);
    }
    Some(packed)
}

/// `_m00_m11`, or `_11_22`, which counts from 1.
fn matrix_swizzle(text: &str, ty: TypeId) -> Option<([u8; 4], u8)> {
    let mut elements = [0; 4];
    let mut count = 0;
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
    pub fn member(&mut self, base: ExprId, name: Name, loc: Loc) -> ExprId {
        let ty = self.type_of(base);
        if ty.is_numeric() {
            return self.numeric_member(base, name, loc);
        }
        match self.cx.types.get(ty) {
            Type::Error => ExprId::ERROR,
            _ if matches!(name, Name::EMPTY) => ExprId::ERROR,
            Type::Struct(_) => {
                let scope = self.record(ty).scope;
                match self.scopes.member(scope, name, Want::Any) {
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
    pub fn after_effects_of(&mut self, object: ExprId, value: ExprId) -> ExprId {
        if value == ExprId::ERROR || self.is_pure(object) {
            self.mark_unread(object);
            return value;
        }
        self.push(ExprKind::Comma(object, value), self.type_of(value), self.get(value).loc)
    }

    pub fn field_of(&mut self, object: ExprId, entity: Entity, name: Name, loc: Loc) -> ExprId {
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
    pub fn find_member_path(&mut self, object: ExprId, path: NodeId) -> Found {
        let ty = self.type_of(object);
        let node = self.syntax.node(path);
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
        let entity =
            if is_struct { self.scopes.member(scope, name, Want::Any) } else { Entity::None };
        Found { entity, name, arguments, scope: Some(scope), loc: node.loc }
    }

    pub fn member_value(&mut self, base: ExprId, found: &Found) -> ExprId {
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
    pub fn no_member(&mut self, ty: TypeId, name: Name, loc: Loc) -> ExprId {
        if name == Name::EMPTY
            || !self.is_muted()
                && !ty.is_numeric()
                && (self.is_doubtful(name) || self.may_lack_members(ty))
        {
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
            Type::Object(Object { kind: ObjectKind::Image(shape), .. })
                if name == if shape.multisampled { names::SAMPLE } else { names::MIPS } =>
            {
                Some(format!("where it exists, it takes two indices: `.{text}[level][position]`"))
            }
            Type::Object(object) if builtins::method(object.kind, text).is_some() => {
                Some(format!("`{text}` is a method, and must be called"))
            }
            Type::Object(object) => suggest::nearest(text, builtins::names(Some(object.kind)))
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
        let packed = match self.spellings.swizzles.get(0, name.0) {
            Some(known) => known,
            None => {
                let packed = vector_swizzle(self.text(name));
                self.spellings.swizzles.insert(0, name.0, packed)
            }
        };
        let Some(packed) = packed else { return self.no_member(ty, name, loc) };
        let lanes = packed as u8;
        let size = ty.columns() as u8;
        let elements = [lanes & 3, lanes >> 2 & 3, lanes >> 4 & 3, lanes >> 6];
        let fits =
            elements[0] < size && elements[1] < size && elements[2] < size && elements[3] < size;
        if !fits {
            return self.no_member(ty, name, loc);
        }
        self.swizzle(base, elements, (packed >> 8) as u8, loc)
    }

    pub fn swizzle(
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
            base = inner;
            elements = [first[x as usize], first[y as usize], first[z as usize], first[w as usize]];
        }
        let ty = TypeId::lanes(expr.ty.element(), count as u32).as_built();
        self.push(ExprKind::Swizzle { base, elements, count }, ty, loc)
    }
}
