//! Namespaces and `using`.

use crate::base::intern::Name;
use crate::base::limits;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::sema::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::sema::{Frame, Sema};
use crate::syntax::ast::{NodeId, Nodes, Using};

impl Sema<'_, '_> {
    pub fn namespace(&mut self) {
        self.syntax.advance();
        let mut scope = self.frame.scope;
        let nesting = self.nesting;
        // What a namespace without a name holds is as good as declared around it.
        while !self.syntax.is(TokenKind::OpenBrace) && !self.syntax.failed() {
            let loc = self.syntax.at.token.loc;
            let name = self.parser().identifier();
            if self.syntax.eat(TokenKind::Equal) {
                return self.namespace_alias(name, loc);
            }
            scope = match self.scopes.own(scope, name, Want::Type) {
                Entity::Namespace(known) => known,
                _ => {
                    let full = self.qualify(scope, name);
                    let inner = self.scopes.add(ScopeKind::Namespace, scope, full);
                    self.declare_in(scope, name, Entity::Namespace(inner), loc);
                    inner
                }
            };
            if !self.syntax.eat(TokenKind::ColonColon) || self.stopped {
                break;
            }
            self.nest();
        }
        self.braced_declarations(Frame { scope, ..self.frame });
        self.nesting = nesting;
    }

    fn namespace_alias(&mut self, name: Name, loc: Loc) {
        let path = self.parser().path(true);
        let entity = self.namespace_named(path).map_or(Entity::Error, Entity::Namespace);
        self.declare(name, entity, loc);
        self.parser().semicolon();
    }

    fn namespace_named(&mut self, path: NodeId) -> Option<ScopeId> {
        let found = self.find_path(path, Want::Type);
        match found.entity {
            Entity::Namespace(scope) => return Some(scope),
            Entity::Error => {}
            _ => self.undeclared(&found, "namespace", Want::Type),
        }
        None
    }

    pub fn using(&mut self) {
        match self.parser().using() {
            Using::Alias { name, loc, attributes, ty } => {
                let ty = self.name_type(ty);
                self.alias(name, loc, ty, [attributes, Nodes::EMPTY]);
            }
            Using::Namespace(path) => {
                let Some(imported) = self.namespace_named(path) else { return };
                if self.frame.function.is_some() {
                    self.frame.scope = self.scopes.add_unnamed(self.frame.scope);
                }
                let position =
                    self.frame.function.is_none().then_some(self.syntax.at.position as u32);
                let count = self.scopes.use_namespace(self.frame.scope, imported, position);
                // A look-up may have to go through them all.
                if count > limits::NESTING {
                    self.stop(
                        self.syntax.node(path).loc,
                        "the number of `using namespace` outside functions",
                        limits::NESTING,
                    );
                }
            }
            Using::Member(path) => self.using_member(path),
        }
    }

    fn using_member(&mut self, path: NodeId) {
        let found = self.find_path(path, Want::Any);
        match found.entity {
            Entity::None => self.undeclared(&found, "member", Want::Any),
            Entity::Overloads(_) => {
                if self.frame.function.is_some() {
                    self.frame.scope = self.scopes.add_unnamed(self.frame.scope);
                }
                let scope = self.frame.scope;
                let at = self.syntax.at.position as u32;
                for overload in self.scopes.overloads_of(found.entity) {
                    self.scopes.add_overload(scope, found.name, overload.callee, found.loc, at);
                }
            }
            // With no place of its own, it may be repeated.
            entity => self.declare(found.name, entity, Loc::NONE),
        }
    }
}
