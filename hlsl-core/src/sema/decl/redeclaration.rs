//! How a later declaration of a function finds and joins an earlier one.

use super::Parameter;
use crate::base::hash::mix;
use crate::base::intern::Name;
use crate::base::lists::CollectVec;
use crate::builtins::Direction;
use crate::hir::{Annotations, ExprId, Function, FunctionId, Param};
use crate::sema::Sema;
use crate::sema::scope::{Callee, Entity, OverloadId, ScopeId, ScopeKind};
use crate::syntax::ast::{Declarator, Prototype};
use crate::syntax::names::{self};
use crate::types::TypeId;

fn signature_hash(owner: ScopeId, types: impl Iterator<Item = TypeId>) -> u32 {
    let mut hash = mix(0, owner.number() as u64);
    for ty in types {
        hash = mix(hash, ty.0 as u64);
    }
    (hash >> 32) as u32
}

fn merge_annotations(first: &mut Annotations, again: Annotations) {
    first.semantic = again.semantic.or(first.semantic);
    let earlier = std::mem::replace(&mut first.attributes, again.attributes);
    let kept = earlier.into_iter().filter(|(attribute, _)| !first.has(attribute)).collect_vec();
    first.attributes.extend(kept);
}

impl Sema<'_, '_> {
    /// Whether two functions cannot be overloads of each other.
    pub fn same_parameters(&self, first: FunctionId, second: FunctionId) -> bool {
        let is_const = |id: FunctionId| self.declarations.functions[id.0 as usize].is_const;
        let is_input = |parameter: &Parameter| matches!(parameter.direction, Direction::In);
        let same = |(a, b): (&Parameter, &Parameter)| {
            a.ty.0 == b.ty.0 && !matches!(a.ty, TypeId::ERROR) && is_input(a) == is_input(b)
        };
        let left = self.parameters(first);
        let right = self.parameters(second);
        left.len() == right.len()
            && left.iter().zip(right).all(same)
            && is_const(first) == is_const(second)
    }

    /// Adds a function to its scope, or returns the earlier one that it declares again.
    pub fn join_function(
        &mut self,
        new: FunctionId,
        owner: ScopeId,
        prototype: &Prototype,
        in_template: bool,
    ) -> FunctionId {
        let Declarator { name, loc, scope: path, template_arguments, .. } = prototype.declarator;
        let binding = self.scopes.declaration(owner, name);
        let is_specialization = in_template && (!self.frame.lazy || self.frame.record.is_some());
        let types = self.parameters(new).iter().map(|parameter| parameter.ty);
        let hash = signature_hash(owner, types);
        let mut earlier = None;
        if is_specialization {
            earlier = self.specialized_function(new, binding.entity, template_arguments);
        }
        if earlier.is_none() && template_arguments.is_none() && (!in_template || path.is_some()) {
            earlier = match self.declarations.signatures.get(name.0, hash) {
                0 => None,
                known => self.same_function(new, FunctionId(known - 1), owner, binding.entity),
            };
        }
        if let Some(earlier) = earlier {
            self.merge_functions(earlier, new);
            return earlier;
        }
        let has_error = self.parameters(new).iter().any(|p| p.ty == TypeId::ERROR);
        if path.is_some() || in_template {
            let what = if path.is_some() { "earlier declaration" } else { "template" };
            if !has_error {
                self.error(loc, format!("this `{}` matches no {what}", self.text(name)));
            }
            return new;
        }
        if !matches!(binding.entity, Entity::None | Entity::Overloads(_)) {
            self.check_redeclaration(
                binding.entity,
                binding.loc,
                name,
                Entity::Overloads(OverloadId::NONE),
                loc,
            );
        }
        self.declarations.signatures.insert(name.0, hash, new.0 + 1);
        self.scopes.add_overload(
            owner,
            name,
            Callee::Function(new),
            loc,
            self.syntax.at.position as u32,
        );
        self.expose_from_buffer(owner, name, loc);
        new
    }

    /// The function among `entity` that `new` declares again. It is most likely `hint`.
    fn same_function(
        &self,
        new: FunctionId,
        hint: FunctionId,
        owner: ScopeId,
        entity: Entity,
    ) -> Option<FunctionId> {
        let function = self.program.function(new);
        let record = self.scopes.kind(owner);
        let is_same = |&old: &FunctionId| {
            let earlier = self.program.function(old);
            let is_inherited =
                matches!((record, earlier.this), (ScopeKind::Record(ty), Some(this)) if ty != this);
            let is_other_conversion =
                function.name == names::OPERATOR && function.result != earlier.result;
            !is_inherited && !is_other_conversion && self.same_parameters(old, new)
        };
        let declared = self.declarations.functions[hint.0 as usize].owner == owner;
        Some(hint).filter(|hint| declared && is_same(hint)).or_else(|| {
            let overloads = self.scopes.overloads_of(entity);
            overloads.iter().filter_map(|one| one.callee.function()).find(is_same)
        })
    }

    /// The function at file scope whose parameters have just these types, if one is known.
    pub fn exact_overload(&self, name: Name, arguments: &[ExprId]) -> Option<FunctionId> {
        let types = arguments.iter().map(|&argument| self.type_of(argument));
        let known =
            self.declarations.signatures.get(name.0, signature_hash(ScopeId::FILE, types.clone()));
        let id = FunctionId(known.checked_sub(1)?);
        let fits = self.parameters(id).iter().map(|parameter| parameter.ty).eq(types);
        (fits && self.declarations.functions[id.0 as usize].owner == ScopeId::FILE).then_some(id)
    }

    /// Gives `old` what only `new` says. `new` stays behind as a declaration that nothing names.
    fn merge_functions(&mut self, old: FunctionId, new: FunctionId) {
        let first = self.program.function(old);
        let again = self.program.function(new);
        if first.result != again.result && ![first.result, again.result].contains(&TypeId::ERROR) {
            let message = format!(
                "`{}` was declared to return `{}`",
                self.text(first.name),
                self.show(first.result)
            );
            let first_loc = first.loc;
            self.error(again.loc, message).note(first_loc, "first declared here");
        }
        let start = |id: FunctionId| self.declarations.functions[id.0 as usize].first as usize;
        let old_start = start(old);
        let new_start = start(new);
        for index in 0..self.parameters(old).len() {
            let added = self.declarations.parameters[new_start + index];
            let parameter = &mut self.declarations.parameters[old_start + index];
            parameter.default = parameter.default.or(added.default);
        }
        if let Some(pending) =
            self.declarations.patch_functions.last_mut().filter(|last| last.0 == new)
        {
            pending.0 = old;
        }
        let again = &mut self.program.functions[new.0 as usize];
        let annotations = std::mem::take(&mut again.annotations);
        let is_export = again.is_export;
        again.is_free = false;
        again.is_export = false;
        let first = &mut self.program.functions[old.0 as usize];
        merge_annotations(&mut first.annotations, annotations);
        first.is_export |= is_export;
    }

    /// Gives `id` the parameters of its definition, which may have other names.
    pub fn adopt_parameters(&mut self, id: FunctionId, definition: FunctionId) {
        if id == definition {
            return;
        }
        let Function { loc, params: new, .. } = *self.program.function(definition);
        let function = &mut self.program.functions[id.0 as usize];
        function.loc = loc;
        let old = function.params;
        for index in 0..old.len.min(new.len) {
            let new = &mut self.program.params[(new.start + index) as usize];
            let Param { local, direction, .. } = *new;
            let annotations = std::mem::take(&mut new.annotations);
            let old = &mut self.program.params[(old.start + index) as usize];
            old.local = local;
            old.direction = direction;
            merge_annotations(&mut old.annotations, annotations);
        }
    }
}
