//! The declarations of templates and of their specialisations.

use std::rc::Rc;

use super::pattern::{Head, Pattern};
use super::{Kind, Template, TemplateId, clue};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::base::token::TokenKind;
use crate::sema::scope::{Callee, Entity, ScopeId, Want};
use crate::sema::{Frame, Sema};
use crate::syntax::ast::{
    Declarator, NodeId, NodeKind, Nodes, Specifiers, TemplateParam, TemplateParamKind, Using,
};
use crate::syntax::names;

/// `template<…>`, and where it stands.
struct Header {
    params: Rc<[TemplateParam]>,
    outer: Frame,
    /// The token after it.
    start: usize,
}

impl Sema<'_, '_> {
    /// At `template`.
    pub fn template(&mut self) {
        self.syntax.advance();
        if !self.syntax.is(TokenKind::Less) {
            // An explicit instantiation. Instances are made when they are used.
            return self.parser().skip_declaration();
        }
        let outer = self.frame;
        let patterns = self.templates.pattern_count();
        self.nest();
        self.frame.scope = self.scopes.add_unnamed(outer.scope);
        let params = self.template_params();
        let header = Header { params, outer, start: self.syntax.at.position };
        let is_declared = self.stopped || self.template_subject(&header);
        self.frame = outer;
        self.templates.drop_patterns(patterns);
        if !is_declared && !self.syntax.failed() {
            self.syntax.seek(header.start);
            self.declaration(true);
        }
        self.nesting -= 1;
    }

    fn template_params(&mut self) -> Rc<[TemplateParam]> {
        self.parser().expect(TokenKind::Less);
        let mut params = Vec::new();
        while !self.syntax.is(TokenKind::Greater) {
            let loc = self.syntax.at.token.loc;
            let param = self.parser().template_param();
            let pattern = Pattern::Param(params.len() as u32);
            self.bind_pattern(&param, pattern, loc);
            params.push(param);
            if !self.syntax.eat(TokenKind::Comma) {
                break;
            }
        }
        self.parser().close_angle();
        params.into()
    }

    pub fn bind_pattern(&mut self, param: &TemplateParam, pattern: Pattern, loc: Loc) {
        let index = self.templates.add_pattern(pattern);
        let entity = match param.kind {
            TemplateParamKind::Value(_) => Entity::ValuePattern(index),
            _ => Entity::TypePattern(index),
        };
        self.declare(param.name, entity, loc);
    }

    /// False for an explicit specialisation, which is checked as any other declaration.
    fn template_subject(&mut self, header: &Header) -> bool {
        let is_explicit = header.params.is_empty();
        if self.syntax.at.token.name == names::USING {
            self.alias_template(header);
            return true;
        }
        let has_second_header = self.syntax.eat_word(names::TEMPLATE);
        if has_second_header {
            self.template_params();
        }
        let attributes = self.parser().attributes();
        let specifiers = self.parser().specifiers(attributes);
        let is_record = matches!(self.syntax.node(specifiers.ty).kind, NodeKind::Definition);
        let declarator = match is_record {
            true => self.parser().head().declarator,
            false => self.parser().declarator(true, false),
        };
        let is_function = self.syntax.is(TokenKind::OpenParen);
        let is_variable = !is_record && !is_function && declarator.template_arguments.is_some();
        match declarator.scope {
            _ if self.syntax.failed() => {}
            _ if is_explicit && !is_variable && !(is_record && self.frame.lazy) => return false,
            Some(scope) if self.is_dependent(scope) => {
                self.member_template(header, &declarator, scope)
            }
            _ if has_second_header => {
                self.parser().fail(declarator.loc, "too many `template` headers".to_owned())
            }
            _ if is_record => self.record_template(header, &declarator),
            _ if is_function => self.function_template(header, specifiers, declarator),
            _ => {
                self.skip_initializer();
                self.generic_declaration(header, &declarator, Kind::Variable(header.start));
            }
        }
        true
    }

    fn skip_initializer(&mut self) {
        self.parser().skip_declaration();
        self.syntax.eat(TokenKind::Semicolon);
    }

    /// The template that ends at the cursor.
    fn new_template(&self, header: &Header, name: Name, loc: Loc, kind: Kind) -> Template {
        Template {
            name,
            loc,
            scope: header.outer.scope,
            params: header.params.clone(),
            kind,
            end: header.outer.horizon.min(self.syntax.at.position as u32),
            patterns: Rc::new([]),
            arguments: Nodes::EMPTY,
        }
    }

    fn add_template(&mut self, header: &Header, name: Name, loc: Loc, kind: Kind) -> TemplateId {
        self.templates.add(self.new_template(header, name, loc, kind))
    }

    fn alias_template(&mut self, header: &Header) {
        let loc = self.syntax.at.token.loc;
        let Using::Alias { name, loc, attributes, ty } = self.parser().using() else {
            return self.refuse(loc, "only an alias, `using name = type`, can be a template");
        };
        let id = self.add_template(header, name, loc, Kind::Alias(ty, attributes));
        // As a typedef may, an alias may be repeated.
        let earlier = self.scopes.own(header.outer.scope, name, Want::Type);
        if let Entity::TypeTemplate(first) = earlier
            && let Kind::Alias(..) = self.templates.get(first).kind
            && self.templates.get(first).params.len() == header.params.len()
        {
            return;
        }
        self.declare_in(header.outer.scope, name, Entity::TypeTemplate(id), loc);
    }

    fn record_template(&mut self, header: &Header, declarator: &Declarator) {
        let body = (!self.syntax.is(TokenKind::Semicolon)).then_some(self.syntax.at.position);
        if body.is_some() {
            self.parser().skip_template_body();
        }
        self.generic_declaration(header, declarator, Kind::Record(body));
        self.parser().semicolon();
    }

    /// The scope that a declarator's name belongs to.
    fn owner_of(&mut self, header: &Header, declarator: &Declarator) -> Option<ScopeId> {
        match declarator.scope {
            Some(path) => self.scope_named(path),
            None => Some(self.within(header.outer, |sema| sema.declaring_scope())),
        }
    }

    /// A struct or variable template: new, defined after a declaration, or specialised.
    fn generic_declaration(&mut self, header: &Header, declarator: &Declarator, kind: Kind) {
        let Declarator { name, loc, .. } = *declarator;
        let Some(owner) = self.owner_of(header, declarator) else { return };
        let mut template = self.new_template(header, name, loc, kind);
        if declarator.scope.is_some() {
            template.scope = self.within(header.outer, |sema| sema.member_scope(owner));
        }
        let earlier = match (self.scopes.own(owner, name, Want::Callable), kind) {
            (Entity::TypeTemplate(first), Kind::Record(_)) => Some(first),
            (Entity::VariableTemplate(first), Kind::Variable(_)) => Some(first),
            _ => None,
        };
        if let (Some(primary), Some(arguments)) = (earlier, declarator.template_arguments) {
            return self.specialize(primary, Template { arguments, ..template });
        }
        let id = self.templates.add(template);
        match (earlier, declarator.template_arguments, kind) {
            (_, Some(_), _) => self.refuse(loc, format!("`{}` is no template", self.text(name))),
            (Some(_), None, Kind::Record(None)) => {}
            (Some(first), None, Kind::Record(_))
                if matches!(self.templates.get(first).kind, Kind::Record(None))
                    && self.templates.definition(first).is_none() =>
            {
                if self.templates.get(first).params.len() == header.params.len() {
                    self.templates.define(first, id);
                } else {
                    self.error(loc, "this template was declared with other parameters");
                }
            }
            (_, None, Kind::Record(_)) => {
                self.declare_in(owner, name, Entity::TypeTemplate(id), loc)
            }
            (_, None, _) => self.declare_in(owner, name, Entity::VariableTemplate(id), loc),
        }
    }

    fn specialize(&mut self, primary: TemplateId, mut template: Template) {
        template.patterns = self.patterns_of(template.arguments).into();
        if template.patterns.len() > self.templates.get(primary).params.len() {
            return self.refuse(template.loc, "this specialisation has too many arguments");
        }
        if !matches!(template.kind, Kind::Record(None)) {
            let id = self.templates.add(template);
            self.templates.specialize(primary, id);
        }
    }

    fn function_template(
        &mut self,
        header: &Header,
        specifiers: Specifiers,
        declarator: Declarator,
    ) {
        let Declarator { name, loc, .. } = declarator;
        let prototype = self.parser().prototype(specifiers, declarator);
        let body = self.syntax.is(TokenKind::OpenBrace).then_some(self.syntax.at.position);
        self.parser().skip_declaration();
        if declarator.template_arguments.is_some() {
            return self.refuse(loc, "a function template cannot be partly specialised");
        }
        let Some(owner) = self.owner_of(header, &declarator) else { return };
        let mut template =
            self.new_template(header, name, loc, Kind::Function(prototype, body, owner));
        if declarator.scope.is_some() {
            template.scope = self.within(header.outer, |sema| sema.member_scope(owner));
            self.frame.scope = self.member_scope(owner);
        }
        let patterns = (0..prototype.params.len)
            .map(|index| self.parameter_pattern(&self.syntax.param(prototype.params, index)));
        template.patterns = patterns.collect();
        let id = self.templates.add(template);
        if header.outer.record.is_some() {
            self.syntax.method_templates.insert(name);
        }
        self.scopes.add_overload(owner, name, Callee::Template(id), loc, header.start as u32);
    }

    /// `template<class T> void S<T>::f() {}`, which each instance of `S` will declare anew.
    fn member_template(&mut self, header: &Header, declarator: &Declarator, mut scope: NodeId) {
        self.skip_initializer();
        let (primary, patterns) = loop {
            match (self.pattern(scope), self.syntax.node(scope).kind) {
                (Pattern::Apply(Head::Record(primary), patterns), _) => break (primary, patterns),
                (_, NodeKind::Scoped(outer, _)) => scope = outer,
                _ => return self.refuse(declarator.loc, "this is no member of a struct template"),
            }
        };
        let id =
            self.add_template(header, declarator.name, declarator.loc, Kind::Member(header.start));
        let mut specializations =
            self.templates.specializations(primary, clue::of_patterns(&patterns)).into_iter();
        let owner = specializations.find(|&one| *self.templates.get(one).patterns == patterns[..]);
        let owner = owner.or(self.templates.definition(primary)).unwrap_or(primary);
        if self.templates.get(owner).params.len() != header.params.len() {
            return self
                .refuse(declarator.loc, "this member's struct has other template parameters");
        }
        for arguments in self.templates.add_member(owner, id) {
            self.instantiate_member(id, &arguments, declarator.loc);
        }
    }
}
