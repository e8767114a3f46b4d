//! What the declarations of all variables share, and those of locals.

use super::LocalInfo;
use super::attribute::{Decorations, Target};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::hir::{Attribute, ExprId, ExprKind, Local, LocalId, StmtKind, Storage};
use crate::sema::flow::FirstUse;
use crate::sema::scope::{Entity, Want};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema, report};
use crate::syntax::ast::{Declarator, NodeId, NodeKind, Nodes, Specifiers};
use crate::syntax::names::{self, bit};
use crate::types::{Type, TypeId};

/// A variable that has been parsed, up to and with its initialiser.
pub struct Variable {
    pub name: Name,
    pub loc: Loc,
    pub ty: Ty,
    pub modifiers: u64,
    pub decorations: Decorations,
    pub init: Option<ExprId>,
}

const DIRECTIONS: u64 = bit(names::IN) | bit(names::OUT) | bit(names::INOUT);
pub const STORED: u64 = bit(names::STATIC) | bit(names::GROUPSHARED);

fn outer_storage_class(attribute: &Attribute) -> Option<u32> {
    match *attribute {
        Attribute::ExtStorageClass(class) if class != spirv::StorageClass::Function as u32 => {
            Some(class)
        }
        _ => None,
    }
}

impl Sema<'_, '_> {
    pub fn variable(&mut self, specifiers: &Specifiers, base: Ty, declarator: &Declarator) {
        let modifiers = specifiers.modifiers;
        let loc = declarator.loc;
        let is_member = self.frame.record.is_some() || declarator.scope.is_some();
        let specialized =
            if is_member { None } else { self.specialized_type(base, declarator.dimensions) };
        let mut ty = match specialized {
            Some((ty, _)) => ty,
            None => self.with_dimensions(base, declarator.dimensions),
        };
        if !self.require_value_type(ty.id, loc) {
            ty = Ty::ERROR;
        }
        if modifiers & bit(names::CONSTEXPR) != 0 {
            ty.qualifiers |= crate::sema::ty::CONST;
        }
        if modifiers & DIRECTIONS != 0 {
            let word = self.text(names::first_modifier(modifiers & DIRECTIONS));
            self.error(specifiers.loc, format!("only a parameter can be `{word}`"));
        }
        match (self.frame.function, specialized) {
            (Some(_), None) if modifiers & STORED == 0 => {
                self.local_variable(specifiers, ty, declarator)
            }
            (_, specialized) => {
                self.lasting_variable(specifiers, ty, declarator, specialized.map(|it| it.1))
            }
        }
    }

    /// A field, or a variable that lies outside any function's frame.
    #[inline(never)]
    fn lasting_variable(
        &mut self,
        specifiers: &Specifiers,
        ty: Ty,
        declarator: &Declarator,
        specialized_lengths: Option<Vec<ExprId>>,
    ) {
        let modifiers = specifiers.modifiers;
        let loc = declarator.loc;
        let target = match self.frame {
            Frame { record: Some(_), .. } if modifiers & STORED == 0 => Target::Field,
            _ => Target::Global,
        };
        let attributes = [specifiers.attributes, declarator.suffixes];
        let decorations = self.annotate(attributes, modifiers | ty.qualifiers as u64, loc, target);
        let mut variable =
            Variable { name: declarator.name, loc, ty, modifiers, decorations, init: None };
        if let Some(scope) = declarator.scope {
            return self.member_definition(specifiers, variable, scope);
        }
        if let Some(lengths) = specialized_lengths {
            variable.init = self.declared_value(specifiers, &mut Ty { id: TypeId::ERROR, ..ty });
            return self.specialized_variable(variable, lengths);
        }
        variable.init = self.declared_value(specifiers, &mut variable.ty);
        match self.frame.record {
            Some(owner) if matches!(target, Target::Field) => self.field(owner, variable),
            _ => self.global_variable(variable),
        }
    }

    /// Any initialiser, which may settle the length of an array or the type of an `auto`.
    pub fn declared_value(&mut self, specifiers: &Specifiers, ty: &mut Ty) -> Option<ExprId> {
        let node = match self.syntax.at.token.kind {
            TokenKind::Equal | TokenKind::OpenBrace => self.initializer_syntax(ty.id),
            TokenKind::OpenParen => Some(self.parser().construction(specifiers.ty)),
            _ => None,
        };
        if ty.is_error() && self.is_auto(specifiers.ty) {
            let Some(node) = node else {
                return Some(self.fail(specifiers.loc, "an `auto` variable needs a value"));
            };
            let value = self.expr(node);
            let value = self.with_own_type(value);
            ty.id = self.type_of(value);
            return Some(if self.require_value_type(ty.id, specifiers.loc) {
                value
            } else {
                ExprId::ERROR
            });
        }
        let value = self.initializer(node?, ty.id);
        if !ty.id.is_numeric() && matches!(self.cx.types.get(ty.id), Type::Array(_, 0)) {
            ty.id = self.type_of(value);
        }
        Some(value)
    }

    fn initializer_syntax(&mut self, ty: TypeId) -> Option<NodeId> {
        let has_equal = self.syntax.eat(TokenKind::Equal);
        let start = self.syntax.at.position;
        let loc = self.syntax.at.token.loc;
        let is_state = match has_equal {
            true => self.syntax.eat_word(names::SAMPLER_STATE),
            false => self.cx.types.has_handle(ty) || ty == TypeId::ERROR,
        };
        if is_state {
            self.parser().skip_braces();
            self.warn(report::EFFECT_SYNTAX, loc, "an effect's state block is ignored")
                .help("the host must create this state");
        }
        if is_state || !has_equal {
            return None;
        }
        let node = self.parser().initializer();
        if self.syntax.failed() {
            self.syntax.recover_in_list(start);
            return Some(NodeId::ERROR);
        }
        Some(node)
    }

    #[inline(always)]
    pub fn new_local(&mut self, name: Name, ty: Ty, loc: Loc) -> LocalId {
        let precise = ty.qualifiers & bit(names::PRECISE) as u32 != 0;
        self.note_coherence(ty);
        let id = LocalId(self.program.locals.len() as u32);
        self.program.locals.push(Local { name, ty: ty.id, loc, mutated: false, precise });
        self.declarations.locals.push(LocalInfo {
            is_const: ty.is_const(),
            constant: None,
            first_use: FirstUse::Harmless,
            is_assigned: false,
            is_of_loop: false,
        });
        id
    }

    fn local_variable(&mut self, specifiers: &Specifiers, mut ty: Ty, declarator: &Declarator) {
        let name = declarator.name;
        let loc = declarator.loc;
        let mut format = None;
        if specifiers.attributes.len + declarator.suffixes.len != 0 {
            let decorations =
                self.annotate([specifiers.attributes, declarator.suffixes], 0, loc, Target::Local);
            if decorations.annotations.find(outer_storage_class).is_some() {
                let variable = Variable { name, loc, ty, modifiers: 0, decorations, init: None };
                return self.local_in_storage_class(specifiers, variable);
            }
            let attributes = decorations.annotations.attributes;
            format = attributes
                .iter()
                .find(|(one, _)| matches!(one, Attribute::ImageFormat(_)))
                .map(|&(_, loc)| loc);
            self.local_attributes(attributes);
        }
        if let TypeId::STRING = ty.id {
            let init = self.declared_value(specifiers, &mut ty);
            return self.string_variable(name, init, loc);
        }
        let id = self.new_local(name, ty, loc);
        self.declare(name, Entity::Local(id), loc);
        self.declarations.locals[id.0 as usize].first_use = FirstUse::Unused(self.frame.flow.loops);
        let first = self.program.exprs.len;
        let mut init = self.declared_value(specifiers, &mut ty);
        if !ty.id.is_numeric() {
            if let Some(loc) = format
                && self
                    .program
                    .exprs
                    .tail(first)
                    .iter()
                    .any(|it| matches!(it.kind, ExprKind::Heap(_)))
            {
                self.error(loc, "an element of a descriptor heap cannot be given a format").help("use the option `-fspv-use-unknown-image-format`, or declare an array of images");
            }
            ty = if self.check_storable(ty.id, loc) { ty } else { Ty::ERROR };
            // `RayQuery<…>()` is a query that has not begun, as one without a value is.
            init.take_if(|init| {
                self.is_query(ty.id) && matches!(self.get(*init).kind, ExprKind::Convert(_))
            });
        }
        self.program.locals[id.0 as usize].ty = ty.id;
        let info = &mut self.declarations.locals[id.0 as usize];
        if info.is_const {
            info.constant = init;
        }
        if let (Some(_), FirstUse::Unused(_)) = (init, info.first_use) {
            info.first_use = FirstUse::Harmless;
        }
        self.emit(StmtKind::Let(id, init), loc);
    }

    /// SPIR-V declares such a variable outside functions. It gets its value where the local would.
    fn local_in_storage_class(&mut self, specifiers: &Specifiers, mut variable: Variable) {
        let init = self.declared_value(specifiers, &mut variable.ty);
        let name = variable.name;
        let ty = variable.ty.id;
        let loc = variable.loc;
        let id = self.add_global(variable, Storage::Spirv);
        self.declare(name, Entity::Global(id), loc);
        if let Some(value) = init {
            let place = self.push(ExprKind::Global(id), ty, loc);
            let assignment = self.push(ExprKind::Assign { place, value }, ty, loc);
            self.emit(StmtKind::Expr(assignment), loc);
        }
    }

    /// What a local asks of the module, its function asks.
    fn local_attributes(&mut self, mut all: Vec<(Attribute, Loc)>) {
        all.retain(|(one, _)| {
            matches!(one, Attribute::ExtCapability(_) | Attribute::ExtExtension(_))
        });
        if let Some(function) = self.frame.function {
            self.program.functions[function.0 as usize].annotations.attributes.extend(all);
        }
    }

    /// The variable in the condition of a branch or loop.
    pub fn tested_variable(&mut self) -> ExprId {
        let specifiers = self.parser().specifiers(Nodes::EMPTY);
        if let NodeKind::Definition = self.syntax.node(specifiers.ty).kind {
            self.parser().expected("a condition");
        }
        let Some(base) = self.base_type(&specifiers) else { return ExprId::ERROR };
        let declarator = self.parser().declarator(false, false);
        if !self.syntax.is(TokenKind::Equal) {
            self.parser().expect(TokenKind::Equal);
        }
        self.variable(&specifiers, base, &declarator);
        match self.declared_here(declarator.name, Want::Any) {
            Entity::None => ExprId::ERROR,
            entity => self.value_of(entity, declarator.name, declarator.loc),
        }
    }

    /// Whether the shader itself can hold a value of this type. If not, that has been reported.
    pub fn check_storable(&mut self, ty: TypeId, loc: Loc) -> bool {
        let is_unsized = matches!(self.cx.types.get(ty), Type::Array(_, 0));
        if is_unsized && !self.cx.types.has_handle(ty) {
            self.error(loc, "this array needs a length or an initialiser");
        } else if self.has_unsized_member(ty) {
            self.error(
                loc,
                format!(
                    "`{}` holds an array without a length, so it can only lie in a buffer",
                    self.show(ty)
                ),
            );
        } else if self.cx.types.scalar_count(ty) > limits::ELEMENTS as u64 {
            let limit = limits::ELEMENTS;
            self.error(
                loc,
                format!("the size of this variable exceeds the limit of {limit} scalars"),
            );
        } else {
            return true;
        }
        false
    }

    pub fn string_variable(&mut self, name: Name, init: Option<ExprId>, loc: Loc) {
        let entity = match init.map(|value| self.get(value).kind) {
            Some(ExprKind::String(text)) => Entity::Text(text),
            None => Entity::NoText(loc),
            Some(ExprKind::Error) => Entity::Error,
            Some(_) => {
                self.error(loc, "a `string` can only be given a literal");
                Entity::Error
            }
        };
        self.declare(name, entity, loc);
    }
}
