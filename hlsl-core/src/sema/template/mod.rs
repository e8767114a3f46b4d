//! Templates. A declaration is parsed once, as far as its signature, with its parameters bound to
//! patterns. Each instance parses the text again with them bound to its arguments.

mod arguments;
mod chain;
mod clue;
mod declare;
mod function;
mod instance;
mod pattern;
mod store;

pub use chain::{InstantiationId, Instantiations, Subject};
pub use clue::Index;
pub use store::{PatternId, TemplateId, Templates};

use super::Sema;
use super::ty::Ty;
use crate::base::lists::CollectVec;
use crate::builtins::TypeName;
use crate::hir::FunctionId;
use store::{Kind, Template};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Argument {
    Type(Ty),
    Value(i64),
    Template(TemplateId),
    /// `StructuredBuffer`, `vector` and the like, with no arguments of their own.
    Builtin(TypeName),
}

impl Argument {
    /// As specialisations see it: the order of a matrix makes another instance, but no other type.
    pub fn plain(self) -> Argument {
        if let Argument::Type(ty) = self { Argument::Type(ty.plain()) } else { self }
    }
}

pub fn all_plain(arguments: &[Argument]) -> Vec<Argument> {
    arguments.iter().map(|argument| argument.plain()).collect_vec()
}

impl Sema<'_, '_> {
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
            Argument::Builtin(TypeName::Object(kind)) => kind.name(),
            Argument::Builtin(TypeName::Matrix) => "matrix".to_owned(),
            Argument::Builtin(_) => "vector".to_owned(),
            Argument::Template(id) => self.text(self.templates.get(id).name).to_owned(),
        };
        let mut list = arguments.iter().map(show).collect_vec().join(", ");
        // Names that hold names could double in length at each level.
        if list.len() > LONGEST {
            list = format!("…{}", self.instantiations.instance_count());
        }
        format!("{}<{list}>", self.text(self.templates.get(template).name))
    }
}
