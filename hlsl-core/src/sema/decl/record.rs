//! Structs, classes and interfaces.

use super::variable::Variable;
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{ExprId, Semantic};
use crate::sema::lookup::Found;
use crate::sema::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema, report};
use crate::syntax::ast::Head;
use crate::syntax::names;
use crate::types::{BitField, Field, Scalar, Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecordState {
    Declared,
    /// Its members are being declared.
    Open,
    Complete,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub scope: ScopeId,
    pub state: RecordState,

    is_interface: bool,
    /// Whether a base or a member had an error, so that any name may be a member.
    pub lacks_members: bool,
    /// Whether an array without a length lies anywhere in it.
    is_unsized: bool,
    /// How many fields it has, with those of the structs in it.
    weight: u32,
}

impl Sema<'_, '_> {
    /// `ty` must be a struct.
    #[inline(always)]
    pub fn record(&mut self, ty: TypeId) -> &mut Record {
        let Type::Struct(id) = self.cx.types.get(ty) else { unreachable!("not a struct") };
        if !matches!(self.declarations.records.get(id.0 as usize), Some(Some(_))) {
            self.adopt_record(ty);
        }
        self.declarations.records[id.0 as usize].as_mut().expect("it was just adopted")
    }

    /// Gives a scope to a struct that was made elsewhere, such as `RayDesc`.
    #[cold]
    fn adopt_record(&mut self, ty: TypeId) {
        let scope = self.add_record(ty, ScopeId::FILE, RecordState::Complete);
        for (index, field) in self.cx.types.fields(ty).iter().enumerate() {
            let entity = Entity::Field(ty, index as u32, field.ty);
            self.scopes.bind(scope, field.name, entity, field.loc, 0);
        }
    }

    fn add_record(&mut self, ty: TypeId, parent: ScopeId, state: RecordState) -> ScopeId {
        let Type::Struct(id) = self.cx.types.get(ty) else { unreachable!("not a struct") };
        self.scopes.make_room(Name(self.cx.names.count() as u32));
        let scope = self.scopes.add(ScopeKind::Record(ty), parent, self.cx.types.record(id).name);
        let records = &mut self.declarations.records;
        records.resize(records.len().max(id.0 as usize + 1), None);
        records[id.0 as usize] = Some(Record {
            scope,
            state,

            is_interface: false,
            lacks_members: false,
            is_unsized: false,
            weight: 0,
        });
        scope
    }

    /// A struct without members yet.
    pub fn new_record(&mut self, name: Name, parent: ScopeId, loc: Loc) -> TypeId {
        let is_exported = name != Name::EMPTY && !self.frame.lazy && self.frame.function.is_none();
        let name = self.qualify(parent, name);
        let (_, ty) = self.cx.types.new_struct(name, loc);
        self.program.structs.extend(is_exported.then_some(ty));
        self.add_record(ty, parent, RecordState::Declared);
        ty
    }

    pub fn is_complete(&mut self, record: TypeId) -> bool {
        self.record(record).state == RecordState::Complete
    }

    pub fn may_lack_members(&mut self, ty: TypeId) -> bool {
        matches!(self.cx.types.get(ty), Type::Struct(_)) && self.record(ty).lacks_members
    }

    pub fn has_unsized_member(&mut self, ty: TypeId) -> bool {
        let inner = self.cx.types.innermost(ty);
        matches!(self.cx.types.get(inner), Type::Struct(_)) && self.record(inner).is_unsized
    }

    /// Whether a type has a size. If not, that has been reported.
    pub fn require_complete(&mut self, ty: TypeId, loc: Loc) -> bool {
        match self.cx.types.get(ty) {
            Type::Error => false,
            Type::Void => {
                self.error(loc, "there are no values of type `void`");
                false
            }
            Type::Struct(_) if self.record(ty).state == RecordState::Open => {
                self.error(loc, format!("`{}` is used within its own definition", self.show(ty)));
                false
            }
            Type::Struct(_) => self.require_members(ty, loc),
            _ => true,
        }
    }

    /// Whether a struct's members have begun to be declared. If not, that has been reported.
    pub fn require_members(&mut self, ty: TypeId, loc: Loc) -> bool {
        self.instantiate_record(ty, loc);
        let is_defined = !matches!(self.record(ty).state, RecordState::Declared);
        if !is_defined {
            self.error(loc, format!("`{}` is declared but not defined", self.show(ty)));
        }
        is_defined
    }

    pub fn record_definition(&mut self, head: &Head) -> Ty {
        let name = head.declarator.name;
        let loc = head.declarator.loc;
        let has_body = matches!(self.syntax.at.token.kind, TokenKind::OpenBrace | TokenKind::Colon);
        let ty = match self.declared_record(head) {
            Some(ty) if !has_body => return Ty::new(ty),
            Some(ty) if ty != TypeId::ERROR && self.record(ty).state == RecordState::Declared => ty,
            declared => {
                let ty = self.new_record(name, self.frame.scope, loc);
                match declared {
                    None => self.declare(name, Entity::Type(Ty::new(ty)), loc),
                    Some(TypeId::ERROR) => {}
                    Some(first) => self.defined_twice(first, loc),
                }
                ty
            }
        };
        if has_body {
            let scope = self.record(ty).scope;
            let parent = match head.declarator.scope.and_then(|outer| self.scope_named(outer)) {
                Some(outer) => self.member_scope(outer),
                None => self.frame.scope,
            };
            self.scopes.set_parent(scope, parent);
            self.record(ty).is_interface = head.keyword == names::INTERFACE;
            self.record_body(ty, name);
        }
        if let Some(owner) = self.frame.record
            && name == Name::EMPTY
            && self.syntax.is(TokenKind::Semicolon)
        {
            self.embed(owner, ty, loc, false);
        }
        Ty::new(ty)
    }

    /// `struct name` where a type stands. A new name joins the namespace around it.
    pub fn elaborated(&mut self, name: Name, loc: Loc) -> Ty {
        let entity = self.lookup(name, Want::Type);
        if !matches!(entity, Entity::None) || name == Name::EMPTY {
            let entity = if name == Name::EMPTY { Entity::Error } else { entity };
            return self.type_named(&Found { entity, name, arguments: None, scope: None, loc });
        }
        let scope = self.scopes.namespace_around(self.frame.scope);
        let ty = Ty::new(self.new_record(name, scope, loc));
        self.declare_in(scope, name, Entity::Type(ty), loc);
        ty
    }

    fn defined_twice(&mut self, first: TypeId, loc: Loc) {
        let Type::Struct(id) = self.cx.types.get(first) else { return };
        let first_loc = self.cx.types.record(id).loc;
        self.error(loc, format!("`{}` is defined twice", self.show(first)))
            .note(first_loc, "first declared or used here");
    }

    /// The struct that a head names, if an earlier declaration made it.
    fn declared_record(&mut self, head: &Head) -> Option<TypeId> {
        let declarator = &head.declarator;
        let entity = match declarator.scope.map(|scope| self.scope_named(scope)) {
            Some(Some(scope)) => self.lookup_in(scope, declarator.name, Want::Type),
            Some(None) => return Some(TypeId::ERROR),
            None if declarator.template_arguments.is_some() => {
                self.lookup(declarator.name, Want::Type)
            }
            None => self.declared_here(declarator.name, Want::Type),
        };
        let ty = match (entity, declarator.template_arguments) {
            (Entity::TypeTemplate(template), Some(arguments)) => {
                self.explicit_instance(template, arguments, declarator.loc)
            }
            (Entity::Type(ty), None) => ty.id,
            (_, None) => return None,
            (_, Some(_)) => {
                self.error(
                    declarator.loc,
                    format!("`{}` is no template", self.text(declarator.name)),
                );
                TypeId::ERROR
            }
        };
        matches!(self.cx.types.get(ty), Type::Struct(_) | Type::Error).then_some(ty)
    }

    /// From the bases to the closing brace. Within, `name` stands for the struct.
    pub fn record_body(&mut self, ty: TypeId, name: Name) {
        let scope = self.record(ty).scope;
        let loc = self.syntax.at.token.loc;
        self.record(ty).state = RecordState::Open;
        if self.frame.function.is_some() {
            self.scopes.show_locals(scope, self.frame.floor);
        }
        let outer_word = self.declarations.open_word.take();
        let first_method = self.declarations.waiting_methods.len();
        if self.templates.origin(ty).is_some() || self.frame.lazy {
            self.scopes.bind(scope, name, Entity::Type(Ty::new(ty)), Loc::NONE, 0);
        }
        let mut more = self.syntax.eat(TokenKind::Colon);
        let around = Frame { scope: self.scopes.parent(scope), ..self.frame };
        while more {
            self.within(around, |sema| sema.base(ty));
            more = self.syntax.eat(TokenKind::Comma);
            self.declarations.has_multiple_bases |= more;
        }
        let Frame { lazy, horizon, .. } = self.frame;
        self.braced_declarations(Frame { record: Some(ty), lazy, horizon, ..self.frame_in(scope) });
        self.close_word(ty);
        self.declarations.open_word = outer_word;
        self.record(ty).state = RecordState::Complete;
        if !self.check_size(ty, loc) {
            self.stopped = true;
        } else if self.record(ty).weight as usize > limits::ELEMENTS {
            self.stop(loc, "the number of members nested in this struct", limits::ELEMENTS);
        }
        if self.frame.record.is_none() {
            self.check_waiting_methods(first_method);
        }
    }

    fn base(&mut self, owner: TypeId) {
        let node = self.parser().base();
        let loc = self.syntax.node(node).loc;
        let base = self.resolve_type(node).id;
        match self.cx.types.get(base) {
            Type::Struct(_) if self.require_complete(base, loc) => {
                self.record(owner).lacks_members |= self.record(base).lacks_members;
                self.embed(owner, base, loc, true);
                if self.frame.lazy && self.names_a_parameter(node) {
                    let scope = self.record(owner).scope;
                    let inner = self.record(base).scope;
                    self.scopes.mark_dependent(scope, inner);
                }
            }
            Type::Struct(_) | Type::Error => self.record(owner).lacks_members = true,
            _ => self.refuse(loc, format!("a struct cannot derive from `{}`", self.show(base))),
        }
    }

    /// Makes the members of a base, or of a struct without a name, members of `owner`.
    fn embed(&mut self, owner: TypeId, inner: TypeId, loc: Loc, is_base: bool) {
        let Record { scope, is_interface, .. } = *self.record(inner);
        let outer = self.record(owner).scope;
        self.scopes.import(outer, scope);
        if !is_interface {
            let name = if is_base { self.scopes.name(scope) } else { Name::EMPTY };
            self.close_word(owner);
            self.add_field(owner, Field { is_base, ..Field::new(name, inner, loc) });
        }
    }

    fn add_field(&mut self, owner: TypeId, field: Field) -> u32 {
        let inner =
            if field.ty.is_numeric() { field.ty } else { self.cx.types.innermost(field.ty) };
        let is_struct = !inner.is_numeric() && matches!(self.cx.types.get(inner), Type::Struct(_));
        let weight = if is_struct { self.record(inner).weight } else { 0 };
        let is_unsized = is_struct && self.record(inner).is_unsized
            || matches!(self.cx.types.get(field.ty), Type::Array(_, 0))
                && !self.cx.types.has_handle(inner);
        let record = self.record(owner);
        record.is_unsized |= is_unsized;
        record.weight = record.weight.saturating_add(weight).saturating_add(1);
        self.cx.types.add_field(owner, field)
    }

    pub fn field(&mut self, owner: TypeId, variable: Variable) {
        let Variable { name, loc, ty, decorations, init, .. } = variable;
        if init.is_some_and(|init| init != ExprId::ERROR) {
            self.error(loc, "a member that is not `static` cannot have an initialiser");
        }
        if matches!(self.cx.types.innermost(ty.id), TypeId::STRING) {
            self.error(loc, "a struct cannot hold a `string`");
        }
        if name == Name::EMPTY && decorations.bit_width.is_none() {
            self.record(owner).lacks_members = true;
            if !ty.is_error() {
                self.error(loc, "this member needs a name");
            }
        }
        self.note_coherence(ty);
        let entity = match decorations.bit_width {
            Some(width) => self.bit_field(owner, name, ty.id, width, loc),
            None => {
                self.close_word(owner);
                let row_major = self.is_row_major(ty);
                let offset = decorations.offset;
                let field = Field { row_major, offset, ..Field::new(name, ty.id, loc) };
                Entity::Field(owner, self.add_field(owner, field), ty.id)
            }
        };
        let annotations = decorations.annotations;
        if let Some(Semantic { text, loc }) = annotations.semantic
            && ty.id.is_scalar()
            && ty.id.element().is_integer()
            && let Entity::Constant(..) = self.lookup(text, Want::Any)
        {
            let help = format!("for a bit-field, write `({})`", self.text(text));
            self.warn(
                report::WIDTH_AS_SEMANTIC,
                loc,
                "as in DXC, a name here is a semantic and not a width",
            )
            .help(help);
        }
        if (annotations.semantic.is_some() || !annotations.attributes.is_empty())
            && let Entity::Field(_, index, _) | Entity::Bits(_, index, _) = entity
            && let Type::Struct(id) = self.cx.types.get(owner)
        {
            self.program.field_annotations.get_or_insert_with((id, index), || annotations);
        }
        if let Entity::Field(..) = self.declared_here(name, Want::Any) {
            let message =
                format!("`{}` is declared twice; only the first can be named", self.text(name));
            self.warn(report::DUPLICATE_MEMBER, loc, message);
        } else {
            self.declare(name, if ty.is_error() { Entity::Error } else { entity }, loc);
        }
    }

    /// As in DXC's SPIR-V, bit-fields share an integer only while they fit and have its type.
    fn bit_field(&mut self, owner: TypeId, name: Name, ty: TypeId, width: u32, loc: Loc) -> Entity {
        let scalar = match self.scalar_of(ty) {
            Some(Scalar::Bool) => Scalar::U32,
            Some(Scalar::U32) if !ty.is_scalar() => Scalar::I32,
            Some(scalar) if scalar.is_integer() => scalar.machine(),
            _ if ty == TypeId::ERROR => return Entity::Error,
            _ => {
                self.error(loc, format!("a bit-field must be an integer, not `{}`", self.show(ty)));
                return Entity::Error;
            }
        };
        if width > scalar.bits() || (width == 0 && name != Name::EMPTY) {
            self.error(loc, format!("this bit-field must be 1 to {} bits wide", scalar.bits()));
            return Entity::Error;
        }
        let used = |word: &Field| word.bit_fields.last().map_or(0, |last| last.offset + last.width);
        let fits = self.declarations.open_word.as_ref().is_some_and(|word| {
            word.ty.element() == scalar && used(word) as u32 + width <= scalar.bits()
        });
        if !fits || width == 0 {
            self.close_word(owner);
        }
        if width == 0 {
            return Entity::Error;
        }
        let open_word = &mut self.declarations.open_word;
        let word = open_word.get_or_insert_with(|| Field::new(name, TypeId::scalar(scalar), loc));
        word.bit_fields.push(BitField { name, ty, offset: used(word), width: width as u8 });
        let index = word.bit_fields.len() as u32 - 1;
        Entity::Bits(owner, self.cx.types.fields(owner).len() as u32, index)
    }

    #[inline(always)]
    fn close_word(&mut self, owner: TypeId) {
        if let Some(word) = self.declarations.open_word.take() {
            self.add_field(owner, word);
        }
    }

    /// The scope of a member that is defined outside its struct or namespace. It also holds the
    /// parameters of the template that the definition belongs to.
    pub fn member_scope(&mut self, owner: ScopeId) -> ScopeId {
        if !matches!(self.scopes.kind(self.frame.scope), ScopeKind::Other) {
            return owner;
        }
        let scope = self.scopes.add_unnamed(owner);
        self.scopes.import(scope, self.frame.scope);
        scope
    }
}
