//! Every template, and the instances that have been made of each. Nothing here parses or checks.

use std::rc::Rc;

use super::arguments::all_given;
use super::clue::{self, Clue, Index};
use super::pattern::Pattern;
use super::{Argument, all_plain};
use crate::base::hash::{FastMap, FastSet};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::hir::FunctionId;
use crate::sema::scope::{Entity, ScopeId};
use crate::sema::ty::Ty;
use crate::syntax::ast::{NodeId, Nodes, Prototype, TemplateParam};
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct TemplateId(u32);

impl TemplateId {
    pub fn precedes(self, other: TemplateId) -> bool {
        self.0 < other.0
    }
}

/// A parameter of a template that is being declared.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct PatternId(u32);

/// Positions are of tokens.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// With where its bases and body are, if it has them.
    Record(Option<usize>),
    /// The type and the attributes.
    Alias(NodeId, Nodes),
    /// With where its declaration is.
    Variable(usize),
    /// With where its body is, and the scope that holds it.
    Function(Prototype, Option<usize>, ScopeId),
    /// A member of a struct template that is defined outside it, with where that is.
    Member(usize),
}

/// What a template's own text says. It does not change once it is added.
pub(super) struct Template {
    pub name: Name,
    pub loc: Loc,
    /// The scope around its parameters.
    pub scope: ScopeId,
    pub params: Rc<[TemplateParam]>,
    pub kind: Kind,
    /// The token after it.
    pub end: u32,
    /// Of a function's parameters, or of a specialisation's arguments.
    pub patterns: Rc<[Pattern]>,
    /// A specialisation's arguments.
    pub arguments: Nodes,
}

/// The arguments that were given or deduced; `None` for one that is left to its default.
pub(super) type Key = Vec<Option<Argument>>;

/// A template, with what later declarations and uses have added to it.
struct Entry {
    template: Template,
    /// For a struct that was first only declared, the template that has its body.
    definition: Option<TemplateId>,
    specializations: Option<Index>,
    /// Those that are defined outside it.
    members: Vec<TemplateId>,
    instances: FastMap<Key, Entity>,
    functions: FastMap<Key, FunctionId>,
    /// The arguments of each struct that has been given members from this text.
    completed: Vec<Vec<Argument>>,
}

#[derive(Default)]
pub struct Templates {
    entries: Vec<Entry>,
    /// The template and arguments of each struct that is an instance.
    origins: FastMap<TypeId, (TemplateId, Rc<[Argument]>)>,
    /// What the parameters of the templates being declared stand for.
    patterns: Vec<Pattern>,
    /// The structs that are explicit specialisations.
    explicit: FastSet<TypeId>,
}

impl Templates {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn loc(&self, id: TemplateId) -> Loc {
        self.get(id).loc
    }

    /// The template and arguments that a struct was made from.
    pub fn origin(&self, ty: TypeId) -> Option<(TemplateId, Rc<[Argument]>)> {
        if self.entries.is_empty() { None } else { self.origins.get(&ty).cloned() }
    }

    fn entry(&self, id: TemplateId) -> &Entry {
        &self.entries[id.0 as usize]
    }

    fn entry_mut(&mut self, id: TemplateId) -> &mut Entry {
        &mut self.entries[id.0 as usize]
    }

    pub(super) fn get(&self, id: TemplateId) -> &Template {
        &self.entry(id).template
    }

    pub(super) fn add(&mut self, template: Template) -> TemplateId {
        self.entries.push(Entry {
            template,
            definition: None,
            specializations: None,
            members: Vec::new(),
            instances: Default::default(),
            functions: Default::default(),
            completed: Vec::new(),
        });
        TemplateId(self.entries.len() as u32 - 1)
    }

    pub(super) fn definition(&self, id: TemplateId) -> Option<TemplateId> {
        self.entry(id).definition
    }

    pub(super) fn define(&mut self, declaration: TemplateId, definition: TemplateId) {
        self.entry_mut(declaration).definition = Some(definition);
    }

    pub(super) fn has_specializations(&self, primary: TemplateId) -> bool {
        self.entry(primary).specializations.is_some()
    }

    /// Those that arguments with these clues may fit, the earliest first.
    pub(super) fn specializations(
        &self,
        primary: TemplateId,
        clues: impl Iterator<Item = (usize, Clue)>,
    ) -> Vec<TemplateId> {
        self.entry(primary).specializations.as_ref().map_or(Vec::new(), |index| index.find(clues))
    }

    pub(super) fn specialize(&mut self, primary: TemplateId, specialization: TemplateId) {
        let patterns = self.get(specialization).patterns.clone();
        let index = self.entry_mut(primary).specializations.get_or_insert_default();
        index.add(specialization, clue::of_patterns(&patterns));
    }

    /// Adds a member that is defined outside its struct. Returns the instances that lack it.
    pub(super) fn add_member(&mut self, owner: TemplateId, id: TemplateId) -> Vec<Vec<Argument>> {
        self.entry_mut(owner).members.push(id);
        self.entry(owner).completed.clone()
    }

    pub(super) fn members(&self, owner: TemplateId) -> Vec<TemplateId> {
        self.entry(owner).members.clone()
    }

    /// Notes that an instance has all the members that are known by now.
    pub(super) fn complete(&mut self, id: TemplateId, arguments: Vec<Argument>) {
        self.entry_mut(id).completed.push(arguments);
    }

    /// Of a struct, alias or variable template.
    pub(super) fn instance(&self, id: TemplateId, key: &Key) -> Option<Entity> {
        self.entry(id).instances.get(key).copied()
    }

    pub(super) fn add_instance(&mut self, id: TemplateId, key: Key, entity: Entity) {
        self.entry_mut(id).instances.insert(key, entity);
    }

    pub(super) fn function(&self, id: TemplateId, key: &Key) -> Option<FunctionId> {
        self.entry(id).functions.get(key).copied()
    }

    pub(super) fn add_function(&mut self, id: TemplateId, key: Key, function: FunctionId) {
        self.entry_mut(id).functions.insert(key, function);
    }

    pub(super) fn add_record(&mut self, id: TemplateId, arguments: Vec<Argument>, ty: TypeId) {
        self.add_instance(id, all_given(&arguments), Entity::Type(Ty::new(ty)));
        self.origins.insert(ty, (id, arguments.into()));
    }

    /// Makes an instance an explicit specialisation, which serves for every order of matrices.
    pub(super) fn make_explicit(&mut self, ty: TypeId) {
        self.explicit.insert(ty);
        if let Some((id, arguments)) = self.origin(ty) {
            let key = all_given(&all_plain(&arguments));
            self.entry_mut(id).instances.get_or_insert_with(key, || Entity::Type(Ty::new(ty)));
        }
    }

    pub(super) fn explicit_record(&self, id: TemplateId, arguments: &[Argument]) -> Option<Ty> {
        match self.instance(id, &all_given(&all_plain(arguments)))? {
            Entity::Type(ty) if self.explicit.contains(&ty.id) => Some(ty),
            _ => None,
        }
    }

    /// How many parameters of templates stand for patterns.
    pub(super) fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    pub(super) fn add_pattern(&mut self, pattern: Pattern) -> PatternId {
        self.patterns.push(pattern);
        PatternId(self.patterns.len() as u32 - 1)
    }

    pub(super) fn pattern(&self, id: PatternId) -> Pattern {
        self.patterns[id.0 as usize].clone()
    }

    /// Forgets all but the first `count`, at the end of a template's declaration.
    pub(super) fn drop_patterns(&mut self, count: usize) {
        self.patterns.truncate(count);
    }
}
