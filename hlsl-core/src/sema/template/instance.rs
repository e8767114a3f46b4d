//! Instances of struct, alias and variable templates.

use super::arguments::all_given;
use super::pattern::{self, Pattern};
use super::{Argument, Kind, Subject, TemplateId, all_plain};
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::sema::decl::RecordState;
use crate::sema::scope::{Entity, Want};
use crate::sema::ty::Ty;
use crate::sema::{Frame, Sema};
use crate::syntax::Host;
use crate::syntax::ast::{Declarator, Nodes};
use crate::syntax::names;
use crate::types::{Type, TypeId};

impl Sema<'_, '_> {
    /// A struct has no members until `instantiate_record`.
    pub fn type_instance(&mut self, id: TemplateId, arguments: Nodes, loc: Loc) -> Ty {
        match self.instance(id, arguments, loc) {
            Entity::Type(ty) => ty,
            _ => Ty::ERROR,
        }
    }

    pub fn instance(&mut self, id: TemplateId, nodes: Nodes, loc: Loc) -> Entity {
        let Some(given) = self.open_arguments(nodes) else { return Entity::Error };
        let given = all_given(&given);
        if let Some(known) = self.templates.instance(id, &given) {
            return known;
        }
        let frame = self.template_frame(id, Subject::Template(id), loc);
        let Some(arguments) = self.bind(id, frame, &given, loc) else { return Entity::Error };
        let key = all_given(&arguments);
        let entity = match (self.templates.instance(id, &key), self.templates.get(id).kind) {
            (Some(known), _) => known,
            _ if self.stopped => return Entity::Error,
            (None, Kind::Alias(ty, attributes)) => Entity::Type(self.substituting(frame, |sema| {
                let ty = sema.name_type(ty);
                sema.aliased(ty, [attributes, Nodes::EMPTY], loc)
            })),
            (None, Kind::Variable(_)) => self.variable_instance(id, &arguments, loc),
            (None, _) => self.record_instance(id, arguments),
        };
        self.count_instance(loc);
        // A failure that went unreported must be found again.
        if self.frame.quiet != Some(true) {
            self.templates.add_instance(id, key, entity);
            self.templates.add_instance(id, given, entity);
        }
        entity
    }

    /// The struct that `template<>` declares.
    pub fn explicit_instance(&mut self, id: TemplateId, arguments: Nodes, loc: Loc) -> TypeId {
        let ty = self.type_instance(id, arguments, loc).id;
        self.templates.make_explicit(ty);
        ty
    }

    fn record_instance(&mut self, id: TemplateId, arguments: Vec<Argument>) -> Entity {
        if let Some(explicit) = self.templates.explicit_record(id, &arguments) {
            return Entity::Type(explicit);
        }
        let name = self.instance_name(id, &arguments);
        let name = self.intern(&name);
        let template = self.templates.get(id);
        let ty = self.new_record(name, template.scope, template.loc);
        self.templates.add_record(id, arguments, ty);
        Entity::Type(Ty::new(ty))
    }

    fn variable_instance(&mut self, id: TemplateId, arguments: &[Argument], loc: Loc) -> Entity {
        let (chosen, arguments) = self.choose_specialization(id, arguments, loc);
        let Kind::Variable(position) = self.templates.get(chosen).kind else {
            return Entity::Error;
        };
        let frame = self.template_frame(chosen, Subject::Template(id), loc);
        if self.bind(chosen, frame, &all_given(&arguments), loc).is_none() {
            return Entity::Error;
        }
        self.replay(frame, position, |sema| {
            let attributes = sema.parser().attributes();
            let mut specifiers = sema.parser().specifiers(attributes);
            specifiers.modifiers |= names::bit(names::STATIC);
            let base = sema.base_type(&specifiers).unwrap_or(Ty::ERROR);
            let declarator = Declarator { scope: None, ..sema.parser().declarator(true, false) };
            sema.variable(&specifiers, base, &declarator);
            sema.parser().semicolon();
            sema.declared_here(declarator.name, Want::Any)
        })
    }

    /// Gives an instance its members, if it has none and its template has a body by now.
    pub fn instantiate_record(&mut self, ty: TypeId, loc: Loc) {
        let Type::Struct(_) = self.cx.types.get(ty) else { return };
        if !matches!(self.record(ty).state, RecordState::Declared) || self.stopped {
            return;
        }
        let Some((primary, arguments)) = self.templates.origin(ty) else { return };
        let (chosen, arguments) = self.choose_specialization(primary, &arguments, loc);
        let Kind::Record(Some(position)) = self.templates.get(chosen).kind else { return };
        let frame = self.template_frame(chosen, Subject::Type(ty), loc);
        if self.bind(chosen, frame, &all_given(&arguments), loc).is_none()
            || self.record(ty).state != RecordState::Declared
        {
            return;
        }
        let scope = self.record(ty).scope;
        let name = self.templates.get(chosen).name;
        self.scopes.set_parent(scope, frame.scope);
        let nesting = std::mem::take(&mut self.nesting);
        self.replay(frame, position, |sema| sema.record_body(ty, name));
        self.nesting = nesting;
        for member in self.templates.members(chosen) {
            self.instantiate_member(member, &arguments, loc);
        }
        self.templates.complete(chosen, arguments);
    }

    pub fn instantiate_member(&mut self, id: TemplateId, arguments: &[Argument], loc: Loc) {
        let Kind::Member(position) = self.templates.get(id).kind else { return };
        let frame = self.template_frame(id, Subject::Template(id), loc);
        if self.bind(id, frame, &all_given(arguments), loc).is_some() {
            self.replay(frame, position, |sema| sema.declaration(true));
        }
    }

    /// The most specialised template that fits, with its own arguments.
    fn choose_specialization(
        &mut self,
        primary: TemplateId,
        arguments: &[Argument],
        loc: Loc,
    ) -> (TemplateId, Vec<Argument>) {
        let mut candidates = Vec::new();
        if self.templates.has_specializations(primary) {
            let at = |(at, &it)| self.clues_in(it).into_iter().map(move |clue| (at, clue));
            let clues = arguments.iter().enumerate().flat_map(at);
            candidates = self.templates.specializations(primary, clues);
        }
        let mut fitting = candidates
            .into_iter()
            .filter_map(|id| Some((id, self.fit_specialization(primary, id, arguments, loc)?)))
            .collect_vec();
        let ids = fitting.iter().map(|(id, _)| *id).collect_vec();
        let best = ids.iter().position(|&one| {
            ids.iter().all(|&other| one == other || self.is_more_specialized(one, other))
        });
        if best.is_none() && !ids.is_empty() {
            let notes = ids
                .iter()
                .map(|&id| (self.templates.loc(id), "this one fits".to_owned()))
                .collect_vec();
            let message =
                format!("several specialisations fit `{}`", self.instance_name(primary, arguments));
            self.error(loc, message).notes.extend(notes);
        }
        match fitting.is_empty() {
            true => (self.templates.definition(primary).unwrap_or(primary), arguments.to_vec()),
            false => fitting.swap_remove(best.unwrap_or(0)),
        }
    }

    fn fit_specialization(
        &mut self,
        primary: TemplateId,
        id: TemplateId,
        arguments: &[Argument],
        loc: Loc,
    ) -> Option<Vec<Argument>> {
        self.count_comparison(true, loc);
        let patterns = self.templates.get(id).patterns.clone();
        let written = self.templates.get(id).arguments;
        let mut bound = vec![None; self.templates.get(id).params.len()];
        for (pattern, &argument) in patterns.iter().zip(arguments) {
            // Values are compared below, once they have their parameters' types.
            let is_value = matches!(pattern, Pattern::Fixed(Argument::Value(value)) if *value < 0);
            if !is_value && !self.unify(pattern, &Pattern::Fixed(argument), &mut bound) {
                return None;
            }
        }
        let frame = self.template_frame(id, Subject::Unnamed, loc);
        let (own, fits) = self.quietly(|sema| {
            let own = sema.bind(id, frame, &pattern::deduced(&bound), loc)?;
            let written = sema.substituting(frame, |sema| sema.open_arguments(written))?;
            let frame: Frame = sema.template_frame(primary, Subject::Unnamed, loc);
            let whole = sema.bind(primary, frame, &all_given(&written), loc)?;
            (all_plain(&whole) == all_plain(arguments)).then_some(own)
        });
        own.filter(|_| fits)
    }
}
