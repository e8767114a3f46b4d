//! Templates. A declaration is parsed once, as far as its signature, with its parameters bound to
//! patterns. Each instance parses the text again with them bound to its arguments.

mod arguments;
mod declare;
mod function;
mod instance;
mod pattern;

use std::rc::Rc;

use super::Sema;
use super::scope::{Entity, ScopeId};
use super::ty::Ty;
use crate::base::hash::{FastMap, FastSet};
use crate::base::intern::Name;
use crate::base::limits;
use crate::base::source::Loc;
use crate::hir::FunctionId;
use crate::syntax::ast::{NodeId, Nodes, Prototype, TemplateParam};
use crate::types::TypeId;
use pattern::Pattern;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TemplateId(u32);

impl TemplateId {
    pub fn precedes(self, other: TemplateId) -> bool {
        self.0 < other.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Argument {
    Type(Ty),
    Value(i64),
    Template(TemplateId),
}

impl Argument {
    /// As specialisations see it: the order of a matrix makes another instance, but no other type.
    pub fn plain(self) -> Argument {
        if let Argument::Type(ty) = self { Argument::Type(ty.plain()) } else { self }
    }
}

pub fn all_plain(arguments: &[Argument]) -> Vec<Argument> {
    arguments.iter().map(|argument| argument.plain()).collect()
}

/// Positions are of tokens.
#[derive(Clone, Copy)]
enum Kind {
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

pub struct Template {
    pub name: Name,
    pub loc: Loc,
    /// The scope around its parameters.
    scope: ScopeId,
    params: Rc<[TemplateParam]>,
    kind: Kind,
    /// The token after it.
    end: u32,
    /// Of a function's parameters, or of a specialisation's arguments.
    patterns: Rc<[Pattern]>,
    /// A specialisation's arguments.
    arguments: Nodes,
    /// For a struct that was first only declared, the template that has its body.
    definition: Option<TemplateId>,
    specializations: Vec<TemplateId>,
    members: Vec<TemplateId>,
    /// By the arguments that were given or deduced. A function is `Overloads` of its id.
    instances: FastMap<Vec<Option<Argument>>, Entity>,
    /// The arguments of each struct that has been made from this text.
    made: Vec<Vec<Argument>>,
}

/// One instantiation that is under way.
#[derive(Clone, Copy)]
struct Step {
    /// A type, a variable template, `Overloads` of a function's id, or `None` to only count.
    subject: Entity,
    loc: Loc,
    outer: u32,
    depth: u32,
}

#[derive(Default)]
pub struct Templates {
    all: Vec<Template>,
    /// The template and arguments of each struct that is an instance.
    origins: Vec<(TemplateId, Rc<[Argument]>)>,
    /// What the parameters of the templates being declared stand for.
    patterns: Vec<Pattern>,
    /// The structs that are explicit specialisations.
    explicit: FastSet<TypeId>,
    /// `Frame::trail` counts from 1.
    trail: Vec<Step>,
    instance_count: usize,
}

impl Templates {
    pub fn count(&self) -> usize {
        self.all.len()
    }
}

impl Sema<'_, '_> {
    pub fn template_at(&self, id: TemplateId) -> &Template {
        &self.templates.all[id.0 as usize]
    }

    fn template_mut(&mut self, id: TemplateId) -> &mut Template {
        &mut self.templates.all[id.0 as usize]
    }

    /// A value for `Frame::trail` that is one step further. Stops the checker if that is too deep.
    pub fn instantiation(&mut self, subject: Entity, loc: Loc) -> u32 {
        let outer = self.frame.trail;
        let depth = self.step(outer).map_or(1, |step| step.depth + 1);
        // An instance may take further steps to bind its arguments.
        if depth as usize > limits::TEMPLATE_DEPTH + 2 {
            self.stop(
                loc,
                "the depth of templates that instantiate templates",
                limits::TEMPLATE_DEPTH,
            );
        }
        if self.depth > limits::CHAIN {
            self.stop(loc, "the depth of operators across templates", limits::CHAIN);
        }
        self.templates.trail.push(Step { subject, loc, outer, depth });
        self.templates.trail.len() as u32
    }

    pub fn count_instance(&mut self, loc: Loc) {
        self.templates.instance_count += 1;
        if self.templates.instance_count > limits::TEMPLATE_INSTANCES {
            self.stop(loc, "the number of instances of templates", limits::TEMPLATE_INSTANCES);
        }
    }

    fn step(&self, trail: u32) -> Option<Step> {
        self.templates.trail.get((trail as usize).checked_sub(1)?).copied()
    }

    /// The instantiations that led here. Of many, only the innermost and outermost.
    pub fn trail_notes(&self) -> Vec<(Loc, String)> {
        let steps =
            std::iter::successors(self.step(self.frame.trail), |step| self.step(step.outer));
        let mut steps: Vec<_> =
            steps.filter(|step| !matches!(step.subject, Entity::None)).collect();
        if steps.len() > 6 {
            steps.drain(4..steps.len() - 2);
        }
        let note = |step: &Step| {
            let name = match step.subject {
                Entity::Type(ty) => self.show(ty.id),
                Entity::Overloads(id) => self.function_name(FunctionId(id)),
                Entity::TypeTemplate(id) | Entity::VariableTemplate(id) => {
                    self.text(self.template_at(id).name).to_owned()
                }
                _ => String::new(),
            };
            (step.loc, format!("in `{name}`, instantiated here"))
        };
        steps.iter().map(note).collect()
    }

    /// With its struct and its template arguments.
    pub fn function_name(&self, id: FunctionId) -> String {
        let function = self.program.function(id);
        let owner = function.this.map_or(String::new(), |this| self.show(this) + "::");
        match &self.declarations.functions[id.0 as usize].instance_of {
            Some((template, arguments)) => owner + &self.instance_name(*template, arguments),
            None => owner + self.text(function.name),
        }
    }

    fn instance_name(&self, template: TemplateId, arguments: &[Argument]) -> String {
        const LONGEST: usize = 200;
        let show = |argument: &Argument| match *argument {
            Argument::Type(ty) => self.show(ty.id),
            Argument::Value(value) => value.to_string(),
            Argument::Template(id) => self.text(self.template_at(id).name).to_owned(),
        };
        let mut list = arguments.iter().map(show).collect::<Vec<_>>().join(", ");
        // Names that hold names could double in length at each level.
        if list.len() > LONGEST {
            list = format!("…{}", self.templates.instance_count);
        }
        format!("{}<{list}>", self.text(self.template_at(template).name))
    }
}
