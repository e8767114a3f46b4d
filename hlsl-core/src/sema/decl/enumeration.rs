//! Enums.

use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::sema::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema};
use crate::syntax::ast::Head;
use crate::types::{Enum, EnumId, Scalar, Type, TypeId, eval};

impl Sema<'_, '_> {
    pub fn enumeration(&mut self, head: &Head) -> Ty {
        let name = head.declarator.name;
        let loc = head.declarator.loc;
        let fixed = if self.syntax.eat(TokenKind::Colon) { self.underlying_type() } else { None };
        let declared = match self.declared_here(name, Want::Type) {
            Entity::Type(ty) => Some((self.cx.types.get(ty.id), ty.id)),
            _ => None,
        };
        let (id, ty) = match declared {
            Some((Type::Enum(id), ty)) if self.cx.types.enumeration(id).variants.is_empty() => {
                (id, ty)
            }
            _ => {
                let (id, ty) = self.new_enum(name, loc, fixed.unwrap_or(Scalar::I32), head.scoped);
                self.declare(name, Entity::Type(Ty::new(ty)), loc);
                (id, ty)
            }
        };
        if self.syntax.is(TokenKind::OpenBrace) {
            self.enumerators(id, ty);
        }
        Ty::new(ty)
    }

    fn underlying_type(&mut self) -> Option<Scalar> {
        let node = self.parser().type_name();
        let ty = self.resolve_type(node);
        let scalar = ty.id.is_scalar().then(|| ty.id.element()).filter(|scalar| !scalar.is_float());
        if scalar.is_none() && !ty.is_error() {
            let message = format!("an enum must be held in an integer, not `{}`", self.show(ty.id));
            self.error(self.syntax.node(node).loc, message);
        }
        scalar
    }

    fn new_enum(&mut self, name: Name, loc: Loc, scalar: Scalar, scoped: bool) -> (EnumId, TypeId) {
        let name = if name == Name::EMPTY { name } else { self.qualify(self.frame.scope, name) };
        let (id, ty) =
            self.cx.types.new_enum(Enum { name, loc, scalar, scoped, variants: Vec::new() });
        let scope = self.scopes.add(ScopeKind::Other, self.frame.scope, name);
        self.declarations.enum_scopes.resize(id.0 as usize, ScopeId::FILE);
        self.declarations.enum_scopes.push(scope);
        if !self.frame.lazy && self.frame.function.is_none() && self.scopes.local_count() == 1 {
            self.program.enums.push(id);
        }
        (id, ty)
    }

    fn enumerators(&mut self, id: EnumId, ty: TypeId) {
        let open = self.syntax.at.token.loc;
        let scope = self.declarations.enum_scopes[id.0 as usize];
        let Enum { scalar, scoped, .. } = *self.cx.types.enumeration(id);
        self.syntax.advance();
        let mut next = 0;
        let mut enumerators = Vec::new();
        while !matches!(self.syntax.at.token.kind, TokenKind::CloseBrace | TokenKind::End) {
            let start = self.syntax.at.position;
            let loc = self.syntax.at.token.loc;
            let name = self.parser().identifier();
            if self.syntax.eat(TokenKind::Equal) {
                let value = self.within(Frame { scope, ..self.frame }, |sema| {
                    let node = sema.parser().conditional();
                    sema.integer_constant(node, "the value of an enumerator")
                });
                next = value.unwrap_or(next);
            }

            let bits = eval::from_i64(scalar, next);
            let value = eval::to_i64(scalar, bits);
            self.cx.types.enumeration_mut(id).variants.push((name, value));
            // Until the brace, even an `enum class` has enumerators that are plain integers.
            enumerators.push((name, bits));
            let is_new = self.scopes.own(scope, name, Want::Any) == Entity::None;
            self.declare_in(scope, name, Entity::Constant(TypeId::scalar(scalar), bits), loc);
            if !scoped && is_new {
                self.declare(name, Entity::Constant(ty, bits), loc);
            }
            next = next.wrapping_add(1);
            if !self.syntax.is(TokenKind::CloseBrace) && !self.syntax.eat(TokenKind::Comma) {
                self.parser().expected("`,` or `}`");
                self.syntax.recover_in_list(start);
                if !self.syntax.eat(TokenKind::Comma) {
                    break;
                }
            }
        }
        for (name, bits) in enumerators {
            self.scopes.rebind(scope, name, Entity::Constant(ty, bits));
        }
        self.parser().close_brace(open);
    }
}
