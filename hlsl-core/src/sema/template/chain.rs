//! The chain of instantiations that led to a piece of text: it bounds their depth, and explains
//! an error within one.

use super::TemplateId;
use crate::base::limits;
use crate::base::lists::CollectVec;
use crate::base::source::Loc;
use crate::hir::FunctionId;
use crate::sema::Sema;
use crate::types::TypeId;

/// The innermost instantiation of a chain.
#[derive(Clone, Copy, PartialEq)]
pub struct InstantiationId(u32);

impl InstantiationId {
    /// Outside every template.
    pub const NONE: InstantiationId = InstantiationId(0);
}

/// What is being instantiated.
#[derive(Clone, Copy)]
pub enum Subject {
    /// Nothing worth a note, but it counts towards the depth.
    Unnamed,
    Type(TypeId),
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy)]
struct Instantiation {
    subject: Subject,
    loc: Loc,
    outer: InstantiationId,
    depth: u32,
}

#[derive(Default)]
pub struct Instantiations {
    all: Vec<Instantiation>,
    instance_count: usize,
}

impl Instantiations {
    fn get(&self, id: InstantiationId) -> Option<Instantiation> {
        self.all.get((id.0 as usize).checked_sub(1)?).copied()
    }

    pub(super) fn instance_count(&self) -> usize {
        self.instance_count
    }
}

impl Sema<'_, '_> {
    /// Goes one step further than the current frame. Stops the checker if that is too deep.
    pub fn instantiation(&mut self, subject: Subject, loc: Loc) -> InstantiationId {
        let outer = self.frame.instantiation;
        let depth = self.instantiations.get(outer).map_or(1, |step| step.depth + 1);
        // An instance may take further steps to bind its arguments.
        if depth as usize > limits::TEMPLATE_DEPTH + 2 {
            let what = "the depth of templates that instantiate templates";
            self.stop(loc, what, limits::TEMPLATE_DEPTH);
        }
        if self.depth > limits::CHAIN {
            self.stop(loc, "the depth of operators across templates", limits::CHAIN);
        }
        self.instantiations.all.push(Instantiation { subject, loc, outer, depth });
        InstantiationId(self.instantiations.all.len() as u32)
    }

    pub fn count_instance(&mut self, loc: Loc) {
        self.instantiations.instance_count += 1;
        if self.instantiations.instance_count > limits::TEMPLATE_INSTANCES {
            self.stop(loc, "the number of instances of templates", limits::TEMPLATE_INSTANCES);
        }
    }

    pub fn is_in_instance(&self) -> bool {
        self.frame.instantiation != InstantiationId::NONE
    }

    /// The instantiations that led here. Of many, only the innermost and outermost.
    pub fn instantiation_notes(&self) -> Vec<(Loc, String)> {
        let chain = &self.instantiations;
        let steps =
            std::iter::successors(chain.get(self.frame.instantiation), |it| chain.get(it.outer));
        let mut steps =
            steps.filter(|step| !matches!(step.subject, Subject::Unnamed)).collect_vec();
        if steps.len() > 6 {
            steps.drain(4..steps.len() - 2);
        }
        let note = |step: &Instantiation| {
            let name = match step.subject {
                Subject::Type(ty) => self.show(ty),
                Subject::Function(id) => self.function_name(id),
                Subject::Template(id) => self.text(self.templates.get(id).name).to_owned(),
                Subject::Unnamed => String::new(),
            };
            (step.loc, format!("in `{name}`, instantiated here"))
        };
        steps.iter().map(note).collect_vec()
    }
}
