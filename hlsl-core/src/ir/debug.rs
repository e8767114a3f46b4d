//! What a debugger is told: the shader's scopes and variables, and where each instruction lies
//! among them. None of it changes what a module computes or binds.

use super::{Module, Value};
use crate::base::intern::Name;
use crate::base::source::Loc;
use crate::types::TypeId;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ScopeId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct VariableId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct CallId(pub u32);

#[derive(Default)]
pub struct DebugInfo {
    scopes: Vec<LexicalScope>,
    variables: Vec<SourceVariable>,
    calls: Vec<InlinedCall>,
    /// By entry point: the scope of the shader's own function.
    pub entries: Vec<ScopeId>,
    /// The site of the values from each one on, in the order in which they were made.
    sites: Vec<(Value, Option<Site>)>,
}

pub enum LexicalScope {
    Function { name: Name, loc: Loc, result: TypeId, params: Vec<TypeId> },
    Block { loc: Loc, parent: ScopeId },
}

pub struct SourceVariable {
    pub name: Name,
    pub ty: TypeId,
    pub loc: Loc,
    pub scope: ScopeId,
    /// Of a parameter, from 1.
    pub position: Option<u32>,
}

/// A scope, in one copy of its function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Site {
    pub scope: ScopeId,
    /// `None` in an entry point, and before inlining.
    pub call: Option<CallId>,
}

#[derive(Clone, Copy)]
pub struct InlinedCall {
    pub loc: Loc,
    pub caller: Site,
}

impl DebugInfo {
    pub fn add_scope(&mut self, scope: LexicalScope) -> ScopeId {
        self.scopes.push(scope);
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub fn add_variable(&mut self, variable: SourceVariable) -> VariableId {
        self.variables.push(variable);
        VariableId(self.variables.len() as u32 - 1)
    }

    pub fn add_call(&mut self, call: InlinedCall) -> CallId {
        self.calls.push(call);
        CallId(self.calls.len() as u32 - 1)
    }

    pub fn scope(&self, id: ScopeId) -> &LexicalScope {
        &self.scopes[id.0 as usize]
    }

    pub fn variable(&self, id: VariableId) -> &SourceVariable {
        &self.variables[id.0 as usize]
    }

    pub fn call(&self, id: CallId) -> InlinedCall {
        self.calls[id.0 as usize]
    }

    /// A scope and those around it, out to its function's.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| match *self.scope(scope) {
            LexicalScope::Block { parent, .. } => Some(parent),
            LexicalScope::Function { .. } => None,
        })
    }

    /// `None` for the compiler's own code, such as a wrapper.
    pub fn site_of(&self, value: Value) -> Option<Site> {
        let after = self.sites.partition_point(|&(first, _)| first.0 <= value.0);
        self.sites[..after].last()?.1
    }
}

impl Module {
    /// The site that new instructions get.
    pub fn site(&self) -> Option<Site> {
        self.debug.as_ref()?.sites.last()?.1
    }

    pub fn set_site(&mut self, site: Option<Site>) {
        let first = self.next_value();
        if self.site() != site
            && let Some(debug) = &mut self.debug
        {
            debug.sites.push((first, site));
        }
    }
}
