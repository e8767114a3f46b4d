//! Narrows many templates of one name down to those that may fit, without trying each.
//!
//! A template is filed under one clue: something that any argument which fits it must show. A use
//! looks up every clue that its arguments show.

use super::pattern::{Head, Pattern};
use super::{Argument, TemplateId};
use crate::base::hash::FastMap;
use crate::base::intern::Name;
use crate::base::lists::{CollectVec, sort};
use crate::sema::Sema;
use crate::sema::ty::Ty;
use crate::types::{Type, TypeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Clue {
    /// Every argument shows this one.
    None,
    Is(Argument),
    InstanceOf(TemplateId),
    /// An instance that has this argument at this position.
    InstanceWith(TemplateId, usize, Argument),
}

/// Templates by an argument's position and a clue.
#[derive(Default)]
pub struct Index(FastMap<(usize, Clue), Vec<TemplateId>>);

impl Index {
    /// Files a template under whichever of its clues the fewest others have.
    pub fn add(&mut self, id: TemplateId, clues: impl Iterator<Item = (usize, Clue)>) {
        let rarest = clues.min_by_key(|clue| self.0.get(clue).map_or(0, Vec::len));
        self.0.get_or_default(rarest.unwrap_or((0, Clue::None))).push(id);
    }

    /// Those filed under any of the clues or under none, the earliest first.
    pub fn find(&self, clues: impl Iterator<Item = (usize, Clue)>) -> Vec<TemplateId> {
        let lists = clues.chain([(0, Clue::None)]).filter_map(|clue| self.0.get(&clue));
        let mut found = lists.flatten().copied().collect_vec();
        sort(&mut found);
        found.dedup();
        found
    }
}

impl Pattern {
    /// What every argument that fits it shows.
    pub fn clues(&self) -> Vec<Clue> {
        match self {
            Pattern::Apply(Head::Record(id), parts) => {
                let fixed = parts.iter().enumerate().filter_map(|(at, it)| Some((at, it.exact()?)));
                let fixed = fixed.map(|(at, argument)| Clue::InstanceWith(*id, at, argument));
                fixed.chain([Clue::InstanceOf(*id)]).collect_vec()
            }
            _ => self.exact().map(Clue::Is).into_iter().collect_vec(),
        }
    }

    /// A negative value may be another once it has its parameter's type.
    fn exact(&self) -> Option<Argument> {
        match self {
            Pattern::Fixed(Argument::Value(..0)) => None,
            Pattern::Fixed(argument) => Some(argument.plain()),
            _ => None,
        }
    }
}

/// The clues of a specialisation's patterns, with their positions.
pub fn of_patterns(patterns: &[Pattern]) -> impl Iterator<Item = (usize, Clue)> {
    let at = |(at, pattern): (usize, &Pattern)| pattern.clues().into_iter().map(move |it| (at, it));
    patterns.iter().enumerate().flat_map(at)
}

impl Sema<'_, '_> {
    /// All that an argument shows, as itself or through a base.
    pub fn clues_in(&self, argument: Argument) -> Vec<Clue> {
        let mut clues = vec![Clue::Is(argument.plain())];
        let Argument::Type(ty) = argument else { return clues };
        let mut open = vec![ty.id];
        while let Some(ty) = open.pop() {
            if let Some((id, arguments)) = self.templates.origin(ty) {
                let with = |(at, it): (usize, &Argument)| Clue::InstanceWith(id, at, it.plain());
                clues.extend(arguments.iter().enumerate().map(with).chain([Clue::InstanceOf(id)]));
            }
            for field in self.cx.types.fields(ty) {
                if field.is_base || field.name == Name::EMPTY {
                    clues.push(Clue::Is(Argument::Type(Ty::new(field.ty)).plain()));
                    open.push(field.ty);
                }
            }
        }
        clues
    }

    /// For each parameter of a function template, what a struct that it takes shows.
    pub fn parameter_clues(&self, id: TemplateId) -> Vec<Vec<Clue>> {
        let is_struct = |ty: TypeId| matches!(self.cx.types.get(ty), Type::Struct(_));
        let clues = |pattern: &Pattern| match pattern {
            Pattern::Fixed(Argument::Type(ty)) if !is_struct(ty.id) => Vec::new(),
            _ => pattern.clues(),
        };
        self.templates.get(id).patterns.iter().map(clues).collect_vec()
    }
}
